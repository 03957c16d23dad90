/* One step of the heat equation, with no time loop in sight. */
#include "heat.h"

void step(Plate plate, const double *from, double *to)
{
    int n = plate.n;
    double rate = plate.rate;
#pragma acc parallel loop collapse(2) present(from, to)
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) {
            int c = y * n + x;
            to[c] = rate * (from[c] + from[c - 1] + from[c + 1] + from[c - n] + from[c + n]);
        }
}
