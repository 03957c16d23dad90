/* Loops whose regions copy their data at every step, as written. None of it goes back and forth. */
/* test: tolerance 1e-12
 * test: environment ACC_TIME=1
 * test: no-stderr back and forth
 * test: no-report copies its data at every step
 * test: report stays on the device until it ends
 * test: report until an access such as 'history[t]'
 * test: report until a branch that could touch it is taken
 * test: report 'weights[0:n]' is not copied back */
#include "../stencil/parts/grids.h"

enum { CELLS = 3000, STEPS = 40 };

/* ACC_TIME knows data by its address, so a grid is not freed: the next could be taken for it. */
static void show_and_keep(const char *name, double *cells, int count)
{
    static double *volatile kept[16];
    static int used;
    show(name, cells, count);
    kept[used++] = cells;
}

static void average(int n, const double *from, double *to)
{
#pragma acc parallel loop copyin(from[0:n]) copy(to[0:n])
    for (int i = 1; i < n - 1; i++)
        to[i] = 0.5 * (from[i - 1] + from[i + 1]);
}

static void explicit_clauses(int n)
{
    double *u = new_grid(n), *v = new_grid(n);
    for (int t = 0; t < STEPS; t++) {
        average(n, u, v);
        double *old = u;
        u = v, v = old;
    }
    show_and_keep("u", u, n), show_and_keep("v", v, n);
}

/* The bounds that the compiler infers differ from region to region. */
static void implicit_clauses(int n)
{
    double *u = new_grid(n), *v = new_grid(n);
    for (int t = 0; t < STEPS; t++) {
#pragma acc kernels
        for (int i = 1; i < n; i++)
            v[i] = 0.5 * u[i - 1] + 0.25 * v[i];
#pragma acc kernels
        for (int i = 0; i < n - 1; i++)
            u[i + 1] = 0.1 + v[i];
    }
    show_and_keep("u", u, n), show_and_keep("v", v, n);
}

static double grid[60][60], next[60][60];

static double relax(void)
{
    double change = 0;
#pragma acc data copy(grid) create(next)
    {
#pragma acc parallel loop collapse(2) reduction(max:change)
        for (int y = 1; y < 59; y++)
            for (int x = 1; x < 59; x++) {
                next[y][x] = 0.25 * (grid[y - 1][x] + grid[y + 1][x] + grid[y][x - 1] + grid[y][x + 1]);
                change = fmax(change, fabs(next[y][x] - grid[y][x]));
            }
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < 59; y++)
            for (int x = 1; x < 59; x++)
                grid[y][x] = next[y][x];
    }
    return change;
}

static void data_construct_and_output(void)
{
    double *history = new_grid(STEPS);
    fill((double *)grid, 3600);
    for (int t = 0; t < STEPS; t++) {
        double change = relax();
        history[t] = change;
        printf("%d %.12e\n", t, change);
    }
    show("grid", (double *)grid, 3600), show_and_keep("history", history, STEPS);
}

static void looked_at_once(int n)
{
    double *u = new_grid(n), *weights = new_grid(n);
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop copy(u[0:n], weights[0:n])
        for (int i = 0; i < n; i++)
            u[i] = u[i] * weights[i] + 1;
        if (t == STEPS / 2) {
            show("half way", u, n);
            weights[7] = 0;
        }
    }
    show_and_keep("u", u, n), show_and_keep("weights", weights, n);
}

static double left_early(int n, double *u, double *v)
{
    for (int t = 0;; t++) {
        average(n, u, v);
        average(n, v, u);
        if (t == STEPS)
            return u[n / 2];
    }
}

int main(void)
{
    explicit_clauses(CELLS);
    implicit_clauses(CELLS);
    data_construct_and_output();
    looked_at_once(CELLS);
    double *u = new_grid(CELLS), *v = new_grid(CELLS);
    printf("%.12e\n", left_early(CELLS, u, v));
    show_and_keep("u", u, CELLS), show_and_keep("v", v, CELLS);
    return 0;
}
