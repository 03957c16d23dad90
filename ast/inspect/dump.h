/* The tree as an indented outline, for --dump-after. */
#ifndef AST_DUMP_H
#define AST_DUMP_H

#include "ast/unit.h"

/* Leaves out what the system headers declare. */
void dump_unit(const Unit *unit, FILE *stream);

/* One statement, which may be NULL, indented by `depth` levels. */
void dump_tree(const Stmt *stmt, int depth, FILE *stream);

#endif
