/* The variables and sections that clauses name. */
#ifndef DIRECTIVES_SECTIONS_H
#define DIRECTIVES_SECTIONS_H

#include "ast/directive.h"

/* The lvalue under all the ranges: s.p for s.p[0:n][0:m]. */
Expr *section_array(Expr *variable);
/* The ranges, slowest first; none for a plain variable. */
ExprList section_ranges(Expr *variable);
/* A long: the elements of an array, or those that an array parameter was declared with. NULL if unknown. */
Expr *declared_length(const Expr *array);
/* x[1], which code that came from Fortran writes for any length. The parameter may be NULL. */
bool is_declared_with_one_element(const Symbol *parameter);
/* x[], or the older x[0]. */
bool member_is_flexible(const Member *member);
/* Longs, with what the user left out filled in. The count is NULL if nothing gives it. */
Expr *range_first(const Expr *range);
Expr *range_count(const Expr *range);

/* Whether it puts data on the device, finds it there, or takes it off. */
bool clause_is_data(ClauseKind kind);
/* Whether one of the directive's data, private or reduction clauses names all or part of the variable. */
bool directive_names_variable(const Directive *directive, const Symbol *variable);
/* Appends a clause, at the directive's place. */
Clause *directive_add_clause(Directive *directive, ClauseKind kind, ExprList arguments);
/* A directive without clauses that has the place, name and text of `origin`. */
Directive *directive_derived(const Directive *origin, DirectiveKind kind);
Stmt *stmt_directive(Directive *directive, Stmt *body);

/* Makes inferred bounds of the pointer read the device's copy of the values that may be present:
 * a[0:count[1]] becomes a[0:current_bound(region, a, count[1])]. */
void read_current_bounds(Expr **bounds, Symbol *region, Symbol *pointer,
                         bool (*may_be_present)(Expr *, void *), void *context);
bool section_has_current_bounds(Expr *section);
/* A copy without those calls. */
Expr *section_as_written(const Expr *variable);

bool clause_allocates(const Directive *directive, ClauseKind kind);

/* An element is a section of one, so that the pointer that it is reached through finds it on the device. */
Expr *element_as_section(Expr *variable);

/* A variable or section as base[first:count]; the last two are longs. A section of a true array of arrays
 * gives the whole rows that it touches. Returns NULL, or why it is no such span. */
const char *section_span(Expr *variable, Expr **base, Expr **first, Expr **count);

#endif
