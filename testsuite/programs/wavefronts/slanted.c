/* Cells that need the row before as far as one column on. */
/* test: also --disable=wavefront
 * test: no-report no wavefront
 * test: report 64 x 64 slanted tiles, 'box' in shared memory
 * test: report 48 x 48 slanted tiles, 'u', 'f', 'along', 'down' in shared memory
 * test: report slanted tiles, 'turned' in shared memory
 * test: report slanted tiles, 'back' in shared memory
 * test: report slanted tiles, 'coarse' in shared memory
 * test: report slanted tiles, 'bare' in shared memory
 * test: report loops y and x run as diagonals of 64 x 64 slanted tiles
 * test: report loops t and k run as diagonals of 64 x 64 slanted tiles
 * test: report loops r and s run as diagonals of 64 x 64 slanted tiles
 * test: report loops p and q run as diagonals of 64 x 64 slanted tiles, all in global memory */
#include "parts/shapes.h"

static void nine_points(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w;
    ARRAY(unsigned, box, cells, 0, 1000);
    unsigned total = 0;
#pragma acc kernels copy(box[0:cells])
    for (int sweep = 0; sweep < 2; sweep++)
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++) {
                int c = i * w + j;
                box[c] = (box[c - w - 1] + 3 * box[c - w] + 5 * box[c - w + 1]) ^
                         (7 * box[c - 1] + 9 * box[c] + 11 * box[c + 1]) ^
                         (13 * box[c + w - 1] + 15 * box[c + w] + 17 * box[c + w + 1]);
                total += box[c];
            }
    printf("%u\n", total);
    FINISH(box, cells);
}

static void with_coefficients(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w;
    ARRAY(double, u, cells, 0, 1000);
    ARRAY(double, f, cells, 0, 900);
    ARRAY(int, along, m, 0, 500);
    ARRAY(short, down, n, 0, 500);
#pragma acc kernels copy(u[0:cells]) copyin(f[0:cells], along[0:m], down[0:n])
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++)
            u[i * w + j] = fmod(u[(i - 1) * w + j + 1] + 2 * u[i * w + j - 1] + f[i * w + j] + along[j - 1] +
                                    down[i - 1],
                                1009);
    FINISH(u, cells);
    free(f), free(along), free(down);
}

static void other_directions(int n, int m)
{
    int w = m + 2, h = n + 2, cells = h * w;
    ARRAY(unsigned, turned, cells, 0, 1000);
    ARRAY(unsigned, back, cells, 0, 1000);
#pragma acc kernels copy(turned[0:cells], back[0:cells])
    {
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++)
                turned[j * h + i] += turned[(j + 1) * h + i - 1] * 3 ^ turned[(j - 1) * h + i] * 5 ^
                                     turned[(j - 1) * h + i + 1];
        for (int i = 1; i <= n; i++)
            for (int j = m; j > 0; j--)
                back[i * w + j] = back[(i - 1) * w + j - 1] * 3 ^ back[i * w + j + 1] * 5;
        for (int i = n; i > 0; i--)
            for (int j = 1; j <= m; j++)
                back[i * w + j] = back[(i - 1) * w + j - 1] * 3 ^ back[i * w + j - 1] * 5;
        for (int i = n; i > 0; i--)
            for (int j = m; j > 0; j--)
                back[i * w + j] += back[(i + 1) * w + j - 1] * 3 ^ back[i * w + j + 1] * 5;
    }
    FINISH(turned, cells);
    FINISH(back, cells);
}

/* The slant goes by iterations, not by indices. */
static void with_steps(int n, int m)
{
    int w = 3 * m + 6, cells = (2 * n + 4) * w;
    ARRAY(unsigned, coarse, cells, 0, 1000);
#pragma acc kernels copy(coarse[0:cells])
    for (int i = 2; i <= 2 * n; i += 2)
        for (int j = 3; j <= 3 * m; j += 3)
            coarse[i * w + j] = coarse[(i - 2) * w + j + 3] * 3 ^ coarse[i * w + j - 3] * 5;
    FINISH(coarse, cells);
}

static void without_a_border(int n, int m)
{
    int w = m + 2, cells = n * w;
    ARRAY(unsigned, bare, cells, 0, 1000);
#pragma acc kernels copy(bare[0:cells + 1])
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            bare[i * w + j] += (i > 0 ? bare[(i - 1) * w + j + 1] * 3 : 1) ^
                               (j > 0 ? bare[i * w + j - 1] * 5 : 2) ^
                               (i + 1 < n ? bare[(i + 1) * w + j - 1] : 3);
    FINISH(bare, cells);
}

/* Error diffusion stores to the cells that follow. */
static void dither(int n, int m)
{
    int w = m + 2, cells = (n + 1) * w;
    ARRAY(int, image, cells, 0, 256);
#pragma acc kernels copy(image[0:cells])
    for (int y = 0; y < n; y++)
        for (int x = 1; x <= m; x++) {
            int shade = image[y * w + x] < 128 ? 0 : 255, error = image[y * w + x] - shade;
            image[y * w + x] = shade;
            image[y * w + x + 1] += error * 7 / 16;
            image[(y + 1) * w + x] += error * 5 / 16;
            image[(y + 1) * w + x + 1] += error * 4 / 16;
        }
    FINISH(image, cells);
}

static void two_rows_back(int n, int m)
{
    int w = m + 3, cells = (n + 2) * w;
    ARRAY(unsigned, u, cells, 0, 1000);
#pragma acc kernels copy(u[0:cells])
    for (int p = 2; p < n + 2; p++)
        for (int q = 1; q <= m; q++)
            u[p * w + q] = u[(p - 2) * w + q + 2] * 3 ^ u[p * w + q - 1] * 5;
    FINISH(u, cells);
}

static void rows_used_again(int n, int m)
{
    ARRAY(unsigned, row, m + 1, 0, 1000);
    ARRAY(unsigned, two, 2 * m + 2, 0, 1000);
#pragma acc kernels copy(row[0:m + 2], two[0:2 * m + 2])
    {
        for (int t = 0; t < n; t++)
            for (int k = 1; k <= m; k++)
                row[k] = (row[k - 1] * 3 ^ row[k] * 5) + row[k + 1] + t;
        unsigned(*pair)[2] = (unsigned(*)[2])two;
        for (int r = 1; r <= n; r++)
            for (int s = 1; s <= m; s++)
                pair[s][r % 2] =
                    (pair[s - 1][r % 2] * 3 ^ pair[s][(r - 1) % 2] * 5) + pair[s - 1][(r - 1) % 2];
    }
    FINISH(row, m + 1);
    FINISH(two, 2 * m + 2);
}

int main(void)
{
    for_each_shape(rows_used_again);
    for_each_shape(nine_points);
    for_each_shape(with_coefficients);
    for_each_shape(other_directions);
    for_each_shape(with_steps);
    for_each_shape(without_a_border);
    for_each_shape(dither);
    for_each_shape(two_rows_back);
}
