/* Several files as one unit. */
#ifndef PARSER_MERGE_MERGE_H
#define PARSER_MERGE_MERGE_H

#include "ast/unit.h"

/* A unit that is to be made of these, which then report to it. They must agree in their options. */
Unit *unit_of_files(UnitList files, FILE *diagnostic_stream);
/* Joins the trees of `files` in `root`, with one Symbol for each external and one Tag for each type that they
 * share. What cannot be joined without a change of meaning is an error. Does nothing to a single file. */
void merge_files(Unit *unit);

#endif
