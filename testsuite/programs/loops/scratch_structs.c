/* Structs and small arrays that each iteration writes before it reads are private without a clause. */
/* test: report each iteration gets its own 'by_members'
 * test: report each iteration gets its own 'read_whole'
 * test: report each iteration gets its own 'by_branches'
 * test: report each iteration gets its own 'by_cases'
 * test: report each iteration gets its own 'lent'
 * test: report each iteration gets its own 'lent_array'
 * test: report each iteration gets its own 'cleared'
 * test: report each iteration gets its own 'nested'
 * test: report each iteration gets its own 'punned'
 * test: report each iteration gets its own 'in_two_loops'
 * test: no-report serial */
#include "parts/arrays.h"

#include <string.h>

enum { N = 300 };
typedef struct {
    char tag;
    double x, y;
} Point;
typedef struct {
    Point corner[2];
    int weight[3][3];
} Patch;
static int a[N], b[N];
static Point points[N];

static void place(Point *point, int value)
{
    point->tag = 1;
    if (value > 3) {
        point->x = point->y = 3;
        return;
    }
    point->x = value;
    point->y = point->x + 1;
}

static double area(const Point *point)
{
    return point->x * point->y + point->tag;
}

static void powers(int *out, int count, int base)
{
    for (int k = 0; k < count; k++)
        out[k] = k == 0 ? 1 : out[k - 1] * base;
}

static void members(void)
{
    Point by_members, read_whole, by_branches, by_cases;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        by_members.x = a[i];
        by_members.y = by_members.x + 2;
        read_whole.tag = 2;
        read_whole.x = read_whole.y = by_members.y;
        points[i] = read_whole;
    }
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        if (a[i] > 2)
            by_branches.x = 1;
        else if (a[i] > 0)
            by_branches.x = points[i].y;
        else
            continue;
        switch (a[i]) {
        case 1:
            by_cases.y = 4;
            break;
        default:
            by_cases.y = 5;
        }
        b[i] = (int)(by_branches.x * by_cases.y);
    }
    SHOW("members", b, N);
}

static void addresses(void)
{
    Point lent;
    int lent_array[4], cleared[7];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        place(&lent, a[i]);
        powers(lent_array, 4, a[i]);
        memset(cleared, 0, sizeof cleared);
        cleared[a[i]] = 9;
        b[i] = (int)area(&lent) + lent_array[a[i] % 4] + cleared[i % 7];
    }
    SHOW("addresses", b, N);
}

static void layouts(void)
{
    Patch nested;
    union {
        float real;
        unsigned bits;
    } punned;
    int i, j, k;
#pragma acc parallel loop
    for (i = 0; i < N; i++) {
        for (j = 0; j < 3; j++)
            for (k = 0; k < 3; k++)
                nested.weight[j][k] = a[i] * j + k;
        for (j = 0; j < 2; j++)
            place(&nested.corner[j], a[i] + j);
        punned.real = (float)area(nested.corner + 1);
        b[i] = nested.weight[a[i] % 3][i % 3] + (int)(punned.bits >> 20);
    }
    SHOW("layouts", b, N);
}

static void twice(void)
{
    Point in_two_loops;
    for (int round = 0; round < 2; round++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
            in_two_loops.x = b[i];
            b[i] = (int)in_two_loops.x + 1;
        }
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < N / 10; i++)
            for (int j = 0; j < 10; j++) {
                in_two_loops.y = j;
                b[i * 10 + j] += (int)in_two_loops.y;
            }
    }
    SHOW("twice", b, N);
}

int main(void)
{
    FILL(a, N, 1);
    members();
    addresses();
    layouts();
    twice();
}
