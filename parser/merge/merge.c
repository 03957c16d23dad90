/* The steps of a merge, and the file scope that it leaves: each file's statements in turn, less what a shared
 * header has said before. */
#include "parser/merge/merge.h"

#include "ast/edit/build.h"
#include "parser/merge/externals.h"
#include "parser/merge/redirect.h"
#include "parser/merge/spellings.h"

#include <string.h>

typedef struct {
    Identities identities;
    Map declared; /* the surviving symbols and tags that the statements so far declare */
    StmtList statements;
} Merger;

static bool is_repetition(Merger *merger, const Unit *file, const Stmt *stmt)
{
    if (stmt->kind != STMT_TAG && stmt->kind != STMT_DECLARATION)
        return false;
    void *survivor = survivor_of(&merger->identities, stmt->tag ? (void *)stmt->tag : stmt->symbol);
    bool is_known = map_get(&merger->declared, survivor);
    map_put(&merger->declared, survivor, survivor);
    if (stmt->tag || stmt->symbol->kind == SYMBOL_TYPEDEF)
        return is_known;
    bool is_from_header =
        stmt->location.file && !string_equal(stmt->location.file->name, file->options.input);
    bool follows_pragma = list_last(merger->statements)->kind == STMT_PRAGMA;
    return is_known && is_from_header && !follows_pragma &&
           !(stmt->is_definition && survivor == stmt->symbol);
}

/* gcc's options for one file must not reach the next. */
static void reset_options_after(Merger *merger, const Unit *file)
{
    list_each (stmt, file->root->statements) {
        if (stmt->kind != STMT_PRAGMA || stmt->location.file->is_system ||
            !string_starts_with(stmt->text, "GCC"))
            continue;
        Stmt *reset = stmt_new(STMT_PRAGMA, stmt->location);
        reset->text = "GCC reset_options";
        list_add(&merger->statements, reset);
        return;
    }
}

static void append_file(Merger *merger, const Unit *file)
{
    /* A backslash could join the next line to the comment. */
    const char *name = file->options.input;
    Stmt *heading = stmt_sequence(NO_STMTS);
    list_add(&heading->comments, string_format("// ---- %.*s", (int)strcspn(name, "\\\r\n"), name));
    list_each (comment, file->root->comments)
        list_add(&heading->comments, comment);
    list_add(&merger->statements, heading);
    list_each (stmt, file->root->statements)
        if (!is_repetition(merger, file, stmt))
            list_add(&merger->statements, stmt);
    reset_options_after(merger, file);
}

Unit *unit_of_files(UnitList files, FILE *diagnostic_stream)
{
    Unit *unit = unit_new(&files.items[0]->options, diagnostic_stream);
    Text names = {0};
    list_each (file, files) {
        file->diagnostics = unit->diagnostics;
        text_printf(&names, "%s%s", file_index ? ", " : "", file->options.input);
    }
    unit->files = files;
    unit->options.input = text_string(&names);
    return unit;
}

void merge_files(Unit *unit)
{
    if (!unit->files.count)
        return;
    Merger merger = {0};
    CensusList censuses = {0};
    list_each (file, unit->files) {
        list_add(&censuses, take_census(file));
        unit->has_directives |= file->has_directives;
    }
    /* Externals first: they decide which definition a struct means in a file that only points to it. */
    unify_externals(unit, censuses, &merger.identities);
    unify_named_types(&merger.identities, unit);
    separate_spellings(unit, censuses, &merger.identities);
    if (diagnostics_error_count(unit->diagnostics))
        return;
    list_each (file, unit->files)
        append_file(&merger, file);
    unit->root = stmt_sequence(merger.statements);
    redirect_to_survivors(unit->root, &merger.identities);
}
