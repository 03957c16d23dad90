/* A compressed-row sparse matrix times a vector: 27 bands, as a 3D finite-element mesh gives. */
/* test: arguments 17
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

int main(int argc, char **argv)
{
    int side = bench_size(argc, argv, 200), n = side * side * side, count = 0;
    int *first = malloc((n + 1) * sizeof *first), *column = malloc((size_t)27 * n * sizeof *column);
    double *value = malloc((size_t)27 * n * sizeof *value);
    double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
    double ms[BENCH_RUNS], check = 0;
    for (int row = 0; row < n; row++) {
        first[row] = count;
        x[row] = bench_input(row);
        for (int band = 0; band < 27; band++) {
            int at = row + (band / 9 - 1) * side * side + (band / 3 % 3 - 1) * side + band % 3 - 1;
            if (at >= 0 && at < n) {
                column[count] = at;
                value[count] = bench_input(count);
                count++;
            }
        }
    }
    first[n] = count;
#pragma acc data copyin(first[0:n + 1], column[0:count], value[0:count], x[0:n]) copyout(y[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc parallel loop
        for (int row = 0; row < n; row++) {
            double sum = 0;
#pragma acc loop reduction(+:sum)
            for (int k = first[row]; k < first[row + 1]; k++)
                sum += value[k] * x[column[k]];
            y[row] = sum;
        }
        ms[r] = bench_now() - start;
    }
    for (int row = 0; row < n; row++)
        check += y[row] * bench_input(row + 3);
    bench_report("spmv", ms, check);
}
