/* Casts a stencil's grids in their parts, and describes them to the runtime. */
#include "transforms/schedules/stencil/step.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/schedules/aliasing.h"

/* As in acc2cuda/stencil/steps.h and pass.h. */
enum { MOST_INPUTS = 32, MOST_COEFFICIENTS = 8 };

/* ---- The parts */

/* Strides that are not constants are compared at launch. */
static bool is_like_target(const TimeStep *step, const Field *grid)
{
    for (int axis = 0; axis < step->pattern->rank; axis++) {
        int64_t own = 0;
        int64_t other = 0;
        if (constant_integer(grid->strides[axis], &own) &&
            constant_integer(step->target->strides[axis], &other) && own != other)
            return false;
    }
    return grid != step->target && grid->type->kind == step->target->type->kind &&
           grid_is_known_to_host(step->pattern, grid);
}

static const char *find_target(TimeStep *step)
{
    list_each (grid, step->pattern->grids) {
        if (grid->is_written && step->target)
            return string_format("it writes both '%s' and '%s'", grid_name(step->target), grid_name(grid));
        if (grid->is_written)
            step->target = grid;
    }
    const Field *target = step->target;
    if (target->type->kind != TYPE_FLOAT && target->type->kind != TYPE_DOUBLE)
        return string_format("the elements of '%s' are neither float nor double", grid_name(target));
    if (!grid_is_known_to_host(step->pattern, target))
        return string_format("only the device knows where '%s' lies", grid_name(target));
    if (grid_largest_radius(target) > 0)
        return string_format("it uses '%s', which it writes, at more than one point", grid_name(target));
    return NULL;
}

static bool takes_target(const TimeStep *step, const Kinship *kinship, const Field *grid)
{
    const Expr *target = step->target->base;
    return may_trade_places(kinship, grid->base, target) || is_copied_to(kinship, target, grid->base) ||
           is_swept_alike(kinship, grid->base, target);
}

static Field *likeliest_source(const TimeStep *step, const Kinship *kinship)
{
    enum { STRONG_SIGN = 1000 }; /* more than any count of points */
    Field *best = NULL;
    int best_score = 0;
    list_each (grid, step->pattern->grids) {
        if (!is_like_target(step, grid) || grid_largest_radius(grid) == 0)
            continue;
        int score = grid_points(grid) + (takes_target(step, kinship, grid) ? STRONG_SIGN : 0);
        if (score > best_score) {
            best = grid;
            best_score = score;
        }
    }
    return best;
}

/* It lies at a place in its array that depends on more than the array's shape, as u[t % 3] does. */
static bool moves(const TimeStep *step, const Field *grid)
{
    SymbolList variables = expr_free_variables(grid->start);
    list_each (variable, variables) {
        bool is_extent = false;
        for (int axis = 0; axis < step->pattern->rank; axis++)
            is_extent |= expr_mentions(grid->strides[axis], variable);
        if (!is_extent)
            return true;
    }
    return false;
}

static Field *likeliest_previous(const TimeStep *step, const Kinship *kinship)
{
    const Expr *source = step->source->base;
    list_each (grid, step->pattern->grids)
        if (is_like_target(step, grid) && grid_largest_radius(grid) == 0 &&
            (grid->base != source || moves(step, grid) == moves(step, step->source)) &&
            (may_trade_places(kinship, grid->base, source) || is_copied_to(kinship, source, grid->base) ||
             (is_swept_into(kinship, grid->base, source) && is_swept_into(kinship, NULL, grid->base))))
            return grid;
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

static int neighbours_under(const TimeStep *step, const Guard *guard)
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
        if (neighbours_under(step, guard) > neighbours_under(step, busiest))
            busiest = guard;
    }
    const Guard *core = guard_join(step->interior, busiest);
    list_each (tap, step->source->taps)
        if (!tap_is_centred(tap))
            core = guard_join(core, map_get(&step->guards, tap->access->expr));
    return core;
}

/* ---- Everything else that it reads */

static bool is_level(const TimeStep *step, const Field *grid)
{
    return grid == step->target || grid == step->source || grid == step->previous;
}

FieldList step_coefficients(const TimeStep *step)
{
    FieldList coefficients = {0};
    list_each (grid, step->pattern->grids)
        if (!is_level(step, grid) && is_like_target(step, grid) && coefficients.count < MOST_COEFFICIENTS)
            list_add(&coefficients, grid);
    return coefficients;
}

/* The accesses that are neither to a level nor to a coefficient grid, one for each base. A table that is
 * passed by value is not in memory. */
