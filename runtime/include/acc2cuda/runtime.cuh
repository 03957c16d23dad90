/* The header that every generated file includes: typed forms of the calls in abi.h. */
#ifndef ACC2CUDA_RUNTIME_CUH
#define ACC2CUDA_RUNTIME_CUH

#ifdef ACC2CUDA_EMULATE
#include "emulator/cuda.cuh"
#endif

#include "../openacc.h"
#include "abi.h"
#include "constants.h"
#include "count.cuh"
#include "loading.cuh"

#include <stdio.h>
#include <stdlib.h>

namespace acc2cuda
{
namespace detail
{
/* Keeps a parameter out of template deduction, so that its argument is converted. */
template <class T>
struct Given {
    using type = T;
};
template <class... Parameters>
inline void launch(acc2cuda_region *region, bool awaits, void (*kernel)(Parameters...), dim3 grid, dim3 block,
                   size_t shared_bytes, typename Given<Parameters>::type... arguments)
{
    acc2cuda_kernel call = {(const void *)kernel,
                            {grid.x, grid.y, grid.z},
                            {block.x, block.y, block.z},
                            shared_bytes,
                            nullptr,
                            0,
                            nullptr,
                            nullptr,
                            awaits};
#ifdef ACC2CUDA_EMULATE
    auto closure = [=] { kernel(arguments...); };
    using Closure = decltype(closure);
    call.arguments = &closure;
    call.closure_bytes = sizeof closure;
    call.run = [](const void *copy) { (*static_cast<const Closure *>(copy))(); };
#else
    void *addresses[] = {(void *)&arguments..., nullptr};
    static const size_t sizes[] = {sizeof(Parameters)..., 0};
    call.arguments = addresses;
    call.argument_bytes = sizes;
#endif
    acc2cuda_launch(region, &call);
}
} // namespace detail

/* Runs kernel<<<grid, block, shared_bytes>>>(arguments...) on the region's queue. An empty grid is allowed.
 */
template <class... Parameters>
inline void launch(acc2cuda_region *region, void (*kernel)(Parameters...), dim3 grid, dim3 block,
                   size_t shared_bytes, typename detail::Given<Parameters>::type... arguments)
{
    detail::launch<Parameters...>(region, false, kernel, grid, block, shared_bytes, arguments...);
}

/* How many blocks of this kernel the whole device runs at once: 0 if one does not fit. */
template <class... Parameters>
inline int resident_blocks(acc2cuda_region *region, void (*kernel)(Parameters...), int threads,
                           size_t shared_bytes)
{
    return acc2cuda_resident_blocks(region, (const void *)kernel, threads, shared_bytes);
}

/* The block's `shared_bytes`, aligned to 16. */
template <class T>
__device__ __forceinline__ T *dynamic_shared()
{
#ifdef ACC2CUDA_EMULATE
    return (T *)acc2cuda_emulator_shared;
#else
    extern __shared__ __align__(16) unsigned char acc2cuda_dynamic_shared[];
    return (T *)acc2cuda_dynamic_shared;
#endif
}

/* malloc and free for device code, which on the emulator must not reach the host's heap. */
__device__ inline void *heap_allocate(size_t bytes)
{
#ifdef ACC2CUDA_EMULATE
    return acc2cuda_emulator_malloc(bytes);
#else
    return malloc(bytes);
#endif
}

__device__ inline void heap_free(void *memory)
{
#ifdef ACC2CUDA_EMULATE
    acc2cuda_emulator_free(memory);
#else
    free(memory);
#endif
}

__host__ __device__ inline int on_device(int type)
{
    return acc_on_device((acc_device_t)type);
}

template <class T>
inline T *device(acc2cuda_region *region, const char *name, T *host)
{
    return (T *)acc2cuda_device_pointer(region, name, host);
}

template <class T>
inline T *device_if_present(acc2cuda_region *region, T *host)
{
    return (T *)acc2cuda_device_pointer_if_present(region, host);
}

template <class T>
inline T value(acc2cuda_region *region, const volatile T &scalar)
{
    union Storage {
        Storage() {}
        T value;
    } storage;
    acc2cuda_load_scalar(region, &storage, &scalar, sizeof(T));
    return storage.value;
}

template <class T>
inline T bound(acc2cuda_region *region, const volatile void *pointer, const volatile T &scalar)
{
    T value;
    acc2cuda_load_bound(region, pointer, &value, &scalar, sizeof(T));
    return value;
}

template <class T>
inline void store(acc2cuda_region *region, volatile T &scalar, typename detail::Given<T>::type value)
{
    acc2cuda_store_scalar(region, &scalar, &value, sizeof(T));
}

/* For a static initializer: `static const int declared = acc2cuda::declare(...);` */
template <class Host, class Twin>
inline int declare(acc2cuda_declaration kind, const char *name, Host &host, Twin &twin, const char *file,
                   int line)
{
    acc2cuda_declare(kind, name, &host, &twin, sizeof host, file, line);
    return 0;
}

/* Ends a region when its scope is left, however that happens. */
class RegionGuard
{
  public:
    explicit RegionGuard(acc2cuda_region *region = nullptr) : region(region) {}
    RegionGuard(const RegionGuard &) = delete;
    RegionGuard &operator=(const RegionGuard &) = delete;
    ~RegionGuard()
    {
        if (region)
            acc2cuda_end(region);
    }
    operator acc2cuda_region *() const { return region; }

    acc2cuda_region *region;
};
} // namespace acc2cuda

#endif
