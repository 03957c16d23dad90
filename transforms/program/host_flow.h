/* The host's control flow, cut down to what leads to kernels and to data actions. */
#ifndef PROGRAM_HOST_FLOW_H
#define PROGRAM_HOST_FLOW_H

#include "transforms/program/region.h"

typedef enum {
    FLOW_FUNCTION, /* function, inner */
    FLOW_LOOP,     /* stmt, inner */
    FLOW_BRANCH,   /* stmt, inner: one side of an `if`, or a `switch` */
    FLOW_CALL,     /* function */
    FLOW_DATA,     /* stmt: a directive; actions, and inner for a construct */
    FLOW_REGION,   /* stmt, region; inner is its device version */
    FLOW_LAUNCH,   /* kernel, call */
} HostFlowKind;

typedef LIST(struct HostFlow *) HostFlowList;
typedef struct HostFlow {
    HostFlowKind kind;
    const Stmt *stmt;
    const Symbol *function;
    const ComputeRegion *region;
    const Kernel *kernel;
    const Expr *call;
    bool is_else;
    DataActionList actions;
    HostFlowList inner; /* in the order of the source */
} HostFlow;

#endif
