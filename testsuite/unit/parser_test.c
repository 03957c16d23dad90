/* The shape of the trees that the parser makes of C. */
#include "ast/constant.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "testsuite/unit/parsing.h"

#include <inttypes.h>
#include <string.h>

static const char *type_of(const char *text, const char *name)
{
    return type_spelling(global_named(parse_valid(text), name)->type);
}

static StmtList body_of(const char *text)
{
    return global_named(parse_valid(text), "f")->body->statements;
}

/* Each assertion in these texts holds only if the names are read rightly. */
static void typedef_names_follow_scopes(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "void f(void) { T * b; _Static_assert(sizeof b == 8, \"\"); }",
        "void f(void) { T T; _Static_assert(sizeof(T * 1) == 4, \"\"); }",
        "void f(void) { unsigned T; _Static_assert(sizeof T == 4, \"\"); }",
        "void f(int c) { for (long T;;) if (c); T x; _Static_assert(sizeof x == 1, \"\"); }",
        "void f(void) { enum { U = sizeof(T), T, V = T + 1 }; _Static_assert(U == 1 && V == 3, \"\"); }",
        "struct s { const T : 3; unsigned T : 3 }; _Static_assert(sizeof(struct s) == 4, \"\");",
        "int (*f(long T))(T x) { _Static_assert(sizeof(T) == 8, \"\"); return 0; }",
        "void f(long T, int a[sizeof(T)]); T after; _Static_assert(sizeof after == 1, \"\");",
        "void f(void) { long T = sizeof(T); T: goto T; } void g(void) { T: goto T; }",
        "_Atomic(T) a; _Atomic T b; _Static_assert(_Generic(&a, typeof(&b): 1), \"\");",
        "void f(int c) { switch (c) { case 1: T x; default: } }",
    };
    for (int i = 0; i < COUNT_OF(texts); i++)
        parse_valid(string_format("typedef char T; %s", texts[i]));
    assert_string_equal(type_of("typedef char T; int f(int (T));", "f"), "int (int (*)(T))");
    assert_string_equal(type_of("typedef char T; int f(int (x));", "f"), "int (int)");
}

static void declarations_of_one_name_merge(void **state)
{
    (void)state;
    Unit *unit = parse_valid("int a[]; extern int a[3]; int a[] = {1}; int a[3]; int open[];");
    assert_string_equal(type_spelling(global_named(unit, "a")->type), "int[3]");
    assert_string_equal(type_spelling(global_named(unit, "open")->type), "int[1]");
    for (int i = 0; i < 4; i++) {
        assert_ptr_equal(unit->root->statements.items[i]->symbol, global_named(unit, "a"));
        assert_int_equal(unit->root->statements.items[i]->is_definition, i == 2);
    }
}

static bool is_inline_only(const char *text)
{
    return global_named(parse_valid(text), "f")->is_inline_only;
}

static void inline_follows_the_dialect(void **state)
{
    (void)state;
    assert_true(is_inline_only("inline void f(void) {}"));
    assert_false(is_inline_only("inline void f(void) {} void f(void);"));
    assert_false(is_inline_only("extern inline void f(void) {}"));
    assert_false(is_inline_only("static inline void f(void) {}"));
    assert_false(is_inline_only("#define __GNUC_GNU_INLINE__ 1\ninline void f(void) {}"));
    assert_true(is_inline_only("void f(void); extern inline __attribute__((gnu_inline)) void f(void) {}"));
    assert_false(is_inline_only("extern inline __attribute__((gnu_inline)) void f(void) {} void f(void) {}"));
}

static void keywords_follow_the_dialect(void **state)
{
    (void)state;
    assert_string_equal(
        type_of("#define __STDC_HOSTED__ 1\n#define __STRICT_ANSI__ 1\nlong restrict, inline, asm, typeof;",
                "asm"),
        "long");
    assert_string_equal(type_of("typedef enum { false, true } bool; bool b;", "b"), "bool");
    assert_string_equal(type_of("#define __STDC_VERSION__ 202311L\nconstexpr int n = 2; enum e : char { A }; "
                                "[[maybe_unused]] auto x = true;"
                                "typeof_unqual(n) a[n + sizeof(enum e) + sizeof x + 0b1'0];",
                                "a"),
                        "int[6]");
    assert_string_equal(
        type_of("enum e : short; enum e early; char a[sizeof early]; enum e : short { A };", "a"), "char[2]");
    assert_string_equal(type_of("_Complex _Float32 z;", "z"), "float _Complex");
    assert_string_equal(type_of("typedef long double _Float64x; _Float64x x;", "x"), "long double");
}

