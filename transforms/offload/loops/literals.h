/* Compound literals that parallel loops can reach. */
#ifndef LOOPS_LITERALS_H
#define LOOPS_LITERALS_H

#include "ast/tree.h"

/* For the body of a region or a routine, and again for code in which more loops have become parallel. */
void name_compound_literals(Stmt *body);

#endif
