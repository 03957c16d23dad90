/* The values that a loop's index takes. The best of three descriptions that can be had:
 *
 *     first <= index < bound                  both ends are numbers that the condition compares as they are
 *     index = first + step * k, k < count     any steady loop with a constant step
 *     index < bound                           any value that passes the condition
 */
#include <stdlib.h>

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/trace/trace.h"

typedef struct {
    Trace *trace;
    Loop *loop;
    const LoopShape *shape;
    Poly start, end, step;
    int64_t constant_step; /* steady or not; 0 if it is no constant */
    int direction;         /* 1 or -1 */
    bool is_strict;
} Course;

typedef bool Judge(Trace *trace, Poly value, Interval wanted);

static bool is_unchanged(const Trace *trace, Expr *expr)
{
    SymbolList variables = expr_free_variables(expr);
    list_each (variable, variables)
        if (set_has(trace->changes.variables, variable) &&
            (type_is_scalar(variable->type) || map_get(&trace->is_declared, variable)))
            return false;
    return true;
}

/* The side of the condition that is not the index: in the tree, so that its reads are recorded as those. */
static Value trace_bound(Trace *trace, const Stmt *stmt, const LoopShape *shape)
{
    const Expr *test = expr_unconverted(stmt->value);
    Expr *bound = expr_mentions(test->left, shape->index) ? test->right : test->left;
    Value value = trace_expr(trace, bound);
    if (type_is_floating(bound->type) && shape->bound->kind == EXPR_INTEGER)
        return trace_expr(trace, shape->bound);
    if (type_is_floating(bound->type))
        return derived_value(trace, shape->bound, value_varies(value));
    if (type_is_integer(bound->type))
        value.number = integer_conversion(trace, value.number, bound->type, shape->bound->type);
    return value;
}

/* The elements from one pointer to another, where they differ only in their last subscripts. */
static Poly pointer_distance(Trace *trace, Address from, Address to)
{
    bool is_alike = from.base == to.base && from.steps.count == to.steps.count;
    for (int i = 0; is_alike && i < from.steps.count; i++) {
        const AddressStep *a = &from.steps.items[i];
        const AddressStep *b = &to.steps.items[i];
        is_alike = a->kind == b->kind && poly_equal(a->stride, b->stride) &&
                   (i == from.steps.count - 1 || poly_equal(a->subscript, b->subscript));
    }
    if (!is_alike)
        return unknown_value(trace, type_basic(TYPE_LONG), enclosing_loops(trace)).number;
    return poly_subtract(list_last(to.steps).subscript, list_last(from.steps).subscript);
}

/* ---- The ends */

/* Whether it must reach its end in few enough steps to tell how far that is. */
static bool stays_near(const Course *course)
{
    return !course->loop->nest_loop.not_counted && course->shape->constant_step != 0 &&
           llabs(course->constant_step) <= LONGEST_SHORT_STEP;
}

static Poly exact_end(const Course *course, Poly value, Type *type)
{
    enum { NO_MODULUS = 16 };
    Trace *trace = course->trace;
    const NestLoop *loop = &course->loop->nest_loop;
    /* As an atom, n - 1 would lose its tie to the n in subscripts and guards. Those of a nest in 32 bits
     * mostly need a test anyway. */
    if (integer_is_modular(type) && type_size(type) == 4 &&
        (loop->parent || stmt_holds_loop(loop->stmt->body)) && poly_is_invariant(value) &&
        integer_assume(trace, value, interval_as_held(type)))
        return value;
    return integer_unwrapped(trace, integer_is_modular(type) ? integer_exact(trace, value, type) : value,
                             NO_MODULUS);
}

