#include "transforms/analysis/memory/changes.h"

#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/lvalues.h"

static void note_store(Changes *changes, Expr *target)
{
    Symbol *variable = lvalue_variable(target);
    if (variable)
        set_add(&changes->variables, variable);
    if (target->kind == EXPR_NAME && type_is_scalar(target->type))
        return;
    list_add(&changes->stores, target);
    if (variable && type_is_scalar(variable->type))
        set_add(&changes->in_memory, variable);
}

bool call_may_store_through(const Expr *call, const Expr *argument)
{
    const Symbol *callee = expr_callee(call);
    if (!library_runs_on_device(callee))
        return true;
    return argument->type->kind == TYPE_POINTER && !type_is_const(argument->type->base) &&
           !library_is_pure(callee) && !library_only_prints(call);
}

static void note_call(Changes *changes, const Expr *call)
{
    Symbol *callee = expr_callee(call);
    if (library_is_pure(callee) || intrinsic_is_query(expr_called_intrinsic(call)))
        return;
    if (callee && callee->body) {
        set_add(&changes->callees, callee);
        set_add_all(&changes->variables, callee->parameters);
        return;
    }
    if (!library_runs_on_device(callee))
        changes->has_unseen_stores = changes->has_unseen_loads = true;
    list_each (argument, call->arguments) {
        changes->has_unseen_stores |= call_may_store_through(call, argument);
        changes->has_unseen_loads |=
            argument->type->kind == TYPE_POINTER && expr_unconverted(argument)->kind != EXPR_STRING;
    }
}

static bool is_element_or_member(const Expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
           (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
}

typedef struct {
    Changes changes;
    const Expr *container; /* of the lvalue visited last, which is not loaded as a whole */
} Collector;

static bool note_expr(Expr **slot, void *context)
{
    Collector *collector = context;
    Changes *changes = &collector->changes;
    Expr *expr = *slot;
    if (expr_modified(expr))
        note_store(changes, expr->left);
    if (expr->kind == EXPR_CALL)
        note_call(changes, expr);
    if (is_element_or_member(expr) && expr != collector->container && expr->type->kind != TYPE_ARRAY &&
        !lvalue_variable(expr))
        list_add(&changes->loads, expr);
    if (expr->kind == EXPR_MEMBER)
        collector->container = expr->left;
    Symbol *pointed = expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? lvalue_variable(expr->left) : NULL;
    if (pointed && type_is_scalar(pointed->type)) {
        set_add(&changes->in_memory, pointed);
        set_add(&changes->variables, pointed);
    }
    return true;
}

static bool note_stmt(Stmt **slot, void *context)
{
    Changes *changes = &((Collector *)context)->changes;
    const Stmt *stmt = *slot;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE &&
        stmt->symbol->linkage == LINKAGE_NONE)
        set_add(&changes->variables, stmt->symbol);
    changes->has_goto |= stmt->kind == STMT_GOTO;
    if (stmt->kind == STMT_ASM || stmt_declares_cleanup(stmt))
        changes->has_unseen_stores = changes->has_unseen_loads = true;
    if (stmt->kind == STMT_ASM)
        list_each (output, stmt->assembly->outputs)
            note_store(changes, output.value);
    return true;
}

Changes changes_of(Stmt *stmt)
{
    Collector collector = {0};
    Visitor visitor = {.stmt = note_stmt, .expr = note_expr, .context = &collector};
    walk_stmt(&stmt, &visitor);
    list_each (callee, collector.changes.callees.list)
        walk_stmt(&callee->body, &visitor);
    return collector.changes;
}

/* The pointer through which the lvalue is reached; NULL if it is part of a variable. */
static const Expr *pointer_of(const Expr *lvalue)
{
    while (lvalue_container(lvalue))
        lvalue = lvalue_container(lvalue);
    return is_element_or_member(lvalue) ? lvalue->left : NULL;
}

/* A variable that is a number holds no members, whatever their types. */
bool access_may_reach(const Expr *access, const Expr *lvalue)
{
    if (lvalue->kind == EXPR_NAME && type_is_scalar(lvalue->type) && types_are_trusted() &&
        (access->kind == EXPR_MEMBER || type_is_record(access->type)) && !lvalue_is_in_union(access))
        return false;
    return pointer_of(access) && lvalues_may_alias(access, lvalue);
}

static bool any_may_reach(ExprList accesses, const Expr *lvalue, SymbolList restricted)
{
    list_each (access, accesses)
        if (access_may_reach(access, lvalue) && !list_has(restricted, expr_variable(pointer_of(access))))
            return true;
    return false;
}

bool pointer_may_store_to(const Changes *changes, const Expr *lvalue, SymbolList restricted)
{
    return changes->has_unseen_stores || any_may_reach(changes->stores, lvalue, restricted);
}

bool pointer_may_load_from(const Changes *changes, const Expr *lvalue, SymbolList restricted)
{
    return changes->has_unseen_loads || any_may_reach(changes->loads, lvalue, restricted);
}

bool pointer_may_reach(const Changes *changes, const Expr *lvalue)
{
    return pointer_may_store_to(changes, lvalue, (SymbolList){0}) ||
           pointer_may_load_from(changes, lvalue, (SymbolList){0});
}
