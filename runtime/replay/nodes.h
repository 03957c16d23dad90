/* The nodes of a run's graph: one for each launch, or for several small ones in a row. */
#ifndef RUNTIME_REPLAY_NODES_H
#define RUNTIME_REPLAY_NODES_H

#include "runtime/replay/run.h"

typedef struct {
    size_t first, count; /* its launches */
    acc2cuda_kernel kernel;
    acc2cuda_small_run parameter;
    void *address; /* of that */
} Node;

/* How many launches from that one on make a node. */
size_t a2c_node_length(const Run *run, size_t first);
/* Fills in the rest, from `first` and `count`. The kernel points into the node or into the run. */
void a2c_describe_node(Node *node, const Run *run);

#endif
