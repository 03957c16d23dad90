/* Chains that the compiler accepts, and that only the runtime can tell to be unsafe. */
/* test: tolerance 1e-11
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: stderr in reads_its_result was not fused, because it reads the variable that it reduces into
 * test: stderr in resets_its_result was fused
 * test: stderr in short_table was not fused, because a read under a condition may leave its array
 * test: stderr in serial_rows was fused
 * test: stderr in serial_rows was not fused, because its arrays may overlap
 * test: stderr in serial_line was fused
 * test: stderr in serial_line was not fused, because its arrays may overlap
 * test: stderr in untaken_touch was not fused, because a subscript under a condition may lead into another
 * test: stderr in two_walls was fused
 * test: stderr in member_on_other_queue was not fused, because other threads or queues */
#include "parts/steps.h"

#ifdef _OPENACC
#include <openacc.h>
#endif

static void reads_its_result(int ny, int nx, double *u, double *rate)
{
    double peak = 1;
#pragma acc data copy(peak) present(u, rate)
    EACH_STEP
    {
#pragma acc parallel loop collapse(2)
        INSIDE rate[HERE] = LAPLACIAN(u) + 1 / peak;
#pragma acc parallel loop collapse(2) reduction(max:peak)
        INSIDE
        {
            u[HERE] += 0.1 * rate[HERE];
            peak = fmax(peak, 3 * u[HERE] + t);
        }
    }
    printf("peak %.12e\n", peak);
}

static void resets_its_result(int ny, int nx, double *u, double *rate)
{
    double norm = 0;
#pragma acc data copy(norm) present(u, rate)
    EACH_STEP
    {
#pragma acc serial present(norm)
        norm = 0;
#pragma acc parallel loop collapse(2)
        INSIDE rate[HERE] = LAPLACIAN(u);
#pragma acc parallel loop collapse(2) reduction(+:norm)
        INSIDE
        {
            u[HERE] += 0.1 * rate[HERE];
            norm += rate[HERE] * rate[HERE];
        }
    }
    printf("norm %.12e\n", norm);
}

/* The table ends before the rows do. Only a wrong neighbour leads to it there. */
static void short_table(int ny, int nx, double *u, double *rate)
{
    enum { ROWS = 36, APART = 16384 };
    double *table = new_grid(ROWS * APART), *column = new_grid(CELLS);
    for (int i = 0; i < CELLS; i++)
        column[i] = i % NX;
#pragma acc data copyin(table[0:ROWS * APART], column[0:CELLS]) present(u, rate)
    EACH_STEP
    {
#pragma acc parallel loop collapse(2)
        INSIDE rate[HERE] = LAPLACIAN(u);
#pragma acc parallel loop collapse(2)
        INSIDE u[HERE] += 0.1 * rate[HERE] + (column[HERE + 1] - column[HERE] != 1 ? table[y * APART] : 0);
    }
    free(table), free(column);
}

/* With a `width` above the pitch, a row's last cell is the next one's first. */
static void serial_rows(int ny, int nx, int width, double *u, double *rate, double *mean)
{
    EACH_STEP
    {
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE rate[HERE] = LAPLACIAN(u);
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE u[HERE] += 0.1 * rate[HERE];
#pragma acc serial present(u, mean)
        for (int y = 0; y < ny - 1; y++)
            for (int x = 0; x < width; x++)
                mean[HERE] = 0.5 * mean[HERE] + u[HERE] + x;
    }
}

static void serial_line(int n, double *u, double *rate, double *to, const double *from)
{
    EACH_STEP
    {
#pragma acc parallel loop present(u, rate)
        for (int i = 4; i < n - 4; i++)
            rate[i] = u[i - 1] + u[i + 1];
#pragma acc parallel loop present(u, rate)
        for (int i = 4; i < n - 4; i++)
            u[i] = 0.4 * rate[i];
#pragma acc serial present(u, to, from)
        for (int i = n - 1; i >= 0; i--)
            to[i] = 0.5 * from[i] + u[i];
    }
}

static void serial_loops(int ny, int nx, double *u, double *rate)
{
    double *block = new_grid(2 * CELLS);
#pragma acc data copy(block[0:2 * CELLS])
    {
        for (int overlap = 0; overlap < given(2); overlap++)
            serial_rows(ny, nx, nx + overlap, u, rate, block);
        for (int overlap = 0; overlap < given(2); overlap++)
            serial_line(ny * nx, u, rate, block, block + ny * nx - overlap);
    }
    show_and_free("block", block, 2 * CELLS);
}

static void untaken_touch(int ny, int nx, double *u, double *rate)
{
    double *other = new_grid(CELLS);
    long far = 0;
    int is_taken = given(0);
#pragma acc data copyin(other[0:CELLS]) present(u, rate)
    {
#ifdef _OPENACC
        far = ((long)acc_deviceptr(other) - (long)acc_deviceptr(u)) / (long)sizeof *u + 9;
#endif
        EACH_STEP
        {
#pragma acc serial
            {
                if (is_taken)
                    u[far] = 1;
                u[3] += 1;
            }
#pragma acc parallel loop collapse(2)
            INSIDE rate[HERE] = LAPLACIAN(u);
#pragma acc parallel loop collapse(2)
            INSIDE u[HERE] += 0.1 * rate[HERE];
        }
    }
    free(other);
}

/* The second subscript would leave the array. */
static void two_walls(int ny, int nx, double *u, double *rate)
{
    EACH_STEP
    {
#pragma acc parallel loop present(u)
        for (int i = 0; i < nx; i++) {
            u[i] = u[nx + i];
            if (i < ny && i > 1)
                u[i * nx] = u[i * nx + 1];
        }
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE rate[HERE] = LAPLACIAN(u);
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE u[HERE] += 0.1 * rate[HERE];
    }
}

/* A pass would store both members. */
static void member_on_other_queue(int ny, int nx, double *u, double *rate)
{
    struct Pair {
        double place, age;
    } *pairs = (struct Pair *)new_grid(2 * CELLS);
    int n = ny * nx;
#pragma acc data copy(pairs[0:CELLS]) present(u, rate)
    {
#pragma acc parallel loop async(2)
        for (int i = 0; i < n; i++)
            pairs[i].age += 1;
        EACH_STEP
        {
#pragma acc parallel loop async(1)
            for (int i = 0; i < n; i++)
                rate[i] = -pairs[i].place;
#pragma acc parallel loop async(1)
            for (int i = 0; i < n; i++)
                pairs[i].place += 0.1 * (u[i] += rate[i]);
        }
#pragma acc wait
    }
    show_and_free("pairs", (double *)pairs, 2 * CELLS);
}

int main(void)
{
    void (*cases[])(int, int, double *, double *) = {reads_its_result,     resets_its_result, short_table,
                                                     serial_loops,         untaken_touch,     two_walls,
                                                     member_on_other_queue};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        run(cases[i]);
    return 0;
}
