/* Whether a region is split into kernels, or is one kernel whose gangs can be told apart. */
#ifndef GANGS_GANGS_H
#define GANGS_GANGS_H

#include "transforms/program/region.h"

/* Whether the gang that an iteration goes to may show. It can be asked before the loops are settled. */
bool region_tells_gangs_apart(const ComputeRegion *region, ReductionList reductions);

/* An array or a struct, or a scalar whose address is taken. */
bool declares_memory(StmtList statements);
/* The same, of a block or of the header of a loop. */
bool scope_declares_memory(Stmt *scope);
/* Memory or a jump would have to reach from one kernel to the next, outside the loops that may be parallel.
 */
bool ties_kernels_together(Stmt *stmt);

/* NULL if the region can be split into kernels, else how it runs as one. `reductions` are the construct's. */
KernelGangs *region_gangs(ComputeRegion *region, ReductionList reductions);

/* Makes the block `body` work on copies of these scalars, and combine them with the originals at its end. */
void reduce_through_own_copies(Stmt *body, ReductionList reductions);

#endif
