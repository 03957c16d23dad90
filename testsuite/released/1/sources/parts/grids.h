/* Grids for the stencil tests, whose output is a digest of every element, rims included. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline double noise(unsigned i)
{
    i = (i + 1) * 2654435761u;
    return (((i ^ i >> 15) * 2246822519u) >> 20) / 4096.0;
}

/* Every call gives other values. */
static inline void fill(double *grid, int cells)
{
    static unsigned drawn;
    for (int i = 0; i < cells; i++)
        grid[i] = noise(drawn++);
}

static inline double *new_grid(int cells)
{
    double *grid = malloc(cells * sizeof *grid);
    fill(grid, cells);
    return grid;
}

static inline void show(const char *name, const double *grid, int cells)
{
    double digest = 0;
    for (int i = 0; i < cells; i++)
        digest += grid[i] * (noise(i) - 0.5);
    printf("%s %.12e\n", name, digest);
}

static inline void show_and_free(const char *name, double *grid, int cells)
{
    show(name, grid, cells);
    free(grid);
}

/* scripts/stencil_launches.sh counts the launches from here to the next such line. */
static inline void expect_launches(const char *name, int most)
{
    fprintf(stderr, "expect %s %d\n", name, most);
}
