/* The parts of the C library and of GNU C that CUDA lacks in device code. Characters are those of the "C"
 * locale. */
#ifndef ACC2CUDA_DEVICE_LIBC_CUH
#define ACC2CUDA_DEVICE_LIBC_CUH

#include "runtime.cuh"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace acc2cuda
{
namespace libc
{
/* ---- Output and failure. The first two are for files that print by CUDA's printf, and not by stdio.cuh. */

__device__ inline int puts(const char *line)
{
    return printf("%s\n", line), 1;
}
__device__ inline int putchar(int c)
{
    return printf("%c", c), (unsigned char)c;
}
__device__ inline void trap()
{
    __trap();
}
__device__ inline void abort()
{
    __trap();
}

__device__ inline void assert_fail(const char *assertion, const char *file, unsigned line,
                                   const char *function)
{
#ifdef __CUDA_ARCH__
    __assert_fail(assertion, file, line, function);
#else
#ifdef ACC2CUDA_EMULATE
    acc2cuda_emulator_last_words();
#endif
    /* Not through `stderr`, which is host memory that a kernel may not read. */
    dprintf(2, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, assertion);
    ::abort();
#endif
}

/* ---- Memory and strings */

__device__ inline void *malloc(size_t size)
{
    return heap_allocate(size);
}
__device__ inline void free(void *block)
{
    heap_free(block);
}

__device__ inline void *calloc(size_t count, size_t size)
{
    void *block = size && count > (size_t)-1 / size ? nullptr : malloc(count * size);
    return block ? memset(block, 0, count * size) : block;
}

__device__ inline void *memmove(void *target, const void *source, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        size_t at = target < source ? i : size - 1 - i;
        ((char *)target)[at] = ((const char *)source)[at];
    }
    return target;
}

__device__ inline int memcmp(const void *a, const void *b, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (int difference = ((const unsigned char *)a)[i] - ((const unsigned char *)b)[i])
            return difference;
    return 0;
}

__device__ inline size_t strlen(const char *string)
{
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

__device__ inline int strncmp(const char *a, const char *b, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i] || !a[i])
            return (unsigned char)a[i] - (unsigned char)b[i];
    return 0;
}

__device__ inline int strcmp(const char *a, const char *b)
{
    return strncmp(a, b, (size_t)-1);
}
__device__ inline char *strcpy(char *to, const char *from)
{
    return (char *)memcpy(to, from, strlen(from) + 1);
}
__device__ inline char *strcat(char *to, const char *from)
{
    return strcpy(to + strlen(to), from), to;
}

__device__ inline char *strncpy(char *to, const char *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = *from ? *from++ : 0;
    return to;
}

__device__ inline char *strchr(const char *string, int c)
{
    while (*string && *string != (char)c)
        string++;
    return *string == (char)c ? (char *)string : nullptr;
}

/* ---- Characters */

#define ACC2CUDA_CHARACTER(name, value)                                                                      \
    __host__ __device__ constexpr int name(int c)                                                            \
    {                                                                                                        \
        return value;                                                                                        \
    }
ACC2CUDA_CHARACTER(isupper, c >= 'A' && c <= 'Z')
ACC2CUDA_CHARACTER(islower, c >= 'a' && c <= 'z')
ACC2CUDA_CHARACTER(isdigit, c >= '0' && c <= '9')
ACC2CUDA_CHARACTER(isalpha, isupper(c) || islower(c))
ACC2CUDA_CHARACTER(isalnum, isalpha(c) || isdigit(c))
ACC2CUDA_CHARACTER(isblank, c == ' ' || c == '\t')
ACC2CUDA_CHARACTER(isspace, c == ' ' || (c >= '\t' && c <= '\r'))
ACC2CUDA_CHARACTER(iscntrl, (c >= 0 && c < ' ') || c == 127)
ACC2CUDA_CHARACTER(isprint, c >= ' ' && c <= '~')
ACC2CUDA_CHARACTER(isgraph, c > ' ' && c <= '~')
ACC2CUDA_CHARACTER(ispunct, isgraph(c) && !isalnum(c))
ACC2CUDA_CHARACTER(tolower, isupper(c) ? c - 'A' + 'a' : c)
ACC2CUDA_CHARACTER(toupper, islower(c) ? c - 'a' + 'A' : c)
ACC2CUDA_CHARACTER(isxdigit, isdigit(c) || (tolower(c) >= 'a' && tolower(c) <= 'f'))
#ifdef __GLIBC__
ACC2CUDA_CHARACTER(classes, isupper(c) * _ISupper | islower(c) * _ISlower | isalpha(c) * _ISalpha |
                                isdigit(c) * _ISdigit | isxdigit(c) * _ISxdigit | isspace(c) * _ISspace |
                                isprint(c) * _ISprint | isgraph(c) * _ISgraph | isblank(c) * _ISblank |
                                iscntrl(c) * _IScntrl | ispunct(c) * _ISpunct | isalnum(c) * _ISalnum)

