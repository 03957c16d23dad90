/* Points inside a stencil's guard that a jump leaves unwritten keep their old values. */
/* test: report time-fusion: up to */
#include <stdio.h>

enum { ROWS = 40, COLUMNS = 90, STEPS = 6 };
static double A[ROWS][COLUMNS], B[ROWS][COLUMNS];

#define IS_INSIDE (y > 0 && y < ROWS - 1 && x > 0 && x < COLUMNS - 1)
#define IS_MASKED ((x + 3 * y) % 7 == t)
#define MEAN(u) (0.25 * ((u)[y][x - 1] + (u)[y][x + 1] + (u)[y - 1][x] + (u)[y + 1][x]))

static void show(void)
{
    double sum = 0;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            sum += (A[y][x] + 2 * B[y][x]) * (y + 3 * x);
            A[y][x] = (y * 7 + x * 3) % 11;
            B[y][x] = (y + x * 5) % 13;
        }
    printf("%.6f\n", sum);
}

static void copy_back(void)
{
#pragma acc parallel loop collapse(2)
    for (int y = 1; y < ROWS - 1; y++)
        for (int x = 1; x < COLUMNS - 1; x++)
            A[y][x] = B[y][x];
}

static void goto_within_guard(void)
{
#pragma acc data copy(A, B)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++)
                if (IS_INSIDE) {
                    if (IS_MASKED)
                        goto next;
                    B[y][x] = MEAN(A);
                next:;
                }
        copy_back();
    }
}

static void goto_over_guard(void)
{
#pragma acc data copy(A, B)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++) {
                if (IS_MASKED)
                    goto next;
                if (IS_INSIDE)
                    B[y][x] = MEAN(A);
            next:;
            }
        copy_back();
    }
}

static void continue_within_value(double (*u)[COLUMNS], double (*v)[COLUMNS])
{
#pragma acc data copy(A, B)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 1; y < ROWS - 1; y++)
            for (int x = 1; x < COLUMNS - 1; x++)
                if (IS_INSIDE)
                    v[y][x] = __extension__({
                        if (IS_MASKED)
                            continue;
                        MEAN(u);
                    });
        double(*w)[COLUMNS] = u;
        u = v;
        v = w;
    }
}

int main(void)
{
    show();
    goto_within_guard();
    show();
    goto_over_guard();
    show();
    continue_within_value(A, B);
    show();
    return 0;
}
