/* Transfers. CUDA copies pageable memory through one thread, and makes the host wait for it even on a stream.
 * So large transfers, scattered rows and async work are cut into chunks that pass through pinned slots. */
#include "runtime/backends/cuda/calls.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_STAGED = 2 << 20,
    /* Making the slots and the team costs about what staging saves on this many bytes. */
    STAGING_PAYS_AFTER = 128 << 20,
    LEAST_CHUNK = 256 << 10,
    CHUNKS_PER_CALLBACK = 2 * MOST_TEAM_MEMBERS,
};

/* A transfer in chunks: whole rows if they are narrow, and otherwise parts of one row. */
typedef struct {
    const Stream *stream;
    Transfer transfer;
    size_t chunk_bytes, rows_per_chunk, chunks_per_row, count;
    atomic_size_t next;
} Plan;

typedef struct {
    size_t row, rows, offset, width;
} Chunk;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static Plan make_plan(const Stream *stream, const Transfer *transfer)
{
    size_t bytes = transfer->rows * transfer->width;
    size_t share = round_up(bytes / (4 * (size_t)MOST_TEAM_MEMBERS) + 1, LEAST_CHUNK);
    /* An async chunk keeps its slot for long, so it should fill it. */
    size_t chunk_bytes = smaller(bytes, stream->async ? LARGE_SLOT : smaller(share, LARGE_SLOT));
    Plan plan = {.stream = stream, .transfer = *transfer, .chunk_bytes = chunk_bytes};
    plan.rows_per_chunk = transfer->width < chunk_bytes ? chunk_bytes / transfer->width : 1;
    plan.chunks_per_row = (transfer->width + chunk_bytes - 1) / chunk_bytes;
    plan.count = (transfer->rows + plan.rows_per_chunk - 1) / plan.rows_per_chunk * plan.chunks_per_row;
    return plan;
}

static Chunk chunk_of(const Plan *plan, size_t number)
{
    size_t row = number / plan->chunks_per_row * plan->rows_per_chunk;
    size_t offset = number % plan->chunks_per_row * plan->chunk_bytes;
    return (Chunk){row, smaller(plan->rows_per_chunk, plan->transfer.rows - row), offset,
                   smaller(plan->chunk_bytes, plan->transfer.width - offset)};
}

static void copy_on_host(const Plan *plan, Chunk chunk, char *pinned, bool to_device)
{
    for (size_t i = 0; i < chunk.rows; i++, pinned += chunk.width) {
        char *host = plan->transfer.hosts[chunk.row + i] + chunk.offset;
        memcpy(to_device ? pinned : host, to_device ? host : pinned, chunk.width);
    }
}

static void copy_on_stream(const Plan *plan, Chunk chunk, char *host, bool to_device)
{
    const Stream *stream = plan->stream;
    size_t pitch = plan->transfer.pitch;
    char *device = plan->transfer.device + chunk.row * pitch + chunk.offset;
    char *to = to_device ? device : host;
    const char *from = to_device ? host : device;
    enum cudaMemcpyKind kind = to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (chunk.rows == 1 || pitch == chunk.width)
        CHECK(stream->device, cudaMemcpyAsync, to, from, chunk.rows * chunk.width, kind, stream->handle);
    else
        CHECK(stream->device, cudaMemcpy2DAsync, to, to_device ? pitch : chunk.width, from,
              to_device ? chunk.width : pitch, chunk.width, chunk.rows, kind, stream->handle);
}

/* ---- Jobs for the team. Each member takes the next chunk until there is none. */

static void upload_chunks(void *context)
{
    Plan *plan = context;
    const Stream *stream = plan->stream;
    a2c_cuda_use(stream->device);
    for (size_t number; (number = atomic_fetch_add(&plan->next, 1)) < plan->count;) {
        Slot *slot = a2c_take_slot(stream->device, plan->chunk_bytes, !stream->async);
        copy_on_host(plan, chunk_of(plan, number), slot->memory, true);
        copy_on_stream(plan, chunk_of(plan, number), slot->memory, true);
        a2c_give_slot(slot, stream, (Range){0});
    }
}

/* One chunk arrives while the one before it is unpacked. */
static void download_chunks(void *context)
{
    Plan *plan = context;
    int device = plan->stream->device;
    Slot *arriving = NULL;
    Chunk chunk = {0};
    a2c_cuda_use(device);
    do {
        Slot *arrived = arriving;
        Chunk earlier = chunk;
        size_t number = atomic_fetch_add(&plan->next, 1);
        arriving = number < plan->count ? a2c_take_slot(device, plan->chunk_bytes, true) : NULL;
        if (arriving) {
            chunk = chunk_of(plan, number);
            copy_on_stream(plan, chunk, arriving->memory, false);
            CHECK(device, cudaEventRecord, arriving->event, plan->stream->handle);
        }
        if (arrived) {
            CHECK(device, cudaEventSynchronize, arrived->event);
            copy_on_host(plan, earlier, arrived->memory, false);
            a2c_give_slot(arrived, NULL, (Range){0});
        }
    } while (arriving);
}

