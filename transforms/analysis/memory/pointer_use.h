/* What code does with a pointer's value and with those that it derives from it, in callees too. */
#ifndef MEMORY_POINTER_USE_H
#define MEMORY_POINTER_USE_H

#include "ast/tree.h"

typedef struct {
    bool goes_forward, goes_back; /* it reaches data at or after the pointer; data before it */
    bool turns;                   /* it goes forward from a place before it, as in (p - n)[i] */
    ExprList steps_back; /* what is subtracted on the way to an access; of a parameter, its argument */
    bool escapes;        /* a value goes where its use cannot be seen */
    ExprList compared;   /* the derived operands of comparisons and differences of two pointers */
    ExprList others;     /* for each of those, the other operand */
    SymbolList holders;  /* the variables that get a derived value */
} PointerUse;

/* `pointer` is a pointer variable or member, or an array variable. */
PointerUse pointer_use(Stmt *code, const Expr *pointer);
/* The `p` of `p + n`, `&p[n]` or a cast of those. */
Expr *pointer_start(Expr *pointer);

static inline bool is_only_compared(const PointerUse *use)
{
    return !use->goes_forward && !use->goes_back && !use->escapes;
}

#endif
