/* The arrays of a wavefront that pass through shared memory, a tile at a time. */
#ifndef WAVEFRONT_TABLES_H
#define WAVEFRONT_TABLES_H

#include "transforms/offload/wavefronts/wavefront.h"
#include "transforms/program/kernel.h"

/* An access to the element of the cell that is so many iterations on, in the outer and the inner loop. */
typedef struct {
    Expr *lvalue; /* in the tree */
    int down, across;
} TableUse;

/* Either all the accesses to an array that is written, or the loads of one element of another. */
typedef struct {
    const char *name;
    Type *type;
    Expr *first;                   /* the address of the first cell's own element */
    Expr *down_step, *across_step; /* in elements; NULL along a loop that does not move it */
    LIST(TableUse) uses;
    unsigned reads; /* an ACC2CUDA_NEIGHBOUR_BIT for each element that every cell may load */
    bool is_written;
    bool is_read_in_doubt; /* a cell may skip a neighbour, so the rim is loaded only within the allocation */
    bool is_transposed;    /* its elements are closest along the outer loop */
    Expr *condition;       /* that different cells have different elements, or NULL */
} Table;
typedef LIST(Table *) TableList;

typedef struct {
    int side; /* also the threads of a block */
    bool is_slanted;
} TileShape;

/* Those that can be staged, the written ones first. */
TableList wavefront_tables(const Kernel *kernel, const Wavefront *wavefront);
/* Its elements in shared memory, and how far a neighbour lies from a cell's own element there. */
int table_cells(const Table *table, TileShape tile);
int table_use_distance(TableUse use, TileShape tile);

#endif
