/* Under -fno-strict-aliasing, a store of one type may change a bound, a subscript or an element of another.
 */
/* test: flags -fno-strict-aliasing */
/* test: report table 'rows' is indexed as one array */
/* test: report implicit copy(rows[0:8][0:200]) */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 200 };

static void scalar_as_another_type(void)
{
    static float y[N];
    float level = 1;
    int *bits = (int *)&level;
#pragma acc kernels copy(level)
    for (int i = 0; i < N; i++) {
        *bits += 1 << 16;
        y[i] = level;
    }
    printf("%g %g\n", y[0], y[N - 1]);
}

static void gather_from_own_output(float *out, const int *in, const int *order)
{
#pragma acc kernels present(out[0:N], in[0:N]) copyin(order[0:N])
    for (int i = 0; i < N; i++)
        out[i] = (float)(in[order[i]] % 97 + 1);
}

static void stored_then_read(float *out, const int *bits, int *seen)
{
#pragma acc parallel loop present(out[0:N], bits[0:N]) copyout(seen[0:N])
    for (int i = 0; i < N; i++) {
        out[i] = (float)i;
        seen[i] = bits[i];
    }
}

static void fill(double **rows)
{
#pragma acc kernels
    for (int r = 0; r < 8; r++)
        for (int c = 0; c < N; c++)
            rows[r][c] = r + c;
}

int main(void)
{
    static int order[N], seen[N];
    static double cells[8][N], *rows[8];
    float *memory = calloc(N, sizeof *memory);
    scalar_as_another_type();
    for (int i = 0; i < N; i++)
        order[i] = i ? i - 1 : 0;
#pragma acc data copy(memory[0:N])
    gather_from_own_output(memory, (int *)memory, order);
    printf("%g %g\n", memory[7], memory[N - 1]);
#pragma acc data copy(memory[0:N])
    stored_then_read(memory, (int *)memory, seen);
    printf("%d\n", seen[N - 1]);
    for (int r = 0; r < 8; r++)
        rows[r] = cells[r];
    fill(rows);
    printf("%g\n", cells[7][N - 1]);
    free(memory);
}
