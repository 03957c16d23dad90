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
/* Makes a kernel of a copy of such a loop, and returns the host code that launches it. */
Stmt *outline_scan(ComputeRegion *region, Stmt *loop);

#endif
