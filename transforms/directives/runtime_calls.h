/* A directive's clauses as the calls that describe it to the runtime (acc2cuda/abi.h). */
#ifndef DIRECTIVES_RUNTIME_CALLS_H
#define DIRECTIVES_RUNTIME_CALLS_H

#include "ast/unit.h"
#include "transforms/analysis/memory/pointer_use.h"

/* A new `acc2cuda_region *region`. */
Symbol *region_variable(void);
/* Appends the definition of `region`, then the calls for if, self, async, wait and every data clause. Other
 * clauses, deviceptr among them, are the caller's. The directive is left as it was. */
void region_describe(Unit *unit, Symbol *function, const Directive *directive, Symbol *region, StmtList *out);
/* Appends the calls for one variable or section, which is copied. `action` names the action first, then any
 * flags: "ACC2CUDA_COPY | ACC2CUDA_IMPLICIT". A bare pointer stands for itself, or with ACC2CUDA_UNBOUNDED
 * for the present data that it leads to. Constant data is not copied back. */
void region_map(Unit *unit, Symbol *region, const char *action, Expr *variable, StmtList *out);
/* `flags`, which may be NULL, and those that say which way the pointer is followed. */
const char *reach_flags(const PointerUse *use, const char *flags);
/* The call that says how a pointer is about to be used. `first` and `count` are NULL where they are not
 * known. */
Stmt *region_follow(Symbol *region, const char *flags, const char *name, Expr *pointer, Expr *first,
                    Expr *count);

/* A variable or section as base[first:count]; the last two are longs. A section of a true array of arrays
 * gives the whole rows that it touches. Returns NULL, or why it is no such span. */
const char *section_span(Expr *variable, Expr **base, Expr **first, Expr **count);

#endif
