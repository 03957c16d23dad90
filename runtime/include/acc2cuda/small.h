/* Kernels so small that a graph runs several of them in one block; see docs/runtime.md. */
#ifndef ACC2CUDA_SMALL_H
#define ACC2CUDA_SMALL_H

#include <acc2cuda/abi.h>
#include <acc2cuda/constants.h>
#include <acc2cuda/words.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ACC2CUDA_SMALL_THREAD_BITS = 10, ACC2CUDA_SMALL_RUN_WORDS = 500 };

/* What precedes a launch's arguments. The lowest bits of a thread's number go to the innermost loop. */
typedef struct {
    unsigned short kind, words;
    unsigned char bits[ACC2CUDA_SMALL_LOOPS + 1];
} acc2cuda_small_launch;

/* The one parameter of a file's kernel for such runs. */
typedef struct {
    acc2cuda_word count, words[ACC2CUDA_SMALL_RUN_WORDS];
} acc2cuda_small_run;

/* `runner` can do the work of the region's next launch, as that kind and with these arguments. Its loops are
 * about as long as `counts` says, the innermost first. */
void acc2cuda_offer_small(acc2cuda_region *region, acc2cuda_entry runner, int awaits, int kind,
                          const long *counts, const acc2cuda_word *arguments, int words);

#ifdef __cplusplus
}
#endif

#endif