/* ---- Async downloads: the stream itself unpacks the slots, so that any way of waiting for it is enough. */

typedef struct {
    Plan plan; /* its `next` and `count` are the chunks of this delivery */
    size_t first;
    char *pinned[CHUNKS_PER_CALLBACK];
    char *hosts[];
} Delivery;

static void unpack_chunks(void *context)
{
    Delivery *delivery = context;
    Plan *plan = &delivery->plan;
    for (size_t number; (number = atomic_fetch_add(&plan->next, 1)) < plan->count;)
        copy_on_host(plan, chunk_of(plan, number), delivery->pinned[number - delivery->first], false);
}

static void deliver(void *context)
{
    Delivery *delivery = context;
    a2c_team_run(&a2c_delivery_team, delivery->plan.count - delivery->first, unpack_chunks, delivery);
    free(delivery);
}

static void download_later(const Plan *plan, size_t first, size_t count)
{
    const Stream *stream = plan->stream;
    size_t host_bytes = plan->transfer.rows * sizeof(char *);
    Delivery *delivery = a2c_allocate(sizeof *delivery + host_bytes);
    delivery->plan = make_plan(stream, &plan->transfer);
    delivery->plan.transfer.hosts = memcpy(delivery->hosts, plan->transfer.hosts, host_bytes);
    delivery->plan.count = first + count;
    delivery->first = first;
    atomic_store(&delivery->plan.next, first);
    Slot *slots[CHUNKS_PER_CALLBACK];
    for (size_t i = 0; i < count; i++) {
        slots[i] = a2c_take_slot(stream->device, plan->chunk_bytes, false);
        delivery->pinned[i] = slots[i]->memory;
        copy_on_stream(plan, chunk_of(plan, first + i), slots[i]->memory, false);
    }
    CHECK(stream->device, cudaLaunchHostFunc, stream->handle, deliver, delivery);
    Range destination = transfer_host_range(&plan->transfer);
    for (size_t i = 0; i < count; i++)
        a2c_give_slot(slots[i], stream, destination);
}

/* ---- Choosing the way */

static bool staging_pays(size_t bytes)
{
    static atomic_size_t large_bytes_moved;
    return bytes >= LEAST_STAGED && atomic_fetch_add(&large_bytes_moved, bytes) + bytes >= STAGING_PAYS_AFTER;
}

/* Returns false if the transfer should be staged. */
static bool copy_directly(const Plan *plan, bool to_device)
{
    const Stream *stream = plan->stream;
    const Transfer *transfer = &plan->transfer;
    if (transfer->rows > 1)
        return false;
    bool pinned = a2c_cuda_memory_kind(transfer->hosts[0]) != MEMORY_PAGEABLE;
    if (!pinned && (stream->async || staging_pays(transfer->width)))
        return false;
    if (!pinned && to_device) {
        a2c_upload_pageable(stream, transfer->device, transfer_host_range(transfer));
        return true;
    }
    copy_on_stream(plan, (Chunk){.rows = 1, .width = transfer->width}, transfer->hosts[0], to_device);
    /* Pinned memory on an async queue is the program's to wait for. */
    if (!stream->async)
        a2c_backend_wait(stream);
    return true;
}

void a2c_backend_upload(const Stream *stream, const Transfer *transfer)
{
    Plan plan = make_plan(stream, transfer);
    a2c_cuda_use(stream->device);
    a2c_finish_downloads_to(transfer_host_range(transfer));
    if (!copy_directly(&plan, true))
        a2c_team_run(&a2c_transfer_team, plan.count, upload_chunks, &plan);
}

void a2c_backend_download(const Stream *stream, const Transfer *transfer)
{
    Plan plan = make_plan(stream, transfer);
    a2c_cuda_use(stream->device);
    if (copy_directly(&plan, false))
        return;
    if (!stream->async) {
        /* Here, and not in the team, is where a kernel's fault should show. */
        a2c_backend_wait(stream);
        a2c_team_run(&a2c_transfer_team, plan.count, download_chunks, &plan);
        return;
    }
    for (size_t first = 0; first < plan.count; first += CHUNKS_PER_CALLBACK)
        download_later(&plan, first, smaller(CHUNKS_PER_CALLBACK, plan.count - first));
}
