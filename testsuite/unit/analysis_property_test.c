/* Seeded random nests, analysed and then run: every claim of the analyses must agree with what was touched.
 * ANALYSIS_SEEDS sets how many nests are tried. */
#include "analysis_support.h"

#include "ast/spell.h"
#include "transforms/analysis/bounds.h"
#include "transforms/analysis/dependence.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { DEFAULT_SEEDS = 400, RUNS = 10, LONG_SIDE = 26, FAR = 1 << 24 };

typedef struct {
    uint64_t state;
    int depth;
    Text text;
} Generator;

static int below(Generator *generator, int limit)
{
    generator->state = generator->state * 6364136223846793005U + 1442695040888963407U;
    return (int)((generator->state >> 33) % (uint64_t)limit);
}

#define PICK(generator, choices) ((choices)[below(generator, COUNT_OF(choices))])

static const char *const subscripts[] = {"I",
                                         "I",
                                         "I",
                                         "J",
                                         "I + C",
                                         "I - C",
                                         "2 * I + C",
                                         "n - 1 - I",
                                         "I + off",
                                         "C",
                                         "I + J",
                                         "I - J",
                                         "3 * I + J",
                                         "I * n + J",
                                         "I * m + J",
                                         "J * m + I",
                                         "(I + C) * m + J - C",
                                         "I * (m + 2) + J + C",
                                         "I * ld + J",
                                         "I * ld",
                                         "I * m + I",
                                         "(long)I * ld + J + off",
                                         "I * 8 + J",
                                         "(2 * I + C) * m + J",
                                         "I * m + m - 1 - J",
                                         "(I * n + J) * m + K",
                                         "I * ld + J * m + K",
                                         "I / 2",
                                         "I % 3",
                                         "(I + 1) % (n + 1)",
                                         "(I - C) / 3",
                                         "(I - 2) >> 1",
                                         "I & 3",
                                         "I ^ 1",
                                         "I > 0 ? I - 1 : 0",
                                         "I < n - 1 ? I + 1 : I",
                                         "idx[I]",
                                         "idx[J] + I",
                                         "off % 2 * m + I",
                                         "I * J",
                                         "I * off",
                                         "(unsigned char)(I - 3)",
                                         "(I << 1) + 1",
                                         "t",
                                         "t + J",
                                         "t * m + J"};
static const char *const guards[] = {"I > 0",
                                     "I < n - 1",
                                     "I == J",
                                     "I != C",
                                     "I + J < m",
                                     "I % 2",
                                     "idx[I] > 1",
                                     "off > 0",
                                     "I == 0",
                                     "2 * I >= J + C",
                                     "I > 0 && J < m - 1",
                                     "!(I == 0 || I == n - 1)",
                                     "I * m + J < ld",
                                     "(unsigned)(I - 1) < 3",
                                     "t > 2"};
static const char *const headers[] = {"int X = 0; X < n; X++",
                                      "int X = 0; X < m; X++",
                                      "int X = 0; X < n; X++",
                                      "int X = 0; X < m; X++",
                                      "int X = 1; X < n - 1; X++",
                                      "int X = n - 1; X >= 0; X--",
                                      "int X = C; X <= m; X += 2",
                                      "long X = m; X > 0; X -= 3",
                                      "int X = 0; X < 4; X++",
                                      "int X = off; X < n; X++",
                                      "int X = 0; X < n; X += ld + 3",
                                      "int X = 0; X < n / 2; X++",
                                      "int X = 0; X < O; X++",
                                      "int X = O + 1; X < n; X++",
                                      "int X = O; X < (O + 2 < m ? O + 2 : m); X++",
                                      "int X = 0; X < idx[O]; X++"};
static const char *const elements[] = {"a[S]",   "a[S]",   "a[S]",           "a[S]",
                                       "b[S]",   "b[S]",   "*(a + (S))",     "row[S]",
                                       "p[S].x", "p[S].y", "((char *)a)[S]", "grid[I + 2][J + 2]"};

/* I, J and K are indices in scope, X the new one and O the one before it; C is a constant, S a subscript. */
static void expand(Generator *generator, const char *pattern)
{
    static const char *const names[] = {"i", "j", "k"};
    int depth = generator->depth;
    int turn = depth ? below(generator, 4) == 0 : 0;
    for (; *pattern; pattern++) {
        char c = *pattern;
        if (c == 'I' || c == 'J' || c == 'K')
            text_append(&generator->text, names[(c - 'I' + turn) % (depth ? depth : 1)]);
        else if (c == 'X' || c == 'O')
            text_append(&generator->text, c == 'X' ? names[depth] : depth ? names[depth - 1] : "off");
        else if (c == 'C')
            text_printf(&generator->text, "%d", below(generator, 3));
        else if (c == 'S')
            expand(generator, PICK(generator, subscripts));
        else if (c == 'G')
            expand(generator, PICK(generator, guards));
        else if (c == 'E')
            expand(generator, PICK(generator, elements));
        else
            text_append_bytes(&generator->text, pattern, 1);
    }
}

