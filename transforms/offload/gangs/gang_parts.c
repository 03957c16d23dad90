/* A gang loop that changes a variable of its gang leaves each gang with only its own iterations' work. */
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/offload/gangs/gang_loops.h"

/* An array or struct of the gang's that `reader` only reads, and that the earlier loop may have changed. */
static const Symbol *read_after(const GangCode *code, SymbolList outer, const GangLoop *earlier, Stmt *reader)
{
    Effects effects = effects_of_stmt(earlier->loop);
    SymbolList variables = stmt_free_variables(reader);
    list_each (variable, variables) {
        if (list_has(outer, variable) || variable->storage != STORAGE_AUTOMATIC ||
            type_is_arithmetic(variable->type) || stmt_may_write_through(reader, variable))
            continue;
        if (list_has(effects.written, variable) ||
            (earlier->writes_own && effects.writes_memory && stmt_may_write_through(code->body, variable)))
            return variable;
    }
    return NULL;
}

typedef struct {
    GangLoopList loops;
    const Stmt *loop;
    SymbolList names; /* that lead to the variable */
    bool is_gathered; /* the iterations each add to it or fill a part of it, so it is no mere work array */
    bool is_past, is_used_later;
} Part;

static bool stores_to_part(const Part *part, Expr *expr)
{
    Expr *target = expr_modified(expr);
    return target && target->kind != EXPR_NAME && list_has(part->names, clause_variable_root(target));
}

static bool stores_at_index(Expr *expr, void *context)
{
    const Part *part = context;
    return stores_to_part(part, expr) && expr_mentions(expr->left, loop_initialised_variable(part->loop));
}

/* An inner loop that overwrites the same elements in every iteration. */
static bool refills(Stmt *stmt, void *context)
{
    const Part *part = context;
    Stmt *body = stmt->kind == STMT_FOR ? stmt_unbraced(stmt->body) : NULL;
    StmtList statements = !body ? NO_STMTS : body->kind == STMT_BLOCK ? body->statements : STMTS(body);
    list_each (inner, statements) {
        Expr *store = inner->kind == STMT_EXPRESSION ? inner->value : NULL;
        if (store && store->op == OP_NONE && stores_to_part(part, store) && store->left->kind == EXPR_INDEX &&
            expr_variable(store->left->left) && expr_variable(store->left->right) &&
            expr_variable(store->left->right) == loop_initialised_variable(stmt) &&
            !stmt_mentions(stmt->init, loop_initialised_variable(part->loop)))
            return true;
    }
    return false;
}

static bool pass_gang_loops(Stmt **slot, void *context)
{
    Part *part = context;
    if (*slot == part->loop) {
        part->is_past = true;
        return false;
    }
    list_each (other, part->loops)
        if (other.loop == *slot)
            return part->is_gathered;
    return true;
}

static bool note_later_use(Expr **slot, void *context)
{
    Part *part = context;
    part->is_used_later |=
        part->is_past && (*slot)->kind == EXPR_NAME && list_has(part->names, (*slot)->symbol);
    return true;
}

/* Whether the loop changes the array or struct, by any name, and more than a work array's use follows. */
static bool is_changed_for_later(Stmt *body, GangLoopList loops, Stmt *loop, Symbol *variable)
{
    Part part = {.loops = loops, .loop = loop, .names = names_derived_from(body, variable)};
    bool is_changed = false;
    list_each (name, part.names)
        is_changed |= stmt_mentions(loop, name) && stmt_may_write_through(loop, name);
    if (!is_changed)
        return false;
    part.is_gathered =
        loop_reduces_part_of(loop, variable) ||
        (stmt_any_expr(loop->body, stores_at_index, &part) && !stmt_any(loop->body, refills, &part));
    walk_stmt(&body, &(Visitor){.stmt = pass_gang_loops, .expr = note_later_use, .context = &part});
    return part.is_used_later;
}

/* The arrays and structs of numbers that are declared outside the parallel loops. */
static bool note_aggregate(Stmt **slot, void *aggregates)
{
    Symbol *variable = (*slot)->kind == STMT_DECLARATION ? (*slot)->symbol : NULL;
    if (variable && variable->kind == SYMBOL_VARIABLE && variable->storage == STORAGE_AUTOMATIC &&
        !type_is_scalar(variable->type) && !type_holds_pointer(variable->type))
        list_add((SymbolList *)aggregates, variable);
    return !(*slot)->plan || (*slot)->plan->mode != LOOP_PARALLEL;
}

const Symbol *variable_left_in_parts(const GangCode *code)
{
    GangLoopList loops = gang_loops_of(code);
    SymbolList outer = stmt_free_variables(code->body);
    SymbolList aggregates = {0};
    Stmt *body = code->body;
    walk_stmt(&body, &(Visitor){.stmt = note_aggregate, .context = &aggregates});
    list_each (shared, loops) {
        bool changes_own = shared.writes_own;
        SymbolList written = effects_of_stmt(shared.loop).written;
        list_each (variable, written) {
            if (list_has(outer, variable) || variable->storage != STORAGE_AUTOMATIC)
                continue;
            if (type_is_scalar(variable->type) && scalar_is_live_after(body, shared.loop, variable, false))
                return variable;
            if (!type_is_scalar(variable->type))
                list_add_once(&aggregates, variable);
            changes_own = true;
        }
        for (int i = 0; changes_own && i < aggregates.count; i++)
            if (is_changed_for_later(body, loops, shared.loop, aggregates.items[i]))
                return aggregates.items[i];
        const Symbol *read = NULL;
        for (int later = shared_index + 1; changes_own && later < loops.count && !read; later++)
            read = read_after(code, outer, &shared, loops.items[later].loop);
        if (read)
            return read;
    }
    return NULL;
}
