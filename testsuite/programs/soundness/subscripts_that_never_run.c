/* A launcher's tests take in accesses that never run, whose subscripts may be beyond any long. In `merged`
 * the arrays do overlap, which a test that wrapped around would miss. */
/* test: also -fsanitize=signed-integer-overflow -fno-sanitize-recover=all
 * test: emulator-only */
#include <limits.h>
#include <stdio.h>

enum { ROWS = 40, WIDTH = 24, N = ROWS * WIDTH };
static int first[2 * N], second[N], wanted[N];

static void one_row(int *a, int *b, long n, long chosen)
{
#pragma acc kernels copy(a[0 : N], b[0 : N])
    for (long i = 0; i < n; i++)
        for (int k = 0; k < WIDTH; k++) {
            a[i * WIDTH + k] += k;
            if (i == chosen)
                b[i * WIDTH + k] += 1;
        }
}

static void inferred(int *a, int *b, long n, long chosen)
{
#pragma acc kernels
    for (long i = 0; i < n; i++) {
        a[i] += 2;
        if (i == chosen)
            b[i * WIDTH] += 1;
    }
}

static void from(int *a, int *b, long low, long high)
{
#pragma acc kernels
    for (long i = low; i < high; i++)
        a[3 * i + 2] += b[2 * i + 1];
}

static void by_data(int *a, int *b, long n, long far)
{
#pragma acc kernels default(present)
    for (long i = 0; i < n; i++)
        if (wanted[i])
            a[i] += b[far * WIDTH + i];
}

static int behind_and(int *b, long n, long far)
{
    int is_clear = 0;
#pragma acc kernels default(present)
    for (long i = 0; i < n; i++)
        is_clear = is_clear && b[far * WIDTH + i];
    return is_clear;
}

static void merged(int *to, int *source, long n, long chosen)
{
#pragma acc kernels present(to[0 : n], source[0 : n])
    for (long i = 0; i < n; i++) {
        to[i] = source[i] % 1000 + 1;
        if (i == chosen)
            to[2 * i] = 0;
    }
}

int main(void)
{
    static volatile long nowhere[] = {LONG_MAX, LONG_MIN, LONG_MAX / 4, LONG_MAX / 8 + 1};
    for (int k = 0; k < 4; k++) {
        one_row(first, second, ROWS, nowhere[k]);
        inferred(first, second, ROWS, nowhere[k]);
        from(first, second, nowhere[k], nowhere[k]);
#pragma acc data copy(first, second, wanted)
        {
            by_data(first, second, N, nowhere[k]);
            printf("%d ", behind_and(second, N, nowhere[k]));
            merged(first + 1, first, N, nowhere[k]);
        }
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += (long)first[i] * i + second[i];
        printf("%ld\n", sum);
    }
}
