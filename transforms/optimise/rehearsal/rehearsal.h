/* Runs the host's time loops for a few iterations on guessed values, to see which launches follow each other,
 * and with which arrays. It goes through calls, structs, pointer swaps and short inner loops. */
#ifndef REHEARSAL_REHEARSAL_H
#define REHEARSAL_REHEARSAL_H

#include "transforms/optimise/rehearsal/guesses.h"
#include "transforms/program/program.h"

typedef struct {
    Kernel *kernel;      /* NULL for any other use of the device, or for launches that cannot be foreseen */
    GuessList arguments; /* for the kernel's parameters */
    Location location;
} Cue;
typedef LIST(Cue) CueList;

typedef struct {
    const Stmt *loop;
    CueList cues;
    LIST(int) starts; /* where each iteration's cues start; the last is where they end */
} RehearsedLoop;
typedef LIST(RehearsedLoop *) RehearsedLoopList;

/* Those that are too long to run to their end, and the outermost. Arguments lead into `guesses`. */
RehearsedLoopList rehearse_program(const Program *program, Guesses *guesses);

#endif
