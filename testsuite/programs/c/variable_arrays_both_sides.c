/* Variable-length arrays: objects, pointers to them, their arithmetic and their sizes. */
/* test: tolerance 0 */
#include "parts/both_sides.h"

#pragma acc routine seq
static double corner(int n, int m, double a[n][m][2], double (*b)[3][m])
{
    n = m = 0;
    return a[1][2][1] + b[1][0][1] + sizeof *a + sizeof **b;
}

static void probe(Record *record, int one)
{
    int n = 2 + one;
    int m = 3 + one;
    typedef double Row[m];
    m = 7;
    Row row;
    SEE(sizeof(Row) + sizeof row);

    m = 4;
    double cube[n][m][2];
    for (int i = 0; i < n * m * 2; i++)
        cube[i / (2 * m)][i / 2 % m][i % 2] = i;
    SEE(corner(n, m, cube, (double(*)[3][m])cube));

    double(*plane)[m][2] = cube;
    SEE((*++plane)[1][0]);
    SEE((*plane++)[0][1]);
    SEE(plane - cube);
    plane -= 2;
    SEE((one + plane)[1][3][1] + (&cube[2] - plane) + ((char *)(&cube + 1) - (char *)cube));
    double(*fixed)[4][2] = plane + 1;
    SEE(fixed[1][0][0] + (fixed == plane + 1));

    int evaluated = 0;
    SEE(sizeof plane[evaluated++]);
    SEE(sizeof(int[++evaluated]));
    SEE(evaluated);

    Row *rows[2] = {(Row *)cube, (Row *)cube + 1};
    SEE(rows[1][1][2]);

    /* Storage is given back on each round, whether it is small or large. */
    for (int length = 1; length < 4000; length = length * 2 + 1) {
        long numbers[length];
        numbers[length - 1] = length;
        SEE(numbers[length - 1] + sizeof numbers);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    run_on_both_sides(argc);
}
