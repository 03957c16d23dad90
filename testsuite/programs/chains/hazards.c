/* Bodies that a pass would get wrong, and their neighbours that it must still take. */
/* test: tolerance 1e-11
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: report it computes with where its arrays lie
 * test: report hold a _Bool among other bytes
 * test: report a subscript, a divisor or a loop's length depends on what the steps compute
 * test: report does not go through 'x' cell by cell
 * test: stderr in within_one_array was fused
 * test: stderr in divide was fused
 * test: stderr in divide was not fused
 * test: stderr in divide_on_a_line was fused
 * test: stderr in table_of_old_values was fused */
#include "parts/steps.h"

static void find_rate(int ny, int nx, const double *u, double *rate)
{
#pragma acc parallel loop collapse(2) present(u, rate)
    INSIDE rate[HERE] = LAPLACIAN(u);
}

static void step_if_same(int ny, int nx, double *u, const double *rate, const double *other)
{
#pragma acc parallel loop collapse(2) present(u, rate, other)
    INSIDE u[HERE] += (u == other ? 0.1 : 0.05) * rate[HERE];
}

static void step_by_distance(int ny, int nx, double *u, const double *rate, const double *base)
{
#pragma acc parallel loop collapse(2) present(u, rate, base)
    INSIDE u[HERE] += 0.1 * rate[HERE] + 1e-6 * (&u[HERE] - base);
}

static void between_pointers(int ny, int nx, double *u, double *rate)
{
    EACH_STEP find_rate(ny, nx, u, rate), step_if_same(ny, nx, u, rate, u);
    EACH_STEP find_rate(ny, nx, u, rate), step_by_distance(ny, nx, u, rate, u);
}

static void within_one_array(int ny, int nx, double *u, double *rate)
{
    EACH_STEP
    {
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE rate[HERE] = LAPLACIAN(u);
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE u[HERE] += (rate != NULL ? 0.1 * rate[HERE] : 0) + 1e-6 * (&u[HERE] - u);
    }
}

static void flag_beside_byte(int ny, int nx, double *u, double *rate)
{
    struct Cell {
        _Bool is_on;
        unsigned char age;
    } *cells = malloc(CELLS * sizeof *cells);
    for (int i = 0; i < CELLS; i++)
        cells[i] = (struct Cell){i & 1, i % 251};
#pragma acc data copy(cells[0:CELLS]) present(u, rate)
    EACH_STEP
    {
#pragma acc parallel loop collapse(2)
        INSIDE rate[HERE] = cells[HERE - 1].is_on ? LAPLACIAN(u) : 0;
#pragma acc parallel loop collapse(2)
        INSIDE cells[HERE].is_on = (u[HERE] += 0.1 * rate[HERE]) > 0.5;
    }
    SHOW(((unsigned char *)cells), 2 * CELLS);
    free(cells);
}

/* The subscript is 0 wherever the neighbour is the true one. */
static void subscript_through_pointer(int ny, int nx, double *u, double *rate)
{
    double *table = new_grid(2);
    int rounds = given(13);
#pragma acc data copyin(table[0:2]) present(u, rate)
    EACH_STEP
    {
#pragma acc parallel loop collapse(2)
        INSIDE rate[HERE] = x + 1e-12 * LAPLACIAN(u);
#pragma acc parallel loop collapse(2)
        INSIDE
        {
            int place[1] = {0}, *next = place;
            double sum = 0;
            for (int k = 0; k < rounds; k++) {
                sum += table[place[0]];
                *next = x > 1 ? (int)(1e6 * (rate[HERE - 1] + 1 - rate[HERE])) : 0;
            }
            u[HERE] = 0.5 * u[HERE] + 0.01 * sum;
        }
    }
    free(table);
}

/* With wrong neighbours, the dividend is the least integer. */
static void divide(int ny, int nx, int divisor)
{
    int *level = malloc(CELLS * sizeof *level), *change = calloc(CELLS, sizeof *change);
    for (int i = 0; i < CELLS; i++)
        level[i] = divisor > 0 ? (int)(100 * noise(i)) : i % NX;
#pragma acc data copy(level[0:CELLS], change[0:CELLS])
    EACH_STEP
    {
#pragma acc parallel loop collapse(2)
        INSIDE change[HERE] = (int)((unsigned)(level[HERE + 1] - level[HERE] - 1) << 31) / divisor;
#pragma acc parallel loop collapse(2)
        INSIDE level[HERE] += change[HERE] % 7;
    }
    SHOW(level, CELLS);
    free(level), free(change);
}

static void divide_on_a_line(int n, int divisor)
{
    int *level = malloc(CELLS * sizeof *level), *flux = calloc(CELLS, sizeof *flux);
    FILL(level, CELLS, 0, 1000);
#pragma acc data copy(level[0:CELLS], flux[0:CELLS])
    EACH_STEP
    {
#pragma acc parallel loop
        for (int i = 0; i < n - 1; i++)
            flux[i] = (level[i + 1] - level[i]) / divisor;
#pragma acc parallel loop
        for (int i = 1; i < n - 1; i++)
            level[i] += flux[i] - flux[i - 1];
    }
    SHOW(level, CELLS);
    free(level), free(flux);
}

static void table_of_old_values(int ny, int nx, double *u, double *rate)
{
    EACH_STEP
    {
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE
        {
            int source[1] = {1}, *alias = source, weights[1] = {source[0]};
            *alias = 2;
            rate[HERE] = weights[0] * LAPLACIAN(u);
        }
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE u[HERE] += 0.1 * rate[HERE];
    }
}

/* One stencil, which reads its tables in the same way. */
static void table_of_old_members(int ny, int nx, double *u, double *next)
{
    typedef struct {
        int values[1];
    } Source;
    EACH_STEP
    {
#pragma acc parallel loop collapse(2) present(u, next)
        INSIDE
        {
            Source source = {{1}};
            int *alias = source.values, weights[1] = {source.values[0]};
            *alias = 2;
            next[HERE] = u[HERE] + 0.1 * weights[0] * LAPLACIAN(u);
        }
        SWAP(u, next);
    }
}

static void add_strided(int n, double factor, const double *x, int stride, double *y)
{
#pragma acc parallel loop present(x, y)
    for (int i = 0; i < n; i++)
        y[i] += factor * x[i * stride];
}

static void other_strides(int ny, int nx, double *u, double *rate)
{
    double *wide = new_grid(40 * CELLS);
#pragma acc data copyin(wide[0:40 * CELLS])
    {
        EACH_STEP add_strided(ny * nx, 0.1, u, 1, rate), add_strided(ny * nx, 0.1, wide, 0, u);
        EACH_STEP add_strided(ny * nx, 0.1, u, 1, rate), add_strided(ny * nx, 0.1, wide, 40, u);
    }
    free(wide);
}

int main(void)
{
    void (*cases[])(int, int, double *, double *) = {
        between_pointers,    within_one_array,     flag_beside_byte, subscript_through_pointer,
        table_of_old_values, table_of_old_members, other_strides};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        run(cases[i]);
    divide(given(NY), given(NX), given(3));
    divide(given(NY), given(NX), given(-1));
    divide_on_a_line(given(CELLS), given(4));
    return 0;
}
