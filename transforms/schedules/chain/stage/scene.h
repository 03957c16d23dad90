/* One launch of a stage, as it was rehearsed: where its loops run and its accesses lie. All of it is guessed.
 */
#ifndef STAGE_SCENE_H
#define STAGE_SCENE_H

#include "transforms/optimise/rehearsal/guesses.h"
#include "transforms/schedules/chain/stage/peel.h"

typedef struct {
    Guesses *guesses;
    const Kernel *form;
    const Peeled *peeled;
    GuessList arguments; /* for the form's parameters */
    int64_t lows[MOST_STAGE_LOOPS], counts[MOST_STAGE_LOOPS], middles[MOST_STAGE_LOOPS];
} Scene;

/* Binds the parameters, works out the loops, and goes to the middle iteration. */
void scene_enter(Scene *scene);
int64_t scene_cells(const Scene *scene);
/* The address of an lvalue in the middle iteration, and how far each loop moves it. */
int64_t scene_address(const Scene *scene, const Expr *lvalue, int64_t *slopes);
/* Whether a test of that loop's index only marks out its ends, and if so, what it gives between them. */
bool scene_test_marks_ends(const Scene *scene, const Expr *test, int loop, bool *truth);
/* The array that a pointer parameter leads to. */
const void *scene_array(const Scene *scene, const Symbol *pointer);

#endif
