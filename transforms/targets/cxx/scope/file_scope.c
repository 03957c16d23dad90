/* Makes the root a flat list that holds every tag, typedef and declaration with linkage, each defined once.
 * Kernels stand before the function that they come from and use its types, so no type can stay local. */
#include "ast/edit/build.h"
#include "ast/library.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

static void flatten(Stmt *stmt, StmtList *list)
{
    if (stmt->kind != STMT_SEQUENCE) {
        list_add(list, stmt);
        return;
    }
    if (stmt->statements.count) {
        Stmt *first = stmt->statements.items[0];
        Stmt *last = list_last(stmt->statements);
        list_each (comment, stmt->comments)
            list_insert(&first->comments, comment_index, comment);
        if (!last->trailing_comment)
            last->trailing_comment = stmt->trailing_comment;
    } else if (stmt->comments.count) {
        list_add(list, stmt);
    }
    list_each (child, stmt->statements)
        flatten(child, list);
}

static bool belongs_at_file_scope(const Stmt *stmt)
{
    if (stmt->kind != STMT_DECLARATION)
        return stmt->kind == STMT_TAG;
    const Symbol *symbol = stmt->symbol;
    return symbol->kind == SYMBOL_TYPEDEF ? !symbol->is_generated : symbol->linkage != LINKAGE_NONE;
}

/* A body from a header is only an offer to inline, unless the function exists nowhere else. */
static void drop_inline_body(Stmt *stmt)
{
    Symbol *function = stmt->symbol;
    bool is_intrinsic = has_attribute(function->attributes, "always_inline") && function->name[0] == '_';
    if (!function->is_inline_only || !is_in_system_header(stmt->location) || is_intrinsic)
        return;
    stmt->is_definition = function->is_defined = function->is_inline = function->is_inline_only = false;
    function->body = NULL;
    function->parameters = (SymbolList){0};
    function->attributes = (AttributeList){0};
}

/* Whether it says nothing that an earlier statement did not. */
static bool repeats(Lowering *lowering, Stmt *stmt)
{
    if (stmt->kind == STMT_TAG) {
        stmt->is_definition = true;
        return map_get(&lowering->homes, stmt->tag);
    }
    if (stmt->kind != STMT_DECLARATION)
        return false;
    const Stmt *home = map_get(&lowering->homes, stmt->symbol);
    if (stmt->symbol->kind == SYMBOL_TYPEDEF)
        return home || type_is_variably_modified(stmt->symbol->type);
    if (stmt_is_function_definition(stmt))
        drop_inline_body(stmt);
    if (home && home->is_definition)
        stmt->is_definition = false;
    return library_is_intrinsic(stmt->symbol);
}

static bool hoist(Stmt **slot, void *context)
{
    Lowering *lowering = context;
    Stmt *stmt = *slot;
    bool is_outermost = stmt == lowering->state;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE &&
        stmt->symbol->linkage == LINKAGE_NONE) {
        stmt->is_definition = true;
        if (is_outermost)
            stmt->symbol->linkage = LINKAGE_INTERNAL;
    }
    if (is_outermost || !belongs_at_file_scope(stmt))
        return true;
    *slot = stmt_sequence(NO_STMTS);
    if (!repeats(lowering, stmt))
        add_to_file_scope(lowering, stmt);
    return false;
}

/* Of several tentative definitions, the last becomes the real one. */
static void settle_tentative_definitions(Lowering *lowering)
{
    StmtList statements = lowering->unit->root->statements;
    for (int i = statements.count - 1; i >= 0; i--) {
        Stmt *stmt = statements.items[i];
        Symbol *symbol = stmt->symbol;
        if (stmt->kind != STMT_DECLARATION || symbol->kind != SYMBOL_VARIABLE || !symbol->is_defined)
            continue;
        const Stmt *home = map_get(&lowering->homes, symbol);
        if (!home->is_definition) {
            stmt->is_definition = true;
            note_home(lowering, stmt);
        }
        if (symbol->type->kind == TYPE_ARRAY && symbol->type->length == LENGTH_UNKNOWN)
            symbol->type = type_array_of(symbol->type->base, 1);
    }
}

/* An alias names its target's symbol, so a static one must stay, under its own name. */
static void keep_target(StmtList statements, const Attribute *attribute)
{
    const Expr *target = attribute->arguments.count ? expr_unconverted(attribute->arguments.items[0]) : NULL;
    if (!target || target->kind != EXPR_STRING ||
        !(string_equal(attribute->name, "alias") || string_equal(attribute->name, "ifunc") ||
          string_equal(attribute->name, "weakref")))
        return;
    list_each (stmt, statements)
        if (stmt->kind == STMT_DECLARATION && stmt->is_definition &&
            string_equal(stmt->symbol->name, target->text))
            list_add(&stmt->symbol->attributes, (Attribute){.name = "used"});
}

void gather_file_scope(Lowering *lowering)
{
    StmtList statements = {0};
    Stmt *root = lowering->unit->root;
    list_each (stmt, root->statements)
        flatten(stmt, &statements);
    lowering->rewritten = NO_STMTS;
    list_each (stmt, statements) {
        if (repeats(lowering, stmt))
            replace_stmt(&stmt, stmt_sequence(NO_STMTS));
        lowering->state = stmt;
        walk_stmt(&stmt, &(Visitor){.stmt = hoist, .context = lowering});
        add_to_file_scope(lowering, stmt);
    }
    root->statements = lowering->rewritten;
    settle_tentative_definitions(lowering);
    list_each (stmt, root->statements)
        if (stmt->kind == STMT_DECLARATION)
            list_each (attribute, stmt->symbol->attributes)
                keep_target(root->statements, &attribute);
}
