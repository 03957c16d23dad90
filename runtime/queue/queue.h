/* A device's queues. These functions take its lock themselves. */
#ifndef RUNTIME_QUEUE_QUEUE_H
#define RUNTIME_QUEUE_QUEUE_H

#include "runtime/core/device.h"

/* acc_async_noval and acc_async_default become the thread's default queue. */
int a2c_queue_number(const Thread *thread, int async);
Queue *a2c_queue(Device *device, int number);
/* NULL for a queue that was never used. */
Queue *a2c_find_queue(Device *device, int number);
/* For walking the open queues, from device->queues. */
Queue *a2c_next_queue(Device *device, const Queue *queue);
void a2c_issue(Device *device, Queue *queue);
/* The work that was last issued is a download. */
void a2c_note_download(Device *device, Queue *queue);
/* Sends what the queue holds, for a host that waits for it by other means. */
void a2c_expect_wait(Device *device, Queue *queue);
void a2c_wait_queue(Device *device, Queue *queue);
bool a2c_queue_is_idle(Device *device, Queue *queue);
/* Waits for every async queue that we gave work, except one. */
void a2c_wait_busy_queues(Device *device, const Queue *except);
/* `queue` waits for `awaited`, or with NULL, for all the others. For the synchronous queue, the host waits.
 */
void a2c_order_queues(Device *device, Queue *queue, Queue *awaited);
size_t a2c_suspects(Device *device, Site sites[MOST_SUSPECTS]);
/* A kernel failed, and the device cannot say which: names the regions launched since the last wait. */
_Noreturn void a2c_kernel_fault(int device_number, const char *cause);
void a2c_close_queues(Device *device);

#endif
