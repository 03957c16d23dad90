/* Whether an assignment computes its target from the target's old value, and how:
 *
 *     x++    x -= a    x = a * x    x = x + a - b    x = fma(a, b, x)    x = fmax(x, a)    if (a > x) x = a;
 *
 * This says only what the source does. Whether that may be reordered is for reductions.h. */
#ifndef VALUES_UPDATES_H
#define VALUES_UPDATES_H

#include "ast/tree.h"

/* What a choice between the old value and an operand does with NaNs. */
enum {
    NAN_ENTERS = 1, /* an operand that is NaN is taken */
    NAN_LEAVES = 2, /* an old value that is NaN is replaced */
};

/* value = value op operand. OP_GREATER and OP_LESS stand for choosing the greater and the lesser. */
typedef struct {
    Operator op;
    Expr *operand;    /* as converted for the operation; it may be part of the tree */
    Type *type;       /* what the operation is done in */
    bool is_reversed; /* operand op value */
    unsigned nans;    /* of a choice */
} UpdateStep;

typedef struct {
    Expr *target;
    LIST(UpdateStep) steps; /* in the order in which they are done; no operand holds the target */
    TypeList conversions;   /* the other types that the value is converted to on its way */
    bool is_plain;          /* written with C's operators alone: no cast, call or choice */
} Update;

/* Neither has a comma at the top. The statement may also be an `if` that chooses. */
bool update_of_expr(const Expr *expr, Update *update);
bool update_of_stmt(const Stmt *stmt, Update *update);

/* Whether a sum or a product of type `own` loses nothing by being computed in `type`. Integers wrap, so for
 * them any integer type that is as wide will do. */
bool type_wraps_or_widens(const Type *own, const Type *type);
/* The same, for every type that the value passes through. */
bool update_wraps_or_widens(const Update *update);

#endif
