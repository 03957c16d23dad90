/* Reductions into memory with no clause, and their look-alikes, which must keep their order. */
/* test: also --disable=all */
/* test: report loop i: recognised reduction(+:*total) */
/* test: report loop j: recognised reduction(max:extremes[1]) */
/* test: report loop k: the sums into 'counts' are done with atomics */
/* test: report loop f is independent */
/* test: report loop m stays serial */
/* test: report loop g runs in parallel; 'sign' from the last assignment */
#include <stdio.h>

enum { N = 2100 };
static long values[N];
static int counts[40];

static void add_up(int n, const long *x, long *total)
{
#pragma acc kernels present(x[0 : n], total[0 : 1])
    for (int i = 0; i < n; i++)
        *total += x[i] % 1000;
}

static void tally(int n, const int *key, int *counts)
{
#pragma acc kernels present(key[0 : n], counts[0 : 1])
    for (int k = 0; k < n; k++)
        counts[key[k] % 40]++;
}

int main(int argc, char **argv)
{
    (void)argv;
    long extremes[2] = {500, 500}, pair[2] = {1, 1};
    int keys[N], negative = 0, sign = 0;
    struct {
        double mean;
    } statistics = {0};
    for (int i = 0; i < N; i++)
        keys[i] = (int)(values[i] = i * i % 1009);

#pragma acc data copy(values, counts, keys)
    {
        add_up(N - 1, values, &values[N - 1]);
        add_up(N, values, &values[700]);
        tally(N, keys, counts);
        tally(N, keys, keys + 100);
#pragma acc kernels
        {
            for (int j = 0; j < N; j += 30)
                for (int c = 0; c < 30; c++) {
                    if (values[j + c] < extremes[0])
                        extremes[0] = values[j + c];
                    extremes[1] = values[j + c] > extremes[1] ? values[j + c] : extremes[1];
                    statistics.mean += values[j + c];
                }
            for (int m = 0; m < 40; m++) {
                pair[argc - 1] += values[m];
                pair[0] *= m % 9 ? 1 : 2;
            }
            for (int f = 0; f < N; f++)
                if (values[f] == 4)
                    negative = -1;
            for (int g = 0; g < N; g++) {
                if (values[g] == 4)
                    sign = 1;
                if (values[g] == 9)
                    sign = -1;
            }
        }
    }
    long level = 2, *same_level = &level;
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        values[i] += level;
        if (i == 100)
            *same_level = 5;
    }
    printf("%ld %ld %ld %ld %.1f %ld %d %d\n", values[N - 1], values[700], extremes[0], extremes[1],
           statistics.mean, pair[0], negative, sign);
    for (int k = 0; k < 40; k++)
        printf("%d %d\n", counts[k], keys[100 + k]);
}
