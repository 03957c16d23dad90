/* Another way to make a launch: as a turn of a block that runs several. */
#ifndef RUNTIME_CORE_SMALL_H
#define RUNTIME_CORE_SMALL_H

#include <acc2cuda/small.h>

typedef struct {
    int count; /* of the words; 0 if there is no such way */
    int awaits;
    acc2cuda_entry runner;
    acc2cuda_word words[1 + ACC2CUDA_SMALL_WORDS]; /* an acc2cuda_small_launch, and the arguments */
} Small;

#endif
