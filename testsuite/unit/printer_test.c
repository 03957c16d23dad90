/* Seeded random statements, printed with no braces but those that the printer adds, parse to the same tree.
 */
#include "ast/inspect/spell.h"
#include "ast/walk.h"
#include "codegen/print.h"
#include "testsuite/unit/parsing.h"

#include <string.h>

enum { PROGRAMS = 400, DEPTH = 5 };

/* Everything is braced, so the text says which `if` each `else` belongs to. Each number is used once. */
static const char *random_statement(int depth, int *number, bool in_switch)
{
    static const char *const clauses[] = {";;", "x = 0; x; x++", "int i = 0, j = 1; i < j; i++, j--"};
    static const char *const spaces[] = {" ", "\n", "\n\n"};
    int n = ++*number;
    if (depth == 0)
        return choose(4) ? string_format("x = %d;", n) : choose(2) ? "goto end;" : "return;";
    int kind = choose(10);
    const char *space = CHOOSE(spaces);
    const char *body = random_statement(depth - 1, number, in_switch || kind == 0);
    switch (kind) {
    case 0:
        return string_format("switch (x + %d) {%s%s }", n, space, body);
    case 1:
        return string_format("while (x < %d) {%s%s }", n, space, body);
    case 2:
        return string_format("do {%s%s } while (x < %d);", space, body, n);
    case 3:
        return string_format("for (%s) {%s%s }", CHOOSE(clauses), space, body);
    case 4:
        return string_format(in_switch ? "case %d: {%s%s }" : "label_%d: {%s%s }", n, space, body);
    case 5:
        return string_format("{ int v%d = x; %s%s%s }", n, body, space,
                             random_statement(choose(depth), number, in_switch));
    case 6:
    case 7:
        return string_format("if (x == %d) {%s%s }", n, space, body);
    default:
        return string_format("if (x == %d) { %s }%selse { %s }", n, body, space,
                             random_statement(choose(depth), number, in_switch));
    }
}

static void unbrace(Stmt **slot, void *unused)
{
    (void)unused;
    if ((*slot)->kind == STMT_BLOCK && (*slot)->statements.count == 1)
        *slot = (*slot)->statements.items[0];
}

static bool open_outline(Stmt **slot, void *outline)
{
    const Stmt *stmt = *slot;
    text_printf(outline, "(%d %s %s %s", stmt->kind, stmt->symbol ? stmt->symbol->name : "",
                stmt->value ? expr_spelling(stmt->value) : "", stmt->step ? expr_spelling(stmt->step) : "");
    return true;
}

static void close_outline(Stmt **slot, void *outline)
{
    (void)slot;
    text_append(outline, ")");
}

static const char *unbraced_outline(Unit *unit)
{
    Text outline = {0};
    Stmt **body = &global_named(unit, "f")->body;
    walk_stmt(body, &(Visitor){.after_stmt = unbrace});
    walk_stmt(body, &(Visitor){.stmt = open_outline, .after_stmt = close_outline, .context = &outline});
    return text_string(&outline);
}

/* What follows the #include line is C, as long as the tree has not been lowered. */
static const char *printed_as_c(Unit *unit)
{
    Text text = {0};
    unit->options.input = "random.c";
    print_unit(unit, &text);
    return strstr(text_string(&text), "\n\nstatic");
}

static void printed_statements_parse_to_the_same_tree(void **state)
{
    (void)state;
    seed_choices(1);
    for (int i = 0; i < PROGRAMS; i++) {
        int number = 0;
        Unit *unit = parse_valid(string_format("static int x;\nstatic void f(void)\n{\n%s\nend: x = 0;\n}\n",
                                               random_statement(1 + choose(DEPTH), &number, false)));
        const char *before = unbraced_outline(unit);
        const char *printed = printed_as_c(unit);
        assert_non_null(printed);
        if (!string_equal(before, unbraced_outline(parse_valid(printed))))
            fail_msg("this parses to another tree:%s", printed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(printed_statements_parse_to_the_same_tree)};
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
