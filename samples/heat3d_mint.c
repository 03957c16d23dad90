/* The 3D heat equation in Mint, by the explicit 7-point scheme, on pointer tables over one block. It starts
 * from a sine mode, which each step multiplies by a known factor, so the program can check itself.
 * Usage: heat3d_mint [N [STEPS]] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double ***new_grid(int side)
{
    size_t rows = (size_t)side * side;
    double ***grid = malloc(side * sizeof *grid), **row = malloc(rows * sizeof *row);
    double *cells = calloc(rows * side, sizeof *cells);
    if (!grid || !row || !cells) {
        fprintf(stderr, "out of memory\n");
        exit(1);
    }
    for (int z = 0; z < side; z++)
        grid[z] = row + (size_t)z * side;
    for (size_t r = 0; r < rows; r++)
        row[r] = cells + r * side;
    return grid;
}

static void free_grid(double ***grid)
{
    free(grid[0][0]);
    free(grid[0]);
    free(grid);
}

static double mode(int n, int z, int y, int x)
{
    double k = M_PI / (n + 1);
    return sin(k * z) * sin(k * y) * sin(k * x);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 40, steps = argc > 2 ? atoi(argv[2]) : 20;
    if (n < 1 || steps < 0) {
        fprintf(stderr, "usage: heat3d_mint [N [STEPS]]\n");
        return 2;
    }
    double c1 = 0.1, c0 = 1 - 6 * c1;
    double ***u = new_grid(n + 2), ***next = new_grid(n + 2);
    for (int z = 1; z <= n; z++)
        for (int y = 1; y <= n; y++)
            for (int x = 1; x <= n; x++)
                u[z][y][x] = mode(n, z, y, x);

#pragma mint copy(u, toDevice, (n + 2), (n + 2), (n + 2))
#pragma mint copy(next, toDevice, (n + 2), (n + 2), (n + 2))
#pragma mint parallel
    {
        for (int step = 0; step < steps; step++) {
#pragma mint for nest(all) tile(16, 16, 1)
            for (int z = 1; z <= n; z++)
                for (int y = 1; y <= n; y++)
                    for (int x = 1; x <= n; x++)
                        next[z][y][x] =
                            c0 * u[z][y][x] + c1 * (u[z][y][x - 1] + u[z][y][x + 1] + u[z][y - 1][x] +
                                                    u[z][y + 1][x] + u[z - 1][y][x] + u[z + 1][y][x]);
#pragma mint single
            {
                double ***swap = u;
                u = next;
                next = swap;
            }
        }
    }
#pragma mint copy(u, fromDevice, (n + 2), (n + 2), (n + 2))

    double decay = pow(c0 + 6 * c1 * cos(M_PI / (n + 1)), steps);
    int wrong = 0;
    for (int z = 1; z <= n; z++)
        for (int y = 1; y <= n; y++)
            for (int x = 1; x <= n; x++)
                wrong += !(fabs(u[z][y][x] - decay * mode(n, z, y, x)) < 1e-12);
    printf("heat3d: %d^3 points, %d steps, centre %.9f: %s\n", n, steps, u[n / 2][n / 2][n / 2],
           wrong ? "WRONG" : "matches the exact solution");
    free_grid(u);
    free_grid(next);
    return wrong != 0;
}
