/* Registers this file's kernels with CUDA before the program's constructors, which may launch them. nvcc
 * defines the function, and would run it after them. At this priority the library also knows the atexit
 * function that unloads the kernels, and holds it back until the destructors have run. */
#ifndef ACC2CUDA_LOADING_CUH
#define ACC2CUDA_LOADING_CUH

#if defined __NVCC__ && !defined __CUDA_ARCH__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 114, 177
static void __sti____cudaRegisterAll(void) __attribute__((constructor(151)));
#pragma nv_diagnostic pop
#endif

#endif
