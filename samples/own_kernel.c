/* A hand-written kernel between two regions, all three on one async queue.
 *     acc2cuda-cc own_kernel.c cuda/scan.cu
 * test: needs cuda
 * test: self-checking
 * test: sources cuda/scan.cu */
#include <openacc.h>
#include <stdio.h>

/* Replaces each row of 32 values by its running sums. Returns 0, or CUDA's error code. */
int scan_rows(int *values, int rows, void *stream);

enum { ROWS = 1000, WIDTH = 32, QUEUE = 1 };

int main(void)
{
    static int values[ROWS * WIDTH];
    int error = 0;
#pragma acc data copyout(values)
    {
#pragma acc parallel loop async(QUEUE)
        for (int i = 0; i < ROWS * WIDTH; i++)
            values[i] = i / WIDTH;
#pragma acc host_data use_device(values)
        error = scan_rows(values, ROWS, acc_get_cuda_stream(QUEUE));
#pragma acc parallel loop async(QUEUE)
        for (int i = 0; i < ROWS * WIDTH; i++)
            values[i] /= i % WIDTH + 1;
#pragma acc wait(QUEUE)
    }

    int wrong = 0;
    for (int i = 0; i < ROWS * WIDTH; i++)
        wrong += values[i] != i / WIDTH;
    printf("own_kernel: %d wrong\n", wrong);
    return error || wrong;
}
