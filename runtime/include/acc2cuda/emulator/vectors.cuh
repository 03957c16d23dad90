/* CUDA's vector types, with the alignment that they have on the device. */
#ifndef ACC2CUDA_EMULATOR_VECTORS_CUH
#define ACC2CUDA_EMULATOR_VECTORS_CUH

#define ACC2CUDA_VECTORS(name, T)                                                                            \
    struct name##1                                                                                           \
    {                                                                                                        \
        T x;                                                                                                 \
    };                                                                                                       \
    struct alignas(2 * sizeof(T)) name##2                                                                    \
    {                                                                                                        \
        T x, y;                                                                                              \
    };                                                                                                       \
    struct name##3                                                                                           \
    {                                                                                                        \
        T x, y, z;                                                                                           \
    };                                                                                                       \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4                                               \
    {                                                                                                        \
        T x, y, z, w;                                                                                        \
    };                                                                                                       \
    inline name##1 make_##name##1(T x)                                                                       \
    {                                                                                                        \
        return {x};                                                                                          \
    }                                                                                                        \
    inline name##2 make_##name##2(T x, T y)                                                                  \
    {                                                                                                        \
        return {x, y};                                                                                       \
    }                                                                                                        \
    inline name##3 make_##name##3(T x, T y, T z)                                                             \
    {                                                                                                        \
        return {x, y, z};                                                                                    \
    }                                                                                                        \
    inline name##4 make_##name##4(T x, T y, T z, T w)                                                        \
    {                                                                                                        \
        return {x, y, z, w};                                                                                 \
    }

ACC2CUDA_VECTORS(char, signed char)
ACC2CUDA_VECTORS(uchar, unsigned char)
ACC2CUDA_VECTORS(short, short)
ACC2CUDA_VECTORS(ushort, unsigned short)
ACC2CUDA_VECTORS(int, int)
ACC2CUDA_VECTORS(uint, unsigned)
ACC2CUDA_VECTORS(long, long)
ACC2CUDA_VECTORS(ulong, unsigned long)
ACC2CUDA_VECTORS(longlong, long long)
ACC2CUDA_VECTORS(ulonglong, unsigned long long)
ACC2CUDA_VECTORS(float, float)
ACC2CUDA_VECTORS(double, double)
#undef ACC2CUDA_VECTORS

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

#endif
