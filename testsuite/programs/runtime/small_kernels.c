/* Small kernels that recur share a block, and each still sees all that the one before it stored. */
/* test: tolerance 0
 * test: acc-flags --disable=fusion
 * test: environment ACC_NOTIFY=1 ACC2CUDA_EMULATED_RACES=1
 * test: report small_kernels.c:36: small-kernels: on little data
 * test: report small_kernels.c:49: small-kernels: on little data
 * test: report small_kernels.c:68: small-kernels: on little data
 * test: no-report small_kernels.c:85: small-kernels
 * test: stderr share a block
 * test: stderr in box: the last
 * test: stderr in between_others: the last */
#include <stdio.h>

enum { SIDE = 70, N = SIDE * SIDE, STEPS = 24 };
static unsigned a[N], b[N];

typedef struct {
    unsigned char factor;
    long offset;
} Mixing;

static void show(const char *name)
{
    unsigned digest = 0;
#pragma acc update self(a, b)
    for (int i = 0; i < N; i++)
        digest = 33 * digest + a[i] + 7 * b[i];
    printf("%s %u\n", name, digest);
}

/* Red and black in turn, on levels of which only some fit. */
static void level(unsigned *restrict u, int n)
{
    for (int pass = 0; pass < 4; pass++)
#pragma acc parallel loop present(u[0:N])
        for (int i = 1; i < n - 1; i++)
#pragma acc loop
            for (int j = 1 + (i + pass) % 2; j < n - 1; j += 2)
                u[i * n + j] +=
                    3 * u[i * n + j - 1] + u[i * n + j + 1] + 5 * u[(i - 1) * n + j] + u[(i + 1) * n + j];
    if (n > 2)
        level(u, n / 2);
}

static void box(int depth, int height, int width, const unsigned (*from)[height][width],
                unsigned (*to)[height][width], Mixing mixing)
{
#pragma acc parallel loop collapse(3) present(from[0:depth], to[0:depth])
    for (int z = depth - 1; z >= 0; z--)
        for (size_t y = 0; y < (size_t)height; y++)
            for (int x = 0; x < width; x++) {
                if (x == z)
                    continue;
                for (int k = 0; k < 3; k++)
                    to[z][y][x] = mixing.factor * to[z][y][x] +
                                  from[depth - 1 - z][(y + k) % height][width - 1 - x] + mixing.offset;
            }
}

/* It shrinks to nothing, and its arguments never come again. */
static void eliminate(void)
{
    for (int k = 0; k < SIDE; k++) {
#pragma acc parallel loop present(a, b)
        for (int i = k + 1; i < SIDE; i++)
            b[i] = a[i * SIDE + k] ^ a[k * SIDE + k];
#pragma acc parallel loop present(a, b)
        for (int i = k + 1; i < SIDE; i++)
#pragma acc loop
            for (int j = k + 1; j <= i; j++)
                a[i * SIDE + j] -= b[i] * a[k * SIDE + j] + 1;
    }
}

static void between_others(int n)
{
    for (int step = 0; step < 8 * STEPS; step++) {
#pragma acc parallel loop present(a, b)
        for (int i = 0; i < n; i++)
            a[i] += b[n - 1 - i] + step;
#pragma acc parallel loop present(a, b)
        for (int i = 0; i < n; i++)
            b[i] ^= a[(i + 700) % n];
#pragma acc parallel loop present(a, b)
        for (int i = 0; i < 9; i++)
            for (unsigned rest = b[i]; rest; rest /= 7)
                a[i] += rest;
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i, b[i] = 3 * i;
#pragma acc data copy(a, b)
    {
        for (int step = 0; step < STEPS; step++)
            level(a, SIDE);
        show("levels");
        for (int step = 0; step < 8 * STEPS; step++) {
            box(3, 5, 7 + step % 3 * 40, (void *)a, (void *)b, (Mixing){3, step});
            box(300, 2, 1, (void *)b, (void *)a, (Mixing){5, -step});
        }
        show("boxes");
        for (int round = 0; round < 7; round++)
            eliminate();
        show("elimination");
        between_others(1500);
        show("between others");
    }
    return 0;
}
