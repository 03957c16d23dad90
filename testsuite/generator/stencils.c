/* Stencil time loops, and near misses of them.
 * Their sums round, but every factor is a power of two, so a fused multiply-add gives the same bits. */
#include "testsuite/generator/program.h"

typedef enum { STEP_SWAP, STEP_THERE_AND_BACK, STEP_COPY_BACK, STEP_THREE_LEVELS } Stepping;
typedef enum { EDGE_BY_BOUNDS, EDGE_BY_IF, EDGE_BY_CONTINUE, EDGE_CLAMPED, EDGE_PERIODIC } Edge;

typedef struct {
    int offset[MOST_RANK];
    const char *weight;
} Point;

typedef struct {
    Object *grids[3], *residual;
    int rank, radius;
    Stepping stepping;
    Edge edge;
    RegionKind kind;
    bool is_one_region, is_in_place, has_serial_axis;
    LIST(Point) points;
    const char *divisor;
} Stencil;

static void choose_points(Stencil *stencil)
{
    bool is_divided = rarely(25);
    const char *suffix = stencil->grids[0]->type == &float_type ? "f" : "";
    for (int i = 0; i < 2 * stencil->rank + 2; i++) {
        Point point = {.weight =
                           is_divided
                               ? ""
                               : string_format("%s%s * ", text_of("0.25", "0.125", "0.5", "-0.125"), suffix)};
        if (i < 2 * stencil->rank)
            point.offset[i / 2] = (i % 2 ? 1 : -1) * (chance(30) ? 1 : stencil->radius);
        for (int axis = 0; i == 2 * stencil->rank + 1 && axis < stencil->rank; axis++)
            point.offset[axis] = number_of(0, 1, -1);
        if (i == 0 || chance(i < 2 * stencil->rank ? 90 : 45))
            list_add(&stencil->points, point);
    }
    stencil->divisor = is_divided ? literal(stencil->points.count + 1).text : NULL;
}

static Value moved(const Stencil *stencil, Value position, int offset, int extent)
{
    Value inside = known_within(plus(position, offset), 0, extent - 1);
    if (offset == 0 || stencil->edge < EDGE_CLAMPED)
        return inside;
    if (stencil->edge == EDGE_PERIODIC)
        return divided(plus(position, extent + offset), '%', literal(extent));
    return offset < 0
               ? selected(compared(position, ">=", literal(-offset)), inside, literal(0))
               : selected(compared(position, "<", literal(extent - offset)), inside, literal(extent - 1));
}

/* Opens the loops over all but `margin` points at each end, and sets their positions. */
static void open_grid(const Stencil *stencil, int margin, Value *point)
{
    for (int axis = 0; axis < stencil->rank; axis++) {
        int high = stencil->grids[0]->extent[axis] - margin;
        LoopRequest request = {margin,
                               high,
                               ITERATIONS_INDEPENDENT,
                               stencil->rank - 1 - axis,
                               !rarely(5),
                               .is_plain = !rarely(30)};
        /* An axis that is not said to be independent cannot be collapsed. */
        if (stencil->is_in_place || (stencil->has_serial_axis && axis == stencil->rank - 1))
            request.iterations = ITERATIONS_FREE;
        if (stencil->is_in_place || stencil->has_serial_axis)
            request.tight = 0;
        point[axis] = open_loop(request)->position;
    }
}

static const char *weighted_sum(const Stencil *stencil, Object *from, const Value *point)
{
    const char *sum = "";
    list_each (term, stencil->points) {
        Value subscripts[MOST_RANK];
        for (int axis = 0; axis < stencil->rank; axis++)
            subscripts[axis] = moved(stencil, point[axis], term.offset[axis], from->extent[axis]);
        sum = string_format("%s%s%s%s", sum, *sum ? " + " : "", term.weight, element(from, subscripts));
    }
    touch(from, false);
    return stencil->divisor ? string_format("(%s) / %s", sum, stencil->divisor) : sum;
}

