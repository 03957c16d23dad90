/* C++ forbids a jump into the scope of a variable that has an initializer.
 *
 *     goto done; int x = 1; done: ...      ->      goto done; int x; x = 1; done: ...
 *
 * Statements are numbered in order, so a scope is a range of numbers. */
#include "ast/edit/build.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

enum { FROM_ANYWHERE = -1 };

typedef struct {
    int position;
    int earliest_jump, latest_jump;
    bool is_reached;
} Target;

typedef struct {
    Stmt *stmt;
    int position, first_target;
} Variable;

typedef struct {
    Variable variable;
    int end, end_target;
} Range;

typedef struct {
    int position;
    Map targets;             /* label's Symbol -> Target */
    LIST(Target *) in_order; /* cases too */
    LIST(int) switches;      /* the positions of those that are open */
    LIST(Variable) open;     /* initialised, and still in scope */
    LIST(int) scopes;        /* the count of `open` where each began */
    LIST(Range) closed;
    Map bypassed; /* declarations */
} Jumps;

static Target *target_of(Jumps *jumps, const Symbol *label)
{
    Target *target = map_get(&jumps->targets, label);
    if (!target) {
        target = NEW(Target);
        map_put(&jumps->targets, label, target);
    }
    return target;
}

static void note_jump(Target *target, int from)
{
    if (!target->is_reached || from < target->earliest_jump)
        target->earliest_jump = from;
    if (!target->is_reached || from > target->latest_jump)
        target->latest_jump = from;
    target->is_reached = true;
}

static bool opens_scope(const Stmt *stmt)
{
    return stmt->kind == STMT_BLOCK || stmt->kind == STMT_FOR || stmt->kind == STMT_SWITCH;
}

static bool note_label_address(Expr **slot, void *jumps)
{
    if ((*slot)->kind == EXPR_LABEL_ADDRESS)
        note_jump(target_of(jumps, (*slot)->symbol), FROM_ANYWHERE);
    return true;
}

static bool enter_stmt(Stmt **slot, void *context)
{
    Jumps *jumps = context;
    Stmt *stmt = *slot;
    int position = ++jumps->position;
    if (opens_scope(stmt))
        list_add(&jumps->scopes, jumps->open.count);
    if (stmt->kind == STMT_SWITCH)
        list_add(&jumps->switches, position);
    if (stmt->kind == STMT_GOTO && stmt->symbol)
        note_jump(target_of(jumps, stmt->symbol), position);
    if (stmt->kind == STMT_ASM)
        list_each (label, stmt->assembly->labels)
            note_jump(target_of(jumps, label), position);
    if (stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE) {
        Target *target = stmt->kind == STMT_LABEL ? target_of(jumps, stmt->symbol) : NEW(Target);
        target->position = position;
        if (stmt->kind == STMT_CASE)
            note_jump(target, list_last(jumps->switches));
        list_add(&jumps->in_order, target);
    }
    return true;
}

static void leave_stmt(Stmt **slot, void *context)
{
    Jumps *jumps = context;
    Stmt *stmt = *slot;
    const Symbol *symbol = stmt->symbol;
    if (stmt->kind == STMT_DECLARATION && symbol->initializer && symbol->storage == STORAGE_AUTOMATIC &&
        symbol->type->kind != TYPE_FOREIGN)
        list_add(&jumps->open, (Variable){stmt, jumps->position, jumps->in_order.count});
    jumps->switches.count -= stmt->kind == STMT_SWITCH;
    if (!opens_scope(stmt))
        return;
    for (int outer = jumps->scopes.items[--jumps->scopes.count]; jumps->open.count > outer;)
        list_add(&jumps->closed,
                 (Range){jumps->open.items[--jumps->open.count], jumps->position, jumps->in_order.count});
}

static bool is_bypassed(const Jumps *jumps, const Range *range)
{
    for (int i = range->variable.first_target; i < range->end_target; i++) {
        const Target *target = jumps->in_order.items[i];
        if (target->is_reached &&
            (target->earliest_jump <= range->variable.position || target->latest_jump > range->end))
            return true;
    }
    return false;
}

static void split_declaration(Stmt **slot)
{
    Symbol *variable = (*slot)->symbol;
    Initializer *initializer = variable->initializer;
    variable->initializer = NULL;
    variable->type = type_without(variable->type, QUALIFIER_CONST);
    StmtList assignments = initializer_statements(expr_name(variable), initializer, false);
    *slot =
        stmt_sequence(STMTS(*slot, assignments.count == 1 ? assignments.items[0] : stmt_block(assignments)));
}

static void split_bypassed(Stmt **slot, void *context)
{
    Jumps *jumps = context;
    Stmt *stmt = *slot;
    if (map_get(&jumps->bypassed, stmt)) {
        split_declaration(slot);
        return;
    }
    if (stmt->kind != STMT_FOR || !stmt->init || stmt->init->kind != STMT_SEQUENCE)
        return;
    list_each (part, stmt->init->statements)
        if (part->kind != STMT_DECLARATION) {
            replace_stmt(slot, stmt_block(STMTS(stmt->init, stmt)));
            stmt->init = NULL;
            return;
        }
}

void lower_jumps(Lowering *lowering)
{
    list_each (stmt, lowering->unit->root->statements) {
        if (!stmt_is_function_definition(stmt))
            continue;
        Jumps jumps = {0};
        Stmt **body = &stmt->symbol->body;
        walk_stmt(body, &(Visitor){.stmt = enter_stmt,
                                   .expr = note_label_address,
                                   .after_stmt = leave_stmt,
                                   .context = &jumps});
        list_each (range, jumps.closed)
            if (is_bypassed(&jumps, &range))
                map_put(&jumps.bypassed, range.variable.stmt, range.variable.stmt);
        if (jumps.bypassed.entries)
            walk_stmt(body, &(Visitor){.after_stmt = split_bypassed, .context = &jumps});
    }
}
