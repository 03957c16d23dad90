/* The statements that `atomic` takes (OpenACC 2.12). */
#ifndef VALUES_ATOMIC_H
#define VALUES_ATOMIC_H

#include "ast/tree.h"

typedef enum {
    ATOMIC_READ,    /* capture = target */
    ATOMIC_WRITE,   /* target = operand */
    ATOMIC_UPDATE,  /* target = target op operand */
    ATOMIC_COMPARE, /* OpenMP's: the body as it stands, which tests the target and may assign it */
} AtomicKind;

/* The expressions may be parts of the statement: copy them to use them. */
typedef struct {
    AtomicKind kind;
    Expr *target;
    Operator op;       /* OP_ADD for ++, with an operand of 1 */
    Expr *operand;     /* without its implicit conversions */
    bool is_reversed;  /* operand op target; never set where the order makes no difference */
    Expr *capture;     /* the lvalue that receives the target's value, or NULL */
    bool captures_old; /* the value before the change, not after */
} Atomic;

/* Whether the body of this STMT_DIRECTIVE has a form that its clause allows. */
bool atomic_recognise(const Stmt *directive, Atomic *out);
/* Gives an error if it has not, or if its target cannot be atomic. */
void check_atomic(Diagnostics *diagnostics, const Stmt *construct);
/* A place that the iterations of a loop all update atomically and also use outside any atomic; else NULL. */
const Expr *atomic_target_in_a_race(Stmt *loop);

/* Whether an update is just `target op= (its own type)operand` for +, -, &, | or ^, as the hardware does. */
bool atomic_is_native(const Atomic *atomic);

#endif
