/* The front end: from a C file to a typed tree. Faults go to the unit's diagnostics; after an error the tree
 * is not fit for any pass. */
#ifndef PARSER_PARSER_H
#define PARSER_PARSER_H

#include "ast/unit.h"

/* Preprocesses options.input with options.preprocessor, and fills in `root` and `has_directives`.
 * In a unit of several files, it does so for each that is not parsed yet. */
void parse_unit(Unit *unit);
/* The same for text that needs no preprocessor. It may hold line markers, and pragmas without macros. */
void parse_text(Unit *unit, const char *preprocessed, size_t length);
/* The preprocessor's output as Unit.preprocessed needs it; NULL if a pragma's macros cannot be expanded. */
const char *self_contained_text(const Options *options, Text preprocessed);

#endif
