/* The heap of a program that is built with -gpu=managed: memory that the host and all devices use at the same
 * address. In any other program it never begins, and each question costs one test. */
#ifndef RUNTIME_HEAP_HEAP_H
#define RUNTIME_HEAP_HEAP_H

#include "runtime/support/range.h"

#include <stdatomic.h>
#include <stdint.h>

extern atomic_bool a2c_heap_has_begun;
bool a2c_heap_has_page(const volatile void *address);

static inline bool a2c_heap_exists(void)
{
    return __builtin_expect(atomic_load_explicit(&a2c_heap_has_begun, memory_order_acquire), false);
}

/* Whether or not it is allocated. This takes no lock. */
static inline bool a2c_heap_holds(const volatile void *address)
{
    return a2c_heap_exists() && a2c_heap_has_page(address);
}

/* Whether its pages move to the side that uses them. Pinned ones stay on the host. */
bool a2c_heap_migrates(void);

/* ---- Allocating. These take the lock themselves. */

typedef struct {
    size_t bytes, room; /* it should be able to grow to `room` */
    size_t alignment;   /* a power of two */
} Demand;

/* NULL if the heap must grow first. */
void *a2c_heap_take(Demand demand);
/* The same after growing, in that device's context; NULL if the system has no more. */
void *a2c_heap_grow_and_take(int device, Demand demand);
/* Returns false if it has to move. */
bool a2c_heap_resize(void *memory, size_t bytes);
void a2c_heap_give(void *memory);

/* ---- What is known of an allocation */

enum { MOST_HOLDERS = (1 << 16) - 1 };

typedef struct {
    uint64_t bytes : 44;   /* of a free slot: the next free one */
    uint64_t holders : 16; /* the data constructs and `enter data` directives that would keep it present */
    bool is_live : 1;
    bool is_queued : 1;       /* async work has been given it */
    bool has_shared_rows : 1; /* as a held pointer table, it was seen to lead only into the heap */
} Allocation;

/* The part of a large allocation that was last sent to a device. */
typedef struct {
    Range range;
    int device;
} Residence;

typedef struct {
    Range used;
    Allocation *allocation; /* NULL if the address is in none, nor at its end */
    Residence *residence;   /* NULL for a small one */
} HeapEntry;

/* The lock is recursive. Nothing but the back end's allocator is called with it. */
void a2c_lock_heap(void);
void a2c_unlock_heap(void);
/* The caller holds the lock for as long as it uses the entry's pointers. */
HeapEntry a2c_heap_entry(const volatile void *address);
/* The bytes of the allocation that the address is in, or ends; else empty, at address 0. */
Range a2c_heap_extent(const volatile void *address);
void a2c_heap_note_queued(const volatile void *address);

#endif
