/* A scan as a piece of a split region. */
#ifndef OFFLOAD_SCAN_PIECES_H
#define OFFLOAD_SCAN_PIECES_H

#include "transforms/program/region.h"

/* For a loop that has turned out serial: NULL if it can be a scan. Else why not, or "" if that would tell the
 * user nothing new. */
const char *why_no_scan(const ComputeRegion *region, Stmt *loop);
/* A scan gives an iteration one thread, where the host could launch kernels for its inner loops. This is the
 * test that the scan is the better way; NULL if it always is. */
Expr *scan_is_worthwhile(const ComputeRegion *region, Stmt *loop);
/* The test that one thread would end the scan sooner than a launch. NULL if that cannot be told ahead of code
 * that changes those variables. */
Expr *scan_is_short(Stmt *loop, const SymbolSet *changed);
/* Whether a kernel can take the scalars that the loop changes, and give them back. */
bool scalars_can_be_taken(const ComputeRegion *region, Stmt *loop);
/* Makes a kernel of `copy`, a copy of the loop, that does so; and returns the host code that launches it. */
Stmt *outline_with_own_scalars(ComputeRegion *region, Stmt *copy, Stmt *loop);
/* Of such a kernel's body: the loop, and the lvalue that each of those scalars stands for. */
Stmt *loop_with_own_scalars(Stmt *body);
void add_scalars_homes(Map *homes, const Stmt *body);
/* Makes a kernel of a copy of a scan, and returns the host code that launches it. */
Stmt *outline_scan(ComputeRegion *region, Stmt *loop);

#endif
