/* The arrays of a packed struct lie at odd addresses, which no wide access or tile may assume away. */
/* test: no-report wide accesses to record */
#include <stdio.h>

enum { N = 200 };
static struct __attribute__((packed)) {
    char tag;
    float a[N][N], b[N][N], c[N][N];
} record;

int main(void)
{
    double sum = 0;
#pragma acc kernels
    {
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                record.a[i][j] = (float)((i + 2 * j) % 5);
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                record.b[j][i] = record.a[i][j];
        for (int i = 0; i < 40; i++)
            for (int j = 0; j < 40; j++)
                for (int k = 0; k < 40; k++)
                    record.c[i][j] += record.a[i][k] * record.b[k][j];
    }
    for (int i = 0; i < N; i++)
        sum += record.b[i][7] + record.c[i % 40][i / 5];
    printf("%g\n", sum);
}