static void generate_loop(Generator *generator, int levels)
{
    static const char *const statements[] = {
        "E = 1 + I;",    "E = E;",  "if (G) E = 1; else E = t;", "E += b[S];",       "E = b[S] + b[S];",
        "if (G) E = I;", "E += I;", "if (G) E = E; else E = J;", "E = G ? b[S] : 0;"};
    static const char *const preludes[] = {"",
                                           "",
                                           "",
                                           "",
                                           "t = I + C;",
                                           "t = idx[I];",
                                           "if (G) continue;",
                                           "if (G) t = I; else t = 0;",
                                           "t++;",
                                           "if (G) break;"};
    expand(generator, "for (");
    expand(generator, PICK(generator, headers));
    generator->depth++;
    expand(generator, ") {\nint *row = a + I * m;\n");
    expand(generator, PICK(generator, preludes));
    if (levels > 1)
        generate_loop(generator, levels - 1);
    if (levels == 1 || below(generator, 5) == 0)
        expand(generator, PICK(generator, statements));
    generator->depth--;
    expand(generator, "\n}\n");
}

/* So many references of one kind, in two inner loops, that they are compared as families. */
static void generate_crowded_loop(Generator *generator)
{
    static const char *const statements[] = {"a[C * n + i] += 1;",
                                             "a[3 * i + C] += 1;",
                                             "a[2 * i + C] = j;",
                                             "a[C * (m + 1) + i] += 1;",
                                             "a[C * m - C * ld + i] = j;",
                                             "a[(3 * i + C) * m + j] += 1;",
                                             "a[(C * n + i) * m + j] += 1;",
                                             "a[8 * i + j + C] += 1;",
                                             "a[i * m + j] = a[i * m + C];",
                                             "a[4 * C + i] += b[C];",
                                             "if (G) a[i * ld + j + C] = i;",
                                             "grid[i + 2][j + C + 2] += 1;",
                                             "p[C * n + i].x = p[i + C].y;",
                                             "a[i] = a[off + C * n + i];",
                                             "if (i == C) a[C] += 1;"};
    const char *statement = PICK(generator, statements);
    expand(generator, "for (int i = 0; i < n; i++) {\n");
    for (int loop = 0; loop < 2; loop++) {
        generator->depth = 1;
        expand(generator, "for (");
        expand(generator, PICK(generator, headers));
        generator->depth = 2;
        expand(generator, ") {\n");
        /* The test keeps them from counting as repeats. */
        for (int i = 0; i < 14; i++) {
            text_printf(&generator->text, "if (j != %d) ", i + 3);
            expand(generator, statement);
        }
        expand(generator, "\n}\n");
    }
    expand(generator, "}\n");
}

typedef struct {
    Dependence carried, outermost;
    bool was_seen; /* to carry a conflict */
} Claims;

typedef struct {
    const char *source;
    Fragment fragment;
    Nest *nest;
    Claims claims[MAX_RUN_DEPTH];
    Bounds bounds[2];
    bool has_bounds[2];
    Expr *disjoint;
    Machine machine;
    const char *inputs;
} Trial;

/* How often each kind of claim was put to the test. */
static struct {
    int independent, conditional, proved, exact, disjoint, affine;
} tested;

static const char *const arrays[] = {"a", "b"};

static void expect(const Trial *trial, bool holds, const char *claim)
{
    if (!holds)
        fail_msg("wrong %s with %s in\n%s", claim, trial->inputs, trial->source);
}

static int by_address(const void *a, const void *b)
{
    int64_t difference = ((const Touch *)a)->address - ((const Touch *)b)->address;
    return (difference > 0) - (difference < 0);
}

typedef bool Relation(const Touch *a, const Touch *b, const NestLoop *loop);

static bool is_in(const Touch *touch, const NestLoop *loop)
{
    return touch->depth > loop->depth && touch->loops[loop->depth].loop == loop->stmt;
}

static bool in_other_iteration(const Touch *a, const Touch *b, const NestLoop *loop)
{
    return is_in(a, loop) && is_in(b, loop) &&
           a->loops[loop->depth].iteration != b->loops[loop->depth].iteration;
}

