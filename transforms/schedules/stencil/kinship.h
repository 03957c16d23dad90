/* What the rest of the program suggests about the arrays of a stencil: which of them take turns as time
 * levels, and which are coefficients. These are guesses, made from names alone. The runtime checks every
 * step, so a wrong one can only cost speed. */
#ifndef STENCIL_KINSHIP_H
#define STENCIL_KINSHIP_H

#include "ast/unit.h"

typedef struct Kinship Kinship;

Kinship *kinship_of(Unit *unit);
/* Says which function the next questions are about. */
void kinship_move_to(Kinship *kinship, Location location);

/* Each of these takes the bases of accesses. */

/* They may lead to the same array, if at different times. */
bool may_trade_places(const Kinship *kinship, const Expr *a, const Expr *b);
/* Some statement copies elements from the one to the other. */
bool is_copied_to(const Kinship *kinship, const Expr *from, const Expr *to);
/* Some loop reads neighbours in the one, and writes the other; either may be NULL for any. */
bool is_swept_into(const Kinship *kinship, const Expr *from, const Expr *to);

/* A loop sweeps the first into the second, and one of the same size sweeps the second. */
bool is_swept_alike(const Kinship *kinship, const Expr *first, const Expr *second);

#endif
