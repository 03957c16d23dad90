/* Control flow around parallel loops: on the host where it can be, with the device's help where not. */
/* test: acc-flags -rdc=false */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 700 };

static void accumulate_columns(int rows, int columns, double *to, const double *from)
{
#pragma acc kernels
    for (int i = 1; i < rows; i++)
        for (int j = 0; j < columns; j++)
            to[i * columns + j] = to[(i - 1) * columns + j] + from[i * columns + j];
}

int main(void)
{
    double *first = malloc(2 * N * sizeof *first), *u = first, *v = first + N, *spare, change = 1, norm = 0;
    int limit[1] = {9}, step, rounds = 0;
    for (int i = 0; i < 2 * N; i++)
        first[i] = i % 17;

#pragma acc data copy(first[0 : 2 * N]) copyin(limit) create(norm)
    {
#pragma acc kernels
        for (step = 0; step < limit[0]; step++) {
            change = 0;
            for (int i = 1; i < N - 1; i++) {
                v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
                change = fmax(change, fabs(v[i] - u[i]));
            }
            v[0] = v[1];
            double edge = v[N - 2];
            v[N - 1] = edge / 2;
            spare = u, u = v, v = spare;
            if (u[5] > 100)
                continue;
            if (change < 0.9)
                break;
        }
        printf("%d steps, change %.9f, in the %s grid\n", step, change, u == first ? "first" : "second");

        /* `norm` lives on the device alone, between regions too. */
#pragma acc kernels
        {
            norm = 0;
            do {
                for (int i = 0; i < N; i++)
                    norm += u[i];
                rounds++;
            } while (norm < 20000);
        }
#pragma acc parallel
        {
            const double shift[2] = {0.25, 0.5};
            for (int pass = 0; pass < rounds; pass++) {
#pragma acc loop
                for (int i = 0; i < N; i++)
                    v[i] = u[N - 1 - i] + pass / norm + shift[i % 2];
#pragma acc loop
                for (int i = 0; i < N; i++)
                    u[i] = v[i / 2];
            }
        }
        double *largest = NULL;
#pragma acc kernels
        for (int i = 0; i < N; i++)
            if (!largest || u[i] > *largest)
                largest = &u[i];
        printf("%d rounds, largest at %d\n", rounds, (int)(largest - u));
    }
    accumulate_columns(10, N / 10, u, v);
    accumulate_columns(10, N / 10, first + 3, first);
    for (int i = 0; i < 2 * N; i += 97)
        printf("%.9f\n", first[i]);
    free(first);
}
