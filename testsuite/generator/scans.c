/* Loops that look serial: counters, prefix sums, filters and searches for the place of an extreme. Slips, and
 * the many routes to an array, make near misses of some. */
#include "testsuite/generator/program.h"

typedef struct {
    int extent;
    const char *name, *other; /* of the variables that the iterations hand on */
    const char *before;       /* their declarations */
    Value position, result;
} Carrying;

static Object *new_target(int extent, Contents contents)
{
    return new_object((Object){usual_type(), 1, {extent}, contents, .is_reserved = true});
}

static void declare_carried(Carrying *carrying, const char *name, const Type *type, int start)
{
    carrying->before = string_format("%s%s %s = %d;\n", carrying->before, type->name, name, start);
}

static Value small_value(const Carrying *carrying)
{
    Object *source = new_object((Object){usual_type(), 1, {carrying->extent}, .contents = CONTENTS_SMALL});
    Value value = load(source, &carrying->position);
    return fitted(chance(30) ? combined(value, '+', PART(any_expression(0))) : value, 0, 63);
}

static const char *stored(Object *target, Value subscript, Value value)
{
    return store(target, &subscript, storable(target, value));
}

static const char *step_by(const char *name, const char *amount)
{
    return text_of(string_format("%s += %s;\n", name, amount),
                   string_format("%s = %s + %s;\n", name, amount, name));
}

static const char *prefix_sum(Carrying *carrying)
{
    const Type *type = one_of(const Type *, &int_type, &long_type, &unsigned_type, &double_type, &float_type);
    Object *target = new_target(carrying->extent, CONTENTS_SUMS);
    declare_carried(carrying, carrying->name, type, choose(5));
    carrying->result = (Value){carrying->name, type, 0, 64.0 * carrying->extent, false};
    const char *update = step_by(carrying->name, operand(small_value(carrying)));
    if (chance(25))
        update = headed(string_format("if (%s)", PART(any_condition()).text), update);
    if (rarely(15))
        update = string_format("%sif (%s > 500)\n    %s = 0;\n", update, carrying->name, carrying->name);
    const char *use = stored(target, carrying->position, carrying->result);
    return chance(50) ? joined(update, use) : joined(use, update);
}

static const char *sum_through_memory(Carrying *carrying)
{
    Object *target =
        new_object((Object){&unsigned_type, 1, {carrying->extent + 2}, CONTENTS_SUMS, .is_reserved = true});
    Value earlier = plus(carrying->position, rarely(20) ? choose(3) : 1);
    Value sum = combined(load(target, &earlier), rarely(20) ? '^' : '+', as_integer(small_value(carrying)));
    return stored(target, plus(carrying->position, 2), sum);
}

/* Regular without a test. */
static const char *appending(Carrying *carrying)
{
    int each = chance(20) ? 2 : 1, start = choose(2), most = each * carrying->extent + start;
    const Type *type = one_of(const Type *, &int_type, &long_type, &unsigned_type, &size_type);
    Object *target = new_target(most + 2, CONTENTS_SMALL);
    declare_carried(carrying, carrying->name, type, start);
    Value counter = carrying->result = (Value){carrying->name, type, 0, most, false};
    bool is_in_place = chance(25);
    Value value = is_in_place ? load(target, &carrying->position) : small_value(carrying);
    const char *statements = "";
    for (int k = 0; k < each; k++) {
        const char *step =
            chance(50) ? string_format("%s++;\n", carrying->name) : step_by(carrying->name, "1");
        const char *use = stored(target, rarely(15) ? plus(counter, 1) : counter, value);
        statements = joined(statements, rarely(30) ? joined(step, use) : joined(use, step));
    }
    if (chance(35))
        return statements;
    return headed(string_format("if (%s)", compared(value, ">", literal(choose(30))).text), statements);
}

static const char *choosing_by(Carrying *carrying, Value value)
{
    const Type *type = rarely(30) ? &double_type : value.type;
    const char *comparison = text_of(">", "<", ">=", "<=");
    declare_carried(carrying, carrying->name, type, between(20, 40));
    declare_carried(carrying, carrying->other, &int_type, 0);
    carrying->result = (Value){carrying->other, &int_type, 0, carrying->extent, false};
    const char *keep =
        string_format("%s = %s;\n", carrying->name, rarely(15) ? plus(value, 1).text : value.text);
    const char *note = string_format("%s = %s;\n", carrying->other, carrying->position.text);
    return braced(string_format("if (%s %s %s)", operand(value), comparison, carrying->name),
                  chance(50) ? joined(keep, note) : joined(note, keep));
}

static const char *choosing(Carrying *carrying)
{
    return choosing_by(carrying, small_value(carrying));
}

const char *close_choosing_loops(int around, const char *body, Value key, Value position)
{
    Carrying carrying = {(int)position.high, new_name("c", false), new_name("c", false), "",
                         .position = position};
    const char *nest = close_loops(around, joined(body, choosing_by(&carrying, fitted(key, 0, 63))));
    return braced("", string_format("%s%s%s", carrying.before, nest, store_somewhere(carrying.result)));
}

const char *carrying_nest(void)
{
    static const char *(*const makers[])(Carrying *) = {appending, prefix_sum, choosing, sum_through_memory};
    Carrying carrying = {program.runs == 1 && chance(25) ? 6500 : program.sizes[2], new_name("c", false),
                         new_name("c", false), .before = ""};
    int objects = program.objects.count;
    carrying.position =
        open_loop((LoopRequest){0, carrying.extent, ITERATIONS_FREE, .is_exact = true})->position;
    const char *body = makers[weighted(5, 3, 2, 2)](&carrying);
    const char *loop = close_loop(rarely(15) ? joined(body, PART(any_statement())) : body);
    for (int i = objects; i < program.objects.count; i++)
        program.objects.items[i]->is_reserved = false;
    const char *after = carrying.result.text && chance(70) ? store_somewhere(carrying.result) : "";
    return braced("", string_format("%s%s%s", carrying.before, loop, after));
}
