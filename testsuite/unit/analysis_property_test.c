/* Seeded random nests, analysed and then run: every claim of the analyses must agree with what was touched.
 * ANALYSIS_SEEDS sets how many nests are tried. */
#include "analysis_support.h"
#include "random_nests.h"

#include "ast/edit/build.h"
#include "ast/inspect/spell.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/dependence/dependence.h"
#include "transforms/analysis/trace/assumptions.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { DEFAULT_SEEDS = 400, RUNS = 10, EDGE_RUNS = 40, LONG_SIDE = 26, FAR = 1 << 24 };
enum { MOST_EDGE_ITERATIONS = 300, B = 6 /* the place of that parameter */ };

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
    Expr *bounds_conditions[2];
    Expr *disjoint;
    Expr *assumed; /* the claims of the nest hold only if this does; may be NULL */
    Machine machine;
    const char *inputs;
    bool is_at_edges;
} Trial;

/* How often each kind of claim was put to the test. */
typedef struct {
    int independent, conditional, proved, exact, disjoint, affine, counts, assumed, refuted;
} Tested;
static Tested tested;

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
    const Expr *condition = trial->bounds_conditions[array];
    /* Inexact ones may then be too long to count. */
    if ((condition && !value(trial, condition)) || (trial->is_at_edges && !bounds->is_exact))
        return;
    int64_t count = value(trial, bounds->count);
    int64_t low = count ? base + 4 * value(trial, bounds->first) : base;
    int64_t end = low + 4 * count;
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
    uint64_t elements_in = 0;
    list_each (dimension, access->dimensions) {
        const Affine *affine = &dimension.subscript;
        if (!affine->is_known)
            return;
        uint64_t subscript =
            (uint64_t)affine->constant + (affine->invariant ? (uint64_t)value(trial, affine->invariant) : 0);
        list_each (term, affine->terms)
            subscript += (uint64_t)term.coefficient * (uint64_t)touch->loops[term.loop->depth].iteration;
        elements_in += subscript * (uint64_t)value(trial, dimension.stride);
    }
    tested.affine++;
    expect(trial, value(trial, access->base) + (int64_t)elements_in * touch->size == touch->address,
           "subscripts");
}

/* Returns false if the run is undefined, or too long. */
static bool run_with(Trial *trial, const int64_t *values)
{
    Machine *machine = &trial->machine;
    *machine = (Machine){.most_iterations = trial->is_at_edges ? MOST_EDGE_ITERATIONS : 0};
    list_each (parameter, trial->fragment.function->parameters)
        machine_set(machine, parameter, values[parameter_index]);
    trial->inputs =
        string_format("n = %ld, m = %ld, ld = %ld, off = %ld, b = a + %ld", (long)values[0], (long)values[1],
                      (long)values[2], (long)values[3], (long)(values[B] - FAR) / 4);
    machine_run(machine, trial->fragment.function->body);
    if (machine->touches.count > 0)
        qsort(machine->touches.items, (size_t)machine->touches.count, sizeof(Touch), by_address);
    return !machine->has_failed;
}

static void check_claims(Trial *trial, int64_t b)
{
    for (int array = 0; array < COUNT_OF(arrays); array++)
        if (trial->has_bounds[array])
            check_bounds(trial, array, array ? b : FAR);
    if (trial->assumed) {
        bool holds = value(trial, trial->assumed);
        tested.assumed += holds;
        tested.refuted += !holds;
        if (!holds)
            return;
    }
    list_each (loop, trial->nest->loops) {
        check_independence(trial, &trial->claims[loop_index].carried, in_other_iteration_of_run, loop);
        check_independence(trial, &trial->claims[loop_index].outermost, in_other_iteration, loop);
    }
    if (trial->disjoint && value(trial, trial->disjoint)) {
        tested.disjoint++;
        expect(trial, !has_conflict(&trial->machine, through_other_base, NULL, false), "disjointness");
    }
    list_each (touch, trial->machine.touches)
        list_each (access, trial->nest->accesses)
            if (access->expr == touch.lvalue && access->base)
                check_subscripts(trial, access, &touch);
}

