/* Ties a `routine` directive to its function, which may be the next thing declared. */
#include "parser/state/routines.h"

void attach_routine(Directive *routine, Symbol *function)
{
    routine->routine = function;
    if (!function->offload)
        function->offload = routine;
}

void apply_waiting_routine(Parser *parser, Symbol *declared)
{
    Directive *routine = parser->waiting_routine;
    parser->waiting_routine = NULL;
    if (routine && declared && declared->kind == SYMBOL_FUNCTION)
        attach_routine(routine, declared);
    else if (routine && !(declared && declared->type->kind == TYPE_ERROR))
        fault(parser, routine->location,
              "a 'routine' without a name must stand just before a function's declaration or definition");
}
