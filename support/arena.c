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

/* Lists, the newest first: those that blocks are cut from, those of a single block, and emptied ones. */
static Chunk *current, *singles, *spares;
static int chunks_made;

static Chunk *pop(Chunk **list)
{
    Chunk *chunk = *list;
    *list = chunk->next;
    return chunk;
}

static Chunk *push(Chunk **list, Chunk *chunk)
{
    chunk->next = *list;
    return *list = chunk;
}

static Chunk *new_chunk(size_t size)
{
    Chunk *chunk = size < SIZE_MAX / 2 ? calloc(1, sizeof *chunk + size) : NULL;
    if (!chunk) {
        (void)fputs("acc2cuda: error: out of memory\n", stderr);
        exit(1);
    }
    chunk->size = size;
    return chunk;
}

/* A large input would spend a third of its time on page faults and their tables. */
static Chunk *empty_chunk(void)
{
    if (spares)
        return pop(&spares);
    if (chunks_made++ < SMALL_CHUNKS)
        return new_chunk(CHUNK_BYTES);
    Chunk *chunk = new_chunk(LARGE_CHUNK_BYTES);
    char *aligned = chunk->bytes + -(uintptr_t)chunk->bytes % HUGE_PAGE_BYTES;
    (void)madvise(aligned, LARGE_CHUNK_BYTES - HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    return chunk;
}

void *arena_allocate(size_t bytes)
{
    if (bytes > CHUNK_BYTES / 4) /* a chunk of its own, so that the current one is not wasted */
        return push(&singles, new_chunk(bytes))->bytes;
    size_t rounded = (bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (!current || current->used + rounded > current->size)
        push(&current, empty_chunk());
    void *block = current->bytes + current->used;
    current->used += rounded;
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
    return (ArenaMark){current, singles, current ? current->used : 0};
}

static Chunk *cut_to(Chunk *chunk, size_t kept)
{
    memset(chunk->bytes + kept, 0, chunk->used - kept);
    chunk->used = kept;
    return chunk;
}

static void free_until(Chunk **list, const Chunk *kept)
{
    while (*list != kept)
        free(pop(list));
}

void arena_rewind(ArenaMark mark)
{
    free_until(&singles, mark.single);
    while (current != mark.chunk)
        push(&spares, cut_to(pop(&current), 0));
    if (current)
        cut_to(current, mark.used);
}

void arena_release(void)
{
    chunks_made = 0;
    free_until(&current, NULL);
    free_until(&singles, NULL);
    free_until(&spares, NULL);
}
