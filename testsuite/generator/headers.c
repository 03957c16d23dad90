/* The headers of loops: many spellings of a run through some positions. */
#include "testsuite/generator/program.h"

#include <math.h>

typedef struct {
    const Type *type;
    const char *name, *declared;
    int low, high, step;
} Index;

static const char *advance(const Index *index, bool is_down)
{
    const char *name = index->name, *sign = is_down ? "-" : "+";
    if (index->step == 1 && !rarely(15))
        return text_of(string_format("%s%s%s", name, sign, sign), string_format("%s%s%s", sign, sign, name));
    /* A variable step may have either sign. */
    if (rarely(25))
        return string_format("%s %s= %s", name, is_down ? "+" : "-", operand(spelled(-index->step)));
    const char *step = spelled(index->step).text;
    return text_of(string_format("%s %s= %s", name, sign, step),
                   string_format("%s = %s %s %s", name, name, sign, step));
}

static void set_header(Loop *loop, const Index *index, const char *start, const char *test, const char *next)
{
    loop->header = string_format("for (%s = %s; %s; %s)", index->declared, start, test, next);
}

static const char *relation(const Index *index, const char *operation, const char *mirrored,
                            const char *bound)
{
    return rarely(10) ? string_format("%s %s %s", bound, mirrored, index->name)
                      : string_format("%s %s %s", index->name, operation, bound);
}

static void count_up(Loop *loop, const Index *index)
{
    const char *next = advance(index, false);
    const char *start = rarely(20) ? any_number(index->low).text : literal(index->low).text, *test;

    if (!rarely(20))
        test = relation(index, "<", ">", any_number(index->high).text);
    else if (chance(50))
        test = relation(index, "<=", ">=", any_number(index->high - 1).text);
    else
        test = relation(index, "!=", "!=", any_number(loop->last + index->step).text);
    set_header(loop, index, start, test, next);
}

static void reverse(Loop *loop)
{
    int first = loop->first;
    loop->first = loop->last;
    loop->last = first;
}

static void count_down(Loop *loop, const Index *index)
{
    reverse(loop);
    const char *next = advance(index, true);
    if (index->type->is_signed && chance(70)) {
        /* A bound of an unsigned type would never be passed. */
        const char *test = chance(50) ? relation(index, ">", "<", literal(index->low - 1).text)
                                      : relation(index, ">=", "<=", literal(index->low).text);
        set_header(loop, index, any_number(loop->first).text, test, next);
        return;
    }
    const char *test = relation(index, ">", "<", any_number(index->low + index->step - 1).text);
    set_header(loop, index, any_number(loop->first + index->step).text, test, next);
    loop->position = plus(
        known_within(loop->position, index->low + index->step, index->high + index->step - 1), -index->step);
}

/* Ends by wrapping below zero. */
static void count_past_zero(Loop *loop, const Index *index)
{
    reverse(loop);
    if (index->step == 1 && chance(40)) {
        set_header(loop, index, any_number(index->high).text,
                   string_format("%s-- > %d", index->name, index->low), "");
        return;
    }
    const char *test = string_format("%s < %s", index->name, any_number(index->high).text);
    if (index->type->is_signed || index->low > 0)
        test = string_format("%s >= %d && %s", index->name, index->low, test);
    set_header(loop, index, any_number(loop->first).text, test, advance(index, true));
}

/* Runs up to the end of the index's type, or across it. */
static void count_far_up(Loop *loop, const Index *index, bool wraps)
{
    const Type *type = index->type;
    int span = loop->last + index->step - index->low;
    unsigned long long most = ~0ULL >> (64 - type->bits + type->is_signed);
    unsigned long long start = most - (unsigned long long)(wraps ? choose(span) : span);
    const char *first = new_constant(type, string_format("%#llx", start));
    const char *end = new_constant(type, string_format("%#llx", (start + (unsigned long long)span) & most));
    set_header(loop, index, first, relation(index, wraps ? "!=" : "<", wraps ? "!=" : ">", end),
               advance(index, false));
    Value distance = {string_format("(%s)(%s - %s)", type->name, index->name, first), type, 0,
                      index->high - index->low - 1, false};
    loop->position = plus(distance, index->low);
}

/* Steps through most of the values of an unsigned type. */
static void count_in_strides(Loop *loop, const Index *index)
{
    int shift = index->type->bits - ilogb(index->high) - 1;
    const char *step = new_constant(index->type, string_format("1ull << %d", shift));
    const char *end = new_constant(index->type, string_format("%dull << %d", index->high, shift));
    set_header(loop, index, string_format("%d * %s", index->low, step), relation(index, "<", ">", end),
               string_format("%s += %s", index->name, step));
    loop->position.text = string_format("%s >> %d", index->name, shift);
    loop->position.type = common_type(index->type, &int_type);
    loop->position.is_compound = true;
    loop->last = index->high - 1;
}

