/* Sorts device data with Thrust, which is C++ and so lives in a .cu file.
 *     acc2cuda-cc thrust_sort.c cuda/sort.cu
 * test: needs cuda
 * test: self-checking
 * test: sources cuda/sort.cu */
#include <openacc.h>
#include <stdio.h>

void sort_on_device(int *keys, int count, void *stream);

enum { N = 100003, STRIDE = 7919 }; /* coprime, so the keys are a permutation */

int main(void)
{
    static int keys[N];
#pragma acc data copyout(keys)
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            keys[i] = i * STRIDE % N;
#pragma acc host_data use_device(keys)
        sort_on_device(keys, N, acc_get_cuda_stream(acc_async_sync));
    }

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += keys[i] != i;
    printf("thrust_sort: %d wrong\n", wrong);
    return wrong != 0;
}
