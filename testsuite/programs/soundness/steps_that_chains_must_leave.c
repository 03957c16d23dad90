/* Time loops that look like chains, in which a fused pass would read a value at the wrong time. */
/* test: environment ACC2CUDA_FUSION=always
 * test: report it may load 'a' between its loops, and store there within them
 * test: no-report fusion: lines */
#include <stdio.h>

enum { ROWS = 100, COLUMNS = 200, STEPS = 6 };
static double a[ROWS][COLUMNS], b[ROWS][COLUMNS];

static int burnt;
#pragma acc declare create(burnt)

#pragma acc routine seq
static double heat(void)
{
    return 1e-5 * burnt;
}

static void routine_reads_what_the_step_counts(void)
{
#pragma acc update device(burnt)
#pragma acc data copy(a, b)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ROWS - 1; y++)
            for (int x = 1; x < COLUMNS - 1; x++)
                b[y][x] = 0.25 * (a[y - 1][x] + a[y + 1][x] + a[y][x - 1] + a[y][x + 1]) + 1 + heat();
#pragma acc parallel loop collapse(2) reduction(+ : burnt)
        for (int y = 1; y < ROWS - 1; y++)
            for (int x = 1; x < COLUMNS - 1; x++) {
                a[y][x] = 0.5 * (b[y][x] + b[y][x - 1]);
                burnt += a[y][x] > 1.3;
            }
    }
    printf("%.6f\n", a[50][100]);
}

static void row_loads_what_its_cells_overwrite(void)
{
#pragma acc data copy(a, b)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ROWS - 1; y++)
            for (int x = 1; x < COLUMNS - 1; x++)
                b[y][x] = 0.25 * (a[y - 1][x] + a[y + 1][x] + a[y][x - 1] + a[y][x + 1]);
#pragma acc parallel loop
        for (int y = 1; y < ROWS - 1; y++) {
            double loss = 0;
            if (y == 1)
                loss = 0.1 * a[y][1];
#pragma acc loop
            for (int x = 1; x < COLUMNS - 1; x++)
                a[y][x] = 0.5 * (b[y][x] + b[y][x - 1]) - loss;
        }
    }
    printf("%.6f\n", a[1][100]);
}

int main(void)
{
    routine_reads_what_the_step_counts();
    row_loads_what_its_cells_overwrite();
}
