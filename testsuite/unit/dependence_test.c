/* What the dependence analysis and the bounds must find, beyond being sound. */
#include "analysis_support.h"

#include "ast/edit/build.h"
#include "ast/inspect/spell.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/dependence/dependence.h"
#include "transforms/analysis/dependence/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char prelude[] =
    "struct point { double x, y, v[3]; };\n"
    "struct field { int n; double *restrict u, *restrict v, *w; };\n"
    "double sqrt(double); int printf(const char *, ...); int counter; double g[100][100], h[100][100];\n"
    "static int at(int i, int j, int n) { return i * n + j; }\n"
    "static int least(int a, int b) { if (a < b) return a; return b; }\n"
    "static void scale(int n, double *row) { for (int q = 0; q < n; q++) row[q] *= 2; }\n"
    "static void count(void) { counter++; }\n"
    "void f(int n, int m, int ld, int t, unsigned un, unsigned long size, double *restrict a, double "
    "*restrict b,\n"
    "       double *x, double *y, int *restrict idx, double (*restrict v)[n][m], double **rows, double "
    "**other,\n"
    "       struct point *restrict p, struct field *s) { int i, j, k, temporary; double work[64];\n";

#define I "for (i = 0; i < n; i++) "
#define J "for (j = 0; j < m; j++) "
#define K "for (k = 0; k < ld; k++) "

static Fragment parse(const char *code)
{
    return fragment_parse(string_format("%s%s\n}\n", prelude, code));
}

static char letter(Dependence dependence)
{
    if (dependence.verdict != DEPENDENCE_NONE)
        return dependence.verdict == DEPENDENCE_PROVED ? 'D' : '?';
    return dependence.assumes_distinct_rows ? 'r' : dependence.condition ? 'c' : 'P';
}

