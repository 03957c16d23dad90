#include "transforms/schedules/chain/stage/scene.h"

static void go_to(const Scene *scene, int loop, int64_t index)
{
    guess_bind(scene->guesses, scene->peeled->shapes[loop].index, (Guess){.number = index});
}

void scene_enter(Scene *scene)
{
    enum { USUAL_COUNT = 1000, LONGEST_COUNT = INT32_MAX };
    list_each (parameter, scene->form->parameters)
        guess_bind(scene->guesses, parameter, scene->arguments.items[parameter_index]);
    for (int loop = 0; loop < scene->peeled->count; loop++) {
        const LoopShape *shape = &scene->peeled->shapes[loop];
        int64_t first = (int32_t)guess_value(scene->guesses, shape->first).number;
        uint64_t span = (uint64_t)guess_value(scene->guesses, shape->bound).number - (uint64_t)first;
        bool includes_bound = shape->comparison == OP_LESS_EQUAL || shape->comparison == OP_GREATER_EQUAL;
        int64_t count = (int64_t)((shape->constant_step > 0 ? span : -span) + includes_bound);
        /* Two unknown bounds can be the wrong way round. */
        scene->counts[loop] = count <= 0 ? USUAL_COUNT : count >> 40 ? LONGEST_COUNT : count;
        scene->lows[loop] = shape->constant_step > 0 ? first : first + 1 - scene->counts[loop];
        scene->middles[loop] = scene->lows[loop] + (scene->counts[loop] - 1) / 2;
        go_to(scene, loop, scene->middles[loop]);
    }
}

int64_t scene_cells(const Scene *scene)
{
    const int64_t most = INT64_C(1) << 50;
    int64_t cells = 1;
    for (int loop = 0; loop < scene->peeled->count; loop++)
        cells = cells > most / scene->counts[loop] ? most : cells * scene->counts[loop];
    return cells;
}

int64_t scene_address(const Scene *scene, const Expr *lvalue, int64_t *slopes)
{
    int64_t address = guess_address(scene->guesses, lvalue);
    for (int loop = 0; loop < scene->peeled->count; loop++) {
        go_to(scene, loop, scene->middles[loop] + 1);
        slopes[loop] = (int64_t)((uint64_t)guess_address(scene->guesses, lvalue) - (uint64_t)address);
        go_to(scene, loop, scene->middles[loop]);
    }
    return address;
}

static bool test_at(const Scene *scene, const Expr *test, int loop, int64_t index)
{
    go_to(scene, loop, index);
    return guess_value(scene->guesses, test).number != 0;
}

bool scene_test_marks_ends(const Scene *scene, const Expr *test, int loop, bool *truth)
{
    enum { THICKEST_RIM = 12, SAMPLES = 4 };
    int64_t low = scene->lows[loop], last = low + scene->counts[loop] - 1;
    int64_t rim = scene->counts[loop] / 4 < THICKEST_RIM ? scene->counts[loop] / 4 : THICKEST_RIM;
    bool differs_at_an_end = false, differs_between = false;
    *truth = test_at(scene, test, loop, scene->middles[loop]);
    for (int64_t i = 0; i < rim; i++)
        differs_at_an_end |=
            test_at(scene, test, loop, low + i) != *truth || test_at(scene, test, loop, last - i) != *truth;
    for (int64_t i = rim; differs_at_an_end && i < rim + SAMPLES; i++)
        differs_between |=
            test_at(scene, test, loop, low + i) != *truth || test_at(scene, test, loop, last - i) != *truth;
    go_to(scene, loop, scene->middles[loop]);
    return differs_at_an_end && !differs_between;
}

const void *scene_array(const Scene *scene, const Symbol *pointer)
{
    return guessed_array(scene->arguments.items[list_index(scene->form->parameters, pointer)].number);
}
