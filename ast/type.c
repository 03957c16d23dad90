/* Building types and asking about them. Sizes are those of the LP64 Linux ABIs. */
#include "ast/type.h"

#include "ast/tree.h"

#include <limits.h>

typedef struct {
    int size;
    int rank; /* for the usual arithmetic conversions */
    bool is_unsigned;
} BasicFacts;

static BasicFacts basic_facts[TYPE_FOREIGN + 1] = {
    [TYPE_ERROR] = {1, 0, false},       [TYPE_VOID] = {1, 0, false},
    [TYPE_BOOL] = {1, 1, true},         [TYPE_CHAR] = {1, 2, CHAR_MIN == 0},
    [TYPE_SIGNED_CHAR] = {1, 2, false}, [TYPE_UNSIGNED_CHAR] = {1, 2, true},
    [TYPE_SHORT] = {2, 3, false},       [TYPE_UNSIGNED_SHORT] = {2, 3, true},
    [TYPE_INT] = {4, 4, false},         [TYPE_UNSIGNED_INT] = {4, 4, true},
    [TYPE_LONG] = {8, 5, false},        [TYPE_UNSIGNED_LONG] = {8, 5, true},
    [TYPE_LONG_LONG] = {8, 6, false},   [TYPE_UNSIGNED_LONG_LONG] = {8, 6, true},
    [TYPE_INT128] = {16, 7, false},     [TYPE_UNSIGNED_INT128] = {16, 7, true},
    [TYPE_FLOAT16] = {2, 8, false},     [TYPE_FLOAT] = {4, 9, false},
    [TYPE_DOUBLE] = {8, 10, false},     [TYPE_LONG_DOUBLE] = {16, 11, false},
    [TYPE_FLOAT128] = {16, 12, false},  [TYPE_POINTER] = {8, 0, false},
    [TYPE_FUNCTION] = {1, 0, false},    [TYPE_VA_LIST] = {sizeof(va_list), 0, false},
    [TYPE_FOREIGN] = {1, 0, false},
};

void type_flip_char(bool is_flipped)
{
    basic_facts[TYPE_CHAR].is_unsigned = (CHAR_MIN == 0) != is_flipped;
}

static Type *type_new(TypeKind kind, Type *base)
{
    Type *type = NEW(Type);
    type->kind = kind;
    type->base = base;
    return type;
}

Type *type_basic(TypeKind kind)
{
    static Type basics[TYPE_FOREIGN + 1];
    basics[kind].kind = kind;
    return &basics[kind];
}

Type *type_pointer_to(Type *base)
{
    return type_new(TYPE_POINTER, base);
}

Type *type_array_of(Type *element, int64_t length)
{
    Type *type = type_new(TYPE_ARRAY, element);
    type->length = length;
    return type;
}

Type *type_variable_array_of(Type *element, Symbol *extent)
{
    Type *type = type_array_of(element, LENGTH_UNKNOWN);
    type->extent = extent;
    return type;
}

Type *type_complex_of(Type *part)
{
    return type_new(TYPE_COMPLEX, part);
}

Type *type_function(Type *result, TypeList parameters)
{
    Type *type = type_new(TYPE_FUNCTION, result);
    type->parameters = parameters;
    type->has_prototype = true;
    return type;
}

Type *type_foreign(const char *name, ExprList template_arguments)
{
    Type *type = type_new(TYPE_FOREIGN, NULL);
    type->name = name;
    type->template_arguments = template_arguments;
    return type;
}

Type *type_intrinsic(Intrinsic intrinsic, ExprList template_arguments)
{
    Type *type = type_foreign(intrinsic_spelling(intrinsic), template_arguments);
    type->intrinsic = intrinsic;
    return type;
}

Type *type_copy(const Type *type)
{
    return arena_copy(type, sizeof *type);
}

unsigned type_qualifiers(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return type->qualifiers;
}

Type *type_qualified(Type *type, unsigned qualifiers)
{
    if ((type_qualifiers(type) & qualifiers) == qualifiers)
        return type;
    Type *copy = type_copy(type);
    if (type->kind == TYPE_ARRAY) {
        copy->base = type_qualified(type->base, qualifiers);
        copy->typedef_name = NULL;
    } else {
        copy->qualifiers |= qualifiers;
    }
    return copy;
}

Type *type_unqualified(Type *type)
{
    if (!type_qualifiers(type))
        return type;
    Type *copy = type_copy(type);
    copy->qualifiers = 0;
    if (type->kind == TYPE_ARRAY)
        copy->base = type_unqualified(type->base);
    if (type->typedef_name && type_qualifiers(type->typedef_name->type))
        copy->typedef_name = NULL;
    return copy;
}

/* An enum computes as its integer type. */
static TypeKind computing_kind(const Type *type)
{
    if (type->kind != TYPE_ENUM)
        return type->kind;
    return type->tag->integer_type ? type->tag->integer_type->kind : TYPE_UNSIGNED_INT;
}

bool type_is_integer(const Type *type)
{
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_ENUM;
}

bool type_is_unsigned(const Type *type)
{
    return basic_facts[computing_kind(type)].is_unsigned;
}

bool type_is_floating(const Type *type)
{
    return type->kind >= TYPE_FLOAT16 && type->kind <= TYPE_FLOAT128;
}

bool type_is_arithmetic(const Type *type)
{
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_COMPLEX;
}

bool type_is_scalar(const Type *type)
{
    return type_is_arithmetic(type) || type->kind == TYPE_POINTER;
}

