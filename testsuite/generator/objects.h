/* The data of a program: what it holds, how it is stored, and the ways to reach it. */
#ifndef TESTSUITE_GENERATOR_OBJECTS_H
#define TESTSUITE_GENERATOR_OBJECTS_H

#include "testsuite/generator/source.h"
#include "testsuite/generator/values.h"

enum { MOST_RANK = 3 };

typedef enum {
    CONTENTS_SMALL,     /* -64 to 63, or 0 to 63 */
    CONTENTS_FLAGS,     /* 0 or 1 */
    CONTENTS_SUMS,      /* small at first, with room for sums; anything, if the type is unsigned */
    CONTENTS_FRACTIONS, /* what a stencil leaves */
    CONTENTS_FIXED,     /* never written */
} Contents;

typedef enum {
    STORAGE_LOCAL,
    STORAGE_GLOBAL,
    STORAGE_HEAP,
    STORAGE_POOL,
    STORAGE_ROWS, /* a pointer to arrays */
    STORAGE_TABLE,
    STORAGE_MEMBER,
    STORAGE_POINTER_MEMBER,
    STORAGE_FLEXIBLE_MEMBER,
    STORAGE_CELLS, /* a member of each struct of an array */
} Storage;

/* When it is on the device. */
typedef enum {
    STAY_FOR_REGION,
    STAY_BY_CONSTRUCT, /* this and the rest: from before the first step until after the last */
    STAY_BY_ENTER_DATA,
    STAY_BY_UPDATES,
    STAY_BY_DECLARE,
} Stay;

/* A struct that objects are members of. */
typedef struct {
    Declaration *declaration, *definition;
    const char *tag, *whole, *section, *attributes, *members;
    const char *spare; /* another of its type, with other values */
    Stay stay;
    bool is_assigned;
} Struct;

typedef struct {
    const Type *type;
    int rank, extent[MOST_RANK];
    Contents contents;
    double low, high;
    int sums_left;    /* how many more statements may add SUM_ROOM to an element */
    const char *fill; /* element k's first value */
    Stay stay;
    bool is_swappable, must_be_named, must_be_aligned; /* demands on its storage */

    Storage storage;
    const char *base; /* what the subscripts follow */
    Value size[MOST_RANK];
    int origin; /* the first subscript */
    bool is_flat, is_table;
    bool is_transposed;           /* its last two dimensions suit the loops in the other order */
    bool is_whole;                /* the compiler sees its size, so it needs no clause */
    bool is_addressable;          /* other pointers may run over all its elements */
    bool is_unaligned;            /* a bit-field, or packed */
    bool is_shown;                /* by its cleanup function */
    const char *section, *holder; /* for data clauses: its elements, and the struct that points to them */
    const char *overlay;          /* another member of its union */
    const char *cell;             /* the tag of those structs */
    Struct *parent;
    int depth; /* for a variable of device code, the loops around it; else 0 */

    /* Other ways to it, made when first used. */
    const char *pointer, *box, *list, *handle;
    const char *near; /* a pointer variable of device code, while that is in scope */

    bool is_used, is_changed;
    bool is_reserved; /* only the code that made it may use it */
    /* In the region that is being made. */
    bool is_read, is_written, was_read, was_written, is_reduced;
    bool is_overwritten; /* whole, before it is read */
    bool needs_clause;   /* another pointer leads to it */
} Object;

enum { SUM_ROOM = EXACT / 16, MOST_SUMS = 12 };

/* storage.c */
/* Takes the type, rank, extents, contents and demands from `wanted`, and its stay if that is a long one. */
Object *new_object(Object wanted);
/* Another object, stored in the same way. */
Object *new_twin(const Object *object);
Object *new_local(Object wanted, const char **declaration);
/* Read-only: `fill` gives element k, from `low` to `high`. */
Object *new_fixed(const Type *type, int extent, const char *fill, int low, int high);
const Type *usual_type(void);
int element_count(const Object *object);
bool is_named(const Object *object);
/* A variable that keeps the value of `text`. */
const char *new_constant(const Type *type, const char *text);
/* A literal or a variable, for host code too. */
Value spelled(int number);

/* routes.c */
/* The element by the object's own name. Device code must call `reach` or `touch`. */
const char *element(const Object *object, const Value *subscripts);
const char *element_number(const Object *object, const char *number);
const char *first_address(const Object *object);
void touch(Object *object, bool writes);
/* The element as an lvalue, by any route. */
const char *reach(Object *object, const Value *subscripts, bool writes);
Value load(Object *object, const Value *subscripts);
/* The statement. `value` is within the object's range. */
const char *store(Object *object, const Value *subscripts, Value value);
/* Sets `near`, for the caller to clear, and returns its declaration. */
const char *declare_near(Object *object);
/* Whether an element is the one that a pointer from the host points to. */
Value is_marked(Object *object, const Value *subscripts);

#endif
