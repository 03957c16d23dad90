/* Shapes take turns, so that work which drifts from launch to launch favours none. */
#include "runtime/tuning/contest.h"

#include <limits.h>

/* In nanoseconds. The start and end of a launch blur the time of a short kernel, which so gets more trials.
 */
enum { SHORT_KERNEL = 100000, BLUR = 1000, LEAST_GAIN = 100 };
enum { USUAL_ROUNDS = 3, SHORT_KERNEL_ROUNDS = 7 };
/* The default starts with launches in a row, so that it meets the lightest of work that alternates. */
enum { HEAD_START = MOST_TIMES - SHORT_KERNEL_ROUNDS };
/* Beside the shortest time of all: a shape is given up if it has always taken this much longer. */
static const double HOPELESS_AT_ONCE = 1.5, HOPELESS_AFTER_TWO = 1.05;
static const double REQUIRED_SHARE = 0.98;

int a2c_enter_shape(Contest *contest, acc2cuda_shape shape)
{
    for (int i = 0; i < contest->count; i++)
        if (acc2cuda_shapes_agree(contest->entrants[i].shape, shape))
            return i;
    contest->entrants[contest->count] = (Entrant){.shape = shape};
    contest->is_decided = contest->count == 0;
    return contest->count++;
}

static long shortest_time(const Contest *contest)
{
    long shortest = LONG_MAX;
    for (const Entrant *entrant = contest->entrants; entrant < contest->entrants + contest->count; entrant++)
        if (entrant->count && entrant->times[0] < shortest)
            shortest = entrant->times[0];
    return shortest;
}

static int rounds_needed(long shortest)
{
    return shortest < SHORT_KERNEL ? SHORT_KERNEL_ROUNDS : USUAL_ROUNDS;
}

static int rounds_of(const Contest *contest, int entrant)
{
    return contest->entrants[entrant].count - (entrant == 0 ? HEAD_START : 0);
}

/* The default never is, since the winner is measured against it. */
static bool is_given_up(const Contest *contest, int number, long shortest)
{
    const Entrant *entrant = &contest->entrants[number];
    double factor = entrant->count == 1 ? HOPELESS_AT_ONCE : HOPELESS_AFTER_TWO;
    return number > 0 && entrant->count > 0 && (double)entrant->times[0] > factor * (double)shortest + BLUR;
}

int a2c_next_entrant(const Contest *contest)
{
    long shortest = shortest_time(contest);
    int next = NO_ENTRANT, fewest = rounds_needed(shortest);
    for (int i = 0; i < contest->count && !contest->is_decided; i++) {
        int rounds = rounds_of(contest, i) + contest->entrants[i].running;
        if (rounds < fewest && !is_given_up(contest, i, shortest)) {
            next = i;
            fewest = rounds;
        }
    }
    return next;
}

/* A winner's median beats the default's best time, or its second best of many, so that neither noise nor
 * uneven work makes one. */
static void judge(Contest *contest)
{
    long shortest = shortest_time(contest);
    int needed = rounds_needed(shortest);
    const Entrant *first = contest->entrants;
    long to_beat = first->times[first->count == MOST_TIMES];
    double best = rounds_of(contest, 0) < needed ? 0 : REQUIRED_SHARE * (double)to_beat - LEAST_GAIN;
    contest->winner = 0;
    contest->is_decided = true;
    for (int i = 0; i < contest->count; i++) {
        const Entrant *entrant = &contest->entrants[i];
        long median = entrant->times[entrant->count / 2];
        if (rounds_of(contest, i) < needed) {
            contest->is_decided &= is_given_up(contest, i, shortest);
        } else if ((double)median < best) {
            best = (double)median;
            contest->winner = i;
        }
    }
}

void a2c_add_time(Contest *contest, int entrant, long nanoseconds)
{
    Entrant *timed = &contest->entrants[entrant];
    if (timed->count == MOST_TIMES)
        return;
    int place = timed->count++;
    for (; place > 0 && timed->times[place - 1] > nanoseconds; place--)
        timed->times[place] = timed->times[place - 1];
    timed->times[place] = nanoseconds;
    judge(contest);
}

int a2c_count_times(const Contest *contest)
{
    int count = 0;
    for (int i = 0; i < contest->count; i++)
        count += contest->entrants[i].count;
    return count;
}
