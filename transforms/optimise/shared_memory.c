#include "transforms/optimise/shared_memory.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/exposure.h"

typedef struct {
    ExprList named; /* by deviceptr clauses */
    Map foreign;    /* the variables that get some other value */
} Origins;

static void note_value(Origins *origins, Symbol *variable, const Expr *value)
{
    while (value && value->kind == EXPR_CAST)
        value = value->left;
    const Symbol *callee = value ? expr_callee(value) : NULL;
    bool is_null = value && value->kind == EXPR_INTEGER && value->integer == 0;
    if (!is_null && (!callee || callee->body || !string_equal(callee->name, "acc_malloc")))
        map_put(&origins->foreign, variable, variable);
}

static bool note_assignment(Expr **slot, void *origins)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_ASSIGN && expr->left->kind == EXPR_NAME && expr->type->kind == TYPE_POINTER)
        note_value(origins, expr->left->symbol, expr->op == OP_NONE ? expr->right : NULL);
    return true;
}

static bool note_statement(Stmt **slot, void *context)
{
    Origins *origins = context;
    const Stmt *stmt = *slot;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer)
        note_value(origins, stmt->symbol, stmt->symbol->initializer->value);
    for (int i = 0; stmt->assembly && i < stmt->assembly->outputs.count; i++)
        note_value(origins, expr_variable(stmt->assembly->outputs.items[i].value), NULL);
    if (stmt->directive)
        list_each (clause, stmt->directive->clauses)
            for (int i = 0; clause->kind == CLAUSE_DEVICEPTR && i < clause->arguments.count; i++)
                list_add(&origins->named, clause->arguments.items[i]);
    return true;
}

bool unit_may_share_memory(Unit *unit)
{
    Origins origins = {0};
    walk_stmt(&unit->root, &(Visitor){.stmt = note_statement, .expr = note_assignment, .context = &origins});
    const Exposures *exposures = origins.named.count ? exposures_in(unit->root) : NULL;
    list_each (name, origins.named) {
        const Symbol *pointer = expr_variable(name);
        if (!pointer || pointer->type->kind != TYPE_POINTER || pointer->is_parameter ||
            pointer->linkage == LINKAGE_EXTERNAL || map_get(&origins.foreign, pointer) ||
            variable_exposure(exposures, pointer) || !type_is_arithmetic(type_element(pointer->type->base)))
            return true;
    }
    return false;
}
