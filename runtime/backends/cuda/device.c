/* The CUDA back end's devices, streams, memory and launches: thin calls to the CUDA runtime, each checked. */
#include "runtime/backends/cuda/calls.h"

#include "runtime/heap/heap.h"
#include "runtime/queue/queue.h"

#include <nvtx3/nvToolsExt.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { KNOWN_KERNELS = 64, STALL_NANOSECONDS = 30000 };

typedef struct {
    int device;
    cudaEvent_t event;
} Mark;

static int device_count;

/* These end the context, and show in whichever call comes next. */
static bool is_kernel_fault(cudaError_t error)
{
    return error == cudaErrorIllegalAddress || error == cudaErrorLaunchFailure ||
           error == cudaErrorLaunchTimeout || error == cudaErrorAssert ||
           error == cudaErrorHardwareStackError || error == cudaErrorIllegalInstruction ||
           error == cudaErrorMisalignedAddress || error == cudaErrorInvalidAddressSpace ||
           error == cudaErrorInvalidPc;
}

void a2c_cuda_failed(int device, const char *call, cudaError_t error)
{
    if (is_kernel_fault(error))
        a2c_kernel_fault(device, cudaGetErrorString(error));
    if (error == cudaErrorCudartUnloading)
        a2c_fault(acc_error_device_shutdown,
                  "CUDA has shut down, because the program is ending; use the device before `exit`");
    if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorUnsupportedPtxVersion ||
        error == cudaErrorInvalidDeviceFunction)
        a2c_fault(acc_error_wrong_device_type, "%s failed: %s; build for this card with --arch", call,
                  cudaGetErrorString(error));
    a2c_fault(error == cudaErrorMemoryAllocation ? acc_error_out_of_memory : acc_error_execution,
              "%s failed on device %d: %s", call, device, cudaGetErrorString(error));
}

int acc_on_device(acc_device_t type)
{
    return type == acc_device_host;
}

/* ---- Devices */

int a2c_backend_count(const char **reason)
{
    a2c_cuda_is_starting = true;
    cudaError_t error = cudaGetDeviceCount(&device_count);
    a2c_cuda_is_starting = false;
    int driver = 0;
    *reason = cudaGetErrorString(error == cudaSuccess ? cudaErrorNoDevice : error);
    if (error != cudaSuccess) {
        device_count = 0;
        if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0)
            *reason = "no NVIDIA driver is installed";
        forget_error();
    }
    return device_count;
}

int a2c_backend_preferred(void)
{
    int device = 0;
    CHECK(0, cudaGetDevice, &device);
    return device;
}

void a2c_backend_select(int device)
{
    a2c_cuda_is_starting = true;
    cudaError_t error = cudaSetDevice(device);
    a2c_cuda_is_starting = false;
    if (error != cudaSuccess)
        a2c_fault(acc_error_device_init, "device %d cannot be started: %s", device,
                  cudaGetErrorString(error));
}

void a2c_cuda_use(int device)
{
    int current = device;
    if (device_count > 1)
        CHECK(device, cudaGetDevice, &current);
    if (current != device)
        a2c_backend_select(device);
}

/* ---- Streams. The synchronous queue is CUDA's default stream, where libraries put their work too. */

void a2c_backend_open(Stream *stream)
{
    cudaStream_t handle = NULL;
    a2c_cuda_use(stream->device);
    CHECK(stream->device, cudaStreamCreateWithFlags, &handle, cudaStreamNonBlocking);
    stream->handle = handle;
}

void a2c_backend_close(Stream *stream)
{
    CHECK(stream->device, cudaStreamDestroy, stream->handle);
}

void a2c_backend_wait(const Stream *stream)
{
    a2c_cuda_use(stream->device);
    CHECK(stream->device, cudaStreamSynchronize, stream->handle);
}

static bool is_ready(int device, const char *call, cudaError_t error)
{
    if (error != cudaSuccess && error != cudaErrorNotReady)
        a2c_cuda_failed(device, call, error);
    return error == cudaSuccess;
}

bool a2c_backend_is_idle(const Stream *stream)
{
    a2c_cuda_use(stream->device);
    return is_ready(stream->device, "cudaStreamQuery", cudaStreamQuery(stream->handle));
}

