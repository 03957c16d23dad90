/* A cleanup function is a call that no expression shows. */
/* test: needs multicore
 * test: report loop step is not blocked for the cache
 * test: report loop guarded is not blocked for the cache
 * test: report loop called is not blocked for the cache
 * test: report loop each stays serial: 'place' has a cleanup function */
#include <stdio.h>

enum { N = 600, STEPS = 9 };

static unsigned cells[N], next[N], seen;

static void look(const int *place)
{
    seen = seen * 7 + next[*place + 5];
}

static int look_at(int t)
{
    int place __attribute__((cleanup(look))) = t;
    return place;
}

#define SWEEP(to, from)                                                                                      \
    _Pragma("acc parallel loop") for (int i = 1; i < N - 1; i++) to[i] = from[i - 1] + 3 * from[i + 1]

int main(void)
{
    for (int i = 0; i < N; i++)
        cells[i] = i * i;
    for (int step = 0; step < STEPS; step++) {
        int place __attribute__((cleanup(look))) = step;
        SWEEP(next, cells);
        SWEEP(cells, next);
    }
    printf("%u\n", seen);
    for (int guarded = 0; guarded < STEPS; guarded++) {
        if (guarded > 0) {
            int place __attribute__((cleanup(look))) = guarded;
            SWEEP(next, cells);
        }
        SWEEP(cells, next);
    }
    printf("%u\n", seen);
    for (int called = 0; called < STEPS; called++) {
        SWEEP(next, cells);
        SWEEP(cells, next);
        look_at(called);
    }
    printf("%u\n", seen);
#pragma acc kernels
    for (int each = 0; each < N - 5; each++) {
        int place __attribute__((cleanup(look))) = each;
        cells[each] = place;
    }
    printf("%u\n", seen);
    return 0;
}
