// The C++ side of thrust_sort.c.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

extern "C" void sort_on_device(int *keys, int count, void *stream)
{
    thrust::sort(thrust::cuda::par.on(static_cast<cudaStream_t>(stream)), keys, keys + count);
}
