/* What emulated device code asks of the emulator's library. One CUDA thread runs at a time in the process. */
#ifndef ACC2CUDA_EMULATOR_MACHINE_H
#define ACC2CUDA_EMULATOR_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    unsigned x, y, z;
} acc2cuda_emulator_index;

extern acc2cuda_emulator_index acc2cuda_emulator_thread, acc2cuda_emulator_block;
extern acc2cuda_emulator_index acc2cuda_emulator_block_size, acc2cuda_emulator_grid_size;
extern unsigned acc2cuda_emulator_lane;
extern void *acc2cuda_emulator_shared;

int acc2cuda_emulator_in_kernel(void);
int acc2cuda_emulator_is_local(const void *address);

/* PTX's bar.red.popc: waits for `threads` threads, or if that is 0 for all that have not returned. Gives the
 * number that came with a true predicate. */
int acc2cuda_emulator_barrier(int id, int threads, int predicate, const char *file, int line);

/* Each of these waits for the lanes in `mask` that have not returned. */
uint64_t acc2cuda_emulator_shuffle(unsigned mask, uint64_t value, unsigned source_lane);
unsigned acc2cuda_emulator_ballot(unsigned mask, int predicate);
/* Gives every lane's value to every lane, and returns the lanes that took part. */
unsigned acc2cuda_emulator_gather(unsigned mask, uint64_t value, uint64_t values[32]);

/* For the search for races: before an atomic operation, and at a fence. */
void acc2cuda_emulator_atomic(void *address, size_t bytes);
void acc2cuda_emulator_fence(void);

void acc2cuda_emulator_yield(void);
__attribute__((noreturn)) void acc2cuda_emulator_trap(const char *cause);
/* In a kernel these use the device's heap, and elsewhere the host's. */
void *acc2cuda_emulator_malloc(size_t bytes);
void acc2cuda_emulator_free(void *memory);
/* Fills the first `bytes` with poison, and tells AddressSanitizer that the rest of the room is out of bounds.
 */
void acc2cuda_emulator_lend(void *memory, size_t bytes, size_t room);
int acc2cuda_emulator_stack_used(void);
/* Gives the host its turn to read what kernels have printed. */
void acc2cuda_emulator_serve(void);
/* Writes out what has been printed, before a kernel ends the process. */
void acc2cuda_emulator_last_words(void);

#ifdef __cplusplus
}
#endif

#endif
