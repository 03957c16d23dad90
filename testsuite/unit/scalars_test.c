/* Counted loops, effects, and the flow of scalars. */
#include "analysis_support.h"

#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/loop.h"
#include "transforms/analysis/values/reductions.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Fragment parse(const char *code)
{
    return fragment_parse(string_format(
        "double fmax(double, double); void unknown(double *); static int global;\n"
        "static double larger(double a, double b) { return a > b ? a : b; }\n"
        "static void clear(double *to) { *to = 0; }\n"
        "static double peek(double *from) { return *from; }\n"
        "static int reads(void) { return global; }\n"
        "static int resets(void) { global = 0; return global; }\n"
        "void f(int n, int i, unsigned u, double s, int count, double *a, double **rows) { %s }\n",
        code));
}

/* With n = 10. -1 stands for a loop that is not counted. */
static const struct {
    const char *code;
    int count, last;
} loops[] = {
    {"for (i = 0; i < n; i++);", 10, 9},
    {"for (int j = 1; n >= j; j += 3);", 4, 10},
    {"for (i = n; i > 0; i = i - 4);", 3, 2},
    {"for (u = n; u != 0; --u);", 10, 1},
    {"for (i = 0; i < 1e3; i = n + i);", 100, 990},
    {"for (i = n; i < 3; i++);", 0, 9},
    {"for (i = -1; i < 5u; i++);", 0, -2},
    {"for (i = 0; i < n; i++) for (;;) break;", 10, 9},
    {"for (u = n; u < n + 1; u--);", 11, 0},
    {"for (u = n; u != -1; u--);", 11, 0},
    {"for (i = n; i < n + 1; i--);", -1, 0},
    {"for (i = 1; i < n; i *= 2);", -1, 0},
    {"for (i = 0; i < n; i++) n--;", -1, 0},
    {"for (i = 0; i < n; i++) i++;", -1, 0},
    {"for (i = 0; i < n; i++) if (a[i]) break;", -1, 0},
    {"for (i = 0; i < global; i++) resets();", -1, 0},
};

static void counts_loops(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT_OF(loops); i++) {
        Fragment fragment = parse(loops[i].code);
        LoopShape shape;
        if (!loop_recognise(fragment.code, &shape) != (loops[i].count >= 0))
            fail_msg("%s", loops[i].code);
        if (loops[i].count < 0)
            continue;
        Machine machine = {0};
        machine_set(&machine, fragment_variable(&fragment, "n"), 10);
        assert_int_equal(machine_evaluate(&machine, loop_trip_count(&shape)), loops[i].count);
        assert_int_equal(machine_evaluate(&machine, loop_index_at(&shape, expr_int(loops[i].count - 1))),
                         loops[i].last);
    }
}

static const struct {
    const char *code;
    bool is_read_first, is_always_written;
} flows[] = {
    {"{ s = 1; a[0] = s; }", false, true},
    {"{ s += 1; }", true, false},
    {"{ if (n) s = 1; a[0] = s; }", true, false},
    {"{ if (n) s = 1; else s = 2; a[0] = s; }", false, true},
    {"{ for (i = 0; i < n; i++) { s = 1; a[i] = s; } }", false, false},
    {"{ do s = 1; while (s < 0); }", false, true},
    {"{ n && (s = 1); a[0] = s; }", true, false},
    {"{ switch (n) { case 0: s = 1; break; default: s = 2; } a[0] = s; }", false, true},
    {"{ switch (n) { case 0: s = 1; case 1: a[0] = s; } }", true, false},
    {"{ if (n) goto use; s = 1; use: a[0] = s; }", true, false},
};

static void follows_scalars(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT_OF(flows); i++) {
        Fragment fragment = parse(flows[i].code);
        const Symbol *s = fragment_variable(&fragment, "s");
        if (scalar_is_read_first(fragment.code, s) != flows[i].is_read_first ||
            scalar_is_always_written(fragment.code, s) != flows[i].is_always_written)
            fail_msg("%s", flows[i].code);
    }
}

