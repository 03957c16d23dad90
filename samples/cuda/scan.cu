// The CUDA side of own_kernel.c: a warp sums a row by shuffles.

__global__ void scan_row(int *values)
{
    int *mine = &values[blockIdx.x * warpSize + threadIdx.x], sum = *mine;
    for (int distance = 1; distance < warpSize; distance *= 2) {
        int left = __shfl_up_sync(~0u, sum, distance);
        if (threadIdx.x >= distance)
            sum += left;
    }
    *mine = sum;
}

extern "C" int scan_rows(int *values, int rows, void *stream)
{
    scan_row<<<rows, 32, 0, static_cast<cudaStream_t>(stream)>>>(values);
    return cudaGetLastError();
}
