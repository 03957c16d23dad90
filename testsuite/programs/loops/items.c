/* Many items, each of which calls worker or vector routines: a thread or a few for each, not a block. */
/* test: sources parts/item_routines.c
 * test: report items: the loops of its routines are short, so a thread calls seq copies of them
 * test: report items: for each sparse, a few threads share the loops of its routines
 * test: report items: for each elsewhere, a few threads
 * test: report items: for each recursive, a few threads
 * test: no-report for each by_
 * test: no-report for each nested
 * test: no-report for each direct
 * test: no-report for each long_loop
 * test: no-report for each counted
 * test: also --disable=items */
#include "parts/arrays.h"

enum { N = 700, ROOM = 4000 };
static int a[ROOM], b[ROOM], first[N + 1];

#pragma acc routine vector
int sum_elsewhere(const int *values, int count);

#pragma acc routine vector
static int sum_of(const int *values, int count);

#pragma acc routine vector
static void scale(int *to, const int *from, int count, int factor)
{
#pragma acc loop vector
    for (int k = 0; k < count; k++)
        to[k] = from[k] * factor;
}

#pragma acc routine worker
static int block_total(const int *values)
{
    int total = 0, rows[3];
#pragma acc loop worker
    for (int row = 0; row < 3; row++)
        rows[row] = sum_of(values + 4 * row, 4);
    for (int row = 0; row < 3; row++)
        total = total * 3 + rows[row];
    return total;
}

#pragma acc routine vector
static int halves(const int *values, int depth)
{
    if (depth == 0)
        return sum_of(values, 5);
    int left = halves(values, depth - 1);
    int right = halves(values + 5, depth - 1);
    return left - 2 * right;
}

static void short_loops(void)
{
#pragma acc parallel loop gang
    for (int by_remainder = 0; by_remainder < N; by_remainder++) {
        int count = 1 + a[by_remainder] % 6;
        b[by_remainder] = sum_of(a + by_remainder, count);
    }
    SHOW("remainder", b, ROOM);
#pragma acc parallel loop gang vector_length(64)
    for (int by_minimum = 0; by_minimum < N; by_minimum++)
        scale(b + 5 * by_minimum, a + by_minimum, a[by_minimum] < 5 ? a[by_minimum] : 5, 3);
    SHOW("minimum", b, ROOM);
    long total = 0;
#pragma acc parallel loop gang reduction(+ : total)
    for (int nested = 0; nested < N; nested++) {
        int own[12];
        scale(own, a + nested, 12, 2);
        total += block_total(own);
    }
    printf("%ld\n", total);
#pragma acc parallel loop gang
    for (int direct = 0; direct < N; direct++) {
        int sum = 0;
#pragma acc loop vector reduction(+ : sum)
        for (int k = 0; k <= (a[direct] & 7); k++)
            sum += a[direct + k];
        b[direct] = sum;
    }
    SHOW("direct", b, ROOM);
}

static void known_at_launch(int n, int count)
{
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++) {
        int sum = sum_of(a + i, count);
        b[i] = sum;
    }
    SHOW("launch", b, ROOM);
}

static void unknown_lengths(int n)
{
#pragma acc parallel loop gang
    for (int sparse = 0; sparse < n; sparse++)
        b[sparse] = sum_of(a + first[sparse], first[sparse + 1] - first[sparse]);
    SHOW("sparse", b, ROOM);
#pragma acc parallel loop gang
    for (int elsewhere = 0; elsewhere < n; elsewhere++) {
        int own[6];
        scale(own, a + elsewhere, 6, 5);
        b[elsewhere] = sum_elsewhere(own, a[elsewhere]);
    }
    SHOW("elsewhere", b, ROOM);
#pragma acc parallel loop gang
    for (int recursive = 0; recursive < n; recursive++)
        b[recursive] = halves(a + recursive, 1);
    SHOW("recursive", b, ROOM);
}

static void near_misses(void)
{
#pragma acc parallel loop gang
    for (int long_loop = 0; long_loop < 5; long_loop++)
        b[long_loop] = sum_of(a + long_loop, 3000);
    int gangs = 0;
#pragma acc parallel num_gangs(1) reduction(+ : gangs)
    {
        gangs++;
#pragma acc loop gang
        for (int counted = 5; counted < 20; counted++)
            b[counted] = sum_of(a + counted, 3);
    }
    printf("%d\n", gangs);
    SHOW("misses", b, ROOM);
}

static int sum_of(const int *values, int count)
{
    int sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int k = 0; k < count; k++)
        sum += values[k];
    return sum;
}

int main(void)
{
    FILL(a, ROOM, 1);
    for (int i = 0; i < N; i++)
        first[i + 1] = first[i] + a[i];
    short_loops();
    known_at_launch(N, 7);
    known_at_launch(N, 50);
    known_at_launch(9, 50);
    known_at_launch(3, 2000);
    unknown_lengths(N);
    unknown_lengths(4);
    near_misses();
}