static bool in_other_iteration_of_run(const Touch *a, const Touch *b, const NestLoop *loop)
{
    return in_other_iteration(a, b, loop) && a->loops[loop->depth].run == b->loops[loop->depth].run;
}

static bool is_through_b(const Touch *touch)
{
    return expr_spelling(touch->lvalue)[0] == 'b';
}

static bool through_other_base(const Touch *a, const Touch *b, const NestLoop *loop)
{
    (void)loop;
    return a->lvalue != b->lvalue && is_through_b(a) != is_through_b(b);
}

static bool store_the_same(const Touch *a, const Touch *b)
{
    return a->lvalue == b->lvalue && !a->is_read && a->address == b->address && a->stored == b->stored;
}

/* The touches are sorted. */
static bool has_conflict(const Machine *machine, Relation *relation, const NestLoop *loop, bool minds_values)
{
    const Touch *end = machine->touches.items + machine->touches.count;
    for (const Touch *a = machine->touches.items; a < end; a++)
        for (const Touch *b = a + 1; b < end && b->address < a->address + a->size; b++)
            if ((a->is_write || b->is_write) && !(minds_values && store_the_same(a, b)) &&
                relation(a, b, loop))
                return true;
    return false;
}

static int64_t value(const Trial *trial, const Expr *expr)
{
    Machine scratch = {.values = trial->machine.values};
    return machine_evaluate(&scratch, expr);
}

static void check_independence(Trial *trial, const Dependence *claim, Relation *relation,
                               const NestLoop *loop)
{
    if (claim->verdict != DEPENDENCE_NONE || (claim->condition && !value(trial, claim->condition)))
        return;
    tested.independent++;
    tested.conditional += claim->condition != NULL;
    expect(trial, !has_conflict(&trial->machine, relation, loop, true),
           string_format("independence of loop %d", loop->depth));
}

static bool goes_through(const Touch *touch, int array)
{
    const char *spelling = expr_spelling(touch->lvalue);
    return array ? is_through_b(touch)
                 : spelling[0] != 'b' && spelling[0] != 'p' && spelling[0] != 'g' && spelling[0] != 'i';
}

static void check_bounds(Trial *trial, int array, int64_t base)
{
    const Bounds *bounds = &trial->bounds[array];
    int64_t low = base + 4 * value(trial, bounds->first);
    int64_t end = low + 4 * value(trial, bounds->count);
    bool reaches_low = low == end;
    bool reaches_end = low == end;
    const Expr *known = NULL;
    bool is_through = false;
    list_each (touch, trial->machine.touches) {
        is_through = touch.lvalue == known ? is_through : goes_through(&touch, array);
        known = touch.lvalue;
        if (!is_through)
            continue;
        expect(trial, touch.address >= low && touch.address + touch.size <= end, "bounds");
        expect(trial, bounds->is_written || !touch.is_write, "is_written");
        reaches_low |= touch.address < low + 4;
        reaches_end |= touch.address >= end - 4;
    }
    tested.exact += bounds->is_exact;
    expect(trial, !bounds->is_exact || (reaches_low && reaches_end), "exactness");
}

static void check_subscripts(Trial *trial, const Access *access, const Touch *touch)
{
    int64_t elements_in = 0;
    list_each (dimension, access->dimensions) {
        const Affine *affine = &dimension.subscript;
        if (!affine->is_known)
            return;
        int64_t subscript = affine->constant + (affine->invariant ? value(trial, affine->invariant) : 0);
        list_each (term, affine->terms)
            subscript += term.coefficient * touch->loops[term.loop->depth].iteration;
        elements_in += subscript * value(trial, dimension.stride);
    }
    tested.affine++;
    expect(trial, value(trial, access->base) + elements_in * touch->size == touch->address, "subscripts");
}

