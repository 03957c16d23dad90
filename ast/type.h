/* C types, for x86-64 and AArch64 Linux. A type is never changed once built (its tag may be completed
 * later), and equal types need not be the same object. */
#ifndef AST_TYPE_H
#define AST_TYPE_H

#include "ast/intrinsic.h"
#include "ast/nodes.h"

#include <stdint.h>

typedef enum {
    TYPE_ERROR, /* of an expression that already drew an error */
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SIGNED_CHAR,
    TYPE_UNSIGNED_CHAR,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_INT,
    TYPE_UNSIGNED_INT,
    TYPE_LONG,
    TYPE_UNSIGNED_LONG,
    TYPE_LONG_LONG,
    TYPE_UNSIGNED_LONG_LONG,
    TYPE_INT128,
    TYPE_UNSIGNED_INT128,
    TYPE_ENUM, /* tag; its integer type is tag->integer_type */
    TYPE_FLOAT16,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG_DOUBLE,
    TYPE_FLOAT128,
    TYPE_COMPLEX,  /* of base */
    TYPE_VECTOR,   /* GNU vector_size: length elements of base */
    TYPE_POINTER,  /* to base */
    TYPE_ARRAY,    /* of base: length elements, or `extent` of them */
    TYPE_FUNCTION, /* returning base */
    TYPE_STRUCT,   /* tag */
    TYPE_UNION,    /* tag */
    TYPE_VA_LIST,  /* __builtin_va_list, opaque */
    TYPE_FOREIGN,  /* generated code only: a C++ type printed as name<template_arguments>, such as `auto &` */
} TypeKind;

enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4, QUALIFIER_ATOMIC = 8 };
enum { LENGTH_UNKNOWN = -1 };

struct Type {
    TypeKind kind;
    unsigned qualifiers; /* those of an array stand on its element */
    Type *base;
    int64_t length;
    /* A variable-length array's element count lives in a `long` variable that the parser declares and sets
     * where C evaluates the size, so types hold no expressions. */
    Symbol *extent;
    Tag *tag;
    TypeList parameters; /* after adjustment */
    bool is_variadic, has_prototype;
    int alignment;        /* when an attribute on a typedef set it, else 0 */
    Symbol *typedef_name; /* the name it was written with: for printing only */
    const char *name;     /* TYPE_FOREIGN; and TYPE_COMPLEX, once it is lowered to C++ */
    Intrinsic intrinsic;  /* of a TYPE_FOREIGN that the target is yet to name */
    ExprList template_arguments;
};

struct Member {
    const char *name; /* NULL for an anonymous struct or union, and for padding bits */
    Type *type;
    Location location;
    int64_t offset;
    bool is_bit_field;
    int bit_offset, bit_width;
    int alignment; /* when asked for, else 0 */
    AttributeList attributes;
    const char *comment; /* for the end of its line */
};

struct Tag {
    TypeKind kind;
    const char *name; /* may be NULL */
    Location location;
    bool is_complete;
    MemberList members;
    SymbolList enumerators;
    Type *integer_type;
    int64_t size;
    int alignment;
    int pack; /* the #pragma pack in force at the definition, else 0 */

    AttributeList attributes;
};

Type *type_basic(TypeKind kind);
/* Gives plain char the other sign than the machine's. Like the arena, that belongs to the one compilation. */
void type_flip_char(bool is_flipped);
Type *type_pointer_to(Type *base);
Type *type_array_of(Type *element, int64_t length);
Type *type_variable_array_of(Type *element, Symbol *extent);
Type *type_complex_of(Type *part);
Type *type_function(Type *result, TypeList parameters);
Type *type_foreign(const char *name, ExprList template_arguments);
Type *type_intrinsic(Intrinsic intrinsic, ExprList template_arguments);
Type *type_qualified(Type *type, unsigned qualifiers); /* adds them */
Type *type_unqualified(Type *type);
Type *type_copy(const Type *type);          /* a new object, to change before it is shared */
unsigned type_qualifiers(const Type *type); /* looks through arrays */

bool type_is_integer(const Type *type); /* _Bool and enums too */
bool type_is_unsigned(const Type *type);
bool type_is_floating(const Type *type);   /* real ones only */
bool type_is_arithmetic(const Type *type); /* complex ones too */
bool type_is_scalar(const Type *type);
bool type_is_record(const Type *type); /* struct or union */
bool type_is_complete(const Type *type);
bool type_is_const(const Type *type);          /* looks through arrays */
bool type_has_variable_size(const Type *type); /* a variable-length array, at any rank */
bool type_is_variably_modified(const Type *type);
bool type_compatible(const Type *a, const Type *b);

/* What remains of an array type when every rank is stripped; any other type itself. */
Type *type_element(Type *type);
int64_t type_size(const Type *type); /* of a complete type of constant size */
int type_alignment(const Type *type);
bool type_is_underaligned(const Type *type); /* by an attribute on a typedef */
Type *type_promoted(Type *type);
Type *type_common(Type *a, Type *b); /* the usual arithmetic conversions */

#endif
