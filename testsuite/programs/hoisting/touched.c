/* Loops in which the host does touch the data, or in which it does not last. */
/* test: tolerance 1e-12
 * test: report copies its data at every step, because of the access to 'u[i]'
 * test: report because of the call of 'free'
 * test: report because of the life of 'own'
 * test: report because of the store to 'u[t]'
 * test: report until an access such as 'alias[t]' */
#include "../stencil/parts/grids.h"

enum { CELLS = 3000, STEPS = 6 };

static double grow(int n, double *u)
{
    double sum = 0;
#pragma acc parallel loop copy(u[0:n]) reduction(+:sum)
    for (int i = 0; i < n; i++)
        sum += u[i] = 0.5 * u[i] + 1;
    return sum;
}

static void in_a_host_loop(int n, double *u)
{
    for (int t = 0; t < STEPS; t++) {
        grow(n, u);
        for (int i = 0; i < n; i += 100)
            u[i] += t;
    }
}

static void by_another_name(int n, double *u, double *alias)
{
    for (int t = 0; t < STEPS; t++) {
        grow(n, u);
        alias[t] += 3;
    }
}

static void around_a_region(int n, double *u)
{
    for (int t = 0; t < STEPS; t++)
        u[t] = grow(n, u);
}

static void freed(int n)
{
    for (int t = 0; t < STEPS; t++) {
        double *own = calloc(n, sizeof *own);
        printf("%.12e\n", grow(n, own));
        free(own);
    }
}

static void on_the_stack(void)
{
    for (int t = 0; t < STEPS; t++) {
        double own[CELLS] = {t};
        printf("%.12e\n", grow(CELLS, own));
    }
}

/* Sections that overlap a little, nearly, and not at all. */
static void in_parts(int n, double *u)
{
    for (int t = 0; t < STEPS; t++) {
        grow(n / 2 + 9, u);
        grow(n / 2, u + n / 2);
        grow(n - t - 1, u + t);
        grow(n - t - 1, u + t + 1);
    }
    for (int part = 0; part < 60; part++)
        grow(n / 60, u + part * (n / 60));
}

int main(void)
{
    const int n = 20 * CELLS;
    double *u = new_grid(n);
    in_a_host_loop(n, u), show("in a host loop", u, n);
    by_another_name(n, u, u + 50), show("by another name", u, n);
    around_a_region(n, u), show("around a region", u, n);
    freed(CELLS);
    on_the_stack();
    in_parts(n, u), show_and_free("in parts", u, n);
    return 0;
}
