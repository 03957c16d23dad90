/* Gauss-Seidel sweeps. Their values are whole numbers, so that no rounding hides a cell out of order. */
/* test: also --disable=wavefront
 * test: no-report no wavefront
 * test: report stays on the device when its wavefronts are short
 * test: report 'u', 'f' in shared memory
 * test: report 'back' in shared memory
 * test: report loops column and row run as diagonals of 64 x 64 tiles, 'turned' in shared memory
 * test: report loops y and x run as diagonals
 * test: report 'table' in shared memory
 * test: report loops p and q run as diagonals of 64 x 64 tiles, all in global memory
 * test: report loops r and s run as diagonals of 64 x 64 tiles, all in global memory */
#include "parts/shapes.h"

static void with_residual(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w;
    ARRAY(double, u, cells, 0, 1000);
    ARRAY(double, f, cells, 0, 9);
#pragma acc data copy(u[0:cells]) copyin(f[0:cells])
    for (int sweep = 0; sweep < 2; sweep++) {
        double residual = 1, largest = 0;
#pragma acc kernels
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++) {
                double next = floor(0.25 * (u[(i - 1) * w + j] + u[(i + 1) * w + j] + u[i * w + j - 1] +
                                            u[i * w + j + 1] + f[i * w + j]));
                double change = next - u[i * w + j];
                residual += change * change;
                largest = fmax(largest, fabs(change));
                u[i * w + j] = next;
            }
        printf("%ld %ld\n", (long)residual, (long)largest);
    }
    FINISH(u, cells);
    free(f);
}

static void there_and_back(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w;
    ARRAY(unsigned, back, cells, 0, 1000);
#pragma acc kernels copy(back[0:cells])
    for (int sweep = 0; sweep < 2; sweep++) {
        for (int i = 1; i <= n; i++)
            for (int j = m; j > 0; j--)
                back[i * w + j] +=
                    back[(i - 1) * w + j] * 3 + (back[i * w + j + 1] ^ back[(i + 1) * w + j - 1]);
        for (int i = n; i > 0; i--)
            for (int j = 1; j <= m; j++)
                back[i * w + j] = back[(i - 1) * w + j] * 5 + back[(i + 1) * w + j] +
                                  (back[i * w + j - 1] ^ back[i * w + j + 1]);
    }
    FINISH(back, cells);
}

static void by_columns(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w;
    ARRAY(unsigned, turned, cells, 0, 1000);
#pragma acc kernels copy(turned[0:cells])
    for (int column = 1; column <= m; column++)
        for (int row = 1; row <= n; row++)
            turned[row * w + column] = turned[(row - 1) * w + column] * 3 +
                                       (turned[row * w + column - 1] ^ turned[(row + 1) * w + column + 1]);
    FINISH(turned, cells);
}

static void planes(void)
{
    static unsigned cube[4][70][81];
#pragma acc kernels
    for (int z = 1; z < 4; z++)
        for (int y = 1; y < 70; y++)
            for (int x = 1; x < 81; x++)
                cube[z][y][x] = cube[z - 1][y][x] * 7 + (cube[z][y - 1][x] * 3 ^ cube[z][y][x - 1]) + x;
    SHOW(&cube[0][0][0], 4 * 70 * 81);
}

static void row_pointers(int n, int m)
{
    unsigned **table = malloc((n + 1) * sizeof *table);
    for (int i = 0; i <= n; i++)
        table[i] = calloc(m + 1, sizeof **table);
#pragma acc kernels copy(table[0:n + 1][0:m + 1])
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++)
            table[i][j] = (table[i - 1][j] * 3 ^ table[i][j - 1] * 5) + i;
    SHOW(table[n], m + 1);
    for (int i = 0; i <= n; i++)
        free(table[i]);
    free(table);
}

/* A cell that may skip its store, and one that reaches beyond the rim of a tile. */
static void unstaged(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w;
    ARRAY(unsigned, u, cells, 0, 1000);
#pragma acc kernels copy(u[0:cells])
    {
        for (int p = 1; p <= n; p++)
            for (int q = 1; q <= m; q++) {
                if (u[p * w + q] % 5 == 0)
                    continue;
                u[p * w + q] = u[(p - 1) * w + q] * 3 ^ u[p * w + q - 1] * 5;
            }
        for (int r = 2; r <= n; r++)
            for (int s = 2; s <= m; s++)
                u[r * w + s] += u[(r - 2) * w + s - 1] * 3 ^ u[r * w + s - 2] * 5;
    }
    FINISH(u, cells);
}

int main(void)
{
    for_each_shape(with_residual);
    for_each_shape(there_and_back);
    for_each_shape(by_columns);
    for_each_shape(row_pointers);
    for_each_shape(unstaged);
    planes();
}
