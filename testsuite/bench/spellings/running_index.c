/* The largest of each 2 x 2 patch, stored through a counter. -DPLAIN computes the subscript. */
/* test: arguments 50
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

#include <math.h>

int main(int argc, char **argv)
{
    int m = bench_size(argc, argv, 2048), n = 2 * m;
    float *image = malloc(sizeof(float) * n * n), *pooled = malloc(sizeof(float) * m * m);
    double ms[BENCH_RUNS], check = 0;
    for (int c = 0; c < n * n; c++)
        image[c] = (float)bench_input(c);
#pragma acc data copyin(image[0:n * n]) copyout(pooled[0:m * m])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        int next = 0;
#pragma acc kernels
        for (int y = 0; y < m; y++)
            for (int x = 0; x < m; x++) {
                const float *patch = &image[2 * y * n + 2 * x];
#ifdef PLAIN
                next = y * m + x;
#endif
                pooled[next++] = fmaxf(fmaxf(patch[0], patch[1]), fmaxf(patch[n], patch[n + 1]));
            }
        ms[r] = bench_now() - start;
    }
    for (int c = 0; c < m * m; c++)
        check += pooled[c] * bench_input(c + 3);
    bench_report("running_index", ms, check);
    free(image);
    free(pooled);
}
