/* The sweeps of one time step, as numerical methods arrange them. */
#include "testsuite/generator/chains/chain.h"

static Arrays only(Array *array)
{
    Arrays arrays = {0};
    list_add(&arrays, array);
    return arrays;
}

static Arrays both(Arrays first, Arrays second)
{
    Arrays all = {0};
    list_each (array, first)
        list_add(&all, array);
    list_each (array, second)
        list_add(&all, array);
    return all;
}

/* Separate arrays, or the components of one. */
static Arrays new_arrays(int most, bool may_have_twins)
{
    Arrays arrays = {0};
    if (chance(35))
        return only(PART(new_array(most + 1, may_have_twins)));
    for (int i = between(1, most); i > 0; i--)
        list_add(&arrays, PART(new_array(1, may_have_twins)));
    return arrays;
}

static Arrays with_coefficients(Arrays sources)
{
    return chance(30) ? both(sources, only(PART(new_array(1, false)))) : sources;
}

static void add_sweep(StringList *step, Sweep sweep)
{
    list_add(step, rarely(6) && !sweep.is_called ? PART(reducing_sweep(&sweep)) : PART(any_sweep(&sweep)));
}

const char *exchange(const Array *a, const Array *b)
{
    return string_format("{ void *keep = %s; %s = %s; %s = keep; }\n", a->name, a->name, b->name, b->name);
}

/* Each half of the fields is updated in place from the other. */
static void leapfrog(StringList *step)
{
    Arrays halves[2];
    for (int i = 0; i < 2; i++)
        halves[i] = new_arrays(2, chance(50));
    for (int i = 0; i < 2; i++) {
        Arrays sources = with_coefficients(halves[!i]);
        if (halves[i].count == 1 || chance(50)) {
            add_sweep(step, (Sweep){.targets = halves[i], .sources = sources, .own = halves[i]});
            continue;
        }
        list_each (array, halves[i])
            add_sweep(step, (Sweep){.targets = only(array), .sources = sources, .own = only(array)});
    }
}

static void two_levels(StringList *step)
{
    enum { BY_SWAP, BY_COPY, BY_SWEEP, BY_ROTATION } advance = weighted(5, 2, 2, 1);
    Arrays now = new_arrays(3, true), next = {0}, older = {0};
    list_each (array, now) {
        list_add(&next, twin_of(array));
        if (advance == BY_ROTATION)
            list_add(&older, twin_of(array));
    }
    add_sweep(step, (Sweep){.targets = next, .sources = with_coefficients(now), .own = older});
    if (advance == BY_COPY)
        add_sweep(step, (Sweep){.targets = now, .own = next, .is_copy = true});
    if (advance == BY_SWEEP)
        add_sweep(step, (Sweep){.targets = now, .sources = next});
    list_each (array, older)
        list_add(step, exchange(array, now.items[array_index]));
    list_each (array, now)
        if (advance == BY_SWAP || advance == BY_ROTATION)
            list_add(step, exchange(array, next.items[array_index]));
}

static void levels_by_parity(StringList *step)
{
    Arrays now = {0}, next = {0};
    for (int count = between(1, 2), i = 0; i < count; i++) {
        list_add(&now, NULL);
        list_add(&next, NULL);
        new_levels(4 - count, &now.items[i], &next.items[i]);
    }
    add_sweep(step, (Sweep){.targets = next, .sources = with_coefficients(now)});
}

/* Slopes and fluxes, each made from the one before. */
static void fluxes(StringList *step)
{
    Arrays state = new_arrays(2, chance(50)), latest = state;
    for (int i = 1 + weighted(3, 1); i > 0; i--) {
        Arrays temporaries = new_arrays(2, chance(50));
        add_sweep(step, (Sweep){.targets = temporaries, .sources = with_coefficients(latest)});
        latest = temporaries;
    }
    add_sweep(step, (Sweep){.targets = state, .sources = latest, .own = state});
}

static const char *at_times_with(const char *call, const Array *usual, const Array *other)
{
    if (!chance(25))
        return call;
    return joined(braced(in_some_steps(), with_array(call, usual, other)), braced("else", call));
}

/* Two functions serve all the stages, and the second is given one array twice. */
static void runge_kutta(StringList *step)
{
    Array *state = PART(new_array(chance(30) ? 2 : 1, true)), *stage = twin_of(state), *rate = twin_of(state);
    Array *stand_in = twin_of(state);
    Sweep of_state = {.targets = only(rate), .sources = with_coefficients(only(state)), .is_called = true};
    Sweep into_stand_in = {.targets = only(stand_in),
                           .own = both(both(only(state), only(stage)), only(rate)),
                           .is_called = true};
    of_state.is_unmarked = grid.uses_kernels;
    const char *derive = PART(any_sweep(&of_state)), *combine = PART(any_sweep(&into_stand_in));
    for (int stages = between(2, 3), i = 0; i < stages; i++) {
        const char *call = with_array(i ? combine : with_array(combine, stage, state), stand_in,
                                      i + 1 < stages ? stage : state);
        const char *of_stage = i ? with_array(derive, state, stage) : derive;
        list_add(step, of_state.is_unmarked ? at_times_with(of_stage, rate, i ? stage : state) : of_stage);
        list_add(step, at_times_with(call, rate, stage));
    }
}

static void red_black(StringList *step)
{
    enum { BY_LOOP, BY_CONSTANTS, BY_TIME } colouring = weighted(2, 2, 1);
    Arrays state = new_arrays(1, chance(50)), sources = with_coefficients((Arrays){0});
    Sweep sweep = {.targets = state, .sources = sources, .own = state};
    if (colouring == BY_LOOP) {
        const char *name = sweep.colour = new_variable("colour", "int", NULL);
        list_add(step, braced(string_format("for (int %s = 0; %s < 2; %s++)", name, name, name),
                              PART(any_sweep(&sweep))));
        return;
    }
    for (int colour = 0; colour < (colouring == BY_TIME ? 1 : 2); colour++) {
        sweep.colour = colouring == BY_TIME ? grid.time : literal(colour).text;
        add_sweep(step, sweep);
    }
}

/* No method at all: each array is written, read at neighbours, read in place or left alone. */
static void any_sweeps(StringList *step)
{
    Array *first = PART(new_array(2, true));
    Arrays arrays = both(only(first), new_arrays(2, true));
    list_add(&arrays, twin_of(first));
    for (int i = between(2, 4); i > 0; i--) {
        Sweep sweep = {0};
        int written = choose(arrays.count);
        list_each (array, arrays) {
            int use = array_index == written ? 0 : weighted(1, 5, 2, 2);
            if (use < 2)
                list_add(use ? &sweep.sources : &sweep.targets, array);
            if (use == 2 || (use == 0 && chance(50)))
                list_add(&sweep.own, array);
        }
        sweep.own = sweep.own.count || sweep.sources.count ? sweep.own : sweep.targets;
        add_sweep(step, sweep);
    }
    if (chance(30))
        list_add(step, exchange(first, list_last(arrays)));
}

StringList any_scheme(void)
{
    static void (*const makers[])(StringList *) = {leapfrog,    two_levels, levels_by_parity, fluxes,
                                                   runge_kutta, red_black,  any_sweeps};
    StringList step = {0};
    makers[weighted(4, 5, 2, 4, 2, 3, 4)](&step);
    return step;
}
