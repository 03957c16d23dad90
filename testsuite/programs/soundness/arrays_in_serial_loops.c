/* A loop that turns out serial, and whose own array, struct or jump reaches across its parallel loops. */
#include <stdio.h>

enum { N = 500, STEPS = 5 };
static int a[N];

static void double_it(int *place)
{
    *place *= 2;
}

int main(void)
{
#pragma acc kernels copy(a)
    for (int t = 0; t < STEPS; t++) {
        int weights[2] = {1, a[t] % 3};
        for (int i = 0; i < N; i++)
            a[i] += weights[i % 2];
        a[t + 1] += weights[1];
    }
#pragma acc kernels copy(a)
    for (int round = 0; round < 2; round++) {
        for (int t = 0; t < STEPS; t++) {
            struct {
                int low, high;
            } step = {t, round};
            int amount = a[t] % 5;
            double_it(&amount);
            if (amount == 4)
                goto next;
            for (int i = 0; i < N; i++)
                a[i] += step.low + amount;
        next:
            a[0] += step.high;
        }
        for (int i = 0; i < N; i++)
            a[i] += i;
    }
    printf("%d %d %d %d\n", a[0], a[3], a[N - 2], a[N - 1]);
    return 0;
}
