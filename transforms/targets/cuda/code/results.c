/* Declares, finishes and passes a kernel's results, through acc2cuda/reduce.cuh. */
#include "transforms/targets/cuda/code/results.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/offload/reductions/shares.h"
#include "transforms/program/program.h"
#include "transforms/targets/runtime/operators.h"

static Type *value_type(KernelResult result)
{
    return type_unqualified(result.variable->type);
}

static Type *void_pointer(void)
{
    return type_pointer_to(type_basic(TYPE_VOID));
}

Results results_in_place(Kernel *kernel)
{
    Results results = {.kernel = kernel};
    list_each (result, kernel->results) {
        const char *name = string_format("%s_total", result.variable->name);
        list_add(&results.totals, symbol_parameter(name, type_pointer_to(value_type(result))));
    }
    if (kernel->results.count > 0)
        results.workspace = symbol_parameter("workspace", void_pointer());
    return results;
}

Results results_of(Kernel *kernel)
{
    Results results = results_in_place(kernel);
    list_each (result, kernel->results)
        if (set_has(kernel->program->pending, result.address))
            results.totals.items[result_index]->type =
                type_foreign("acc2cuda::Total", EXPRS(expr_type(value_type(result))));
    return results;
}

static bool may_stay(const Results *results, int index)
{
    return results->totals.items[index]->type->kind == TYPE_FOREIGN;
}

SymbolList results_parameters(const Results *results, SymbolList parameters)
{
    SymbolList all = {0};
    list_each (parameter, parameters)
        list_add(&all, parameter);
    list_each (total, results->totals)
        list_add(&all, total);
    if (results->workspace)
        list_add(&all, results->workspace);
    return all;
}

ExprList results_arguments(const Results *results, ExprList arguments, const Expr *grid)
{
    Kernel *kernel = results->kernel;
    ExprList all = expr_list(arguments.items, arguments.count);
    ExprList types = {0};
    list_each (result, kernel->results) {
        Type *type = value_type(result);
        bool stays = may_stay(results, result_index);
        ExprList where = EXPRS(expr_name(kernel->region), expr_name(result.address),
                               stays ? expr_copy(grid) : expr_sizeof(type));
        list_add(&all, stays ? expr_foreign_call("acc2cuda::total", NULL, where)
                             : expr_cast(expr_foreign_call("acc2cuda_result", void_pointer(), where),
                                         type_pointer_to(type)));
        list_add(&types, expr_type(type));
    }
    if (results->workspace) {
        Expr *workspace = expr_instantiate(expr_foreign("acc2cuda::reduction_workspace", NULL), types);
        list_add(&all,
                 expr_invoke(workspace, void_pointer(), EXPRS(expr_name(kernel->region), expr_copy(grid))));
    }
    return all;
}

Stmt *results_declare(const Results *results)
{
    const LoopPlan *plan = results->kernel->body->plan;
    bool is_serial = !results->kernel->gangs && plan && plan->mode == LOOP_SERIAL;
    StmtList definitions = {0};
    list_each (result, results->kernel->results) {
        Unit *unit = results->kernel->unit;
        Expr *total = expr_name(results->totals.items[result_index]);
        Expr *before = may_stay(results, result_index)
                           ? expr_method_call(total, "before", value_type(result), NO_EXPRS)
                           : expr_unary(OP_DEREFERENCE, total);
        Expr *start = is_serial ? reduction_start(unit, result.op, before)
                                : reduction_identity(result.op, before->type);
        list_add(&definitions, stmt_define(result.variable, start));
    }
    return definitions.count > 0 ? stmt_sequence(definitions) : NULL;
}

Stmt *results_finish(const Results *results)
{
    if (!results->workspace)
        return NULL;
    unit_include(results->kernel->unit, "acc2cuda/reduce.cuh");
    ExprList arguments = EXPRS(expr_name(results->workspace));
    list_each (result, results->kernel->results) {
        Expr *op = expr_type(reduction_operator_type(result.op));
        Expr *make = expr_instantiate(expr_foreign("acc2cuda::result", NULL), EXPRS(op));
        Symbol *total = results->totals.items[result_index];
        list_add(&arguments, expr_invoke(make, NULL, EXPRS(expr_name(result.variable), expr_name(total))));
    }
    return stmt_foreign_call("acc2cuda::reduce_grid", arguments);
}
