/* Pointers, tables and structs with no data clause, or whose clause stands elsewhere. */
/* test: also --disable=all */
/* test: report loop i is independent, behind a check at launch */
/* test: report the members of 'field' are read once */
/* test: report table 'to' is indexed as one array */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1300, ROWS = 20, COLS = 37 };
struct field {
    int n;
    double scale, *old, *new;
};
static const int weights[3] = {1, 4, 1};

void saxpy(int n, float a, float *x, float *y)
{
#pragma acc kernels
    for (int i = 0; i < n; ++i)
        y[i] = a * x[i] + y[i];
}

static void smooth(const struct field *field)
{
#pragma acc kernels
    for (int k = 1; k < field->n - 1; k++)
        field->new[k] = field->scale *(field->old[k - 1] * weights[0] + field->old[k] * weights[1]);
}

static void count_down(struct field *field)
{
#pragma acc kernels present(field[0 : 1])
    {
        field->n -= 100;
        for (int k = 0; k < field->n; k++)
            field->old[k] = field->new[k + 1];
    }
}

static void add_rows(int rows, int **to, int **from)
{
#pragma acc kernels copy(to[0 : rows][0 : COLS]) copyin(from[0 : rows][0 : COLS])
    for (int r = 0; r < rows; r++)
        for (int c = 1; c < COLS; c++)
            to[r][c] += from[r][c - 1];
}

int main(void)
{
    float *x = malloc(3 * N * sizeof *x);
    for (int i = 0; i < 3 * N; i++)
        x[i] = i % 13;
    static const int offsets[][2] = {{0, N}, {0, 0}, {0, 1}, {1, 0}, {2 * N, N + 1}};
    for (int pair = 0; pair < 5; pair++)
        saxpy(N, 0.5f, x + offsets[pair][0], x + offsets[pair][1]);
    saxpy(0, 1, NULL, NULL);
    for (int i = 0; i < 3 * N; i += 211)
        printf("%.4f\n", x[i]);

    struct field field = {N, 0.25, calloc(N, sizeof(double)), calloc(N, sizeof(double))};
    for (int i = 0; i < N; i++)
        field.old[i] = i % 7;
#pragma acc data copyin(field) copy(field.old[0 : N], field.new[0 : N])
    for (int round = 0; round < 3; round++) {
        smooth(&field);
        count_down(&field);
    }
    for (int i = 0; i < N; i += 83)
        printf("%.6f %.6f\n", field.old[i], field.new[i]);

    int rimmed[ROWS] = {77};
#pragma acc parallel loop copyout(rimmed)
    for (int r = 1; r < ROWS; r++)
        rimmed[r] = r;
    printf("%d %d\n", rimmed[0], rimmed[1]);

    int *apart[ROWS], *aliased[ROWS];
    for (int r = 0; r < ROWS; r++) {
        apart[r] = malloc(COLS * sizeof(int));
        aliased[r] = apart[r / 3];
        for (int c = 0; c < COLS; c++)
            apart[r][c] = r * c % 5;
    }
    add_rows(ROWS / 2, apart, apart + ROWS / 2);
    add_rows(ROWS, apart, apart);
    add_rows(ROWS / 2, aliased, apart + ROWS / 2);
    for (int r = 0; r < ROWS; r++) {
        printf("%d %d\n", apart[r][r], apart[r][COLS - 1]);
        free(apart[r]);
    }
    free(x);
    free(field.old);
    free(field.new);
}
