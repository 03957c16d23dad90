#include "support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CHUNK_BYTES = 1 << 20, SMALL_CHUNKS = 16, LARGE_CHUNK_BYTES = 32 << 20, HUGE_PAGE_BYTES = 2 << 20 };

typedef struct Chunk {
    struct Chunk *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
} Chunk;

static Chunk *current;
static int chunks_filled;

static Chunk *add_chunk(Chunk **link, size_t size)
{
    Chunk *chunk = size < SIZE_MAX / 2 ? calloc(1, sizeof *chunk + size) : NULL;
    if (!chunk) {
        (void)fputs("acc2cuda: error: out of memory\n", stderr);
        exit(1);
    }
    chunk->size = size;
    chunk->next = *link;
    *link = chunk;
    return chunk;
}

/* A large input would spend a third of its time on page faults and their tables. */
static Chunk *next_chunk(void)
{
    if (++chunks_filled < SMALL_CHUNKS)
        return add_chunk(&current, CHUNK_BYTES);
    Chunk *chunk = add_chunk(&current, LARGE_CHUNK_BYTES);
    char *aligned = chunk->bytes + -(uintptr_t)chunk->bytes % HUGE_PAGE_BYTES;
    (void)madvise(aligned, LARGE_CHUNK_BYTES - HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    return chunk;
}

void *arena_allocate(size_t bytes)
{
    Chunk *chunk = current ? current : add_chunk(&current, CHUNK_BYTES);
    if (bytes > CHUNK_BYTES / 4) /* a chunk of its own, so that the current one is not wasted */
        return add_chunk(&chunk->next, bytes)->bytes;
    size_t rounded = (bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (chunk->used + rounded > chunk->size)
        chunk = next_chunk();
    void *block = chunk->bytes + chunk->used;
    chunk->used += rounded;
    return block;
}

void *arena_copy(const void *source, size_t bytes)
{
    void *copy = arena_allocate(bytes);
    if (bytes)
        memcpy(copy, source, bytes);
    return copy;
}

ArenaMark arena_mark(void)
{
    return (ArenaMark){current, current ? current->used : 0};
}

/* What lies in earlier chunks is little, and stays. */
void arena_rewind(ArenaMark mark)
{
    if (!current)
        return;
    size_t kept = current == mark.chunk ? mark.used : 0;
    memset(current->bytes + kept, 0, current->used - kept);
    current->used = kept;
}

void arena_release(void)
{
    chunks_filled = 0;
    while (current) {
        Chunk *next = current->next;
        free(current);
        current = next;
    }
}
