/* `omp declare simd` stays with its function, whatever comes to stand between them.
 * test: flags -fopenmp
 * test: sources parts/simd_caller.c */
#include <stdio.h>

#pragma omp declare simd uniform(times)
static double with_region(int times, double x)
{
    double sum = 0, terms[4];
#pragma acc parallel loop
    for (int i = 0; i < 4; i++)
        terms[i] = x * i;
    for (int i = 0; i < 4; i++)
        sum += terms[i] * times;
    return sum;
}

#pragma omp declare simd uniform(factor) notinbranch
#pragma omp declare simd
double scaled(double x, int factor)
{
    struct Local {
        double value;
    } local = {x};
    if (factor < 0) {
#pragma acc serial copy(local)
        local.value = -local.value;
    }
    return local.value * factor;
}

#pragma omp declare simd uniform(count)
double sum_of_scaled(int count);

int main(void)
{
    printf("%f %f %f\n", with_region(3, 2), scaled(2, -3), sum_of_scaled(64));
}
