/* Shorthand for tests with many small time loops over grids of ny x nx cells. */
#include "fields.h"

enum { NY = 60, NX = 171, CELLS = NY * NX, STEPS = 11 };

#define EACH_STEP for (int t = 0; t < STEPS; t++)
#define INSIDE                                                                                               \
    for (int y = 1; y < ny - 1; y++)                                                                         \
        for (int x = 1; x < nx - 1; x++)
#define HERE (y * nx + x)
#define LAPLACIAN(u) (u[HERE - 1] + u[HERE + 1] + u[HERE - nx] + u[HERE + nx] - 4 * u[HERE])

/* Runs one case, with `u` and `rate` on the device. */
static void run(void (*steps)(int ny, int nx, double *u, double *rate))
{
    double *u = new_grid(CELLS), *rate = new_grid(CELLS);
#pragma acc data copy(u[0:CELLS], rate[0:CELLS])
    steps(NY, NX, u, rate);
    show_and_free("u", u, CELLS), show_and_free("rate", rate, CELLS);
}
