/* Each way of writing a grid's edges, around a chain. */
/* test: timeout 400
 * test: tolerance 1e-11
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: no-report not fused
 * test: no-stderr not fused
 * test: stderr in by_choice was fused
 * test: stderr in by_mask was fused
 * test: stderr in by_ghosts was fused
 * test: stderr in by_ghosts_and_one_loop was fused
 * test: stderr in by_cases was fused
 * test: stderr in by_clamping was fused
 * test: stderr in by_table was fused
 * test: stderr in along_one_loop was fused */
#include "parts/fields.h"

enum { NY = 64, NX = 256, CELLS = NY * NX, STEPS = 10 };

#define GRIDS double *u = new_grid(CELLS), *v = new_grid(CELLS), *du = new_grid(CELLS), *dv = new_grid(CELLS)
#define SHOW_GRIDS                                                                                           \
    puts(__func__), show_and_free("u", u, CELLS), show_and_free("v", v, CELLS),                              \
        show_and_free("du", du, CELLS), show_and_free("dv", dv, CELLS)

#define MIX(c, west, east, south, north)                                                                     \
    du[c] = 0.6 * u[c] + 0.1 * (u[west] + u[east] + v[south] + v[north]),                                    \
    dv[c] = 0.7 * v[c] + 0.2 * v[west] + 0.1 * u[north]

static void by_choice(int ny, int nx)
{
    GRIDS;
#pragma acc data copy(u[0:CELLS], v[0:CELLS], du[0:CELLS], dv[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(u, v, du, dv)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x++) {
                int west = x == 0 ? nx - 1 : x - 1, east = x + 1 < nx ? x + 1 : 0;
                int south = y - 1, north = y + 1;
                if (south < 0)
                    south += ny;
                if (north == ny)
                    north = 0;
                MIX(y * nx + x, y * nx + west, y * nx + east, south * nx + x, north * nx + x);
            }
        SWAP(u, du);
        SWAP(v, dv);
    }
    SHOW_GRIDS;
}

static void by_mask(unsigned ny, unsigned nx)
{
    GRIDS;
#pragma acc data copy(u[0:CELLS], v[0:CELLS], du[0:CELLS], dv[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(u, v, du, dv)
        for (unsigned y = 0; y < ny; y++)
            for (unsigned x = 0; x < nx; x++)
                MIX(y * nx + x, y * nx + ((x - 1) & (nx - 1)), y * nx + ((x + 1) & (nx - 1)),
                    ((y - 1) & (ny - 1)) * nx + x, ((y + 1) & (ny - 1)) * nx + x);
        SWAP(u, du);
        SWAP(v, dv);
    }
    SHOW_GRIDS;
}

static void by_ghosts(size_t ny, size_t nx)
{
    GRIDS;
#pragma acc data copy(u[0:CELLS], v[0:CELLS], du[0:CELLS], dv[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(u, v, du, dv)
        for (size_t y = 1; y < ny - 1; y++)
            for (size_t x = 1; x < nx - 1; x++)
                MIX(y * nx + x, y * nx + x - 1, y * nx + x + 1, (y - 1) * nx + x, (y + 1) * nx + x);
#pragma acc parallel loop present(du, dv)
        for (size_t y = 1; y < ny - 1; y++) {
            du[y * nx] = du[y * nx + nx - 2];
            du[y * nx + nx - 1] = du[y * nx + 1];
            dv[y * nx] = -dv[y * nx + 1];
        }
#pragma acc parallel loop present(du, dv)
        for (size_t x = 0; x < nx; x++) {
            du[x] = du[(ny - 2) * nx + x];
            dv[(ny - 1) * nx + x] = 1.0 / (t + 1);
        }
        SWAP(u, du);
        SWAP(v, dv);
    }
    SHOW_GRIDS;
}

