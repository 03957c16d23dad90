#include <acc2cuda/work_array.cuh>

/* Lets the other threads run while this one holds its arrays. */
template <int levels>
static __device__ int fill_and_check(size_t count, int mark)
{
    acc2cuda::WorkArray array(acc2cuda::Team::solo(), count * sizeof(int), "array");
    volatile int *items = (int *)array.address;
    for (size_t i = 0; i < count; i += 61)
        items[i] = mark;
    acc2cuda::detail::pause(1000);
    int wrong = 0;
    if constexpr (levels > 1)
        wrong = fill_and_check<levels - 1>(count + 3, mark + 1000);
    for (size_t i = 0; i < count; i += 61)
        wrong += items[i] != mark;
    return wrong;
}

static __global__ void crowd(int *wrong)
{
    size_t count = threadIdx.x % 3 == 0 ? 40000 : threadIdx.x % 3 == 1 ? 5000 : 1 + threadIdx.x;
    atomicAdd(wrong, fill_and_check<3>(count, (int)threadIdx.x));
}

extern "C" int count_overwritten(void)
{
    int wrong = 0;
    acc2cuda_region *region = acc2cuda_begin(ACC2CUDA_COMPUTE, __FILE__, __LINE__, __func__, "parallel");
    if (!acc2cuda_enter(region))
        abort();
    acc2cuda::launch(region, crowd, 2, 256, 0, (int *)acc2cuda_scalar(region, &wrong, sizeof wrong));
    acc2cuda_end(region);
    return wrong;
}
