/* The ways in which device code reaches an element. They all lead to the same memory, so any may stand for
 * any other, and the compiler must see that. */
#include "testsuite/generator/program.h"

#include <string.h>

static Value flat_subscript(const Object *object, const Value *subscripts)
{
    Value flat = object->rank ? subscripts[0] : literal(0);
    for (int i = 1; i < object->rank; i++) {
        /* Not `combined`, which would fold a large subscript. */
        const char *text =
            string_format("%s * %s + %s", operand(flat), object->size[i].text, operand(subscripts[i]));
        const Type *type = common_type(common_type(flat.type, object->size[i].type), subscripts[i].type);
        flat = (Value){text, type, 0, element_count(object) - 1, true};
    }
    return flat;
}

static const char *shifted(const char *pointer, Value subscript, int origin)
{
    bool would_wrap = origin < 0 && !subscript.type->is_signed;
    return string_format("%s[%s]", pointer,
                         plus(would_wrap ? converted(subscript, &long_type) : subscript, origin).text);
}

static const char *subscripted(const char *base, const Value *subscripts, int rank)
{
    for (int i = 0; i < rank; i++)
        base = string_format("%s[%s]", base, subscripts[i].text);
    return base;
}

static const char *flat_element(const Object *object, Value flat)
{
    return joined(shifted(object->base, flat, object->origin), object->cell ? ".value" : "");
}

const char *element(const Object *object, const Value *subscripts)
{
    if (object->is_flat && object->rank > 0)
        return flat_element(object, flat_subscript(object, subscripts));
    return subscripted(object->base, subscripts, object->rank);
}

const char *element_number(const Object *object, const char *number)
{
    Value flat = {number, &int_type, 0, element_count(object) - 1, false}, subscripts[MOST_RANK] = {0};
    if (object->is_flat && object->rank > 0)
        return flat_element(object, flat);
    for (int i = object->rank - 1; i >= 0; i--) {
        subscripts[i] = i ? divided(flat, '%', literal(object->extent[i])) : flat;
        flat = divided(flat, '/', literal(object->extent[i]));
    }
    return subscripted(object->base, subscripts, object->rank);
}

const char *first_address(const Object *object)
{
    if (object->rank == 0)
        return joined("&", object->base);
    if (object->rank > 1 && !object->is_flat)
        return string_format("(%s *)%s", object->type->name, object->base);
    return object->origin ? string_format("&%s[%d]", object->base, object->origin) : object->base;
}

void touch(Object *object, bool writes)
{
    object->is_used = true;
    object->is_changed |= writes;
    object->is_written |= writes;
    object->is_read |= !writes;
}

static const char *new_pointer(const Object *object, int offset)
{
    const char *name = new_name("q", false), *parameter = string_format("%s *%s", object->type->name, name);
    const char *after = offset ? string_format(" + %d", offset) : "";
    declare((Declaration){name, string_format("%s = %s%s;\n", parameter, first_address(object), after),
                          .parameter = parameter});
    return name;
}

static const char *through_member(Object *object)
{
    if (!object->box) {
        const char *name = new_name("box", false);
        declare((Declaration){name, .text = string_format("struct { %s *to; } %s = {%s};\n",
                                                          object->type->name, name, first_address(object))});
        program.route_clauses = string_format("%s copyin(%s, %s.to[0:%d])", program.route_clauses, name, name,
                                              element_count(object));
        object->box = joined(name, ".to");
    }
    return object->box;
}

static const char *through_table(Object *object)
{
    if (!object->list) {
        const char *name = new_name("list", false), *type = object->type->name;
        declare((Declaration){name, string_format("%s *%s[1] = {%s};\n", type, name, first_address(object)),
                              .parameter = string_format("%s **%s", type, name)});
        program.route_clauses =
            string_format("%s copyin(%s[0:1][0:%d])", program.route_clauses, name, element_count(object));
        object->list = joined(name, "[0]");
    }
    return object->list;
}

static const char *through_integer(Object *object)
{
    if (!object->handle) {
        const char *name = new_name("handle", false);
        declare((Declaration){name, string_format("uintptr_t %s[1];\n", name),
                              .parameter = joined("uintptr_t *", name)});
        program.route_clauses = string_format("%s create(%s)", program.route_clauses, name);
        program.route_setup =
            string_format("%s#pragma acc serial present(%s)\n%s[0] = (uintptr_t)%s;\n", program.route_setup,
                          object->section, name, first_address(object));
        object->handle = string_format("((%s *)%s[0])", object->type->name, name);
    }
    return object->handle;
}

static const char *routine(const char *stem, const char *result, const char *rest)
{
    return declare_function(
        stem, string_format("%sstatic %s", text_of("", "#pragma acc routine seq\n"), result), rest);
}

static bool may_detour(const Object *object)
{
    return object->is_addressable && program.region != REGION_MINT;
}

/* Addresses that are kept on the device last only while the data stays there. */
static bool has_kept_routes(const Object *object)
{
    return may_detour(object) && object->stay != STAY_FOR_REGION;
}