/* glibc's macros expand to (*__ctype_b_loc())[c]. This answers to that without a table. */
template <class Entry, int (*entry)(int)>
struct CharacterTable {
    __device__ CharacterTable operator*() const { return *this; }
    __device__ Entry operator[](int c) const { return (Entry)entry(c); }
};
__device__ inline CharacterTable<unsigned short, classes> ctype_b_loc()
{
    return {};
}
__device__ inline CharacterTable<int, tolower> ctype_tolower_loc()
{
    return {};
}
__device__ inline CharacterTable<int, toupper> ctype_toupper_loc()
{
    return {};
}
#endif
#undef ACC2CUDA_CHARACTER

/* ---- Classifying and comparing floating-point numbers */

#define ACC2CUDA_TEST(name, value)                                                                           \
    template <class T>                                                                                       \
    __device__ inline int name(T x)                                                                          \
    {                                                                                                        \
        return value;                                                                                        \
    }
ACC2CUDA_TEST(isnan, x != x)
ACC2CUDA_TEST(isinf_sign, (x == T(INFINITY)) - (x == -T(INFINITY)))
ACC2CUDA_TEST(isinf, isinf_sign(x))
ACC2CUDA_TEST(isfinite, fabs(x) < T(INFINITY))
ACC2CUDA_TEST(signbit, copysign(T(1), x) < 0)
ACC2CUDA_TEST(isnormal, isfinite(x) && fabs(x) >= T(sizeof(T) == sizeof(float) ? 0x1p-126 : 0x1p-1022))
#undef ACC2CUDA_TEST

template <class T>
__device__ inline int fpclassify(int nan, int infinite, int normal, int subnormal, int zero, T x)
{
    return isnan(x) ? nan : isinf(x) ? infinite : isnormal(x) ? normal : x == 0 ? zero : subnormal;
}

#define ACC2CUDA_COMPARISON(name, value)                                                                     \
    template <class A, class B>                                                                              \
    __device__ inline int name(A a, B b)                                                                     \
    {                                                                                                        \
        return value;                                                                                        \
    }
ACC2CUDA_COMPARISON(isgreater, a > b)
ACC2CUDA_COMPARISON(isgreaterequal, a >= b)
ACC2CUDA_COMPARISON(isless, a < b)
ACC2CUDA_COMPARISON(islessequal, a <= b)
ACC2CUDA_COMPARISON(islessgreater, a<b || a> b)
ACC2CUDA_COMPARISON(isunordered, a != a || b != b)
#undef ACC2CUDA_COMPARISON

/* ---- Bits */

#define ACC2CUDA_BITS(suffix, Unsigned, Signed, cuda)                                                        \
    __device__ inline int popcount##suffix(Unsigned x)                                                       \
    {                                                                                                        \
        return __popc##cuda(x);                                                                              \
    }                                                                                                        \
    __device__ inline int parity##suffix(Unsigned x)                                                         \
    {                                                                                                        \
        return __popc##cuda(x) & 1;                                                                          \
    }                                                                                                        \
    __device__ inline int clz##suffix(Unsigned x)                                                            \
    {                                                                                                        \
        return __clz##cuda(x);                                                                               \
    }                                                                                                        \
    __device__ inline int ctz##suffix(Unsigned x)                                                            \
    {                                                                                                        \
        return __ffs##cuda(x) - 1;                                                                           \
    }                                                                                                        \
    __device__ inline int ffs##suffix(Signed x)                                                              \
    {                                                                                                        \
        return __ffs##cuda(x);                                                                               \
    }
ACC2CUDA_BITS(, unsigned, int, )
ACC2CUDA_BITS(l, unsigned long, long, ll)
ACC2CUDA_BITS(ll, unsigned long long, long long, ll)
#undef ACC2CUDA_BITS

__device__ inline unsigned short bswap16(unsigned short x)
{
    return (unsigned short)(x << 8 | x >> 8);
}
__device__ inline unsigned bswap32(unsigned x)
{
    return (unsigned)bswap16(x) << 16 | bswap16(x >> 16);
}
__device__ inline unsigned long bswap64(unsigned long x)
{
    return (unsigned long)bswap32(x) << 32 | bswap32(x >> 32);
}

template <class... Arguments>
__device__ inline void prefetch(Arguments...)
{
}
} // namespace libc
} // namespace acc2cuda

#endif
