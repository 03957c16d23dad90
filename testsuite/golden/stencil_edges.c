/* A chain of cases for the edges becomes tests without branches, unless a case reads memory. */
void insulated(int n, int steps, double *u, double *v, const double *ends)
{
#pragma acc data copy(u[0:n], v[0:n]) copyin(ends[0:steps])
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
            double around, heat;
            if (i == 0)
                around = u[0] + u[1];
            else if (i == n - 1)
                around = u[n - 2] + u[n - 1];
            else
                around = u[i - 1] + u[i + 1];
            if (i == 0)
                heat = ends[t];
            else if (i == n - 1)
                heat = -ends[t];
            else
                heat = 0;
            v[i] = 0.5 * around + heat;
        }
        double *kept = u;
        u = v, v = kept;
    }
}
