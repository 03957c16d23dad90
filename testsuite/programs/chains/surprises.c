/* Addresses that the compiler guesses wrongly, or cannot guess. The survey must find each. */
/* test: tolerance 1e-11
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: stderr in overlapping was not fused
 * test: stderr in table_within_a_field was not fused, because its arrays may overlap
 * test: stderr in edge_reads_the_middle was fused
 * test: stderr in edge_reads_far_inward was fused */
#include "parts/steps.h"

/* Which array `other` is, only the run can tell. */
static void overlapping(int ny, int nx, double *u, double *rate)
{
    double *choices[] = {u, rate}, *other = choices[given(0)];
    EACH_STEP
    {
#pragma acc parallel loop collapse(2) present(other, rate)
        INSIDE rate[HERE] = LAPLACIAN(other);
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE u[HERE] += 0.1 * rate[HERE - 1];
    }
}

static void table_within_a_field(int ny, int nx, double *u, double *rate)
{
    double *choices[] = {u + 30 * nx, rate}, *weights = choices[given(0)];
    EACH_STEP
    {
#pragma acc parallel loop collapse(2) present(u, rate, weights)
        INSIDE rate[HERE] = weights[x] * LAPLACIAN(u);
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE u[HERE] += 0.1 * rate[HERE - 1];
    }
}

static void edge_reads_the_middle(int ny, int nx, double *u, double *rate)
{
    EACH_STEP
    {
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE rate[HERE] = y == 1 ? u[ny / 3 * nx + x] : u[HERE - nx] - u[HERE];
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE u[HERE] += 0.1 * rate[HERE];
    }
}

/* The other cells only look back. */
static void edge_reads_far_inward(int ny, int nx, double *u, double *rate)
{
    double sum = 0;
    EACH_STEP
    {
#pragma acc parallel loop collapse(2) present(u, rate)
        INSIDE rate[HERE] = 0.5 * u[HERE - nx];
#pragma acc parallel loop collapse(2) present(u, rate) reduction(+:sum)
        INSIDE sum += u[HERE] = y == 1 ? rate[HERE + 7 * nx] : rate[HERE];
    }
    printf("%.12e\n", sum);
}

int main(void)
{
    run(overlapping);
    run(table_within_a_field);
    run(edge_reads_the_middle);
    run(edge_reads_far_inward);
    return 0;
}
