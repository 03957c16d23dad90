/* Seeded random programs. Printing a tree and parsing it again gives the same tree; and the types, values and
 * layouts that the front end works out are those of gcc, which is asked through static assertions. */
#include "ast/constant.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "testsuite/unit/parsing.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const integer_types[] = {"_Bool", "char",           "signed char", "unsigned char",
                                            "short", "unsigned short", "int",         "unsigned",
                                            "long",  "unsigned long",  "long long",   "unsigned long long"};

static const char prelude[] = "int i; unsigned u; long l; unsigned char c; float x; double y; double *p, "
                              "a[4][4]; double g(double, int);\n"
                              "enum { NEGATIVE = -1 } e; enum { BIG = 0x100000000 } big; struct s { unsigned "
                              "narrow : 3, full : 32; short m; } s, *q;\n";

/* ---- Expressions. Parentheses fall at random, so many texts are not valid; those are passed over. */

static const char *random_expression(int depth, bool is_constant)
{
    static const char *const leaves[] = {"0",          "1",          "3",
                                         "31",         "7u",         "5l",
                                         "0x80000000", "2147483648", "0xffffffffffffffff",
                                         "'\\377'",    "2.5",        "0.1f",
                                         "NEGATIVE",   "BIG",        "sizeof(struct s)",
                                         "i",          "u",          "l",
                                         "c",          "x",          "y",
                                         "p",          "a",          "a[1]",
                                         "e",          "big",        "s.narrow",
                                         "q->full",    "s.m"};
    static const char *const binary[] = {"+",  "-", "*", "/", "%",  "<<", ">>", "<", ">=", "==",
                                         "!=", "&", "|", "^", "&&", "||", ",",  "=", "+=", "<<="};
    static const char *const prefix[] = {"-", "~", "!", "(double)", "(float)", "*", "&", "++"};
    enum { CONSTANT_LEAVES = 15, CONSTANT_BINARY = 16, CONSTANT_PREFIX = 5 };
    if (depth == 0)
        return leaves[choose(is_constant ? CONSTANT_LEAVES : COUNT_OF(leaves))];
    const char *left = random_expression(choose(depth), is_constant);
    const char *right = random_expression(depth - 1, is_constant);
    const char *op = binary[choose(is_constant ? CONSTANT_BINARY : COUNT_OF(binary))];
    switch (choose(is_constant ? 6 : 8)) {
    case 0:
        return string_format("%s (%s)", prefix[choose(is_constant ? CONSTANT_PREFIX : COUNT_OF(prefix))],
                             right);
    case 1:
        return string_format("(%s)%s", CHOOSE(integer_types), right);
    case 2:
        return string_format("(%s ? %s : %s)", random_expression(depth - 1, is_constant), left, right);
    case 3:
        return string_format("%s %s %s", left, op, right);
    case 6:
        return string_format("g((%s), p[%s])", left, right);
    default:
        return string_format("(%s %s %s)", left, op, right);
    }
}

/* The statements of a function that holds these expressions; none if they draw any message. */
static StmtList parse_expressions(const char *first, const char *second)
{
    const char *messages = NULL;
    Unit *unit = parse_with_messages(string_format("%svoid f(void) { %s; %s; }", prelude, first, second),
                                     NULL, &messages);
    return *messages ? (StmtList){0} : global_named(unit, "f")->body->statements;
}

static void printed_expressions_parse_to_the_same_tree(void **state)
{
    (void)state;
    int compared = 0;
    seed_choices(1);
    for (int round = 0; round < 3000; round++, arena_release()) {
        const char *text = random_expression(2 + choose(3), false);
        StmtList once = parse_expressions(text, "");
        if (once.count == 0)
            continue;
        const char *printed = expr_spelling(once.items[0]->value);
        StmtList both = parse_expressions(text, printed);
        if (both.count == 0 || !expr_equal(both.items[0]->value, both.items[1]->value))
            fail_msg("'%s' was printed as '%s'", text, printed);
        compared++;
    }
    assert_true(compared > 500);
}

static Type *random_type(int depth, bool may_be_array)
{
    if (depth == 0)
        return type_qualified(type_basic(TYPE_BOOL + choose(TYPE_UNSIGNED_LONG_LONG - TYPE_BOOL)), choose(4));
    if (may_be_array && choose(2))
        return type_array_of(random_type(depth - 1, true), 1 + choose(5));
    if (choose(2))
        return type_qualified(type_pointer_to(random_type(depth - 1, true)), choose(4));
    TypeList parameters = {0};
    for (int count = choose(3); count > 0; count--)
        list_add(&parameters, random_type(choose(depth), false));
    return type_pointer_to(type_function(random_type(depth - 1, false), parameters));
}