static bool find_empty(Stmt *stmt, void *found)
{
    *(Stmt **)found = stmt;
    return stmt->kind == STMT_EMPTY;
}

/* At the empty statement. */
static bool is_live(const char *name, const char *code)
{
    Fragment fragment = parse(code);
    Stmt *probe = NULL;
    assert_true(stmt_any(fragment.function->body, find_empty, (void *)&probe));
    return scalar_is_live_after(fragment.function->body, probe, fragment_variable(&fragment, name), false);
}

static void finds_live_values(void **state)
{
    (void)state;
    assert_true(is_live("s", "while (n--) { a[n] = s; s = 1; ; }"));
    assert_false(is_live("s", "while (n--) { s = 1; a[n] = s; ; }"));
    assert_true(is_live("s", "a = &s; ; rows[0][0] = *a;"));
    assert_true(is_live("global", "global = 1; ; reads();"));
    assert_false(is_live("global", "global = 1; ; resets(); unknown(a);"));
}

static const struct {
    const char *variable, *code;
    int op; /* or -1 */
} reductions[] = {
    {"s", "{ s += a[i]; if (n) s = s - a[0] + 1; }", REDUCE_SUM},
    {"s", "s = a[i] * s;", REDUCE_PRODUCT},
    {"s", "s = fmax(a[i], s);", REDUCE_MAX},
    {"s", "s = larger(s, a[i]);", REDUCE_MAX},
    {"s", "s = s > a[i] ? a[i] : s;", REDUCE_MIN},
    {"s", "if (a[i] < s) s = a[i];", REDUCE_MIN},
    {"count", "if (a[i]) count++;", REDUCE_SUM},
    {"count", "count = count && a[i];", REDUCE_AND},
    {"count", "count += a[i];", -1},
    {"count", "a[count++] = 0;", -1},
    {"s", "s = a[i] - s;", -1},
    {"s", "s = 2 * s + a[i];", -1},
    {"s", "{ s += a[i]; s *= 2; }", -1},
    {"s", "{ s += a[i]; a[i] = s; }", -1},
    {"s", "if (a[i] > s) { s = a[i]; count = i; }", -1},
    {"global", "global += reads();", -1},
};

static void recognises_reductions(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT_OF(reductions); i++) {
        Fragment fragment = parse(reductions[i].code);
        Reducing found =
            reducing_of(fragment.code, expr_name(fragment_variable(&fragment, reductions[i].variable)));
        if ((reducing_is_possible(&found) ? (int)found.op : -1) != reductions[i].op)
            fail_msg("%s", reductions[i].code);
    }
}

static bool writes_through_a(const char *code)
{
    Fragment fragment = parse(code);
    return stmt_may_write_through(fragment.code, fragment_variable(&fragment, "a"));
}

static void finds_effects(void **state)
{
    (void)state;
    Effects effects = effects_of_stmt(parse("{ double own[2]; own[0] = s; count = resets(); }").code);
    assert_int_equal(effects.written.count, 2);
    assert_false(effects.writes_memory || effects.has_unknown_effects || effects.returns);
    assert_true(effects_of_stmt(parse("clear(a);").code).writes_memory);
    assert_true(effects_of_stmt(parse("rows[i] = a;").code).writes_pointers);
    assert_true(effects_of_stmt(parse("unknown(&s);").code).has_unknown_effects);

    assert_true(writes_through_a("{ double *row = a + n; clear(row); }"));
    assert_true(writes_through_a("rows[0] = a;"));
    assert_true(writes_through_a("unknown(a);"));
    assert_false(writes_through_a("{ double *row = a + n; rows[0][(int)a[0]] = peek(row); }"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_loops),      cmocka_unit_test(follows_scalars),
        cmocka_unit_test(finds_live_values), cmocka_unit_test(recognises_reductions),
        cmocka_unit_test(finds_effects),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release();
    return failures;
}
