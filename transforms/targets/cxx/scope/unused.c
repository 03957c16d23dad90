/* Drops what the program does not need from the file's scope: most of every header, and generated code that
 * lost its last use. What the user wrote in the main file stays, and so does what other units may use. */
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

typedef struct {
    Lowering *lowering;
    Map used; /* symbols, tags, and the statements that have been scanned */
    StmtList pending;
} Marking;

static void keep(Marking *marking, Stmt *stmt)
{
    if (!stmt || map_get(&marking->used, stmt))
        return;
    map_put(&marking->used, stmt, stmt);
    list_add(&marking->pending, stmt);
}

static void use_symbol(Symbol *symbol, void *context)
{
    Marking *marking = context;
    Stmt *home = map_get(&marking->lowering->homes, symbol);
    if (!home || map_get(&marking->used, symbol) || typedef_is_standard(symbol))
        return;
    map_put(&marking->used, symbol, symbol);
    keep(marking, home);
}

/* A system struct that is only pointed to, such as FILE, needs no definition. */
static void use_tag(Tag *tag, bool needs_members, void *context)
{
    Marking *marking = context;
    if (needs_members || !is_in_system_header(tag->location))
        keep(marking, map_get(&marking->lowering->homes, tag));
}

static bool acts_by_itself(Stmt *stmt)
{
    static const char *const attributes[] = {"constructor", "destructor", "used", "section"};
    const Symbol *symbol = stmt->symbol;
    if (has_attribute(symbol->attributes, "alias") || has_attribute(symbol->attributes, "ifunc"))
        return true;
    if (!stmt->is_definition || symbol->kind == SYMBOL_TYPEDEF)
        return false;
    for (int i = 0; i < COUNT_OF(attributes); i++)
        if (has_attribute(symbol->attributes, attributes[i]))
            return true;
    if (symbol->linkage == LINKAGE_EXTERNAL)
        return !symbol->is_inline_only;
    return symbol->kind == SYMBOL_VARIABLE && symbol->is_generated && stmt_holds_call(stmt);
}

static bool is_root(const Lowering *lowering, Stmt *stmt)
{
    const SourceFile *file = stmt->location.file;
    bool is_in_main_file = file && string_equal(file->name, lowering->unit->options.input);
    list_each (merged, lowering->unit->files)
        is_in_main_file |= file && string_equal(file->name, merged->options.input);
    if (stmt->kind == STMT_DECLARATION)
        return acts_by_itself(stmt) ||
               (is_in_main_file && !stmt->symbol->is_generated && stmt->symbol->space == SPACE_HOST);
    if (stmt->kind == STMT_ASM || stmt->kind == STMT_PRAGMA)
        return !is_in_system_header(stmt->location);
    return is_in_main_file || (stmt->kind != STMT_TAG && !file);
}

void drop_unused(Lowering *lowering)
{
    Marking marking = {.lowering = lowering};
    Mentions mentions = {.symbol = use_symbol, .tag = use_tag, .context = &marking};
    Stmt *root = lowering->unit->root;
    list_each (stmt, root->statements) {
        if (!is_root(lowering, stmt))
            continue;
        keep(&marking, stmt);
        if (stmt->kind == STMT_DECLARATION)
            use_symbol(stmt->symbol, &marking);
    }
    list_each (stmt, marking.pending)
        mention_stmt(stmt, &mentions);

    StmtList kept = {0};
    list_each (stmt, root->statements)
        if (map_get(&marking.used, stmt) ||
            (stmt->kind == STMT_DECLARATION && map_get(&marking.used, stmt->symbol)))
            list_add(&kept, stmt);
    root->statements = kept;
}
