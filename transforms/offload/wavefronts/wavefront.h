/* Two nested loops in which an iteration, or cell, depends only on cells that are no later in either loop,
 * if need be once its rows are slanted. The cells of a diagonal are then independent, and so are the tiles of
 * one. */
#ifndef WAVEFRONTS_WAVEFRONT_H
#define WAVEFRONTS_WAVEFRONT_H

#include "transforms/analysis/dependence/dependence.h"
#include "transforms/offload/scans/scan.h"
#include "transforms/program/region.h"

typedef struct {
    Nest *nest;
    NestLoop *outer, *inner;
    StmtList temporaries;  /* the declarations between the loops, which each cell may repeat */
    Dependence dependence; /* none, if its condition holds */
    bool is_slanted;       /* a cell may also depend on those up to one column on for each row back */
    Scan *scalars;         /* if its cells choose among themselves, as for the place of the best; else NULL */
} Wavefront;

/* Returns NULL, or why it is none. It looks at memory alone: the loop's outer scalars must be settled. */
const char *wavefront_find(Stmt *loop, Symbol *region, struct Assumptions *assumptions, Wavefront *found);
/* For a loop whose scalars are not, which is changed. The reason is "" if those are what prevents it. */
const char *wavefront_find_with_choices(Stmt *loop, Symbol *region, struct Assumptions *assumptions,
                                        Wavefront *found);
/* Of a wavefront: the test that one thread is as fast, and its opposite. */
Expr *wavefront_is_short(const Stmt *loop);
Expr *wavefront_is_long(const Stmt *loop);
/* The test that it beats a launch for each row, if those are scans. */
Expr *wavefront_beats_scans(const Stmt *loop);
/* Of any loop: the one that would be the inner of a wavefront, or NULL. */
Stmt *wavefront_inner_loop(const Stmt *loop);

/* For the splitter, which reports a near miss. Within a serial loop, `changed` has the variables on which the
 * lengths must not depend, so that they can be tested before that loop. Elsewhere it is NULL. */
bool loop_is_wavefront(const ComputeRegion *region, Stmt *loop, const SymbolSet *changed, bool with_choices);
/* The same without a report, and only if its tiles do not slant, as those of any time loop would. */
bool loop_is_upright_wavefront(const ComputeRegion *region, Stmt *loop, const SymbolSet *changed);

#endif