static void run_once(Trial *trial, Generator *generator, bool is_long)
{
    int n = is_long ? LONG_SIDE * 4 / (trial->nest->loops.count + 1) : below(generator, 8);
    int m = is_long ? n : below(generator, 8);
    int ld = is_long ? 2 * n : below(generator, 14) - 2;
    int off = is_long ? 0 : below(generator, 13) - 4;
    int64_t b = FAR + (is_long || below(generator, 2) ? FAR : 4 * (below(generator, 40) - 20));
    if (!run_with(trial, (int64_t[]){n, m, ld, off, 1, FAR, b, 3 * FAR, 4 * FAR, 5 * FAR}))
        return;
    list_each (loop, trial->nest->loops) {
        Claims *claims = &trial->claims[loop_index];
        if (claims->carried.verdict == DEPENDENCE_PROVED)
            claims->was_seen =
                claims->was_seen || has_conflict(&trial->machine, in_other_iteration_of_run, loop, false);
    }
    if (!is_long)
        check_claims(trial, b);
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

static Trial analysed(const char *source, Assumptions *assumptions)
{
    Trial trial = {.source = source, .fragment = fragment_parse(source)};
    trial.nest = nest_analyse_assuming(trial.fragment.code, assumptions);
    list_each (loop, trial.nest->loops)
        trial.claims[loop_index] = (Claims){dependence_carried_by(trial.nest, loop),
                                            dependence_if_outermost(trial.nest, loop), false};
    trial.disjoint = bounds_disjoint(trial.nest);
    trial.assumed = assumptions ? assumptions_test(assumptions) : NULL;
    const Nest *plain = assumptions ? nest_analyse(trial.fragment.code) : trial.nest;
    for (int array = 0; array < COUNT_OF(arrays); array++)
        trial.has_bounds[array] = !bounds_assuming(plain, fragment_variable(&trial.fragment, arrays[array]),
                                                   &trial.bounds[array], &trial.bounds_conditions[array]);
    return trial;
}

static void try_seed(int seed)
{
    Generator generator = generator_for(seed);
    Trial trial = analysed(random_nest(&generator, seed % 16 == 0), NULL);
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

/* The outermost loop has just run. */
static void check_count(const Trial *trial)
{
    const NestLoop *loop = trial->nest->loops.items[0];
    if (loop->not_counted)
        return;
    tested.counts++;
    expect(trial, value(trial, loop_trip_count(&loop->shape)) == trial->machine.outer_indices.count, "count");
    list_each (index, trial->machine.outer_indices)
        expect(trial, value(trial, loop_index_at(&loop->shape, expr_int(index_index))) == index, "index");
}

static void try_edges(int seed)
{
    Generator generator = generator_for(seed);
    Assumptions assumptions = {.is_eager = seed % 3 == 0};
    Trial trial = analysed(random_nest_of_any_types(&generator), seed % 4 ? &assumptions : NULL);
    trial.is_at_edges = true;
    for (int run = 0; run < EDGE_RUNS; run++) {
        int64_t b = FAR + (below(&generator, 2) ? FAR : 4 * (below(&generator, 40) - 20));
        int64_t edge = random_edge(&generator);
        int64_t values[] = {0, 0, 0, 0, 1, FAR, b, 3 * FAR};
        for (int i = 0; i < 4; i++)
            values[i] =
                (int64_t)((uint64_t)(below(&generator, 3) ? 3 : edge) + (uint64_t)below(&generator, 11) - 5);
        if (!run_with(&trial, values))
            continue;
        check_count(&trial);
        /* The analyses take it for granted that this does not happen. */
        if (!trial.machine.has_overflowed_subscript)
            check_claims(&trial, b);
    }
}

static int try_seeds(void (*try_one)(int seed))
{
    const char *wanted = getenv("ANALYSIS_SEEDS");
    int seeds = wanted ? (int)strtol(wanted, NULL, 10) : DEFAULT_SEEDS;
    tested = (Tested){0};
    for (int seed = 1; seed <= seeds; seed++) {
        try_one(seed);
        arena_release();
    }
    return seeds;
}

static void claims_hold_at_the_edges_of_the_types(void **state)
{
    (void)state;
    int seeds = try_seeds(try_edges);
    print_message(
        "checked: %d counts, %d independent, %d exact bounds; assumptions held %d times and failed %d\n",
        tested.counts, tested.independent, tested.exact, tested.assumed, tested.refuted);
    assert_true(tested.counts > seeds && tested.independent > seeds && tested.exact > seeds);
    assert_true(tested.assumed > seeds && tested.refuted > seeds);
}

static void claims_agree_with_runs(void **state)
{
    (void)state;
    int seeds = try_seeds(try_seed);
    print_message("checked: %d independent (%d by a condition), %d proved, %d exact bounds, %d disjoint\n",
                  tested.independent, tested.conditional, tested.proved, tested.exact, tested.disjoint);
    /* An analysis that claimed nothing would never be wrong. */
    assert_true(tested.independent > seeds && tested.conditional > seeds / 2 && tested.proved > seeds / 10);
    assert_true(tested.exact > seeds && tested.disjoint > seeds && tested.affine > seeds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(claims_agree_with_runs),
                                       cmocka_unit_test(claims_hold_at_the_edges_of_the_types)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
