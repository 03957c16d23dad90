/* Jumps across the edge of a statement. */
#ifndef SYNTAX_JUMPS_H
#define SYNTAX_JUMPS_H

#include "ast/tree.h"

/* Each return, break, continue and goto that leaves it. */
StmtList jumps_out_of(Stmt *stmt);
/* Each goto of the function that enters it, each case label of a switch around it, and each label whose
 * address is taken. */
StmtList jumps_into(Stmt *stmt, Symbol *function);
/* A computed goto or an `asm goto`, which leaves a scope without running its cleanups and destructors. */
bool jump_skips_cleanups(const Stmt *stmt);
/* "return", "goto", "case" and so on. */
const char *jump_name(const Stmt *jump);

#endif
