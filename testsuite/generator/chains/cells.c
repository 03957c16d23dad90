/* What a sweep computes in one cell. */
#include "testsuite/generator/chains/chain.h"

static const int HERE[MOST_RANK];

static const char *shifted(const char *index, int offset)
{
    return plus((Value){.text = index, .type = &int_type}, offset).text;
}

static const char *neighbour_index(Rim rim, int axis, int offset)
{
    const char *index = grid.index[axis], *size = grid.size[axis], *inside = shifted(index, offset);
    if (offset == 0 || rim == RIM_BY_BOUNDS || rim == RIM_BY_CASES)
        return inside;
    if (rim == RIM_REMAINDER)
        return string_format("(%s + %s) %% %s", inside, size, size);
    if (rim == RIM_MASK)
        return string_format("(%s) & (%s - 1)", inside, size);
    if (offset < 0)
        return string_format("%s < %d ? %s : %s", index, -offset,
                             rim == RIM_CLAMPED ? "0" : string_format("%s + %s", inside, size), inside);
    return string_format("%s < %s ? %s : %s - %s", inside, size, inside, rim == RIM_CLAMPED ? size : inside,
                         rim == RIM_CLAMPED ? "1" : size);
}

static void note_reach(Sweep *sweep, const Array *array, const int *offset)
{
    for (int axis = 0; axis < grid.rank; axis++) {
        int before = -offset[axis] - sweep->shift[axis], beyond = -before - array->extra[axis];
        sweep->before[axis] = before > sweep->before[axis] ? before : sweep->before[axis];
        sweep->beyond[axis] = beyond > sweep->beyond[axis] ? beyond : sweep->beyond[axis];
    }
}

static const char *moved_by(const char *start, const int *offset, const char *const *steps)
{
    for (int axis = 0; axis < grid.rank; axis++)
        if (offset[axis])
            start = string_format("%s + %d * (long)(%s)", start, offset[axis], steps[axis]);
    return start;
}

static const char *cell_near(Sweep *sweep, Field field, const int *offset)
{
    const char *along[MOST_RANK] = {0};
    note_reach(sweep, field.array, offset);
    for (int axis = 0; axis < grid.rank; axis++)
        along[axis] = sweep->is_linear ? cell_step(field.array, axis)
                                       : neighbour_index(sweep->rim, axis, offset[axis] + sweep->shift[axis]);
    return sweep->is_linear ? cell_numbered(field, moved_by("c", offset, along)) : cell_at(field, along);
}

static Value value_near(Sweep *sweep, Field field, const int *offset)
{
    return number_in(field.array, cell_near(sweep, field, offset));
}

static void choose_offset(int *offset)
{
    int distance = rarely(15) ? (int[]){2, 3, 4, 9}[weighted(14, 3, 2, 1)] : 1;
    offset[choose(grid.rank)] = chance(50) ? distance : -distance;
    for (int axis = 0; axis < grid.rank; axis++)
        if (!offset[axis] && rarely(20))
            offset[axis] = number_of(1, -1);
}

/* ---- Terms */

static bool has_members(const Array *array)
{
    return array->components > 1 && array->order == COMPONENTS_AS_MEMBERS;
}

/* In a loop over components, an array that has as many follows it. */
static Field in_step(const Sweep *sweep, Field field)
{
    if (field.array->components == sweep->looped && !has_members(field.array))
        field.component = EACH_COMPONENT;
    return field;
}

static bool is_shifted(const Sweep *sweep)
{
    return sweep->shift[0] || sweep->shift[1] || sweep->shift[2];
}

static bool may_point_at(const Sweep *sweep, const Array *array)
{
    return array->spelling == SPELLING_FLAT && sweep->rim <= RIM_BY_CASES && !has_members(array);
}

/* A routine takes a pointer to the cell, and finds its neighbours. */
static Value through_pointer(Sweep *sweep, Field field)
{
    const Array *array = field.array;
    const char *steps[MOST_RANK] = {0}, *parameters = "", *arguments = "";
    int offset[MOST_RANK] = {0}, spacing = array->order == COMPONENTS_TOGETHER ? array->components : 1;
    choose_offset(offset);
    note_reach(sweep, array, offset);
    for (int axis = 0; axis < grid.rank; axis++) {
        steps[axis] = string_format("step%d", axis);
        parameters = string_format("%s, int %s", parameters, steps[axis]);
        arguments = string_format("%s, %d * %s", arguments, spacing, cell_step(array, axis));
    }
    Value sum = combined(number_in(array, string_format("p[%s]", moved_by("0", offset, steps))), '+',
                         number_in(array, "*p"));
    const char *name = declare_function(
        "near", string_format("#pragma acc routine seq\nstatic %s", sum.type->name),
        string_format("(const %s *p%s) { return %s; }\n", array->type->name, parameters, sum.text));
    sum.text = string_format("%s(&%s%s)", name, cell_near(sweep, field, HERE), arguments);
    return sum;
}

