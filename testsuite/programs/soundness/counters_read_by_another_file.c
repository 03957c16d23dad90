/* Another file reads what loops left in their counters, and they stay parallel all the same. */
/* test: sources parts/prints_counters.c */
/* test: report loop row is independent */
/* test: report loop column is independent */
/* test: report the last value of the counter 'depth' is not kept */
#include <math.h>

enum { N = 100 };
static double a[N], depths[N], grid[N][N];

extern int steps, place, row, column;
int depth, width;
void print_counters(void);

static void search(void)
{
#pragma acc kernels
    for (place = 0; place < N; place++)
        if (a[place] > 11)
            break;
}

static void converge(void)
{
    double largest = 1;
#pragma acc kernels
    for (steps = 0; steps < 50 && largest > 0.1; steps++) {
        largest = 0;
        for (int i = 0; i < N; i++) {
            a[i] /= 2;
            largest = fmax(largest, a[i]);
        }
    }
}

static void count(void)
{
#pragma acc kernels
    for (row = 0; row < N; row++)
        for (depth = 0; depth < a[row] && depth < 5; depth++)
            depths[row] += 1;
}

static void sweep(int rounds, int height, int is_offloaded)
{
#pragma acc kernels if (is_offloaded)
    for (steps = 0; steps < rounds; steps++) {
        for (column = N - 1; column >= 3; column -= 2)
            a[column] += 1;
        for (row = 1; row <= height; row += 3)
            for (column = 2; column < width; column++)
                grid[row][column] += 1;
    }
    print_counters();
}

static void two_nests(void)
{
#pragma acc kernels
    {
        for (row = 0; row < N; row++)
            a[row] += 1;
#pragma acc loop independent
        for (int i = 0; i < N; i++)
            for (column = 0; column < 40; column++)
                grid[i][column] += 1;
    }
    print_counters();
}

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i % 13;
    count();
    search();
    converge();
    print_counters();
    width = 60;
    sweep(3, 50, 1);
    sweep(0, 20, 1);
    sweep(2, 0, 1);
    sweep(4, 9, 0);
    width = -1;
    sweep(1, 7, 1);
    two_nests();
    return depths[N - 1] != 5;
}
