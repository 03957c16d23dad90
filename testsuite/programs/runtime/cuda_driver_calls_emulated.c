/* CUDA's driver API beside OpenACC, with the parameters of CUDA 12.
 * test: self-checking
 * test: emulator-only
 * test: acc-flags -lcuda
 * test: also --runtime=shared */
#include <assert.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <openacc.h>
#include <string.h>

enum { N = 64, BYTES = N * sizeof(int) };

static void devices(void)
{
    int count = 0, version = 0;
    size_t total = 0, available = 0, again = 0;
    char name[256];
    CUdevice device = -1, current = -1;
    assert(!cuInit(0) && !cuDriverGetVersion(&version) && version == CUDA_VERSION);
    assert(!cuDeviceGetCount(&count) && count == acc_get_num_devices(acc_device_nvidia));
    assert(!cuDeviceGet(&device, 0) && !cuCtxGetDevice(&current) && current == device);
    assert(!cuDeviceGetName(name, sizeof name, device));
    assert(!strcmp(name, acc_get_property_string(0, acc_device_nvidia, acc_property_name)));
    assert(!cuDeviceTotalMem(&total, device) && !cuMemGetInfo(&available, &again) && total == again);
    assert(cuDeviceGet(&device, count) == CUDA_ERROR_INVALID_DEVICE);
}

static void device_memory(void)
{
    int host[N] = {[N - 1] = 5};
    CUdeviceptr first, second;
    assert(!cuMemAlloc(&first, BYTES) && !cuMemAlloc(&second, BYTES) && !cuMemcpyHtoD(first, host, BYTES));
    int *values = (int *)first;
#pragma acc parallel loop deviceptr(values) async(1)
    for (int i = 0; i < N; i++)
        values[i] += i;
    assert(!cuStreamSynchronize(acc_get_cuda_stream(1)) && !cuStreamQuery(acc_get_cuda_stream(1)));
    assert(!cuMemcpyDtoD(second, first, BYTES) && !cuMemsetD8(second, 1, sizeof(int)));
    assert(!cuMemcpyDtoH(host, second, BYTES) && host[0] == 0x01010101 && host[N - 1] == N + 4);
    assert(!cuMemFree(first) && !cuMemFree(second) && cuMemFree(first) == CUDA_ERROR_INVALID_VALUE);
    assert(cuMemAlloc(&first, 0) == CUDA_ERROR_INVALID_VALUE);
}

static void hints(void)
{
    int plain[N];
    CUdeviceptr memory;
    assert(!cuMemAllocManaged(&memory, BYTES, CU_MEM_ATTACH_GLOBAL));
    assert(!cuMemAdvise(memory, BYTES, CU_MEM_ADVISE_SET_ACCESSED_BY, 0));
    assert(!cuMemPrefetchAsync(memory, BYTES, CU_DEVICE_CPU, NULL) && !cuCtxSynchronize());
    assert(!cudaMemAdvise((void *)memory, BYTES, cudaMemAdviseSetReadMostly, 0));
    assert(cuMemAdvise(memory, BYTES, (CUmem_advise)0, 0) == CUDA_ERROR_INVALID_VALUE);
    assert(cuMemAdvise((CUdeviceptr)plain, BYTES, CU_MEM_ADVISE_SET_READ_MOSTLY, 0) ==
           CUDA_ERROR_INVALID_VALUE);
    assert(!cuMemFree(memory));
}

static void errors(void)
{
    const char *text;
    assert(!cuGetErrorName(CUDA_ERROR_NOT_READY, &text) && !strcmp(text, "CUDA_ERROR_NOT_READY"));
    assert(!cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text) && !strcmp(text, "out of memory"));
    assert(cuGetErrorName((CUresult)7, &text) == CUDA_ERROR_INVALID_VALUE && !text);
    /* The runtime's last error is its own. */
    assert(!cudaGetLastError() && cudaSetDevice(-1) && cuDeviceGetCount(NULL));
    assert(cudaGetLastError() == cudaErrorInvalidDevice);
}

int main(void)
{
    devices();
    device_memory();
    hints();
    errors();
}
