/* The scalars that a whole kernel reduces, for any schedule:
 *
 *     __global__ void f(..., double *sum_total, void *workspace)                      results_parameters
 *     {
 *         double sum = acc2cuda::Sum::identity<double>();                             results_declare
 *         ...
 *         acc2cuda::reduce_grid(workspace, acc2cuda::result<acc2cuda::Sum>(sum, sum_total));  results_finish
 *     }
 *
 * For a kernel without results, each of these adds nothing. */
#ifndef TARGETS_CODE_RESULTS_H
#define TARGETS_CODE_RESULTS_H

#include "transforms/program/kernel.h"

typedef struct {
    Kernel *kernel;
    SymbolList totals;
    Symbol *workspace;
} Results;

Results results_of(Kernel *kernel);
/* The same, but none of them stays on the device: each total is an address. */
Results results_in_place(Kernel *kernel);
/* A new list: `parameters`, then the ones that the results need. */
SymbolList results_parameters(const Results *results, SymbolList parameters);
/* The matching arguments, for the one launch of a launcher. `grid` (a dim3 or a number) is copied. */
ExprList results_arguments(const Results *results, ExprList arguments, const Expr *grid);
/* These two may be NULL, which STMTS leaves out. Every thread of the grid must reach the second. */
Stmt *results_declare(const Results *results);
Stmt *results_finish(const Results *results);

#endif
