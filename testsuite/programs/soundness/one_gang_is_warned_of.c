/* A region that must give up all gangs but one says why. */
/* test: report runs as one gang: gangs cannot wait for each other
 * test: report runs as one gang: it has a jump or declares memory around its loops
 * test: report and it stores to shared data outside its gang loops
 * test: report and its loops pass data through 'g' */
#include <stdio.h>

enum { N = 700 };
typedef struct {
    double step;
    double values[N];
} Grid;
static Grid grid = {2, {0}};

#pragma acc routine gang
static void add_ramp(Grid *g)
{
#pragma acc loop gang vector
    for (int i = 0; i < N; i++)
        g->values[i] += g->step * i;
}

static void member_changed_by_the_loop(Grid *g)
{
#pragma acc parallel copy(g[0 : 1])
    {
        double weights[2] = {g->step, 1};
        double *step = &g->step;
#pragma acc loop gang vector
        for (int i = 0; i < N; i++) {
            g->values[i] += weights[i % 2];
            if (i == 0)
                *step = 5;
        }
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    int calls = 0;
#pragma acc parallel copy(grid)
    {
        add_ramp(&grid);
        add_ramp(&grid);
    }
#pragma acc kernels copy(grid)
    {
        double weights[2] = {argc, 3};
        for (int i = 0; i < N; i++)
            grid.values[i] *= weights[i % 2];
    }
#pragma acc parallel copy(grid, calls)
    {
        double weights[2] = {argc, 3};
        calls = 1;
#pragma acc loop gang vector
        for (int i = 0; i < N; i++)
            grid.values[i] -= weights[i % 2];
    }
    member_changed_by_the_loop(&grid);
    printf("%d %.0f %.0f %.0f\n", calls, grid.step, grid.values[1], grid.values[N - 2]);
}
