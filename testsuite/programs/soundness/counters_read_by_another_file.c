/* Where a loop stopped is read in another file, while a counter that only counts stays private. */
/* test: sources parts/prints_counters.c */
/* test: report loop row is independent */
#include <math.h>

enum { N = 100 };
static double a[N], depths[N];

extern int steps, place;
int row, depth;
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

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i % 13;
    count();
    search();
    converge();
    print_counters();
    return depths[N - 1] != 5;
}
