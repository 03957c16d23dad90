#include "transforms/targets/cuda/chain/words.h"

#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/targets/cuda/code/launch.h"

Expr *chain_name(const char *name, ExprList template_arguments)
{
    Expr *expr = expr_foreign(string_format("acc2cuda::chain::%s", name), NULL);
    return template_arguments.count ? expr_instantiate(expr, template_arguments) : expr;
}

Type *chain_type(const char *name, ExprList template_arguments)
{
    return type_foreign(string_format("acc2cuda::chain::%s", name), template_arguments);
}

Symbol *kernel_constant(const char *name, const char *type, ExprList template_arguments)
{
    return symbol_parameter(
        name, type_foreign(string_format("ACC2CUDA_IN_PLACE acc2cuda::chain::%s", type), template_arguments));
}

Symbol *words_parameter(void)
{
    return symbol_parameter("arguments", type_pointer_to(type_qualified(
                                             type_foreign("acc2cuda_word", NO_EXPRS), QUALIFIER_CONST)));
}

Expr *word_as(Type *type, const Expr *words, int word)
{
    type = type_unqualified(type);
    ExprList place = EXPRS(expr_copy(words), expr_int(word));
    if (type->kind != TYPE_POINTER)
        return expr_invoke(chain_name("argument", EXPRS(expr_type(type))), type, place);
    return expr_invoke(chain_name("pointer", NO_EXPRS), type_pointer_to(type_basic(TYPE_VOID)), place);
}

Expr *argument_in(const Stage *stage, const Expr *words, const Symbol *argument)
{
    return word_as(argument->type, words, stage_word(stage, argument));
}

Stmt *define_copy(const Symbol *variable, Expr *value, Substitution *substitution)
{
    Symbol *copy = clone_variable(variable, substitution);
    copy->is_parameter = false;
    return stmt_define(copy, expr_cast(value, type_unqualified(copy->type)));
}

Stmt *with_arguments(const Stage *stage, const Expr *words, Stmt *code, Substitution *substitution)
{
    SymbolList arguments = stage_arguments(stage), used = stmt_free_variables(code);
    StmtList statements = {0};
    substitution = substitution ? substitution : NEW(Substitution);
    list_each (variable, used)
        if (list_has(arguments, variable))
            list_add(&statements, define_copy(variable, argument_in(stage, words, variable), substitution));
    list_add(&statements, clone_stmt(code, substitution));
    return stmt_sequence(statements);
}

static bool declares(const Stmt *stmt)
{
    bool does = stmt->kind == STMT_DECLARATION;
    for (int i = 0; stmt->kind == STMT_SEQUENCE && i < stmt->statements.count; i++)
        does |= declares(stmt->statements.items[i]);
    return does;
}

/* Unrolling and inlining leave many. */
static void drop_needless_braces(Stmt **slot, void *unused)
{
    (void)unused;
    Stmt *outer = *slot;
    for (int i = 0;
         (outer->kind == STMT_BLOCK || outer->kind == STMT_SEQUENCE) && i < outer->statements.count; i++) {
        Stmt *inner = outer->statements.items[i];
        bool is_alone = outer->kind == STMT_BLOCK && outer->statements.count == 1;
        if (inner->kind == STMT_BLOCK && (is_alone || !declares(stmt_sequence(inner->statements))))
            inner->kind = STMT_SEQUENCE;
    }
}

Stmt *with_indices(const Stage *stage, const Expr *indices, Stmt *code)
{
    Substitution substitution = {0};
    StmtList statements = {0};
    for (int loop = 0; loop < stage->peeled.count; loop++) {
        const Symbol *index = stage->peeled.shapes[loop].index;
        Type *type = type_basic(TYPE_LONG);
        if (stmt_mentions(code, index))
            list_add(&statements,
                     define_copy(index,
                                 stage->peeled.count == 1
                                     ? expr_method_call(expr_copy(indices), "flat", type, NO_EXPRS)
                                     : expr_invoke(expr_copy(indices), type, EXPRS(expr_int(loop))),
                                 &substitution));
    }
    list_add(&statements, clone_stmt(code, &substitution));
    Stmt *all = stmt_sequence(statements);
    walk_stmt(&all, &(Visitor){.after_stmt = drop_needless_braces});
    return all;
}

Stmt *results_in(const Stage *stage, const Results *results, const Expr *words, Expr *workspace)
{
    StmtList definitions = {0};
    if (!results->workspace)
        return NULL;
    list_each (total, results->totals) {
        total->is_parameter = false;
        Expr *address = argument_in(stage, words, stage->form->results.items[total_index].address);
        list_add(&definitions, stmt_define(total, expr_cast(address, total->type)));
    }
    results->workspace->is_parameter = false;
    list_add(&definitions, stmt_define(results->workspace, workspace));
    list_add(&definitions, results_declare(results));
    return stmt_sequence(definitions);
}

Symbol *stage_function(const Stage *stage, const char *suffix, SymbolList parameters, Stmt *body)
{
    Symbol *function = symbol_function(string_format("%s_%s", stage->form->name, suffix), SPACE_HOST,
                                       type_basic(TYPE_VOID), parameters, stmt_block(STMTS(body)));
    kernel_add_definition(stage->form, stmt_define(function, NULL));
    return function;
}

Expr *expr_flags(const char *prefix, const char *const *names, unsigned bits)
{
    Expr *all = NULL;
    for (int bit = 0; bits >> bit; bit++) {
        Expr *name = expr_foreign(string_format("%s_%s", prefix, names[bit]), type_basic(TYPE_INT));
        if (bits >> bit & 1)
            all = all ? expr_binary(OP_BIT_OR, all, name) : name;
    }
    return all ? all : expr_int(0);
}
