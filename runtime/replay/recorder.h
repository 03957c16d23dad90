/* Sees a queue's launches recur, and then holds them until they can go as one graph; see docs/runtime.md.
 * The caller holds the device's lock. */
#ifndef RUNTIME_REPLAY_RECORDER_H
#define RUNTIME_REPLAY_RECORDER_H

#include "runtime/core/device.h"
#include "runtime/core/small.h"

typedef struct {
    size_t launches, nodes;
} Replay;

/* Launches the kernel now or later. Returns what went as a graph just now. */
Replay a2c_launch_or_hold(Queue *queue, const acc2cuda_kernel *kernel, const Small *small, const Site *site);
/* Launches what is held. It comes before any other use of the queue's stream. */
void a2c_end_run(Queue *queue);
void a2c_drop_recorder(Queue *queue);

#endif
