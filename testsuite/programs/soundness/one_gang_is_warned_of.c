/* A region that must give up all gangs but one says why. */
/* test: report runs as one gang: gangs cannot wait for each other
 * test: report runs as one gang: it has a jump or declares memory around its loops
 * test: report and it stores to shared data outside its gang loops
 * test: report and its loops pass data through 'g'
 * test: report loop factor runs on one thread; a reduction clause
 * test: report loop probe runs on one thread; a reduction clause
 * test: no-report loop inner runs on one thread */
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

static void reductions_without_clauses(void)
{
    int places[N], is_finite = 1;
    double product = 1, powers[N];
    for (int i = 0; i < N; i++)
        places[i] = i * 13 % N;
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        double power = 1;
        for (int inner = 0; inner < i % 3; inner++)
            power *= 2;
        powers[i] = i % 100 ? 1 : power;
    }
#pragma acc kernels
    for (int factor = 0; factor < N; factor++)
        product *= powers[factor];
#pragma acc kernels
    for (int probe = 0; probe < N; probe++)
        is_finite = is_finite && powers[places[probe]] < 9;
    printf("%.0f %d\n", product, is_finite);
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
    reductions_without_clauses();
    printf("%d %.0f %.0f %.0f\n", calls, grid.step, grid.values[1], grid.values[N - 2]);
}
