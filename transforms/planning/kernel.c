/* What schedules use to define and launch their kernels. */
#include "transforms/planning/kernel.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/atomic.h"

void kernel_add_definition(Kernel *kernel, Stmt *definition)
{
    list_add(kernel->definitions, definition);
}

Symbol *kernel_define(Kernel *kernel, const char *suffix, SymbolList parameters, Stmt *body)
{
    Substitution substitution = {0};
    SymbolList own = {0};
    list_each (parameter, parameters) {
        list_add(&own, clone_variable(parameter, &substitution));
        list_last(own)->is_parameter = true;
    }
    body = clone_stmt(body, &substitution);
    lower_atomics(kernel->unit, &body);
    const char *name = suffix ? string_format("%s_%s", kernel->name, suffix) : kernel->name;
    Symbol *function = symbol_function(name, SPACE_KERNEL, type_basic(TYPE_VOID), own, body);
    function->location = kernel->location;
    const char *origin =
        string_format("From line %d: #pragma %s", kernel->directive->location.line, kernel->directive->text);
    kernel_add_definition(kernel, stmt_commented(stmt_define(function, NULL), origin));
    return function;
}

Stmt *kernel_launch(Kernel *kernel, Expr *variant, Expr *grid, Expr *block, Expr *shared_bytes,
                    ExprList arguments)
{
    ExprList all =
        EXPRS(expr_name(kernel->region), variant, grid, block, shared_bytes ? shared_bytes : expr_int(0));
    list_each (argument, arguments)
        list_add(&all, argument);
    return stmt_foreign_call("acc2cuda::launch", all);
}

ExprList kernel_arguments(SymbolList symbols)
{
    ExprList arguments = {0};
    list_each (symbol, symbols)
        list_add(&arguments, expr_name(symbol));
    return arguments;
}

/* A routine's host version may be missing, or differ. */
static bool calls_routine(Expr *expr, void *context)
{
    (void)context;
    return expr->kind == EXPR_CALL && expr->left->kind != EXPR_FOREIGN &&
           !(expr_callee(expr) && library_is_pure(expr_callee(expr)));
}

bool kernel_host_can_evaluate(const Kernel *kernel, Expr *expr)
{
    SymbolList variables = expr_free_variables(expr);
    list_each (variable, variables)
        if (!list_has(kernel->parameters, variable))
            return false;
    return expr_is_pure(expr) && !effects_of_expr(expr).reads_memory && !expr_any(expr, calls_routine, NULL);
}
