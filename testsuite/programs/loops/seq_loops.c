/* Inner loops that are marked `seq`, and yet independent, in several spellings. */
/* test: report inner-loops: threads share loop particle, independent although seq, to run along memory
 * test: report grid: particle along x, cell along y
 * test: report inner-loops: threads share loop member,
 * test: report grid: member along x, box along y
 * test: report inner-loops: threads share loop old_style,
 * test: report inner-loops: threads share loop level, independent although seq, when the marked loops are too
 * test: report inner-loops: threads share loop cleared, loop filled,
 * test: report inner-loops: threads share loop summed,
 * test: report inner-loops: threads share loop with_work,
 * test: report inner-loops: threads share loop row, loop column,
 * test: report inner-loops: threads share loop uneven,
 * test: also --disable=inner-loops */
#include "parts/arrays.h"

enum { ROOM = 60000, WIDTH = 40 };
static double a[ROOM], b[ROOM];

static void neighbours(int cells, const double *from, double *to)
{
#pragma acc parallel loop copy(from [0:cells * WIDTH], to [0:cells * WIDTH])
    for (int cell = 0; cell < cells; cell++)
#pragma acc loop seq
        for (int step = -8; step <= 8; step++) {
            const double *other = &from[(cell + step + 8 * cells) % cells * WIDTH];
#pragma acc loop seq
            for (int particle = 0; particle < WIDTH; particle++)
                to[cell * WIDTH + particle] = (int)(to[cell * WIDTH + particle] * 3 + other[particle]) % 101;
        }
    SHOW("neighbours", b, ROOM);
}

/* Only the user knows that the boxes' offsets differ. */
static void boxes(int count)
{
    int offset[50], visits[50];
    for (int box = 0; box < 50; box++) {
        offset[box] = (box * 7 % 50) * WIDTH;
        visits[box] = 1 + box % 5;
    }
#pragma acc parallel loop
    for (int box = 0; box < count; box++) {
        int first = offset[box];
#pragma acc loop seq
        for (int visit = 0; visit < visits[box]; visit++)
#pragma acc loop seq
            for (int member = 0; member < WIDTH; member++)
                b[first + member] = b[first + member] * 2 + a[offset[visit] + member];
    }
    SHOW("boxes", b, ROOM);
}

static void declared_at_the_top(int n, int m)
{
    int i, old_style;
    double t, u;
#pragma acc parallel loop private(t, u)
    for (i = 0; i < n; i++) {
#pragma acc loop seq
        for (old_style = m - 1; old_style >= 0; old_style--) {
            t = a[i * m + old_style];
            if (t == 3)
                continue;
            u = t * t;
            b[i * m + old_style] = u - t;
        }
    }
    SHOW("top", b, ROOM);
}

static void columns(int n, int levels)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int level = 0; level < levels; level++)
            b[level * n + i] += a[level * n + i] * level;
    SHOW("columns", b, ROOM);
}

static void in_phases(int n)
{
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++) {
        double line[WIDTH];
#pragma acc loop seq
        for (int cleared = 0; cleared < WIDTH; cleared++)
            line[cleared] = a[i * WIDTH + cleared];
#pragma acc loop seq
        for (int filled = 0; filled < WIDTH; filled++)
            b[i * WIDTH + filled] = line[WIDTH - 1 - filled];
    }
    SHOW("phases", b, ROOM);
}

static void with_result(int n, int m)
{
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int summed = 0; summed < m; summed++) {
            b[i * m + summed] = a[i * m + summed] + 1;
            sum += a[i * m + summed];
        }
    printf("%g\n", sum);
    SHOW("result", b, ROOM);
}

static void work_arrays(int n, int m)
{
    double work[3];
    struct {
        double low, high;
    } pair;
#pragma acc parallel loop private(work, pair)
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int with_work = 0; with_work < m; with_work++) {
            for (int k = 0; k < 3; k++)
                work[k] = a[i * m + with_work + k];
            pair.low = work[0];
            pair.high = work[1] * work[2];
            b[i * m + with_work] = pair.high - pair.low;
        }
    SHOW("work", b, ROOM);
}

static void batches(int count, int n, double (*to)[n][n])
{
#pragma acc parallel loop copy(to [0:count])
    for (int batch = 0; batch < count; batch++)
#pragma acc loop seq collapse(2)
        for (int row = 0; row < n; row++)
            for (int column = 0; column < n; column++)
                to[batch][row][column] += row - column + batch;
    SHOW("batches", b, ROOM);
}

static void uneven_rows(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int uneven = 0; uneven < 10 * (int)a[i]; uneven++)
            b[i * 60 + uneven] = i + uneven;
    SHOW("uneven", b, ROOM);
}

int main(void)
{
    FILL(a, ROOM, 1);
    neighbours(20, a, b);
    neighbours(1, b + WIDTH, b);
    neighbours(1, b, b);
    boxes(50);
    declared_at_the_top(9, 300);
    declared_at_the_top(2500, 3);
    declared_at_the_top(4, 0);
    columns(7, 100);
    columns(3000, 15);
    in_phases(11);
    in_phases(1400);
    with_result(5, 777);
    work_arrays(6, 90);
    batches(3, 21, (void *)b);
    uneven_rows(30);
}
