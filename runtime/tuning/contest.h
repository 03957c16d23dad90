/* Which shape of one launch to time next, and which has won. All of it follows from the times so far, so a
 * contest can go on in a later run. */
#ifndef RUNTIME_TUNING_CONTEST_H
#define RUNTIME_TUNING_CONTEST_H

#include <acc2cuda/tuning.h>

#include <stdbool.h>

enum { MOST_TIMES = 9, NO_ENTRANT = -1 };

typedef struct {
    acc2cuda_shape shape;
    int count, running;     /* launches that have been timed, and that are being */
    long times[MOST_TIMES]; /* in nanoseconds, the shortest first */
} Entrant;

/* The first entrant is the default. */
typedef struct {
    Entrant entrants[ACC2CUDA_MOST_SHAPES];
    int count;
    int winner; /* the default, until another has shown itself faster */
    bool is_decided;
} Contest;

/* Returns its entrant, which is a new one unless the shape has entered before. */
int a2c_enter_shape(Contest *contest, acc2cuda_shape shape);
/* NO_ENTRANT if the launches that are running will do. */
int a2c_next_entrant(const Contest *contest);
void a2c_add_time(Contest *contest, int entrant, long nanoseconds);
int a2c_count_times(const Contest *contest);

#endif
