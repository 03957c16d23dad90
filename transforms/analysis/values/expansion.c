#include "transforms/analysis/values/expansion.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/temporaries.h"

static bool takes_address(Expr *expr, void *context)
{
    (void)context;
    return expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS;
}

Expr *call_expansion(const Expr *call)
{
    const Symbol *callee = call->kind == EXPR_CALL ? expr_callee(call) : NULL;
    if (!callee || !callee->body || callee->parameters.count != call->arguments.count)
        return NULL;
    const Stmt *only = stmt_unbraced(callee->body);
    if (only->kind != STMT_RETURN || !only->value || !expr_is_pure(only->value) ||
        expr_any(only->value, takes_address, NULL))
        return NULL;
    Substitution substitution = {0};
    list_each (parameter, callee->parameters) {
        Expr *argument = call->arguments.items[parameter_index];
        if (!expr_is_pure(argument) || type_is_variably_modified(parameter->type))
            return NULL;
        map_put(&substitution.values, parameter,
                expr_standing_alone(expr_convert(argument, type_unqualified(parameter->type))));
    }
    return clone_expr(expr_standing_alone(only->value), &substitution);
}

static void expand_call(Expr **slot, void *unused)
{
    (void)unused;
    list_each (argument, (*slot)->arguments)
        if (expr_is_larger(argument, LONGEST_EXPANSION))
            return;
    Expr *expansion = call_expansion(*slot);
    if (expansion)
        *slot = expr_cast(expansion, (*slot)->type);
}

void expand_calls(Stmt *code)
{
    walk_stmt(&code, &(Visitor){.after_expr = expand_call});
}
