void find_fluxes(int n, const double *q, double *flux)
{
#pragma acc parallel loop present(q, flux)
    for (int i = 0; i < n; i++)
        flux[i] = 0.5 * q[i] * q[i];
}
