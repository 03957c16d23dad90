/* The forms in which the runtime can hold a launch and pass it on; acc2cuda/words.cuh has the typed ones. */
#ifndef ACC2CUDA_WORDS_H
#define ACC2CUDA_WORDS_H

/* A launcher's arguments lie side by side, each from the start of a word and padded with zeros. */
typedef unsigned long long acc2cuda_word;

/* A kernel with one parameter. The emulator calls `run` with its address. */
typedef struct {
    const void *function;
    void (*run)(const void *parameter);
} acc2cuda_entry;

#endif