static const char *within_interior(const Stencil *stencil, const Value *point, const char *body,
                                   const char *border)
{
    const char *test = "";
    for (int axis = 0; axis < stencil->rank; axis++) {
        Value end = spelled(stencil->grids[0]->extent[axis] - stencil->radius);
        test = string_format("%s%s%s && %s", test, axis ? " && " : "",
                             compared(point[axis], ">=", literal(stencil->radius)).text,
                             compared(point[axis], "<", end).text);
    }
    if (stencil->edge == EDGE_BY_CONTINUE && list_last(program.loops)->may_skip)
        return joined(headed(string_format("if (!(%s))", test), "continue;\n"), body);
    if (chance(40))
        return joined(braced(string_format("if (%s)", test), body), braced("else", border));
    return headed(string_format("if (%s)", test), body);
}

static void open_nest_region(const Stencil *stencil)
{
    if (!stencil->is_one_region)
        open_region(stencil->kind);
}

static const char *close_nest_region(const Stencil *stencil, const char *body)
{
    const char *nest = close_loops(0, body);
    return stencil->is_one_region ? nest : close_region(nest);
}

static const char *sweep(const Stencil *stencil, Object *from, Object *to, Object *older)
{
    Value point[MOST_RANK];
    open_nest_region(stencil);
    open_grid(stencil, stencil->edge == EDGE_BY_BOUNDS ? stencil->radius : 0, point);
    const char *sum = weighted_sum(stencil, from, point), *target = element(to, point);
    if (older) {
        sum = string_format("%s - %s / 2", sum, element(older, point));
        touch(older, false);
    }
    if (rarely(20))
        sum = string_format("(%s) * %s", sum,
                            operand(converted(fitted(PART(any_expression(0)), 0, 1), from->type)));
    if (rarely(30))
        sum = string_format("%s + %s", sum, operand(fitted(PART(any_expression(1)), -4000, 4000)));
    if (rarely(15))
        sum = string_format("%s + %s", sum, operand(is_marked(from, point)));
    const char *body = string_format("%s = %s;\n", target, sum);
    touch(to, true);
    if (stencil->residual) {
        const char *name = stencil->residual->base;
        body = string_format("%s%s = fmax(%s, fabs(%s - %s));\n", body, name, name, target,
                             element(from, point));
        list_each (loop, program.loops)
            if (!stencil->is_in_place)
                add_clause(loop, string_format("reduction(max:%s)", name));
        touch(stencil->residual, true);
    }
    if (rarely(25))
        body = headed(string_format("if (%s)", PART(any_condition()).text), body);
    if (rarely(5))
        body = joined(body, PART(any_statement()));
    if (stencil->edge == EDGE_BY_IF || stencil->edge == EDGE_BY_CONTINUE)
        body = within_interior(stencil, point, body,
                               string_format("%s = %s;\n", target, text_of("1", element(from, point))));
    return close_nest_region(stencil, body);
}

static const char *copy_back(const Stencil *stencil)
{
    Value point[MOST_RANK];
    open_nest_region(stencil);
    open_grid(stencil, (int[]){stencil->radius, 0, stencil->radius + 1}[weighted(6, 3, 1)], point);
    touch(stencil->grids[0], true);
    touch(stencil->grids[1], false);
    const char *body = string_format("%s = %s%s;\n", element(stencil->grids[0], point),
                                     element(stencil->grids[1], point), rarely(5) ? " / 2" : "");
    if (rarely(8))
        body = headed(string_format("if (%s)", PART(any_condition()).text), body);
    return close_nest_region(stencil, body);
}

static const char *rotation(const Stencil *stencil, int count)
{
    const char *text = string_format("void *keep = %s;\n", stencil->grids[0]->base);
    for (int i = 0; i < count; i++) {
        text = string_format("%s%s = %s;\n", text, stencil->grids[i]->base,
                             i + 1 < count ? stencil->grids[i + 1]->base : "keep");
        touch(stencil->grids[i], true);
    }
    return text;
}