static void old_definitions_get_prototypes(void **state)
{
    (void)state;
    Unit *unit = parse_valid("f() { return g(1, 2.f, 0); } g(c, x, p) char c, *p; float x; { return c; }");
    assert_string_equal(type_spelling(global_named(unit, "g")->type), "int (int, double, char *)");
    const Expr *call = global_named(unit, "f")->body->statements.items[0]->value;
    assert_ptr_equal(expr_callee(call), global_named(unit, "g"));
    assert_string_equal(type_spelling(call->arguments.items[2]->type), "char *");
    assert_string_equal(type_spelling(global_named(unit, "g")->body->statements.items[1]->symbol->type),
                        "float");
}

static void extents_are_set_where_c_evaluates_them(void **state)
{
    (void)state;
    StmtList body = body_of("void f(int n, double a[n][n], double b[][n++]) { typedef int row[n + 1]; }");
    assert_int_equal(body.count, 4);
    assert_string_equal(expr_spelling(body.items[0]->symbol->initializer->value), "n");
    assert_string_equal(expr_spelling(body.items[1]->symbol->initializer->value), "n++");
    assert_ptr_equal(body.items[3]->symbol->type->extent, body.items[2]->symbol);

    body = body_of("long f(int n, void *p) { return n && ((int (*)[n])p)[1][2] + sizeof(int[n][2]); }");
    assert_null(body.items[0]->symbol->initializer);
    assert_string_equal(expr_spelling(body.items[1]->value),
                        "n && (n_extent = n, (int (*)[*])p)[1][2] + n * sizeof(int[2])");

    body = body_of("void f(int n, void *p) { int (*a)[n] = (int (*)[n])p; }");
    assert_int_equal(body.count, 2);

    body = body_of("void f(int n, void *p) { __auto_type a = (int (*)[n])p; }");
    assert_ptr_equal(list_last(body)->symbol->type->base->extent, body.items[0]->symbol);

    body = body_of("void f(int n) { int a[n] = {}; }");
    assert_string_equal(expr_spelling(list_last(body)->value), "__builtin_memset(a, 0, sizeof(int[*]))");

    body = body_of("void f(int n, void *p) { while (n--) ((int (*)[n])p)[1][0] = 0; }");
    assert_int_equal(body.count, 1);
    assert_string_equal(body.items[0]->body->statements.items[0]->symbol->name, "n_extent");
}

static void unused_inline_functions_of_the_system_are_not_read(void **state)
{
    (void)state;
    const char *header = "# 1 \"system.h\" 3\nstatic inline int leaf(void) { return 1; }\nstatic inline int "
                         "strange(void) { new syntax; }\n"
                         "static inline int branch(void) { return leaf(); }\n# 1 \"user.c\"\n";
    assert_int_equal(
        parse_valid(string_format("%sint f(void) { return branch(); }", header))->root->statements.count, 3);
    const char *messages = NULL;
    parse_with_messages(string_format("%sint f(void) { return strange(); }", header), NULL, &messages);
    assert_non_null(strstr(messages, "system.h:2:"));
}

static void describe(Text *text, const Initializer *initializer)
{
    int64_t value = 0;
    if (initializer->value) {
        text_append(text, constant_integer(initializer->value, &value) ? string_format("%" PRId64, value)
                                                                       : expr_spelling(initializer->value));
        return;
    }
    text_append(text, "{");
    list_each (entry, initializer->entries) {
        text_append(text, entry_index ? " " : "");
        if (entry.member)
            text_printf(text, "%s=", entry.member->name ? entry.member->name : "_");
        else if (entry.first == entry.last)
            text_printf(text, "%" PRId64 "=", entry.first);
        else
            text_printf(text, "%" PRId64 "..%" PRId64 "=", entry.first, entry.last);
        describe(text, entry.value);
    }
    text_append(text, "}");
}

