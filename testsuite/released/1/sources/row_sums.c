/* Sums along either axis, from one long row to many short ones, in variables and in place. */
/* test: acc-flags -rdc=false */
#include "parts/arrays.h"

enum { ROOM = 60000 };
static double a[ROOM], x[ROOM], y[ROOM];

static void along(int rows, int columns)
{
#pragma acc parallel loop present(a, x, y)
    for (int i = 0; i < rows; i++) {
        double sum = y[i];
        int most = -5;
        if (i % 7 == 3)
            continue;
#pragma acc loop reduction(+ : sum) reduction(max : most)
        for (int j = 0; j < columns; j++) {
            int product = (int)(a[i * columns + j] * x[j]);
            sum += product;
            most = product > most ? product : most;
        }
        y[i] = (double)((long)(sum + most) % 1000);
    }
}

static long across(int rows, int columns)
{
    long large = 0;
#pragma acc kernels present(a, y)
    for (int j = 0; j < columns; j++) {
        double sum = 0;
        for (int i = 0; i < rows; i++)
            sum += a[i * columns + j];
        y[j] += sum;
    }
#pragma acc parallel loop present(a) reduction(+ : large)
    for (int j = 0; j < columns; j++) {
        double sum = 0;
#pragma acc loop reduction(+ : sum)
        for (int i = 0; i < rows; i++)
            sum += a[i * columns + j];
        large += sum > 3 * rows;
    }
    return large;
}

/* When `x` is `y`, the loop reads what it is adding to. */
static void in_place(int rows, int columns, const double *x, double *y)
{
#pragma acc parallel loop present(a, x, y)
    for (int i = 0; i < rows; i++) {
        y[i] = 1;
#pragma acc loop seq
        for (int j = 0; j < columns; j++)
            y[i] += a[i * columns + j] * x[j];
    }
}

/* The loop needs what is stored through `to`, so it cannot run ahead of that. */
static void weighted(int rows, int columns)
{
#pragma acc parallel loop present(a, y)
    for (int i = 0; i < rows; i++) {
        double weights[2] = {0, 0};
        double *to = weights;
        double sum = 0;
        to[i % 2] = 2;
#pragma acc loop reduction(+ : sum)
        for (int j = 0; j < columns; j++)
            sum += a[i * columns + j] * weights[j % 2];
        y[i] += sum;
    }
}

static void centre(int rows, int columns)
{
#pragma acc parallel loop present(a)
    for (int i = 0; i < rows; i++) {
        double least = 100;
#pragma acc loop reduction(min : least)
        for (int j = 0; j < columns; j++)
            least = a[i * columns + j] < least ? a[i * columns + j] : least;
#pragma acc loop
        for (int j = 0; j < columns; j++)
            a[i * columns + j] -= least;
    }
}

int main(void)
{
    static const int shapes[][2] = {{1, 59001}, {5, 9001}, {70, 333}, {900, 27},
                                    {3001, 2},  {9001, 5}, {40, 0}};
    FILL(a, ROOM, 1);
    FILL(x, ROOM, 2);
#pragma acc data copy(a, x, y)
    for (int s = 0; s < (int)(sizeof shapes / sizeof *shapes); s++) {
        int rows = shapes[s][0];
        int columns = shapes[s][1];
        in_place(rows, columns, x, y);
        in_place(1, 30, y + 20000, y + 20000);
        along(rows, columns);
        printf("%ld\n", across(columns, rows));
        weighted(rows, columns);
        centre(rows, columns);
#pragma acc update self(a, y)
        SHOW("a", a, ROOM);
        SHOW("y", y, ROOM);
    }
    return 0;
}
