/* Threads share the `seq` loops that are proved independent. */
enum { N = 512 };
float a[N][N];

void accepts_along_memory(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
#pragma acc loop seq
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
}

void accepts_while_iterations_are_few(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
#pragma acc loop seq
        for (int j = 0; j < N; j++)
            a[j][i] = 0;
}

static void clear(float *row, int count)
{
    for (int j = 0; j < count; j++)
        row[j] = 0;
}

void accepts_in_a_routine(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        clear(a[i], N);
}

void short_loop(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
#pragma acc loop seq
        for (int j = 0; j < i % 4; j++)
            a[i][j] = 0;
}

void dependent_loop(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
#pragma acc loop seq
        for (int j = 1; j < N; j++)
            a[i][j] += a[i][j - 1];
}

#define FOUR_TIMES(statement) statement statement statement statement

void too_many_loops(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        FOUR_TIMES(FOUR_TIMES(clear(a[i], N);))
        clear(a[i], N);
    }
}
