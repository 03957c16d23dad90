/* The linker's work, on trees. */
#ifndef PARSER_MERGE_EXTERNALS_H
#define PARSER_MERGE_EXTERNALS_H

#include "parser/merge/census.h"
#include "parser/merge/identities.h"

/* Identifies the files' symbols for each external variable and function, or says why it cannot. */
void unify_externals(Unit *unit, CensusList files, Identities *identities);

#endif
