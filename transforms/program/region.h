/* A compute region: from the user's construct, through a settled body, to host code that launches kernels. */
#ifndef PROGRAM_REGION_H
#define PROGRAM_REGION_H

#include "transforms/analysis/flow/liveness.h"
#include "transforms/analysis/memory/exposure.h"
#include "transforms/program/data_action.h"
#include "transforms/program/kernel.h"

typedef LIST(Directive *) DirectiveList;

/* Answers that take a search of the whole unit, kept by the variable or member asked about. */
typedef struct {
    Exposures *exposures;
    Map is_read_by_a_call, is_put_on_device, is_mapped_in_parts, is_stepped, is_only_passed, is_never_present,
        is_assigned_on_device;
    Map constants;       /* for variable_is_constant */
    bool keeps_sections; /* a data directive makes a section present, which may be part of an array */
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

/* A firstprivate array or struct, as it was when the region began. */
typedef struct {
    Symbol *pointer;
    Expr *base, *first, *bytes;
} Snapshot;
typedef LIST(Snapshot) SnapshotList;

typedef struct ComputeRegion {
    struct Program *program;
    Unit *unit;
    const HostFunction *function;
    Stmt *construct;
    Directive *directive;
    DirectiveList visible; /* the data constructs around it, then its own directive */
    Symbol *handle;

    Stmt *body;                 /* a block: a copy of the construct's, which the passes rewrite */
    SymbolList outer_variables; /* of the construct's own body */
    SymbolList copied_back; /* scalars that are reduced or updated atomically, and so are not firstprivate */
    SymbolList host_counters; /* external variables that the host may count with, since this file maps none */
    SymbolList device_pointers; /* generated variables that hold device addresses */
    SymbolList small_records;   /* generated variables that kernels take by value */
    Map mapped_addresses;       /* generated variables that hold host addresses of mapped data -> that data */
    SymbolList read_whole;      /* small arrays and structs that the host reads for the kernels */
    SymbolList
        read_by_member;  /* structs, and pointers to them, whose members the host reads for the kernels */
    Map member_pointers; /* the variables that hold pointer members that were read so -> those members */
    SymbolSet bounded_pointers; /* those that an implicit clause gives bounds, and that keep their values */
    LIST(Unaliased) unaliased;
    bool gangs_keep_state; /* from one iteration of a gang loop to the next */
    int host_loops;        /* of the region's own loops, how many the host runs around the piece at hand */
    ReductionList gang_results; /* the construct's reductions, where each gang has a copy of its own */
    /* Once it is settled. */
    SnapshotList snapshots;
    const KernelGangs *gangs; /* NULL if it can be split */
    StmtList before, after;   /* host code that both versions need */
    Stmt *host_version;
    DataActionList clauses, implicit_actions;

    /* For the host's cores, if they are a target. */
    Stmt *cores_version;
    bool shares_routines; /* the cores share the loops of the gang routines that it calls */

    /* Once it is split. */
    Stmt *device_version; /* host code, which calls the kernels' launchers */
    KernelList kernels;
    StmtList types; /* the definitions of those that the kernels' parameters need */
} ComputeRegion;
typedef LIST(ComputeRegion *) ComputeRegionList;

/* A new variable for the runtime's handle of a region, or of any other directive. */
Symbol *region_variable(void);

#endif
