/* Arrays and loops of more than 2^31 elements, through each kind of mapping. */
/* test: needs gpu */
/* test: self-checking */
/* test: also --disable=all */
#include <assert.h>
#include <stdlib.h>

int main(void)
{
    const long rows = 66000, columns = 33001, n = rows * columns;
    unsigned char *a = malloc(n), *b = malloc(n);
    long wrong = 0, counts[4] = {0};
    assert(a && b && n > 1L << 31);
#pragma acc data create(a[0 : n]) copyout(b[0 : n])
    {
#pragma acc parallel loop
        for (size_t i = 0; i < (size_t)n; i++)
            a[i] = (unsigned char)(i % 251);
#pragma acc parallel loop collapse(2)
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < columns; c++)
                b[c * rows + r] = a[r * columns + c];
#pragma acc parallel loop reduction(+ : wrong)
        for (long c = 0; c < columns; c++) {
            long in_column = 0;
#pragma acc loop reduction(+ : in_column)
            for (long r = 0; r < rows; r++)
                in_column += b[c * rows + r] != (r * columns + c) % 251;
            wrong += in_column;
        }
#pragma acc parallel loop reduction(+ : counts)
        for (long i = n - 1; i >= 0; i--)
            counts[a[i] == 0]++;
    }
    assert(wrong == 0 && counts[1] == (n + 250) / 251 && counts[0] + counts[1] == n);
    assert(b[n - 1] == (n - 1) % 251 && b[n - 2] == (n - 1 - columns) % 251);
    free(a);
    free(b);
}
