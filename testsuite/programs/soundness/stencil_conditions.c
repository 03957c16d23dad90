/* Choices that look like clamps and tests that look like boxes, but are neither. */
/* test: report time-fusion: up to */
#include <stdbool.h>
#include <stdio.h>

enum { ROWS = 40, COLUMNS = 300 };
static double A[ROWS][COLUMNS], B[ROWS][COLUMNS];

static void show(void)
{
    double sum = 0;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            sum += (A[y][x] + 2 * B[y][x]) * (y + 3 * x);
            A[y][x] = B[y][x] = (y * 7 + x * 3) % 11;
        }
    printf("%.6f\n", sum);
}

static bool is_low_byte(unsigned char x)
{
    return x < 20;
}

static unsigned char byte_of(int x)
{
    return x;
}

static bool is_inside(unsigned x, long width)
{
    return x < width;
}

static bool is_odd(const int *x)
{
    return *x % 2;
}

#define STEPS(setup, guard, west)                                                                            \
    do {                                                                                                     \
        double(*u)[COLUMNS] = A, (*v)[COLUMNS] = B;                                                          \
        _Pragma("acc data copy(A, B)") for (int t = 0; t < 4; t++)                                           \
        {                                                                                                    \
            _Pragma("acc parallel loop collapse(2)") for (int y = 1; y < ROWS; y++) for (int x = 0;          \
                                                                                         x < COLUMNS; x++)   \
            {                                                                                                \
                setup;                                                                                       \
                if (guard)                                                                                   \
                    v[y][x] = 0.5 * (u[y - 1][x] + u[y][west]);                                              \
            }                                                                                                \
            double(*w)[COLUMNS] = u;                                                                         \
            u = v;                                                                                           \
            v = w;                                                                                           \
        }                                                                                                    \
        show();                                                                                              \
    } while (0)

int main(void)
{
    show();
    STEPS(, 1, x % 5 == 0 ? 0 : x - 1);
    STEPS(, 1, x * (10 - x) <= 0 ? 0 : x - 1);
    STEPS(bool is_off = x - 7, is_off == 1, x);
    STEPS(, is_low_byte(x), x);
    STEPS(, byte_of(x) < 20, x);
    STEPS(, is_inside(x - 4, COLUMNS - 9), x);
    STEPS(int far = 0; for (int d = -1; d <= 1U; d++) far += d / 2 + 1, far == 0, x);
    STEPS(int odd = 0; for (int i = x - 1; i <= x + 1; i++) odd += is_odd(&i), odd == 1, x);
    return 0;
}
