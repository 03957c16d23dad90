/* Transposes with whole, partial and too narrow tiles, in batches, with arithmetic and with a result. */
/* test: acc-flags -rdc=false */
#include "parts/arrays.h"

enum { ROOM = 40000 };
static float a[ROOM], b[ROOM];
static double u[ROOM], v[ROOM];

static void plain(int rows, int columns)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            b[j * rows + i] = a[i * columns + j];
    SHOW("plain", b, ROOM);
}

static void batched(int batches, int n, int m, double from[batches][m][n], double to[batches][n][m])
{
#pragma acc kernels copyin(from [0:batches]) copy(to [0:batches])
    for (int batch = 0; batch < batches; batch++)
        for (int i = 1; i < n; i++)
            for (int j = 0; j < m; j++)
                to[batch][i][j] += 2 * from[batch][j][i] + batch;
}

static double asymmetry(int n)
{
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
#pragma acc loop reduction(+ : sum)
        for (int j = 0; j < n; j++) {
            double difference = u[i * n + j] - u[j * n + i];
            if (difference < 0)
                continue;
            sum += difference;
        }
    return sum;
}

int main(void)
{
    FILL(a, ROOM, 1);
    FILL(u, ROOM, 2);
    FILL(v, ROOM, 3);
    plain(128, 192);
    plain(131, 70);
    plain(3, 900);
    plain(0, 50);
    batched(3, 67, 41, (void *)u, (void *)v);
    SHOW("batched", v, ROOM);
    printf("%.0f\n", asymmetry(199));
    return 0;
}