/* A letter for each loop: Parallel, on a condition, given distinct rows, Dependent, or unknown. */
static const char *const verdicts[][2] = {
    {"P", I "a[i] = 2 * b[i] + sqrt(a[i]);"},
    {"c", I "y[i] = 2 * x[i] + y[i];"},
    {"c", I "a[i] = x[i];"},
    {"c", I "y[i] *= *x;"},
    {"D", I "a[i + 1] = a[i];"},
    {"D", I "a[i] = a[i + 1];"},
    {"D", I "a[0] += b[i];"},
    {"D", I "a[i] = a[n - 1 - i];"},
    {"?", I "if (b[i] > 0) a[i + 1] = a[i];"},
    {"?", I "if (t) a[i + 1] = a[i];"},
    {"P", I "if (b[i] > 0) a[0] = 1;"},
    {"P", I "a[idx[i]] = t;"},
    {"?", I "if (b[i] > 0) a[0] = 1; else a[0] = 2;"},
    {"?", I "if (a[0] == 0) a[0] = 1;"},
    {"D", I "a[0] = i;"},
    {"?", I "a[idx[i]] = b[i];"},
    {"P", I "a[i] = b[idx[i]];"},
    {"?", I "y[i] = x[idx[i]];"},
    {"P", I "a[2 * i] = a[2 * i + 1];"},
    {"P", I "a[i + n] = a[i];"},
    {"c", I "a[i + t] = a[i];"},
    {"c", I "a[i * ld] += b[i];"},
    {"P", I "if (i == 0) a[0] = b[i];"},
    {"P", "for (i = n - 1; i >= 0; i -= 2) a[i] = a[i - 1];"},
    {"c", "for (i = 0; i < n / 2; i++) { double swap = a[i]; a[i] = a[n - 1 - i]; a[n - 1 - i] = swap; }"},
    {"PP", I J "a[i * m + j] = b[j * n + i];"},
    {"PP", I J "a[j * n + i] += 1;"},
    {"cP", I J "a[i * ld + j] += 1;"},
    {"cP", I J "a[i * 100 + j] += 1;"},
    {"PP", I J "a[(i + 1) * (m + 2) + j + 1] += 1;"},
    {"PP", I J "a[(unsigned long)i * m + j] += 1;"},
    {"PP", I J "a[at(i, j, m)] += 1;"},
    {"PP", I J "{ temporary = i * m + j; a[temporary] = b[temporary - m]; }"},
    {"PP", I "{ double *row = a + i * m; " J "row[j] += 1; }"},
    {"PP",
     "for (unsigned r = 0; r < un; r++) for (unsigned long c = 0; c < size; c++) a[r * size + c] += 1;"},
    {"DP", I J "a[(i + 1) * m + j] += a[i * m + j];"},
    {"PD", I "for (j = 1; j < m; j++) a[i * m + j] += a[i * m + j - 1];"},
    {"c", I "a[i * m + m - 1] = a[i * m];"},
    {"PP", I "{ for (j = 0; j < n; j++) a[i * n + j] = 0; a[i * n + i] = 1; }"},
    {"PPP", K I J "a[(k * n + i) * m + j] += 1;"},
    {"ccP", K I J "a[k * size + i * t + j] += 1;"},
    {"PPD", I J K "a[i * m + j] += b[i * ld + k] * b[k * m + j];"},
    {"PP", I "for (j = 0; j <= i; j++) a[i * n + j] += 1;"},
    {"PP", I "for (j = 0; j < i; j++) g[i][j] = g[j][i];"},
    {"PP", "for (i = t + 1; i < n; i++) for (j = t + 1; j < n; j++) g[i][j] -= g[i][t] * g[t][j];"},
    {"PP", "for (i = 0; i < n; i += 16) for (j = i; j < (i + 16 < n ? i + 16 : n); j++) a[j] += 1;"},
    {"PPP", K I J "v[k][i][j] = g[i][j];"},
    {"cc", I J "v[(t + 1) % 2][i][j] = v[t % 2][i + 1][j] + v[t % 2][i][j + 1];"},
    {"DPP", K I J "v[(k + 1) % 2][i][j] = v[k % 2][i + 1][j] + v[k % 2][i][j + 1] ;"},
    {"P", "for (i = 0; i < n * m; i++) a[i / m * m + i % m] += 1;"},
    {"?P", I "for (j = idx[i]; j < idx[i + 1]; j++) a[j] *= 2;"},
    {"P?", I "for (j = idx[i]; j < idx[i + 1]; j++) a[i] += b[j];"},
    {"?P", I J "a[idx[i] * m + j] += a[idx[i] * m + j];"},
    {"P", I "p[i].x = p[i + 1].y;"},
    {"D", I "p[i].x = p[i + 1].x;"},
    {"PP", I "for (j = 0; j < 3; j++) p[i].v[j] += p[i].x;"},
    {"c", "for (i = 0; i < s->n; i++) s->u[i] = s->v[i];"},
    {"P", I "s->u[i] = s->v[i];"},
    {"c", I "s->u[i] = s->w[i];"},
    {"c", I "s[0].u[i] = s[t].u[i + 1];"},
    {"D", "for (un = 0; un < 3000000000u; un++) a[0] += 1;"},
    {"?", I "{ long wide = (unsigned)(i - n); if (wide > 0) a[0] += 1; }"},
    {"rP", I J "rows[i][j] += 1;"},
    {"rr", I J "rows[i][j] = other[i + 1][j];"},
    {"P", I "scale(m, a + i * m);"},
    {"P", I "a[i] = b[least(i, m)];"},
    {"?", I "{ a[i] = 0; count(); }"},
    {"?", I "printf(\"%d\", i);"},
    {"PD", I "{ double own[4]; for (j = 1; j < 4; j++) own[j] = own[j - 1]; a[i] = own[3]; }"},
    {"?", I "{ static double kept[2]; kept[idx[i]] += 1; }"},
    {"P", "for (double *q = a; q < a + n; q++) *q = 0;"},
    {"?", I "*x++ = 0;"},
    {"?", I "{ if (b[i] < 0) break; a[i] = 0; }"},
    {"P", I "{ if (b[i] < 0) goto next; a[i] = 0; next:; }"},
    {"P", I "switch (idx[i]) { case 0: a[i] = 1; break; default: a[i] = 2; }"},
    {"P", I "{\n#pragma acc atomic\na[idx[i]] += b[i]; }"},
    {"D", I "{\n#pragma acc atomic\na[idx[i]] += b[i];\nb[i + 1] = b[i]; }"},
};

