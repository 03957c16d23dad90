/* Casts a stencil's fields in their parts. */
#include "transforms/schedules/stencil/step.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "runtime/include/acc2cuda/constants.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/linear.h"
#include "transforms/optimise/time_levels.h"
#include "transforms/program/program.h"
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/stencil/edges.h"

/* ---- The parts */

/* Strides that are not constants are compared at launch. */
static bool is_like_target(const TimeStep *step, const Field *field)
{
    for (int axis = 0; axis < step->pattern->rank; axis++) {
        int64_t own = 0;
        int64_t other = 0;
        if (constant_integer(field->strides[axis], &own) &&
            constant_integer(step->target->strides[axis], &other) && own != other)
            return false;
    }
    return field != step->target && field->type->kind == step->target->type->kind &&
           field_is_known_to_host(step->pattern, field);
}

static const char *find_target(TimeStep *step)
{
    list_each (field, step->pattern->fields) {
        if (field->is_written && step->target && string_equal(field_name(step->target), field_name(field)))
            return string_format("it writes more than one part of '%s'", field_name(field));
        if (field->is_written && step->target)
            return string_format("it writes both '%s' and '%s'", field_name(step->target), field_name(field));
        if (field->is_written)
            step->target = field;
    }
    const Field *target = step->target;
    if (!type_suits_levels(target->type))
        return string_format("the elements of '%s' are not float, double or integers of up to 8 bytes",
                             field_name(target));
    if (!field_is_known_to_host(step->pattern, target))
        return string_format("only the device knows where '%s' lies", field_name(target));
    if (field_largest_radius(target) > 0)
        return string_format("it uses '%s', which it writes, at more than one point", field_name(target));
    return NULL;
}

static bool takes_target(const TimeStep *step, const TimeLevels *levels, const Field *field)
{
    const Expr *target = step->target->base;
    return may_trade_places(levels, field->base, target) || is_copied_to(levels, target, field->base) ||
           is_swept_alike(levels, field->base, target);
}

static Field *likeliest_source(const TimeStep *step, const TimeLevels *levels)
{
    enum { STRONG_SIGN = 1000 }; /* more than any count of points */
    Field *best = NULL;
    int best_score = 0;
    list_each (field, step->pattern->fields) {
        if (!is_like_target(step, field) || field_largest_radius(field) == 0)
            continue;
        int score = field_points(field) + (takes_target(step, levels, field) ? STRONG_SIGN : 0);
        if (score > best_score) {
            best = field;
            best_score = score;
        }
    }
    return best;
}

/* It lies at a place in its array that depends on more than the array's shape, as u[t % 3] does. */
static bool moves(const TimeStep *step, const Field *field)
{
    SymbolList variables = expr_free_variables(field->start);
    list_each (variable, variables) {
        bool is_extent = false;
        for (int axis = 0; axis < step->pattern->rank; axis++)
            is_extent |= expr_mentions(field->strides[axis], variable);
        if (!is_extent)
            return true;
    }
    return false;
}

static Field *likeliest_previous(const TimeStep *step, const TimeLevels *levels)
{
    const Expr *source = step->source->base;
    list_each (field, step->pattern->fields)
        if (is_like_target(step, field) && field_largest_radius(field) == 0 &&
            (field->base != source || moves(step, field) == moves(step, step->source)) &&
            (may_trade_places(levels, field->base, source) || is_copied_to(levels, source, field->base) ||
             (is_swept_into(levels, field->base, source) && is_swept_into(levels, NULL, field->base))))
            return field;
    return NULL;
}

/* ---- What becomes of the target's old value */

typedef struct {
    const TimeStep *step;
    Symbol *value;
    Map copies; /* an access's Expr -> the name that stands for it */
} StandIn;

static bool is_target(const TimeStep *step, const Expr *expr)
{
    list_each (tap, step->target->taps)
        if (tap->access->expr == expr)
            return true;
    return false;
}

static bool stand_in(Expr **slot, void *context)
{
    StandIn *trial = context;
    if (!is_target(trial->step, *slot))
        return true;
    Expr *name = expr_name(trial->value);
    map_put(&trial->copies, name, *slot);
    *slot = name;
    return false;
}

static bool stand_down(Expr **slot, void *context)
{
    Expr *original = map_get(&((StandIn *)context)->copies, *slot);
    if (original)
        *slot = original;
    return !original;
}

static bool is_loop_around_write(Stmt *stmt, void *write)
{
    list_each (tap, ((const Field *)write)->taps)
        if (stmt_is_loop(stmt) && tap->access->is_write && access_is_in(tap->access, stmt))
            return true;
    return false;
}

/* The one condition under which all the writes are made, if it marks out a box. */
static const Guard *guard_of_writes(const TimeStep *step, Stmt *body)
{
    const Guard *common = NULL;
    list_each (tap, step->target->taps) {
        const Guard *guard = map_get(&step->guards, tap->access->expr);
        if (!guard || (common && guard != common))
            return NULL;
        common = guard;
    }
    return guard_is_exact(common) && !stmt_any(body, is_loop_around_write, step->target) ? common : NULL;
}

/* Asks the analysis of scalars, with a variable in the element's place for the moment. */
static bool uses_old_value(TimeStep *step)
{
    Stmt **body = &step->pattern->band->innermost->stmt->body;
    step->interior = guard_of_writes(step, *body);
    StandIn trial = {.step = step, .value = symbol_variable("next", step->target->type)};
    walk_stmt(body, &(Visitor){.expr = stand_in, .context = &trial});
    bool is_used = scalar_is_read_first(*body, trial.value) ||
                   (!step->interior && !scalar_is_always_written(*body, trial.value));
    walk_stmt(body, &(Visitor){.expr = stand_down, .context = &trial});
    return is_used;
}

