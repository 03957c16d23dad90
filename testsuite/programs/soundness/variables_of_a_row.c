/* What a row declares belongs to all its elements, and a table keeps the values that it was made with. */
/* test: report lines: a thread for each column
 * test: no-report contraction */
#include <stdio.h>

enum { ROWS = 128, KEYS = 64, DEPTH = 64 };
static double queries[ROWS][DEPTH], keys[KEYS][DEPTH], out[ROWS][KEYS];
static int counts[ROWS];

static void products_fill_a_local_array(void)
{
#pragma acc parallel loop copyin(queries, keys) copyout(out)
    for (int i = 0; i < ROWS; i++) {
        double scores[KEYS];
#pragma acc loop
        for (int j = 0; j < KEYS; j++) {
            double sum = 0;
            for (int k = 0; k < DEPTH; k++)
                sum += queries[i][k] * keys[j][k];
            scores[j] = sum;
        }
#pragma acc loop
        for (int j = 0; j < KEYS; j++)
            out[i][j] = scores[j] / 8;
    }
    printf("%g %g\n", out[3][5], out[100][9]);
}

static void products_are_counted(void)
{
#pragma acc parallel loop copyin(queries, keys) copyout(counts)
    for (int i = 0; i < ROWS; i++) {
        int count = 0;
#pragma acc loop
        for (int j = 0; j < KEYS; j++) {
            double sum = 0;
            for (int k = 0; k < DEPTH; k++)
                sum += queries[i][k] * keys[j][k];
            if (sum > 380) {
#pragma acc atomic
                count++;
            }
        }
        counts[i] = count;
    }
    printf("%d %d\n", counts[3], counts[101]);
}

static void table_outlives_its_variable(void)
{
#pragma acc parallel loop copy(out, counts)
    for (int column = 0; column < KEYS; column++) {
        int level = counts[column];
        const int weights[2] = {level, level + 1};
        level = 2 * level + 1;
        counts[column] = level;
        for (int i = 1; i < ROWS; i++) {
            double sum = 0;
            for (int k = 0; k < 2; k++)
                sum += weights[k];
            out[i][column] = out[i - 1][column] + sum;
        }
    }
    printf("%g\n", out[ROWS - 1][10]);
}

static void row_raises_a_flag_of_its_batch(void)
{
    static double products[3][KEYS][KEYS];
#pragma acc parallel loop copyin(queries, keys) copy(counts)
    for (int batch = 0; batch < 3; batch++) {
        int has_zero = 0;
#pragma acc loop
        for (int i = 0; i < KEYS; i++) {
            if (keys[i][0] == 0)
                has_zero = 1;
#pragma acc loop
            for (int j = 0; j < KEYS; j++) {
                double sum = 0;
                for (int k = 0; k < DEPTH; k++)
                    sum += queries[batch + i][k] * keys[k][j];
                products[batch][i][j] = sum;
            }
        }
        counts[batch] = has_zero;
    }
    printf("%d %g\n", counts[2], products[2][3][4]);
}

static void set(double *place, double value)
{
    *place = value;
}

static void one_element_sets_the_next_round(void)
{
#pragma acc parallel loop copy(out)
    for (int i = 0; i < ROWS; i++) {
        double pivot = 1;
#pragma acc loop seq
        for (int round = 0; round < 4; round++) {
            double old = pivot;
#pragma acc loop
            for (int j = 0; j < KEYS; j++) {
                out[i][j] += old;
                if (j == 3)
                    set(&pivot, old + 1);
            }
        }
    }
    printf("%g %g\n", out[0][0], out[0][3]);
}

int main(void)
{
    for (int k = 0; k < DEPTH; k++) {
        for (int i = 0; i < ROWS; i++)
            queries[i][k] = (i + k) % 5;
        for (int j = 0; j < KEYS; j++)
            keys[j][k] = (j * k + j) % 7;
    }
    products_fill_a_local_array();
    products_are_counted();
    table_outlives_its_variable();
    row_raises_a_flag_of_its_batch();
    one_element_sets_the_next_round();
}
