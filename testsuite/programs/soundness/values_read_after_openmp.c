/* OpenMP's clauses read what a region has left, and its private copies do not overwrite that. */
/* test: self-checking */
/* test: flags -fopenmp */
/* test: no-report is read after it */
#include <assert.h>

enum { N = 100 };
static int a[N];

int main(void)
{
    int threads = 1;
    int kept = 0;
    int i;
#pragma acc kernels
    for (i = 0; i < N; i++) {
        threads = i % 4;
        kept = i;
        a[i] = kept + threads;
    }
    int count = 0;
#pragma omp parallel num_threads(threads) private(i, kept) reduction(+ : count)
    {
        kept = 1;
        count += kept;
    }
    assert(count == 3 && kept == N - 1);
}
