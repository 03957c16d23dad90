/* Sends the calls that a sanitizer's instrumentation makes before each load and store to the emulator, which
 * checks the address and then passes the call on to the sanitizer, if one is linked. */
#ifndef ACC2CUDA_EMULATOR_ACCESSES_CUH
#define ACC2CUDA_EMULATOR_ACCESSES_CUH

#if !defined __clang__
#define ACC2CUDA_DIVERT(from, to) __asm__(".set " from ", acc2cuda_emulator_" to)
#elif defined __aarch64__
#define ACC2CUDA_DIVERT(from, to) __asm__(".text\n.balign 4\n" from ": b acc2cuda_emulator_" to)
#else
#define ACC2CUDA_DIVERT(from, to) __asm__(".text\n" from ": jmp acc2cuda_emulator_" to "@PLT")
#endif
#define ACC2CUDA_DIVERT_ASAN(call)                                                                           \
    ACC2CUDA_DIVERT("__asan_" call, call);                                                                   \
    ACC2CUDA_DIVERT("__asan_" call "_noabort", call)
#define ACC2CUDA_DIVERT_SIZE(size)                                                                           \
    ACC2CUDA_DIVERT_ASAN("load" size);                                                                       \
    ACC2CUDA_DIVERT_ASAN("store" size)

ACC2CUDA_DIVERT_SIZE("1");
ACC2CUDA_DIVERT_SIZE("2");
ACC2CUDA_DIVERT_SIZE("4");
ACC2CUDA_DIVERT_SIZE("8");
ACC2CUDA_DIVERT_SIZE("16");
ACC2CUDA_DIVERT_SIZE("N");
ACC2CUDA_DIVERT("__asan_handle_no_return", "no_return");
ACC2CUDA_DIVERT("__asan_before_dynamic_init", "before_dynamic_init");
ACC2CUDA_DIVERT("__asan_after_dynamic_init", "after_dynamic_init");

#undef ACC2CUDA_DIVERT
#undef ACC2CUDA_DIVERT_ASAN
#undef ACC2CUDA_DIVERT_SIZE

#endif
