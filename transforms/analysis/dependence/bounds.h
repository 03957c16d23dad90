/* The part of an array that a nest touches. */
#ifndef DEPENDENCE_BOUNDS_H
#define DEPENDENCE_BOUNDS_H

#include "transforms/analysis/trace/nest.h"

/* The elements pointer[first] to pointer[first + count - 1]. Both are longs in what the nest leaves
 * unchanged; count is 0 when no access runs. */
typedef struct Bounds {
    Expr *first, *count;
    bool is_written;
    bool is_exact; /* both ends are really touched, so the range lies within the user's allocation */
    Expr *fit;     /* the test that inexact ones have not wrapped around, or NULL */
    /* The same in bytes, where the ends may lie within elements; else NULL. The rest of such an element need
     * not exist, as after a flexible array member, so only these bytes may be copied. */
    const struct Bounds *bytes;
} Bounds;

/* The section that copies what the bounds cover. */
Expr *bounds_section(const Bounds *bounds, Symbol *variable);

/* For a pointer or array variable. Returns NULL, or why they are not known. */
const char *bounds_of(const Nest *nest, const Symbol *variable, Bounds *bounds);
/* The same, but it may find exact ones by assuming that no subscript wraps around. They then hold only if
 * `*condition` does, which is NULL otherwise. */
const char *bounds_assuming(const Nest *nest, const Symbol *variable, Bounds *bounds, Expr **condition);
/* Whether the code is proved to touch only elements before variable[limit]. */
bool bounds_end_before(Stmt *code, const Symbol *variable, const Expr *limit);
/* A run-time test that its bounds lie within one piece of device memory, or NULL. It mentions the region
 * that nest_use_device_extents was given. */
Expr *bounds_on_device(const Nest *nest, Symbol *variable);
/* For a pointer table: a section with a range for each level, as a clause would give it, or NULL. It too may
 * come with a condition. */
Expr *bounds_of_table(const Nest *nest, Symbol *table, Expr **condition);
/* A run-time test that nothing the nest writes is also reached through another base: the constant 1 where
 * `restrict` or distinct objects prove it, NULL where no test can be built. */
Expr *bounds_disjoint(const Nest *nest);

#endif
