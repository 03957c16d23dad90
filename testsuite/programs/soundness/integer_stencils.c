/* Stencils and row sums whose indices, limits and marks lie at the ends of their types. */
/* test: report time-fusion: up to */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 80 };
static double A[N][N], B[N][N];

static void show(void)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            sum += (A[i][j] + 2 * B[i][j]) * (i + 3 * j);
            A[i][j] = B[i][j] = (i * 7 + j * 3) % 11;
        }
    printf("%.6f\n", sum);
}

/* The columns are numbered from `base`. */
#define STEPS(T, base, guard)                                                                                \
    do {                                                                                                     \
        double(*u)[N] = A, (*v)[N] = B;                                                                      \
        _Pragma("acc data copy(A, B)") for (int t = 0; t < 10; t++)                                          \
        {                                                                                                    \
            _Pragma("acc parallel loop collapse(2)") for (T i = 1; i < N - 1;                                \
                                                          i++) for (T j = base + 1; j < base + (N - 1);      \
                                                                    j++) if (guard) v[i][j - base] =         \
                0.25 * (u[i - 1][j - base] + u[i + 1][j - base] + u[i][j - base - 1] + u[i][j - base + 1]);  \
            double(*keep)[N] = u;                                                                            \
            u = v;                                                                                           \
            v = keep;                                                                                        \
        }                                                                                                    \
        show();                                                                                              \
    } while (0)

static void marks(long most, long least, size_t top, unsigned high, int minus, __int128 far)
{
    STEPS(long, 0, j <= most && j - 2 > least);
    STEPS(int, 0, j < far);
    STEPS(unsigned, 0, j < minus);
    STEPS(size_t, top, j > 30);
    STEPS(unsigned, high, j > 30);
    STEPS(uint8_t, 0, j > minus); // NOLINT(bugprone-too-small-loop-variable)
}

static void rows(unsigned n)
{
    unsigned last = 0;
#pragma acc parallel loop copy(A) copyin(B)
    for (int i = 0; i < N; i++) {
        unsigned k;
        double sum = 0;
        for (k = n - 1; k < n; k--)
            sum += B[i][k];
        A[i][0] = sum + k % 7;
    }
#pragma acc kernels copy(A)
    for (unsigned i = n - 1; i < n; i -= 3) {
        last = i + 1;
        A[i][1] += last;
    }
#pragma acc parallel loop copy(A) copyin(B)
    for (int i = 0; i < N; i++)
        for (const double *p = B[i] + n; p > B[i] + 1; p -= 2U)
            A[i][2] += p[-1];
    printf("%u\n", last);
    show();
}

int main(void)
{
    show();
    marks(LONG_MAX, LONG_MIN, SIZE_MAX - N, UINT_MAX - N, -1, ((__int128)1 << 64) + 20);
    rows(N);
}