/* From a cell at no fixed distance. */
static Value from_afar(Sweep *sweep, Field field)
{
    const char *along[MOST_RANK] = {grid.index[0], grid.index[1], grid.index[2]};
    int axis = choose(grid.rank);
    const char *index = along[axis], *size = grid.size[axis], *data = value_near(sweep, field, HERE).text;
    along[axis] = text_of("1", string_format("%s / 2", size), string_format("%s / 2", index),
                          string_format("(2 * %s - 1 - %s) %% %s", size, index, size),
                          string_format("(%s + %s) %% %s", index, grid.time, size),
                          string_format("(%s + (int)%s) %% %s", index, data, size));
    return number_in(field.array, cell_at(field, along));
}

static Value neighbour(Sweep *sweep)
{
    int offset[MOST_RANK] = {0};
    Field field = in_step(sweep, any_field(sweep->sources));
    if (may_point_at(sweep, field.array) && rarely(25))
        return through_pointer(sweep, field);
    if (!sweep->is_linear && !is_shifted(sweep) && rarely(1))
        return from_afar(sweep, field);
    if (!chance(15))
        choose_offset(offset);
    return value_near(sweep, field, offset);
}

static Value other_colour(Sweep *sweep)
{
    int offset[MOST_RANK] = {0}, axis = choose(grid.rank);
    offset[axis] = number_of(1, -1);
    return value_near(sweep, any_field(sweep->targets), offset);
}

static Value coefficient(Sweep *sweep)
{
    int kind = weighted(3, 3, sweep->is_linear ? 0 : 3, sweep->is_linear ? 0 : 2);
    if (kind < 2)
        return (Value){kind ? grid.gain : grid.time, &int_type, 0, 63, false};
    const char *index = chance(15) ? "0" : grid.index[choose(grid.rank)];
    if (kind == 3)
        return (Value){string_format("(int)(%s %% 7)", index), &int_type, 0, 6, false};
    const Array *line = any_line();
    return number_in(line, string_format("%s[%s]", line->name, index));
}

static Value term(Sweep *sweep)
{
    bool reads_targets = sweep->colour || sweep->is_ordered;
    int kind = weighted(sweep->sources.count ? 8 : 0, reads_targets ? 16 : 0, sweep->own.count ? 2 : 0);
    Value value = kind == 0   ? neighbour(sweep)
                  : kind == 1 ? other_colour(sweep)
                              : value_near(sweep, any_field(sweep->own), HERE);
    if (rarely(10))
        return combined(value, '*', plus(coefficient(sweep), 1));
    return chance(30) ? combined(literal(between(2, 5)), '*', value) : value;
}

static Value sum_of_terms(Sweep *sweep, int component)
{
    bool has_neighbours = sweep->sources.count || sweep->colour;
    Value sum = PART(term(sweep));
    for (int i = has_neighbours ? between(0, grid.rank + 1) : 0; i > 0; i--)
        sum = combined(sum, '+', PART(term(sweep)));
    /* Every array must matter, or the step would not be a chain. */
    list_each (array, sweep->own)
        sum = combined(
            sum, '+', value_near(sweep, in_step(sweep, (Field){array, component % array->components}), HERE));
    if (rarely(8)) {
        Value limited = PART(term(sweep)), limit = PART(term(sweep));
        sum = combined(sum, '+', selected(compared(limit, "<", literal(30)), limited, literal(1)));
    }
    return rarely(15) ? combined(sum, '+', coefficient(sweep)) : sum;
}

/* ---- Statements */

static const char *at_one_point(void)
{
    const char *test = "";
    for (int axis = 0; axis < grid.rank; axis++)
        test = string_format("%s%s%s == %d", test, axis ? " && " : "", grid.index[axis],
                             choose(grid.extent[axis]));
    return test;
}

