/* Three loops that look serial: a running total, keeping the elements that pass a test, and the place of the
 * largest. */
/* test: arguments 3000
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 26), kept = 0, place = 0;
    int *count = malloc(n * sizeof *count), *offset = malloc(n * sizeof *offset);
    float *energy = malloc(n * sizeof *energy), *alive = calloc(n, sizeof *alive);
    double ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++) {
        count[i] = (int)(8 * bench_input(i));
        energy[i] = (float)bench_input(i + 7);
    }
#pragma acc data copyin(count[0:n], energy[0:n]) copyout(offset[0:n]) copy(alive[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        int total = 0;
        float largest = -1;
        kept = 0;
#pragma acc kernels
        {
            for (int i = 0; i < n; i++) {
                offset[i] = total;
                total += count[i];
            }
            for (int i = 0; i < n; i++)
                if (energy[i] > 0.5f)
                    alive[kept++] = energy[i];
            for (int i = 0; i < n; i++)
                if (energy[i] > largest) {
                    largest = energy[i];
                    place = i;
                }
        }
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += (1e-8 * offset[i] + alive[i]) * bench_input(i + 3);
    bench_report("select", ms, check + kept + place);
    free(count);
    free(offset);
    free(energy);
    free(alive);
}
