/* Keeps freed device memory for reuse, since cudaMalloc and cudaFree cost far more than a launch. */
#include "runtime/queue/pool.h"

#include "runtime/replay/recorder.h"

#include "runtime/heap/heap.h"
#include "runtime/observe/tools.h"
#include "runtime/queue/queue.h"
#include "runtime/queue/services.h"

#include <stdlib.h>

enum {
    EXACT_FROM = 1 << 20, /* smaller requests are rounded up to their class, to match more often */
    SPARE_BYTES = 64 << 20,
    MOST_PROBES = 32,
};

void *a2c_allocate_on(const Device *device, size_t bytes)
{
    void *memory = a2c_backend_allocate(device->number, bytes);
    if (memory && a2c_observing)
        a2c_tell_memory(acc_ev_alloc, device, range_at(memory, bytes));
    return memory;
}

void a2c_free_on(const Device *device, Range memory)
{
    a2c_backend_free(device->number, memory.start, range_bytes(memory));
    if (a2c_observing)
        a2c_tell_memory(acc_ev_free, device, memory);
}

static bool is_settled(const Block *block)
{
    return !block->queue || block->queue->finished >= block->ticket;
}

static Block *unlink_idle(Pool *pool, Block **link)
{
    Block *block = *link;
    *link = block->next;
    pool->idle_bytes -= range_bytes(block->range);
    return block;
}

static Block *take_idle(Pool *pool, size_t bytes, const Queue *only_for)
{
    Block **link = &pool->idle[a2c_size_class(bytes)];
    for (int probes = 0; *link && probes < MOST_PROBES; link = &(*link)->next, probes++)
        if (range_bytes((*link)->range) >= bytes && (is_settled(*link) || (*link)->queue == only_for))
            return unlink_idle(pool, link);
    return NULL;
}

void a2c_pool_trim(Device *device, size_t keep)
{
    Pool *pool = &device->pool;
    for (int size_class = SIZE_CLASSES - 1; size_class >= 0; size_class--) {
        while (pool->idle[size_class] && pool->idle_bytes > keep) {
            Block *block = unlink_idle(pool, &pool->idle[size_class]);
            if (!is_settled(block))
                a2c_wait_queue(device, block->queue);
            a2c_ranges_remove(&pool->blocks, block);
            a2c_free_on(device, block->range);
            free(block);
        }
    }
}

static Block *take_new(Device *device, size_t bytes)
{
    Pool *pool = &device->pool;
    /* Sizes that keep changing would otherwise fill the device with blocks that fit nothing. */
    if (pool->idle_bytes > pool->peak_bytes + SPARE_BYTES)
        a2c_pool_trim(device, pool->peak_bytes / 2);
    void *memory = a2c_allocate_on(device, bytes);
    if (!memory && pool->idle_bytes) {
        a2c_pool_trim(device, 0);
        memory = a2c_allocate_on(device, bytes);
    }
    if (!memory && a2c_give_back_reserves(device))
        memory = a2c_allocate_on(device, bytes);
    if (!memory)
        return NULL;
    Block *block = a2c_allocate(sizeof *block);
    block->range = range_at(memory, bytes);
    a2c_ranges_add(&pool->blocks, block);
    return block;
}

Block *a2c_pool_take(Device *device, size_t offset, size_t bytes, Queue *only_for)
{
    Pool *pool = &device->pool;
    if (bytes > device->description.memory)
        return NULL;
    size_t capacity = offset + bytes;
    if (capacity < EXACT_FROM)
        capacity = a2c_class_size(a2c_size_class(capacity));
    capacity = round_up(capacity, DEVICE_ALIGNMENT);
    Block *block = take_idle(pool, capacity, only_for);
    if (!block)
        block = take_new(device, capacity);
    if (!block)
        return NULL;
    const Stream *stream = is_settled(block) ? NULL : &block->queue->stream;
    if (stream && a2c_backend_marks_loans())
        a2c_end_run(block->queue);
    *block = (Block){.range = block->range, .used = range_at(block->range.start + offset, bytes), .users = 1};
    a2c_backend_lend(stream, block->range, block->used);
    pool->live_bytes += range_bytes(block->range);
    if (pool->live_bytes > pool->peak_bytes)
        pool->peak_bytes = pool->live_bytes;
    return block;
}

void a2c_pool_give(Device *device, Block *block, Queue *queue)
{
    if (--block->users > 0)
        return;
    Pool *pool = &device->pool;
    size_t bytes = range_bytes(block->range);
    Block **idle = &pool->idle[a2c_size_class(bytes)];
    block->queue = queue;
    block->ticket = queue->issued;
    block->next = *idle;
    *idle = block;
    pool->live_bytes -= bytes;
    pool->idle_bytes += bytes;
    /* The program's CUDA libraries allocate too, and cannot ask for our idle blocks. */
    if (pool->idle_bytes > device->description.memory / 2)
        a2c_pool_trim(device, device->description.memory / 4);
}

Block *a2c_pool_find(Device *device, const volatile void *address)
{
    Block *block = a2c_ranges_find(&device->pool.blocks, range_at(address, 1));
    return block && block->users > 0 ? block : NULL;
}

Range a2c_allocation_around(Device *device, const volatile void *address)
{
    const Block *block = a2c_pool_find(device, address);
    return block ? block->used : a2c_heap_extent(address);
}

bool a2c_pool_is_nearly_full(Device *device)
{
    enum { ROOM_FOR_A_LAUNCH = 64 << 20 };
    Pool *pool = &device->pool;
    /* Asking the device is too slow for every launch. */
    if (pool->live_bytes < pool->roomy_below)
        return false;
    if (a2c_backend_free_bytes(device->number) + pool->idle_bytes < ROOM_FOR_A_LAUNCH)
        return true;
    pool->roomy_below = pool->live_bytes + 1;
    return false;
}

void a2c_pool_exhausted(Device *device, const char *name, size_t bytes)
{
    a2c_fault(acc_error_out_of_memory,
              "device %d is out of memory: %s needs %zu bytes, %zu are free, and the program's data has %zu",
              device->number, name, bytes, a2c_backend_free_bytes(device->number) + device->pool.idle_bytes,
              device->pool.live_bytes);
}
