/* A 27-point smoother, written as loops over the offsets, on the two halves of one array. */
/* test: arguments 24
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

enum { STEPS = 24 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 512);
    size_t cells = (size_t)n * n * n;
    double(*u)[n][n][n] = malloc(2 * sizeof *u);
    double ms[BENCH_RUNS], check = 0;
    for (size_t i = 0; i < 2 * cells; i++)
        ((double *)u)[i] = bench_input(i % cells);
#pragma acc data copy(u[0:2])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(3) present(u[0:2])
            for (int z = 1; z < n - 1; z++)
                for (int y = 1; y < n - 1; y++)
                    for (int x = 1; x < n - 1; x++) {
                        double sum = 0;
                        for (int dz = -1; dz <= 1; dz++)
                            for (int dy = -1; dy <= 1; dy++)
                                for (int dx = -1; dx <= 1; dx++)
                                    sum += (8 >> (dz * dz + dy * dy + dx * dx)) *
                                           u[step % 2][z + dz][y + dy][x + dx];
                        u[(step + 1) % 2][z][y][x] = sum * (1.0 / 64);
                    }
        }
        ms[r] = bench_now() - start;
    }
    for (size_t i = 0; i < 2 * cells; i++)
        check += ((double *)u)[i] * bench_input(i + 3);
    bench_report("box3d", ms, check);
}
