/* Statements of device code. */
#include "testsuite/generator/program.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_NEST = 4, DEEPEST_BLOCK = 4 };
static int open_blocks;

Scope open_scope(void)
{
    return (Scope){program.locals.count, program.temporaries.count};
}

void close_scope(Scope scope)
{
    program.locals.count = scope.locals;
    program.temporaries.count = scope.temporaries;
}

const char *temporary(Value value)
{
    const char *name = new_name("t", false), *declared = string_format("%s %s", value.type->name, name);
    declare((Declaration){name, .parameter = declared});
    list_add(&program.temporaries, (Value){name, value.type, value.low, value.high, false});
    return string_format("%s = %s;\n", declared, value.text);
}

Value storable(const Object *object, Value value)
{
    bool is_any_number = object->contents == CONTENTS_SUMS && !object->type->is_signed;
    if (is_any_number)
        return as_integer(value);
    double most = object->contents == CONTENTS_SUMS ? SUM_ROOM : object->high;
    return fitted(value, fmax(object->low, -SUM_ROOM), most);
}

static Object *writable(void)
{
    Object *object = old_object(USE_OWN, "", NULL);
    if (object)
        return object;
    Object shape = shape_to_own();
    shape.contents = chance(50) ? CONTENTS_SUMS : CONTENTS_SMALL;
    return new_object(shape);
}

const char *store_somewhere(Value value)
{
    if (program.region == REGION_REDUNDANT)
        return add_somewhere(value);
    Object *object = writable();
    return store(object, claim(object, USE_OWN, ""), storable(object, value));
}

const char *any_store(void)
{
    if (program.region == REGION_REDUNDANT)
        return any_accumulation();
    /* The target comes first, so that the value may read it. */
    Object *object = writable();
    const Value *subscripts = claim(object, USE_OWN, "");
    touch(object, true);
    Value value = PART(any_expression(between(0, 2)));
    if (chance(30))
        value = combined(load(object, claim(object, USE_READ, "")), '+', value);
    return store(object, subscripts, storable(object, value));
}

static bool is_in_independent_loop(void)
{
    return first_independent(&(Object){0}) < program.loops.count;
}

/* A scalar from outside the region that each iteration writes first; the last value must come back. */
static const char *outer_temporary(void)
{
    Value value = PART(any_expression(1));
    Object *scalar = new_object((Object){.type = usual_type()});
    const char *statement = store(scalar, NULL, storable(scalar, value));
    Value loaded = load(scalar, NULL);
    scalar->is_reserved = true;
    statement = joined(statement, store_somewhere(loaded));
    scalar->is_reserved = false;
    return statement;
}

/* A scalar from outside the region that a clause makes private. */
static const char *private_temporary(void)
{
    const char *declaration = temporary(PART(any_expression(1)));
    Value value = list_last(program.temporaries);
    program.before_region = string_format("%s%s %s;\n", program.before_region, value.type->name, value.text);
    add_clause(list_last(program.loops), string_format("private(%s)", value.text));
    return joined(declaration + strlen(value.type->name) + 1, store_somewhere(value));
}

static bool may_point_to(const Object *object, const char *operation)
{
    (void)operation;
    return object->is_addressable && !object->near;
}

static const char *with_pointer(void)
{
    Object *object = old_object(USE_READ, "", may_point_to);
    if (!object)
        return PART(any_statement());
    const char *declaration = declare_near(object), *statements = PART(any_block());
    object->near = NULL;
    return joined(declaration, statements);
}

static const char *with_temporary(void)
{
    if (program.region != REGION_MINT && chance(35))
        return with_pointer();
    const Loop *loop = program.loops.count ? list_last(program.loops) : NULL;
    if (!is_in_independent_loop() && rarely(30))
        return outer_temporary();
    if (loop && loop->head->directive && program.region != REGION_MINT && !program.is_in_routine &&
        rarely(30))
        return private_temporary();
    const char *declaration = temporary(PART(any_expression(between(0, 2))));
    return joined(declaration, PART(any_statement()));
}

