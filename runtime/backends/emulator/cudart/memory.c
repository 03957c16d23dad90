/* Allocating device, managed and pinned memory. The last two are the host's own, which kernels may touch. */
#include "runtime/backends/emulator/cudart/cudart.h"

#include "runtime/heap/heap.h"

#include <stdlib.h>

enum { PITCH_ALIGNMENT = 512 };

CudaMemory a2c_cuda_memory_at(const void *address)
{
    if (a2c_heap_holds(address))
        return (CudaMemory){a2c_heap_extent(address), ALLOCATED_MANAGED, a2c_backend_preferred()};
    return a2c_find_allocation(range_at(address, 1));
}

static size_t capacity_for(size_t bytes)
{
    return round_up(bytes, DEVICE_ALIGNMENT);
}

static void *take(CudaMemoryKind kind, int device, size_t bytes)
{
    void *memory = NULL;
    if (bytes > PTRDIFF_MAX)
        return NULL;
    if (kind != ALLOCATED_ON_DEVICE)
        return posix_memalign(&memory, DEVICE_ALIGNMENT, bytes) == 0 ? memory : NULL;
    memory = a2c_backend_allocate(device, capacity_for(bytes));
    if (memory)
        a2c_backend_lend(NULL, range_at(memory, capacity_for(bytes)), range_at(memory, bytes));
    return memory;
}

static cudaError_t allocate(CudaMemoryKind kind, void **memory, size_t bytes)
{
    int device = a2c_cuda_device();
    REQUIRE(device >= 0, cudaErrorNoDevice);
    REQUIRE(memory, cudaErrorInvalidValue);
    *memory = bytes ? take(kind, device, bytes) : NULL;
    REQUIRE(*memory || !bytes, cudaErrorMemoryAllocation);
    if (bytes)
        a2c_add_allocation((CudaMemory){range_at(*memory, bytes), kind, device});
    return cudaSuccess;
}

/* As in CUDA, the device first finishes all that it has. */
static void release(CudaMemory allocation)
{
    a2c_finish_streams(allocation.device);
    a2c_remove_allocation(allocation.range.start);
    if (allocation.kind == ALLOCATED_ON_DEVICE)
        a2c_backend_free(allocation.device, allocation.range.start,
                         capacity_for(range_bytes(allocation.range)));
    else if (allocation.kind != ALLOCATED_BY_HOST)
        free(allocation.range.start);
}

static cudaError_t release_if(CudaMemoryKind kind, CudaMemoryKind other_kind, void *memory, cudaError_t error)
{
    REQUIRE(a2c_cuda_device() >= 0, cudaErrorNoDevice);
    if (!memory)
        return cudaSuccess;
    CudaMemory allocation = a2c_find_allocation(range_at(memory, 1));
    REQUIRE(allocation.range.start == memory && (allocation.kind == kind || allocation.kind == other_kind),
            error);
    release(allocation);
    return cudaSuccess;
}

void a2c_cuda_free_all(int device)
{
    Range rest = {NULL, (char *)UINTPTR_MAX}; // NOLINT(performance-no-int-to-ptr)
    for (CudaMemory next; (next = a2c_find_allocation(rest)).kind; rest.start = next.range.end)
        if (next.device == device)
            release(next);
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    return allocate(ALLOCATED_ON_DEVICE, memory, bytes);
}

cudaError_t cudaMallocPitch(void **memory, size_t *pitch, size_t width, size_t rows)
{
    size_t bytes = 0;
    REQUIRE(pitch && width <= PTRDIFF_MAX, cudaErrorInvalidValue);
    *pitch = round_up(width, PITCH_ALIGNMENT);
    REQUIRE(!__builtin_mul_overflow(*pitch, rows, &bytes), cudaErrorMemoryAllocation);
    return cudaMalloc(memory, bytes);
}

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream)
{
    cudaError_t error = a2c_cuda_stream(stream, &(Stream){0});
    return error ? error : cudaMalloc(memory, bytes);
}

cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned flags)
{
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue);
    return allocate(ALLOCATED_MANAGED, memory, bytes);
}

/* Nothing has to move. CUDA 13 has other parameters after the first two. */
cudaError_t cudaMemPrefetchAsync(const void *memory, size_t bytes, int device, cudaStream_t stream)
{
    (void)device, (void)stream;
    CudaMemory allocation = a2c_cuda_memory_at(memory);
    REQUIRE(allocation.kind == ALLOCATED_MANAGED &&
                bytes <= (size_t)(allocation.range.end - (const char *)memory),
            cudaErrorInvalidValue);
    return cudaSuccess;
}

/* Advice is a hint as a prefetch is, on the same memory. */
cudaError_t cudaMemAdvise(const void *memory, size_t bytes, enum cudaMemoryAdvise advice, int device)
{
    REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            cudaErrorInvalidValue);
    return cudaMemPrefetchAsync(memory, bytes, device, NULL);
}

cudaError_t cudaFree(void *memory)
{
    return release_if(ALLOCATED_ON_DEVICE, ALLOCATED_MANAGED, memory, cudaErrorInvalidValue);
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    cudaError_t error = a2c_cuda_stream(stream, &(Stream){0});
    return error ? error : cudaFree(memory);
}

/* With one address space, pinned memory is portable and mapped whatever the flags say. */
cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    (void)flags;
    return allocate(ALLOCATED_PINNED, memory, bytes);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    return cudaHostAlloc(memory, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *memory)
{
    return release_if(ALLOCATED_PINNED, ALLOCATED_PINNED, memory, cudaErrorInvalidValue);
}

cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned flags)
{
    (void)flags;
    int device = a2c_cuda_device();
    REQUIRE(device >= 0, cudaErrorNoDevice);
    REQUIRE(memory && bytes && bytes <= PTRDIFF_MAX && !a2c_backend_is_device_memory(memory),
            cudaErrorInvalidValue);
    REQUIRE(!a2c_find_allocation(range_at(memory, bytes)).kind, cudaErrorHostMemoryAlreadyRegistered);
    a2c_add_allocation((CudaMemory){range_at(memory, bytes), ALLOCATED_BY_HOST, device});
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *memory)
{
    REQUIRE(memory, cudaErrorInvalidValue);
    return release_if(ALLOCATED_BY_HOST, ALLOCATED_BY_HOST, memory, cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *address)
{
    enum { NO_DEVICE = -2 };
    int device = a2c_cuda_device();
    REQUIRE(device >= 0, cudaErrorNoDevice);
    REQUIRE(attributes, cudaErrorInvalidValue);
    CudaMemory allocation = a2c_cuda_memory_at(address);
    enum cudaMemoryType type = allocation.kind == ALLOCATED_MANAGED    ? cudaMemoryTypeManaged
                               : a2c_backend_is_device_memory(address) ? cudaMemoryTypeDevice
                               : allocation.kind                       ? cudaMemoryTypeHost
                                                                       : cudaMemoryTypeUnregistered;
    bool is_known = type != cudaMemoryTypeUnregistered;
    *attributes =
        (cudaPointerAttributes){.type = type,
                                .device = allocation.kind ? allocation.device
                                          : is_known      ? device
                                                          : NO_DEVICE,
                                .devicePointer = is_known ? (void *)address : NULL,
                                .hostPointer = type == cudaMemoryTypeDevice ? NULL : (void *)address};
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    CudaMemoryKind kind = a2c_find_allocation(range_at(host, 1)).kind;
    REQUIRE(device && flags == 0 && (kind == ALLOCATED_PINNED || kind == ALLOCATED_BY_HOST),
            cudaErrorInvalidValue);
    *device = host;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    int device = a2c_cuda_device();
    REQUIRE(device >= 0, cudaErrorNoDevice);
    DeviceDescription description;
    a2c_backend_describe(device, &description);
    if (available)
        *available = a2c_backend_free_bytes(device);
    if (total)
        *total = description.memory;
    return cudaSuccess;
}
