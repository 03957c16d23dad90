#include "parser/merge/census.h"

#include "ast/query.h"
#include "ast/walk.h"

typedef struct {
    Census *census;
    bool is_offloaded;
} Counter;

static Visitor visitor_for(Counter *counter);

static void note_alias_targets(Census *census, AttributeList attributes)
{
    list_each (attribute, attributes) {
        const Expr *target =
            attribute.arguments.count ? expr_unconverted(attribute.arguments.items[0]) : NULL;
        if (target && target->kind == EXPR_STRING &&
            (string_equal(attribute.name, "alias") || string_equal(attribute.name, "ifunc") ||
             string_equal(attribute.name, "weakref")))
            list_add(&census->spelled, target->text);
    }
}

static bool count_stmt(Stmt **slot, void *context)
{
    Counter *counter = context;
    Census *census = counter->census;
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->linkage != LINKAGE_NONE) {
        set_add(&census->linked, stmt->symbol);
        note_alias_targets(census, stmt->symbol->attributes);
    }
    if (stmt->kind == STMT_PRAGMA)
        list_add(&census->pragmas, stmt);
    if (stmt->kind == STMT_TAG)
        list_add(&census->tags, stmt->tag);
    if (stmt->kind == STMT_ASM)
        list_add(&census->spelled, stmt->assembly->code);
    if (stmt->kind != STMT_DIRECTIVE || counter->is_offloaded)
        return true;

    /* The body of a data construct is host code. */
    bool is_device_code = stmt_is_compute_region(stmt) || stmt_is_directive(stmt, DIRECTIVE_MINT_PARALLEL);
    Stmt offloaded = {.directive = stmt->directive, .body = is_device_code ? stmt->body : NULL};
    Counter inner = {census, true};
    Visitor visitor = visitor_for(&inner);
    walk_parts(&offloaded, &visitor);
    return !is_device_code;
}

static bool count_expr(Expr **slot, void *context)
{
    const Counter *counter = context;
    Symbol *symbol = (*slot)->kind == EXPR_NAME ? (*slot)->symbol : NULL;
    if (!symbol || symbol->linkage == LINKAGE_NONE)
        return true;
    set_add(&counter->census->linked, symbol);
    set_add(&counter->census->used, symbol);
    if (counter->is_offloaded)
        set_add(&counter->census->offloaded, symbol);
    return true;
}

static Visitor visitor_for(Counter *counter)
{
    return (Visitor){.stmt = count_stmt, .expr = count_expr, .context = counter};
}

Census *take_census(Unit *file)
{
    Counter counter = {NEW(Census), false};
    counter.census->file = file;
    Visitor visitor = visitor_for(&counter);
    walk_stmt(&file->root, &visitor);
    return counter.census;
}
