/* A gang's threads all see one compound literal, and one total of a struct. */
/* test: also --disable=all
 * test: report a group of threads shares the inner loops */
#include <stdio.h>

enum { N = 70 };
typedef struct {
    int values[N];
} Row;
static int table[N][N];

static void print_table(void)
{
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hash = hash * 31 + table[i][j];
    printf("%u\n", hash);
}

static void literal_of_an_iteration(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++) {
        int *work = i % 2 ? (int[N]){i} : (Row){{-i}}.values;
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            work[j] += i * j;
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            table[i][j] = work[N - 1 - j];
    }
    print_table();
}

static void literal_of_a_region(void)
{
#pragma acc parallel num_gangs(1)
    {
        int *work = (int[N]){1};
        for (int round = 0, *steps = (int[N]){round}; round < 2; round++) {
#pragma acc loop vector
            for (int j = 0; j < N; j++)
                work[j] += ++steps[N - 1 - j];
        }
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            work[j] += j;
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            table[0][j] = work[N - 1 - j];
    }
    print_table();
}

#pragma acc routine vector
static int last_of_a_row(int first)
{
    Row *row = &(Row){{0}};
#pragma acc loop vector
    for (int j = 0; j < N; j++)
        row->values[j] = first + j;
    return row->values[N - 1];
}

static void literal_of_a_routine(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        table[i][0] = last_of_a_row(i);
    print_table();
}

static void total_of_a_struct(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++) {
        struct {
            int x, y;
        } force = {1, 2};
#pragma acc loop vector reduction(+:force)
        for (int j = 0; j < N; j++) {
            force.x += i + j;
            force.y += j;
        }
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            table[i][j] = force.x + force.y;
    }
    print_table();
}

int main(void)
{
    literal_of_an_iteration();
    literal_of_a_region();
    literal_of_a_routine();
    total_of_a_struct();
    return 0;
}
