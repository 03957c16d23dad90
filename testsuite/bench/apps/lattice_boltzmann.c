/* D2Q9 flow round obstacles, as it is first written: an array of structs, streamed and then collided. */
/* test: arguments 60
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-5 */
#include "../bench.h"

enum { STEPS = 40, SPEEDS = 9 };

typedef struct {
    float f[SPEEDS];
} Cell;

static const int along_x[SPEEDS] = {0, 1, 0, -1, 0, 1, -1, -1, 1},
                 along_y[SPEEDS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const int opposite[SPEEDS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float weight[SPEEDS] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                                     1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

static void stream(int n, const Cell *cells, Cell *moved)
{
#pragma acc parallel loop collapse(2) present(cells, moved)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            for (int k = 0; k < SPEEDS; k++)
                moved[y * n + x].f[k] = cells[(y - along_y[k] + n) % n * n + (x - along_x[k] + n) % n].f[k];
}

static void collide(int n, float omega, const char *solid, const Cell *moved, Cell *cells)
{
#pragma acc parallel loop present(solid, moved, cells)
    for (int c = 0; c < n * n; c++) {
        if (solid[c]) {
            for (int k = 0; k < SPEEDS; k++)
                cells[c].f[k] = moved[c].f[opposite[k]];
            continue;
        }
        float density = 0, ux = 0, uy = 0;
        for (int k = 0; k < SPEEDS; k++) {
            density += moved[c].f[k];
            ux += (float)along_x[k] * moved[c].f[k];
            uy += (float)along_y[k] * moved[c].f[k];
        }
        ux /= density;
        uy /= density;
        for (int k = 0; k < SPEEDS; k++) {
            float u = (float)along_x[k] * ux + (float)along_y[k] * uy;
            float rest = weight[k] * density * (1 + 3 * u + 4.5f * u * u - 1.5f * (ux * ux + uy * uy));
            cells[c].f[k] = moved[c].f[k] + omega * (rest - moved[c].f[k]);
        }
    }
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 4096);
    size_t count = (size_t)n * n;
    Cell *cells = malloc(count * sizeof *cells), *moved = malloc(count * sizeof *moved);
    char *solid = malloc(count);
    double ms[BENCH_RUNS], check = 0;
    for (size_t c = 0; c < count; c++) {
        solid[c] = (char)(c % n / 16 % 8 == 3 && c / n / 16 % 8 == 3);
        for (int k = 0; k < SPEEDS; k++)
            cells[c].f[k] = weight[k] * (1 + 0.1f * (float)along_x[k] + 0.1f * (float)bench_input(c));
    }
#pragma acc data copy(cells[0:count]) create(moved[0:count]) copyin(solid[0:count])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int t = 0; t < STEPS; t++) {
            stream(n, cells, moved);
            collide(n, 1.2f, solid, moved, cells);
        }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < count; c++)
        for (int k = 0; k < SPEEDS; k++)
            check += (k + 1.0) * cells[c].f[k] * bench_input(c + 3);
    bench_report("lattice_boltzmann", ms, check);
    free(cells);
    free(moved);
    free(solid);
}
