/* A compound literal is one object for all the threads that share a loop, wherever it stands. It and other
 * unnamed values last as long as C says, even if a routine beside them is written out. */
/* test: report inner-loops: threads share
 * test: also --disable=inner-loops */
#include <stdio.h>

enum { ROWS = 6, ROW = 40 };
static int data[ROWS][ROW], out[ROWS];

typedef struct {
    int values[2];
} Pair;

static void print_and_clear(void)
{
    for (int row = 0; row < ROWS; row++) {
        printf("%d %d  ", out[row], data[row][ROW - 1]);
        out[row] = 0;
    }
    printf("\n");
}

#pragma acc routine seq
static int through_a_literal(const int *row)
{
    int *work = (int[ROW]){0};
    for (int i = 0; i < ROW; i++)
        work[i] = 2 * row[i];
    return work[3] + work[ROW - 1];
}

static void filled_by_seq_loops(void)
{
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++) {
        int *work = (int[ROW]){0};
#pragma acc loop seq
        for (int i = 0; i < ROW; i++)
            work[i] = data[row][i];
        out[row] = work[3] + work[ROW - 1];
    }
    print_and_clear();
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++)
        out[row] = through_a_literal(data[row]);
    print_and_clear();
}

#pragma acc routine vector
static int copy_and_pick(int *work, const int *row)
{
#pragma acc loop vector
    for (int i = 0; i < ROW; i++)
        work[i] = row[i];
    return work[3] + work[ROW - 1];
}

#pragma acc routine vector
static int in_a_return(const int *row)
{
    return copy_and_pick((int[ROW]){0}, row);
}

static void in_other_statements(void)
{
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++) {
        int *work, picked, rounds = 0;
        if ((work = (int[ROW]){0})[0] == 0) {
#pragma acc loop vector
            for (int i = 0; i < ROW; i++)
                work[i] = data[row][i];
            out[row] = work[3] + work[ROW - 1];
        }
        while ((picked = copy_and_pick((int[ROW]){0}, data[row])) && rounds++ < 2)
            out[row] += picked;
        switch (row % 2) {
        case 0:
            out[row] += copy_and_pick((int[ROW]){0}, data[row]);
            break;
        default:
            out[row] += in_a_return(data[row]);
        }
    }
    print_and_clear();
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++)
        out[row] = copy_and_pick((int[ROW]){0}, data[row]);
    print_and_clear();
}

#pragma acc routine seq
static const int *add_pair(int *row, const int *pair)
{
    for (int i = 0; i < ROW; i++)
        row[i] += pair[i % 2];
    return pair;
}

#pragma acc routine seq
static Pair pair_of(int value)
{
    return (Pair){{value, 1}};
}

static void outlive_a_routine(void)
{
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++) {
        const int *pair = add_pair(data[row], (int[]){row, 2});
        out[row] = pair[0];
    }
    print_and_clear();
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++)
        out[row] = *add_pair(data[row], pair_of(row).values);
    print_and_clear();
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++) {
        int pair[2] = {row, 3};
        out[row] = *({ add_pair(data[row], pair); });
        out[row] += ({ 1 + *add_pair(data[row], pair); });
    }
    print_and_clear();
}

int main(void)
{
    for (int i = 0; i < ROWS * ROW; i++)
        data[i / ROW][i % ROW] = 1 + i * 7 % 11;
    filled_by_seq_loops();
    in_other_statements();
    outlive_a_routine();
    return 0;
}
