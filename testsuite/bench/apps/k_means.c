/* Lloyd's algorithm: the nearest centre of each point, then sums by centre through atomics. */
/* test: arguments 300
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

enum { STEPS = 10, CENTRES = 32, FEATURES = 16 };

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 23), members[CENTRES], *nearest = malloc(n * sizeof *nearest);
    float(*point)[FEATURES] = malloc(n * sizeof *point), centre[CENTRES][FEATURES], total[CENTRES][FEATURES];
    double ms[BENCH_RUNS], check = 0;
    /* Small whole numbers, so that every sum is exact in any order. */
    for (int i = 0; i < n; i++)
        for (int d = 0; d < FEATURES; d++)
            point[i][d] = (float)(int)(16 * bench_input((size_t)i * FEATURES + d));
    for (int c = 0; c < CENTRES; c++)
        for (int d = 0; d < FEATURES; d++)
            centre[c][d] = point[c % n][d];
#pragma acc data copyin(point[0:n]) copyout(nearest[0:n]) copy(centre) create(total, members)
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop
            for (int c = 0; c < CENTRES; c++) {
                members[c] = 0;
                for (int d = 0; d < FEATURES; d++)
                    total[c][d] = 0;
            }
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
                float least = 1e30f;
                int best = 0;
                for (int c = 0; c < CENTRES; c++) {
                    float distance = 0;
                    for (int d = 0; d < FEATURES; d++)
                        distance += (point[i][d] - centre[c][d]) * (point[i][d] - centre[c][d]);
                    if (distance < least) {
                        least = distance;
                        best = c;
                    }
                }
                nearest[i] = best;
            }
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
#pragma acc atomic
                members[nearest[i]]++;
                for (int d = 0; d < FEATURES; d++) {
#pragma acc atomic
                    total[nearest[i]][d] += point[i][d];
                }
            }
#pragma acc parallel loop collapse(2)
            for (int c = 0; c < CENTRES; c++)
                for (int d = 0; d < FEATURES; d++)
                    if (members[c])
                        centre[c][d] = (float)(int)(4 * total[c][d] / (float)members[c]) / 4;
        }
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += nearest[i] * bench_input(i + 3);
    bench_report("k_means", ms, check);
    free(point);
    free(nearest);
}
