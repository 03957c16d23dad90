/* Two kernels of a time loop as stages, and the pass that makes both. */
/* test: flags --disable=vectorise,restrict */
void advect(int n, int steps, float speed, float *q, float *flux)
{
#pragma acc data copy(q[0:n]) create(flux[0:n])
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            flux[i] = speed * q[i] * q[i];
#pragma acc parallel loop
        for (int i = 1; i < n; i++)
            q[i] -= flux[i] - flux[i - 1];
    }
}
