/* What a stencil costs does not follow from how the names of its functions begin. */
static double fabs_of(double x)
{
    for (int k = 0; k < 3; k++)
        x *= x;
    return x;
}

void smooth(int n, double *u, double *v)
{
    for (int t = 0; t < 100; t++) {
#pragma acc parallel loop present(u[0:n], v[0:n])
        for (int i = 1; i < n - 1; i++)
            v[i] = fabs_of(u[i - 1] + u[i + 1]);
        double *kept = u;
        u = v, v = kept;
    }
}
