/* What the program's kernels suggest about the arrays of a stencil: which of them take turns as time levels,
 * and which are coefficients. The runtime checks every step, so a wrong guess can only cost speed. */
#ifndef OPTIMISE_TIME_LEVELS_H
#define OPTIMISE_TIME_LEVELS_H

#include "ast/tree.h"

typedef struct TimeLevels TimeLevels;

/* Whether a time level may have such elements. */
bool type_suits_levels(const Type *type);

/* Each of these takes the bases of a kernel's accesses. */

/* They may lead to the same array, if at different times. */
bool may_trade_places(const TimeLevels *levels, const Expr *a, const Expr *b);
/* Some kernel copies elements from the one to the other. */
bool is_copied_to(const TimeLevels *levels, const Expr *from, const Expr *to);
/* Some kernel reads neighbours in the one, and writes the other; either may be NULL for any. */
bool is_swept_into(const TimeLevels *levels, const Expr *from, const Expr *to);
/* A loop sweeps the first into the second, and one of the same size sweeps the second. */
bool is_swept_alike(const TimeLevels *levels, const Expr *first, const Expr *second);

#endif