static const char *one_step(const Stencil *stencil)
{
    Object *const *grids = stencil->grids;
    const char *first = PART(sweep(stencil, grids[0], grids[!stencil->is_in_place], grids[2]));
    if (stencil->stepping == STEP_COPY_BACK)
        return joined(first, PART(copy_back(stencil)));
    if (stencil->stepping == STEP_THERE_AND_BACK)
        return joined(first, PART(sweep(stencil, grids[1], grids[0], NULL)));
    return joined(first, rotation(stencil, grids[2] ? 3 : 2));
}

/* What else the host does in some steps, or in all. */
static const char *interruption(const Stencil *stencil, const char *time)
{
    const char *work = chance(50)   ? PART(any_region())
                       : chance(70) ? PART(host_visit(stencil->grids[choose(2)]))
                                    : "break;\n";
    return chance(75) ? braced(string_format("if (%s %% 5 == %d)", time, choose(5)), work) : work;
}

static void choose_grids(Stencil *stencil)
{
    static const int least[][MOST_RANK] = {{40}, {9, 12}, {7, 7, 9}},
                     most[][MOST_RANK] = {{700}, {24, 90}, {10, 12, 24}};
    bool is_swapped = stencil->stepping == STEP_SWAP || stencil->stepping == STEP_THREE_LEVELS;
    Object shape = {one_of(const Type *, &double_type, &float_type), stencil->rank,
                    .is_swappable = is_swapped, .is_reserved = true};
    for (int axis = 0; axis < stencil->rank; axis++)
        shape.extent[axis] = between(least[stencil->rank - 1][axis], most[stencil->rank - 1][axis]);
    if (stencil->kind != REGION_MINT)
        shape.stay = between(STAY_BY_CONSTRUCT, STAY_BY_UPDATES);
    stencil->grids[0] = new_object(shape);
    for (int i = 1; i < (stencil->stepping == STEP_THREE_LEVELS ? 3 : 2); i++)
        stencil->grids[i] = new_twin(stencil->grids[0]);
    if (chance(stencil->stepping == STEP_COPY_BACK ? 55 : 8))
        stencil->residual = new_object((Object){shape.type, .must_be_named = true, .is_reserved = true});
}

const char *stencil_steps(void)
{
    Stencil stencil = {.rank = 1 + weighted(3, 6, 2)};
    stencil.radius = 1 + weighted(4, 1);
    stencil.stepping = weighted(4, 2, 6, 1);
    stencil.edge = weighted(10, 2, 1, 2, 1);
    stencil.kind =
        (RegionKind[]){REGION_KERNELS, REGION_GANGS, REGION_MINT}[weighted(3, 5, !program.is_queued)];
    bool may_be_inside = stencil.kind == REGION_KERNELS &&
                         (stencil.stepping == STEP_COPY_BACK || stencil.stepping == STEP_THERE_AND_BACK);
    stencil.is_one_region = stencil.kind == REGION_MINT || (may_be_inside && chance(40));
    stencil.is_in_place =
        stencil.kind == REGION_KERNELS && stencil.stepping == STEP_THERE_AND_BACK && chance(50);
    stencil.has_serial_axis = stencil.rank > 1 && rarely(15);
    if (stencil.is_one_region)
        open_region(stencil.kind);
    choose_grids(&stencil);
    choose_points(&stencil);

    int steps = between(2, 19);
    Scope scope = open_scope();
    const char *header = open_time_loop(steps), *time = list_last(program.temporaries).text;
    const char *body = one_step(&stencil);
    if (!stencil.is_one_region && rarely(25))
        body = joined(body, PART(interruption(&stencil, time)));
    program.runs = 1;
    close_scope(scope);
    program.rounds = true;
    for (int i = 0; i < 3 && stencil.grids[i]; i++) {
        stencil.grids[i]->contents = CONTENTS_FRACTIONS;
        stencil.grids[i]->is_reserved = false;
    }
    return stencil.is_one_region ? close_region(braced(header, body)) : braced(header, body);
}
