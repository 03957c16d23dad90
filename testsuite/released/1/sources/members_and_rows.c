/* Data clauses on struct members, on tables of rows however they got to the device, and on parts of arrays.
 */
/* test: acc-flags -rdc=false */
#include <stdio.h>

enum { N = 3000, ROWS = 20, COLUMNS = 30 };

typedef struct {
    int length, *values, fixed[8], **rows;
    struct {
        double *weights;
    } inner;
} Model;

static Model model;
static int plane[ROWS][COLUMNS];

static void show(const char *what, const int *values, int count)
{
    unsigned long sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 31 + values[i];
    printf("%s %lu\n", what, sum);
}

static void members(Model *m)
{
#pragma acc data copy(model.values[0 : N]) copyin(model, model.inner.weights[ : N])
    {
#pragma acc parallel loop present(m[0 : 1], m->values[0 : m->length])
        for (int i = 0; i < m->length; i++)
            m->values[i] += m->fixed[i % 8] + (int)m->inner.weights[i];
#pragma acc kernels present(m)
        for (int i = 0; i < m->length; i++)
            m->values[i] *= 2;
    }
#pragma acc parallel loop copy(model.values[0 : N])
    for (int i = 0; i < N; i++)
        model.values[i] += model.length;
#pragma acc parallel loop copy(m->values[200 : 2000]) copyin(m->fixed)
    for (int i = 200; i < 2200; i++)
        m->values[i] -= m->fixed[i % 8];
    show("members", m->values, N);
}

static void rectangles(void)
{
#pragma acc parallel loop copyout(plane[3 : 5][0 : COLUMNS])
    for (int r = 3; r < 8; r++)
        for (int c = 0; c < COLUMNS; c++)
            plane[r][c] = r * c;
#pragma acc data copyin(plane)
    {
#pragma acc kernels
        for (int r = 0; r < ROWS; r++)
            for (int c = 0; c < COLUMNS; c++)
                plane[r][c] += (r >= 2 && r < 6 && c >= 4 && c < 9) || c == 0;
#pragma acc update self(plane[2 : 4][4 : 5], plane[ : ][0 : 1])
    }
    show("rectangles", (int *)plane, ROWS * COLUMNS);
}

static void tables(int **rows)
{
#pragma acc data copyin(model) copy(model.rows[0 : ROWS][0 : COLUMNS])
#pragma acc parallel loop collapse(2)
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLUMNS; c++)
            model.rows[r][c] = r - c;

    int *three[3] = {rows[0], rows[7], model.values};
#pragma acc parallel loop copy(three[0 : 3][0 : COLUMNS])
    for (int c = 0; c < COLUMNS; c++)
        three[1][c] += three[0][c] * three[2][c];

#pragma acc enter data copyin(rows[0 : ROWS])
    for (int r = 0; r < ROWS; r++) {
#pragma acc enter data copyin(rows[r][0 : COLUMNS])
    }
#pragma acc parallel loop present(rows)
    for (int r = 0; r < ROWS; r++)
        rows[r][r] = 99;
    for (int r = 0; r < ROWS; r++) {
#pragma acc exit data copyout(rows[r][0 : COLUMNS])
    }
#pragma acc exit data delete (rows[0 : ROWS])
    show("tables", rows[7], COLUMNS);
}

int main(void)
{
    static int *rows[ROWS], cells[ROWS][COLUMNS + 5], values[N];
    static double weights[N];
    model = (Model){N, values, {0, 1, 4, 9, 16, 25, 36, 49}, rows, {weights}};
    for (int i = 0; i < N; i++)
        weights[i] = i;
    for (int r = 0; r < ROWS; r++)
        rows[r] = cells[r * 7 % ROWS];
    members(&model);
    rectangles();
    tables(rows);
    return 0;
}
