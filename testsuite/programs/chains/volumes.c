/* Chains on three axes. */
/* test: timeout 400
 * test: tolerance 1e-11
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: no-report not fused
 * test: no-stderr not fused
 * test: stderr in maxwell was fused
 * test: stderr in conduction was fused
 * test: stderr in components_first was fused
 * test: stderr in acoustics was fused */
#include "parts/fields.h"

enum { NZ = 30, NY = 45, NX = 77, CELLS = NZ * NY * NX, STEPS = 5 };

#define AT(z, y, x) (((z)*ny + (y)) * nx + (x))

/* Six fields on a staggered grid, updated in place. */
static void maxwell(int nz, int ny, int nx)
{
    double *ex = new_grid(CELLS), *ey = new_grid(CELLS), *ez = new_grid(CELLS);
    double *hx = new_grid(CELLS), *hy = new_grid(CELLS), *hz = new_grid(CELLS);
#pragma acc data copy(ex[0:CELLS], ey[0:CELLS], ez[0:CELLS], hx[0:CELLS], hy[0:CELLS], hz[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(3)
        for (int z = 0; z < nz - 1; z++)
            for (int y = 0; y < ny - 1; y++)
                for (int x = 0; x < nx - 1; x++) {
                    int c = AT(z, y, x);
                    hx[c] -= 0.3 * (ez[AT(z, y + 1, x)] - ez[c] - ey[AT(z + 1, y, x)] + ey[c]);
                    hy[c] -= 0.3 * (ex[AT(z + 1, y, x)] - ex[c] - ez[c + 1] + ez[c]);
                    hz[c] -= 0.3 * (ey[c + 1] - ey[c] - ex[AT(z, y + 1, x)] + ex[c]);
                }
#pragma acc parallel loop collapse(3)
        for (int z = 1; z < nz; z++)
            for (int y = 1; y < ny; y++)
                for (int x = 1; x < nx; x++) {
                    int c = AT(z, y, x);
                    ex[c] += 0.3 * (hz[c] - hz[c - nx] - hy[c] + hy[c - ny * nx]);
                    ey[c] += 0.3 * (hx[c] - hx[c - ny * nx] - hz[c] + hz[c - 1]);
                    ez[c] += 0.3 * (hy[c] - hy[c - 1] - hx[c] + hx[c - nx]);
                }
    }
    show_and_free("ex", ex, CELLS), show_and_free("ey", ey, CELLS), show_and_free("ez", ez, CELLS);
    show_and_free("hx", hx, CELLS), show_and_free("hy", hy, CELLS), show_and_free("hz", hz, CELLS);
}

/* A coefficient that is read at the neighbours too. */
static void conduction(int nz, int ny, int nx)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS), *k = new_grid(CELLS);
#pragma acc data copy(u[0:CELLS], v[0:CELLS]) copyin(k[0:CELLS])
    for (int t = 0; t < 2 * STEPS; t++) {
#pragma acc parallel loop collapse(3) present(u, v, k)
        for (int z = 1; z < nz - 1; z++)
            for (int y = 1; y < ny - 1; y++)
                for (int x = 1; x < nx - 1; x++) {
                    int c = AT(z, y, x), steps[3] = {1, nx, ny * nx};
                    double flow = 0;
                    for (int axis = 0; axis < 3; axis++)
                        flow += (k[c] + k[c + steps[axis]]) * (u[c + steps[axis]] - u[c]) +
                                (k[c] + k[c - steps[axis]]) * (u[c - steps[axis]] - u[c]);
                    v[c] = u[c] + 0.05 * flow;
                }
        SWAP(u, v);
    }
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS), free(k);
}

static void components_first(void)
{
    static double q[2][NZ][NY][NX], rate[2][NZ][NY][NX];
    fill((double *)q, 2 * CELLS);
#pragma acc data copy(q, rate)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(4)
        for (int v = 0; v < 2; v++)
            for (int z = 1; z < NZ - 1; z++)
                for (int y = 1; y < NY - 1; y++)
                    for (int x = 1; x < NX - 1; x++)
                        rate[v][z][y][x] = q[1 - v][z + 1][y][x] - q[v][z][y - 1][x] + q[v][z][y][x + 1];
#pragma acc parallel loop collapse(4)
        for (int v = 0; v < 2; v++)
            for (int z = 1; z < NZ - 1; z++)
                for (int y = 1; y < NY - 1; y++)
                    for (int x = 1; x < NX - 1; x++)
                        q[v][z][y][x] += 0.1 * rate[v][z][y][x];
    }
    show("q", (double *)q, 2 * CELLS), show("rate", (double *)rate, 2 * CELLS);
}

/* A source and a probe, in a `kernels` region. */
static void acoustics(int nz, int ny, int nx)
{
    double *p = new_grid(CELLS), *vx = new_grid(CELLS), *vy = new_grid(CELLS), *vz = new_grid(CELLS);
    double trace[STEPS];
#pragma acc data copy(p[0:CELLS], vx[0:CELLS], vy[0:CELLS], vz[0:CELLS]) copyout(trace)
    for (int t = 0; t < STEPS; t++) {
#pragma acc kernels
        {
            for (int z = 1; z < nz; z++)
                for (int y = 1; y < ny; y++)
                    for (int x = 1; x < nx; x++) {
                        vx[AT(z, y, x)] -= 0.2 * (p[AT(z, y, x)] - p[AT(z, y, x - 1)]);
                        vy[AT(z, y, x)] -= 0.2 * (p[AT(z, y, x)] - p[AT(z, y - 1, x)]);
                        vz[AT(z, y, x)] -= 0.2 * (p[AT(z, y, x)] - p[AT(z - 1, y, x)]);
                    }
            for (int z = 0; z < nz - 1; z++)
                for (int y = 0; y < ny - 1; y++)
                    for (int x = 0; x < nx - 1; x++)
                        p[AT(z, y, x)] -= 0.2 * (vx[AT(z, y, x + 1)] - vx[AT(z, y, x)] + vy[AT(z, y + 1, x)] -
                                                 vy[AT(z, y, x)] + vz[AT(z + 1, y, x)] - vz[AT(z, y, x)]);
            p[AT(nz / 2, ny / 2, nx / 3)] += 1.0 / (t + 1);
            trace[t] = p[AT(nz / 2, ny / 2, 2 * nx / 3)];
        }
    }
    show_and_free("p", p, CELLS), show_and_free("vx", vx, CELLS), show_and_free("vy", vy, CELLS);
    show_and_free("vz", vz, CELLS), show("trace", trace, STEPS);
}

int main(void)
{
    maxwell(given(NZ), given(NY), given(NX));
    conduction(given(NZ), given(NY), given(NX));
    components_first();
    acoustics(given(NZ), given(NY), given(NX));
    return 0;
}
