/* The launches that a rehearsed loop repeats, as links. */
#ifndef CHAIN_ROUNDS_H
#define CHAIN_ROUNDS_H

#include "transforms/optimise/rehearsal/rehearsal.h"
#include "transforms/schedules/chain/chain.h"

typedef struct {
    LinkList links;     /* of one round: a reduction or an interruption, if there is one, comes last */
    bool recurs;        /* the next round has the same links, with the same arrays */
    SymbolSet drifting; /* the kernels' parameters whose values never come back, such as a step's number */
} Round;

/* `stages` leads from each kernel to its Stage, and grows. The stages of the links are read. */
Round round_of(const RehearsedLoop *loop, Guesses *guesses, Map *stages);

#endif
