/* The less obvious ways for the host to reach kept data, or to leave its loop. */
/* test: self-checking
 * test: report because of the temporary struct
 * test: report because of the computed 'goto'
 * test: report because of the call of 'fprintf'
 * test: report until an access such as 'z[0]'
 * test: report until an access such as 'tailed.tail[0]'
 * test: report until an access such as 'pairs[1].second' */
#include "parts/steps.h"

#include <string.h>

static void complex_part(double *sum, double *term)
{
    double _Complex *z = (double _Complex *)term;
    for (int t = 0; t < STEPS; t++) {
        add(sum, term);
        __real__ z[0] = t + 1;
    }
    expect("a complex number's part", sum[0], 15);
}

typedef struct {
    double values[N];
} Large;

static Large made(int t)
{
    static Large large;
    large.values[0] = t;
    return large;
}

static void temporary(double *sum)
{
    for (int t = 0; t < STEPS; t++)
        add(sum, made(t).values);
    expect("a temporary", sum[0], 15);
}

static void computed_goto(double *a)
{
    void *target = &&done;
    for (int t = 0; t < STEPS; t++) {
        increment(a);
        if (t == 3)
            goto *target;
    }
done:
    expect("a computed goto", a[0], 4);
}

static struct {
    int count;
    double tail[];
} tailed = {N, {[N - 1] = 1}};

static void flexible_member(void)
{
    double sum = 0;
    for (int t = 0; t < STEPS; t++) {
        increment(tailed.tail);
        sum += tailed.tail[0];
    }
    expect("a flexible member", sum, 21);
}

static void set(double *a, double value)
{
#pragma acc parallel loop copyout(a[0:N])
    for (int i = 0; i < N; i++)
        a[i] = value;
}

static void reused_as_numbers(double *work)
{
    long *counts = (long *)work;
    for (int t = 0; t < STEPS; t++) {
        set(work, t);
        counts[1] = t;
    }
    expect("memory reused for integers", counts[1], STEPS - 1);
}

static void reused_as_structs(double *work)
{
    struct Pair {
        short first, second;
    } *pairs = (void *)work;
    for (int t = 0; t < STEPS; t++) {
        set(work, t);
        pairs[1].second = t;
    }
    expect("memory reused for structs", pairs[1].second, STEPS - 1);
}

static void printed_into(double *sum, double *term)
{
    FILE *stream = fmemopen(term, N, "w");
    for (int t = 0; t < STEPS; t++) {
        fprintf(stream, "AAAAAAAA");
        fflush(stream);
        add(sum, term);
    }
    fclose(stream);
    double letters;
    memcpy(&letters, "AAAAAAAA", sizeof letters);
    expect("a stream in memory", sum[STEPS - 1], letters);
}

int main(void)
{
    double *all = filled(9 * N, 0);
    complex_part(all, all + N);
    temporary(all + 2 * N);
    flexible_member();
    reused_as_numbers(all + 4 * N);
    reused_as_structs(all + 5 * N);
    printed_into(all + 6 * N, all + 7 * N);
    computed_goto(all + 3 * N);
    free(all);
    return 0;
}
