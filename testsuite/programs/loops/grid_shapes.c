/* Nests of every shape as one grid: short, tall and deep ones, odd steps, triangles, bounds on the device. */
/* test: acc-flags --disable=vectorise,transpose,stencil */
/* test: report grid: i along x, j along y */
/* test: report grid: m along x, i along y, j and k along z */
/* test: report grid: j along x, i along y; a second version */
#include "parts/arrays.h"

#include <limits.h>

enum { ROOM = 300000 };
static int a[ROOM], b[ROOM];

static void box(int nz, int ny, int nx)
{
#pragma acc parallel loop collapse(3)
    for (int z = 0; z < nz; z++)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x++)
                a[(z * ny + y) * nx + x] += z + 2 * y + 3 * x;
    SHOW("box", a, ROOM);
}

static long interchanged(int n, int m)
{
    long skipped = 0;
#pragma acc parallel loop reduction(+ : skipped)
    for (int i = n - 1; i >= 0; i -= 2)
#pragma acc loop reduction(+ : skipped)
        for (size_t j = 1; j <= (size_t)m; j += 3) {
            if (b[j * n + i] == 3) {
                skipped++;
                continue;
            }
            a[j * n + i] = b[j * n + i];
        }
    return skipped;
}

static void four_deep(int n)
{
#pragma acc kernels
    for (int k = 1; k < n; k++)
        for (int j = 0; j < n; j++)
            for (int i = 2; i < n; i++)
                for (int m = 0; m < 5; m++)
                    a[((k * n + j) * n + i) * 5 + m] = k - j + i * m;
    SHOW("four deep", a, ROOM);
}

typedef struct {
    int rows, columns;
} Size;

static void triangle(const Size *size)
{
#pragma acc parallel loop copyin(size [0:1])
    for (int i = 0; i < size->rows; i++) {
        int *row = a + i * size->columns;
        if (i % 5 == 0)
            continue;
#pragma acc loop
        for (int j = i; j < size->columns; j++)
            row[j] -= b[j];
    }
    SHOW("triangle", a, ROOM);
}

/* The serial loop stays in each thread, and the parallel one within it joins the grid. */
static void serial_between(int n, int passes, int *to, const int *from)
{
#pragma acc parallel loop present(to, from)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int pass = 0; pass < passes; pass++)
#pragma acc loop
            for (int j = 0; j < n; j++)
                to[i * n + j] = to[i * n + j] % 100 * 3 + from[i * n + j] + pass;
}

static void ends_of_the_range(int top, int parts)
{
#pragma acc parallel loop
    for (int i = top - 300; i < top; i++)
        a[top - i] = i % 11;
        /* The inner bound is never worked out when there are no parts. */
#pragma acc parallel loop
    for (int part = 0; part < parts; part++)
#pragma acc loop
        for (int i = 0; i < 100 / parts; i++)
            a[1000 + part * 100 + i] = part;
    SHOW("ends", a, ROOM);
}

int main(void)
{
    FILL(a, ROOM, 1);
    FILL(b, ROOM, 2);
    box(5, 33, 70);
    box(300, 40, 3);
    box(1, 66000, 1);
    box(66000, 1, 1);
    box(4, 0, 9);
    printf("skipped %ld\n", interchanged(131, 200));
    SHOW("interchanged", a, ROOM);
    four_deep(13);
    triangle(&(Size){90, 101});
#pragma acc data copy(a, b)
    {
        serial_between(50, 3, a, b);
        serial_between(50, 3, b, b);
    }
    SHOW("serial between", a, ROOM);
    SHOW("in place", b, ROOM);
    ends_of_the_range(INT_MAX, 0);
    ends_of_the_range(7, 3);
    return 0;
}
