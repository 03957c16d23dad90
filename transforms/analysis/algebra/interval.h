/* Numbers between which a value lies. */
#ifndef ALGEBRA_INTERVAL_H
#define ALGEBRA_INTERVAL_H

#include "ast/tree.h"

typedef __int128 Wide;

/* An end that reaches INTERVAL_LIMIT stands for any number beyond it as well. */
typedef struct {
    Wide low, high;
} Interval;
#define INTERVAL_LIMIT ((Wide)1 << 126)
#define MOST_EXACT_DOUBLE (INT64_C(1) << 53)

Interval interval_everything(void);
Interval interval_point(Wide value);
/* The values of an integer type. */
Interval interval_of_type(const Type *type);
/* The same, but an unsigned long counts as the long with the same bits. */
Interval interval_as_held(const Type *type);
/* The value of an integer constant, or else those of the expression's type. */
Interval interval_of_expr(const Expr *expr);
Interval interval_add(Interval a, Interval b);
Interval interval_multiply(Interval a, Interval b);
Interval interval_intersect(Interval a, Interval b);
Interval interval_unite(Interval a, Interval b);
bool interval_within(Interval inner, Interval outer);

#endif
