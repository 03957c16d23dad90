/* The variables' values. Paths share their older bindings, so that keeping one costs a pointer. One map
 * serves them all, and is moved from path to path by the bindings in which they differ. */
#include "transforms/analysis/trace/trace.h"

static int depth_of(const Binding *binding)
{
    return binding ? binding->depth : -1;
}

static void move_map(Trace *trace, const Binding *newest)
{
    while (trace->indexed != newest && depth_of(trace->indexed) >= depth_of(newest)) {
        map_put(&trace->current, trace->indexed->variable, (void *)trace->indexed->hidden);
        trace->indexed = trace->indexed->older;
    }
    if (trace->indexed == newest)
        return;
    move_map(trace, newest->older);
    map_put(&trace->current, newest->variable, (void *)newest);
    trace->indexed = newest;
}

const Binding *binding_of(Trace *trace, const Symbol *variable)
{
    move_map(trace, trace->path.bindings);
    return map_get(&trace->current, variable);
}

void bind(Trace *trace, const Symbol *variable, Value value)
{
    const Binding *older = trace->path.bindings;
    Binding *binding = NEW(Binding);
    value.address.is_loose |= value.address.steps.count - address_last_row(&value.address) > 1;
    *binding = (Binding){variable, value, older, binding_of(trace, variable), depth_of(older) + 1};
    trace->path.bindings = binding;
}
