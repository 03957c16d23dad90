/* Jumps across the edge of a statement. */
#include "transforms/analysis/syntax/jumps.h"

#include "ast/query.h"
#include "ast/walk.h"

typedef struct {
    StmtList labels, gotos, exits, entries;
    int loops, switches; /* open within the statement */
} Jumps;

static bool enter(Stmt **slot, void *context)
{
    Jumps *jumps = context;
    Stmt *stmt = *slot;
    jumps->loops += stmt_is_loop(stmt);
    jumps->switches += stmt->kind == STMT_SWITCH;
    if (stmt->kind == STMT_LABEL)
        list_add(&jumps->labels, stmt);
    else if (stmt->kind == STMT_GOTO || jump_skips_cleanups(stmt))
        list_add(&jumps->gotos, stmt);
    else if (stmt->kind == STMT_CASE && !jumps->switches)
        list_add(&jumps->entries, stmt);
    else if (stmt->kind == STMT_RETURN || (stmt->kind == STMT_CONTINUE && !jumps->loops) ||
             (stmt->kind == STMT_BREAK && !jumps->loops && !jumps->switches))
        list_add(&jumps->exits, stmt);
    return true;
}

static void leave(Stmt **slot, void *context)
{
    Jumps *jumps = context;
    jumps->loops -= stmt_is_loop(*slot);
    jumps->switches -= (*slot)->kind == STMT_SWITCH;
}

static Jumps jumps_within(Stmt *stmt)
{
    Jumps jumps = {0};
    walk_stmt(&stmt, &(Visitor){.stmt = enter, .after_stmt = leave, .context = &jumps});
    return jumps;
}

static Stmt *label_within(const Jumps *jumps, const Symbol *name)
{
    list_each (label, jumps->labels)
        if (label->symbol == name)
            return label;
    return NULL;
}

/* A computed goto has a null one. */
static SymbolList targets_of(const Stmt *stmt)
{
    SymbolList targets = {0};
    if (stmt->kind == STMT_GOTO)
        list_add(&targets, stmt->symbol);
    return stmt->kind == STMT_ASM ? stmt->assembly->labels : targets;
}

StmtList jumps_out_of(Stmt *stmt)
{
    Jumps jumps = jumps_within(stmt);
    list_each (jump, jumps.gotos) {
        SymbolList targets = targets_of(jump);
        bool leaves = false;
        list_each (target, targets)
            leaves |= !label_within(&jumps, target);
        if (leaves)
            list_add(&jumps.exits, jump);
    }
    return jumps.exits;
}

static bool note_outer_goto(Stmt **slot, void *context)
{
    Jumps *jumps = context;
    SymbolList targets = targets_of(*slot);
    list_each (target, targets)
        if (!list_has(jumps->gotos, *slot) && label_within(jumps, target))
            list_add_once(&jumps->entries, *slot);
    return true;
}

static bool note_label_address(Expr **slot, void *context)
{
    Jumps *jumps = context;
    Stmt *label = (*slot)->kind == EXPR_LABEL_ADDRESS ? label_within(jumps, (*slot)->symbol) : NULL;
    if (label)
        list_add_once(&jumps->entries, label);
    return true;
}

StmtList jumps_into(Stmt *stmt, Symbol *function)
{
    Jumps jumps = jumps_within(stmt);
    if (jumps.labels.count)
        walk_stmt(&function->body,
                  &(Visitor){.stmt = note_outer_goto, .expr = note_label_address, .context = &jumps});
    return jumps.entries;
}

bool jump_skips_cleanups(const Stmt *stmt)
{
    return (stmt->kind == STMT_GOTO && stmt->value) ||
           (stmt->kind == STMT_ASM && stmt->assembly->labels.count);
}

const char *jump_name(const Stmt *jump)
{
    if (jump->kind == STMT_CASE)
        return jump->value ? "case" : "default";
    if (jump->kind == STMT_BREAK || jump->kind == STMT_CONTINUE)
        return jump->kind == STMT_BREAK ? "break" : "continue";
    return jump->kind == STMT_RETURN ? "return" : jump->kind == STMT_ASM ? "asm goto" : "goto";
}
