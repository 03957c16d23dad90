/* The 2D wave equation by leapfrog, on three time levels that rotate. A standing wave keeps its shape and has
 * a known frequency on the grid.
 * Usage: wave [N [STEPS]] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double mode(int n, int y, int x)
{
    return sin(M_PI * y / (n - 1)) * sin(2 * M_PI * x / (n - 1));
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 100, steps = argc > 2 ? atoi(argv[2]) : 50;
    double *past = calloc((size_t)n * n, sizeof *past), *now = calloc((size_t)n * n, sizeof *now);
    double *next = calloc((size_t)n * n, sizeof *next);
    if (!past || !now || !next) {
        fprintf(stderr, "out of memory\n");
        exit(1);
    }
    const double c2 = 0.25; /* the Courant number, squared */
    double omega = acos(1 - c2 * (2 - cos(M_PI / (n - 1)) - cos(2 * M_PI / (n - 1))));
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) {
            now[y * n + x] = mode(n, y, x);
            past[y * n + x] = cos(omega) * mode(n, y, x);
        }

#pragma acc data copy(past[0:n * n], now[0:n * n], next[0:n * n])
    for (int step = 0; step < steps; step++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                int i = y * n + x;
                next[i] = 2 * now[i] - past[i] +
                          c2 * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n] - 4 * now[i]);
            }
        double *spare = past;
        past = now;
        now = next;
        next = spare;
    }

    int wrong = 0;
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            wrong += !(fabs(now[y * n + x] - cos(omega * steps) * mode(n, y, x)) < 1e-8);
    printf("wave: amplitude %.9f after %d steps, %d wrong\n", cos(omega * steps), steps, wrong);
    free(past);
    free(now);
    free(next);
    return wrong != 0;
}