static void run_once(Trial *trial, Generator *generator, bool is_long)
{
    int n = is_long ? LONG_SIDE * 4 / (trial->nest->loops.count + 1) : below(generator, 8);
    int m = is_long ? n : below(generator, 8);
    int ld = is_long ? 2 * n : below(generator, 14) - 2;
    int off = is_long ? 0 : below(generator, 13) - 4;
    int64_t b = FAR + (is_long || below(generator, 2) ? FAR : 4 * (below(generator, 40) - 20));
    const int64_t values[] = {n, m, ld, off, 1, FAR, b, 3 * FAR, 4 * FAR, 5 * FAR};
    trial->inputs =
        string_format("n = %d, m = %d, ld = %d, off = %d, b = a + %d", n, m, ld, off, (int)(b - FAR) / 4);
    trial->machine = (Machine){0};
    list_each (parameter, trial->fragment.function->parameters)
        machine_set(&trial->machine, parameter, values[parameter_index]);
    machine_run(&trial->machine, trial->fragment.function->body);
    Machine *machine = &trial->machine;
    if (machine->touches.count > 0)
        qsort(machine->touches.items, (size_t)machine->touches.count, sizeof(Touch), by_address);

    list_each (loop, trial->nest->loops) {
        Claims *claims = &trial->claims[loop_index];
        if (claims->carried.verdict == DEPENDENCE_PROVED)
            claims->was_seen =
                claims->was_seen || has_conflict(machine, in_other_iteration_of_run, loop, false);
        if (!is_long) {
            check_independence(trial, &claims->carried, in_other_iteration_of_run, loop);
            check_independence(trial, &claims->outermost, in_other_iteration, loop);
        }
    }
    if (is_long)
        return;
    for (int array = 0; array < COUNT_OF(arrays); array++)
        if (trial->has_bounds[array])
            check_bounds(trial, array, array ? b : FAR);
    if (trial->disjoint && value(trial, trial->disjoint)) {
        tested.disjoint++;
        expect(trial, !has_conflict(machine, through_other_base, NULL, false), "disjointness");
    }
    list_each (touch, machine->touches)
        list_each (access, trial->nest->accesses)
            if (access->expr == touch.lvalue && access->base)
                check_subscripts(trial, access, &touch);
}

/* Guards and bounds can keep an access from running much, however large the sizes are. */
static bool ran_long(const Trial *trial, const Access *access, const NestLoop *loop)
{
    int64_t first = INT32_MAX;
    int64_t last = INT32_MIN;
    list_each (touch, trial->machine.touches)
        if (touch.lvalue == access->expr) {
            int64_t iteration = touch.loops[loop->depth].iteration;
            first = iteration < first ? iteration : first;
            last = iteration > last ? iteration : last;
        }
    return last - first > LONG_SIDE / 2;
}

static void try_seed(int seed)
{
    Generator generator = {.state = (uint64_t)seed * 0x9e3779b97f4a7c15U};
    text_append(&generator.text,
                "struct point { int x, y; };\n"
                "void f(int n, int m, int ld, int off, int t, int *a, int *b, int *restrict idx,\n"
                "       struct point *restrict p, int (*restrict grid)[200]) {\n");
    if (seed % 16 == 0)
        generate_crowded_loop(&generator);
    else
        generate_loop(&generator, 1 + below(&generator, 3));
    text_append(&generator.text, "}\n");
    Trial trial = {.source = text_string(&generator.text)};
    trial.fragment = fragment_parse(trial.source);
    trial.nest = nest_analyse(trial.fragment.code);
    list_each (loop, trial.nest->loops)
        trial.claims[loop_index] = (Claims){dependence_carried_by(trial.nest, loop),
                                            dependence_if_outermost(trial.nest, loop), false};
    for (int array = 0; array < COUNT_OF(arrays); array++)
        trial.has_bounds[array] =
            !bounds_of(trial.nest, fragment_variable(&trial.fragment, arrays[array]), &trial.bounds[array]);
    trial.disjoint = bounds_disjoint(trial.nest);

    for (int i = 0; i < RUNS; i++)
        run_once(&trial, &generator, false);
    list_each (loop, trial.nest->loops) {
        const Claims *claims = &trial.claims[loop_index];
        if (claims->carried.verdict != DEPENDENCE_PROVED)
            continue;
        if (!claims->was_seen)
            run_once(&trial, &generator, true);
        if (!claims->was_seen &&
            !(ran_long(&trial, claims->carried.source, loop) && ran_long(&trial, claims->carried.sink, loop)))
            continue;
        tested.proved++;
        expect(&trial, claims->was_seen, string_format("proof for loop %d", loop->depth));
    }
}

static void claims_agree_with_runs(void **state)
{
    (void)state;
    const char *wanted = getenv("ANALYSIS_SEEDS");
    int seeds = wanted ? (int)strtol(wanted, NULL, 10) : DEFAULT_SEEDS;
    for (int seed = 1; seed <= seeds; seed++) {
        try_seed(seed);
        arena_release();
    }
    print_message("checked: %d independent (%d by a condition), %d proved, %d exact bounds, %d disjoint\n",
                  tested.independent, tested.conditional, tested.proved, tested.exact, tested.disjoint);
    /* An analysis that claimed nothing would never be wrong. */
    assert_true(tested.independent > seeds && tested.conditional > seeds / 2 && tested.proved > seeds / 10);
    assert_true(tested.exact > seeds && tested.disjoint > seeds && tested.affine > seeds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(claims_agree_with_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
