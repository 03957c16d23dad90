/* Each plane of a pointer table is swept row by row; the points of a row are independent. Each plane must be
 * swept once. */
/* test: report loop z is spread over teams of threads */
#include <stdio.h>

enum { PLANES = 90, ROWS = 6, COLUMNS = 45 };

static int cells[PLANES][ROWS][COLUMNS], *rows[PLANES][ROWS], **planes[PLANES];

int main(void)
{
    int ***b = planes, nz = PLANES, ny = ROWS, nx = COLUMNS;
    for (int z = 0; z < nz; z++) {
        planes[z] = rows[z];
        for (int y = 0; y < ny; y++) {
            rows[z][y] = cells[z][y];
            for (int x = 0; x < nx; x++)
                b[z][y][x] = z + y + x;
        }
    }
#pragma acc parallel loop copy(b[0:nz][0:ny][0:nx])
    for (int z = 0; z < nz; z++)
        for (int y = 1; y < ny; y++)
            for (int x = 0; x < nx - 1; x++)
                b[z][y][x] += b[z][y - 1][x + 1];
    long sum = 0;
    for (int z = 0; z < nz; z++)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x++)
                sum += b[z][y][x];
    printf("%ld\n", sum);
}