/* The loop with the most cells has no more levels than the one that fills the ghosts. */
static void by_ghosts_and_one_loop(int ny, int nx)
{
    GRIDS;
#pragma acc data copy(u[0:CELLS], v[0:CELLS], du[0:CELLS], dv[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop present(u)
        for (int y = 0; y < ny; y++)
            u[y * nx] = u[y * nx + nx - 2];
#pragma acc parallel loop collapse(2) present(u, v, du, dv)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++)
                MIX(y * nx + x, y * nx + x - 1, y * nx + x + 1, (y - 1) * nx + x, (y + 1) * nx + x);
#pragma acc parallel loop present(u, v, du, dv)
        for (int c = 0; c < ny * nx; c++)
            u[c] += 0.1 * du[c], v[c] -= 0.1 * dv[c];
    }
    SHOW_GRIDS;
}

static void by_cases(int ny, int nx)
{
    GRIDS;
#pragma acc data copy(u[0:CELLS], v[0:CELLS], du[0:CELLS], dv[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(u, v, du, dv)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x++) {
                if (y == 0 || y == ny - 1)
                    du[y * nx + x] = dv[y * nx + x] = 0;
                else if (x == 0)
                    du[y * nx] = u[y * nx + 1], dv[y * nx] = v[y * nx + nx - 1];
                else if (x == nx - 1)
                    du[y * nx + nx - 1] = u[y * nx + nx - 2];
                else
                    MIX(y * nx + x, y * nx + x - 1, y * nx + x + 1, (y - 1) * nx + x, (y + 1) * nx + x);
            }
        SWAP(u, du);
        SWAP(v, dv);
    }
    SHOW_GRIDS;
}

static int clamped(int i, int count)
{
    return i < 0 ? 0 : i >= count ? count - 1 : i;
}

static void by_clamping(int ny, int nx)
{
    GRIDS;
#pragma acc data copy(u[0:CELLS], v[0:CELLS], du[0:CELLS], dv[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(u, v, du, dv)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x++)
                MIX(y * nx + x, y * nx + clamped(x - 2, nx), y * nx + clamped(x + 1, nx),
                    clamped(y - 1, ny) * nx + x, clamped(y + 2, ny) * nx + x);
        SWAP(u, du);
        SWAP(v, dv);
    }
    SHOW_GRIDS;
}

/* An absorbing layer, whose strength comes from a table along each axis. */
static void by_table(int ny, int nx)
{
    GRIDS, *across = new_grid(nx), *down = new_grid(ny);
#pragma acc data copy(u[0:CELLS], v[0:CELLS], du[0:CELLS], dv[0:CELLS]) copyin(across[0:nx], down[0:ny])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ny; y++)
            for (int x = 1; x < nx; x++)
                u[y * nx + x] =
                    across[x] * u[y * nx + x] + down[y] * (v[y * nx + x - 1] - v[(y - 1) * nx + x]);
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < ny - 1; y++)
            for (int x = 0; x < nx - 1; x++)
                v[y * nx + x] = down[y] * v[y * nx + x] + 0.2 * (u[y * nx + x + 1] - u[(y + 1) * nx + x]);
    }
    SHOW_GRIDS, free(across), free(down);
}

static void along_one_loop(int ny, int nx)
{
    GRIDS;
#pragma acc data copy(u[0:CELLS], v[0:CELLS], du[0:CELLS], dv[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop present(u, v, du, dv)
        for (int c = 0; c < ny * nx; c++) {
            int y = c / nx, x = c % nx;
            MIX(c, y * nx + (x + nx - 1) % nx, y * nx + (x + 1) % nx, (y + ny - 1) % ny * nx + x,
                (y + 1) % ny * nx + x);
        }
        SWAP(u, du);
        SWAP(v, dv);
    }
    SHOW_GRIDS;
}

int main(void)
{
    by_choice(given(NY), given(NX));
    by_mask(given(NY), given(NX));
    by_ghosts(given(NY), given(NX));
    by_ghosts_and_one_loop(given(NY), given(NX));
    by_cases(given(NY), given(NX));
    by_clamping(given(NY), given(NX));
    by_table(given(NY), given(NX));
    along_one_loop(given(NY), given(NX));
    return 0;
}
