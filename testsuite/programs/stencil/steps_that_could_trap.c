/* Each of these is safe on the program's own values, but not on those in a tile's halo, or reads what a tile
 * does not hold. None may be fused. */
/* test: tolerance 0
 * test: acc-flags --disable=fusion
 * test: no-report time-fusion: up to
 * test: report the place of 'table[u[i - 1] - 1000]' depends on the grid's values
 * test: report the place of 'table[slot]' depends on the grid's values
 * test: report the divisor 'u[i + 1]' depends on the grid's values
 * test: report the divisor 'b' depends on the grid's values
 * test: report the grid's values decide whether it divides by 'zero'
 * test: report the grid's values decide whether 'table[far]' is read
 * test: report the grid's values decide whether 'pair[k]' is read
 * test: report the grid's values decide whether 'own[100000000]' is read
 * test: report at an edge it reads 'u' far from the point */
#include <stdio.h>

enum { N = 700, ROW = 35, STEPS = 20 };

static int a[N], b[N], numbers[10] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3};

static int quotient(int a, int b)
{
    int result = a / b;
    return result;
}

static int mean_around(const int *grid, int i)
{
    int sum = grid[i - 1];
    sum += grid[i + 1];
    return sum / 2;
}

static int overruns_on_zero(int value)
{
    int pair[2];
    for (int k = 0; k < 8; k++)
        if (k < 2 || value == 0)
            pair[k] = value + k;
    return pair[value & 1] % 2;
}

/* Every value stays between 1000 and 1009. */
#define TIME_LOOP(name, first, statements)                                                                   \
    static void name(const int *table, int zero, long far)                                                   \
    {                                                                                                        \
        int *u = a, *v = b;                                                                                  \
        for (int t = 0; t < STEPS; t++) {                                                                    \
            _Pragma("acc parallel loop present(u, v, table)") for (int i = first; i < N - 1; i++)            \
            {                                                                                                \
                statements;                                                                                  \
            }                                                                                                \
            int *kept = u;                                                                                   \
            u = v, v = kept;                                                                                 \
        }                                                                                                    \
    }

TIME_LOOP(subscript, 1, v[i] = 1000 + (table[u[i - 1] - 1000] + u[i + 1]) % 10)
TIME_LOOP(chosen_subscript, 1, long slot = 3; if (u[i - 1] < 1000) slot = far;
          v[i] = 1000 + (table[slot] + u[i + 1]) % 10)
TIME_LOOP(divisor, 1, v[i] = 1000 + 777 * u[i - 1] % u[i + 1] % 10)
TIME_LOOP(divisor_in_callee, 1, v[i] = 1000 + quotient(777 * u[i - 1], u[i + 1]) % 10)
TIME_LOOP(guarded_division, 1, v[i] = u[i - 1] < 1000 ? i / zero : u[i + 1])
TIME_LOOP(load_after_a_jump, 1, v[i] = u[i + 1]; if (u[i - 1] >= 1000) continue; v[i] = table[far])
TIME_LOOP(counter_beyond_array, 1, v[i] = overruns_on_zero(u[i - 1]) ? u[i + 1] : u[i - 1])
TIME_LOOP(constant_beyond_array, 1, int own[2] = {t}; v[i] = u[i - 1] ? u[i + 1] : own[100000000])
TIME_LOOP(neighbours_in_callee, 1, v[i] = mean_around(u, i))
TIME_LOOP(periodic, 0, v[i] = 1000 + ((i == 0 ? u[far % N] : u[i - 1]) + u[i + 1]) % 10)

#define PERIODIC_ROWS(name, neighbour)                                                                       \
    static void name(int ny, int nx)                                                                         \
    {                                                                                                        \
        int *u = a, *v = b;                                                                                  \
        for (int t = 0; t < STEPS; t++) {                                                                    \
            _Pragma("acc parallel loop collapse(2) present(u, v)") for (int y = 0; y < ny;                   \
                                                                        y++) for (int x = 0; x < nx; x++)    \
                v[y * nx + x] = 1000 + ((neighbour) + u[y * nx + x]) % 10;                                   \
            int *kept = u;                                                                                   \
            u = v, v = kept;                                                                                 \
        }                                                                                                    \
    }

PERIODIC_ROWS(from_the_west, x == 0 ? u[y * nx + nx - 1] : u[y * nx + x - 1])
PERIODIC_ROWS(by_inequality, x > 0 ? u[y * nx + x - 1] : u[y * nx + nx - 1])
PERIODIC_ROWS(from_the_east, x == nx - 1 ? u[y * nx] : u[y * nx + x + 1])

static void show(void)
{
    unsigned digest = 0;
#pragma acc update self(a, b)
    for (int i = 0; i < N; i++)
        digest = 31 * digest + 7 * a[i] + b[i];
    printf("%u\n", digest);
}

int main(void)
{
    void (*const loops[])(const int *, int, long) = {subscript,
                                                     chosen_subscript,
                                                     divisor,
                                                     divisor_in_callee,
                                                     guarded_division,
                                                     load_after_a_jump,
                                                     periodic,
                                                     neighbours_in_callee,
                                                     counter_beyond_array,
                                                     constant_beyond_array};
    for (int i = 0; i < N; i++)
        a[i] = 1000 + i * i % 7, b[i] = 1000 + i % 9;
#pragma acc data copyin(a, b, numbers)
    {
        for (size_t k = 0; k < sizeof loops / sizeof *loops; k++)
            loops[k](numbers, 0, 1L << 40), show();
        from_the_west(N / ROW, ROW), show();
        by_inequality(N / ROW, ROW), show();
        from_the_east(N / ROW, ROW), show();
    }
    return 0;
}
