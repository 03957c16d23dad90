/* A kernel seen as a box of points, each of which touches grids at fixed offsets from itself. */
#ifndef STENCIL_PATTERN_H
#define STENCIL_PATTERN_H

#include "transforms/schedules/band.h"

enum { MOST_AXES = 3 };

/* One access. Axes are counted slowest first, and offsets from the point that the first write goes to. */
typedef struct {
    const Access *access;
    int low[MOST_AXES], high[MOST_AXES]; /* they differ within a loop over offsets */
    Expr *offsets[MOST_AXES];            /* ints */
} Tap;
typedef LIST(Tap *) TapList;

/* The element for a point is base[start + the sum of index * stride], and the last stride is 1. */
typedef struct {
    Expr *base, *start;
    Expr *strides[MOST_AXES];
    Type *type;
    TapList taps;
    bool is_read, is_written;
} Field;
typedef LIST(Field *) FieldList;

typedef struct {
    Kernel *kernel;
    Band *band;
    int rank;
    NestLoop *axes[MOST_AXES];
    FieldList grids;
    AccessList others; /* reads that are not of that form */
    Map filed_grids;   /* by their bases and starts */
} Pattern;

/* NULL unless the parallel loops make a box, every write is to a grid, and all other loops are short. */
Pattern *pattern_find(Kernel *kernel);
/* The iterations of a loop with constant bounds that is short enough to unroll; else 0. */
int short_loop_count(const LoopShape *shape);

bool tap_is_centred(const Tap *tap);
/* How many different offsets it is read at. */
int grid_points(const Field *grid);
int grid_radius(const Field *grid, int axis);
int grid_largest_radius(const Field *grid);
const char *grid_name(const Field *grid);

/* ---- For the launcher. */

/* The definition of a variable with the box of points. */
Stmt *pattern_define_box(const Pattern *pattern);
/* A copy that compares with every index of a modest box as `value` does, and leaves room to compute with. */
Expr *as_mark(const Expr *value);
/* Whether it can evaluate this even where a condition keeps the kernel from doing so. */
bool host_can_always_evaluate(const Pattern *pattern, Expr *expr);
/* The address of a base, or NULL if the launcher cannot work it out. */
Expr *base_address(const Pattern *pattern, const Expr *base);
/* Whether it can work out where the grid's elements are. */
bool grid_is_known_to_host(const Pattern *pattern, const Field *grid);
Expr *grid_origin(const Pattern *pattern, const Field *grid);
/* `arguments`, then every stride but the last. */
ExprList with_strides(ExprList arguments, const Pattern *pattern, const Field *grid);
/* acc2cuda::stencil::name<template_arguments>(arguments) */
Expr *stencil_call(const char *name, ExprList template_arguments, Type *result, ExprList arguments);

/* ---- For a kernel. */

/* Adds an int to `parameters` for each axis, and returns the body with its indices set from them. */
Stmt *pattern_bind_indices(const Pattern *pattern, Stmt *iteration, SymbolList *parameters);
/* Whether it is a constant that a division by is as cheap as a multiplication. */
bool is_power_of_two(const Expr *expr);
/* The arithmetic for one point, in multiply-adds or the time they take. */
int pattern_operations(Stmt *iteration);

#endif
