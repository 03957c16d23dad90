/* Other compilers' pragmas: each is kept on the side whose compiler knows it. */
#include <string.h>

#include "ast/edit/build.h"
#include "transforms/targets/cxx/support/lowering.h"

static bool starts_with_word(const char *text, const char *word)
{
    return string_starts_with(text, word) && strchr(" \t(", text[strlen(word)]);
}

/* The parser keeps only OpenMP's pragmas and gcc's hints, which are the host compiler's. */
static bool is_dropped(const Lowering *lowering, const char *text)
{
    return lowering->on_device == (starts_with_word(text, "omp") || starts_with_word(text, "GCC"));
}

/* The lowering adds variables, such as extents, that no clause lists. In a valid program `default(none)` only
 * checks, so nothing is lost. */
static const char *without_default_none(const char *text)
{
    for (const char *at = text; (at = strstr(at, "default")); at++) {
        const char *word = at + strlen("default");
        word += strspn(word, " \t(");
        if (string_starts_with(word, "none"))
            return string_format("%.*sshared%s", (int)(word - text), text, word + strlen("none"));
    }
    return text;
}

static void lower_pragma(Stmt **slot, void *lowering)
{
    Stmt *stmt = *slot;
    if (stmt->kind != STMT_PRAGMA)
        return;

    if (is_dropped(lowering, stmt->text))
        replace_stmt(slot, stmt_sequence(STMTS(stmt->body)));
    else if (starts_with_word(stmt->text, "omp"))
        stmt->text = without_default_none(stmt->text);
}

void lower_pragmas(Lowering *lowering)
{
    rewrite_unit(lowering, (Visitor){.after_stmt = lower_pragma}, NULL);
}
