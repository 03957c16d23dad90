/* For CUDA the storage holds the arguments, their sizes and their addresses. For the emulator it holds the
 * closure. */
#include "runtime/replay/run.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t) };

static void make_room(Recorded *recorded, size_t bytes)
{
    if (recorded->storage && bytes <= recorded->capacity)
        return;
    free(recorded->storage);
    recorded->storage = a2c_allocate(bytes + WORD);
    recorded->capacity = bytes;
}

/* Padded with zeros to whole words. */
static char *append(char *to, const void *from, size_t bytes)
{
    size_t padded = round_up(bytes, WORD);
    memset(to + padded - WORD, 0, WORD);
    memcpy(to, from, bytes);
    return to + padded;
}

static void copy_arguments(Recorded *recorded, const acc2cuda_kernel *kernel)
{
    size_t count = 0;
    recorded->bytes = 0;
    while (kernel->argument_bytes[count])
        recorded->bytes += round_up(kernel->argument_bytes[count++], WORD);
    make_room(recorded, recorded->bytes + (count + 1) * (sizeof(size_t) + sizeof(void *)));
    size_t *sizes = (size_t *)(recorded->storage + recorded->bytes);
    void **addresses = (void **)(sizes + count + 1);
    char *next = recorded->storage;
    for (size_t i = 0; i < count; i++) {
        sizes[i] = kernel->argument_bytes[i];
        addresses[i] = next;
        next = append(next, ((void **)kernel->arguments)[i], sizes[i]);
    }
    sizes[count] = 0;
    recorded->kernel.arguments = addresses;
    recorded->kernel.argument_bytes = sizes;
}

static size_t bytes_in(const Small *small)
{
    return offsetof(Small, words) + sizeof *small->words * (size_t)small->count;
}

void a2c_record(Recorded *recorded, const acc2cuda_kernel *kernel, const Small *small)
{
    memcpy(&recorded->small, small, bytes_in(small));
    recorded->kernel = *kernel;
    if (kernel->run) {
        recorded->bytes = round_up(kernel->closure_bytes, WORD);
        make_room(recorded, recorded->bytes);
        append(recorded->storage, kernel->arguments, kernel->closure_bytes);
        recorded->kernel.arguments = recorded->storage;
    } else {
        copy_arguments(recorded, kernel);
    }
    uint64_t hash = recorded->hashes.form =
        mixed((uintptr_t)kernel->function, 2 * kernel->shared_bytes + !small->count);
    for (int axis = 0; axis < 3; axis++)
        hash = mixed(hash, (uint64_t)kernel->grid[axis] << 32 | kernel->block[axis]);
    for (size_t at = 0; at < recorded->bytes; at += WORD) {
        uint64_t word;
        memcpy(&word, recorded->storage + at, WORD);
        hash = mixed(hash, word);
    }
    recorded->hashes.whole = hash;
}

bool a2c_launches_agree(const Recorded *a, const Recorded *b)
{
    return forms_agree(a, b) && (!a->small.count || memcmp(&a->small, &b->small, bytes_in(&a->small)) == 0) &&
           a->bytes == b->bytes && memcmp(a->kernel.grid, b->kernel.grid, sizeof a->kernel.grid) == 0 &&
           memcmp(a->kernel.block, b->kernel.block, sizeof a->kernel.block) == 0 &&
           memcmp(a->storage, b->storage, a->bytes) == 0;
}
