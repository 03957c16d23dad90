/* Compound literals that parallel loops can reach. */
#ifndef LOOPS_LITERALS_H
#define LOOPS_LITERALS_H

#include "ast/tree.h"

/* For the body of a region or a routine. */
void name_compound_literals(Stmt *body);

#endif
