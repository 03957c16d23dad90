/* Edges that have cases of their own, with fixed subscripts: each loop must be fused. */
/* test: tolerance 1e-9
 * test: no-report not done
 * test: report up to 8 steps a pass, on strips of 64, while 'by_axis' holds
 * test: report up to 8 steps a pass, on strips of 64, while 'chip' holds
 * test: report while 'column' holds
 * test: report while 'mirrored' holds
 * test: report while 'wide' holds
 * test: report on tiles of 64 x 32, while 'block' holds */
#include "parts/grids.h"

enum { NY = 21, NX = 139, CELLS = NY * NX, STEPS = 16 };

#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        void *kept = a;                                                                                      \
        a = b, b = kept;                                                                                     \
    } while (0)

static void one_axis_at_a_time(int ny, int nx, int most_launches)
{
    int cells = ny * nx;
    double *by_axis = new_grid(cells), *v = new_grid(cells);
    expect_launches(__func__, most_launches);
#pragma acc data copy(by_axis[0:cells], v[0:cells])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(by_axis, v)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x++) {
                const int row = y * nx;
                double across, down;
                if (x == 0)
                    across = by_axis[row] + 2 * by_axis[row + 1];
                else if (nx - 1 == x)
                    across = by_axis[row + nx - 2] + 2 * by_axis[row + nx - 1];
                else
                    across = by_axis[row + x - 1] + 2 * by_axis[row + x + 1];
                if (y == 0)
                    down = by_axis[nx + x];
                else if (y + 1 == ny)
                    down = by_axis[(ny - 2) * nx + x];
                else
                    down = 0.5 * (by_axis[row - nx + x] + by_axis[row + nx + x]);
                v[row + x] = 0.25 * (across + down);
            }
        SWAP(by_axis, v);
    }
    show_and_free("by_axis", by_axis, cells), show_and_free("v", v, cells);
}

/* In a grid of one column both tests hold, and the first wins. */
static void cases_that_overlap(int ny, int nx)
{
    int cells = ny * nx;
    double *column = new_grid(cells), *v = new_grid(cells);
    expect_launches(__func__, 3);
#pragma acc data copy(column[0:cells], v[0:cells])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(column, v)
        for (int y = 1; y < ny; y++)
            for (int x = 0; x < nx; x++) {
                double across;
                if (x == 0)
                    across = 2 * column[y * nx];
                else if (x == nx - 1)
                    across = 3 * column[y * nx + nx - 2];
                else
                    across = column[y * nx + x - 1] + column[y * nx + x + 1];
                v[y * nx + x] = 0.3 * (across + column[(y - 1) * nx + x]);
            }
        SWAP(column, v);
    }
    show_and_free("column", column, cells), show_and_free("v", v, cells);
}

/* Four corners, four sides and the rest, each with its own store. */
static void corners_first(int ny, int nx)
{
    double *chip = new_grid(CELLS), *v = new_grid(CELLS), *power = new_grid(CELLS);
    expect_launches(__func__, 3);
#pragma acc data copy(chip[0:CELLS], v[0:CELLS]) copyin(power[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(chip, v, power)
        for (int r = 0; r < ny; r++)
            for (int c = 0; c < nx; c++) {
                int last = (ny - 1) * nx, i = r * nx + c;
                if (r == 0 && c == 0)
                    v[0] = power[0] + 0.3 * chip[1] + 0.2 * chip[nx];
                else if (r == 0 && c == nx - 1)
                    v[c] = power[c] + 0.3 * chip[c - 1] + 0.2 * chip[c + nx];
                else if (r == ny - 1 && c == nx - 1)
                    v[i] = power[i] + 0.3 * chip[i - 1] + 0.2 * chip[i - nx];
                else if (r == ny - 1 && c == 0)
                    v[last] = power[last] + 0.3 * chip[last + 1] + 0.2 * chip[last - nx];
                else if (r == 0)
                    v[c] = power[c] + 0.3 * chip[c + 1] + 0.1 * chip[c - 1] + 0.2 * chip[nx + c];
                else if (c == nx - 1)
                    v[i] = power[i] + 0.3 * chip[i + nx] + 0.1 * chip[i - nx] + 0.2 * chip[i - 1];
                else if (r == ny - 1)
                    v[i] = power[i] + 0.3 * chip[i + 1] + 0.1 * chip[i - 1] + 0.2 * chip[last - nx + c];
                else if (c == 0)
                    v[r * nx] = power[r * nx] + 0.3 * chip[(r + 1) * nx] + 0.1 * chip[(r - 1) * nx] +
                                0.2 * chip[r * nx + 1];
                else
                    v[i] = power[i] + 0.3 * chip[i + nx] + 0.1 * chip[i - nx] +
                           0.2 * (chip[i + 1] + chip[i - 1]);
            }
        SWAP(chip, v);
    }
    show_and_free("chip", chip, CELLS), show_and_free("v", v, CELLS);
    free(power);
}

