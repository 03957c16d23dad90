/* A directive or library call in progress, and the state of the thread that runs it. */
#ifndef RUNTIME_CORE_REGION_H
#define RUNTIME_CORE_REGION_H

#include "runtime/core/device.h"
#include "runtime/core/section.h"
#include "runtime/core/small.h"

typedef struct acc2cuda_region Region;

struct Clause {
    int action, flags;
    const char *name;
    char *pointer; /* the address of the pointer to attach and detach, if any */
    char *beside;  /* the address of another pointer, whose target that one takes */
    char *object;  /* the struct whose flexible array member it names, if any */
    /* Set on entry. A structured clause holds a reference to the table if it has one, else to the mapping. */
    Mapping *mapping;
    Mapping *target; /* of `pointer` */
    Table *table;
    bool attached, is_partly_present;
    bool has_alias;                /* a kernel follows a pointer of another name into its data */
    size_t first_link, link_count; /* its part of the region's links */
    char *uploaded;                /* under ACC2CUDA_AT_MOST: the bytes that the device started with */
    Section section;
};

/* A pointer's value, and what is known of its use. */
typedef struct {
    const char *name;
    char *value;
    int flags;   /* as acc2cuda_follow has them */
    size_t size; /* of an element; 0 if that is not known */
    Range touched;
    const char *counted_from;  /* without bounds: where its subscripts start, if that is known */
    bool has_bounds;           /* so that `touched` holds */
    bool is_origin, is_no_end; /* data that was mapped from it is meant; data that ends at it is not */
    const char *was_on_device; /* its device value, if it is attached already */
} Pointer;

typedef struct {
    Mapping *mapping;
    bool may_be_absent;
    bool is_alone; /* the pointer reaches no other mapping */
} Target;

typedef struct {
    Pointer pointer;
    Target target;
} Followed;

/* The device copy of a scalar that is not present: a block, or a pinned cell. */
typedef struct {
    Range host;
    char *device;
    Block *block;
} Temporary;

/* A variable whose reduction need not be waited for. */
typedef struct {
    void *host;
    struct acc2cuda_pending **holder;
} Allowance;

typedef struct {
    int device_number, queue;
    bool on_other_device, all;
} Wait;

/* A launch that is timed, in one of the shapes that tuning compares. */
typedef struct {
    struct Record *record; /* NULL for any other */
    int entrant;
} Trial;

struct acc2cuda_region {
    Thread *thread;
    Region *outer;
    Region *arriving; /* the nearest region around it that had an `arrival` when it began */
    Site site;
    enum acc2cuda_construct construct;
    bool enabled, has_wait_device;
    bool expects_sharing; /* its file puts off no wait past an access to the shared heap */
    bool stores_pointers; /* so the addresses that it borrows may outlive it */
    bool has_translated;  /* a pointer, since the last one was followed */
    bool took_host_bound, takes_device_bounds; /* for the clause that is being described */
    bool makes_held_launches;                  /* whose data its own clauses do not keep present */
    int async, wait_device;
    Device *device; /* from entry on, if the device is in use */
    Queue *queue;
    uint64_t arrival; /* of an async data region: the ticket of its transfers on entry, else 0 */
    void *observation;
    struct Event *events;  /* those that tools have heard start but not end, the innermost first */
    bool is_asked_to_wait; /* it is doing the waits that the program wrote */
    Small small;           /* for its next launch */
    Trial trial;           /* likewise */

    /* A thread reuses its regions, and with them the storage of these. */
    VECTOR(Wait) waits;
    VECTOR(Clause) clauses;
    VECTOR(Followed) followed;
    VECTOR(Temporary) temporaries;
    VECTOR(Allowance) allowances;
    VECTOR(Block *) scratch, snapshots;
    VECTOR(Mapping *) loans;
    Spans shared; /* what a data construct names of the shared heap */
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
    const struct SpareLaunch *spare; /* if that is all that they are */
} Held;

/* Data whose copy back, if it is owed one, is put off. This holds a reference to it. */
typedef struct {
    Mapping *mapping;
    Site site; /* of the last region that used it */
    bool is_owed;
} Kept;

enum { MOST_KEPT = 48, MOST_SHARED_TABLES = 32 };

typedef struct {
    int depth; /* of the open brackets */
    Device *device;
    Kept items[MOST_KEPT]; /* the longest unused first */
    int count;
} Keeper;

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
    Device *recording_device; /* whose queue may hold launches of this thread for a graph */
    Queue *recording_queue;
    Keeper keeper;
    /* Seen to lead only into the shared heap while waits are put off, so that the host cannot change them. */
    Range shared_tables[MOST_SHARED_TABLES];
    int shared_table_count;
    Range stack;
    Thread *next;
};

/* NULL until a2c_thread has made it. */
extern _Thread_local Thread *a2c_this_thread;
const Region *a2c_innermost_region(void);

#endif
