/* Macros in directives, other people's pragmas beside ours, and types whose extents a kernel sets itself. */
/* test: flags -fopenmp */
#include <stdio.h>

#define ROWS 6
#define WHOLE(a) a [0:ROWS * columns]
#define THREADS 2
#define tile 3
#define max(a, b) ((a) > (b) ? (a) : (b))
#define AT(a, i, j) ((double(*)[columns])(a))[i][j]
#define PRAGMA(text) _Pragma(#text)

#pragma pack(push, 2)
struct sample {
    char tag;
    double value;
};
#pragma pack(pop)

static double fill(flat, columns, scale)
double *flat;
short columns;
float scale;
{
    double top = 0;
#pragma acc parallel loop tile(tile, 2) copyout(WHOLE(flat)) reduction(max : top)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < columns; j++) {
            AT(flat, i, j) = scale * (i * 10 + j);
            top = max(top, scale * (i + j));
        }
    return top;
}

int main(void)
{
    enum { COLUMNS = 5 };
    typedef double real;
    real flat[ROWS * COLUMNS], sums[ROWS];
    struct sample samples[ROWS] = {[0 ... ROWS - 1] = {'a', 1}, [2].value = 7};
    printf("%g\n", fill(flat, COLUMNS, 0.5));

    /* Each iteration reads the array as rows of another length. */
    PRAGMA(acc parallel loop gang vector copyin(flat, samples) copyout(sums))
    for (int width = 1; width <= ROWS; width++)
        sums[width - 1] = ((real(*)[width])flat)[3][0] + samples[width - 1].value;

    int class = 0;
#pragma omp parallel for num_threads(THREADS) reduction(+ : class)                                           \
                                                            firstprivate(sums) if (sizeof(real) > COLUMNS)
    for (int i = 0; i < ROWS; i++)
        class += (int)(sums[i] * 2) * (i + 1);

#pragma scop
#pragma acc kernels loop
#pragma GCC ivdep
    for (int i = 0; i < ROWS; i++)
        sums[i] += __LINE__;
#pragma endscop
    printf("%d %g %zu\n", class, sums[2], sizeof samples);
    return 0;
}
