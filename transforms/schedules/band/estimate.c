/* Trip counts as the launcher can guess them, and the cost of a loop's strides. */
#include "transforms/schedules/band/estimate.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/band/typical.h"

enum {
    /* Guesses for a count that only the device can read. */
    GUESS_WHOLE_KERNEL = 1 << 20,
    GUESS_ONE_DIMENSION = 1024,
    GUESS_ONE_OF_THREE = 128,
    /* What lanes that each touch a sector of their own cost, in units of a coalesced access. */
    SCATTERED = 8,
};

/* ---- Counts */

bool launcher_may_evaluate(const Kernel *kernel, Expr *expr)
{
    return kernel_host_can_evaluate(kernel, expr) && !expr_may_trap(expr);
}

bool loop_is_fixed(const Kernel *kernel, const NestLoop *loop)
{
    if (loop->not_counted)
        return false;
    const LoopShape *shape = &loop->shape;
    bool (*can_evaluate)(const Kernel *, Expr *) =
        loop->parent ? launcher_may_evaluate : kernel_host_can_evaluate;
    return can_evaluate(kernel, shape->first) && can_evaluate(kernel, loop_trip_count(shape));
}

bool shape_is_short(const LoopShape *shape)
{
    int64_t count = 0;
    return constant_integer(loop_trip_count(shape), &count) && count <= SHORT_LOOP;
}

bool loop_is_short(const NestLoop *loop)
{
    return !loop->not_counted && shape_is_short(&loop->shape);
}

static Expr *typical_count_in(const Band *band, const NestLoop *loop)
{
    return typical_count(&(Surroundings){band->kernel, .temporaries = band->temporaries}, &loop->shape);
}

bool loop_is_usually_short(const Band *band, const NestLoop *loop)
{
    if (loop->not_counted || loop_is_short(loop))
        return !loop->not_counted;
    const Expr *guess = typical_count_in(band, loop);
    int64_t count = 0;
    return guess && constant_integer(guess, &count) && count <= SHORT_LOOP;
}

/* The value with each loop around `loop` half way through, or NULL if the launcher cannot work that out. */
static Expr *half_way(const Band *band, const NestLoop *loop, Expr *expr)
{
    expr = band_spelled_out(band, expr);
    for (const NestLoop *outer = loop->parent; outer; outer = outer->parent) {
        if (outer->not_counted || !expr_mentions(expr, outer->shape.index))
            continue;
        Expr *middle = expr_folded(OP_DIVIDE, loop_trip_count(&outer->shape), expr_int(2));
        Substitution substitution = {0};
        map_put(&substitution.values, outer->shape.index, loop_index_at(&outer->shape, middle));
        expr = band_spelled_out(band, clone_expr(expr, &substitution));
    }
    return launcher_may_evaluate(band->kernel, expr) ? expr : NULL;
}

static bool is_constant(const Expr *expr, int64_t wanted)
{
    int64_t value = 0;
    return expr && constant_integer(expr, &value) && value == wanted;
}

/* Compressed rows: an array that the loop walks is shared out among the iterations around it. */
static Expr *guess_from_array(const Band *band, const NestLoop *loop)
{
    Expr *rows = expr_int(1);
    for (const NestLoop *outer = loop->parent; outer; outer = outer->parent) {
        if (!loop_is_fixed(band->kernel, outer))
            return NULL;
        rows = expr_folded(OP_MULTIPLY, rows, loop_trip_count(&outer->shape));
    }
    list_each (access, band->nest->accesses) {
        Symbol *array = access_pointer_parameter(band, access);
        if (!array || !is_constant(access_usual_stride(access, loop), 1))
            continue;
        return expr_intrinsic_call(INTRINSIC_TYPICAL_ROW, type_basic(TYPE_LONG),
                                   EXPRS(expr_name(band->kernel->region), expr_name(array),
                                         expr_sizeof(access->type), rows, expr_int(GUESS_IRREGULAR)));
    }
    return NULL;
}

static bool varies_with_outer_loops(const Band *band, const NestLoop *loop)
{
    Expr *count = band_spelled_out(band, loop_trip_count(&loop->shape));
    SymbolList variables = expr_free_variables(count);
    list_each (variable, variables)
        if (!list_has(band->kernel->parameters, variable))
            return true;
    return false;
}

static bool is_element(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_INDEX;
}

/* The launcher can read a small table of lengths, but one of them says little about the rest. */
bool loop_is_uneven(const Band *band, const NestLoop *loop)
{
    Expr *middle = half_way(band, loop, loop_trip_count(&loop->shape));
    return varies_with_outer_loops(band, loop) && (!middle || expr_any(middle, is_element, NULL));
}

