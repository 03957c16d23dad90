/* What the files behind scan_find share. Each `const char *` result is NULL, or why the loop is no scan. */
#ifndef SCANS_PARTS_H
#define SCANS_PARTS_H

#include "transforms/offload/scans/scan.h"

/* Of those that a loop changes. It keeps the running values within shared memory. */
enum { MOST_VARIABLES = 12 };

/* scan.c */
/* Adds a copy to the scan's condition. */
void scan_require(Scan *scan, const Expr *condition);
bool type_is_plain_number(const Type *type);

/* cells.c: lets variables stand for the single numbers in memory that the loop changes, and fills in their
 * homes. */
void keep_cells_in_variables(Scan *scan, const Nest *nest, Stmt *innermost);

/* in_place.c: fills in scan->held, but for the counters. The loop declares the variables, around the body. */
void hold_own_elements(Scan *scan, Stmt *loop);

/* statements.c: afterwards the body has only blocks, `if`, loops, `break`, `continue`, declarations with pure
 * values, and statements that change one place by pure operands. A `for` may have those in its header. */
const char *bring_to_plain_statements(Stmt **body);
/* The variable that such a statement or expression sets, whole or in part; else NULL. */
Symbol *variable_changed_by(const Expr *expr);

/* recurrences.c: lets a variable stand for each element that is stored and then loaded again. Those that
 * carry it to the next iteration are added to scan->running, with only their addresses. */
void carry_elements_in_variables(Scan *scan, const Nest *nest, Stmt *innermost);

/* choices.c: takes the variables of each `if (x > best) { best = x; ... }` out of `carried`. Adds to
 * `guessed` what a thread may then evaluate where the serial loop would not. */
void find_best_choices(Scan *scan, Stmt *loop, SymbolList *carried, ExprList *guessed);
/* Makes the body note the iterations that it chooses. */
const char *note_chosen_iterations(Scan *scan);

/* slice.c: the statements of `body` that the variables depend on. They share its expressions. */
Stmt *slice_for(Stmt *body, SymbolList variables);
/* Whether the slice, which stores nothing, loads what the body would. `nest` holds the body. */
bool slice_sees_same_memory(Stmt *slice, Stmt *body, const Nest *nest, const NestLoop *innermost);

/* appends.c: where the counter gives each iteration elements of its own, as in `out[k] = x; k++;`, puts a
 * variable of the body in their place. Returns the most elements that a block of statements passes, or 0 if
 * it replaces nothing. Completes those of scan->held that this counter runs through. */
int64_t hide_appended_elements(Scan *scan, Stmt *loop, Stmt **body, const Running *counter);

#endif
