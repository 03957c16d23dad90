/* Spreads a band over a grid: defines the __global__ function, and builds its launch. */
#ifndef SCHEDULES_SPREAD_H
#define SCHEDULES_SPREAD_H

#include "transforms/schedules/band.h"

/* A value that the launcher works out and passes on. */
typedef struct {
    Symbol *parameter;
    Expr *argument;
} Extra;

/* A variant of a kernel, complete but for its results. */
typedef struct {
    const char *suffix;
    Stmt *body;
    LIST(Extra) extras;
    Expr *grid; /* names an object with `blocks` and `threads` */
    Expr *shared_bytes;
    int most_threads; /* for __launch_bounds__, or 0 */
    bool is_disjoint; /* band->disjoint has been checked */
} Variant;

/* Passes the counts that the body uses, and marks pointers __restrict__ where that is known. */
Stmt *variant_launch(const Band *band, const Variant *variant);

typedef struct {
    Band *band;
    /* Its body is one iteration; `grid` is left to spread_launch. */
    Variant variant;
    Stmt *before, *after; /* for every thread, around the loops */
    Expr *block_size;     /* when not the usual one; set variant.most_threads too */
    Expr *most_blocks;    /* the threads then take several iterations each */
    /* When set, a thread takes `width` iterations of the first axis at once. The body gets their number in
     * this variable, and defines the index itself. */
    Symbol *run;
    int width;
} Spread;

/* Rewrites the band's copy of the loops that are not fixed, so it can be used only once. */
Stmt *spread_launch(Spread *spread);
/* The same, with a second variant for when band->disjoint holds. */
Stmt *spread_launch_versions(Spread *spread);
/* "j along x, i along y" */
const char *spread_spelling(const Band *band);

Stmt *stmt_pragma(const char *text, Stmt *loop);
/* for (counter = first; counter < limit; counter += stride) body; a NULL stride is 1. */
Stmt *stmt_counting(Symbol *counter, Expr *first, Expr *limit, Expr *stride, Stmt *body);

#endif