static void initializers_are_resolved_and_sparse(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"int v[100000000] = {[99999999] = 1};", "{99999999=1}"},
        {"int v[][2] = {1, 2, 3, [3][1] = 4, 5};", "{0={0=1 1=2} 1={0=3} 3={1=4} 4={0=5}}"},
        {"int v[9] = {[0 ... 8] = 1, [3 ... 4] = 2, 3};", "{0..2=1 3..4=2 5=3 6..8=1}"},
        {"struct { int x, y; } v[4] = {[1].y = 1, [0 ... 2].x = 2};", "{0={x=2} 1={x=2 y=1} 2={x=2}}"},
        {"struct { int a, : 3, b; union { int c; char d; }; } v = {1, 2, 3, .d = 4};", "{a=1 b=2 _={d=4}}"},
        {"struct { int a[2]; } v = {.a[1] = 1, .a = {2}};", "{a={0=2}}"},
        {"struct { char s[3]; } v = {\"ab\", .s[0] = 1};", "{s={0=1 1=98 2=0}}"},
        {"char v[][3] = {\"ab\", {\"c\"}, 1};", "{0=\"...\" 1=\"...\" 2={0=1}}"},
        {"unsigned char v = {{257}};", "1"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        describe(&text, global_named(parse_valid(cases[i][0]), "v")->initializer);
        assert_string_equal(text_string(&text), cases[i][1]);
    }
}

static void literals_hold_their_bytes(void **state)
{
    (void)state;
    Unit *unit = parse_valid(
        "char s[] = \"\\x41\\101\" \"1\\u00e9\xe9\"; unsigned short w[] = \"\xc3\xa9\" u\"\\U0001F600\";"
        "int caf\\u00e9 = 'ab';");
    assert_string_equal(global_named(unit, "s")->initializer->value->text, "AA1\xc3\xa9\xe9");
    assert_memory_equal(global_named(unit, "w")->initializer->value->text, u"\u00e9\U0001F600", 8);
    assert_int_equal(global_named(unit, "caf\xc3\xa9")->initializer->value->integer, 0x6162);
}

static const char *repeated(const char *piece, int count)
{
    Text text = {0};
    for (int i = 0; i < count; i++)
        text_append(&text, piece);
    return text_string(&text);
}

/* Each row is a start, what repeats before a middle, the middle, what repeats after it, and an end. */
static void nesting_is_limited(void **state)
{
    (void)state;
    static const char *const shapes[][5] = {
        {"int f(int a) { return ", "", "a", "+a", "; }"},
        {"int f(int a) { return ", "(", "a", ")", "; }"},
        {"int f(int a) { return ", "!", "a", "", "; }"},
        {"int f(int a) { return ", "a?a:", "a", "", "; }"},
        {"int f(int *a) { return ", "a[", "0", "]", "; }"},
        {"void f(int a) { ", "if (a) ; else ", ";", "", " }"},
        {"void f(int a) { ", "{", "", "}", " }"},
        {"int v = ", "{", "1", "}", ";"},
        {"int ", "*", "v", "", ";"},
        {"int ", "", "v", "[1]", ";"},
        {"", "struct {", "int m;", "} m;", ""},
        {"void f(", "void (*)(", "void", ")", ");"},
    };
    for (int i = 0; i < COUNT_OF(shapes); i++)
        for (int count = 200; count <= 100000; count *= 500) {
            const char *const *shape = shapes[i];
            const char *messages = NULL;
            parse_with_messages(string_format("%s%s%s%s%s", shape[0], repeated(shape[1], count), shape[2],
                                              repeated(shape[3], count), shape[4]),
                                NULL, &messages);
            if (count == 200 ? *messages != '\0' : !strstr(messages, "beyond the limit"))
                fail_msg("shape %d, %d times: '%.200s'", i, count, messages);
        }
}

static void types_cannot_grow_exponentially(void **state)
{
    (void)state;
    Text text = {0};
    text_append(&text, "typedef int t0;");
    for (int i = 1; i < 64; i++)
        text_printf(&text, "typedef void t%d(t%d *, t%d *);", i, i - 1, i - 1);
    const char *messages = NULL;
    parse_with_messages(text_string(&text), NULL, &messages);
    assert_non_null(strstr(messages, "beyond the limit"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typedef_names_follow_scopes),
        cmocka_unit_test(declarations_of_one_name_merge),
        cmocka_unit_test(inline_follows_the_dialect),
        cmocka_unit_test(keywords_follow_the_dialect),
        cmocka_unit_test(old_definitions_get_prototypes),
        cmocka_unit_test(extents_are_set_where_c_evaluates_them),
        cmocka_unit_test(initializers_are_resolved_and_sparse),
        cmocka_unit_test(literals_hold_their_bytes),
        cmocka_unit_test(unused_inline_functions_of_the_system_are_not_read),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(types_cannot_grow_exponentially),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
