/* Regions whose gangs have state of their own, so that they stay one kernel: private arrays at each level,
   code and jumps between the loops, and side effects that must happen once. */
/* test: acc-flags -rdc=false */
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 150, COLS = 70, DEPTH = 45 };
static int cell[ROWS][COLS], visits[ROWS], sums[ROWS], ticket[ROWS], deep[ROWS][COLS];

static void add_to(int *total, int amount)
{
    *total += amount;
}

static long digest(const int *values, int count)
{
    long hash = 0;
    for (int k = 0; k < count; k++)
        hash = (hash * 31 + values[k]) % 1000000007;
    return hash;
}

static void between_loops(int columns)
{
    int scale[4] = {3, 1, 4, 1}, row[COLS];
#pragma acc parallel num_gangs(7) firstprivate(scale) private(row) copy(cell, visits, sums, ticket)
    {
        scale[2] += 5;
#pragma acc loop gang
        for (int r = 0; r < ROWS; r++) {
            int seen = 0, found = -1, offsets[3] = {[1] = r, [2] = visits[r]++};
#pragma acc loop vector
            for (int c = 0; c < columns; c++)
                row[c] = c * scale[c % 4] + offsets[c % 3];
            switch (ticket[r]++ + r % 4) {
            case 0:
                continue;
            case 1:
                sums[r] = 5;
                /* fall through */
            case 2:
#pragma acc loop vector
                for (int c = 0; c < columns; c++) {
                    cell[r][c] = row[columns - 1 - c];
                    if (c == r % COLS)
                        found = c;
                }
                break;
            default:
                goto tally;
            }
            while (ticket[r]++ < 3) {
#pragma acc loop worker vector reduction(+ : seen)
                for (int c = 0; c < columns; c++)
                    seen += cell[r][c] % 7;
            }
        tally:
            add_to(&found, 100);
            sums[r] += seen + found;
        }
    }
}

static void three_levels(int depth)
{
    int *line = malloc(depth * sizeof *line);
    long total = 11;
#pragma acc parallel loop gang reduction(+ : total) copy(deep)
    for (int r = 0; r < ROWS; r++) {
        int highest = -5;
#pragma acc loop worker private(line[0 : depth]) reduction(max : highest) reduction(+ : total)
        for (int c = 0; c < COLS; c++) {
            int weight = deep[r][c]++ + c, sum = 1;
#pragma acc loop vector
            for (int d = depth - 1; d >= 0; d--)
                line[d] = (d * weight + r) % 101;
#pragma acc loop vector reduction(+ : sum)
            for (int d = 0; d < depth; d += 2)
                sum += line[depth - 1 - d];
            deep[r][c] += sum;
            total += sum;
            highest = sum > highest ? sum : highest;
        }
        deep[r][0] += highest;
    }
    printf("total %ld\n", total);
    free(line);
}

static void large_private_arrays(int length)
{
#pragma acc parallel loop copyout(sums)
    for (int r = 0; r < ROWS; r++) {
        int fixed[5000], varying[length], own[r + 1];
        for (int k = 0; k < length; k++)
            varying[k] = fixed[k * 50] = own[k % (r + 1)] = k ^ r;
        sums[r] = varying[r % length] + fixed[50 * (r % 9)] + own[0];
    }
}

int main(void)
{
    between_loops(COLS);
    printf("%ld %ld %ld %ld\n", digest(cell[0], ROWS * COLS), digest(visits, ROWS), digest(sums, ROWS),
           digest(ticket, ROWS));
    three_levels(DEPTH);
    printf("%ld\n", digest(deep[0], ROWS * COLS));
    large_private_arrays(DEPTH);
    printf("%ld\n", digest(sums, ROWS));
}
