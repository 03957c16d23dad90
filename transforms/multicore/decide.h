/* Whether the cores can share one settled loop, and how. */
#ifndef MULTICORE_DECIDE_H
#define MULTICORE_DECIDE_H

#include "transforms/analysis/memory/exposure.h"
#include "transforms/analysis/trace/assumptions.h"
#include "transforms/program/core_loop.h"
#include "transforms/program/program.h"

/* The region or the routine whose loops are being decided. */
typedef struct {
    Program *program;
    const ComputeRegion *region; /* NULL in a routine */
    SymbolList thread_private;   /* by OpenMP's directive */
    const Exposures *exposures;  /* within that code, whose own variables are copies */
    Report report;
} CoreCode;

/* NULL if they cannot. It leaves the loop as it is, and says in the report what it found. */
CoreLoop *decide_core_loop(CoreCode *code, const Stmt *original);

/* Whether the plan has the cores share it; a test for stmt_any. */
bool is_core_loop(Stmt *stmt, void *program);

/* Why another thread cannot run it; or NULL. */
const char *why_tied_to_thread(const CoreCode *code, Stmt *stmt);

/* Assumptions that can be tested just before the loop. */
Assumptions *assumptions_before(Stmt *loop);

#endif
