/* One step of a stencil at a time, and the reasons for which a kernel is no stencil at all. */
enum { N = 512 };
float u[N][N], v[N][N], line[N], other[N];

void accepts(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            v[i][j] = u[i - 1][j] + u[i][j + 1];
}

void accepts_in_place_of_tiles(void)
{
#pragma acc parallel loop tile(8, 8)
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            v[i][j] = u[i - 1][j] + u[i][j + 1];
}

void one_dimension(void)
{
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
        line[i] = other[i - 1] + other[i + 1];
}

void untestable_overlap(float **weights)
{
#pragma acc parallel loop collapse(2) present(weights)
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++) {
            v[i][j] = u[i - 1][j];
            v[i][j] += u[i][j + 1] * (*weights)[j];
        }
}

void no_neighbours(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        line[i] = other[i] + 1;
}

void triangle(void)
{
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
#pragma acc loop
        for (int j = 1; j < i; j++)
            v[i][j] = u[i - 1][j] + u[i][j + 1];
}

void step_of_two(void)
{
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i += 2)
        line[i] = other[i - 1] + other[i + 1];
}

void scattered_store(const int *to)
{
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
        line[to[i]] = other[i - 1] + other[i + 1];
}

#define FOUR_TIMES(x) x x x x

void nested_too_deeply(void)
{
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
        while (line[i] < 1) {
            FOUR_TIMES(FOUR_TIMES(while (line[i] < 1))) line[i] += other[i - 1] + other[i + 1];
        }
}
