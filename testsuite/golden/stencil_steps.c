/* A time loop with a copy back: a sweep, a fused kernel, and the description of a step. */
/* test: flags --disable=vectorise */
void diffuse(int n, int steps, double rate, double h, double *u, double *next, const double *source)
{
#pragma acc data copy(u[0:n * n]) create(next[0:n * n]) copyin(source[0:n * n])
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                int at = y * n + x;
                double around = u[at - 1] + u[at + 1] + u[at - n] + u[at + n];
                next[at] = u[at] + rate / (h * h) * (around - 4 * u[at]) + t * source[at];
            }
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                u[y * n + x] = next[y * n + x];
    }
}
