/* Finds the program's host flow. */
#ifndef OFFLOAD_HOST_FLOW_H
#define OFFLOAD_HOST_FLOW_H

#include "transforms/program/program.h"

/* Every region is split already. */
HostFlowList find_host_flows(const Program *program);

#endif
