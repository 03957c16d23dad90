/* A loop with no trip count stands between loops whose work the launcher estimates. */
/* test: report histogram */
#include <stdio.h>

enum { N = 300 };

static int rows[N][N];

static int add_atomically(void)
{
    int total = 3;
#pragma acc kernels
    for (int i = 0; i < 2; i++)
        for (int repeat = 2; repeat-- > 0;)
            for (int j = 0; j < N; j++) {
#pragma acc atomic
                total += j;
            }
    return total;
}

static void add_to_rows(int n)
{
#pragma acc parallel loop copy(rows)
    for (int i = 0; i < n; i++)
        for (int repeat = 1; repeat < n; repeat *= 7)
#pragma acc loop vector
            for (int j = 0; j < n; j++)
                rows[i][j] += repeat + j;
}

int main(void)
{
    add_to_rows(N);
    printf("%d %d\n", add_atomically(), rows[N - 1][N - 1]);
}
