/* Works backwards through the tree: each function is given the variables that are live after its node, and
 * turns them into those that are live before it. Loops and labels keep their sets from one pass to the next,
 * until none grows; without `goto` that takes two. A variable has two bits, the second for when it is read at
 * the end. */
#ifndef FLOW_PASS_H
#define FLOW_PASS_H

#include <string.h>

#include "transforms/analysis/flow/flow.h"

typedef uint64_t Word;

typedef struct {
    int word;
    Word bits;
} Place;

struct Flow {
    FlowQuestion question;
    size_t words;
    Map places;
    Word *shared, *read_unseen; /* what other functions can name, and what one without a body may read */
    bool has_shared;
    bool has_cleanup;      /* a function that runs unseen, wherever a block is left */
    Word *outlast_longjmp; /* the shared variables, and the volatile ones */
    Word *after_setjmp;    /* where any call may lead; NULL until there is one */
    Word *at_start;
    Map after;   /* Stmt or call -> its set */
    Map entries; /* of a loop, a label or a function -> its set */
};

/* A pass through the scope or a function. */
typedef struct {
    Flow *flow;
    const Word *at_break, *at_continue, *at_exit; /* the sets where these jumps lead */
    Word *at_some_case;                           /* of the innermost switch */
    const Word *copied_out;                       /* by the data constructs around, and read afterwards */
    bool has_default;
    bool is_in_region;
    bool has_grown;
} Pass;

void through_stmt(Pass *pass, Stmt *stmt, Word *live);
void through_expr(Pass *pass, Expr *expr, Word *live);
void through_initializer(Pass *pass, const Initializer *initializer, Word *live);
/* Every variable that it names counts as read. */
void read_all(const Pass *pass, Expr *expr, Word *live);
void read_all_in_stmt(const Pass *pass, Stmt *stmt, Word *live);
/* Makes passes until no set grows. */
Word *live_before(Flow *flow, Stmt *stmt, const Word *at_end, const Word *at_exit);

static inline Word *new_set(const Flow *flow)
{
    return NEW_ARRAY(Word, flow->words);
}

static inline Word *set_for(const Flow *flow, Map *sets, const void *key)
{
    if (!map_get(sets, key))
        map_put(sets, key, new_set(flow));
    return map_get(sets, key);
}

static inline void copy(const Pass *pass, Word *to, const Word *from)
{
    memcpy(to, from, sizeof(Word) * pass->flow->words);
}

/* Returns whether it grew. */
static inline bool unite(const Pass *pass, Word *to, const Word *from)
{
    Word added = 0;
    for (size_t i = 0; i < pass->flow->words; i++) {
        added |= from[i] & ~to[i];
        to[i] |= from[i];
    }
    return added != 0;
}

static inline Place place_of(const Flow *flow, const Symbol *variable)
{
    const Place *place = map_get(&flow->places, variable);
    return place ? *place : (Place){0};
}

static inline void overwrite(const Pass *pass, const Symbol *variable, Word *live)
{
    Place place = place_of(pass->flow, variable);
    /* An assignment on the host leaves the device's copy as it is. */
    live[place.word] &= ~place.bits | (pass->copied_out ? pass->copied_out[place.word] : 0) |
                        (pass->flow->has_cleanup ? pass->flow->read_unseen[place.word] : 0);
}

static inline bool is_automatic(const Symbol *variable)
{
    return variable->storage == STORAGE_AUTOMATIC && variable->linkage == LINKAGE_NONE;
}

#endif
