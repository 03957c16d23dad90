/* Other compilers' pragmas: kept where they still mean something. */
#include "transforms/cxx/lowering.h"

#include <string.h>

static bool starts_with_word(const char *text, const char *word)
{
    return string_starts_with(text, word) && strchr(" \t(", text[strlen(word)]);
}

static bool is_dropped(const Lowering *lowering, const char *text)
{
    static const char *const spent[] = {
        "pack",           "once",        "STDC",       "message",           "push_macro", "pop_macro",
        "GCC diagnostic", "GCC warning", "GCC poison", "GCC system_header", "clang",      "weak"};
    for (int i = 0; i < COUNT_OF(spent); i++)
        if (starts_with_word(text, spent[i]))
            return true;
    return lowering->on_device ? starts_with_word(text, "omp") || starts_with_word(text, "GCC")
                               : starts_with_word(text, "unroll") || starts_with_word(text, "nounroll");
}

static void make_weak(Lowering *lowering, const Stmt *pragma)
{
    const char *name = pragma->text + strlen("weak");
    name += strspn(name, " \t");
    if (strchr(name, '='))
        error_at(lowering->unit->diagnostics, pragma->location,
                 "'#pragma weak' with an alias is not supported; use __attribute__((weak, alias(\"name\")))");
    name = string_copy(name, strcspn(name, " \t"));
    list_each (stmt, lowering->unit->root->statements)
        if (stmt->kind == STMT_DECLARATION && string_equal(stmt->symbol->name, name) &&
            stmt->symbol->space == SPACE_HOST && !has_attribute(stmt->symbol->attributes, "weak"))
            list_add(&stmt->symbol->attributes, (Attribute){.name = "weak"});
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
    if (starts_with_word(stmt->text, "weak"))
        make_weak(lowering, stmt);
    if (is_dropped(lowering, stmt->text))
        replace_stmt(slot, stmt_sequence(STMTS(stmt->body)));
    else if (starts_with_word(stmt->text, "omp"))
        stmt->text = without_default_none(stmt->text);
}

void lower_pragmas(Lowering *lowering)
{
    rewrite_unit(lowering, (Visitor){.after_stmt = lower_pragma}, NULL);
}
