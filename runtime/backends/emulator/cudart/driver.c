/* The driver's API, by way of the runtime's. The two give their errors the same numbers. */
#include "runtime/backends/emulator/cudart/cudart.h"

#include <acc2cuda/emulator/toolkit/cuda.h>
#include <stdio.h>

/* A mistake in a call of the driver is not the runtime's last error. */
#define BY_RUNTIME(call)                                                                                     \
    ({                                                                                                       \
        cudaError_t earlier = cudaGetLastError();                                                            \
        CUresult result = (CUresult)(call);                                                                  \
        (void)cudaGetLastError();                                                                            \
        (void)a2c_cuda_result(earlier);                                                                      \
        result;                                                                                              \
    })

static void *address_of(CUdeviceptr memory)
{
    return (void *)(uintptr_t)memory; // NOLINT(performance-no-int-to-ptr)
}

/* ---- Errors */

static const char *name_of(CUresult error)
{
#define NAME(constant)                                                                                       \
    case constant:                                                                                           \
        return #constant
    switch (error) {
        NAME(CUDA_SUCCESS);
        NAME(CUDA_ERROR_INVALID_VALUE);
        NAME(CUDA_ERROR_OUT_OF_MEMORY);
        NAME(CUDA_ERROR_NO_DEVICE);
        NAME(CUDA_ERROR_INVALID_DEVICE);
        NAME(CUDA_ERROR_INVALID_HANDLE);
        NAME(CUDA_ERROR_NOT_READY);
    }
    return NULL;
}

static CUresult give_text(const char **place, const char *text)
{
    if (place)
        *place = text;
    return place && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    return give_text(name, name_of(error));
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    return give_text(text, name_of(error) ? cudaGetErrorString((cudaError_t)error) : NULL);
}

/* ---- Devices and streams */

CUresult cuInit(unsigned flags)
{
    return flags ? CUDA_ERROR_INVALID_VALUE : cuDeviceGetCount(&(int){0});
}

CUresult cuDriverGetVersion(int *version)
{
    return BY_RUNTIME(cudaDriverGetVersion(version));
}

CUresult cuDeviceGetCount(int *count)
{
    return BY_RUNTIME(cudaGetDeviceCount(count));
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    if (!device)
        return CUDA_ERROR_INVALID_VALUE;
    if (!a2c_cuda_has_device(ordinal))
        return CUDA_ERROR_INVALID_DEVICE;
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    cudaDeviceProp properties;
    CUresult error = BY_RUNTIME(cudaGetDeviceProperties(name && size > 0 ? &properties : NULL, device));
    if (!error)
        (void)snprintf(name, (size_t)size, "%s", properties.name);
    return error;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    if (!bytes)
        return CUDA_ERROR_INVALID_VALUE;
    cudaDeviceProp properties;
    CUresult error = BY_RUNTIME(cudaGetDeviceProperties(&properties, device));
    if (!error)
        *bytes = properties.totalGlobalMem;
    return error;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    return BY_RUNTIME(cudaGetDevice(device));
}

CUresult cuCtxSynchronize(void)
{
    return BY_RUNTIME(cudaDeviceSynchronize());
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return BY_RUNTIME(cudaStreamSynchronize(stream));
}

CUresult cuStreamQuery(CUstream stream)
{
    return BY_RUNTIME(cudaStreamQuery(stream));
}

/* ---- Memory */

CUresult cuMemGetInfo(size_t *available, size_t *total)
{
    return BY_RUNTIME(cudaMemGetInfo(available, total));
}

/* Unlike the runtime, the driver refuses to allocate nothing. */
static CUresult allocate(CUdeviceptr *memory, size_t bytes, const unsigned *managed_flags)
{
    if (!memory || !bytes)
        return CUDA_ERROR_INVALID_VALUE;
    void *address = NULL;
    CUresult error = BY_RUNTIME(managed_flags ? cudaMallocManaged(&address, bytes, *managed_flags)
                                              : cudaMalloc(&address, bytes));
    *memory = (uintptr_t)address;
    return error;
}

CUresult cuMemAlloc(CUdeviceptr *memory, size_t bytes)
{
    return allocate(memory, bytes, NULL);
}

CUresult cuMemAllocManaged(CUdeviceptr *memory, size_t bytes, unsigned flags)
{
    return allocate(memory, bytes, &flags);
}

CUresult cuMemFree(CUdeviceptr memory)
{
    return BY_RUNTIME(cudaFree(address_of(memory)));
}

CUresult cuMemAdvise(CUdeviceptr memory, size_t bytes, CUmem_advise advice, CUdevice device)
{
    return BY_RUNTIME(cudaMemAdvise(address_of(memory), bytes, (enum cudaMemoryAdvise)advice, device));
}

CUresult cuMemPrefetchAsync(CUdeviceptr memory, size_t bytes, CUdevice device, CUstream stream)
{
    return BY_RUNTIME(cudaMemPrefetchAsync(address_of(memory), bytes, device, stream));
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes)
{
    return BY_RUNTIME(cudaMemcpy(address_of(to), from, bytes, cudaMemcpyHostToDevice));
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes)
{
    return BY_RUNTIME(cudaMemcpy(to, address_of(from), bytes, cudaMemcpyDeviceToHost));
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return BY_RUNTIME(cudaMemcpy(address_of(to), address_of(from), bytes, cudaMemcpyDeviceToDevice));
}

CUresult cuMemsetD8(CUdeviceptr memory, unsigned char value, size_t bytes)
{
    return BY_RUNTIME(cudaMemset(address_of(memory), value, bytes));
}
