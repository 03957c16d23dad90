/* Another file puts a scalar that the kernels take as a value in a table. The program stops, and says why. */
/* test: sources parts/aims_at_scalar.c */
/* test: stderr first call done */
/* test: fails a table or struct on the device points to 'total' */
#include <stdio.h>

double total = 1;
void accumulate(double **rows, double *y);

void accumulate(double **rows, double *y)
{
#pragma acc kernels copyout(y[0:100]) copy(rows[0:1][0:1])
    for (int i = 0; i < 100; i++) {
        rows[0][0] += 1;
        y[i] = total;
    }
    fprintf(stderr, "first call done\n");
}