static AccessList other_inputs(const TimeStep *step)
{
    AccessList all = {0};
    FieldList coefficients = step_coefficients(step);
    list_each (access, step->pattern->others)
        list_add(&all, access);
    list_each (grid, step->pattern->grids)
        if (!is_level(step, grid) && !list_has(coefficients, grid))
            list_add(&all, (Access *)grid->taps.items[0]->access);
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

static const char *check_inputs(const TimeStep *step)
{
    list_each (grid, step->pattern->grids)
        if (step->pattern->rank == 1 && !is_level(step, grid) && grid->base == step->source->base)
            return string_format("'%s' is not at a fixed distance from the point",
                                 expr_spelling(grid->taps.items[0]->access->expr));
    AccessList inputs = other_inputs(step);
    list_each (access, inputs) {
        if (access->is_through_table || !base_address(step->pattern, access->base))
            return string_format("only the device knows where '%s' lies", expr_spelling(access->expr));
        if (access->base == step->source->base || access->base == step->target->base)
            return string_format("'%s' is not at a fixed distance from the point",
                                 expr_spelling(access->expr));
    }
    return inputs.count + MOST_COEFFICIENTS > MOST_INPUTS ? "it reads too many arrays" : NULL;
}

const char *step_find(const Pattern *pattern, const Kinship *kinship, TimeStep *step)
{
    *step = (TimeStep){.pattern = pattern, .guards = guards_find(pattern)};
    const char *why_not = find_target(step);
    if (why_not)
        return why_not;
    step->source = likeliest_source(step, kinship);
    if (!step->source)
        return string_format("it reads no neighbours in an array of the type and shape of '%s'",
                             grid_name(step->target));
    if (!takes_target(step, kinship, step->source) && is_swept_into(kinship, step->target->base, NULL))
        return string_format("what it writes to '%s' goes on to a different stencil",
                             grid_name(step->target));
    step->previous = uses_old_value(step) ? step->target : likeliest_previous(step, kinship);
    step->core = guard_of_core(step);
    step->is_copied_back = is_copied_to(kinship, step->target->base, step->source->base);
    return check_inputs(step);
}

/* ---- The description */

static void tell(StmtList *out, Symbol *object, const char *method, ExprList arguments)
{
    list_add(out, stmt_expression(expr_method_call(expr_name(object), method, NULL, arguments)));
}

static bool has_guard(const TimeStep *step, const Tap *tap, const Guard *guard)
{
    return map_get(&step->guards, tap->access->expr) == guard;
}

/* One call for each condition that reads of the source stand under. */
static void describe_reach(const TimeStep *step, Symbol *object, Symbol *box, StmtList *out)
{
    LIST(const Guard *) done = {0};
    list_each (first, step->source->taps) {
        const Guard *guard = map_get(&step->guards, first->access->expr);
        if (list_has(done, guard) || (!step->interior && neighbours_under(step, guard) == 0))
            continue;
        list_add(&done, guard);
        ExprList arguments = EXPRS(guard_narrow(guard, expr_name(box)));
        for (int axis = 0; axis < step->pattern->rank; axis++) {
            int low = 0;
            int high = 0;
            list_each (tap, step->source->taps) {
                low = has_guard(step, tap, guard) && tap->low[axis] < low ? tap->low[axis] : low;
                high = has_guard(step, tap, guard) && tap->high[axis] > high ? tap->high[axis] : high;
            }
            list_add(&arguments, expr_int(low));
            list_add(&arguments, expr_int(high));
        }
        tell(out, object, "reaches", arguments);
    }
}

static void describe_reads(const TimeStep *step, Symbol *object, StmtList *out)
{
    const Pattern *pattern = step->pattern;
    tell(out, object, "reads",
         with_strides(EXPRS(grid_origin(pattern, step->source)), pattern, step->source));
    if (step->previous)
        tell(out, object, "reads_previous",
             with_strides(EXPRS(grid_origin(pattern, step->previous)), pattern, step->previous));
    FieldList coefficients = step_coefficients(step);
    list_each (grid, coefficients) {
        ExprList arguments = EXPRS(base_address(pattern, grid->base), expr_copy(grid->start),
                                   expr_int(grid_largest_radius(grid)));
        tell(out, object, "reads_grid", with_strides(arguments, pattern, grid));
    }
    AccessList inputs = other_inputs(step);
    list_each (access, inputs)
        tell(out, object, "reads_any_of", EXPRS(base_address(pattern, access->base)));
}

Symbol *step_describe(const TimeStep *step, Symbol *box, StmtList *out)
{
    const Pattern *pattern = step->pattern;
    Symbol *interior = box;
    if (step->interior) {
        interior = symbol_variable("interior", type_auto());
        list_add(out, stmt_define(interior, guard_narrow(step->interior, expr_name(box))));
    }
    Symbol *object = symbol_variable("step", type_auto());
    ExprList arguments =
        EXPRS(expr_name(pattern->kernel->region), expr_name(interior), grid_origin(pattern, step->target));
    list_add(out, stmt_define(object, stencil_call("step", NO_EXPRS, object->type,
                                                   with_strides(arguments, pattern, step->target))));
    Expr *is_box = guard_holds_throughout(step->interior, interior);
    if (is_box)
        tell(out, object, "assumes", EXPRS(is_box));
    if (step->core != step->interior) {
        Symbol *core = symbol_variable("core", type_auto());
        list_add(out, stmt_define(core, guard_narrow(step->core, expr_name(box))));
        tell(out, object, "has_core", EXPRS(expr_name(core), guard_holds_throughout(step->core, core)));
    }
    describe_reads(step, object, out);
    describe_reach(step, object, box, out);
    return object;
}
