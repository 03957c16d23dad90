/* How much work the worker and vector routines that a kernel calls have for the threads of a team. */
#ifndef ITEMS_ROUTINE_WORK_H
#define ITEMS_ROUTINE_WORK_H

#include "transforms/program/program.h"
#include "transforms/schedules/band/band.h"

typedef struct {
    Expr *longest; /* for the launcher: a long, the typical length of the longest loop that may be shared */
    bool has_unknown_loop;  /* which `longest` leaves out */
    bool has_unseen_call;   /* of a routine in another file, of one by itself, or one too many to follow */
    bool has_large_storage; /* which a thread's own stack will not hold */
} RoutineWork;

#define NO_TEAM_CALL "it calls no worker or vector routine"

RoutineWork routine_work_of(const Kernel *kernel);
/* Takes one more loop into account. */
void routine_work_add(RoutineWork *work, Expr *count);

/* What a call of a worker or vector routine runs; NULL if that is in another file. */
Routine *routine_called(const Program *program, const Expr *call);
/* Each iteration of `loop` is an item. With few, the device has room to give each a block. */
void require_many_items(Variant *variant, const Band *band, const NestLoop *loop);

#endif
