/* What lies behind a Nest: every reference to memory as a symbolic address, with the points at which it runs.
 * The files in trace/ build it; dependences, bounds and the public accesses are all read from it. */
#ifndef TRACE_SUMMARY_H
#define TRACE_SUMMARY_H

#include "transforms/analysis/algebra/polynomial.h"
#include "transforms/analysis/trace/nest.h"

/* How deep a value that may have wrapped is taken apart. */
enum { MOST_NESTED_WRAPS = 4 };

typedef struct Reference Reference;
typedef LIST(Reference *) ReferenceList;
typedef LIST(ReferenceList) ReferenceGroups;

/* Every NestLoop is the start of one of these. Those of callees are not listed in the Nest. */
typedef struct {
    NestLoop nest_loop;
    Atom *index; /* of a pointer: its distance from the first value. NULL if the header is not understood */
    PolyList slack; /* how far the index is from each end, unless the length is constant */
    Poly start, step;
    bool may_wrap;          /* so that the index does not always move by the step */
    const char *unseen;     /* something in it whose references are not known; else NULL */
    ReferenceGroups groups; /* the references in it, by base */
} Loop;

/* Where addresses start from: an object, or a pointer's value. */
typedef struct {
    Expr *expr;         /* NULL if it cannot be computed before the nest */
    Symbol *variable;   /* when it is just that */
    const void *source; /* the variable or member that it was read from */
    LoopSet varies;
    bool is_object, is_restrict;
    bool is_local;  /* declared in the nest, */
    NestLoop *home; /* in this loop */
    ReferenceList references;
} Base;

/* One part of a flat subscript, which is the sum of subscript * stride over its levels. */
typedef struct {
    Poly subscript, stride;
} Level;

typedef enum {
    STEP_INDEX,
    STEP_MEMBER,
    STEP_LOAD, /* follows the pointer that is stored here, to a row of a table */
} StepKind;

/* Moves by subscript * stride bytes. A member's subscript is its offset. */
typedef struct {
    StepKind kind;
    Poly subscript, stride;
    Member *member;
    bool is_single;     /* it indexes what is not an array, as (&p->x)[0] does */
    LIST(Level) levels; /* of an index: at least one, the last with stride 1 */
} AddressStep;

typedef struct {
    Base *base;
    LIST(AddressStep) steps;
    bool is_loose; /* a pointer to a row was kept, and may be used to reach the other rows */
    bool is_cast;  /* the steps do not nest, so only their sum means anything */
} Address;

struct Reference {
    Access access;
    Address address;
    Domain domain;
    bool is_optional;      /* an invariant decides whether it runs */
    bool is_listed;        /* in the Nest */
    bool is_flattened;     /* its declared dimensions were merged into one step */
    LoopSet stored_varies; /* of the value that it writes */
    LoopSet private_in, reduced_in;
};

typedef struct Summary {
    Atoms atoms;
    LIST(Base *) bases;
    Map loops;          /* Stmt -> NestLoop */
    Map spelled;        /* the expressions in its dimensions, filed by their values */
    const char *unseen; /* something whose references are not known; else NULL */
    bool has_calls, has_unseen_jumps;
    Nest *assuming[2];  /* for bounds: the same nest with assumptions, and with eager ones; on demand */
    SymbolList changed; /* the variables that the nest assigns or declares */
    Symbol *region;     /* if device extents may be asked for */
} Summary;

/* Fills in the nest's loops, and its summary's references. */
void trace_nest(Nest *nest);
/* Brings the references of a base to one shape where it can, and fills in their levels. */
void recover_dimensions(Summary *summary, Base *base);

/* The size of a type, in the values that its extents have before the nest. */
Poly invariant_size(Atoms *atoms, const Type *type);
/* Of a base that has an expression: the address that it stands for. */
Expr *base_pointer(const Base *base);
/* The terms that are invariant. */
Poly subscript_offset(Poly poly);
/* The first step after the last load. */
int address_last_row(const Address *address);
/* The bytes that the steps from `first` on move by. */
Poly address_offset(const Address *address, int first);
/* Of addresses with one base. */
bool addresses_equal(const Address *a, const Address *b);
uint64_t address_hash(const Address *address);
/* They use one type in one way, wherever and whenever they do. */
bool references_act_alike(const Reference *a, const Reference *b);
bool reference_is_in(const Reference *reference, const NestLoop *loop);

static inline LoopSet loop_bit(const NestLoop *loop)
{
    return (LoopSet)1 << loop->depth;
}

#endif
