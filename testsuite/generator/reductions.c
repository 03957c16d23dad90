/* Statements that fold a term into a variable: as reductions, as atomics, or just so. */
#include "testsuite/generator/program.h"

#include <math.h>

static bool is_one_of(const char *operation, const char *first, const char *second)
{
    return string_equal(operation, first) || string_equal(operation, second);
}

static bool is_extremum(const char *operation)
{
    return is_one_of(operation, "max", "min");
}

static bool is_logical(const char *operation)
{
    return is_one_of(operation, "&&", "||");
}

static bool is_arithmetic(const char *operation)
{
    return is_one_of(operation, "+", "*");
}

static const char *any_operation(bool is_atomic)
{
    static const char *const operations[] = {"+", "*", "&", "|", "^", "max", "min", "&&", "||"};
    int more = !is_atomic;
    return operations[weighted(12, 1, 1, 1, 1, 3 * more, 2 * more, more, more)];
}

static bool is_shared(const Object *object)
{
    return first_independent(object) < program.loops.count;
}

static bool takes(const Object *object, const char *operation)
{
    if (is_arithmetic(operation))
        return object->sums_left > 0;
    /* A reduction clause may turn an untouched value into 0 or 1. */
    if (is_logical(operation))
        return object->contents == CONTENTS_FLAGS || !is_shared(object);
    return is_extremum(operation) || !object->type->is_floating;
}

static bool takes_atomic(const Object *object, const char *operation)
{
    return takes(object, operation) && !object->is_unaligned &&
           (object->rank || program.region != REGION_MINT);
}

static bool takes_clause(const Object *object, const char *operation)
{
    bool is_short =
        object->rank == 1 && object->extent[0] < 50 && !object->origin && program.region != REGION_MINT;
    return takes(object, operation) && is_named(object) && (object->rank == 0 || is_short);
}

/* Gives a shape the type and contents that the operation needs. */
static Object taking(Object shape, const char *operation)
{
    bool is_narrow = shape.type->bits == 1 || (shape.type->bits < 32 && shape.type->is_signed);
    shape.contents = is_arithmetic(operation) ? CONTENTS_SUMS
                     : is_logical(operation)  ? CONTENTS_FLAGS
                                              : CONTENTS_SMALL;
    if (is_arithmetic(operation)
            ? is_narrow
            : !is_extremum(operation) && !is_logical(operation) && shape.type->is_floating)
        shape.type = &int_type;
    return shape;
}

/* A term that keeps the target within its range, however often and in whatever order it is applied. */
static Value term_for(Object *target, const char *operation, Value value)
{
    bool wraps = target->contents == CONTENTS_SUMS && !target->type->is_signed;
    if (is_logical(operation))
        return chance(70) ? compared(value, *operation == '&' ? "!=" : "==", literal(between(5, 40))) : value;
    if (string_equal(operation, "*") && wraps)
        return converted(combined(value, '|', literal(1)),
                         target->type->bits < 32 ? &unsigned_type : target->type);
    if (string_equal(operation, "*"))
        return selected(compared(value, ">", literal(9)), literal(-1), literal(1));
    if (string_equal(operation, "+") && wraps)
        return target->type->bits < 32 ? fitted(as_integer(value), -EXACT, EXACT) : as_integer(value);
    if (string_equal(operation, "+")) {
        double room = floor((double)SUM_ROOM / (double)program.runs);
        target->sums_left--;
        return fitted(value, -room, room);
    }
    value = fitted(value, fmax(target->low, -64), fmin(target->high, 63));
    if (!is_extremum(operation) || target->high > EXACT)
        value = as_integer(value);
    /* A comparison in an unsigned type orders negative values otherwise than a clause would. */
    bool reorders = target->low < 0 && !common_type(target->type, value.type)->is_signed;
    return reorders && is_shared(target) ? converted(value, target->type) : value;
}

typedef enum { NAN_IS_SKIPPED, NAN_IS_TAKEN } NanRule;

