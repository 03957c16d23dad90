/* Launches that follow each other on a queue with nothing in between, each with a copy of its arguments. */
#ifndef RUNTIME_REPLAY_RUN_H
#define RUNTIME_REPLAY_RUN_H

#include "runtime/backends/backend.h"
#include "runtime/core/containers.h"
#include "runtime/core/small.h"

enum { LONGEST_RUN = 128 };

/* The form leaves out what a graph can be told to change: the grid, the block and the arguments. */
typedef struct {
    uint64_t form, whole;
} Hashes;

typedef struct {
    acc2cuda_kernel kernel; /* whose arguments lie in the storage */
    Small small;
    char *storage;
    size_t bytes, capacity;
    Hashes hashes;
} Recorded;

typedef struct {
    Recorded *launches;
    size_t count;
} Run;

/* It reuses the storage. */
void a2c_record(Recorded *recorded, const acc2cuda_kernel *kernel, const Small *small);
/* Whether they are the same in all. */
bool a2c_launches_agree(const Recorded *a, const Recorded *b);

static inline bool forms_agree(const Recorded *a, const Recorded *b)
{
    return a->kernel.function == b->kernel.function && a->kernel.run == b->kernel.run &&
           a->kernel.shared_bytes == b->kernel.shared_bytes && a->small.count == b->small.count;
}

static inline uint64_t mixed(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static inline Hashes hashes_joined(Hashes earlier, Hashes later)
{
    return (Hashes){mixed(earlier.form + 1, later.form), mixed(earlier.whole + 1, later.whole)};
}

#endif
