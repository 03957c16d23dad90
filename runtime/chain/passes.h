/* Runs the rounds of a chain, fused or by themselves. */
#ifndef RUNTIME_CHAIN_PASSES_H
#define RUNTIME_CHAIN_PASSES_H

#include "runtime/chain/layout.h"

/* A chain's fields while its rounds are being fused. */
typedef struct {
    const Chain *chain;
    Layout layout;
    Block *mirrors[MOST_ALLOCATIONS];
    bool is_away; /* the mirrored allocations' values are in their mirrors */
} Fields;

/* False if the device has no room for them. */
bool a2c_take_mirrors(Region *region, Fields *fields);
void a2c_give_mirrors(Region *region, Fields *fields);

/* Makes that many rounds, at most the chain's depth. If the chain reduces, the region is its last stage's. */
void a2c_run_pass(Region *region, Fields *fields, const Round *rounds, int count, bool stores_temporaries);
/* Stores the temporaries that the latest pass, of just this round, has left out. Its input is still whole. */
void a2c_store_temporaries(Region *region, const Fields *fields, const Round *round);
/* Leaves every value in the program's own arrays. */
void a2c_bring_home(Region *region, Fields *fields);
/* Launches the first stages of a round by themselves. The fields are at home. */
void a2c_run_plainly(Region *region, const Chain *chain, const Round *round, int links);

#endif
