/* A device, its queues and its pool of memory.
 *
 * A device's lock guards all of it. The lock is recursive, and is not held while waiting for kernels at the
 * end of a region. */
#ifndef RUNTIME_CORE_DEVICE_H
#define RUNTIME_CORE_DEVICE_H

#include "runtime/backends/backend.h"
#include "runtime/core/containers.h"
#include "runtime/core/fault.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Block Block;
typedef struct Table Table;
typedef struct Thread Thread;

typedef struct {
    const Thread *thread;
    Block *block;
} Workspace;

enum { MOST_SUSPECTS = 10 };

/* Returns the new count. */
static inline size_t add_site(Site sites[MOST_SUSPECTS], size_t count, const Site *site)
{
    for (size_t i = 0; i < count; i++)
        if (same_site(&sites[i], site))
            return count;
    if (count < MOST_SUSPECTS)
        sites[count++] = *site;
    return count;
}

typedef struct Queue {
    int number; /* acc_async_sync for the synchronous queue */
    Stream stream;
    void *own_handle; /* the stream that we opened, which acc_set_cuda_stream may have replaced */
    /* Work gets a ticket once it is queued. All up to `finished` is known to be done. */
    uint64_t issued, finished, last_download;
    Site launched[MOST_SUSPECTS]; /* since the last wait */
    size_t launched_count;
    VECTOR(Workspace) workspaces;
    struct Recorder *recorder; /* of its launches, from the first on */
    bool has_run_dry;          /* the host has waited for it since its last launch */

    struct Queue *next;
    Entry by_number;
    struct Queue *previous_busy, *next_busy;
} Queue;

/* One allocation of the back end. */
struct Block {
    Range range;
    Range used;
    Range
        frame; /* the host bytes that `used` stands for, if it holds several mappings in their host places */
    /* All the data in this host range that was made up to that serial number lies here. */
    Range gathered;
    uint64_t gathered_serial;
    int users;
    bool from_acc_malloc, holds_pointers;
    bool holds_neighbours; /* arrays that were joined only in case a pointer was the end of the one before */
    /* While it is idle: the work that may still touch it, and its neighbour in its size class. */
    Queue *queue;
    uint64_t ticket;
    Block *next;
};

typedef struct {
    RangeSet blocks;
    Block *idle[SIZE_CLASSES];
    size_t idle_bytes, live_bytes, peak_bytes;
    size_t roomy_below; /* a2c_pool_is_nearly_full found room with fewer live bytes than this */
} Pool;

typedef struct {
    const void *function;
    int threads, blocks;
    size_t shared_bytes;
} Occupancy;

typedef struct Declaration Declaration;

/* On one device, the pointer of a `link` or `deviceptr` declaration, or of a global that a routine reads. */
typedef struct {
    const Declaration *declaration;
    char *address, *value;
    struct Block *copy; /* of a global that is not present */
    char *uploaded;     /* what that holds */
} DeclaredPointer;

typedef struct {
    int number;
    pthread_mutex_t lock;
    atomic_bool started;
    bool is_starting;
    void *context; /* the back end's, once it has started */
    DeviceDescription description;
    Queue *queues; /* the synchronous one first; they last as long as the process */
    Index queues_by_number;
    Queue *busy; /* the async ones whose work is not known to be done */
    int downloading_queues;
    Pool pool;
    VECTOR(char *) result_cells;
    unsigned long long *hint_words;
    struct Cell *idle_cells; /* for results that stay on the device */
    VECTOR(Occupancy) occupancies;

    RangeSet mappings, bases;
    struct Mapping *newest;
    RangeSet places; /* the mappings by device address, from the first time that one is sought so */
    bool keeps_places;
    Index displaced; /* those whose device memory another has too */
    Index warnings;
    Index strays; /* pointers that lie outside the allocation of the shared heap that they lead to */
    Index tables, table_views;
    VECTOR(Table *) dissolved_tables;
    /* Mappings are numbered as they are made. Async work and stored pointers may affect those up to here. */
    uint64_t last_serial, async_serial, distrusted_serial, kept_serial;
    uint64_t pointer_epoch; /* changes when a row of some table is pointed elsewhere */

    RangeSet audits;           /* under --check, by device address */
    uint64_t unchecked_serial; /* kernels that are not checked may have used the mappings up to here */

    atomic_size_t declarations_seen;
    VECTOR(DeclaredPointer) declared_pointers;
} Device;

static inline void lock_device(Device *device)
{
    pthread_mutex_lock(&device->lock);
}

static inline void unlock_device(Device *device)
{
    pthread_mutex_unlock(&device->lock);
}

/* The device of that number, started or not. A wrong number is a fault. */
Device *a2c_device(int number);

#endif