bool band_ends_in_uneven_rows(const Band *band)
{
    const NestLoop *loop = band->innermost;
    const Unit *unit = band->kernel->unit;
    return unit_allows(unit, OPTIMISATION_ROWS) && unit_allows(unit, OPTIMISATION_UNEVEN_ROWS) &&
           band->axes.count == 2 && band->axes.items[0]->loop == loop &&
           band->axes.items[1]->loop == loop->parent && loop_is_uneven(band, loop) &&
           !loop_is_usually_short(band, loop);
}

Expr *loop_guess_count(const Band *band, const NestLoop *loop)
{
    Type *type = type_basic(TYPE_LONG);
    if (loop->not_counted)
        return expr_integer(GUESS_IRREGULAR, type);
    if (loop_is_fixed(band->kernel, loop))
        return loop_trip_count(&loop->shape);
    Expr *guess = half_way(band, loop, loop_trip_count(&loop->shape));
    guess = guess ? guess : typical_count_in(band, loop);
    if (guess)
        return guess;
    if (varies_with_outer_loops(band, loop)) {
        guess = guess_from_array(band, loop);
        return guess ? guess : expr_integer(GUESS_IRREGULAR, type);
    }
    bool is_alone = !loop->parent && loop == band->innermost;
    int guess_of_several = band->axes.count >= 3 ? GUESS_ONE_OF_THREE : GUESS_ONE_DIMENSION;
    return expr_integer(is_alone ? GUESS_WHOLE_KERNEL : guess_of_several, type);
}

Expr *band_has_few_iterations(const Band *band)
{
    Expr *iterations = expr_int(1);
    list_each (axis, band->axes)
        iterations = expr_folded(OP_MULTIPLY, iterations, loop_guess_count(band, axis->loop));
    return threads_are_few(band->kernel, iterations);
}

Expr *threads_are_few(const Kernel *kernel, Expr *threads)
{
    return expr_intrinsic_call(INTRINSIC_IS_FEW, type_basic(TYPE_BOOL),
                               EXPRS(expr_name(kernel->region), threads));
}

const NestLoop *band_last_tight_loop(const Band *band)
{
    const NestLoop *loop = band->nest->loops.items[0];
    while (loop != band->innermost) {
        const NestLoop *inner = list_last(loop->children);
        if (!inner->is_tight || !loop_is_parallel(inner) || !loop_is_fixed(band->kernel, inner))
            break;
        loop = inner;
    }
    return loop;
}

Expr *loop_guess_total(const Band *band, const NestLoop *loop)
{
    Expr *iterations = loop_guess_count(band, loop);
    while ((loop = loop->parent))
        iterations = expr_folded(OP_MULTIPLY, loop_guess_count(band, loop), iterations);
    return iterations;
}

/* ---- Strides */

bool access_has_stride(const Access *access, const NestLoop *loop, int64_t stride)
{
    return loop_contains(loop, access->loop) && is_constant(access_stride(access, loop), stride);
}

/* As value[k] does for `row`, in `for (k = first[row]; ...)`. */
static bool starts_elsewhere(const Band *band, const Access *access, const NestLoop *loop)
{
    for (const NestLoop *inner = access->loop; inner && inner != loop; inner = inner->parent)
        if (!inner->not_counted && !access_has_stride(access, inner, 0) &&
            !kernel_host_can_evaluate(band->kernel, inner->shape.first))
            return true;
    return false;
}

/* How many dimensions lie between the one that the loop runs along and the fastest. */
static int dimensions_inside(const Access *access, const NestLoop *loop)
{
    for (int d = access->dimensions.count - 1; d >= 0; d--)
        if (affine_coefficient(&access->dimensions.items[d].subscript, loop) != 0)
            return access->dimensions.count - 1 - d;
    return 0;
}

static long access_cost(const Band *band, const Access *access, const NestLoop *loop)
{
    if (!loop_contains(loop, access->loop))
        return 0;
    const Expr *distance = access_usual_stride(access, loop);
    int64_t value = 0;
    if (!distance || !constant_integer(distance, &value) || llabs(value) >= SCATTERED)
        return SCATTERED + dimensions_inside(access, loop);
    return value == 0 && starts_elsewhere(band, access, loop) ? SCATTERED : llabs(value);
}

long loop_lane_cost(const Band *band, const NestLoop *loop, const NestLoop *within)
{
    long cost = 0;
    AccessList accesses = loop_accesses(within);
    list_each (access, accesses) {
        /* An access that moves with a deeper loop is made more often, and a scattered store also has to fetch
         * its sector. */
        const NestLoop *moving = access->loop;
        while (moving->parent && access_has_stride(access, moving, 0))
            moving = moving->parent;
        int depth = moving->depth < 8 ? moving->depth : 8;
        cost += (access_cost(band, access, loop) * (access->is_write ? 3 : 2)) << (3 * depth);
    }
    return cost;
}
