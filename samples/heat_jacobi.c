/* The steady state of the 2D heat equation by Jacobi iteration, until the largest change is small. The
 * boundary holds x*x - y*y, which is harmonic on the grid too, so the interior must converge to it. */
#include <math.h>
#include <stdio.h>

enum { N = 20 };

static double exact(int row, int column)
{
    return (double)(column * column - row * row) / (N * N);
}

int main(void)
{
    static double u[N][N], next[N][N];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = i % (N - 1) == 0 || j % (N - 1) == 0 ? exact(i, j) : 0;

    double change = 1;
    int sweeps = 0;
#pragma acc data copy(u) create(next)
    while (change > 1e-7) {
        change = 0;
#pragma acc parallel loop collapse(2) reduction(max:change)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++) {
                next[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
                change = fmax(change, fabs(next[i][j] - u[i][j]));
            }
#pragma acc parallel loop collapse(2)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                u[i][j] = next[i][j];
        sweeps++;
    }

    int wrong = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            wrong += !(fabs(u[i][j] - exact(i, j)) < 1e-5);
    printf("heat_jacobi: %d sweeps, %d wrong\n", sweeps, wrong);
    return wrong != 0;
}
