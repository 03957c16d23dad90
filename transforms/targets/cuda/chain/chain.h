/* A chain's kernel, and the function that describes it to the runtime. They come after all the stages. */
#ifndef TARGETS_CHAIN_CHAIN_H
#define TARGETS_CHAIN_CHAIN_H

#include "transforms/program/program.h"
#include "transforms/schedules/chain/stage/stage.h"

/* Declares the describer of the chain that the stage starts. */
Symbol *declare_chain(const Stage *stage);
void define_chains(Program *program);

#endif
