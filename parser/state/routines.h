/* The functions that `routine` directives apply to. */
#ifndef PARSER_STATE_ROUTINES_H
#define PARSER_STATE_ROUTINES_H

#include "parser/state/context.h"

void attach_routine(Directive *routine, Symbol *function);
/* Tells a `routine` without a name what was declared next; NULL for nothing. */
void apply_waiting_routine(Parser *parser, Symbol *declared);

#endif
