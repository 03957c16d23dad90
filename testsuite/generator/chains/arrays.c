/* The arrays of a grid: how they lie in memory, and how their cells are spelled. */
#include "testsuite/generator/chains/chain.h"

static const Type complex_type = {"float _Complex", 32, true, true};

const char *new_variable(const char *stem, const char *type, const char *first_value)
{
    const char *name = new_name(stem, false), *parameter = string_format("%s %s", type, name);
    declare((Declaration){.name = name,
                          .text = first_value ? string_format("%s = %s;\n", parameter, first_value) : NULL,
                          .parameter = parameter});
    return name;
}

const char *hidden_number(int number)
{
    return new_variable("given", "int", string_format("unknown_zero + %d", number));
}

/* ---- Numbers in cells */

/* Both parts of a complex element hold the number. */
Value number_in(const Array *array, const char *cell)
{
    if (array->type == &complex_type)
        return (Value){string_format("(int)(%s * (2 + 1.0fi))", cell), &int_type, 0, 63, false};
    return (Value){cell, array->type, 0, array->type->bits == 1 ? 1 : 63, false};
}

const char *assignment(const Array *array, const char *cell, Value value)
{
    value = fitted(value, 0, number_in(array, cell).high);
    return array->type == &complex_type ? string_format("%s = (int)%s * (1 + 1.0fi);\n", cell, operand(value))
                                        : string_format("%s = %s;\n", cell, value.text);
}

/* ---- Subscripts */

static const char *extent_of(const Array *array, int axis)
{
    /* The type of a row must not change with the grid. */
    if (array->spelling != SPELLING_FLAT && grid.may_shrink)
        return literal(grid.extent[axis] + array->extra[axis]).text;
    return array->extra[axis] ? string_format("(%s + %d)", grid.size[axis], array->extra[axis])
                              : grid.size[axis];
}

const char *cell_step(const Array *array, int axis)
{
    const char *step = axis + 1 < grid.rank ? extent_of(array, axis + 1) : "1";
    for (int faster = axis + 2; faster < grid.rank; faster++)
        step = string_format("%s * %s", step, extent_of(array, faster));
    return step;
}

static bool has_components(const Array *array, Components order)
{
    return array->components > 1 && array->order == order;
}

static const char *component_text(int component)
{
    return component == EACH_COMPONENT ? "v" : literal(component).text;
}

static const char *member_of(Field field)
{
    return has_components(field.array, COMPONENTS_AS_MEMBERS) ? string_format(".m%d", field.component) : "";
}

const char *cell_numbered(Field field, const char *number)
{
    const Array *array = field.array;
    bool is_apart = has_components(array, COMPONENTS_APART);
    const char *cells = string_format("%s * %s", extent_of(array, 0), cell_step(array, 0));
    if (is_apart)
        number = string_format("%s * %s + %s", component_text(field.component), cells, number);
    if (array->level)
        number = string_format("(%s) * %d * %s + %s", array->level, is_apart ? array->components : 1, cells,
                               number);
    if (has_components(array, COMPONENTS_TOGETHER))
        number = string_format("(%s) * %d + %s", number, array->components, component_text(field.component));
    return string_format("%s[%s]%s", array->name, number, member_of(field));
}

/* All the brackets of an array that is not flat, in order. */
static StringList brackets(const Array *array, const char *level, int component, const char *const *axes)
{
    StringList all = {0};
    if (array->level)
        list_add(&all, level);
    if (has_components(array, COMPONENTS_APART))
        list_add(&all, component_text(component));
    for (int axis = 0; axis < grid.rank; axis++)
        list_add(&all, axes[axis]);
    if (has_components(array, COMPONENTS_TOGETHER))
        list_add(&all, component_text(component));
    return all;
}

static const char *bracketed(StringList subscripts, int first)
{
    const char *text = "";
    for (int i = first; i < subscripts.count; i++)
        text = string_format("%s[%s]", text, subscripts.items[i]);
    return text;
}

const char *cell_at(Field field, const char *const *subscripts)
{
    const Array *array = field.array;
    if (array->spelling != SPELLING_FLAT)
        return string_format("%s%s%s", array->name,
                             bracketed(brackets(array, array->level, field.component, subscripts), 0),
                             member_of(field));
    const char *number = subscripts[0];
    for (int axis = 1; axis < grid.rank; axis++)
        number = string_format("(%s) * %s + (%s)", number, extent_of(array, axis), subscripts[axis]);
    return cell_numbered(field, grid.rank == 1 ? string_format("(%s)", number) : number);
}

Field any_field(Arrays arrays)
{
    const Array *array = arrays.items[choose(arrays.count)];
    return (Field){array, choose(array->components)};
}

/* ---- Storage */

static const char *allocation(const Array *array)
{
    if (!array->is_pooled) {
        grid.sections = string_format("%s, %s", grid.sections, array->section);
        grid.results = string_format("%sfree(%s);\n", grid.results, array->name);
        return string_format("malloc(%d * sizeof(%s))", array->count, array->type->name);
    }
    int gap = number_of(0, 0, 1, 37);
    const char *start = gap ? string_format("%s + %d", grid.pool_end, gap) : grid.pool_end;
    grid.pool_size += gap + array->count;
    grid.pool_end = string_format("%s + %d * %s * %s", start, array->components * (array->level ? 2 : 1),
                                  extent_of(array, 0), cell_step(array, 0));
    if (!array->components) /* a line */
        grid.pool_end = string_format("%s + %d", start, array->count);
    return string_format("(void *)(%s%s)", grid.pool->name, start);
}