bool a2c_cuda_has_passed(int device, cudaEvent_t event)
{
    return is_ready(device, "cudaEventQuery", cudaEventQuery(event));
}

static cudaEvent_t record_event(const Stream *stream, unsigned flags)
{
    cudaEvent_t event = NULL;
    a2c_cuda_use(stream->device);
    CHECK(stream->device, cudaEventCreateWithFlags, &event, flags);
    CHECK(stream->device, cudaEventRecord, event, stream->handle);
    return event;
}

void a2c_backend_order(const Stream *stream, const Stream *awaited)
{
    cudaEvent_t event = record_event(awaited, cudaEventDisableTiming);
    a2c_cuda_use(stream->device);
    CHECK(stream->device, cudaStreamWaitEvent, stream->handle, event, 0);
    CHECK(stream->device, cudaEventDestroy, event);
}

static void CUDART_CB doze(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = STALL_NANOSECONDS}, NULL);
}

/* Waiting for a sign from this thread would never end if its next launch waited for the stream. */
void a2c_backend_stall(const Stream *stream)
{
    a2c_cuda_use(stream->device);
    CHECK(stream->device, cudaLaunchHostFunc, stream->handle, doze, NULL);
}

void *a2c_backend_mark(const Stream *stream)
{
    return a2c_duplicate(&(Mark){stream->device, record_event(stream, cudaEventDefault)}, sizeof(Mark));
}

bool a2c_backend_has_passed(void *mark)
{
    const Mark *moment = mark;
    return a2c_cuda_has_passed(moment->device, moment->event);
}

double a2c_backend_seconds_between(void *first, void *second)
{
    const Mark *start = first;
    const Mark *end = second;
    float milliseconds = 0;
    CHECK(end->device, cudaEventSynchronize, end->event);
    CHECK(end->device, cudaEventElapsedTime, &milliseconds, start->event, end->event);
    return 1e-3 * milliseconds;
}

void a2c_backend_drop_mark(void *mark)
{
    Mark *moment = mark;
    CHECK(moment->device, cudaEventDestroy, moment->event);
    free(moment);
}

/* ---- Memory */

void *a2c_backend_allocate(int device, size_t bytes)
{
    void *memory = NULL;
    a2c_cuda_use(device);
    cudaError_t error = cudaMalloc(&memory, bytes);
    if (error == cudaSuccess)
        return memory;
    if (error != cudaErrorMemoryAllocation)
        a2c_cuda_failed(device, "cudaMalloc", error);
    forget_error();
    return NULL;
}

void a2c_backend_free(int device, void *memory, size_t bytes)
{
    (void)bytes;
    a2c_cuda_use(device);
    CHECK(device, cudaFree, memory);
}

void a2c_backend_lend(const Stream *stream, Range block, Range used)
{
    (void)stream, (void)block, (void)used; /* only the emulator poisons memory */
}

bool a2c_backend_marks_loans(void)
{
    return false;
}

void *a2c_backend_pinned(int device, size_t bytes)
{
    void *memory = NULL;
    a2c_cuda_use(device);
    CHECK(device, cudaHostAlloc, &memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
    return memory;
}

/* The program's static data and its first heap. CUDA takes longer to say so than a whole region takes. */
extern char __executable_start[] __attribute__((weak, visibility("hidden")));
extern char _end[] __attribute__((visibility("hidden")));
static const char *heap_start;

__attribute__((constructor)) static void find_heap(void)
{
    heap_start = sbrk(0);
}

static bool is_plainly_host_memory(const char *address)
{
    return (__executable_start && address >= __executable_start && address < _end) ||
           (heap_start && address >= heap_start && address < (const char *)sbrk(0));
}

bool a2c_backend_is_device_memory(const void *address)
{
    return a2c_heap_holds(address) ||
           (!is_plainly_host_memory(address) && a2c_cuda_memory_kind(address) == MEMORY_ON_DEVICE);
}

void *a2c_backend_variable(int device, const void *twin, size_t bytes)
{
    void *address = NULL;
    (void)bytes;
    a2c_cuda_use(device);
    CHECK(device, cudaGetSymbolAddress, &address, twin);
    return address;
}

void a2c_backend_copy(const Stream *stream, int to_device, void *to, const void *from, size_t bytes)
{
    a2c_cuda_use(stream->device);
    if (a2c_heap_holds(to) || a2c_heap_holds(from))
        CHECK(stream->device, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, stream->handle);
    else if (to_device == stream->device)
        CHECK(to_device, cudaMemcpyAsync, to, from, bytes, cudaMemcpyDeviceToDevice, stream->handle);
    else
        CHECK(stream->device, cudaMemcpyPeerAsync, to, to_device, from, stream->device, bytes,
              stream->handle);
}

void a2c_backend_zero(const Stream *stream, void *memory, size_t bytes)
{
    a2c_cuda_use(stream->device);
    CHECK(stream->device, cudaMemsetAsync, memory, 0, bytes, stream->handle);
}

/* ---- Limits */

void a2c_backend_raise_heap(int device, size_t bytes)
{
    size_t limit = 0;
    a2c_cuda_use(device);
    CHECK(device, cudaDeviceGetLimit, &limit, cudaLimitMallocHeapSize);
    /* This fails if one of the program's own kernels has used the heap, which then stays as it is. */
    if (limit == CUDA_HEAP_BYTES && bytes > limit &&
        cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) != cudaSuccess)
        forget_error();
}