/* A maximum or minimum, in a spelling that treats a NaN term so. */
static const char *extremum(const char *target, const char *operation, const char *term, NanRule rule,
                            bool may_call)
{
    bool is_max = string_equal(operation, "max");
    const char *beats = is_max ? ">" : "<", *yields = is_max ? "<" : ">", *or_equal = rarely(20) ? "=" : "";
    if (rule == NAN_IS_TAKEN)
        return text_of(
            string_format("%s = %s %s%s %s ? %s : %s;\n", target, target, beats, or_equal, term, target,
                          term),
            string_format("%s = %s %s%s %s ? %s : %s;\n", target, term, yields, or_equal, target, target,
                          term),
            string_format("if (!(%s %s= %s))\n    %s = %s;\n", term, yields, target, target, term));
    if (may_call && chance(40))
        return string_format("%s = f%s(%s, %s);\n", target, operation, target, term);
    return text_of(
        string_format("if (%s %s%s %s)\n    %s = %s;\n", term, beats, or_equal, target, target, term),
        string_format("%s = %s %s%s %s ? %s : %s;\n", target, term, beats, or_equal, target, term, target),
        string_format("%s = %s %s%s %s ? %s : %s;\n", target, target, yields, or_equal, term, term, target));
}

static const char *update(const Object *object, const char *target, const char *operation, Value term)
{
    if (is_extremum(operation))
        return extremum(target, operation, operand(term), choose(2), object->high <= EXACT);
    if (string_equal(operation, "+") && rarely(15))
        return text_of(string_format("%s -= %s;\n", target, term.text), string_format("%s++;\n", target),
                       string_format("%s = %s - %s;\n", target, target, operand(term)));
    if (!is_logical(operation) && !rarely(35))
        return string_format("%s %s= %s;\n", target, operation, term.text);
    return text_of(string_format("%s = %s %s %s;\n", target, target, operation, operand(term)),
                   string_format("%s = %s %s %s;\n", target, operand(term), operation, target));
}

static void add_reduction_clauses(Object *object, const char *operation)
{
    const char *clause = string_format("reduction(%s:%s)", operation, object->section);
    for (int depth = first_independent(object); depth < program.loops.count; depth++)
        add_clause(program.loops.items[depth], clause);
    program.reduction_clauses += object->depth == 0;
    object->is_reduced = object->depth == 0 && is_shared(object);
    touch(object, true);
}

static Value any_term(void)
{
    return PART(any_expression(between(0, 1)));
}

/* `value` is NULL for any. */
static const char *accumulate(Object *object, Use use, const char *operation, const Value *value)
{
    bool is_atomic = use == USE_ATOMIC && is_shared(object);
    const Value *subscripts = claim(object, use, operation);
    const char *target = use == USE_REDUCE ? element(object, subscripts) : reach(object, subscripts, true);
    if (use == USE_REDUCE)
        add_reduction_clauses(object, operation);
    /* The term of an atomic must not read its target. */
    bool was_reserved = object->is_reserved;
    object->is_reserved |= is_atomic;
    Value term = term_for(object, operation, value ? *value : any_term());
    object->is_reserved = was_reserved;
    const char *directive =
        is_atomic ? string_format("#pragma %s\n",
                                  text_of("acc atomic", "acc atomic update", "acc atomic", "omp atomic"))
                  : "";
    return joined(directive, update(object, target, operation, term));
}

static Object *new_scalar(const Type *type, const char *operation)
{
    Object shape = taking((Object){.type = type}, operation);
    shape.must_be_named = true;
    return new_object(shape);
}

static Object *new_target(Use use, const char *operation)
{
    if (use == USE_OWN)
        return new_object(taking(shape_to_own(), operation));
    const Type *type = usual_type();
    /* Without a clause to name it in, a target may lie anywhere. */
    if (use == USE_REDUCE && !is_shared(&(Object){0}) && program.region != REGION_MINT && chance(70))
        return new_object(taking((Object){.type = type}, operation));
    if (use == USE_REDUCE && (program.region == REGION_MINT || !chance(40)))
        return new_scalar(type, operation);
    Object shape = {type, .rank = chance(80), .extent = {program.sizes[choose(2)]}, .must_be_aligned = true,
                    .must_be_named = use == USE_REDUCE};
    return new_object(taking(shape, operation));
}

static const char *accumulation(Use use, const char *operation, const Value *value)
{
    Object *object = old_object(use, operation,
                                use == USE_REDUCE   ? takes_clause
                                : use == USE_ATOMIC ? takes_atomic
                                                    : takes);
    return accumulate(object ? object : new_target(use, operation), use, operation, value);
}

const char *any_accumulation(void)
{
    int is_divided = program.region != REGION_REDUNDANT, is_openacc = program.region != REGION_MINT;
    Use use =
        (Use[]){USE_OWN, USE_REDUCE, USE_ATOMIC}[weighted(3 * is_divided, 4 * is_divided, 3 * is_openacc)];
    const char *operation = any_operation(use == USE_ATOMIC);
    return accumulation(use, operation, NULL);
}

