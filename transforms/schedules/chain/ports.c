/* Taps that were guessed to be one element share a variable. The runtime makes sure of each. */
#include <string.h>

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/schedules/chain/chain.h"
#include "transforms/schedules/stencil/cost.h"

static int port_for(Link *link, Map *known, const Spot *spot)
{
    int64_t slopes[MOST_STAGE_LOOPS] = {0};
    Port port = {.array = spot->pointer->name, .address = scene_address(&link->scene, spot->spelled, slopes)};
    for (int loop = 0; loop < link->stage->peeled.count; loop++)
        port.slopes[axis_of_loop(link->stage, loop)] = slopes[loop];
    for (const Filed *filed = map_filed_under(known, port.address); filed; filed = filed->next) {
        const Port *other = filed->item;
        if (other->address == port.address && other->variable->type->kind == spot->tap->type->kind &&
            memcmp(other->slopes, port.slopes, sizeof port.slopes) == 0)
            return list_index(link->ports, other);
    }
    port.variable = symbol_variable(port.array, spot->tap->type);
    list_add(&link->ports, arena_copy(&port, sizeof port));
    map_file(known, port.address, list_last(link->ports));
    return link->ports.count - 1;
}

void link_find_ports(Link *link)
{
    Map known = {0};
    Substitution substitution = {0};
    scene_enter(&link->scene);
    list_each (spot, link->stage->spots) {
        if (!spot.tap)
            continue;
        list_add(&link->taps, port_for(link, &known, &spot));
        Port *port = link->ports.items[list_last(link->taps)];
        port->is_written |= spot.is_written;
        map_put(&substitution.symbols, spot.tap, port->variable);
    }
    link->body = clone_stmt(link->stage->core, &substitution);
    list_each (port, link->ports)
        port->is_read = !port->is_written || scalar_is_read_first(link->body, port->variable) ||
                        !scalar_is_always_written(link->body, port->variable);
    link->operations = pattern_operations(link->body);
    list_each (port, link->ports)
        link->operations += type_is_integer(port->variable->type);
}
