/* What the front end's tests share. */
#include "testsuite/unit/parsing.h"

#include "ast/inspect/verify.h"
#include "parser/parser.h"

#include <stdlib.h>
#include <string.h>

Unit *parse_with_messages(const char *text, const Options *options, const char **messages)
{
    char *printed = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&printed, &length);
    assert_non_null(stream);
    Unit *unit = unit_new(options ? options : &(Options){0}, stream);
    parse_text(unit, text, strlen(text));
    assert_int_equal(fclose(stream), 0);
    *messages = string_copy(printed, length);
    free(printed);
    return unit;
}

Unit *parse_valid(const char *text)
{
    const char *messages = NULL;
    Unit *unit = parse_with_messages(text, NULL, &messages);
    if (diagnostics_error_count(unit->diagnostics) > 0)
        fail_msg("%s in:\n%.2000s", messages, text);
    verify_unit(unit);
    return unit;
}

Symbol *global_named(const Unit *unit, const char *name)
{
    Symbol *found = NULL;
    list_each (stmt, unit->root->statements)
        if (stmt->kind == STMT_DECLARATION && string_equal(stmt->symbol->name, name))
            found = stmt->symbol;
    assert_non_null(found);
    return found;
}

int release_arena(void **state)
{
    (void)state;
    arena_release();
    return 0;
}

static uint64_t choices;

void seed_choices(uint64_t seed)
{
    choices = seed;
}

int choose(int count)
{
    choices = (choices * 6364136223846793005U) + 1442695040888963407U;
    return (int)((choices >> 33) % (uint64_t)count);
}