const char *any_reduction(void)
{
    const char *operation = any_operation(false);
    return accumulation(USE_REDUCE, operation, NULL);
}

const char *add_somewhere(Value value)
{
    return accumulation(USE_ATOMIC, "+", &value);
}

const char *local_reduction(void)
{
    const char *operation = any_operation(false), *declaration;
    int depth = program.loops.count;
    Object *local = new_local(taking((Object){.type = usual_type()}, operation), &declaration);
    local->is_reserved = true; /* no bound may depend on it */
    open_nest();
    local->is_reserved = false;
    if (is_logical(operation) && !is_shared(local) && local->type->bits > 1 && chance(50)) {
        declaration = string_format("%s %s = 7;\n", local->type->name, local->base);
        local->high = 63;
        local->contents = CONTENTS_SMALL;
    }
    const char *body = PART(accumulate(local, USE_REDUCE, operation, NULL));
    if (rarely(20))
        body = headed(string_format("if (%s)", PART(any_condition()).text), body);
    if (rarely(20))
        body = joined(body, PART(any_statement()));
    const char *nest = close_loops(depth, body);
    return string_format("%s%s%s", declaration, nest, store_somewhere(load(local, NULL)));
}

static const char *at_position(const Loop *loop, const char *relation, int position, const char *then,
                               const char *otherwise)
{
    return string_format("(%s %s %d ? %s : %s)", operand(loop->position), relation, position, then,
                         otherwise);
}

/* A NaN term that the spelling takes comes last, since a later term would drop it in the serial loop alone.
 */
static const char *special_extremum(const Object *target, const Loop *loop, const char *operation)
{
    NanRule rule = choose(2);
    const char *special = text_of("NAN", "NAN", "INFINITY", "-INFINITY"),
               *usual = operand(converted(any_term(), target->type));
    const char *term = rarely(20) ? special
                       : rule == NAN_IS_TAKEN
                           ? at_position(loop, "==", loop->last, special, usual)
                           : at_position(loop, text_of("==", "<", ">"), choose(loop->extent), special, usual);
    const char *before = "";
    if (chance(60)) {
        before = temporary((Value){term, target->type, 0, 0, false});
        term = list_last(program.temporaries).text;
        program.temporaries.count--;
    }
    return joined(before, extremum(target->base, operation, term, rule, true));
}

/* Only in its own order does the product stay in range, and only the short circuit avoids the division by
 * zero. */
static const char *ordered_update(const Object *target, const Loop *loop, const char *operation)
{
    const char *name = target->base;
    if (is_logical(operation))
        return string_format("%s = %s %s 60 / %s %s 0;\n", name, name, operation,
                             at_position(loop, "==", loop->first, "100", "0"),
                             *operation == '&' ? ">" : "==");
    const char *power = target->type == &float_type ? "60f" : "600";
    return string_format("%s *= %s %% 2 ? 0x1p%s : 0x1p-%s;\n", name, operand(loop->position), power, power);
}

const char *extreme_reduction(void)
{
    int depth = program.loops.count;
    Iterations iterations = any_iterations();
    int is_ordered = iterations != ITERATIONS_INDEPENDENT;
    const char *operation = (const char *[]){"max", "min", "*", "&&",
                                             "||"}[weighted(3, 2, 2 * is_ordered, is_ordered, is_ordered)];
    const Type *type = is_logical(operation) ? &int_type : one_of(const Type *, &double_type, &float_type);
    const char *declaration = "";
    Object *target = depth ? new_local(taking((Object){.type = type}, operation), &declaration)
                           : new_scalar(type, operation);
    target->is_reserved = true;
    const Loop *loop = open_loop((LoopRequest){0, (any_extent() + 1) / 2 * 2, iterations, .is_exact = true});
    add_reduction_clauses(target, operation);
    const char *nest = close_loop(is_extremum(operation) ? special_extremum(target, loop, operation)
                                                         : ordered_update(target, loop, operation));
    if (depth == 0)
        return nest;
    const char *name = target->base;
    Value result = {
        string_format("%s != %s ? 1 : %s > 60 ? 2 : %s < -60 ? 3 : (int)%s", name, name, name, name, name),
        &int_type, -60, 60, true};
    return string_format("%s%s%s", declaration, nest, store_somewhere(result));
}
