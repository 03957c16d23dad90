/* OpenMP that device code may have needed draws a warning; what only repeats OpenACC or gives a hint does not. */
static int total;
#pragma acc declare create(total)

static void add(int amount)
{
#pragma omp critical(sum)
    total += amount;
#pragma omp flush
}

void needed(int n, int *restrict a, int *restrict work)
{
    int t;
#pragma acc parallel loop copy(a[0:n], work[0:4], t)
    for (int i = 0; i < n; i++) {
        add(i);
#pragma omp barrier
#pragma omp single
        a[i] = 1;
#pragma omp parallel private(t)
        a[i]++;
#pragma omp simd lastprivate(t)
        for (int k = 0; k < 4; k++)
            t = k;
#pragma omp for ordered
        for (int k = 0; k < 4; k++)
            a[i] += k;
    }
}

int harmless(int n, int *restrict a)
{
    int sum = 0, i, k;
#pragma acc parallel copy(a[0:n])
    {
#pragma omp parallel for reduction(+ : sum) private(i, k) shared(n) schedule(static)
#pragma acc loop reduction(+ : sum)
        for (i = 0; i < n; i++)
#pragma omp simd simdlen(4)
            for (k = 0; k < 4; k++)
                sum += a[i];
    }
#pragma acc parallel loop copy(a[0:n]) reduction(+ : sum)
#pragma omp parallel for shared(a) reduction(+ : sum)
    for (i = 0; i < n; i++)
        sum += a[i]++;
#pragma omp parallel
#pragma omp critical
    sum++;
    return sum;
}

void elsewhere(int n, int *a)
{
#pragma omp target teams distribute parallel for map(a[0:n])
    for (int i = 0; i < n; i++)
        a[i] = i;
}