static const char *with_local(void)
{
    const char *declaration;
    Object shape = {.type = usual_type(), .rank = chance(60), .extent = {any_extent()}};
    Object *local = new_local(shape, &declaration);
    Loop *loop = list_last(program.loops);
    if (local->rank && loop->head->directive && program.region != REGION_MINT && !program.is_in_routine &&
        chance(40)) {
        program.before_region = joined(program.before_region, declaration);
        add_clause(loop, string_format("private(%s)", local->base));
        declaration =
            string_format("for (int k = 0; k < %d; k++) %s[k] = 1;\n", local->extent[0], local->base);
    }
    const char *work = program.loops.count < DEEPEST_NEST ? PART(any_nest()) : PART(any_statement());
    Value result = may_use(local, USE_READ, "") ? load(local, claim(local, USE_READ, "")) : literal(1);
    return string_format("%s%s%s", declaration, work, store_somewhere(result));
}

static const char *switched(void)
{
    const char *header = string_format("switch (%s)", fitted(as_integer(PART(any_expression(0))), 0, 2).text);
    const char *first = braced("case 0:", PART(any_block())), *end = text_of("break;\n", "");
    return braced(header, string_format("%s%s%s", first, end, braced("case 2:", PART(any_block()))));
}

static const char *guarded(void)
{
    if (rarely(10))
        return switched();
    const char *header = string_format("if (%s)", PART(any_condition()).text), *body = PART(any_block());
    if (!chance(30))
        return headed(header, body);
    return joined(braced(header, body), braced("else", PART(any_block())));
}

static const char *jump(void)
{
    const Loop *loop = list_last(program.loops);
    bool may_leave = !loop->head->directive && loop->iterations != ITERATIONS_INDEPENDENT;
    const char *header = string_format("if (%s)", PART(any_condition()).text);
    const char *statement = headed(header, may_leave && chance(40) ? "break;\n" : "continue;\n");
    return joined(statement, PART(any_statement()));
}

static const char *assign_struct(void)
{
    Struct *assigned = program.structs.items[choose(program.structs.count)];
    list_each (object, program.objects)
        if (object->parent == assigned && (object->is_reserved || object->is_reduced))
            return any_store();
    list_each (object, program.objects)
        if (object->parent == assigned)
            touch(object, true);
    assigned->is_assigned = true;
    return joined(string_format("%s = %s;\n", assigned->whole, assigned->spare), PART(any_statement()));
}

static const char *in_routine(void)
{
    static const char *const levels[] = {"worker", "worker", "vector", "seq"};
    int mark = declaration_count(), clauses = program.reduction_clauses;
    Level level = program.level;
    program.is_in_routine = true;
    program.level = level == LEVEL_GANG ? LEVEL_WORKER : level;
    const char *body = PART(any_block());
    program.is_in_routine = false;
    program.level = level;
    /* A routine would not see the private copy of a global. */
    if (clauses != program.reduction_clauses || mentions(body, "continue") || mentions(body, "break"))
        return body;
    const char *directive =
        string_format("#pragma acc routine %s\n", strstr(body, "acc loop") ? levels[level] : "seq");
    return outlined(body, mark, chance(25) && !strstr(body, "acc loop") ? "" : directive);
}

const char *hoistable_nest(void)
{
    return PART(any_nest());
}

const char *any_statement(void)
{
    int depth = program.loops.count, may_nest = open_blocks<DEEPEST_BLOCK, in_loop = depth> 0 && may_nest;
    int may_loop = depth < DEEPEST_NEST && may_nest;
    int may_assign = program.structs.count && !is_in_independent_loop() && may_nest;
    int may_call = in_loop && !program.is_in_routine && program.region != REGION_MINT;
    static const char *(*const makers[])(void) = {
        any_store,         any_accumulation, hoistable_nest, with_temporary, guarded,   local_reduction,
        extreme_reduction, with_local,       jump,           assign_struct,  in_routine};
    open_blocks++;
    const char *statement = makers[weighted(
        30, 14, (depth == 1 ? 16 : 6) * may_loop, 9 * may_nest, 6 * may_nest, 7 * in_loop * may_loop,
        3 * in_loop * may_loop, 3 * in_loop, in_loop && list_last(program.loops)->may_skip ? 2 : 0,
        10 * may_assign, 4 * may_call)]();
    open_blocks--;
    return statement;
}

static const char *optional_statement(int percent)
{
    return chance(percent) ? PART(any_statement()) : "";
}

const char *any_block(void)
{
    Scope scope = open_scope();
    const char *statements = "";
    for (int i = 0; i < 3; i++)
        statements = joined(statements, PART(optional_statement(i ? 16 - 3 * open_blocks : 85)));
    if (!*statements)
        statements = PART(any_store());
    close_scope(scope);
    return statements;
}

const char *any_nest(void)
{
    int depth = program.loops.count;
    open_nest();
    return close_loops(depth, PART(any_block()));
}
