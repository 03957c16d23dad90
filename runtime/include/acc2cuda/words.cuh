// The typed forms of words.h, for chains and small kernels.
#ifndef ACC2CUDA_WORDS_CUH
#define ACC2CUDA_WORDS_CUH

#include <acc2cuda/runtime.cuh>
#include <acc2cuda/words.h>

#include <string.h>

// Marks a kernel's parameter that is not to be copied when its address is taken.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define ACC2CUDA_IN_PLACE const
#else
#define ACC2CUDA_IN_PLACE const __grid_constant__
#endif

namespace acc2cuda::chain
{

constexpr int words_in(size_t bytes)
{
    return (int)((bytes + sizeof(acc2cuda_word) - 1) / sizeof(acc2cuda_word));
}

template <class T>
__host__ __device__ __forceinline__ T argument(const acc2cuda_word *arguments, int word)
{
    union Storage {
        __host__ __device__ Storage() {}
        T value;
    } storage;
    memcpy((void *)&storage, arguments + word, sizeof(T));
    return storage.value;
}

__host__ __device__ __forceinline__ void *pointer(const acc2cuda_word *arguments, int word)
{
    return (void *)arguments[word];
}

// The words start as zeros. Returns how many it has used.
template <class... T>
inline int pack(acc2cuda_word *words, const T &...arguments)
{
    int count = 0;
    ((memcpy(words + count, (const void *)&arguments, sizeof(T)), count += words_in(sizeof(T))), ...);
    return count;
}

template <class Parameter>
Parameter parameter_of(void (*kernel)(Parameter));

template <auto KERNEL>
static inline acc2cuda_entry entry()
{
#ifdef ACC2CUDA_EMULATE
    return {(const void *)KERNEL,
            [](const void *parameter) { KERNEL(*(const decltype(parameter_of(KERNEL)) *)parameter); }};
#else
    return {(const void *)KERNEL, nullptr};
#endif
}

} // namespace acc2cuda::chain

#endif
