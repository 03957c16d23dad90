/* The 2D heat equation by the alternating-direction implicit method of Peaceman and Rachford. A half step
 * solves a tridiagonal system along every line: lines are parallel, and the solve along one is serial. The
 * initial state is a sine mode, which each half step multiplies by a known factor. */
#include <math.h>
#include <stdio.h>

enum { N = 66, STEPS = 10 };

static const double r = 2; /* diffusivity * dt / (2 * dx * dx), far beyond an explicit scheme's limit */

/* Implicit along the columns of `from`, explicit across them. The result is stored transposed, so that two
 * calls make a whole step. `pivot` holds the inverse pivots of the Thomas algorithm, the same for every line.
 */
static void half_step(double from[N][N], double to[N][N], const double pivot[N])
{
#pragma acc parallel loop present(from, to, pivot)
    for (int j = 1; j < N - 1; j++) {
#pragma acc loop seq
        for (int i = 1; i < N - 1; i++) {
            double right = (1 - 2 * r) * from[i][j] + r * (from[i][j - 1] + from[i][j + 1]);
            to[j][i] = (right + r * to[j][i - 1]) * pivot[i];
        }
#pragma acc loop seq
        for (int i = N - 2; i >= 1; i--)
            to[j][i] += r * pivot[i] * to[j][i + 1];
    }
}

static double mode(int i, int j)
{
    return sin(M_PI * i / (N - 1)) * sin(M_PI * j / (N - 1));
}

int main(void)
{
    static double u[N][N], half[N][N], pivot[N];
    for (int i = 1; i < N - 1; i++) {
        pivot[i] = 1 / (1 + 2 * r - r * r * pivot[i - 1]);
        for (int j = 1; j < N - 1; j++)
            u[i][j] = mode(i, j);
    }

#pragma acc data copy(u) copyin(half, pivot)
    for (int step = 0; step < STEPS; step++) {
        half_step(u, half, pivot);
        half_step(half, u, pivot);
    }

    double damping = 2 * r * (1 - cos(M_PI / (N - 1)));
    double decay = pow((1 - damping) / (1 + damping), 2 * STEPS);
    int wrong = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            wrong += !(fabs(u[i][j] - decay * mode(i, j)) < 1e-12);
    printf("heat_adi: centre %.9f, %d wrong\n", u[N / 2][N / 2], wrong);
    return wrong != 0;
}