static void finds_verdicts(void **state)
{
    (void)state;
    int wrong = 0;
    for (int i = 0; i < COUNT_OF(verdicts); i++) {
        Nest *nest = nest_analyse(parse(verdicts[i][1]).code);
        Text found = {0};
        list_each (loop, nest->loops)
            text_printf(&found, "%c", letter(dependence_carried_by(nest, loop)));
        if (!string_equal(text_string(&found), verdicts[i][0])) {
            print_error("%s, not %s: %s\n", text_string(&found), verdicts[i][0], verdicts[i][1]);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static Dependence outer_dependence(const char *code)
{
    Nest *nest = nest_analyse(parse(code).code);
    return dependence_carried_by(nest, nest->loops.items[0]);
}

static void explains_itself(void **state)
{
    (void)state;
    assert_string_equal(outer_dependence(I "a[i] = a[i - 1];").reason, "a[i] needs a[i - 1]");
    assert_string_equal(outer_dependence(I "a[i] = a[i + 1];").reason,
                        "a[i] overwrites a[i + 1], which an earlier iteration reads");
    assert_string_equal(outer_dependence(I "a[0] += 1;").reason, "more than one iteration updates a[0]");
    assert_string_equal(outer_dependence(I "y[i] = x[idx[i]];").reason, "y may overlap x");
    assert_string_equal(expr_spelling(outer_dependence(I "y[i] = x[i];").condition),
                        "(long)y + 8 * (long)n <= (long)x || (long)x + 8 * (long)n <= (long)y");
}

static void tells_interchange_from_parallelism(void **state)
{
    (void)state;
    Nest *skewed = nest_analyse(parse(I J "g[i + 1][j] += g[i][j + 1];").code);
    assert_int_equal(letter(dependence_carried_by(skewed, skewed->loops.items[1])), 'P');
    assert_int_equal(letter(dependence_if_outermost(skewed, skewed->loops.items[1])), 'D');
    Nest *columns = nest_analyse(parse(I J "a[(i + 1) * m + j] += a[i * m + j];").code);
    assert_int_equal(letter(dependence_if_outermost(columns, columns->loops.items[1])), 'P');
}

static char with_first_store_reduced(const char *code)
{
    Stmt *loop = parse(code).code;
    loop->plan = NEW(LoopPlan);
    list_add(&loop->plan->reductions, (Reduction){REDUCE_SUM, loop->body->value->left, false});
    Nest *nest = nest_analyse(loop);
    return letter(dependence_carried_by(nest, nest->loops.items[0]));
}

static void keeps_reductions_from_their_operands(void **state)
{
    (void)state;
    assert_int_equal(with_first_store_reduced(I "*a += b[i];"), 'P');
    assert_int_equal(with_first_store_reduced(I "*y += x[i];"), 'c');
    assert_int_equal(with_first_store_reduced(I "*y += y[i];"), '?');
}

static void asks_for_device_extents(void **state)
{
    (void)state;
    Fragment fragment = parse(I "y[i] = x[idx[i]];");
    Nest *nest = nest_analyse(fragment.code);
    nest_use_device_extents(nest, symbol_variable("region", type_auto()));
    Dependence dependence = dependence_carried_by(nest, nest->loops.items[0]);
    assert_int_equal(letter(dependence), 'c');
    assert_non_null(strstr(expr_spelling(dependence.condition), "allocation_begin(region, x)"));
}

/* With n = 10, m = 7 and ld = 9. A count of -1 stands for no bounds. */
static const struct {
    const char *code;
    int first, count;
    bool is_exact;
} sections[] = {
    {I "x[i] = 0;", 0, 10, true},
    {"for (i = 1; i < n - 1; i++) a[i] = x[i - 1] + x[i + 1];", 0, 10, true},
    {I "a[i] = (i > 0 ? x[i - 1] : 0) + (i < n - 1 ? x[i + 1] : 0);", 0, 10, true},
    {I "{ if (i == 0 || i == n - 1) continue; a[i] = x[i - 1] + x[i + 1]; }", 0, 10, true},
    {I "a[i] = x[i > 0 ? i - 1 : 0];", 0, 9, true},
    {I "{ int left = i - 1; if (left < 0) left = 0; a[i] = x[left]; }", 0, 9, true},
    {I "a[i] = x[i] + x[(i + 1) % n] + x[(i + n - 1) % n];", 0, 10, true},
    {"for (i = n; i > 0; i -= 4) x[i] = 0;", 2, 9, true},
    {I "a[i] = x[i / 3];", 0, 4, true},
    {I J "x[i * ld + j] = 0;", 0, 88, true},
    {I "for (j = i + 1; j < n; j++) x[i * n + j] = 0;", 1, 89, true},
    {"for (i = 0; i < n; i += 4) for (j = i; j < (i + 4 < n ? i + 4 : n); j++) x[j] = 0;", 0, 10, true},
    {I "scale(m, x + i * m);", 0, 70, true},
    {"for (i = n; i < m; i++) x[i] = 0;", 10, 0, true},
    {I "if (b[i] > 0) x[i] = 0;", 0, 10, false},
    {I "if (x[i] > 0) x[i] = 0;", 0, 10, true},
    {I "x[idx[i]] = 0;", 0, -1, false},
    {I "{ double *q = t ? x : y; q[i + 1] = x[i]; }", 0, -1, false},
    {I "printf(\"%p %f\", x, x[i]);", 0, -1, false},
    {I "printf(\"%f\", x[i]);", 0, 10, true},
};

static Machine machine_for(const Fragment *fragment)
{
    Machine machine = {0};
    machine_set(&machine, fragment_variable(fragment, "n"), 10);
    machine_set(&machine, fragment_variable(fragment, "m"), 7);
    machine_set(&machine, fragment_variable(fragment, "ld"), 9);
    return machine;
}

static void finds_bounds(void **state)
{
    (void)state;
    int wrong = 0;
    for (int i = 0; i < COUNT_OF(sections); i++) {
        Fragment fragment = parse(sections[i].code);
        Machine machine = machine_for(&fragment);
        Bounds bounds = {0};
        bool is_known = !bounds_of(nest_analyse(fragment.code), fragment_variable(&fragment, "x"), &bounds);
        int first = is_known ? (int)machine_evaluate(&machine, bounds.first) : 0;
        int count = is_known ? (int)machine_evaluate(&machine, bounds.count) : -1;
        if (first != sections[i].first || count != sections[i].count ||
            bounds.is_exact != sections[i].is_exact) {
            print_error("[%d:%d], exact %d: %s\n", first, count, bounds.is_exact, sections[i].code);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void finds_table_sections(void **state)
{
    (void)state;
    Fragment fragment = parse(I J "a[i] += rows[i + 1][j] + rows[i][j + 2];");
    Machine machine = machine_for(&fragment);
    const Expr *section =
        bounds_of_table(nest_analyse(fragment.code), fragment_variable(&fragment, "rows"), &(Expr *){NULL});
    assert_non_null(section);
    assert_int_equal(machine_evaluate(&machine, section->length), 9);
    assert_int_equal(machine_evaluate(&machine, section->left->length), 11);
    fragment = parse(I "for (j = 0; j <= i; j++) rows[i][j] = 0;");
    assert_null(
        bounds_of_table(nest_analyse(fragment.code), fragment_variable(&fragment, "rows"), &(Expr *){NULL}));
}

static void recovers_dimensions(void **state)
{
    (void)state;
    Nest *nest = nest_analyse(parse(K I J "b[0] = a[((k - 1) * (n + 2) + i + 1) * (m + 2) + j - 1];").code);
    const Access *access = nest->accesses.items[0];
    const int constants[] = {-1, 1, -1};
    assert_int_equal(access->dimensions.count, 3);
    assert_true(access->is_recovered);
    list_each (dimension, access->dimensions) {
        assert_int_equal(affine_coefficient(&dimension.subscript, nest->loops.items[dimension_index]), 1);
        assert_int_equal(dimension.subscript.terms.count, 1);
        assert_int_equal(dimension.subscript.constant, constants[dimension_index]);
        assert_null(dimension.subscript.invariant);
    }
    assert_string_equal(expr_spelling(access_stride(access, nest->loops.items[1])), "(long)m + 2");

    nest = nest_analyse(parse(I J "b[0] = a[(1 - t) * size + (i + 1) * ld + j];").code);
    assert_int_equal(nest->accesses.items[0]->dimensions.items[0].subscript.constant, 1);
}

static const struct {
    bool is_private;
    const char *code;
} scratch_uses[] = {
    {true, I "{ for (j = 0; j < 3; j++) work[j] = b[i]; a[i] = work[0] * work[2]; }"},
    {true, I "{ work[0] = work[1] = b[i]; for (j = 0; j < 2; j++) a[i] += work[j]; }"},
    {true, I "{ work[0] = 1; for (j = 1; j < m; j++) work[j] = work[j - 1] * b[i]; " J
             "a[i] += work[m - 1 - j]; }"},
    {true, I "{ " J "work[j] = 0; " K J "work[j] += b[k]; " J "a[i] += work[j]; }"},
    {false, I "{ for (j = 0; j < 3; j++) work[j] = b[i]; a[i] = work[3]; }"},
    {false, I "{ " J "work[j] = b[i]; a[i] = work[0]; }"},
    {false, I "{ for (j = 1; j < m; j++) work[j] = work[j - 1] * b[i]; }"},
    {false, I "{ work[0] = 1; " J "work[j] = work[j + 1]; }"},
    {false, I "{ if (b[i] > 0) work[0] = 1; a[i] = work[0]; }"},
    {false, I "{ if (i == 0) work[0] = 1; a[i] = work[0]; }"},
    {false, I "{ a[i] = work[0]; work[0] = b[i]; }"},
    {false, I "work[0] += b[i];"},
    {false, I "{ work[i] = b[i]; a[i] = work[i]; }"},
    {false, I "{ work[0] = 1; scale(2, work); }"},
};

static void finds_scratch_arrays(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT_OF(scratch_uses); i++) {
        Fragment fragment = parse(scratch_uses[i].code);
        const Symbol *work = fragment_variable(&fragment, "work");
        if (array_is_private(fragment.code, work) != scratch_uses[i].is_private)
            fail_msg("%s", scratch_uses[i].code);
        assert_true(!scratch_uses[i].is_private ||
                    object_is_only_scratch(fragment.function->body, fragment.code, work, &(Map){0}));
    }
    Fragment fragment = parse(I "{ work[0] = b[i]; a[i] = work[0]; } a[0] = work[0];");
    assert_false(object_is_only_scratch(fragment.function->body, fragment.code,
                                        fragment_variable(&fragment, "work"), &(Map){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_verdicts),
        cmocka_unit_test(explains_itself),
        cmocka_unit_test(tells_interchange_from_parallelism),
        cmocka_unit_test(asks_for_device_extents),
        cmocka_unit_test(keeps_reductions_from_their_operands),
        cmocka_unit_test(finds_bounds),
        cmocka_unit_test(finds_table_sections),
        cmocka_unit_test(recovers_dimensions),
        cmocka_unit_test(finds_scratch_arrays),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release();
    return failures;
}
