/* Serial loops that run in parallel all the same, and the reasons why one may not. Those that are found
 * before there is a kernel are in diagnostics/one_thread.c. */
void running_values(int n, const int *x, int *out, float *sums)
{
    int before = 0, most = 0, odd = 0;
    float sum = 0;
#pragma acc kernels present(x, out, sums)
    for (int i = 0; i < n; i++) {
        before += x[i];
        most = x[i] > most ? x[i] : most;
        odd += x[i] % 2;
        out[i] = before + most;
        sums[i] = sum += sums[i];
    }
}

int filter_in_place(int n, int *x)
{
    int kept = 0;
#pragma acc kernels present(x)
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            x[kept++] = x[i];
    return kept;
}

int choices(int n, const float *x)
{
    float most = 0;
    int first = 0, last = 0, zero = 0;
#pragma acc kernels present(x)
    for (int i = 0; i < n; i++) {
        if (x[i] > most) {
            most = x[i];
            first = i;
        }
        if (x[i] <= x[last])
            last = i;
        if (x[i] == 0)
            zero = i;
    }
    return first + last + zero;
}

void subscript_may_wrap(unsigned n, unsigned shift, int *x)
{
    int sum = 0;
#pragma acc kernels present(x)
    for (unsigned i = 0; i < n; i++)
        x[i + shift] = sum += x[i + shift];
}

#pragma acc routine seq
static int length(int n)
{
    for (int i = 0; i < 3; i++)
        n /= 2;
    return n;
}

void bound_is_a_routine(int n, int *x)
{
    int sum = 0;
#pragma acc kernels present(x)
    for (int i = 0; i < length(n); i++)
        x[i] = sum += x[i];
}