const char *reach(Object *object, const Value *subscripts, bool writes)
{
    touch(object, writes);
    if (object->near && chance(75))
        return shifted(object->near, flat_subscript(object, subscripts), 0);
    if (object->overlay && chance(50))
        return subscripted(object->overlay, subscripts, object->rank);
    if (!may_detour(object) || !rarely(object->rank ? 15 : 35))
        return element(object, subscripts);

    enum { ADDRESS, ROUTINE, POINTER, MIDDLE_POINTER, MEMBER, TABLE, INTEGER };
    Value flat = flat_subscript(object, subscripts);
    const char *type = object->type->name;
    int kept = has_kept_routes(object), outer = object->depth == 0, middle = element_count(object) / 2;
    switch (weighted(1, 1, 3 * outer, outer, 3 * kept, 2 * kept, 2 * kept)) {
    case ADDRESS:
        return string_format("(*(%s + %s))", first_address(object), operand(flat));
    case ROUTINE:
        return string_format("(*%s(%s, %s))",
                             routine("at", joined(type, " *"),
                                     string_format("(void *p, long k) { return (%s *)p + k; }\n", type)),
                             first_address(object), flat.text);
    case POINTER:
        object->needs_clause = true;
        object->pointer = object->pointer ? object->pointer : new_pointer(object, 0);
        return shifted(object->pointer, flat, 0);
    case MIDDLE_POINTER:
        object->needs_clause = true;
        return shifted(new_pointer(object, middle), flat, -middle);
    case MEMBER:
        return shifted(through_member(object), flat, 0);
    case TABLE:
        return shifted(through_table(object), flat, 0);
    default:
        return shifted(through_integer(object), flat, 0);
    }
}

/* Whether an element's value is all in its first byte, as it is on the little-endian machines that CUDA runs
 * on. */
static bool fits_a_byte(const Object *object)
{
    return !object->type->is_floating && object->low >= 0 && object->high <= 63;
}

Value load(Object *object, const Value *subscripts)
{
    Value value = {reach(object, subscripts, false), object->type, object->low, object->high, false};
    const char *type = object->type->name;
    if (may_detour(object) && rarely(4)) {
        if (fits_a_byte(object) && chance(50)) {
            value.text = string_format("(*(unsigned char *)&%s)", value.text);
            value.type = &byte_type;
        } else {
            value.text = string_format(
                "%s(&%s)", routine("get", type, string_format("(const %s *p) { return *p; }\n", type)),
                value.text);
        }
    }
    if (object->contents == CONTENTS_FRACTIONS)
        value = (Value){string_format("(long)floor(%s)", value.text), &long_type, -0x1p62, 0x1p62, false};
    return value;
}

const char *store(Object *object, const Value *subscripts, Value value)
{
    const char *target = reach(object, subscripts, true), *type = object->type->name;
    if (object->cell && rarely(40))
        return string_format("%.*s = (struct %s){.value = %s};\n", (int)(strlen(target) - strlen(".value")),
                             target, object->cell, value.text);
    if (object->type == &int_type && may_detour(object) && rarely(5))
        return string_format("*(unsigned *)&%s = (int)%s;\n", target, operand(value));
    if (!may_detour(object) || !rarely(8))
        return string_format("%s = %s;\n", target, value.text);
    static const char *const ways[] = {
        "*to = value;",
        "memcpy(to, &value, sizeof value);",
        "for (size_t k = 0; k < sizeof value; k++) ((char *)to)[k] = ((char *)&value)[k];",
    };
    /* `copyout` would leave the other bytes undefined. */
    if (fits_a_byte(object) && chance(40) && !object->is_overwritten)
        return string_format("*(unsigned char *)&%s = %s;\n", target, value.text);
    const char *rest = string_format("(%s *to, %s value) { %s }\n", type, type, ways[choose(COUNT_OF(ways))]);
    return string_format("%s(&%s, %s);\n", routine("put", "void", rest), target, value.text);
}

const char *declare_near(Object *object)
{
    const Value *origin = (Value[MOST_RANK]){literal(0), literal(0), literal(0)};
    const char *address = joined("&", reach(object, origin, false));
    if (rarely(30)) {
        const char *condition = PART(any_condition()).text;
        address = string_format("%s ? %s : %s", condition, address, first_address(object));
    }
    const char *name = object->near = new_name("r", false),
               *parameter = string_format("%s *%s", object->type->name, name);
    declare((Declaration){name, .parameter = parameter});
    return string_format("%s = %s;\n", parameter, address);
}

Value is_marked(Object *object, const Value *subscripts)
{
    if (!may_detour(object) || object->depth > 0)
        return literal(0);
    touch(object, false);
    object->needs_clause = true;
    const char *mark =
        new_pointer(object, element_count(object) / 2 + choose((element_count(object) + 1) / 2));
    return (Value){string_format("&%s %s %s", element(object, subscripts), text_of("==", "<", "!="), mark),
                   &int_type, 0, 1, true};
}
