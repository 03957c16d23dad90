/* A file is unchanged if every node of its definitions has the bytes that it had, so no pass need say what it
 * touches. */
#include "driver/relink/bystanders.h"

#include "ast/edit/build.h"
#include "ast/walk.h"
#include "support/text.h"

#include <string.h>

typedef struct {
    Unit *file;
    StmtList definitions;
    Text image;
    bool is_needed; /* in the merged object */
} Watched;

struct Bystanders {
    LIST(Watched *) files;
    Map owners; /* the definitions, and the symbols that they declare -> Watched */
};

/* ---- Images */

static bool copy_stmt(Stmt **slot, void *image)
{
    const Stmt *stmt = *slot;
    Stmt copy;
    memcpy(&copy, stmt, sizeof copy);
    /* Passes rebuild lists that they do not change. The walk compares the items. */
    copy.statements.items = NULL;
    copy.statements.capacity = 0;
    text_append_bytes(image, (const char *)&copy, sizeof copy);
    if (stmt->kind == STMT_DECLARATION)
        text_append_bytes(image, (const char *)stmt->symbol, sizeof *stmt->symbol);
    return true;
}

static bool copy_expr(Expr **slot, void *image)
{
    text_append_bytes(image, (const char *)*slot, sizeof **slot);
    return true;
}

static Text image_of(StmtList definitions)
{
    Text image = {0};
    list_each (definition, definitions) {
        Stmt *stmt = definition;
        walk_stmt(&stmt, &(Visitor){.stmt = copy_stmt, .expr = copy_expr, .context = &image});
    }
    return image;
}

static bool has_changed(const Watched *watched)
{
    Text now = image_of(watched->definitions);
    return now.length != watched->image.length ||
           (now.length && memcmp(now.bytes, watched->image.bytes, now.length) != 0);
}

/* ---- Watching */

static bool is_in_object(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARATION && stmt->is_definition && !stmt->symbol->is_inline_only &&
           (stmt->symbol->kind == SYMBOL_VARIABLE || stmt->symbol->kind == SYMBOL_FUNCTION);
}

static void watch(Bystanders *bystanders, Watched *watched, Stmt *stmt)
{
    if (stmt->kind == STMT_SEQUENCE) {
        list_each (part, stmt->statements)
            watch(bystanders, watched, part);
    } else if (is_in_object(stmt)) {
        list_add(&watched->definitions, stmt);
        map_put(&bystanders->owners, stmt, watched);
        map_put(&bystanders->owners, stmt->symbol, watched);
        watched->is_needed |= stmt->symbol->offload != NULL;
    } else if (stmt->kind != STMT_DECLARATION && stmt->kind != STMT_TAG && stmt->kind != STMT_EMPTY) {
        watched->is_needed |= stmt->kind != STMT_PRAGMA || stmt->body;
    }
}

Bystanders *watch_plain_files(const Unit *merged)
{
    Bystanders *bystanders = NEW(Bystanders);
    list_each (file, merged->files) {
        if (file->has_directives)
            continue;
        Watched *watched = NEW(Watched);
        watched->file = file;
        watch(bystanders, watched, file->root);
        watched->image = image_of(watched->definitions);
        list_add(&bystanders->files, watched);
    }
    return bystanders;
}

/* ---- Withdrawing */

static bool is_another_files(Stmt **slot, void *owners)
{
    return !map_get(owners, *slot);
}

/* Only its own object can reach a static. */
static bool note_use_of_static(Expr **slot, void *owners)
{
    const Symbol *symbol = (*slot)->symbol;
    Watched *owner = symbol && symbol->linkage != LINKAGE_EXTERNAL ? map_get(owners, symbol) : NULL;
    if (owner)
        owner->is_needed = true;
    return true;
}

static bool withdraw(Stmt **slot, void *owners)
{
    Stmt *stmt = *slot;
    const Watched *owner = stmt->kind == STMT_DECLARATION ? map_get(owners, stmt->symbol) : NULL;
    if (!owner || owner->is_needed)
        return stmt->kind != STMT_DECLARATION;
    Symbol *symbol = stmt->symbol;
    if (symbol->linkage != LINKAGE_EXTERNAL)
        *slot = stmt_sequence(NO_STMTS);
    stmt->is_definition = symbol->is_defined = symbol->is_inline = false;
    symbol->initializer = NULL;
    symbol->body = NULL;
    symbol->parameters = (SymbolList){0};
    return false;
}

UnitList withdraw_unchanged(const Bystanders *bystanders, Unit *merged)
{
    Map owners = bystanders->owners;
    walk_stmt(&merged->root,
              &(Visitor){.stmt = is_another_files, .expr = note_use_of_static, .context = &owners});
    UnitList withdrawn = {0};
    list_each (watched, bystanders->files) {
        watched->is_needed |= has_changed(watched);
        if (!watched->is_needed)
            list_add(&withdrawn, watched->file);
    }
    walk_stmt(&merged->root, &(Visitor){.stmt = withdraw, .context = &owners});
    return withdrawn;
}
