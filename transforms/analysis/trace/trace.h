/* The symbolic run of a nest. Statements are followed once, in order, into callees too. A variable holds a
 * polynomial or an address; whatever a loop assigns is unknown at its top and after it. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/trace/summary.h"

/* A pointer has an address. Of anything but an integer, `number` only tells what it varies with. */
typedef struct {
    Poly number;
    Address address;
} Value;

typedef struct Binding {
    const Symbol *variable;
    Value value;
    const struct Binding *older;
    const struct Binding *hidden; /* the one before it for this variable */
    int depth;                    /* the number of older ones */
} Binding;

/* What holds at one point of the code. */
typedef struct {
    const Binding *bindings;
    Domain domain;
    bool is_conditional; /* within the innermost loop */
    bool is_optional;    /* an invariant decides whether it is reached */
} Path;

/* The parts of the current domain where a test comes out either way. */
typedef struct {
    Domain holds, fails;
    LoopSet varies;
    bool is_invariant, is_optional;
} Test;

typedef struct {
    const Symbol *label;
    const NestLoop *loop;
} Goto;

typedef struct {
    Nest *nest;
    Summary *summary;
    Changes changes;
    Map stores; /* a source -> one of each kind of store from it */
    Path path;
    Map current;            /* Symbol -> its newest Binding, */
    const Binding *indexed; /* among this one and those older */
    NestLoop *loop;
    Map bases;         /* Symbol or Atom -> Base */
    Map is_declared;   /* in the nest */
    Map constants;     /* for variable_is_constant */
    Map only_computes; /* a function that is not followed -> whether it does */
    Expr *atomic_target;
    int atomic_operator;
    SymbolList call_stack, labels_passed;
    LIST(Goto) gotos;
    int calls_followed, unseen_count;
    int jump_count, return_count;
    int nesting, switch_nesting; /* of branches and loops: here, and at the innermost switch */
    Path switch_entry;
    Value returned;
    bool has_wide_bit_fields;
    int unwrapping; /* the depth of integer_unwrapped */
} Trace;

/* stability.c */
void sort_stores(Trace *trace);
/* Whether nothing in the nest can change what this lvalue holds. */
bool load_is_stable(const Trace *trace, const Expr *lvalue, const Address *address);

/* statements.c */
void trace_stmt(Trace *trace, Stmt *stmt);
void trace_unseen(Trace *trace, const char *what);
/* `value` may be NULL. */
void declare_variable(Trace *trace, Symbol *variable, const Value *value);

/* indices.c: gives the index its atom, and narrows the domain to the values that it takes. */
void trace_index(Trace *trace, Loop *loop, const LoopShape *shape, Value first);

/* calls.c */
Value trace_call(Trace *trace, Expr *call);

/* bindings.c */
void bind(Trace *trace, const Symbol *variable, Value value);
/* The newest on the current path; NULL if there is none. */
const Binding *binding_of(Trace *trace, const Symbol *variable);

/* values.c */
Value trace_expr(Trace *trace, Expr *expr);
void trace_initializer(Trace *trace, const Initializer *initializer);
/* A value of which nothing is known but what it varies with. */
Value unknown_value(Trace *trace, Type *type, LoopSet varies);
/* `source` is the variable or member that a pointer is read from, if any. */
Value invariant_value(Trace *trace, Expr *expr, const void *source);
/* Of an expression that is not taken apart, and whose operands vary with those loops. */
Value derived_value(Trace *trace, Expr *expr, LoopSet varies);
LoopSet enclosing_loops(const Trace *trace);
LoopSet value_varies(Value value);
bool value_is_invariant(Value value);
Value variable_value(Trace *trace, Symbol *variable);
bool variable_is_in_memory(const Trace *trace, const Symbol *variable);
/* A copy that can be computed before the nest, given that the loads in it can; else NULL. */
Expr *expr_before_nest(Trace *trace, Expr *expr);

/* branches.c: trace the test; fork; trace one branch; turn; trace the other; join. */
typedef struct {
    Test test;
    Path before, first;
    int jump_count;
} Fork;
Test trace_test(Trace *trace, Expr *expr);
/* `type` is the one that both are converted to. */
Test trace_comparison(Trace *trace, Operator op, Type *type, Value left, Value right);
Fork fork_begin(Trace *trace, Test test);
void fork_turn(Trace *trace, Fork *fork);
void fork_join(Trace *trace, const Fork *fork);
Value trace_conditional(Trace *trace, Expr *expr);

/* integers.c */
Poly integer_operation(Trace *trace, Operator op, Type *type, Poly left, Poly right);
Poly integer_conversion(Trace *trace, Poly value, Type *from, Type *to);
Poly integer_constant(Trace *trace, int64_t value, Type *type);
/* Of an expression that can be computed before the nest. */
Poly integer_invariant(Trace *trace, Expr *expr);
/* Without qualifiers and names; the integer type of an enum. */
Type *type_plain(Type *type);

/* wraps.c */
/* Whether the polynomial of such a value may differ from it by a multiple of the type's range. */
bool integer_is_modular(const Type *type);
/* What the polynomial may be, here. */
Interval integer_span(Trace *trace, Poly value, Interval enough);
bool integer_fits(Trace *trace, Poly value, Interval wanted);
/* The same, by a test before the nest if need be. */
bool integer_assume(Trace *trace, Poly value, Interval wanted);
/* Whether to assume also of what is not a subscript. */
bool integer_is_eager(Trace *trace);
/* Whether the polynomial is the very number that C means. */
bool integer_is_value(Trace *trace, Poly value, Type *type);
/* The value of that type which has the polynomial's low bits. */
Poly integer_exact(Trace *trace, Poly value, Type *type);
/* With what may have wrapped taken apart again where it can be, as far as that many bytes of it go. */
Poly integer_unwrapped(Trace *trace, Poly value, int modulus_size);
/* An unsigned one of more than 32 bits: gcc computes with it in its own width. `context` is not used. */
bool is_wide_bit_field(Expr *expr, void *context);
/* What a value of that type moves an address by. */
Poly integer_offset(Trace *trace, Poly value, Type *type);

/* One case of a value that is compared. Any of a higher rank is greater. */
typedef struct {
    Poly value;
    Interval span;
    int rank;
    PolyList where;
} Lap;
typedef LIST(Lap) LapList;
/* None if it may wrap too often to tell. */
LapList integer_laps(Trace *trace, Poly value, Type *type);

/* memory.c */
Base *base_new(LoopSet varies);
Base *base_of_variable(Trace *trace, Symbol *variable, bool is_object);
void declare_object(Trace *trace, Symbol *variable);
/* A pointer to the start of the base. */
Address address_at(Trace *trace, Base *base, Type *pointee);
Address address_moved(Address address, Poly elements);
Address address_cast(Trace *trace, Address address, Type *pointee);
Address trace_lvalue(Trace *trace, Expr *lvalue);
Address trace_address_of(Trace *trace, Expr *lvalue);
Address trace_decay(Trace *trace, Expr *array);
Reference *record_reference(Trace *trace, Expr *lvalue, Address address);
Value trace_load(Trace *trace, Expr *lvalue);

#endif
