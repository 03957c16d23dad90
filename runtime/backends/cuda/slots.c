/* Pinned buffers in two sizes, made as they are needed and kept. A slot is in flight from when it is given
 * back with a stream until its event has passed. The list is in order of giving back, oldest first. */
#include "runtime/backends/cuda/calls.h"

#include <pthread.h>

/* Of each size. Async work can fill that many before the host has to wait. */
enum { MOST_SLOTS = 128, PATIENT_SLOTS = 2 * MOST_TEAM_MEMBERS, MOST_POLLS = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Slot *slots;

static void land(Slot *slot)
{
    if (slot->in_flight)
        CHECK(slot->device, cudaEventSynchronize, slot->event);
    pthread_mutex_lock(&lock);
    slot->in_flight = false;
    slot->destination = (Range){0};
    pthread_mutex_unlock(&lock);
}

static Slot *new_slot(int device, size_t bytes)
{
    Slot *slot = a2c_allocate(sizeof *slot);
    *slot =
        (Slot){.memory = a2c_backend_pinned(device, bytes), .bytes = bytes, .device = device, .taken = true};
    CHECK(device, cudaEventCreateWithFlags, &slot->event, cudaEventDisableTiming);
    pthread_mutex_lock(&lock);
    slot->next = slots;
    slots = slot;
    pthread_mutex_unlock(&lock);
    return slot;
}

static Slot *choose(int device, size_t bytes, bool patient)
{
    Slot *oldest = NULL;
    int count = 0;
    int polls = 0;
    for (Slot *slot = slots; slot; slot = slot->next) {
        if (slot->device != device || slot->bytes != bytes)
            continue;
        count++;
        if (slot->taken)
            continue;
        if (!slot->in_flight || (polls++ < MOST_POLLS && a2c_cuda_has_passed(device, slot->event)))
            return slot;
        /* A synchronous transfer must not wait for what other queues are doing. */
        if (!oldest && (!patient || !slot->async))
            oldest = slot;
    }
    return count < (patient ? PATIENT_SLOTS : MOST_SLOTS) ? NULL : oldest;
}

Slot *a2c_take_slot(int device, size_t bytes, bool patient)
{
    bytes = bytes <= SMALL_SLOT ? SMALL_SLOT : LARGE_SLOT;
    pthread_mutex_lock(&lock);
    Slot *slot = choose(device, bytes, patient);
    if (slot)
        slot->taken = true;
    pthread_mutex_unlock(&lock);
    if (!slot)
        return new_slot(device, bytes);
    land(slot);
    return slot;
}

void a2c_give_slot(Slot *slot, const Stream *stream, Range destination)
{
    if (stream)
        CHECK(slot->device, cudaEventRecord, slot->event, stream->handle);
    pthread_mutex_lock(&lock);
    Slot **link = &slots;
    while (*link != slot)
        link = &(*link)->next;
    *link = slot->next;
    while (*link)
        link = &(*link)->next;
    *link = slot;
    slot->next = NULL;
    slot->taken = false;
    slot->in_flight = stream != NULL;
    slot->async = stream && stream->async;
    slot->destination = destination;
    pthread_mutex_unlock(&lock);
}

void a2c_finish_downloads_to(Range host)
{
    pthread_mutex_lock(&lock);
    for (Slot *slot = slots; slot; slot = slot->next) {
        if (!range_overlaps(slot->destination, host))
            continue;
        CHECK(slot->device, cudaEventSynchronize, slot->event);
        slot->destination = (Range){0};
    }
    pthread_mutex_unlock(&lock);
}
