/* The loops that could fill the device lie in `seq` routines. */
/* test: report inner-loops: threads share loop particle,
 * test: report grid: particle along x, cell along y
 * test: report inner-loops: threads share loop inmost,
 * test: report inner-loops: threads share loop before_result,
 * test: report inner-loops: threads share loop late,
 * test: no-report share loop carried
 * test: no-report share loop with_global
 * test: no-report share loop left_early
 * test: no-report share loop recursive
 * test: also --disable=inner-loops */
#include "parts/arrays.h"

enum { ROOM = 3000, WIDTH = 40 };
static double a[ROOM], b[ROOM];
static int factor = 3;
#pragma acc declare copyin(factor)

#pragma acc routine seq
static void defined_later(double *row, int count);

static void update_cell(int cell, int cells, const double *from, double *to)
{
    int step, particle;
    double gap;
    for (step = -8; step <= 8; step++)
        for (particle = 0; particle < WIDTH; particle++) {
            gap = from[(cell + step + 8 * cells) % cells * WIDTH + particle] - step;
            to[cell * WIDTH + particle] = (int)(to[cell * WIDTH + particle] * 3 + gap) % 101;
        }
}

static void add_row(double *restrict to, const double *restrict from, int count)
{
    if (count < 2)
        return;
    for (int inmost = 0; inmost < count; inmost++)
        to[inmost] += from[inmost];
}

static void add_row_of(int row, double *to, const double *from, int count)
{
    add_row(to + row * count, from + row * count, count);
}

static double doubled_ends(double *row, int count)
{
    for (int before_result = 0; before_result < count; before_result++)
        row[before_result] *= 2;
    return row[0] + row[count - 1];
}

static void running(double *row, int count)
{
    for (int carried = 1; carried < count; carried++)
        row[carried] += row[carried - 1];
}

static void scaled(double *row, int count)
{
    for (int with_global = 0; with_global < count; with_global++)
        row[with_global] *= factor;
}

static void until_six(double *row, const double *from, int count)
{
    for (int left_early = 0; left_early < count; left_early++) {
        if (from[left_early] == 6)
            return;
        row[left_early] = -1;
    }
}

static void halves(double *row, int count)
{
    for (int recursive = 0; recursive < count / 2; recursive++)
        row[recursive + 1] += row[recursive] > 0;
    if (count > 20)
        halves(row + count / 2, count / 2);
}

static void run(int n, int m, double *from, double *to)
{
    double total = 0;
#pragma acc data copy(from [0:n * WIDTH], to [0:n * WIDTH])
    {
#pragma acc parallel loop
        for (int cell = 0; cell < n; cell++)
            update_cell(cell, n, from, to);
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            add_row_of(i, to, from, m);
#pragma acc parallel loop reduction(+ : total)
        for (int i = 0; i < n; i++)
            total += doubled_ends(to + i * m, m);
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            defined_later(&to[i * m], m);
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
            running(to + i * m, m);
            scaled(to + i * m, m);
            until_six(to + i * m, from + i * m, m);
            halves(to + i * m, m);
        }
    }
    printf("%.0f\n", total);
    SHOW("rows", b, ROOM);
}

int main(void)
{
    FILL(a, ROOM, 1);
    run(20, WIDTH, a, b);
    run(70, 1, a, b);
}

typedef struct {
    double low, high;
} Ends;

static double width_of(Ends ends)
{
    return ends.high - ends.low;
}

static void defined_later(double *row, int count)
{
    for (int late = 0; late < count; late++)
        row[late] = width_of((Ends){late, row[late]});
}