/* The first cell along an axis also sets a ghost cell, at either end. */
static const char *with_ghost(Sweep *sweep, Field target)
{
    const char *along[MOST_RANK] = {grid.index[0], grid.index[1], grid.index[2]};
    int axis = choose(grid.rank), rim[MOST_RANK] = {0};
    bool is_far = chance(50);
    rim[axis] = is_far ? 1 + target.array->extra[axis] : -1;
    note_reach(sweep, target.array, rim);
    along[axis] = is_far ? joined(grid.size[axis], " - 1") : "0";
    return headed(string_format("if (%s == 1)", grid.index[axis]),
                  assignment(target.array, cell_at(target, along), value_near(sweep, target, HERE)));
}

static const char *update(Sweep *sweep, Field target, int position)
{
    const Array *array = target.array;
    Value value = sweep->is_copy
                      ? value_near(sweep, (Field){sweep->own.items[position], target.component}, HERE)
                      : sum_of_terms(sweep, sweep->looped ? 0 : target.component);
    const char *cell = cell_near(sweep, target, HERE), *statement = assignment(array, cell, value);
    if (may_point_at(sweep, array) && rarely(10)) {
        const char *body = assignment(array, "*p", (Value){"value", &int_type, 0, 60, false});
        const char *name =
            declare_function("put", "#pragma acc routine seq\nstatic void",
                             braced(string_format("(%s *p, int value)", array->type->name), body));
        statement = string_format("%s(&%s, %s);\n", name, cell, fitted(value, 0, 60).text);
    }
    if (sweep->own.count && array->type->bits > 1 && array->type == grid.usual_type && rarely(15))
        statement = string_format("%s += %s;\n%s", cell, fitted(value, 0, 60).text,
                                  assignment(array, cell, known_within(number_in(array, cell), 0, 123)));
    if (rarely(5))
        statement = headed(string_format("if (%s < 40)", operand(PART(term(sweep)))), statement);
    if (!sweep->is_linear && rarely(5))
        statement = joined(statement, headed(string_format("if (%s)", at_one_point()),
                                             assignment(array, cell, coefficient(sweep))));
    bool owns_rim = sweep->rim == RIM_BY_BOUNDS && !sweep->is_linear && !sweep->colour && !is_shifted(sweep);
    return owns_rim && rarely(6) ? joined(statement, with_ghost(sweep, target)) : statement;
}

static const char *updates(Sweep *sweep, const Array *array, int position)
{
    const char *work = "";
    if (array->components > 1 && !has_members(array) && chance(40)) {
        sweep->looped = array->components;
        work = PART(update(sweep, (Field){array, EACH_COMPONENT}, position));
        sweep->looped = 0;
        return braced(string_format("for (int v = 0; v < %d; v++)", array->components), work);
    }
    for (int i = 0; i < array->components; i++)
        if (i == 0 || !rarely(10))
            work = joined(work, PART(update(sweep, (Field){array, i}, position)));
    return work;
}

const char *cell_work(Sweep *sweep)
{
    const char *work = "", *total = sweep->total;
    list_each (array, sweep->targets)
        work = joined(work, PART(updates(sweep, array, array_index)));
    if (!total)
        return work;
    Value value = sweep->targets.count ? value_near(sweep, any_field(sweep->targets), HERE) : term(sweep);
    const char *number = converted(fitted(value, 0, 63), &int_type).text;
    /* The largest number would be the same in every step. */
    if (sweep->finds_most)
        return string_format("%s{ int key = %s * (int)(%s %% 1000); %s = key > %s ? key : %s; }\n", work,
                             number, sweep->is_linear ? "c" : grid.index[grid.rank - 1], total, total, total);
    return string_format("%s%s += %s;\n", work, total, number);
}

static Value value_from_rim(Sweep *sweep)
{
    int offset[MOST_RANK] = {0};
    if (chance(50))
        choose_offset(offset);
    sweep->rim = chance(50) ? RIM_CHOICE : RIM_CLAMPED;
    Value value = value_near(sweep, any_field(sweep->sources), offset);
    sweep->rim = RIM_BY_CASES;
    return value;
}

const char *rim_work(Sweep *sweep)
{
    const char *work = "";
    list_each (array, sweep->targets) {
        if (!chance(70))
            continue;
        Value value = sweep->sources.count && chance(70) ? value_from_rim(sweep) : literal(1);
        Field target = {array, choose(array->components)};
        work = joined(work, assignment(array, cell_near(sweep, target, HERE), value));
    }
    return work;
}
