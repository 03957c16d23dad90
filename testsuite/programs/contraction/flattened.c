/* Loops that were collapsed by hand: with whole rows, with a partial last row, and with rows too short. */
/* test: report unflatten: loop at becomes two, with rows of n */
/* test: report contraction: a[i * n + k] times b[k * n + j] */
/* test: report unflatten: loop at_row becomes two, with rows of ny */
/* test: tolerance 0 */
#include <stdio.h>

enum { ROOM = 70 * 66 * 3 };

static int a[ROOM], b[ROOM], c[ROOM];

static void report(void)
{
    unsigned hash = 0;
    for (int i = 0; i < ROOM; i++)
        hash = hash * 31 + (unsigned)c[i];
    printf("%u\n", hash);
}

static void multiply(int n, int count)
{
#pragma acc parallel loop
    for (int at = 0; at < count; at++) {
        int i = at / n;
        int j = at - i * n;
        int sum = 0;
        for (int k = n - 1; k >= 0; k--)
            sum += a[i * n + k] * b[k * n + j];
        c[at] += sum;
    }
    report();
}

static void label(int nx, int ny, int nz)
{
    long total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (int at = 0; at < nz * ny * nx; at++) {
        int x = at % nx;
        int y = at / nx % ny;
        int z = at / (nx * ny);
        if (x == y)
            continue;
        c[at] = x + 100 * y + 10000 * z + at % (nx * ny);
        total += c[at];
    }
    printf("%ld ", total);
    report();
}

int main(void)
{
    for (int i = 0; i < ROOM; i++) {
        a[i] = i * i % 7 - 3;
        b[i] = i % 11 - 4;
    }
    multiply(70, 70 * 70);
    multiply(70, 70 * 70 - 5);
    multiply(9, 81);
    label(70, 66, 3);
    label(70, 5, 3);
    label(5, 70, 3);
    return 0;
}
