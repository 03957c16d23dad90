/* Gang, worker and vector routines, called by whole teams and from places where one thread must do. */
/* test: also --disable=all */
/* test: also --check */
#include <stdio.h>

enum { PLANES = 40, ROWS = 9, COLS = 75 };
static int block[PLANES][ROWS][COLS], totals[PLANES];

#pragma acc routine vector
static int reverse_and_sum(int n, int *row, int start)
{
    int copy[n], has_zero = 0;
#pragma acc loop vector
    for (int c = 0; c < n; c++)
        copy[c] = row[c];
    if (row[0]++ == 13)
        return -1;
#pragma acc loop vector reduction(+ : start)
    for (int c = 0; c < n; c++) {
        row[c] = copy[n - 1 - c];
        start += row[c];
        if (!row[c])
            has_zero = 1;
    }
    return start + has_zero;
}

#pragma acc routine worker
static int plane_total(int (*plane)[COLS])
{
    int total = 0;
#pragma acc loop worker reduction(+ : total)
    for (int r = 0; r < ROWS; r++)
        total += reverse_and_sum(COLS, plane[r], r);
    return total;
}

#pragma acc routine gang
static void all_planes(int (*planes)[ROWS][COLS], int *out)
{
#pragma acc loop gang
    for (int p = 0; p < PLANES; p++)
        out[p] += plane_total(planes[p]);
}

int main(void)
{
    for (int k = 0; k < PLANES * ROWS * COLS; k++)
        block[k / COLS / ROWS][k / COLS % ROWS][k % COLS] = k * 7 % 97;
#pragma acc data copy(block, totals)
    {
#pragma acc parallel
        all_planes(block, totals);
#pragma acc parallel loop gang
        for (int p = 0; p < PLANES; p++) {
            int first = reverse_and_sum(COLS - p, block[p][1], 0);
            if (p % 2 && plane_total(block[p]) > 0)
                totals[p] += first;
        }
#pragma acc serial
        totals[0] += reverse_and_sum(5, block[0][0], 1);
    }
    for (int p = 0; p < PLANES; p++)
        printf("%d %d\n", totals[p], block[p][p % ROWS][p]);
}
