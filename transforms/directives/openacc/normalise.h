/* The steps of normalise_directives that other files hold or use. */
#ifndef OPENACC_NORMALISE_H
#define OPENACC_NORMALISE_H

#include "ast/unit.h"

/* Keeps the clauses that apply to the target, and drops the rest with the device_type clauses. */
void resolve_device_types(const Unit *unit, Directive *directive);

/* After adopt_openmp, other compilers' pragmas mean nothing in device code, and would hide the shape of a
 * nest. */
void drop_foreign_pragmas(Stmt **body);

/* The `for` that a loop directive with this body applies to, or NULL. */
Stmt *associated_loop(Stmt *body);
/* Replaces the `loop` directives in code of that kind (a compute construct, or DIRECTIVE_ROUTINE for any
 * other) by plans. It does not enter compute constructs. */
void plan_directed_loops(Unit *unit, Stmt **body, DirectiveKind kind);
/* Gives each `for` without a plan that of a plain loop. */
void plan_plain_loops(Stmt **body, DirectiveKind kind);

/* Turns the function pointers of device code into plain values, and calls through them into direct ones. */
void resolve_function_pointers(Unit *unit);

/* Checks how gang, worker and vector nest in the body of a compute construct or a routine. */
void check_levels(Unit *unit, const Directive *owner, Stmt *body);
/* `around` holds the data constructs that enclose it. */
void check_default_none(Unit *unit, const Stmt *compute, StmtList around);
void check_copyouts(Unit *unit, Stmt *construct, StmtList around);
/* Warns of a[n] where a[0:n] seems to be meant, and makes it that where it is sure. */
void settle_elements(Unit *unit, const Symbol *function, Stmt *construct, StmtList around);
bool is_named_once(const Directive *directive, StmtList around, const Symbol *array);
/* The local scalars that a region assigns under `present`, and that no directive brings back. */
SymbolList scalars_left_on_device(Stmt *function_body);
void check_stale_scalars(Unit *unit, const Stmt *compute, StmtList around, SymbolList left_on_device);
/* Gives bounds to the pointers in its data clauses that have none, where any are known. */
void bound_pointers(Unit *unit, Stmt *stmt);
/* Takes the local pointers that still have none out of a construct's clauses. Kernels get their own copy of
 * such a pointer, and each region may then still work out what to transfer for its target. */
void forget_bare_pointers(Stmt *construct);

#endif
