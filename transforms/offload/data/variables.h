/* The data attributes of a region's variables (OpenACC 3.3, 2.6.2). */
#ifndef DATA_VARIABLES_H
#define DATA_VARIABLES_H

#include "transforms/program/region.h"

/* The answer that `facts` holds for `key`; else the one that `search` gives for `subject`, which it then
 * holds. */
bool region_recall(const ComputeRegion *region, Map *facts, const void *key,
                   bool (*search)(const ComputeRegion *, void *), void *subject);

/* The innermost visible clause that names the variable or a part of it; else NULL. */
const Clause *region_clause_for(const ComputeRegion *region, const Symbol *variable);

bool clause_moves_data(ClauseKind kind);

/* Changes to this scalar outlast the region: it is not firstprivate. */
bool region_copies_scalar(const ComputeRegion *region, const Symbol *variable);

/* The device may have a copy of this scalar, which is then the one that counts. */
bool region_scalar_may_be_present(const ComputeRegion *region, const Symbol *variable);

/* A clause names the pointer without bounds, and regions assign it: its device copy is the one that counts.
 */
bool region_maps_pointer_itself(const ComputeRegion *region, const Symbol *pointer);

/* A data clause or a call of the runtime, anywhere in the file, may give it a device copy. */
bool region_file_puts_on_device(const ComputeRegion *region, Symbol *variable);

/* The host could read the value that the region's code leaves in the variable. */
bool region_host_reads_after(const ComputeRegion *region, Symbol *variable, bool is_loop_index);

/* The variable's value for the region, as the host computes it. */
Expr *region_value_of(const ComputeRegion *region, Symbol *variable);

/* Whether the clause is on a data construct around the region that an `if` may turn off. */
bool region_may_skip(const ComputeRegion *region, const Clause *clause);

SymbolList region_restricted_pointers(const ComputeRegion *region);

#endif
