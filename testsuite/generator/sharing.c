/* Keeps independent loops independent. Within such a loop an object is only read, or only updated by one
 * atomic operation or reduction, or cut into slices of which each iteration touches its own. */
#include "testsuite/generator/program.h"

static const Claim *claim_of(const Loop *loop, const Object *object)
{
    for (int i = 0; i < loop->claims.count; i++)
        if (loop->claims.items[i].object == object)
            return &loop->claims.items[i];
    return NULL;
}

int first_independent(const Object *object)
{
    int depth = object->depth;
    while (depth < program.loops.count && program.loops.items[depth]->iterations != ITERATIONS_INDEPENDENT)
        depth++;
    return depth;
}

static bool suits_region(const Object *object, Use use)
{
    if (object->is_reserved || object->is_reduced || object->contents == CONTENTS_FIXED ||
        (use != USE_READ && object->contents == CONTENTS_FRACTIONS))
        return false;
    if (object->depth > 0)
        return true;
    if (program.region == REGION_MINT) {
        bool is_copied = object->rank > 0 && !object->origin;
        if (object->stay != STAY_FOR_REGION || !is_named(object) ||
            (!is_copied && (object->rank || use == USE_OWN)))
            return false;
    }
    /* Nothing orders two gang loops, and a reduction over gangs ends only with its region. */
    if (program.region == REGION_GANGS && (object->was_written || (use != USE_READ && object->was_read)))
        return false;
    return use != USE_REDUCE || !(object->is_read || object->is_written);
}

/* Sets the dimension that each loop owns or would own, or -1. Returns false if an independent loop forbids
 * the use. */
static bool assign_dimensions(const Object *object, Use use, const char *operation, int *dimensions)
{
    bool is_taken[MOST_RANK] = {false};
    for (int depth = object->depth; depth < program.loops.count; depth++) {
        const Loop *loop = program.loops.items[depth];
        const Claim *held = claim_of(loop, object);
        bool is_owned = held && held->use == USE_OWN;
        bool agrees = !held || (is_owned ? use != USE_REDUCE
                                         : held->use == use && string_equal(held->operation, operation));
        if (!agrees && loop->iterations == ITERATIONS_INDEPENDENT)
            return false;
        dimensions[depth] = is_owned && !is_taken[held->dimension] ? held->dimension : -1;
        if (is_owned && dimensions[depth] < 0 && loop->iterations == ITERATIONS_INDEPENDENT)
            return false;
        if (is_owned)
            is_taken[held->dimension] = true;
    }
    for (int depth = object->depth; use == USE_OWN && depth < program.loops.count; depth++) {
        const Loop *loop = program.loops.items[depth];
        if (loop->iterations == ITERATIONS_FREE || claim_of(loop, object))
            continue;
        int free = 0;
        while (free < object->rank && (is_taken[free] || object->extent[free] < loop->extent))
            free++;
        if (free == object->rank || !loop->position.text)
            return false;
        is_taken[free] = true;
        dimensions[depth] = free;
    }
    return true;
}

bool may_use(const Object *object, Use use, const char *operation)
{
    return suits_region(object, use) &&
           assign_dimensions(object, use, operation, NEW_ARRAY(int, program.loops.count + 1));
}

const Value *claim(Object *object, Use use, const char *operation)
{
    int *dimensions = NEW_ARRAY(int, program.loops.count + 1);
    Value *subscripts = NEW_ARRAY(Value, MOST_RANK);
    assign_dimensions(object, use, operation, dimensions);
    for (int depth = object->depth; depth < program.loops.count; depth++) {
        Loop *loop = program.loops.items[depth];
        int dimension = dimensions[depth];
        if (loop->iterations == ITERATIONS_FREE)
            continue;
        if (!claim_of(loop, object)) {
            Value subscript =
                dimension < 0 ? literal(0) : PART(distinct_subscript(loop, object->extent[dimension]));
            list_add(&loop->claims, (Claim){object, use, operation, dimension, subscript});
        }
        bool slips = loop->iterations == ITERATIONS_NEARLY && rarely(20);
        if (dimension >= 0 && !slips)
            subscripts[dimension] = claim_of(loop, object)->subscript;
    }
    for (int i = 0; i < object->rank; i++)
        if (!subscripts[i].text)
            subscripts[i] = PART(any_subscript(object, i));
    return subscripts;
}

Object *old_object(Use use, const char *operation, bool (*suits)(const Object *, const char *operation))
{
    LIST(Object *) candidates = {0};
    list_each (object, program.objects)
        if (may_use(object, use, operation) && (!suits || suits(object, operation)))
            list_add(&candidates, object);
    list_each (object, program.locals)
        if (may_use(object, use, operation) && (!suits || suits(object, operation)))
            list_add(&candidates, object);
    /* What has been written is more likely to be stale, or to carry a dependence. */
    list_each (object, program.objects)
        if (object->is_written && list_has(candidates, object))
            list_add(&candidates, object);
    if (candidates.count == 0 || chance(candidates.count < 3 ? 45 : 20))
        return NULL;
    return candidates.items[candidates.count - 1 - choose(candidates.count)];
}

static int padded(int extent)
{
    return rarely(5) && extent < 50 ? 2 * extent : extent + weighted(6, 1, 2);
}

Object shape_to_own(void)
{
    Object shape = {.type = usual_type()};
    int needed = 0;
    list_each (loop, program.loops)
        needed += loop->iterations != ITERATIONS_FREE;
    list_each (loop, program.loops) {
        bool is_needed = loop->iterations != ITERATIONS_FREE;
        needed -= is_needed;
        if (is_needed || (shape.rank + needed < MOST_RANK && chance(60)))
            shape.extent[shape.rank++] = padded(loop->extent);
    }
    return shape;
}

Object shape_to_read(void)
{
    Object shape = {.type = usual_type()};
    if (rarely(20))
        return chance(50) ? (Object){shape.type, 1, .extent = {between(2, 9)}} : shape;
    list_each (loop, program.loops)
        if (shape.rank < MOST_RANK && !chance(20))
            shape.extent[shape.rank++] = padded(loop->extent);
    if (shape.rank >= 2 && rarely(25)) {
        int last = shape.extent[shape.rank - 1];
        shape.extent[shape.rank - 1] = shape.extent[shape.rank - 2];
        shape.extent[shape.rank - 2] = last;
        shape.is_transposed = true;
    }
    return shape;
}