/* Bounds that follow an outer loop: a triangle, or compressed rows of which some are empty. */
static void count_by_outer(Loop *loop, const Index *index)
{
    const Loop *outer = list_last(program.loops);
    const char *start = literal(index->low).text, *end = any_number(index->high).text;
    if (outer->extent <= index->high && (!may_load_bounds() || chance(60))) {
        if (chance(50))
            start = outer->position.text;
        else
            end = operand(plus(outer->position, choose(2)));
    } else {
        const char *fill = string_format("k / 2 * 2 * %d / %d", index->high, outer->extent);
        Object *starts = new_fixed(any_index_type(index->high), outer->extent + 1, fill, 0, index->high);
        Value next = plus(outer->position, 1);
        start = load(starts, &outer->position).text;
        end = load(starts, &next).text;
    }
    set_header(loop, index, start, relation(index, "<", ">", end), advance(index, false));
    loop->position.low = 0;
    loop->first = loop->last = -1;
}

/* The bound is data, which the body of a loop that is not independent may change. */
static void count_by_data(Loop *loop, const Index *index)
{
    Value position = loop->position;
    /* It is read in every iteration, but cannot use the index. */
    loop->position.text = NULL;
    list_add(&program.loops, loop);
    Value bound = as_integer(fitted(PART(any_expression(0)), 0, index->high));
    program.loops.count--;
    loop->position = position;
    set_header(loop, index, literal(index->low).text, relation(index, "<", ">", operand(bound)),
               advance(index, false));
    loop->first = loop->last = -1;
}

/* A pointer runs from the start of an array to its end. */
static void count_by_pointer(Loop *loop, const Index *index, Declaration *declaration)
{
    Object *array = new_object((Object){
        usual_type(), 1, {index->high + index->step}, CONTENTS_FIXED, .fill = "0", .must_be_named = true});
    const char *first = first_address(array), *start = string_format("%s + %d", first, index->low);
    Index pointer = *index;
    pointer.declared = declaration->parameter = string_format("%s *%s", array->type->name, index->name);
    touch(array, false);
    array->needs_clause = true;
    const char *test = relation(index, "<", ">", string_format("%s + %s", first, spelled(index->high).text));
    set_header(loop, &pointer, start, test,
               index->step == 1 ? joined(index->name, "++")
                                : string_format("%s += %d", index->name, index->step));
    loop->position =
        (Value){string_format("%s - %s", index->name, first), &long_type, index->low, index->high - 1, true};
}

static void count_by_while(Loop *loop, const Index *index)
{
    const char *test = relation(index, "<", ">", any_number(index->high).text);
    loop->before = string_format("%s = %d;\n", index->declared, index->low);
    loop->header = string_format("while (%s)", test);
    loop->finish = joined(advance(index, false), ";\n");
    loop->may_skip = false;
}

bool choose_header(Loop *loop, LoopRequest request)
{
    enum { UP, DOWN, FAR_UP, STRIDES, BY_OUTER, BY_DATA, POINTER, ACROSS_END, PAST_ZERO, WHILE };
    Index index = {any_index_type(request.high + 8), new_name("i", false), .low = request.low,
                   .high = request.high, .step = 1};
    const Loop *outer = program.loops.count ? list_last(program.loops) : NULL;
    index.declared = string_format("%s %s", index.type->name, index.name);
    Declaration *declaration = declare((Declaration){index.name, .parameter = index.declared});
    bool is_outside = !program.is_in_routine && rarely(25);
    if (is_outside) {
        program.before_region = string_format("%s%s;\n", program.before_region, index.declared);
        index.declared = index.name;
    }
    if (!request.is_exact && rarely(15))
        index.step = between(2, 3);
    loop->position = (Value){index.name, index.type, index.low, index.high - 1, false};
    loop->first = index.low;
    loop->last = index.low + (index.high - 1 - index.low) / index.step * index.step;

    int is_unsigned = !index.type->is_signed, is_uncounted = request.iterations != ITERATIONS_INDEPENDENT;
    int follows = outer && outer->position.text && !outer->joins && !request.is_exact &&
                  (outer->extent <= request.high || may_load_bounds());
    int may_vary = !request.is_exact && request.tight == 0 && !(outer && outer->joins) && may_load_bounds();
    int form = request.is_plain || !rarely(is_unsigned ? 60 : 25)
                   ? UP
                   : weighted(1, 4, 1, 2 * is_unsigned, 8 * follows, 5 * may_vary,
                              program.region != REGION_MINT && !is_outside, 4 * is_unsigned,
                              (1 + 3 * is_unsigned) * is_uncounted, is_uncounted);
    form = request.is_triangular && follows ? BY_OUTER : form;
    switch (form) {
    case UP:
        count_up(loop, &index);
        break;
    case DOWN:
        count_down(loop, &index);
        break;
    case FAR_UP:
    case ACROSS_END:
        count_far_up(loop, &index, form == ACROSS_END);
        break;
    case STRIDES:
        count_in_strides(loop, &index);
        break;
    case BY_OUTER:
        count_by_outer(loop, &index);
        break;
    case BY_DATA:
        count_by_data(loop, &index);
        return !is_uncounted;
    case POINTER:
        count_by_pointer(loop, &index, declaration);
        break;
    case PAST_ZERO:
        count_past_zero(loop, &index);
        break;
    default:
        count_by_while(loop, &index);
    }
    return form < PAST_ZERO;
}
