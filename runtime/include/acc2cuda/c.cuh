/* What every translated C file needs: the library declarations that it calls directly, and silence about
 * what is valid C and draws a warning only as C++. */
#ifndef ACC2CUDA_C_CUH
#define ACC2CUDA_C_CUH

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __NVCC__
#pragma nv_diag_suppress 39, 61, 62, 63, 68, 69, 108, 111, 128, 174, 175, 177, 179, 181, 185, 186, 187, 188
#pragma nv_diag_suppress 170, 173, 236, 514, 549, 550, 780, 940, 1305
#endif

/* nvcc takes a variable's label "dx" for a register. To the assembler a name in quotes is the same name, but
 * AddressSanitizer makes longer names from it. */
#ifdef __NVCC__
#define ACC2CUDA_NO_REGISTER(label) __asm__("\"" label "\"")
#else
#define ACC2CUDA_NO_REGISTER(label) __asm__(label)
#endif

#ifdef __clang__
#pragma clang diagnostic ignored "-Wc99-designator"
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#endif
#pragma GCC diagnostic ignored "-Waddress-of-packed-member"
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wenum-compare"
#pragma GCC diagnostic ignored "-Wformat"
/* nvcc rewrites the initializer of a union's bit-field into one that g++ would reject. */
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wreturn-type"
#pragma GCC diagnostic ignored "-Wshift-overflow"
#pragma GCC diagnostic ignored "-Wswitch-bool"
#pragma GCC diagnostic ignored "-Wswitch-outside-range"
#pragma GCC diagnostic ignored "-Wswitch-unreachable"

namespace acc2cuda
{
/* An empty struct of C holds an array of none of these. */
struct Nothing {
};
} // namespace acc2cuda

#endif
