/* A first look at what code assigns, made before it is traced, since a loop's top already depends on it. */
#include "transforms/analysis/trace/trace.h"

#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/effects.h"

static void note_store(Changes *changes, Expr *target)
{
    Symbol *variable = lvalue_variable(target);
    if (variable)
        list_add_once(&changes->variables, variable);
    if (target->kind == EXPR_NAME && type_is_scalar(target->type))
        return;
    list_add(&changes->stores, target);
    if (variable && type_is_scalar(variable->type))
        list_add_once(&changes->in_memory, variable);
}

static void note_call(Changes *changes, const Expr *call)
{
    Symbol *callee = expr_callee(call);
    if (callee && library_is_pure(callee))
        return;
    if (callee && callee->body) {
        list_add_once(&changes->callees, callee);
        list_each (parameter, callee->parameters)
            list_add_once(&changes->variables, parameter);
        return;
    }
    bool is_library = callee && library_runs_on_device(callee);
    changes->has_unseen_stores |= !is_library;
    if (is_library && !string_equal(callee->name, "printf"))
        list_each (argument, call->arguments)
            changes->has_unseen_stores |=
                argument->type->kind == TYPE_POINTER && !type_is_const(argument->type->base);
}

static bool note_expr(Expr **slot, void *context)
{
    Changes *changes = context;
    Expr *expr = *slot;
    if (expr_modified(expr))
        note_store(changes, expr->left);
    if (expr->kind == EXPR_CALL)
        note_call(changes, expr);
    Symbol *pointed = expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? lvalue_variable(expr->left) : NULL;
    if (pointed && type_is_scalar(pointed->type)) {
        list_add_once(&changes->in_memory, pointed);
        list_add_once(&changes->variables, pointed);
    }
    return true;
}

static bool note_stmt(Stmt **slot, void *context)
{
    Changes *changes = context;
    const Stmt *stmt = *slot;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE &&
        stmt->symbol->linkage == LINKAGE_NONE)
        list_add_once(&changes->variables, stmt->symbol);
    changes->has_goto |= stmt->kind == STMT_GOTO;
    if (stmt->kind == STMT_ASM) {
        changes->has_unseen_stores = true;
        list_each (output, stmt->assembly->outputs)
            note_store(changes, output.value);
    }
    return true;
}

Changes changes_of(Stmt *stmt)
{
    Changes changes = {0};
    Visitor visitor = {.stmt = note_stmt, .expr = note_expr, .context = &changes};
    walk_stmt(&stmt, &visitor);
    list_each (callee, changes.callees)
        walk_stmt(&callee->body, &visitor);
    return changes;
}

/* The variable or member that the object or pointer comes from; NULL if that is not plain to see. */
static const void *source_of(const Trace *trace, const Expr *expr, bool is_pointer)
{
    if (expr->kind == EXPR_NAME)
        return is_pointer && list_has(trace->changes.variables, expr->symbol) ? NULL : expr->symbol;
    if (expr->kind == EXPR_MEMBER)
        return is_pointer ? expr->member : source_of(trace, expr->left, false);
    if (expr_decayed_array(expr) || (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS))
        return source_of(trace, expr->left, false);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT))
        return source_of(trace, expr->left->type->kind == TYPE_POINTER ? expr->left : expr->right, true);
    if (expr->kind == EXPR_INDEX || expr->kind == EXPR_UNARY || expr->kind == EXPR_CAST)
        return source_of(trace, expr->left, expr->left->type->kind == TYPE_POINTER);
    return NULL;
}

static int rows_followed(const Expr *lvalue)
{
    int rows = 0;
    for (const Expr *part = lvalue; part->kind == EXPR_INDEX; part = expr_unconverted(part->left))
        rows += part != lvalue && part->type->kind == TYPE_POINTER;
    return rows;
}

/* Elements are not the row pointers that lead to them, whatever their type. */
static bool is_beneath(const Expr *store, const Expr *load)
{
    return load->type->kind == TYPE_POINTER && load->kind == EXPR_INDEX && !type_holds_pointer(store->type) &&
           rows_followed(store) > rows_followed(load);
}

/* A store from another source can only reach the load where two bases overlap, and is checked as that. */
static bool may_reach(const Trace *trace, const Expr *store, const Expr *load, const void *load_source)
{
    if (!lvalues_may_alias(store, load) || is_beneath(store, load))
        return false;
    const void *source = source_of(trace, store, false);
    return !source || !load_source || source == load_source;
}

bool load_is_stable(const Trace *trace, const Expr *lvalue, const Address *address)
{
    const Base *base = address->base;
    const void *source = base->source;
    list_each (step, address->steps)
        if (step.kind == STEP_LOAD && address->steps.items[step_index - 1].member)
            source = address->steps.items[step_index - 1].member;
    if (trace->changes.has_unseen_stores || base->is_local ||
        (base->is_object && list_has(trace->changes.in_memory, base->variable)) ||
        (lvalue->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)))
        return false;
    list_each (store, trace->changes.stores)
        if (may_reach(trace, store, lvalue, source))
            return false;
    return true;
}
