/* Heat spreading from a hot square, by the explicit 5-point scheme. Usage: heat N STEPS */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 200, steps = argc > 2 ? atoi(argv[2]) : 40;
    double *u = calloc((size_t)n * n, sizeof *u), *next = calloc((size_t)n * n, sizeof *next);
    if (!u || !next)
        exit(1);
    for (int y = n / 2 - 4; y < n / 2 + 4; y++)
        for (int x = n / 2 - 4; x < n / 2 + 4; x++)
            u[y * n + x] = 100;

    for (int step = 0; step < steps; step++) {
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                int i = y * n + x;
                next[i] = 0.2 * (u[i] + u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
            }
        double *swap = u;
        u = next;
        next = swap;
    }

    printf("centre: %.6f\n", u[n / 2 * n + n / 2]);
    free(u);
    free(next);
    return 0;
}
