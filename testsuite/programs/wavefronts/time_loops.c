/* Time loops around sweeps that are no wavefronts. A time loop may then make a slanted one with the loop over
 * rows. */
/* test: no-report wavefront: loops i and j
 * test: report wavefront: loops step and i run as diagonals of 64 x 64 slanted tiles
 * test: report its lengths cannot safely be computed before that */
#include "parts/shapes.h"

#define RELAX u[i * w + j] += u[(i - 1) * w + j] * 3 ^ u[i * w + j - 1]

/* With no parts, the program never divides. */
static void first_part(int n, int m, int parts)
{
    int w = m + 1, cells = (n + 1) * w;
    ARRAY(unsigned, u, cells, 0, 1000);
#pragma acc kernels copy(u[0:cells])
    for (int step = 0; step < parts; step++)
        for (int i = 1; i <= n / parts; i++)
            for (int j = 1; j <= m; j++)
                RELAX;
#pragma acc kernels copy(u[0:cells])
    for (int step = 0; step < 2; step++)
        if (parts)
            for (int i = 1; i <= n; i++)
                for (int j = 1; j <= m / parts; j++)
                    RELAX;
    FINISH(u, cells);
}

static void triangle(int n, int steps)
{
    int w = n + 1, cells = w * w;
    ARRAY(unsigned, u, cells, 0, 1000);
#pragma acc kernels copy(u[0:cells])
    for (int step = 0; step < steps; step++)
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= i; j++)
                RELAX;
    FINISH(u, cells);
}

int main(void)
{
    for (int parts = 0; parts < 3; parts++)
        first_part(70, 75, parts);
    triangle(70, 20);
}
