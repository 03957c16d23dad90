/* Copies between steps are left out, and both arrays still end as serial C leaves them, wherever the loop
 * stops. */
/* test: tolerance 1e-9 */
/* test: acc-flags -rdc=false */
#include "parts/grids.h"

enum { NY = 19, NX = 83, CELLS = NY * NX };

static double relax(const double *u, double *v)
{
    double change = 0;
#pragma acc parallel loop collapse(2) reduction(+:change) present(u[0:CELLS], v[0:CELLS])
    for (int y = 1; y < NY - 1; y++)
        for (int x = 1; x < NX - 1; x++) {
            int at = y * NX + x;
            v[at] = 0.3 * u[at - 1] + 0.2 * u[at + 1] + 0.4 * u[at - NX] + 0.1 * u[at + NX];
            change += fabs(v[at] - u[at]);
        }
    return change;
}

static void smooth(const double *u, double *v)
{
#pragma acc parallel loop collapse(2) present(u[0:CELLS], v[0:CELLS])
    for (int y = 1; y < NY - 1; y++)
        for (int x = 1; x < NX - 1; x++)
            v[y * NX + x] = 0.5 * u[(y - 1) * NX + x + 1] + 0.5 * u[(y + 1) * NX + x - 1];
}

static void copy(double *to, const double *from, int margin)
{
#pragma acc parallel loop collapse(2) present(to[0:CELLS], from[0:CELLS])
    for (int y = margin; y < NY - margin; y++)
        for (int x = margin; x < NX - margin; x++)
            to[y * NX + x] = from[y * NX + x];
}

/* A margin of 1 copies the interior, 0 the rim as well, and 2 too little to leave out. */
static void run(int reduces, int margin, int steps, int stops_before_copy)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS), total = 0;
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < steps; t++) {
        if (reduces)
            total += relax(u, v);
        else
            smooth(u, v);
        if (stops_before_copy && t == steps - 1)
            break;
        copy(u, v, margin);
    }
    printf("%d %d %d %d: %.12e\n", reduces, margin, steps, stops_before_copy, total);
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
}

/* The way of one tutorial: the copy itself finds the change. */
static void reduce_while_copying(int steps)
{
    double *u = new_grid(CELLS), *v = new_grid(CELLS), total = 0;
#pragma acc data copy(u[0:CELLS], v[0:CELLS])
    for (int t = 0; t < steps; t++) {
        double change = 0;
        smooth(u, v);
#pragma acc parallel loop collapse(2) reduction(max:change)
        for (int y = 1; y < NY - 1; y++)
            for (int x = 1; x < NX - 1; x++) {
                change = fmax(change, fabs(v[y * NX + x] - u[y * NX + x]));
                u[y * NX + x] = v[y * NX + x];
            }
        total += change;
    }
    printf("%.12e\n", total);
    show_and_free("u", u, CELLS), show_and_free("v", v, CELLS);
}

int main(void)
{
    expect_launches("interior", 6);
    run(0, 1, 24, 0);
    expect_launches("rim_too", 8);
    run(0, 0, 24, 0);
    expect_launches("any_ending", 2000);
    for (int reduces = 0; reduces < 2; reduces++)
        for (int margin = 0; margin < 3; margin++)
            for (int steps = 1; steps < 5; steps++)
                for (int stops = 0; stops < 2; stops++)
                    run(reduces, margin, steps, stops);
    for (int steps = 1; steps < 5; steps++)
        reduce_while_copying(steps);
    return 0;
}
