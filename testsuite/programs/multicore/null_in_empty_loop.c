/* The test before a loop must not follow a pointer that only its empty inner loop would. */
/* test: needs multicore
 * test: report loop i is shared among the cores, behind a check */
#include <stdio.h>

enum { N = 600 };

struct weights {
    int *values;
};

static void add(int *sums, int count, const struct weights *weights)
{
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < count; j++)
            sums[i] += weights->values[j];
        sums[i]++;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    static int sums[N];
    struct weights some = {(int[]){3, 4}};
    add(sums, 2, &some);
    add(sums, argc - 1, argc > 1 ? &some : NULL);
    printf("%d %d\n", sums[0], sums[N - 1]);
    return 0;
}
