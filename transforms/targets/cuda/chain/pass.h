/* The kernel that makes all the links of a chain; see acc2cuda/chain/tile.cuh. */
#ifndef TARGETS_CHAIN_PASS_H
#define TARGETS_CHAIN_PASS_H

#include "transforms/schedules/chain/chain.h"

/* It is a template, for full passes and for others. */
Symbol *define_pass(const Chain *chain, Type *tiling);

#endif