static void printed_types_parse_to_the_same_type(void **state)
{
    (void)state;
    seed_choices(2);
    for (int round = 0; round < 1000; round++, arena_release()) {
        Type *type = random_type(5, true);
        const char *printed = type_spelling(type);
        if (!type_compatible(global_named(parse_valid(string_format("typeof(%s) v;", printed)), "v")->type,
                             type))
            fail_msg("'%s' came back as another type", printed);
    }
}

/* ---- Against gcc */

static void assert_gcc_accepts(const Text *program)
{
    if (system("command -v gcc >/dev/null") != 0)
        skip();
    FILE *compiler = popen("gcc -std=gnu11 -w -Wno-packed-bitfield-compat -fsyntax-only -x c -", "w");
    assert_non_null(compiler);
    assert_true(fputs(text_string(program), compiler) >= 0);
    assert_int_equal(pclose(compiler), 0);
}

static void types_and_values_are_those_of_gcc(void **state)
{
    (void)state;
    Text program = {0};
    int types = 0;
    int values = 0;
    text_append(&program, prelude);
    seed_choices(3);
    for (int round = 0; round < 3000; round++) {
        const char *text = string_format("(%s) + 0", random_expression(3, round % 2));
        StmtList parsed = parse_expressions(text, "");
        if (parsed.count == 0)
            continue;
        const Expr *expr = parsed.items[0]->value;
        text_printf(&program, "_Static_assert(_Generic(%s, %s: 1), \"type\");\n", text,
                    type_spelling(expr->type));
        types++;
        int64_t value = 0;
        if (constant_integer(expr, &value)) {
            text_printf(&program,
                        "enum { v%d = (unsigned long)(%s) == %" PRIu64
                        "u }; _Static_assert(v%d, \"value\");\n",
                        round, text, (uint64_t)value, round);
            values++;
        }
    }
    assert_true(types > 1000 && values > 500);
    assert_gcc_accepts(&program);
}

static const char *random_member(int record, int number)
{
    static const char *const others[] = {
        "double", "long double", "float _Complex", "void *", "_Atomic struct { char c[4]; }",
        "loose",  "__int128"};
    static const char *const attributes[] = {"",
                                             "",
                                             "",
                                             "",
                                             " __attribute__((packed))",
                                             " __attribute__((aligned(8)))",
                                             " __attribute__((aligned(2), packed))"};
    static const int bits[COUNT_OF(integer_types)] = {1, 8, 8, 8, 16, 16, 32, 32, 64, 64, 64, 64};
    int integer = choose(COUNT_OF(integer_types));
    switch (choose(6)) {
    case 0:
        return string_format("%s : %d;", integer_types[integer], choose(2) * choose(bits[integer] + 1));
    case 1:
    case 2:
        return string_format("%s m%d : %d%s;", integer_types[integer], number, 1 + choose(bits[integer]),
                             choose(4) ? "" : attributes[4]);
    case 3:
        return string_format("%s m%d%s;", CHOOSE(others), number, CHOOSE(attributes));
    default:
        return string_format("%s m%d[%d]%s;",
                             record > 0 && choose(8) == 0 ? string_format("r%d", choose(record))
                                                          : integer_types[integer],
                             number, choose(4), CHOOSE(attributes));
    }
}

static void layouts_are_those_of_gcc(void **state)
{
    (void)state;
    static const char *const packs[] = {"", "", "", "", "1", "2", "4", "8"};
    static const char *const attributes[] = {"", "", "", "__attribute__((packed))",
                                             "__attribute__((aligned(32)))"};
    enum { RECORDS = 1500 };
    Text program = {0};
    text_append(&program, "typedef long loose __attribute__((aligned(2)));\n");
    seed_choices(4);
    for (int record = 0; record < RECORDS; record++) {
        const char *pack = CHOOSE(packs);
        text_printf(&program, "#pragma pack(%s)\ntypedef %s {", pack, choose(6) ? "struct" : "union");
        for (int number = choose(7); number >= 0; number--)
            text_printf(&program, " %s", random_member(record, number));
        text_printf(&program, " } %s r%d;\n", CHOOSE(attributes), record);
    }
    Unit *unit = parse_valid(text_string(&program));
    for (int record = 0; record < RECORDS; record++) {
        const Type *type = global_named(unit, string_format("r%d", record))->type;
        text_printf(&program,
                    "_Static_assert(sizeof(r%d) == %" PRId64 " && _Alignof(r%d) == %d, \"size\");\n", record,
                    type_size(type), record, type_alignment(type));
        list_each (member, type->tag->members)
            if (!member->is_bit_field)
                text_printf(&program,
                            "_Static_assert(__builtin_offsetof(r%d, %s) == %" PRId64 ", \"offset\");\n",
                            record, member->name, member->offset);
    }
    assert_gcc_accepts(&program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_expressions_parse_to_the_same_tree),
        cmocka_unit_test(printed_types_parse_to_the_same_type),
        cmocka_unit_test(types_and_values_are_those_of_gcc),
        cmocka_unit_test(layouts_are_those_of_gcc),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
