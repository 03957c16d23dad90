/* See ../back_end.c. */
#include <acc2cuda/runtime.cuh>

#include <initializer_list>
#include <stdlib.h>

static int failures;
#define EXPECT(condition)                                                                                    \
    ((condition) ? (void)0 : (void)(failures++ < 20 && printf("line %d: %s\n", __LINE__, #condition)))
#define BEGIN(construct) acc2cuda_begin(ACC2CUDA_##construct, __FILE__, __LINE__, __func__, #construct)

static __global__ void scale(unsigned *x, size_t n, unsigned factor)
{
    for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += (size_t)gridDim.x * blockDim.x)
        x[i] = x[i] * factor + 1;
}

static void scale_region(unsigned *x, size_t n, unsigned factor, int queue)
{
    acc2cuda::RegionGuard region(BEGIN(COMPUTE));
    acc2cuda_async(region, queue);
    acc2cuda_map(region, ACC2CUDA_COPY, "x", x, 0, (ptrdiff_t)n, sizeof *x);
    EXPECT(acc2cuda_enter(region));
    acc2cuda::launch(region, scale, acc2cuda::resident_blocks(region, scale, 128, 0), 128, 0,
                     acc2cuda::device(region, "x", x), n, factor);
}

/* The second region's upload must wait for the first one's download. The large size is staged. */
static void transfers(size_t n, int queue)
{
    unsigned *x = (unsigned *)malloc(n * sizeof *x);
    for (size_t i = 0; i < n; i++)
        x[i] = (unsigned)i;
    scale_region(x, n, 3, queue);
    scale_region(x, n, 5, queue);
    acc_wait(queue);
    for (size_t i = 0; i < n; i++)
        EXPECT(x[i] == (3 * (unsigned)i + 1) * 5 + 1);
    free(x);
}

static __global__ void number_rows(int **rows, int width)
{
    for (int j = 1 + (int)threadIdx.x; j < width; j += (int)blockDim.x)
        rows[blockIdx.x][j] += (int)blockIdx.x + j;
}

static void scattered_rows(int height, int width, int queue)
{
    int **rows = (int **)malloc(height * sizeof *rows);
    for (int i = 0; i < height; i++) {
        rows[i] = (int *)malloc(width * sizeof(int));
        for (int j = 0; j < width; j++)
            rows[i][j] = 7 * i - j;
    }
    {
        acc2cuda::RegionGuard region(BEGIN(COMPUTE));
        acc2cuda_async(region, queue);
        acc2cuda_map(region, ACC2CUDA_COPY, "rows", rows, 0, height, sizeof *rows);
        acc2cuda_map_rows(region, 1, width - 1, sizeof(int));
        acc2cuda_enter(region);
        acc2cuda::launch(region, number_rows, height, 32, 0, acc2cuda::device(region, "rows", rows), width);
    }
    acc_wait_all();
    for (int i = 0; i < height; i++) {
        for (int j = 0; j < width; j++)
            EXPECT(rows[i][j] == (j ? 8 * i : 7 * i));
        free(rows[i]);
    }
    free(rows);
}

/* Barriers, shuffles, both kinds of shared memory, and the last block to finish adding up. */
static __global__ void sum(int words, unsigned *workspace, unsigned *result)
{
    __shared__ unsigned of_warp[8];
    unsigned *numbers = acc2cuda::dynamic_shared<unsigned>();
    for (int i = (int)threadIdx.x; i < words; i += (int)blockDim.x)
        numbers[words - 1 - i] = (unsigned)i;
    __syncthreads();
    unsigned total = 0;
    for (int i = (int)threadIdx.x; i < words; i += (int)blockDim.x)
        total += numbers[i];
    for (int distance = 16; distance > 0; distance /= 2)
        total += __shfl_down_sync(~0u, total, distance);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = total;
    __syncthreads();
    if (threadIdx.x >= 8)
        return;
    total = of_warp[threadIdx.x];
    for (int flip = 4; flip > 0; flip /= 2)
        total += __shfl_xor_sync(0xff, total, flip);
    if (threadIdx.x != 0)
        return;
    atomicAdd(&workspace[1], total);
    __threadfence();
    if (atomicInc(&workspace[0], gridDim.x - 1) == gridDim.x - 1)
        *result += atomicExch(&workspace[1], 0u) * (unsigned)acc2cuda::on_device(acc_device_not_host);
}

static void reductions()
{
    for (int words = 100; words < 15000; words *= 12) {
        unsigned pinned = 5, plain = 6;
        acc2cuda::RegionGuard region(BEGIN(COMPUTE));
        acc2cuda_enter(region);
        unsigned *workspace = (unsigned *)acc2cuda_workspace(region, 64);
        acc2cuda::launch(region, sum, 7, 256, words * 4, words, workspace,
                         (unsigned *)acc2cuda_result(region, &pinned, sizeof pinned));
        acc2cuda::launch(region, sum, 3, 256, words * 4, words, workspace,
                         (unsigned *)acc2cuda_scalar(region, &plain, sizeof plain));
        acc2cuda_finish(region);
        unsigned each = (unsigned)words * (unsigned)(words - 1) / 2;
        EXPECT(pinned == 5 + 7 * each && plain == 6 + 3 * each);
    }
}

static int table[3] = {1, 2, 3}, linked[2] = {10, 20};
static __device__ int table_twin[3];
static __device__ int *linked_twin;
static const int declared =
    acc2cuda::declare(ACC2CUDA_DECLARE_COPYIN, "table", table, table_twin, __FILE__, __LINE__) +
    acc2cuda::declare(ACC2CUDA_DECLARE_LINK, "linked", linked, linked_twin, __FILE__, __LINE__);

static __global__ void use_twins()
{
    linked_twin[threadIdx.x] += table_twin[threadIdx.x]++;
}

static void declarations()
{
    {
        acc2cuda::RegionGuard region(BEGIN(COMPUTE));
        acc2cuda_map(region, ACC2CUDA_COPY, "linked", linked, 0, 2, sizeof(int));
        acc2cuda_enter(region);
        acc2cuda::launch(region, use_twins, 1, 2, 0);
    }
    EXPECT(declared == 0 && linked[0] == 11 && linked[1] == 22 && table[0] == 1);
    acc_update_self(table, sizeof table);
    EXPECT(table[0] == 2 && table[1] == 3 && table[2] == 3);
}

static void queues_in_order()
{
    enum { COUNT = 5000 };
    static unsigned x[COUNT];
    acc_copyin_async(x, sizeof x, 1);
    scale_region(x, COUNT, 2, 1);
    acc_wait_async(1, 2);
    scale_region(x, COUNT, 3, 2);
    acc_wait_all_async(3);
    acc_copyout_async(x, sizeof x, 3);
    while (!acc_async_test(3))
        continue;
    EXPECT(x[0] == 4 && x[COUNT - 1] == 4 && !acc_is_present(x, sizeof x));
    EXPECT(acc_get_cuda_stream(1) != acc_get_cuda_stream(2) && acc_get_current_cuda_context());
}

extern "C" int back_end_failures(void)
{
    for (int queue : {(int)acc_async_sync, 1}) {
        transfers(1, queue);
        transfers(100003, queue);
        transfers((9 << 20) + 77, queue);
        scattered_rows(3, 2, queue);
        scattered_rows(700, 1001, queue);
        scattered_rows(3, 600001, queue);
    }
    reductions();
    declarations();
    queues_in_order();
    acc_shutdown(acc_device_nvidia);
    transfers((9 << 20) + 1, acc_async_sync);
    return failures;
}
