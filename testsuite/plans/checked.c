/* Loops that are parallel only behind a test at launch, and the forms that run when it fails. */
enum { N = 512 };

void needs_no_test(float *restrict a, const float *restrict b)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        a[i] = b[i];
}

void may_overlap(float *a, const float *b)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        a[i] = b[i];
}

void read_may_wrap(float *a, const float *b, unsigned first)
{
#pragma acc kernels present(a, b)
    for (unsigned i = 0; i < N; i++)
        a[i] = b[first + i];
}

void store_may_wrap(float *a, unsigned n, unsigned stride)
{
#pragma acc kernels present(a)
    for (unsigned i = 0; i < n; i++)
        a[i * stride] = i;
}

void tested_on_the_device(float **a, float **b)
{
#pragma acc kernels present(a, b)
    for (int i = 0; i < N; i++)
        (*a)[i] = (*b)[i];
}
