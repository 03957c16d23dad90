/* Launches that recur go as graphs, with whatever arguments they have now. */
/* test: tolerance 0
 * test: acc-flags --disable=fusion
 * test: environment ACC_NOTIFY=1
 * test: stderr in always_the_same: the last
 * test: stderr in with_a_counter: the last
 * test: stderr in shrinking: the last
 * test: stderr in breaking_off: the last
 * test: stderr in on_a_queue: the last
 * test: stderr in recursive: the last */
#include <stdio.h>

enum { N = 64, STEPS = 400 };
static unsigned a[N], b[N];

#define MIX(to, from, count, ...)                                                                            \
    _Pragma("acc parallel loop present(a, b)") for (int i = 0; i < (count); i++) to[i] =                     \
        31 * to[i] + from[(i + 1) % N] + (__VA_ARGS__)

static void show(const char *name)
{
    unsigned digest = 0;
#pragma acc update self(a, b)
    for (int i = 0; i < N; i++)
        digest = 33 * digest + a[i] + 7 * b[i];
    printf("%s %u\n", name, digest);
}

static void always_the_same(void)
{
    for (int t = 0; t < STEPS; t++) {
        MIX(a, b, N, i);
        MIX(b, a, N, 1);
    }
}

static void with_a_counter(void)
{
    for (int t = 0; t < STEPS; t++) {
        MIX(a, b, N, t);
        MIX(b, a, N, t / 50);
    }
}

/* The grids change too, and some are empty. */
static void shrinking(void)
{
    for (int round = 0; round < 10; round++)
        for (int count = N; count > -3; count--)
            MIX(a, b, count, round);
}

static void breaking_off(void)
{
    for (int t = 0; t < STEPS; t++) {
        MIX(a, b, N, 2);
        if (t % 131 == 130)
            MIX(a, b, N / 2, 3);
        if (t == 333)
            show("in between");
        MIX(b, a, N, 4);
    }
}

static void on_a_queue(void)
{
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop present(a, b) async(1)
        for (int i = 0; i < N; i++)
            a[i] = 5 * a[i] + b[(i + t) % N];
        if (t == 300) {
#pragma acc parallel loop present(a, b) async(2) wait(1)
            for (int i = 0; i < N; i++)
                b[i] += a[i];
#pragma acc wait(2) async(1)
        }
    }
#pragma acc wait
}

static void recursive(int count)
{
    MIX(a, b, count, 5);
    if (count > 1)
        recursive(count / 2);
    MIX(b, a, count, 6);
}

int main(void)
{
#pragma acc data copy(a, b)
    {
        always_the_same(), show("always the same");
        with_a_counter(), show("with a counter");
        shrinking(), show("shrinking");
        breaking_off(), show("breaking off");
        on_a_queue(), show("on a queue");
        for (int t = 0; t < STEPS / 4; t++)
            recursive(N);
        show("recursive");
    }
    return 0;
}
