/* Uploads of pageable memory on the default stream. cudaMemcpyAsync does not promise to have read such memory
 * when it returns, and cudaMemcpy, which does, waits for the stream. A program that makes many small uploads
 * therefore gets a pinned buffer, through which they pass one after another. */
#include "runtime/backends/cuda/calls.h"

#include <pthread.h>
#include <string.h>

enum {
    BUFFER_BYTES = 1 << 20,
    MOST_BUFFERED = 64 << 10, /* beyond it, our copy can cost more than the wait */
    /* Making the buffer costs about as much as this many waits. */
    BUFFER_PAYS_AFTER = 256,
    CACHE_LINE = 64,
};

typedef struct Buffer {
    int device;
    pthread_mutex_t lock;
    size_t uploads, used;
    char *memory;
    struct Buffer *next;
} Buffer;

static Buffer *buffer_of(int device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Buffer *buffers;
    pthread_mutex_lock(&lock);
    Buffer *buffer = buffers;
    while (buffer && buffer->device != device)
        buffer = buffer->next;
    if (!buffer) {
        buffer = a2c_allocate(sizeof *buffer);
        *buffer = (Buffer){.device = device, .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .next = buffers};
        buffers = buffer;
    }
    pthread_mutex_unlock(&lock);
    return buffer;
}

static bool upload_through_buffer(const Stream *stream, char *to, Range from)
{
    Buffer *buffer = buffer_of(stream->device);
    size_t bytes = range_bytes(from);
    pthread_mutex_lock(&buffer->lock);
    bool pays = ++buffer->uploads > BUFFER_PAYS_AFTER;
    if (pays) {
        if (!buffer->memory)
            buffer->memory = a2c_backend_pinned(stream->device, BUFFER_BYTES);
        if (buffer->used + bytes > BUFFER_BYTES) {
            a2c_backend_wait(stream);
            buffer->used = 0;
        }
        CHECK(stream->device, cudaMemcpyAsync, to, memcpy(buffer->memory + buffer->used, from.start, bytes),
              bytes, cudaMemcpyHostToDevice, stream->handle);
        buffer->used += round_up(bytes, CACHE_LINE);
    }
    pthread_mutex_unlock(&buffer->lock);
    return pays;
}

void a2c_upload_pageable(const Stream *stream, char *to, Range from)
{
    if (range_bytes(from) > MOST_BUFFERED || !upload_through_buffer(stream, to, from))
        CHECK(stream->device, cudaMemcpy, to, from.start, range_bytes(from), cudaMemcpyHostToDevice);
}
