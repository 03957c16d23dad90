/*     static __device__ void f_12_small(acc2cuda::small::Turn turn)
 *     {
 *         int n = acc2cuda::chain::argument<int>(turn.arguments, 0);
 *         for (long i_number = turn.first(0); i_number < n; i_number += turn.stride(0)) { ... }
 *     }
 */
#include "transforms/targets/cuda/small_kernels.h"

#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/program/program.h"
#include "transforms/schedules/band/band.h"
#include "transforms/targets/cuda/chain/words.h"
#include "transforms/targets/cuda/code/launch.h"

static Symbol *turn_parameter(void)
{
    return symbol_parameter("turn", type_foreign("acc2cuda::small::Turn", NO_EXPRS));
}

static SymbolList only(Symbol *symbol)
{
    SymbolList list = {0};
    list_add(&list, symbol);
    return list;
}

static Expr *is_early(const Unit *unit)
{
    return expr_labelled("early", unit_allows(unit, OPTIMISATION_EARLY_LAUNCH));
}

static Stmt *shared_loops(const SmallForm *small, Symbol *turn)
{
    Stmt *body = loop_iteration(small->innermost);
    for (int loop = small->count - 1; loop >= 0; loop--) {
        const LoopShape *shape = &small->shapes[loop];
        Symbol *number =
            symbol_variable(string_format("%s_number", shape->index->name), type_basic(TYPE_LONG));
        Expr *share[2];
        for (int i = 0; i < 2; i++)
            share[i] =
                expr_method_call(expr_name(turn), i ? "stride" : "first", type_basic(TYPE_UNSIGNED_INT),
                                 EXPRS(expr_int(small->count - 1 - loop)));
        Substitution own = {0};
        Stmt *index =
            stmt_define(clone_variable(shape->index, &own), loop_index_at(shape, expr_name(number)));
        body = stmt_pragma("unroll 1", stmt_counting(number, share[0], loop_trip_count(shape), share[1],
                                                     stmt_block(STMTS(index, clone_stmt(body, &own)))));
    }
    return body;
}

static Symbol *define_form(const SmallForm *small)
{
    const Kernel *form = small->form;
    Symbol *turn = turn_parameter();
    Stmt *loops = shared_loops(small, turn);
    SymbolList used = stmt_free_variables(loops);
    Substitution substitution = {0};
    StmtList code = {0};
    int word = 0;
    list_each (parameter, form->parameters) {
        Expr *words = expr_foreign_member(expr_name(turn), "arguments", NULL);
        if (list_has(used, parameter)) {
            list_add(&code, define_copy(parameter, word_as(parameter->type, words, word), &substitution));
            /* What this kernel only reads, the one before it may have written. */
            Symbol *copy = list_last(code)->symbol;
            copy->type = type_unqualified(copy->type);
        }
        word += words_of_type(parameter->type);
    }
    list_add(&code, clone_stmt(loops, &substitution));
    Symbol *function = symbol_function(string_format("%s_small", form->name), SPACE_DEVICE,
                                       type_basic(TYPE_VOID), only(turn), stmt_block(code));
    kernel_add_definition(form, stmt_define(function, NULL));
    return function;
}

static Symbol *runner_of(const Kernel *form)
{
    Emitted *emitted = form->program->emitted;
    if (emitted->small_runner)
        return emitted->small_runner;
    unit_include(form->unit, "acc2cuda/small.cuh");
    Symbol *run = symbol_parameter("run", type_foreign("ACC2CUDA_IN_PLACE acc2cuda_small_run", NO_EXPRS));
    emitted->small_runner = symbol_function("small_kernels", SPACE_KERNEL, type_basic(TYPE_VOID), only(run),
                                            stmt_block(NO_STMTS));
    emitted->small_runner->launch_bounds =
        EXPRS(expr_foreign("acc2cuda::small::THREADS", type_basic(TYPE_INT)));
    return emitted->small_runner;
}

Stmt *offer_small_form(SmallForm *small)
{
    const Kernel *form = small->form;
    SymbolList *defined = &form->program->emitted->small_forms;
    if (!small->kind) {
        list_add(defined, define_form(small));
        small->kind = defined->count;
    }
    ExprList arguments = EXPRS(expr_name(form->region), expr_labelled("kind", small->kind));
    for (int loop = small->count - 1; loop >= small->count - ACC2CUDA_SMALL_LOOPS; loop--)
        list_add(&arguments, loop >= 0 ? expr_copy(small->lengths[loop]) : expr_int(1));
    list_each (parameter, form->parameters)
        list_add(&arguments, expr_name(parameter));
    Expr *offer = expr_instantiate(expr_foreign("acc2cuda::small::offer", NULL),
                                   EXPRS(expr_name(runner_of(form)), is_early(form->unit)));
    return stmt_expression(expr_invoke(offer, type_basic(TYPE_VOID), arguments));
}

void define_small_kernels(Program *program)
{
    Emitted *emitted = program->emitted;
    if (!emitted->small_runner)
        return;
    Symbol *turn = turn_parameter();
    StmtList cases = {0};
    list_each (function, emitted->small_forms) {
        Stmt *label = stmt_new(STMT_CASE, (Location){0});
        label->value = expr_int(function_index + 1);
        label->body = stmt_expression(expr_call(function, EXPRS(expr_name(turn))));
        list_add(&cases, label);
        list_add(&cases, stmt_new(STMT_BREAK, (Location){0}));
    }
    Stmt *choice = stmt_new(STMT_SWITCH, (Location){0});
    choice->value = expr_foreign_member(expr_name(turn), "launch.kind", type_basic(TYPE_INT));
    choice->body = stmt_block(cases);
    Symbol *runner = emitted->small_runner;
    runner->body = stmt_block(STMTS(
        stmt_foreign_call("acc2cuda::small::each_turn",
                          EXPRS(expr_name(runner->parameters.items[0]), is_early(program->unit),
                                expr_lambda(only(turn), type_basic(TYPE_VOID), stmt_block(STMTS(choice)))))));
    list_add(&emitted->definitions, stmt_define(runner, NULL));
}
