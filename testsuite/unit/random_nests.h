/* Seeded random functions that end in a loop nest. Their parameters are n, m, ld, off, t, a, b and idx; the
 * plain kind has p and grid as well. */
#ifndef TESTSUITE_RANDOM_NESTS_H
#define TESTSUITE_RANDOM_NESTS_H

#include "ast/tree.h"
#include "support/text.h"

typedef struct {
    uint64_t state;
    int depth;
    Text text;
    const struct Grammar *grammar;
    const char *favourite_type;
} Generator;

Generator generator_for(int seed);
int below(Generator *generator, int limit);
/* All in int. A crowded one has many references of one kind. */
const char *random_nest(Generator *generator, bool is_crowded);
const char *random_nest_of_any_types(Generator *generator);
/* A number at which some integer type wraps around. */
int64_t random_edge(Generator *generator);

#endif
