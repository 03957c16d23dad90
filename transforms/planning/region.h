/* A compute region on its way to kernels: what the planner's parts know in common. */
#ifndef PLANNING_REGION_H
#define PLANNING_REGION_H

#include "transforms/analysis/flow/liveness.h"
#include "transforms/analysis/memory/exposure.h"
#include "transforms/planning/kernel.h"

typedef LIST(Directive *) DirectiveList;

/* Answers that take a search of the whole unit, kept by the variable or member asked about. */
typedef struct {
    Exposures *exposures;
    Map is_read_by_a_call, is_put_on_device, is_mapped_in_parts, is_stepped;
    Map constants; /* for variable_is_constant */
    Map replays;   /* under --check: a routine's twin -> the function that replays it */
} UnitFacts;

/* A host function that holds compute regions. */
typedef struct {
    Symbol *symbol;
    SymbolList mapped; /* variables that any of its data clauses names */
    SymbolList written_by_regions;
    Liveness *liveness; /* of its body */
    UnitFacts *facts;
} HostFunction;

/* A scalar or member that kernels take as a value, since nothing in this file points to it. */
typedef struct {
    Expr *value;
    bool is_changed;
} Unaliased;

typedef struct {
    Unit *unit;
    const HostFunction *function;
    Stmt *construct;
    Directive *directive;
    DirectiveList visible; /* the data constructs around it, then its own directive */
    Symbol *handle;        /* its acc2cuda_region * */
    StmtList *definitions; /* what must stand before the function */

    Stmt *body;                 /* a block: the planner's copy of the construct's */
    SymbolList outer_variables; /* of the construct's own body */
    SymbolList copied_back; /* scalars that are reduced or updated atomically, and so are not firstprivate */
    SymbolList host_counters; /* external variables that the host may count with, since this file maps none */
    SymbolList device_pointers;  /* generated variables that hold device addresses */
    SymbolList small_records;    /* generated variables that kernels take by value */
    SymbolList mapped_addresses; /* generated variables that hold the host addresses of data that is mapped
                                    already */
    SymbolList read_whole;       /* small arrays and structs that the host reads for the kernels */
    SymbolList
        read_by_member;  /* structs, and pointers to them, whose members the host reads for the kernels */
    Map member_pointers; /* the variables that hold pointer members that were read so -> those members */
    SymbolSet bounded_pointers; /* those that an implicit clause gives bounds, and that keep their values */
    LIST(Unaliased) unaliased;
    bool gangs_keep_state; /* from one iteration of a gang loop to the next */
    int host_loops;        /* of the region's own loops, how many the host runs around the piece at hand */
    ReductionList gang_results; /* the construct's reductions, where each gang has a copy of its own */
} ComputeRegion;

/* The statement that stands for the compute construct. Kernels and launchers go to `definitions`. */
Stmt *plan_region(ComputeRegion *region);

/* ---- variables.c: the data attributes of OpenACC 3.3, 2.6.2 */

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

/* ---- counters.c */

/* A loop's counter whose last value only another file could read. */
typedef struct {
    Symbol *variable;
    int mentions; /* in the region, before any loop has a private index in its place */
    Stmt *store;  /* of that value, by the host; NULL if the host cannot tell it */
} Counter;
typedef LIST(Counter) CounterList;

/* For a region whose loops are not settled yet. Fills in its host_counters. */
CounterList counters_for_other_files(ComputeRegion *region);
/* Once they are: the stores for those that the region itself no longer sets. Reports any that is lost. */
StmtList store_counters(const ComputeRegion *region, CounterList counters);

/* ---- implicit_data.c */

void map_implicit_data(ComputeRegion *region, StmtList *out);
/* Whether the clause is on a data construct around the region that an `if` may turn off. */
bool region_may_skip(const ComputeRegion *region, const Clause *clause);

/* ---- aliased_scalars.c */

/* Returns those of the scalars that then need a copy clause. `before` gets definitions for both versions. */
SymbolList reach_aliased_scalars_by_address(ComputeRegion *region, StmtList *before);
SymbolList region_restricted_pointers(const ComputeRegion *region);
/* For the body of a region or a routine, and for a routine's `declare` variables. */
void show_aliased_locals(Stmt *body);
void show_aliased_globals(Symbol *routine, const Exposures *exposures);
/* Stops the program if another file has aimed one of the region's pointers at an unaliased value. */
void test_foreign_aliases(const ComputeRegion *region, StmtList *out);

/* ---- struct_parts.c */

/* Gives each member its own address where the program maps a struct's members one by one. `clauses` gets
 * their implicit clauses, and `definitions` what the device's version starts with. */
void address_members_separately(ComputeRegion *region, StmtList *clauses, StmtList *definitions);
/* Copies of the different members, s.a.b or p->a.b, through which the body uses a `root` of s or p. Empty if
 * it also uses the root in another way, or a bit-field, or if the root is a deviceptr. */
ExprList region_members_used(const ComputeRegion *region, Symbol *root);

/* ---- members.c, by_value.c and array_sums.c: optimisations of the device's version */

void fold_named_constants(ComputeRegion *region);
void choose_members_to_read(ComputeRegion *region);
void choose_values_to_pass(ComputeRegion *region);
/* `out` gets definitions for the start of that version. */
void read_members_at_entry(ComputeRegion *region, StmtList *out);
void read_values_at_entry(ComputeRegion *region, StmtList *out);
void sum_arrays_atomically(ComputeRegion *region);
/* If the loop does nothing with the array but add to its elements, makes those updates atomic. */
bool make_sums_atomic(Stmt *loop, Symbol *array);

/* ---- hidden_reductions.c */

/* Rewrites the loop, of which `nest` describes an equal, and returns a phrase for each thing recognised. */
StringList recognise_hidden_reductions(Stmt *loop, const Nest *nest);

/* ---- literals.c and wide_extremes.c: rewritings before the loops are settled */

/* For the body of a region or a routine. */
void name_compound_literals(Stmt *body);
/* Takes the construct's reductions, and returns those that remain. */
ReductionList widen_extremes(ComputeRegion *region, ReductionList reductions);

/* ---- gangs.c */

/* Whether the gang that an iteration goes to may show. It can be asked before the loops are settled. */
bool region_tells_gangs_apart(const ComputeRegion *region, ReductionList reductions);
/* Memory or a jump would have to reach from one kernel to the next, outside the loops that may be parallel.
 */
bool ties_kernels_together(Stmt *stmt);
/* NULL if the region can be split into kernels, else how it runs as one. `reductions` are the construct's. */
KernelGangs *region_gangs(ComputeRegion *region, ReductionList reductions);
/* Makes the block `body` work on copies of these scalars, and combine them with the originals at its end. */
void reduce_through_own_copies(Unit *unit, Stmt *body, ReductionList reductions);

/* ---- split.c */

/* Host code that runs the body as a series of kernels. */
Stmt *split_region(ComputeRegion *region);

/* ---- outline.c */

/* Makes a kernel of `piece`, and returns the host code that launches it. `gangs` may be NULL. */
Stmt *outline_kernel(ComputeRegion *region, Stmt *piece, const KernelGangs *gangs);

#endif