bool type_is_record(const Type *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

bool type_is_complete(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return (type->length != LENGTH_UNKNOWN || type->extent) && type_is_complete(type->base);
    if (type->tag)
        return type->tag->is_complete;
    return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION;
}

bool type_is_const(const Type *type)
{
    return (type_qualifiers(type) & QUALIFIER_CONST) != 0;
}

bool type_has_variable_size(const Type *type)
{
    for (; type->kind == TYPE_ARRAY; type = type->base)
        if (type->extent)
            return true;
    return false;
}

bool type_is_variably_modified(const Type *type)
{
    for (; type; type = type->base)
        if (type->extent)
            return true;
    return false;
}

static bool compatible_unqualified(const Type *a, const Type *b);

/* Whether a call without a prototype would pass these parameters as they are declared. */
static bool survives_promotion(const Type *function)
{
    list_each (parameter, function->parameters)
        if (parameter->kind == TYPE_FLOAT ||
            (type_is_integer(parameter) && type_size(parameter) < basic_facts[TYPE_INT].size))
            return false;
    return !function->is_variadic;
}

static bool compatible_functions(const Type *a, const Type *b)
{
    if (!compatible_unqualified(a->base, b->base))
        return false;
    if (!a->has_prototype || !b->has_prototype)
        return survives_promotion(a->has_prototype ? a : b);
    if (a->parameters.count != b->parameters.count || a->is_variadic != b->is_variadic)
        return false;
    list_each (parameter, a->parameters)
        if (!compatible_unqualified(parameter, b->parameters.items[parameter_index]))
            return false;
    return true;
}

static bool compatible_unqualified(const Type *a, const Type *b)
{
    if (a == b || a->kind == TYPE_ERROR || b->kind == TYPE_ERROR)
        return true;
    if (a->kind != b->kind)
        return computing_kind(a) == computing_kind(b);
    if (a->kind == TYPE_FUNCTION)
        return compatible_functions(a, b);
    if (a->kind == TYPE_FOREIGN)
        return string_equal(a->name, b->name) && a->template_arguments.items == b->template_arguments.items;
    if (a->length != b->length && a->length != LENGTH_UNKNOWN && b->length != LENGTH_UNKNOWN)
        return false;
    return a->base ? type_compatible(a->base, b->base) : a->tag == b->tag;
}

bool type_compatible(const Type *a, const Type *b)
{
    return a->qualifiers == b->qualifiers && compatible_unqualified(a, b);
}

Type *type_element(Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return type;
}

int64_t type_size(const Type *type)
{
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
        return type->length == LENGTH_UNKNOWN
                   ? 0
                   : (int64_t)((uint64_t)type->length * (uint64_t)type_size(type->base));
    if (type->kind == TYPE_COMPLEX)
        return 2 * type_size(type->base);
    if (type_is_record(type))
        return type->tag->size;
    return basic_facts[computing_kind(type)].size;
}

static int natural_alignment(const Type *type)
{
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_COMPLEX)
        return type_alignment(type->base);
    if (type_is_record(type))
        return type->tag->alignment ? type->tag->alignment : 1;
    if (type->kind == TYPE_VA_LIST)
        return _Alignof(va_list);
    return (int)type_size(type);
}

bool type_is_underaligned(const Type *type)
{
    return (type->alignment && type->alignment < natural_alignment(type)) ||
           (type->kind == TYPE_ARRAY && type_is_underaligned(type->base));
}

int type_alignment(const Type *type)
{
    if (type->alignment)
        return type->alignment;
    if (type->qualifiers & QUALIFIER_ATOMIC) {
        /* An atomic object that one instruction can move is aligned for that instruction. */
        int64_t size = type_size(type);
        if (size > natural_alignment(type) && size <= basic_facts[TYPE_INT128].size && !(size & (size - 1)))
            return (int)size;
    }
    return natural_alignment(type);
}

Type *type_promoted(Type *type)
{
    if (!type_is_integer(type))
        return type_unqualified(type);
    if (basic_facts[computing_kind(type)].rank < basic_facts[TYPE_INT].rank)
        return type_basic(TYPE_INT);
    return type->kind == TYPE_ENUM ? type_basic(computing_kind(type)) : type_unqualified(type);
}

static Type *common_real(Type *a, Type *b)
{
    const BasicFacts *left = &basic_facts[a->kind];
    const BasicFacts *right = &basic_facts[b->kind];
    Type *higher = left->rank >= right->rank ? a : b;
    Type *lower = higher == a ? b : a;
    if (type_is_floating(higher) || type_is_unsigned(higher) || !type_is_unsigned(lower) ||
        type_size(higher) > type_size(lower))
        return higher;
    /* From `int` on, each unsigned kind follows its signed one. */
    return type_basic(higher->kind + 1);
}

Type *type_common(Type *a, Type *b)
{
    if (a->kind == TYPE_COMPLEX && b->kind == TYPE_COMPLEX && a->base->kind == b->base->kind)
        return type_unqualified(a);
    if (a->kind == TYPE_COMPLEX || b->kind == TYPE_COMPLEX)
        return type_complex_of(
            type_common(a->kind == TYPE_COMPLEX ? a->base : a, b->kind == TYPE_COMPLEX ? b->base : b));
    if (!type_is_arithmetic(a) || !type_is_arithmetic(b))
        return type_unqualified(type_is_arithmetic(a) ? b : a);
    return common_real(type_promoted(a), type_promoted(b));
}
