/* What one file declares and uses, as far as it may concern another. */
#ifndef PARSER_MERGE_CENSUS_H
#define PARSER_MERGE_CENSUS_H

#include "ast/unit.h"

typedef struct {
    Unit *file;
    SymbolSet linked;    /* those with linkage, whether declared or only called */
    SymbolSet used;      /* those of them that an expression names */
    SymbolSet offloaded; /* and those that a clause or a compute region names */
    StringList spelled;  /* text that may name a symbol by its spelling: assembly, and aliases' targets */
    StmtList pragmas;    /* those that stay text */
    LIST(Tag *) tags;    /* those that it defines */
} Census;
typedef LIST(Census *) CensusList;

Census *take_census(Unit *file);

#endif