/* Makes the ends exact. Returns true if the lower one is so small that the other must lie below 2^63. */
static bool settle_ends(Course *course)
{
    const Wide quarter = (Wide)1 << 62;
    bool is_up = course->direction > 0;
    Poly *low = is_up ? &course->start : &course->end;
    Poly *high = is_up ? &course->end : &course->start;
    Type *high_type = is_up ? course->shape->bound->type : course->shape->index->type;
    *low = exact_end(course, *low, is_up ? course->shape->index->type : course->shape->bound->type);
    /* A negative start that is seen as unsigned may well come down to its bound. */
    bool keeps_sign =
        type_is_unsigned(course->shape->seen_as) == type_is_unsigned(course->shape->index->type);
    bool is_small = stays_near(course) && (is_up || keeps_sign) &&
                    integer_fits(course->trace, *low, (Interval){0, quarter});
    /* No other number in that interval has the same low bits. */
    if (!is_small || type_size(high_type) != 8 ||
        !integer_fits(course->trace, *high, (Interval){-2 * quarter - quarter / 2, 3 * quarter}))
        *high = exact_end(course, *high, high_type);
    return is_small;
}

static bool ends_are_plain(const Course *course, Judge *judge)
{
    const LoopShape *shape = course->shape;
    Interval plain = interval_intersect(shape_plain_values(shape), interval_as_held(shape->index->type));
    Interval bounds =
        interval_intersect(interval_of_type(shape->bound->type), interval_as_held(shape->bound->type));
    /* What its type says of a value needs no proof. */
    return (interval_within(interval_as_held(shape->index->type), plain) ||
            judge(course->trace, course->start, plain)) &&
           (interval_within(interval_as_held(shape->bound->type), bounds) ||
            judge(course->trace, course->end, bounds));
}

/* Whether it is steady with the values that it has here. */
static bool ends_before_it_wraps(const Course *course, Judge *judge)
{
    const LoopShape *shape = course->shape;
    Interval plain = interval_intersect(shape_plain_values(shape), interval_as_held(shape->index->type));
    Interval positive = {0, INTERVAL_LIMIT};
    if (shape->comparison == OP_NOT_EQUAL)
        return llabs(course->constant_step) == 1 &&
               judge(course->trace, poly_scaled(poly_subtract(course->end, course->start), course->direction),
                     positive) &&
               judge(course->trace, course->end, plain);
    Poly beyond = poly_plus(poly_add(course->end, course->step), course->is_strict ? -course->direction : 0);
    return judge(course->trace, poly_plus(poly_scaled(course->step, course->direction), -1), positive) &&
           judge(course->trace, beyond,
                 course->direction > 0 ? (Interval){-INTERVAL_LIMIT, plain.high}
                                       : (Interval){plain.low, INTERVAL_LIMIT});
}

static bool runs_between_ends(const Course *course, Judge *judge)
{
    const LoopShape *shape = course->shape;
    return type_size(shape->index->type) <= 8 && type_size(shape->bound->type) <= 8 &&
           (shape->is_steady || ends_before_it_wraps(course, judge)) && ends_are_plain(course, judge);
}

/* ---- The three descriptions */

static Atom *new_index(const Course *course, LoopSet varies)
{
    Atom *index = course->loop->index = atom_new(&course->trace->summary->atoms, varies);
    index->loop = course->shape->index->type->kind == TYPE_POINTER ? NULL : &course->loop->nest_loop;
    course->loop->start = course->start;
    course->loop->step = course->step;
    return index;
}

static void run_between_ends(const Course *course, LoopSet varies)
{
    Trace *trace = course->trace;
    int64_t stride = llabs(course->constant_step);
    Atom *counter = stride > 1 ? atom_new(&trace->summary->atoms, varies) : NULL;
    Atom *atom = new_index(course, varies);
    atom->is_determined = stride != 0;
    Interval start = poly_interval(course->start);
    Interval end =
        interval_add(poly_interval(course->end), interval_point(-course->direction * course->is_strict));
    atom->values = course->direction > 0 ? (Interval){start.low, end.high} : (Interval){end.low, start.high};
    if (stays_near(course)) {
        Interval way = interval_multiply(interval_point(course->constant_step), (Interval){0, MOST_TRIPS});
        Interval back = interval_multiply(way, interval_point(-1));
        atom->values = interval_intersect(
            atom->values, interval_intersect(interval_add(start, way), interval_add(end, back)));
    }
    const Type *type = course->shape->index->type;
    if (type_is_integer(type) && !(type_is_unsigned(type) && type_size(type) == 8))
        atom->values = interval_intersect(atom->values, interval_of_type(type));

    Poly done = poly_scaled(poly_subtract(poly_atom(atom), course->start), course->direction);
    Poly left = poly_plus(poly_scaled(poly_subtract(course->end, poly_atom(atom)), course->direction),
                          -course->is_strict);
    Domain domain = domain_where(domain_where(trace->path.domain, done), left);
    if (counter) {
        counter->is_determined = true;
        domain = domain_where_zero(domain, poly_subtract(done, poly_scaled(poly_atom(counter), stride)));
    }
    trace->path.domain = domain;
    int64_t length;
    if (!poly_is_constant(poly_add(done, left), &length)) {
        list_add(&course->loop->slack, done);
        list_add(&course->loop->slack, left);
    }
}

