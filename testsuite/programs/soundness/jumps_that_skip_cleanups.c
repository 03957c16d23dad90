/* A computed goto and an `asm goto` run no destructors, so no bracket may lie around them. One that stayed
 * open would leave later regions unfinished, or their data on the device. */
/* test: self-checking
 * test: needs device
 * test: emulator-only
 * test: no-report defer-wait: the regions in this loop
 * test: no-report stays on the device until
 * test: report because of the computed 'goto' */
#include <assert.h>
#include <openacc.h>

enum { N = 5000, STEPS = 6 };
static long a[N];

static void check(long value)
{
    assert(!acc_is_present(a, sizeof a) && a[N - 1] == value);
}

static long by_address(void)
{
    void *target = &&done;
    long total = 0;
    for (int t = 0; t < STEPS; t++) {
        long sum = 0;
#pragma acc parallel loop copy(a) reduction(+ : sum)
        for (int i = 0; i < N; i++)
            sum += ++a[i];
        total += sum;
        if (t == 2)
            goto *target;
    }
done:
    return total;
}

static void by_assembly(void)
{
    int t = 0;
    __asm__ goto("" : : : : within);
    for (; t < STEPS; t++) {
#pragma acc parallel loop copy(a)
        for (int i = 0; i < N; i++)
            a[i]++;
    within:;
    }
    for (t = 0; t < STEPS; t++) {
#pragma acc parallel loop copy(a)
        for (int i = 0; i < N; i++)
            a[i]++;
        __asm__ goto("" : : : : done);
    }
done:;
}

int main(void)
{
    assert(by_address() == 6L * N);
    check(3);
    by_assembly();
    check(3 + 2 * STEPS);
}
