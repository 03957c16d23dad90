/* The memory of a compilation. Blocks are zeroed, never move and are released together.
 * A process runs one compilation at a time, so the arena is implicit: tree builders nest as plain calls. */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <stddef.h>

/* Never returns NULL: exhausted memory ends the process with a message. */
void *arena_allocate(size_t bytes);
void *arena_copy(const void *source, size_t bytes);
void arena_release(void);

/* For work that leaves nothing behind, not even in a list or a map that was there before: rewinding takes
 * back what was allocated since the mark. */
typedef struct {
    const void *chunk, *single;
    size_t used;
} ArenaMark;
ArenaMark arena_mark(void);
void arena_rewind(ArenaMark mark);

/* A tree lies roughly in the order in which it is walked, but the processor cannot tell. Called on each node,
 * this spares a walk over a tree that outgrew the cache most of its waiting. */
static inline void arena_read_ahead(const void *node)
{
    enum { DISTANCE = 6144, LINE = 64 };
    const char *ahead = (const char *)node + DISTANCE;
    __builtin_prefetch(ahead - LINE);
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + LINE);
}

#define NEW(Type) ((Type *)arena_allocate(sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)arena_allocate(sizeof(Type) * (size_t)(count)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
