/* Mint on true arrays, flat pointers, pointers to rows and tables with separate rows; copies inside the
 * region; an array that is only copied back; loops that are not tightly nested. */
/* test: also --disable=all */
#include <stdio.h>
#include <stdlib.h>

enum { NX = 75, NY = 37 };
static int fixed[NY][NX];
static const int weights[3] = {1, 2, 4};

static void show(const char *what, const int *values, int count)
{
    unsigned long sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 33 + values[i];
    printf("%s %lu\n", what, sum);
}

int main(void)
{
    int *flat = malloc(NX * NY * sizeof *flat), (*rows)[NX] = malloc(NY * sizeof *rows);
    int **ragged = malloc(NY * sizeof *ragged), sums[NY], x, y;
    struct {
        int scale, shift;
    } map = {3, 1};
    for (y = 0; y < NY; y++) {
        ragged[y] = malloc((NX + y) * sizeof **ragged);
        for (x = 0; x < NX; x++) {
            fixed[y][x] = x + y;
            ragged[y][x] = x ^ y;
            rows[y][x] = flat[y * NX + x] = -1;
        }
    }

#pragma mint copy(fixed, toDevice, NX, NY)
#pragma mint copy(flat, toDevice, NX, NY)
#pragma mint copy(ragged, toDevice, NX, NY)
#pragma mint parallel default(shared)
    {
#pragma mint for nest(all) tile(16, 8) chunksize(1, 2) nowait
        for (y = 1; y < NY - 1; y++)
            for (x = NX - 2; x >= 1; x -= 2)
                flat[y * NX + x] =
                    map.scale * fixed[y][x] + weights[x % 3] * ragged[y - 1][x + 1] + map.shift;
#pragma mint barrier
#pragma mint copy(flat, fromDevice, NX * NY)
#pragma mint single
        {
            show("flat", flat, NX * NY);
            flat[NX + 1] = 1000;
        }
#pragma mint copy(flat, toDevice, NX, NY, 1)
        int *late = malloc(NX * sizeof *late), *alias = flat;
        for (x = 0; x < NX; x++)
            late[x] = x % 4;
#pragma mint copy(late, toDevice, NX)
#pragma mint for nest(2)
        for (y = 1; y < NY; y++) {
            int row = y * NX;
            for (x = 1; x < NX; x++)
                ragged[y][x] = rows[y][x] = alias[row + x] * late[x];
        }
#pragma mint for
        for (y = 0; y < NY; y++) {
            sums[y] = 0;
            for (x = 0; x < NX; x++)
                sums[y] += ragged[y][x];
        }
    }
#pragma mint copy(rows, fromDevice, NX, NY)
#pragma mint copy(sums, toHost, NY)
#pragma mint copy(ragged, fromDevice, NX, NY)

    show("rows", (int *)rows, NX * NY);
    show("sums", sums, NY);
    show("last row", ragged[NY - 1], NX);
    return 0;
}
