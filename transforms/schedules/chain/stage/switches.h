/* A switch whose cases do not fall through, as a chain of `if`s. */
#ifndef STAGE_SWITCHES_H
#define STAGE_SWITCHES_H

#include "ast/tree.h"

/* It leaves alone any other. */
void turn_switches_into_ifs(Stmt *code);

#endif