void close_pool(void)
{
    if (!grid.pool_size)
        return;
    const char *type = grid.usual_type->name, *name = grid.pool->name;
    grid.pool->text = string_format("%s *%s = calloc(%d, sizeof(%s));\n", type, name, grid.pool_size, type);
    grid.sections = string_format("%s, %s[0:%d]", grid.sections, name, grid.pool_size);
    grid.results = string_format("%sfree(%s);\n", grid.results, name);
}

static void declare_table(Array *array)
{
    const char *name = array->name, *parameter = string_format("%s **%s", array->type->name, name);
    int rows = grid.extent[0] + array->extra[0], columns = array->count / rows;
    array->first = string_format("%s[0]", name);
    array->section = string_format("%s[0:%d][0:%d]", name, rows, columns);
    grid.sections = string_format("%s, %s", grid.sections, array->section);
    grid.results = string_format("%sfree(%s[0]), free(%s);\n", grid.results, name, name);
    const char *text = string_format("%s = malloc(%d * sizeof(void *));\n%s[0] = malloc(%d * sizeof **%s);\n"
                                     "for (int k = 1; k < %d; k++) %s[k] = %s[0] + k * %d;\n",
                                     parameter, rows, name, array->count, name, rows, name, name, columns);
    declare((Declaration){.name = name, .text = text, .parameter = parameter});
}

static void declare_array(Array *array)
{
    const char *name = array->name, *extents[MOST_RANK] = {0}, *inner = "";
    int length = array->count / (has_components(array, COMPONENTS_AS_MEMBERS) ? array->components : 1);
    if (array->spelling != SPELLING_FLAT) {
        for (int axis = 0; axis < grid.rank; axis++)
            extents[axis] = extent_of(array, axis);
        inner = bracketed(brackets(array, "2", array->components, extents), 1);
        length = array->level                              ? 2
                 : has_components(array, COMPONENTS_APART) ? array->components
                                                           : grid.extent[0] + array->extra[0];
    }
    array->first = string_format("((%s *)%s)", array->type->name, name);
    array->section = string_format("%s[0:%d]", name, length);
    if (array->spelling == SPELLING_STATIC) {
        grid.sections = string_format("%s, %s", grid.sections, name);
        declare((Declaration){
            .name = name,
            .text = string_format("static %s %s[%d]%s;\n", array->element_type, name, length, inner),
            .is_global = true});
        return;
    }
    const char *parameter =
        string_format(*inner ? "%s (*%s)%s" : "%s *%s%s", array->element_type, name, inner);
    declare((Declaration){.name = name,
                          .text = string_format("%s = %s;\n", parameter, allocation(array)),
                          .parameter = parameter});
}

static Array *stored(Array wanted)
{
    Array *array = arena_copy(&wanted, sizeof wanted);
    array->name = new_name("q", array->spelling == SPELLING_STATIC);
    array->family = array->family ? array->family : array;
    if (array->spelling == SPELLING_TABLE)
        declare_table(array);
    else
        declare_array(array);
    return array;
}

static const char *new_struct(const Array *array)
{
    const char *name = new_name("Cell", true), *members = "";
    for (int i = 0; i < array->components; i++)
        members = string_format("%s%s m%d; ", members, array->type->name, i);
    declare(
        (Declaration){name, string_format("typedef struct { %s} %s;\n", members, name), NULL, true, true});
    return name;
}

static Array any_shape(int most_components, bool may_have_twins, const char *level)
{
    Array array = {.type = grid.usual_type, .level = level, .spelling = grid.usual_spelling};
    if (rarely(15))
        array.type = chance(8) ? &complex_type : any_type();
    array.is_pooled = grid.pool && array.type == grid.usual_type && chance(80);
    array.components = between(1, most_components);
    array.order = choose(3);
    array.element_type =
        has_components(&array, COMPONENTS_AS_MEMBERS) ? new_struct(&array) : array.type->name;
    if (rarely(10))
        array.spelling = choose(SPELLING_TABLE + 1);
    if ((array.spelling == SPELLING_STATIC && (may_have_twins || !grid.has_constant_sizes)) ||
        (array.spelling == SPELLING_TABLE && (grid.rank != 2 || array.components > 1 || level)))
        array.spelling = SPELLING_ROWS;
    array.count = array.components * (level ? 2 : 1);
    for (int axis = 0; axis < grid.rank; axis++) {
        array.extra[axis] = rarely(20) ? number_of(1, 1, 2, 7) : 0;
        array.count *= grid.extent[axis] + array.extra[axis];
    }
    return array;
}

Array *new_array(int most_components, bool may_have_twins)
{
    list_add(&grid.arrays, stored(any_shape(most_components, may_have_twins, NULL)));
    return list_last(grid.arrays);
}

Array *twin_of(const Array *array)
{
    list_add(&grid.arrays, stored(*array));
    return list_last(grid.arrays);
}

void new_levels(int most_components, Array **now, Array **next)
{
    bool is_masked = chance(30);
    *now = stored(any_shape(most_components, false, joined(grid.time, is_masked ? " & 1" : " % 2")));
    list_add(&grid.arrays, *now);
    *next = arena_copy(*now, sizeof **now);
    (*next)->level = string_format(is_masked ? "1 - (%s & 1)" : "(%s + 1) %% 2", grid.time);
}

Array *any_line(void)
{
    if (grid.lines.count && chance(25))
        return grid.lines.items[choose(grid.lines.count)];
    Array line = {.type = grid.usual_type, .element_type = grid.usual_type->name, .count = 4 * MOST_STEPS};
    for (int axis = 0; axis < grid.rank; axis++)
        line.count += grid.extent[axis];
    line.is_pooled = grid.pool && chance(15);
    list_add(&grid.lines, stored(line));
    return list_last(grid.lines);
}