int step_neighbours_under(const TimeStep *step, const Guard *guard)
{
    int count = 0;
    list_each (tap, step->source->taps)
        count += !tap_is_centred(tap) && map_get(&step->guards, tap->access->expr) == guard;
    return count;
}

static const Guard *guard_of_core(const TimeStep *step)
{
    const Guard *busiest = NULL;
    list_each (tap, step->source->taps) {
        const Guard *guard = map_get(&step->guards, tap->access->expr);
        if (step_neighbours_under(step, guard) > step_neighbours_under(step, busiest))
            busiest = guard;
    }
    const Guard *core = guard_join(step->interior, busiest);
    list_each (tap, step->source->taps)
        if (!tap_is_centred(tap))
            core = guard_join(core, map_get(&step->guards, tap->access->expr));
    return core;
}

/* ---- Everything else that it reads */

static bool is_level(const TimeStep *step, const Field *field)
{
    return field == step->target || field == step->source || field == step->previous;
}

FieldList step_coefficients(const TimeStep *step)
{
    FieldList coefficients = {0};
    list_each (field, step->pattern->fields)
        if (!is_level(step, field) && is_like_target(step, field) &&
            coefficients.count < ACC2CUDA_STENCIL_COEFFICIENTS)
            list_add(&coefficients, field);
    return coefficients;
}

/* A table that is passed by value is not in memory. */
AccessList step_other_inputs(const TimeStep *step)
{
    AccessList all = {0};
    FieldList coefficients = step_coefficients(step);
    list_each (access, step->pattern->others)
        list_add(&all, access);
    list_each (field, step->pattern->fields)
        if (!is_level(step, field) && !list_has(coefficients, field))
            list_add(&all, (Access *)field->taps.items[0]->access);
    AccessList inputs = {0};
    ExprList bases = {0};
    list_each (access, all) {
        if (!lvalue_variable(access->expr) &&
            (!access->base || access->is_through_table || !list_has(bases, access->base)))
            list_add(&inputs, access);
        list_add(&bases, access->base);
    }
    return inputs;
}

/* Whether the tap lies before its row or plane begins, or after it ends, where the index is `edge`. */
static bool leaves_row(const Field *field, const Tap *tap, int axis, Expr *edge)
{
    int64_t place = 0;
    if (constant_integer(edge, &place) && place + tap->low[axis] < 0)
        return true;
    Expr *length = expr_binary(OP_MULTIPLY, expr_binary(OP_ADD, expr_copy(edge), expr_int(1)),
                               expr_copy(field->strides[axis]));
    return tap->high[axis] > 0 && differ_by_constant(length, field->strides[axis - 1], &place) && place == 0;
}

/* At an edge, a fixed subscript that is not near the point looks like one in another field or another row. */
static bool reads_across_grid(const TimeStep *step, const Field *field, const Tap *tap)
{
    const Guard *guard = map_get(&step->guards, tap->access->expr);
    if (!is_level(step, field))
        return guard_is_face(guard);
    int64_t start = 0;
    if (!tap->access->is_recovered || !constant_integer(field->start, &start) || start != 0)
        return false;
    for (; guard; guard = guard->outer) {
        if (guard->axis <= 0)
            continue;
        Expr *edge = index_pinned_by(&step->pattern->axes[guard->axis]->shape, guard->test, guard->truth);
        if (edge && leaves_row(field, tap, guard->axis, edge))
            return true;
    }
    return false;
}

static const char *check_inputs(const TimeStep *step)
{
    list_each (field, step->pattern->fields)
        list_each (tap, field->taps)
            if (field->base == step->source->base && reads_across_grid(step, field, tap))
                return string_format("at an edge it reads '%s' far from the point", field_name(field));
    list_each (field, step->pattern->fields)
        if (step->pattern->rank == 1 && !is_level(step, field) && field->base == step->source->base)
            return string_format("'%s' is not at a fixed distance from the point",
                                 expr_spelling(field->taps.items[0]->access->expr));
    AccessList inputs = step_other_inputs(step);
    list_each (access, inputs) {
        if (access->is_through_table || !base_address(step->pattern, access->base))
            return string_format("only the device knows where '%s' lies", expr_spelling(access->expr));
        if (access->base == step->source->base || access->base == step->target->base)
            return string_format("'%s' is not at a fixed distance from the point",
                                 expr_spelling(access->expr));
    }
    return inputs.count + ACC2CUDA_STENCIL_COEFFICIENTS > ACC2CUDA_STENCIL_INPUTS ? "it reads too many arrays"
                                                                                  : NULL;
}

const char *step_find(const Pattern *pattern, TimeStep *step)
{
    const TimeLevels *levels = pattern->kernel->program->time_levels;
    *step = (TimeStep){.pattern = pattern, .guards = guards_find(pattern)};
    const char *why_not = find_target(step);
    if (why_not)
        return why_not;
    step->source = likeliest_source(step, levels);
    if (!step->source)
        return string_format("it reads no neighbours in an array of the type and shape of '%s'",
                             field_name(step->target));
    if (!takes_target(step, levels, step->source) && is_swept_into(levels, step->target->base, NULL))
        return string_format("what it writes to '%s' goes on to a different stencil",
                             field_name(step->target));
    step->previous = uses_old_value(step) ? step->target : likeliest_previous(step, levels);
    step->core = guard_of_core(step);
    step->is_copied_back = is_copied_to(levels, step->target->base, step->source->base);
    return check_inputs(step);
}
