/* Calls of gang, worker and vector routines, whose device twins take the calling team first. A team of one
 * thread is always right; a whole team is passed where the call stands alone. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/directives/routine.h"
#include "transforms/targets/cuda/teams/team.h"

static bool is_team(const Type *type)
{
    return type->kind == TYPE_FOREIGN && string_equal(type->name, team_type()->name);
}

static bool lacks_team(Expr *expr, void *context)
{
    (void)context;
    return expr_calls_team_routine(expr) &&
           !(expr->arguments.count && is_team(expr->arguments.items[0]->type));
}

bool stmt_lacks_team(Stmt *stmt)
{
    return stmt_any_expr(stmt, lacks_team, NULL);
}

Expr **team_call_slot(Stmt *stmt)
{
    Expr **slot = NULL;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer)
        slot = &stmt->symbol->initializer->value;
    else if (stmt->kind == STMT_EXPRESSION && stmt->value->kind == EXPR_ASSIGN)
        slot = &stmt->value->right;
    else if (stmt->kind == STMT_EXPRESSION || stmt->kind == STMT_RETURN)
        slot = &stmt->value;
    while (slot && *slot && (*slot)->kind == EXPR_CAST)
        slot = &(*slot)->left;
    if (!slot || !*slot || !lacks_team(*slot, NULL))
        return NULL;
    /* Every thread of the team evaluates the arguments. */
    list_each (argument, (*slot)->arguments)
        if (!expr_is_pure(argument) || expr_any(argument, lacks_team, NULL))
            return NULL;
    return slot;
}

Symbol *team_parameter(Symbol *twin)
{
    if (twin->type->parameters.count && is_team(twin->type->parameters.items[0]))
        return twin->parameters.items[0];
    TypeList types = {0};
    list_add(&types, team_type());
    list_each (type, twin->type->parameters)
        list_add(&types, type);
    twin->type = type_function(twin->type->base, types);
    SymbolList parameters = {0};
    list_add(&parameters, symbol_parameter("team", team_type()));
    list_each (parameter, twin->parameters)
        list_add(&parameters, parameter);
    twin->parameters = parameters;
    return parameters.items[0];
}

void pass_team(Expr *call, const Expr *team)
{
    Symbol *callee = expr_callee(call);
    Symbol *twin = callee->space == SPACE_DEVICE ? callee : callee->twin;
    team_parameter(twin);
    Location location = call->left->location;
    call->left = expr_name(twin);
    call->left->location = location;
    call->left = expr_decayed(call->left);
    list_insert(&call->arguments, 0, expr_copy(team));
}

static bool pass_if_lacking(Expr **slot, void *team)
{
    if (lacks_team(*slot, NULL))
        pass_team(*slot, team);
    return true;
}

void pass_team_throughout(Stmt *stmt, const Expr *team)
{
    walk_stmt(&stmt, &(Visitor){.expr = pass_if_lacking, .context = (void *)team});
}
