/* The scalars that a scan or a wavefront changes: each thread has its own, and one thread takes them home. */
#ifndef TARGETS_LOOPS_CHOICES_H
#define TARGETS_LOOPS_CHOICES_H

#include "transforms/offload/scans/scan.h"
#include "transforms/program/kernel.h"

StmtList define_scan_variables(const Scan *scan);
/* Calls the function with those arguments, then what stores the results, and then what is gathered. */
Stmt *gather_choices(const Scan *scan, const char *function, ExprList arguments);
/* For the launcher: what that needs for so many blocks. */
Expr *workspace_for_choices(const Scan *scan, const Kernel *kernel, Expr *blocks);

Expr *home_of(const Scan *scan, const Symbol *variable);
Stmt *store_at_home(const Scan *scan, Symbol *variable, Expr *value);
/* [&] { statements } */
Expr *action_of(StmtList statements);
Expr *call_template(const char *name, ExprList parameters, ExprList arguments);

#endif
