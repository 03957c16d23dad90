/* The few names that bind by their spelling, and so could find another file's symbol once files are merged.
 */
#ifndef PARSER_MERGE_SPELLINGS_H
#define PARSER_MERGE_SPELLINGS_H

#include "parser/merge/census.h"
#include "parser/merge/identities.h"

/* Gives a clashing static another assembler name where nothing could tell, and refuses the other clashes. */
void separate_spellings(Unit *unit, CensusList files, const Identities *identities);

#endif
