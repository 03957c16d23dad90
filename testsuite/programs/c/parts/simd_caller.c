/* Its loop calls the vector versions of a function in declare_simd.c. */
#pragma omp declare simd uniform(factor) notinbranch
double scaled(double x, int factor);

__attribute__((optimize("O2"))) double sum_of_scaled(int count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += scaled(i, 3);
    return sum;
}
