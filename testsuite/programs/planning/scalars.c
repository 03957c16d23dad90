/* Scalars that loops write without a clause: private, reduced, a flag, a last value, or a real dependence. */
/* test: also --disable=all */
/* test: report loop i: recognised reduction(+:sum) */
/* test: report loop row is independent */
/* test: report loop s: each iteration gets its own 'corner' */
/* test: no-report own 'carried' */
/* test: no-report loop d stays serial */
/* test: report loop w is marked independent, but its iterations share 'wanted' */
/* test: report loop m stays serial: 'm' is read after it */
/* test: report loop p is marked independent, but each iteration needs the 'next' of the one before */
/* test: report loop q is marked independent, but */
#include <stdio.h>

enum { N = 900 };
static int a[N], b[N], grid[30][30];
static int row, column, square;

static void halve(int value, int *half)
{
    *half = value / 2;
}

int main(void)
{
    int i, j, m, t, half, kept, last = -1, found = 0, next = 0, odd = 0;
    long sum = 7;
#pragma acc data create(i, j, t)
#pragma acc parallel loop
    for (i = 0; i < N; i++) {
        t = 0;
        for (j = 0; j < i % 5; j++)
            t += j * i;
        if (i % 2)
            odd = i;
        halve(t, &half);
        a[i] = half + (i % 2 ? odd : 0);
        sum += t;
    }
#pragma acc kernels
    {
        for (row = 0; row < 30; row++)
            for (column = 29; column >= 0; column--) {
                square = a[row * 30 + column] % 100;
                last = square * square;
                grid[row][column] = last + 1;
            }
        for (i = 0; i < N; i++)
            kept = a[i];
        b[1] = kept;
        for (i = 2; i < N; i++) {
            static const int steps[3] = {2, 3, 5};
            kept = a[i] * steps[i % 3];
            b[i] = kept;
        }
        for (m = 0; m < N; m += 7)
            b[m] = m;
    }
    int corner[3], carried[2] = {0};
#pragma acc kernels
    {
        for (int s = 2; s < N; s++) {
            for (j = 0; j < 3; j++)
                corner[j] = a[s - j] % 11;
            b[s] += corner[0] * corner[2] - corner[1];
        }
        for (int c = 0; c < N; c++) {
            carried[0] = b[c];
            a[c] += carried[0];
        }
    }
    sum += carried[0];
#pragma acc parallel loop private(i, j, t)
    for (i = 1; i < 30; i++)
#pragma acc loop seq private(j)
        for (j = 1; j < 30; j++) {
            t = i + 2 * j;
            grid[i][j] += t;
        }
    int spare, wanted;
#pragma acc kernels
    {
#pragma acc loop independent
        for (int d = 0; d < N; d++) {
            halve(d, &spare);
            b[d] += spare;
        }
#pragma acc loop independent
        for (int w = 0; w < N; w++) {
            halve(w, &wanted);
            b[w] += wanted;
        }
    }
    sum += wanted;
#pragma acc parallel loop copy(found)
    for (i = 0; i < N; i++)
        if (a[i] == a[777])
            found = 1;
#pragma acc parallel loop copy(next)
    for (int p = 0; p < N; p++)
        b[next++] += p;
#pragma acc parallel loop
    for (int q = 1; q < N; q++)
        a[q] += a[q - 1] % 1000;
    printf("%ld %d %d %d %d\n", sum, last, m, found, next);
    for (i = 0; i < N; i += 41)
        printf("%d %d %d\n", a[i], b[i], grid[i / 30][i % 30]);
}
