/* What can be done with a value that is still on the device, without a wait for it. */
#ifndef PROGRAM_PENDING_H
#define PROGRAM_PENDING_H

#include "ast/tree.h"

bool type_can_be_pending(const Type *type);

typedef enum {
    PENDING_NONE,
    PENDING_ARITHMETIC, /* + - * / of two operands, or - of one */
    PENDING_CONVERSION, /* between float and double, or to the same type */
    PENDING_ROOT,
    PENDING_MAGNITUDE,
} PendingOperation;

PendingOperation pending_operation(const Expr *expr);
/* The slots of such an operation's operands; the second may be NULL. */
void pending_operands(Expr *expr, Expr **slots[2]);
/* Whether a variable may stay pending through this assignment to it: `=`, or `+=` and its kin in its own
 * type. */
bool assignment_keeps_pending(const Expr *assignment);
/* The function, if the call names it and gives just what its definition takes; else NULL. */
Symbol *callee_as_defined(const Expr *call);

#endif
