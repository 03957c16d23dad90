/* Local and private arrays far larger than the stack, on the device and in the host version. */
/* test: self-checking */
/* test: report 'work' is too large for the stack */
#include <assert.h>
#include <stdlib.h>

enum { N = 3000000, STRIDE = 10007 };

static long sum_through_work_array(int depth, int on_device, int length)
{
    long work[2][N], sum = 0, *line = malloc(length * sizeof *line);
    if (depth == 0)
        goto done;
    if (depth > 0) {
        char varying[3][length + N];
#pragma acc data create(varying) if (on_device)
#pragma acc serial copy(sum) if (on_device)
        {
            varying[2][N] = 1;
            sum = varying[2][N] - 1;
        }
    }
#pragma acc data create(work) if (on_device)
    {
#pragma acc parallel loop if (on_device)
        for (int i = 0; i < N; i += STRIDE)
            work[1][i] = depth;
        sum = sum_through_work_array(depth - 1, on_device, length);
#pragma acc parallel loop num_gangs(1) private(line[0 : length]) reduction(+ : sum) if (on_device)
        for (int i = 0; i < 3 * STRIDE; i += STRIDE) {
            line[length - 1 - i] = work[1][i];
            sum += line[length - 1 - i] + (sizeof work == sizeof(long[2][N]));
        }
    }
done:
    free(line);
    return sum;
}

int main(void)
{
    assert(sum_through_work_array(2, 1, 3 * STRIDE) == 15);
    assert(sum_through_work_array(2, 0, N) == 15);
}