static void by_inequalities(void)
{
    double *p = new_grid(CELLS), *q = new_grid(CELLS);
    double(*mirrored)[NX] = (void *)p, (*v)[NX] = (void *)q;
    expect_launches(__func__, 3);
#pragma acc data copy(p[0:CELLS], q[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(mirrored, v)
        for (int y = NY - 1; y >= 0; y--)
            for (int x = 0; x <= NX - 1; x++)
                v[y][x] = 0.3 * (x < 1 ? mirrored[y][1] : mirrored[y][x - 1]) +
                          0.2 * (x < NX - 1 ? mirrored[y][x + 1] : mirrored[y][NX - 2]) +
                          0.5 * (y > 0 ? mirrored[y - 1][x] : mirrored[1][x]);
        SWAP(mirrored, v);
    }
    show_and_free("p", p, CELLS), show_and_free("q", q, CELLS);
}

static void unsigned_indices(size_t ny, size_t nx)
{
    double *wide = new_grid(CELLS), *v = new_grid(CELLS);
    expect_launches(__func__, 3);
#pragma acc data copy(wide[0:CELLS], v[0:CELLS])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(wide, v)
        for (size_t y = 0; y < ny; y++)
            for (size_t x = 0; x < nx; x++) {
                double east = x == nx - 1 ? wide[y * nx + nx - 2] : wide[y * nx + x + 1];
                double south = y != 0 ? wide[(y - 1) * nx + x] : wide[nx + x];
                v[y * nx + x] = 0.4 * east + 0.6 * south;
            }
        SWAP(wide, v);
    }
    show_and_free("wide", wide, CELLS), show_and_free("v", v, CELLS);
}

static void faces_of_a_block(int nz, int ny, int nx)
{
    int cells = nz * ny * nx;
    double *block = new_grid(cells), *v = new_grid(cells);
    expect_launches(__func__, 3);
#define AT(z, y, x) [((z)*ny + (y)) * nx + (x)]
#pragma acc data copy(block[0:cells], v[0:cells])
    for (int t = 0; t < 8; t++) {
#pragma acc parallel loop collapse(3) present(block, v)
        for (int z = 0; z < nz; z++)
            for (int y = 0; y < ny; y++)
                for (int x = 0; x < nx; x++)
                    v AT(z, y, x) = 0.5 * (z == 0 ? block AT(1, y, x) : block AT(z - 1, y, x)) +
                                    0.3 * (y == ny - 1 ? block AT(z, ny - 2, x) : block AT(z, y + 1, x)) +
                                    0.2 * (x == 0 ? block AT(z, y, 0) : block AT(z, y, x - 1));
        SWAP(block, v);
    }
    show_and_free("block", block, cells), show_and_free("v", v, cells);
}

int main(void)
{
    one_axis_at_a_time(NY, NX, 3);
    one_axis_at_a_time(2, 2, 3);
    cases_that_overlap(NY, 1);
    corners_first(NY, NX);
    by_inequalities();
    unsigned_indices(NY, NX);
    faces_of_a_block(6, 37, 70);
    return 0;
}