size_t a2c_backend_stack_bytes(int device)
{
    size_t bytes = 0;
    a2c_cuda_use(device);
    CHECK(device, cudaDeviceGetLimit, &bytes, cudaLimitStackSize);
    return bytes;
}

bool a2c_backend_resize_stack(int device, size_t bytes)
{
    a2c_cuda_use(device);
    cudaError_t error = cudaDeviceSetLimit(cudaLimitStackSize, bytes);
    if (error == cudaSuccess)
        return true;
    if (error != cudaErrorMemoryAllocation && error != cudaErrorInvalidValue)
        a2c_cuda_failed(device, "cudaDeviceSetLimit", error);
    forget_error();
    return false;
}

bool a2c_backend_runs_beside_host(void)
{
    return true;
}

/* ---- Kernels */

static size_t allow_shared(int device, const void *function, size_t bytes)
{
    static _Thread_local struct Known {
        const void *function;
        int device;
        size_t bytes;
    } known_kernels[KNOWN_KERNELS];
    struct Known *known = &known_kernels[(uintptr_t)function / 16 % KNOWN_KERNELS];
    if (bytes == 0 || (known->function == function && known->device == device && bytes <= known->bytes))
        return bytes;
    *known = (struct Known){function, device, a2c_cuda_allow_shared(device, function, bytes)};
    return known->bytes;
}

void a2c_backend_launch(const Stream *stream, const acc2cuda_kernel *kernel, const Site *site)
{
    if (kernel->run)
        a2c_fault_at(site, acc_error_wrong_device_type,
                     "this file was compiled for the emulator, but is linked for a GPU");
    dim3 grid = {kernel->grid[0], kernel->grid[1], kernel->grid[2]};
    dim3 block = {kernel->block[0], kernel->block[1], kernel->block[2]};
    a2c_cuda_use(stream->device);
    allow_shared(stream->device, kernel->function, kernel->shared_bytes);
    cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                 .val.programmaticStreamSerializationAllowed = 1};
    cudaLaunchConfig_t launch = {grid, block, kernel->shared_bytes, stream->handle, &early, 1};
    cudaError_t error = kernel->awaits ? cudaLaunchKernelExC(&launch, kernel->function, kernel->arguments)
                                       : cudaLaunchKernel(kernel->function, grid, block, kernel->arguments,
                                                          kernel->shared_bytes, stream->handle);
    if (error != cudaSuccess)
        a2c_cuda_failed(stream->device, "the launch", error);
}

int a2c_backend_blocks_per_multiprocessor(int device, const void *function, int threads, size_t shared_bytes)
{
    int blocks = 0;
    a2c_cuda_use(device);
    if (allow_shared(device, function, shared_bytes) >= shared_bytes)
        CHECK(device, cudaOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function, threads,
              shared_bytes);
    return blocks;
}

/* ---- NVTX. A profiler that wants ranges names its library in this variable. */

bool a2c_backend_has_profiler(void)
{
    return getenv("NVTX_INJECTION64_PATH") != NULL;
}

void a2c_backend_push_range(const char *name)
{
    nvtxRangePushA(name);
}

void a2c_backend_pop_range(void)
{
    nvtxRangePop();
}
