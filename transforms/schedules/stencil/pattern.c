/* Finds the fields and offsets of a kernel in its access summary. */
#include "transforms/schedules/stencil/pattern.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "transforms/analysis/dependence/dependence.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/schedules/stencil/prepare.h"

enum { LONGEST_SHORT_LOOP = 27, FARTHEST_OFFSET = 64 };

/* ---- Loops */

int short_loop_count(const LoopShape *shape)
{
    int64_t first = 0;
    int64_t count = 0;
    bool is_constant = shape->constant_step != 0 && constant_integer(shape->first, &first) &&
                       constant_integer(loop_trip_count(shape), &count);
    return is_constant && count <= LONGEST_SHORT_LOOP && llabs(first) <= FARTHEST_OFFSET &&
                   llabs(shape->constant_step) <= FARTHEST_OFFSET
               ? (int)count
               : 0;
}

static int axis_of(const Pattern *pattern, const NestLoop *loop)
{
    for (int axis = 0; axis < pattern->rank; axis++)
        if (pattern->axes[axis] == loop)
            return axis;
    return -1;
}

static bool is_in_band(const Band *band, const NestLoop *loop)
{
    list_each (axis, band->axes)
        if (axis->loop == loop)
            return true;
    return false;
}

static bool loops_suit(const Band *band)
{
    list_each (loop, band->nest->loops) {
        bool suits = is_in_band(band, loop)
                         ? llabs(loop->shape.constant_step) == 1 && type_is_integer(loop->shape.index->type)
                         : !loop->not_counted && short_loop_count(&loop->shape) > 0;
        if (!suits)
            return false;
    }
    return band->axes.count <= MOST_AXES;
}

/* The order of the axes is that of the subscripts, whatever the order of the loops. */
static bool find_axes(Pattern *pattern, const Access *write, int64_t *centre)
{
    list_each (dimension, write->dimensions) {
        if (!dimension.subscript.is_known || dimension.subscript.terms.count > 1)
            return false;
        if (dimension.subscript.terms.count == 0)
            continue;
        NestLoop *loop = dimension.subscript.terms.items[0].loop;
        if (!is_in_band(pattern->band, loop) || axis_of(pattern, loop) >= 0)
            return false;
        centre[pattern->rank] = dimension.subscript.constant;
        pattern->axes[pattern->rank++] = loop;
    }
    return pattern->rank == pattern->band->axes.count;
}

/* ---- Accesses */

/* Adds a loop over offsets to a tap. */
static bool add_term(Tap *tap, int axis, AffineTerm term)
{
    const LoopShape *shape = &term.loop->shape;
    int64_t first = 0;
    if (llabs(term.coefficient) > FARTHEST_OFFSET || !constant_integer(shape->first, &first))
        return false;
    int one_end = (int)(term.coefficient * first);
    int other_end = (int)(term.coefficient * (first + (short_loop_count(shape) - 1) * shape->constant_step));
    tap->low[axis] += one_end < other_end ? one_end : other_end;
    tap->high[axis] += one_end < other_end ? other_end : one_end;
    Expr *index = expr_cast(expr_name(shape->index), type_basic(TYPE_INT));
    Expr *distance = expr_folded(OP_MULTIPLY, expr_int(llabs(term.coefficient)), index);
    tap->offsets[axis] =
        expr_folded(term.coefficient < 0 ? OP_SUBTRACT : OP_ADD, tap->offsets[axis], distance);
    return true;
}

static bool read_offset(const Pattern *pattern, Tap *tap, int axis, const Affine *subscript, int64_t centre)
{
    int64_t constant = subscript->constant - centre;
    if (affine_coefficient(subscript, pattern->axes[axis]) != 1 || llabs(constant) > FARTHEST_OFFSET)
        return false;
    tap->low[axis] = tap->high[axis] = (int)constant;
    tap->offsets[axis] = expr_int(constant);
    list_each (term, subscript->terms)
        if (term.loop != pattern->axes[axis] &&
            (axis_of(pattern, term.loop) >= 0 || !add_term(tap, axis, term)))
            return false;
    return true;
}

