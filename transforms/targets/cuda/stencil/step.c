#include "transforms/targets/cuda/stencil/step.h"

#include "ast/edit/build.h"
#include "transforms/targets/cuda/code/launch.h"
#include "transforms/targets/cuda/stencil/boxes.h"

static void tell(StmtList *out, Symbol *object, const char *method, ExprList arguments)
{
    list_add(out, stmt_method_call(object, method, arguments));
}

static Expr *narrowed_by(Expr *box, const char *method, const Guard *guard, int shift)
{
    Expr *value = expr_folded(OP_ADD, expr_copy(guard->value), expr_integer(shift, type_basic(TYPE_LONG)));
    return expr_method_call(box, method, box->type, EXPRS(expr_int(guard->axis), value));
}

/* The part of `box` where it may hold. */
static Expr *guard_narrow(const Guard *guard, Expr *box)
{
    if (!guard)
        return box;
    box = guard_narrow(guard->outer, box);
    Operator op = guard->comparison;
    if (op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_EQUAL)
        box = narrowed_by(box, "from", guard, op == OP_GREATER);
    if (op == OP_LESS || op == OP_LESS_EQUAL || op == OP_EQUAL)
        box = narrowed_by(box, "below", guard, op != OP_LESS);
    return op == OP_NOT_EQUAL ? narrowed_by(box, "without", guard, 0) : box;
}

/* Whether it holds all over `narrowed`, which guard_narrow gave; NULL if that is certain. */
static Expr *guard_holds_throughout(const Guard *guard, Symbol *narrowed)
{
    Expr *holds = NULL;
    for (; guard; guard = guard->outer) {
        if (guard->comparison != OP_NOT_EQUAL)
            continue;
        Expr *is_inside = expr_method_call(expr_name(narrowed), "has", type_basic(TYPE_BOOL),
                                           EXPRS(expr_int(guard->axis), expr_copy(guard->value)));
        holds = expr_folded(OP_AND, expr_unary(OP_NOT, is_inside), holds);
    }
    return holds;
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
        if (list_has(done, guard) || (!step->interior && step_neighbours_under(step, guard) == 0))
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

static void describe_reads(const TimeStep *step, FieldList read_anywhere, Symbol *object, StmtList *out)
{
    const Pattern *pattern = step->pattern;
    tell(out, object, "reads",
         with_strides(EXPRS(field_origin(pattern, step->source)), pattern, step->source));
    if (step->previous)
        tell(out, object, "reads_previous",
             with_strides(EXPRS(field_origin(pattern, step->previous)), pattern, step->previous));
    FieldList coefficients = step_coefficients(step);
    list_each (field, coefficients) {
        ExprList arguments = EXPRS(base_address(pattern, field->base), expr_copy(field->start),
                                   expr_labelled("radius", field_largest_radius(field)));
        tell(out, object, list_has(read_anywhere, field) ? "reads_whole_grid" : "reads_grid",
             with_strides(arguments, pattern, field));
    }
    AccessList inputs = step_other_inputs(step);
    list_each (access, inputs)
        tell(out, object, "reads_any_of", EXPRS(base_address(pattern, access->base)));
}

Symbol *step_describe(const TimeStep *step, FieldList read_anywhere, Symbol *box, StmtList *out)
{
    const Pattern *pattern = step->pattern;
    Symbol *interior = box;
    if (step->interior) {
        interior = symbol_variable("interior", type_auto());
        list_add(out, stmt_define(interior, guard_narrow(step->interior, expr_name(box))));
    }
    Symbol *object = symbol_variable("step", type_auto());
    ExprList arguments =
        EXPRS(expr_name(pattern->kernel->region), expr_name(interior), field_origin(pattern, step->target));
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
    describe_reads(step, read_anywhere, object, out);
    describe_reach(step, object, box, out);
    return object;
}
