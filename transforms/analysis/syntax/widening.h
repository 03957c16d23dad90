/* Conversions that lose nothing. */
#ifndef SYNTAX_WIDENING_H
#define SYNTAX_WIDENING_H

#include "ast/tree.h"

/* Whether every value of the arithmetic type `narrow` is one of `wide`. */
bool type_holds_values_of(const Type *wide, const Type *narrow);

/* What stands under any conversions, written or not, that change no value. */
Expr *expr_unwidened(const Expr *expr);

#endif
