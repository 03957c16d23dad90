/* Nests whose stores disagree on the fast axis. */
/* test: report term[j * rows + i] moved along i through a shared 32 x 32 tile, and used along j
 * test: report through a shared 64 x 64 tile
 * test: report to[batch][j][i] moved along i through
 * test: no-report sometimes[j * rows + i] moved */
#include "parts/arrays.h"

enum { ROOM = 20000 };
static float a[ROOM], b[ROOM];
static double u[ROOM], v[ROOM];

static void updated(int rows, int columns, double *sum, double *term)
{
#pragma acc parallel loop collapse(2) copy(sum [0:rows * columns], term [0:rows * columns])
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            sum[i * columns + j] += term[j * rows + i];
            term[j * rows + i] *= 2;
            if (j % 3)
                continue;
            sum[i * columns + j]++;
        }
    SHOW("sum", u, ROOM);
    SHOW("term", v, ROOM);
}

static void only_stored(int rows, int columns, float *mirror)
{
    long total = 0;
#pragma acc parallel loop collapse(2) reduction(+ : total) copy(mirror [0:rows * columns])
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            a[i * columns + j] = (float)(i + 2 * j);
            if (i > j)
                mirror[j * rows + i] = (float)i;
            else
                mirror[j * rows + i] = (float)-j;
            total += i;
        }
    printf("%ld\n", total);
    SHOW("stored", a, ROOM);
    SHOW("mirror", b, ROOM);
}

static void exchanged(int batches, int n, double from[batches][n][n], double to[batches][n][n])
{
#pragma acc kernels copy(from [0:batches], to [0:batches])
    for (int batch = 0; batch < batches; batch++)
        for (int i = 0; i < n; i++)
            for (int j = 1; j < n; j++) {
                double held = from[batch][i][j];
                from[batch][i][j] = to[batch][j][i];
                to[batch][j][i] = held;
            }
    SHOW("from", u, ROOM);
    SHOW("to", v, ROOM);
}

static void not_always_stored(int rows, int columns, float *sometimes)
{
#pragma acc parallel loop collapse(2) copy(sometimes [0:rows * columns])
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            if (a[i * columns + j]++ > 30)
                sometimes[j * rows + i] = 1;
    SHOW("sometimes", b, ROOM);
}

int main(void)
{
    FILL(u, ROOM, 2);
    FILL(v, ROOM, 3);
    updated(64, 96, u, v);
    updated(71, 45, u, v);
    updated(3, 200, u, v);
    updated(1, 50, u, u);
    only_stored(130, 70, b);
    exchanged(3, 41, (void *)u, (void *)v);
    exchanged(2, 20, (void *)u, (void *)u);
    not_always_stored(40, 50, b);
}
