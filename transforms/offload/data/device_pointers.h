/* How a launch gets the device's counterparts of its pointers. */
#ifndef DATA_DEVICE_POINTERS_H
#define DATA_DEVICE_POINTERS_H

#include "transforms/program/region.h"

typedef struct {
    ComputeRegion *region;
    Map anchors; /* a pointer that is only compared -> the pointer or array that it keeps its distance from */
    SymbolSet followed;
} DevicePointers;

/* May give the piece new free variables. `before` gets what must run first, before any address is taken.
 * `as_written` is NULL, or the code that the piece was made from, which shows better where pointers go. */
DevicePointers describe_pointers(ComputeRegion *region, Stmt *piece, Stmt *as_written, StmtList *before);
/* `host` is the value of a pointer variable, or the address of any other. */
Expr *device_pointer_for(const DevicePointers *pointers, Symbol *variable, Expr *host, bool must_be_present);
/* Whether the piece, or a routine that it calls, may do more with the pointer than look at it. */
bool pointer_may_be_followed(Stmt *piece, Symbol *pointer);

#endif
