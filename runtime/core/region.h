/* A directive or library call in progress, and the state of the thread that runs it. */
#ifndef RUNTIME_CORE_REGION_H
#define RUNTIME_CORE_REGION_H

#include "runtime/core/device.h"
#include "runtime/core/section.h"

typedef struct acc2cuda_region Region;

struct Clause {
    int action, flags;
    const char *name;
    char *pointer; /* the address of the pointer to attach and detach, if any */
    /* Set on entry. A structured clause holds a reference to the table if it has one, else to the mapping. */
    Mapping *mapping;
    Table *table;
    bool attached, is_partly_present;
    size_t first_link, link_count; /* its part of the region's links */
    Section section;
};

/* The device copy of a scalar that is not present: a block, or a pinned cell. */
typedef struct {
    Range host;
    char *device;
    Block *block;
} Temporary;

typedef struct {
    int device_number, queue;
    bool on_other_device, all;
} Wait;

struct acc2cuda_region {
    Thread *thread;
    Region *outer;
    Region *arriving; /* the nearest region around it that had an `arrival` when it began */
    Site site;
    enum acc2cuda_construct construct;
    bool enabled, has_wait_device;
    bool stores_pointers; /* so the addresses that it borrows may outlive it */
    int async, wait_device;
    Device *device; /* from entry on, if the device is in use */
    Queue *queue;
    uint64_t arrival; /* of an async data region: the ticket of its transfers on entry, else 0 */
    void *observation;

    /* A thread reuses its regions, and with them the storage of these. */
    VECTOR(Wait) waits;
    VECTOR(Clause) clauses;
    VECTOR(Temporary) temporaries;
    VECTOR(Block *) scratch, snapshots;
    VECTOR(Mapping *) loans;
    Spans spans;
    Links links;
    /* Pointers that are yet to be written at patch_address, in the allocation `patched`. */
    VECTOR(char *) patches;
    char *patch_address;
    const void *patched;
};

/* Launches that a schedule holds back. */
typedef struct {
    acc2cuda_release *release;
    void *batch;
    Site site;
    Device *device;
    Queue *queue;
} Held;

/* The choice of a device. A thread that makes none follows the main thread. */
typedef struct {
    int number;
    bool host, made;
} Selection;

struct Thread {
    Selection selection;
    int default_async;
    Region *innermost, *spare;
    int deferrals;
    Device *unfinished; /* its synchronous queue has work of this thread that was not waited for */
    Held held;
    Range stack;
    Thread *next;
};

Thread *a2c_thread(void);
/* The device that the thread would use now, which this does not start; NULL for the host. */
Device *a2c_selected_device(const Thread *thread);
const Region *a2c_innermost_region(void);

/* The region of a library routine, or of a directive that only calls one. It is ended by acc2cuda_end. */
Region *a2c_begin_call(enum acc2cuda_construct construct, const char *routine, int async);
/* A region with no clauses that is already entered. */
Region *a2c_begin_on(const Site *site, Device *device, Queue *queue);

/* Work is queued between these two, which keep it in order with what the thread has put off. */
const Stream *a2c_begin_work(Region *region);
void a2c_end_work(Region *region);
void a2c_release_held(Thread *thread);
/* Finishes all that the thread has put off. */
void a2c_settle(Thread *thread);

/* ---- scratch.c */

void a2c_drop_snapshots(Region *region);

/* ---- declare.c. Except for the first, the caller holds the lock. */

void a2c_apply_declarations(Device *device);
/* Points `link` twins at a mapping that was just made, or away from one that is about to go. */
void a2c_update_links(Region *region, Mapping *mapping, bool present);
void a2c_update_device_pointers(Region *region);

#endif