/* Describes the access as the only tap of `field`. */
static bool read_access(const Pattern *pattern, const Access *access, const int64_t *centre, Field *field)
{
    Tap *tap = NEW(Tap);
    tap->access = access;
    *field = (Field){.base = access->base, .start = expr_int(0), .type = type_unqualified(access->type)};
    if (field->type->kind == TYPE_ENUM)
        field->type = field->type->tag->integer_type;
    list_add(&field->taps, tap);
    int axis = 0;
    if (!access->base || access->is_through_table || access->is_atomic || !type_is_arithmetic(access->type))
        return false;
    list_each (dimension, access->dimensions) {
        const Affine *subscript = &dimension.subscript;
        int64_t constant = subscript->constant;
        if (!subscript->is_known || !dimension.stride)
            return false;
        if (subscript->terms.count > 0) {
            if (axis == pattern->rank || !read_offset(pattern, tap, axis, subscript, centre[axis]))
                return false;
            constant = centre[axis];
            field->strides[axis++] = dimension.stride;
        }
        Expr *fixed = expr_int(constant);
        if (subscript->invariant)
            fixed =
                expr_folded(OP_ADD, expr_cast(expr_copy(subscript->invariant), type_basic(TYPE_LONG)), fixed);
        field->start =
            expr_folded(OP_ADD, field->start, expr_folded(OP_MULTIPLY, fixed, expr_copy(dimension.stride)));
    }
    int64_t last_stride = 0;
    return axis == pattern->rank && constant_integer(field->strides[axis - 1], &last_stride) &&
           last_stride == 1;
}

static bool fields_are_same(const Pattern *pattern, const Field *a, const Field *b)
{
    for (int axis = 0; axis < pattern->rank; axis++)
        if (!expr_equal(a->strides[axis], b->strides[axis]))
            return false;
    return a->base == b->base && a->type->kind == b->type->kind && expr_equal(a->start, b->start);
}

/* The pattern's field that is the same as this one, with its tap added. */
static Field *known_field(Pattern *pattern, Field *field)
{
    uint64_t hash = hash_with((uintptr_t)field->base, expr_hash(field->start));
    for (const Filed *filed = map_filed_under(&pattern->filed_fields, hash); filed; filed = filed->next) {
        Field *known = filed->item;
        if (fields_are_same(pattern, known, field)) {
            list_add(&known->taps, field->taps.items[0]);
            return known;
        }
    }
    map_file(&pattern->filed_fields, hash, field);
    list_add(&pattern->fields, field);
    return field;
}

static bool add_access(Pattern *pattern, Access *access, const int64_t *centre)
{
    Field *field = NEW(Field);
    if (access->is_part || !read_access(pattern, access, centre, field)) {
        list_add(&pattern->others, access);
        return !access->is_write && !access->is_atomic;
    }
    field = known_field(pattern, field);
    field->is_read |= access->is_read;
    field->is_written |= access->is_write;
    return true;
}

static bool indexes_every_write(const Nest *nest, const NestLoop *loop)
{
    list_each (access, nest->accesses) {
        bool is_indexed = false;
        list_each (dimension, access->dimensions)
            is_indexed |= affine_coefficient(&dimension.subscript, loop) == 1;
        if (access->is_write && !is_indexed)
            return false;
    }
    return true;
}

/* A serial loop along a field, as in a sweep that was tuned by hand, is an axis like the others if its
 * iterations are independent. Returns what the launcher must check for that. */
static Expr *free_serial_axes(Kernel *kernel)
{
    Expr *condition = NULL;
    const Nest *nest = nest_analyse_assuming(kernel->body, kernel->assumptions);
    list_each (loop, nest->loops) {
        if (loop->not_counted || !loop->stmt->plan || loop_is_parallel(loop) ||
            short_loop_count(&loop->shape) || !indexes_every_write(nest, loop))
            continue;
        Dependence dependence = dependence_if_outermost(nest, loop);
        if (dependence.verdict != DEPENDENCE_NONE || dependence.assumes_distinct_rows ||
            (dependence.condition && !kernel_host_can_evaluate(kernel, dependence.condition)))
            continue;
        loop->stmt->plan->mode = LOOP_PARALLEL;
        condition = condition_and(condition, expr_copy(dependence.condition));
    }
    return condition;
}

static bool has_serial_loop(const Nest *nest)
{
    list_each (loop, nest->loops)
        if (loop->stmt->plan && !loop_is_parallel(loop))
            return true;
    return false;
}

