#include "transforms/analysis/values/unused.h"

#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"

typedef struct {
    LIST(Stmt **) definitions; /* its declaration, and the assignments of pure values to it */
    int mentions;
} Local;

typedef struct {
    Map of;
    LIST(Local *) all;
} Locals;

static bool note_definition(Stmt **slot, void *context)
{
    Locals *locals = context;
    const Stmt *stmt = *slot;
    Symbol *variable = stmt->kind == STMT_DECLARATION ? stmt->symbol : NULL;
    if (variable && variable->kind == SYMBOL_VARIABLE && type_is_scalar(variable->type) &&
        !variable->is_generated &&
        (!variable->initializer ||
         (variable->initializer->value && expr_is_pure(variable->initializer->value)))) {
        list_add(&locals->all, NEW(Local));
        map_put(&locals->of, variable, list_last(locals->all));
    } else if (stmt->kind == STMT_EXPRESSION && stmt->value->kind == EXPR_ASSIGN &&
               stmt->value->left->kind == EXPR_NAME && expr_is_pure(stmt->value->right)) {
        variable = stmt->value->left->symbol;
    }
    Local *local = map_get(&locals->of, variable);
    if (local)
        list_add(&local->definitions, slot);
    return true;
}

static bool add_mention(Expr **slot, void *locals)
{
    Local *local = (*slot)->kind == EXPR_NAME ? map_get(&((Locals *)locals)->of, (*slot)->symbol) : NULL;
    if (local)
        local->mentions++;
    return true;
}

/* What a statement expression declares is removed by itself, and gives up its mentions then. */
static bool remove_mention(Expr **slot, void *locals)
{
    Local *local = (*slot)->kind == EXPR_NAME ? map_get(&((Locals *)locals)->of, (*slot)->symbol) : NULL;
    if (local)
        local->mentions--;
    return (*slot)->kind != EXPR_STATEMENT;
}

void remove_unused_variables(Stmt **body)
{
    Locals locals = {0};
    walk_stmt(body, &(Visitor){.stmt = note_definition, .expr = add_mention, .context = &locals});
    for (int round = 0; round < 2; round++)
        for (int i = locals.all.count - 1; i >= 0; i--) {
            Local *local = locals.all.items[i];
            if (local->mentions != local->definitions.count - 1)
                continue;
            list_each (slot, local->definitions) {
                walk_stmt(slot, &(Visitor){.expr = remove_mention, .context = &locals});
                *slot = stmt_sequence(NO_STMTS);
            }
            local->definitions.count = 0;
        }
}
