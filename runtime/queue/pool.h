/* A device's pool of memory. The caller holds its lock. */
#ifndef RUNTIME_QUEUE_POOL_H
#define RUNTIME_QUEUE_POOL_H

#include "runtime/core/device.h"

/* The back end's own memory, of which tools are told. NULL if the device is full. */
void *a2c_allocate_on(const Device *device, size_t bytes);
void a2c_free_on(const Device *device, Range memory);

/* A block whose used part starts `offset` bytes after an aligned address; NULL if the device is full. If it
 * is for the work of one queue only, say which: it can then be a block which that queue is still using. */
Block *a2c_pool_take(Device *device, size_t offset, size_t bytes, Queue *only_for);
/* Drops a user. The block is free once the queue has done the work that it has now. */
void a2c_pool_give(Device *device, Block *block, Queue *queue);
/* Gives idle blocks back to the device until at most `keep` bytes of them are left. */
void a2c_pool_trim(Device *device, size_t keep);
/* The block in use that holds the address. */
Block *a2c_pool_find(Device *device, const volatile void *address);
/* The used bytes of that block, or of an allocation in the shared heap; else empty, at address 0. */
Range a2c_allocation_around(Device *device, const volatile void *address);
/* Whether a launch might not get its workspace or scratch memory. */
bool a2c_pool_is_nearly_full(Device *device);
_Noreturn void a2c_pool_exhausted(Device *device, const char *name, size_t bytes);

#endif