const char *pattern_find(Kernel *kernel, Pattern *pattern)
{
    /* No stencil has so many axes and offsets, and preparing a body costs the square of its depth. */
    enum { DEEPEST = 16 };
    list_each (loop, kernel->nest->loops)
        if (loop->depth > DEEPEST)
            return "its loops are nested too deeply";
    *pattern = (Pattern){.kernel = kernel};
    Kernel *prepared = kernel_prepared(kernel);
    Expr *is_independent = has_serial_loop(kernel->nest) ? free_serial_axes(prepared) : NULL;
    pattern->band = band_find(prepared);
    pattern->band->condition = condition_and(pattern->band->condition, is_independent);
    const Nest *nest = pattern->band->nest;
    if (nest->opaque || !pattern->band->is_box)
        return nest->opaque ? ACCESSES_UNSEEN : BAND_IS_NO_BOX;
    if (!loops_suit(pattern->band))
        return "its loops are not up to three axes with steps of one, around short loops";

    int64_t centre[MOST_AXES] = {0};
    bool is_pattern = true;
    list_each (access, nest->accesses)
        if (is_pattern && access->is_write && pattern->rank == 0)
            is_pattern = find_axes(pattern, access, centre);
    list_each (access, nest->accesses)
        is_pattern = is_pattern && pattern->rank > 0 && add_access(pattern, access, centre);
    return is_pattern && pattern->rank > 0
               ? NULL
               : "its stores do not just fill boxes of adjacent numbers, without atomics";
}

/* ---- Questions about fields */

bool tap_is_centred(const Tap *tap)
{
    for (int axis = 0; axis < MOST_AXES; axis++)
        if (tap->low[axis] != 0 || tap->high[axis] != 0)
            return false;
    return true;
}

static bool tap_reads(const Tap *tap, const int *point)
{
    for (int axis = 0; axis < MOST_AXES; axis++)
        if (point[axis] < tap->low[axis] || point[axis] > tap->high[axis])
            return false;
    return tap->access->is_read;
}

static bool is_read_by_earlier_tap(const Field *field, int tap, const int *point)
{
    for (int earlier = 0; earlier < tap; earlier++)
        if (tap_reads(field->taps.items[earlier], point))
            return true;
    return false;
}

int field_points(const Field *field)
{
    int count = 0;
    list_each (tap, field->taps) {
        int at[MOST_AXES];
        for (at[0] = tap->low[0]; at[0] <= tap->high[0]; at[0]++)
            for (at[1] = tap->low[1]; at[1] <= tap->high[1]; at[1]++)
                for (at[2] = tap->low[2]; at[2] <= tap->high[2]; at[2]++)
                    count += tap->access->is_read && !is_read_by_earlier_tap(field, tap_index, at);
    }
    return count;
}

int field_radius(const Field *field, int axis)
{
    int radius = 0;
    list_each (tap, field->taps) {
        int farthest = -tap->low[axis] > tap->high[axis] ? -tap->low[axis] : tap->high[axis];
        radius = farthest > radius ? farthest : radius;
    }
    return radius;
}

int field_largest_radius(const Field *field)
{
    int radius = 0;
    for (int axis = 0; axis < MOST_AXES; axis++)
        radius = field_radius(field, axis) > radius ? field_radius(field, axis) : radius;
    return radius;
}

const char *field_name(const Field *field)
{
    return expr_spelling(field->base);
}

/* ---- For the launcher */

Expr *as_mark(const Expr *value)
{
    Interval values = interval_of_expr(value);
    if (interval_within(values, (Interval){-MOST_TRIPS, MOST_TRIPS}) &&
        interval_within(interval_of_expr(expr_unconverted(value)), values))
        return expr_copy(value);
    Expr *mark = expr_instantiate(expr_intrinsic(INTRINSIC_MARK, NULL),
                                  EXPRS(expr_type(type_unqualified(value->type))));
    return expr_invoke(mark, type_basic(TYPE_LONG), EXPRS(expr_copy(value)));
}

bool host_can_always_evaluate(const Pattern *pattern, Expr *expr)
{
    return kernel_host_can_evaluate(pattern->kernel, expr) && !expr_may_trap(expr);
}

Expr *base_address(const Pattern *pattern, const Expr *base)
{
    Expr *address = base ? expr_decayed(expr_copy(base)) : NULL;
    bool is_known =
        address && address->type->kind == TYPE_POINTER && kernel_host_can_evaluate(pattern->kernel, address);
    return is_known ? address : NULL;
}

bool field_is_known_to_host(const Pattern *pattern, const Field *field)
{
    for (int axis = 0; axis < pattern->rank; axis++)
        if (!kernel_host_can_evaluate(pattern->kernel, field->strides[axis]))
            return false;
    return base_address(pattern, field->base) && kernel_host_can_evaluate(pattern->kernel, field->start);
}
