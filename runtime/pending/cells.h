/* The places in which reductions leave results that the host has not waited for. */
#ifndef RUNTIME_PENDING_CELLS_H
#define RUNTIME_PENDING_CELLS_H

#include "runtime/core/region.h"

/* Only the synchronous queue touches one, so a new kernel may have it while earlier ones are yet to run. */
typedef struct Cell {
    Device *device;
    double *on_device;
    _Atomic unsigned long long *mail; /* two pinned words */
    uint32_t tag;                     /* of the result that it is waiting for */
    int users;
    struct Cell *next_idle;
} Cell;

/* With one user and a new tag; NULL if the device is full. */
Cell *a2c_take_cell(Device *device);
void a2c_drop_cell(Cell *cell);
bool a2c_cell_has_arrived(const Cell *cell, double *value);
double a2c_await_cell(const Cell *cell);

#endif
