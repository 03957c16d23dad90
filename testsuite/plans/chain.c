/* Kernels that follow each other in a time loop become one pass. Here are the reasons that lie in the loop
 * and its arrays; stage.c has those in the code of one kernel. */
/* test: flags --disable=vectorise */
enum { N = 512 };
float u[N][N], v[N][N], w[N][N], small[N / 4][N / 4];

#define LOOP _Pragma("acc data copy(u, v, w, small)") for (int t = 0; t < steps; t++)
#define SWEEP                                                                                                \
    _Pragma("acc parallel loop collapse(2)") for (int y = 1; y < N - 1; y++) for (int x = 1; x < N - 1; x++)

void fused(int steps)
{
    LOOP
    {
        SWEEP w[y][x] = u[y][x + 1] - u[y - 1][x];
        SWEEP u[y][x] += w[y][x] - w[y + 1][x - 1];
    }
}

void fused_on_three_axes(int steps, int n, float (*a)[n][n], float (*b)[n][n])
{
#pragma acc data copy(a[0:n], b[0:n])
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop collapse(3)
        for (int z = 1; z < n; z++)
            for (int y = 1; y < n; y++)
                for (int x = 1; x < n; x++)
                    a[z][y][x] += b[z - 1][y - 1][x - 1];
#pragma acc parallel loop collapse(3)
        for (int z = 1; z < n; z++)
            for (int y = 1; y < n; y++)
                for (int x = 1; x < n; x++)
                    b[z][y][x] -= a[z][y][x];
    }
}

void update_in_between(int steps)
{
    LOOP
    {
        SWEEP v[y][x] += u[y][x];
        SWEEP u[y][x] += v[y][x];
#pragma acc update self(u)
    }
}

void subscript_keeps_changing(int steps)
{
    LOOP
    {
        SWEEP v[y][x] += u[y][(x + t) % N];
        SWEEP u[y][x] += v[y][x];
    }
}

void nothing_sweeps(int steps)
{
    LOOP
    {
#pragma acc serial
        u[0][0] += v[0][0];
#pragma acc serial
        v[0][0] += u[0][0];
    }
}

float several_reductions(int steps)
{
    float a = 0, b = 0;
    LOOP
    {
#pragma acc parallel loop collapse(2) reduction(+:a)
        for (int y = 0; y < N; y++)
            for (int x = 0; x < N; x++)
                a += u[y][x] += b;
#pragma acc parallel loop collapse(2) reduction(+:b)
        for (int y = 0; y < N; y++)
            for (int x = 0; x < N; x++)
                b += v[y][x] += a;
    }
    return a;
}

static void stir(void)
{
    SWEEP u[y][x] *= u[y][x];
}

void too_many_kernels(int steps)
{
    LOOP
    {
        for (int k = 0; k < 5; k++)
            stir(), stir(), stir(), stir(), stir();
        SWEEP v[y][x] += u[y][x];
    }
}

void sizes_differ(int steps)
{
    LOOP
    {
        SWEEP u[y][x] += 1;
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < N / 4; y++)
            for (int x = 0; x < N / 4; x++)
                small[y][x] += 1;
    }
}

void too_far(int steps)
{
    LOOP
    {
        SWEEP v[y][x] = u[y][x] + (x < N - 30 ? u[y][x + 30] : 0);
        SWEEP u[y][x] += v[y][x];
    }
}

void too_many_arrays(int steps, float (*q)[N][N])
{
#pragma acc data copy(q[0:54])
    LOOP
    {
        SWEEP for (int k = 0; k < 27; k++) q[k][y][x] += 1;
        SWEEP for (int k = 0; k < 27; k++) q[27 + k][y][x] += 1;
    }
}

void no_array_shared(int steps, float *line)
{
#pragma acc data copy(line[0:N * N])
    LOOP
    {
        SWEEP u[y][x] += 1;
#pragma acc parallel loop
        for (int i = 0; i < N * N; i++)
            line[i] += 1;
    }
}

void iterations_depend(int steps)
{
    LOOP
    {
        SWEEP v[y][x] += u[y][x];
#pragma acc parallel loop
        for (int y = 1; y < N - 1; y++)
            for (int x = 1; x < N - 1; x++)
                u[y][x] += u[y][x - 1];
    }
}

void several_types(int steps)
{
    unsigned *bits = (unsigned *)u;
    LOOP
    {
        SWEEP u[y][x] += v[y][x];
        SWEEP bits[y * N + x] >>= 1;
    }
}

void grid_is_narrow(int steps, float (*a)[30], float (*b)[30])
{
#pragma acc data copy(a[0:N], b[0:N])
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < N; y++)
            for (int x = 0; x < 30; x++)
                a[y][x] += b[y][x];
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < N; y++)
            for (int x = 0; x < 30; x++)
                b[y][x] -= a[y][x];
    }
}

float expf(float);

void mostly_arithmetic(int steps)
{
    LOOP
    {
        SWEEP v[y][x] = expf(expf(expf(expf(u[y][x + 1]))));
        SWEEP u[y][x] = expf(expf(expf(expf(v[y][x - 1]))));
    }
}

#include "parts/many.h"

void arguments_too_large(int steps, MANY(PARAMETER, a) int last)
{
    LOOP
    {
        SWEEP v[y][x] += u[y][x] * (MANY(TERM, a) last);
        SWEEP u[y][x] += v[y][x] * (MANY(TERM, a) last);
    }
}

static void add_strided(float *to, const float *from, int stride)
{
#pragma acc parallel loop present(to, from)
    for (int i = 0; i < N * N; i++)
        to[i] += from[i * stride];
}

void stride_off_the_grid(int steps)
{
    LOOP add_strided(*u, *v, 1), add_strided(*v, *w, 0);
}

void flag_beside_a_byte(int steps)
{
    static struct {
        _Bool is_on;
        char age;
    } cells[N][N];
#pragma acc data copy(cells)
    LOOP
    {
        SWEEP u[y][x] += cells[y][x - 1].is_on;
        SWEEP cells[y][x].is_on = u[y][x] > 1;
    }
}
