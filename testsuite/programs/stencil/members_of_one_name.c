/* A member of an unrelated struct has the name of one that holds a time level. That it is given the
 * coefficients must not make them look like a level too. */
/* test: tolerance 1e-9
 * test: report 'u' holds the last step's result
 * test: no-report the one before */
#include "parts/grids.h"

enum { CELLS = 4000, STEPS = 12 };

struct Rod {
    double *now, *next;
};

struct Plot {
    double *now;
};

int main(void)
{
    struct Rod rod = {new_grid(CELLS), new_grid(CELLS)};
    double *source = new_grid(CELLS);
#pragma acc data copy(rod.now[0:CELLS], rod.next[0:CELLS]) copyin(source[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
        double *u = rod.now, *v = rod.next;
#pragma acc parallel loop present(u[0:CELLS], v[0:CELLS], source[0:CELLS])
        for (int i = 1; i < CELLS - 1; i++)
            v[i] = 0.5 * (u[i - 1] + u[i + 1]) + source[i];
        rod.now = v, rod.next = u;
    }
    struct Plot plot;
    plot.now = source;
    show_and_free("source", plot.now, CELLS);
    show_and_free("now", rod.now, CELLS), show_and_free("next", rod.next, CELLS);
    return 0;
}