/* Puts the end where the count says. Returns false if that is not known before the nest. */
static bool end_by_count(Course *course, LoopSet varies)
{
    if (course->shape->constant_step == 0 || course->loop->nest_loop.not_counted)
        return false;
    Poly count = derived_value(course->trace, loop_trip_count(course->shape), varies).number;
    if (!poly_is_invariant(count))
        return false;
    course->end = poly_add(course->start, poly_scaled(poly_plus(count, -1), course->constant_step));
    course->is_strict = false;
    return true;
}

static void take_any_value(const Course *course, LoopSet varies, Value bound)
{
    Trace *trace = course->trace;
    const LoopShape *shape = course->shape;
    Atom *atom = new_index(course, varies);
    atom_set_type(atom, shape->index->type);
    course->loop->may_wrap = !shape->is_steady;
    if (!shape->floating_bound) {
        Poly seen = integer_conversion(trace, poly_atom(atom), shape->index->type, shape->seen_as);
        Value index = {.number = integer_conversion(trace, seen, shape->seen_as, shape->bound->type)};
        trace->path.domain =
            trace_comparison(trace, shape->comparison, shape->bound->type, index, bound).holds;
    }
    trace->path.domain = domain_approximate(trace->path.domain);
}

static bool find_ends(Course *course, LoopSet header_varies)
{
    if ((settle_ends(course) && type_size(course->shape->index->type) <= 8 &&
         type_size(course->shape->bound->type) <= 8) ||
        runs_between_ends(course, integer_fits))
        return true;
    if (integer_is_eager(course->trace) && runs_between_ends(course, integer_assume))
        return true;
    return end_by_count(course, header_varies) || runs_between_ends(course, integer_assume);
}

void trace_index(Trace *trace, Loop *loop, const LoopShape *shape, Value first)
{
    NestLoop *inner = &loop->nest_loop;
    Value bound = trace_bound(trace, inner->stmt, shape);
    Value step = trace_expr(trace, shape->step);
    inner->is_rectangular = !inner->not_counted && value_is_invariant(first) && value_is_invariant(bound) &&
                            value_is_invariant(step) && is_unchanged(trace, shape->first) &&
                            is_unchanged(trace, shape->bound) && is_unchanged(trace, shape->step);
    Course course = {trace, loop, shape, first.number, bound.number, step.number, 0, 0, false};
    if (!poly_is_constant(course.step, &course.constant_step))
        course.constant_step = 0;
    course.is_strict = shape->comparison != OP_LESS_EQUAL && shape->comparison != OP_GREATER_EQUAL;
    course.direction = shape_counts_up(shape) ? 1 : -1;
    if (shape->comparison == OP_NOT_EQUAL)
        course.direction = course.constant_step < 0 ? -1 : 1;

    LoopSet varies = loop_bit(inner) | value_varies(first);
    if (first.address.base) {
        course.start = (Poly){0};
        course.end = pointer_distance(trace, first.address, bound.address);
        run_between_ends(&course, varies);
        bind(trace, shape->index, (Value){.address = address_moved(first.address, poly_atom(loop->index))});
    } else {
        if (find_ends(&course, value_varies(first) | value_varies(bound)))
            run_between_ends(&course, varies);
        else
            take_any_value(&course, varies, bound);
        bind(trace, shape->index, (Value){.number = poly_atom(loop->index)});
    }
    if (inner->not_counted)
        trace->path.domain = domain_approximate(trace->path.domain);
}
