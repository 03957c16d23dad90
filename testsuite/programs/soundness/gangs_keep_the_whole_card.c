/* Code outside the gang loops that no gang need wait for leaves a region all its gangs. */
/* test: no-report one block
 * test: no-report one gang
 * test: report loop i is spread over teams of threads */
#include <assert.h>
#include <stdio.h>

enum { N = 700, M = 40 };
typedef struct {
    int count;
    double step;
    double values[N];
} Grid;
static Grid grid = {N, 0.5, {0}};
static double rows[M][M];

static void print_grid(void)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += grid.values[i] * (i % 7);
    printf("%.1f\n", sum);
}

#pragma acc routine gang
static void add_ramp(Grid *g)
{
    int count = g->count;
    double step = g->step;
#pragma acc loop gang vector
    for (int i = 0; i < count; i++)
        g->values[i] += step * i;
}

static void members_read_in_a_routine(void)
{
#pragma acc parallel copy(grid)
    add_ramp(&grid);
    print_grid();
}

static void checks_and_output(Grid *g, int scale)
{
#pragma acc parallel copy(g[0 : 1])
    {
        double weights[2] = {g->step, scale};
        assert(scale > 0);
        if (scale > 1)
            printf("scaled by %d\n", scale);
#pragma acc loop gang vector
        for (int i = 0; i < N; i++)
            g->values[i] *= weights[i % 2];
    }
    print_grid();
}

static void unit_vectors(void)
{
    double unit[M], last[M];
#pragma acc parallel private(unit) copyout(last)
    {
#pragma acc loop gang
        for (int i = 0; i < M; i++) {
#pragma acc loop vector
            for (int j = 0; j < M; j++)
                unit[j] = 0;
            unit[i] = 1;
#pragma acc loop vector
            for (int j = 0; j < M; j++)
                rows[i][j] = unit[M - 1 - j];
        }
#pragma acc loop gang
        for (int i = 0; i < M; i++) {
#pragma acc loop vector
            for (int j = 0; j < M; j++)
                unit[j] = i * j;
            last[i] = unit[M - 1 - i];
        }
    }
    printf("%.0f %.0f %.0f\n", rows[3][M - 4], rows[3][3], last[5]);
}

int main(void)
{
    members_read_in_a_routine();
    checks_and_output(&grid, 3);
    unit_vectors();
}
