/* Loops whose regions are not waited for one by one: the host's output still follows the device's, and every
 * way out of such a loop ends the deferral. */
/* test: also --disable=defer-wait */
/* test: report defer-wait: the regions in this loop */
#include <setjmp.h>
#include <stdio.h>

enum { N = 4000 };
static int values[N];
static jmp_buf escape;

static void step(int t)
{
#pragma acc parallel loop present(values)
    for (int i = 0; i < N; i++) {
        values[i] += t + i % 3;
        if (i == 0)
            printf("device %d\n", t);
    }
}

static void sometimes_say(int t)
{
    if (t % 3 == 2)
        printf("callee %d\n", t);
}

static int until(int limit)
{
    for (int t = 20;; t++) {
        step(t);
        if (t == limit)
            return t;
    }
}

static void leave_by_longjmp(void)
{
    for (int t = 40; t < 50; t++) {
        step(t);
        if (t == 41)
            longjmp(escape, 1);
    }
}

int main(void)
{
#pragma acc enter data copyin(values)
    for (int t = 0; t < 9; t++) {
        step(t);
        if (t % 4 == 1) {
            int written = printf("host %d\n", t);
            step(written);
        }
        sometimes_say(t);
    }
    printf("returned %d\n", until(22));
    for (int t = 30; t < 40; t++) {
        step(t);
        if (t == 31)
            goto done;
    }
done:
    puts("after goto");
    if (!setjmp(escape))
        leave_by_longjmp();
    step(50);
    step(51);
    puts("after longjmp");
#pragma acc exit data copyout(values)
    printf("%d %d\n", values[0], values[N - 2]);
    return 0;
}
