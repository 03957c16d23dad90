/* A jump may pass the declaration of a variable that the threads of a team share. */
/* test: report inner-loops: threads share */
#include <stdio.h>

enum { ROWS = 6, ROW = 40 };
static int data[ROWS][ROW], out[ROWS];

static void print_and_clear(void)
{
    for (int row = 0; row < ROWS; row++) {
        printf("%d ", out[row]);
        out[row] = 0;
    }
    printf("\n");
}

static void by_a_switch(void)
{
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++)
        switch (row % 2) {
        case 0:;
            int work[ROW] = {7};
            out[row] = work[0];
            break;
        default:
#pragma acc loop seq
            for (int i = 0; i < ROW; i++)
                work[i] = data[row][i];
            out[row] = work[3] + work[ROW - 1];
        }
    print_and_clear();
}

#pragma acc routine vector
static int into_a_block(const int *row, int skips)
{
    int first = 0;
    if (skips)
        goto fill;
    {
        typedef struct {
            int values[ROW];
        } Work;
        Work work;
        first = row[0];
    fill:
#pragma acc loop vector
        for (int i = 0; i < ROW; i++)
            work.values[i] = row[i];
        return first + work.values[3] + work.values[ROW - 1];
    }
}

static void by_a_goto(void)
{
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++)
        out[row] = into_a_block(data[row], row % 2);
    print_and_clear();
#pragma acc parallel loop gang
    for (int pair = 0; pair < ROWS; pair += 2)
#pragma acc loop worker
        for (int row = pair; row < pair + 2; row++) {
            if (row % 2)
                goto search;
            int found;
            out[row] = 100;
        search:
            found = 0;
#pragma acc loop vector
            for (int i = 0; i < ROW; i++)
                if (i == 9)
                    found = data[row][i];
            out[row] += found;
        }
    print_and_clear();
}

int main(void)
{
    for (int i = 0; i < ROWS * ROW; i++)
        data[i / ROW][i % ROW] = 1 + i * 7 % 11;
    by_a_switch();
    by_a_goto();
    return 0;
}
