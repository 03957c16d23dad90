/* Reductions into memory that no clause names. */
#ifndef REDUCTIONS_HIDDEN_REDUCTIONS_H
#define REDUCTIONS_HIDDEN_REDUCTIONS_H

#include "transforms/analysis/trace/nest.h"

/* Rewrites the loop, of which `nest` describes an equal, and returns a phrase for each thing recognised. */
StringList recognise_hidden_reductions(Stmt *loop, const Nest *nest);

#endif
