/* An `omp atomic` in device code is translated or refused. On the host it is not ours to judge. */
struct Flags {
    int low : 3;
};

void f(int n, int *x, struct Flags *flags)
{
#pragma acc parallel loop copy(x[0:2], flags[0:1])
    for (int i = 0; i < n; i++) {
#pragma omp atomic
        x[0] = x[1];
#pragma omp atomic compare
        x[0] += i;
#pragma omp atomic
        flags->low++;
    }
#pragma omp atomic
    flags->low++;
}
