/* Gives all links one system of coordinates, in which each writes only its own cell. A link that writes a
 * known field takes its place from that, and one that only reads some, from the middle of its reads. */
#include <stdlib.h>

#include "transforms/schedules/chain/chain.h"

/* Links whose middles are further apart than this many cells do not work on one grid. */
enum { NEAR = 64 };

static int64_t rounded_quotient(int64_t dividend, int64_t divisor)
{
    int64_t shifted = dividend + divisor / 2;
    return shifted / divisor - (shifted % divisor < 0);
}

static bool is_flat(const Chain *chain, const Link *link)
{
    return link->stage->peeled.count < chain->rank;
}

static int component_of(const Port *port)
{
    int64_t cell = port->slopes[ACC2CUDA_X];
    return (int)((guessed_offset(port->address) % cell + cell) % cell / type_size(port->variable->type));
}

static int64_t cell_address(const Port *port)
{
    return port->address - component_of(port) * type_size(port->variable->type);
}

/* Where the port lies in the field, seen from that cell. Returns whether it is there at all. */
static bool locate(const Chain *chain, const Link *link, const Port *port, const ChainField *field,
                   const int64_t *from, int64_t *distance)
{
    if (guessed_array(port->address) != guessed_array(field->origin) ||
        port->variable->type->kind != field->type->kind)
        return false;
    int64_t rest = cell_address(port) - field->origin;
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        if (port->slopes[axis] != field->steps[axis] && (axis == ACC2CUDA_X || !is_flat(chain, link)))
            return false;
        rest -= from[axis] * field->steps[axis];
    }
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        distance[axis] = field->steps[axis] ? rounded_quotient(rest, field->steps[axis]) : 0;
        rest -= distance[axis] * field->steps[axis];
    }
    /* The next component of q[v][y][x] starts a whole grid further on. */
    int slowest = chain->rank == 1 ? ACC2CUDA_X : ACC2CUDA_Z;
    return rest == 0 && llabs(distance[slowest]) <= NEAR &&
           llabs(distance[slowest]) <= chain->extents[slowest] / 2 + 1 &&
           (is_flat(chain, link) ||
            (llabs(distance[ACC2CUDA_Y]) <= NEAR && llabs(distance[ACC2CUDA_X]) <= NEAR));
}

static ChainField *field_of(const Chain *chain, const Link *link, const Port *port, const int64_t *from,
                            int64_t *distance)
{
    list_each (field, chain->fields)
        if (locate(chain, link, port, field, from, distance))
            return field;
    return NULL;
}

/* The nearest and the furthest of some distances. */
typedef struct {
    int64_t low[ACC2CUDA_AXES], high[ACC2CUDA_AXES];
    int count;
} Spread;

static void spread_over(Spread *spread, const int64_t *distance)
{
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        if (!spread->count || distance[axis] < spread->low[axis])
            spread->low[axis] = distance[axis];
        if (!spread->count || distance[axis] > spread->high[axis])
            spread->high[axis] = distance[axis];
    }
    spread->count++;
}

/* The least move that puts a cell within the spread. */
static int64_t move_into(const Spread *spread, int axis)
{
    return spread->low[axis] > 0 ? spread->low[axis] : spread->high[axis] < 0 ? spread->high[axis] : 0;
}

/* ---- Links */

/* How its writes, or all its ports, lie in the fields that are known. */
static Spread spread_of(const Chain *chain, Link *link, bool takes_reads)
{
    Spread spread = {0};
    int64_t distance[ACC2CUDA_AXES];
    list_each (port, link->ports) {
        if ((!takes_reads && !port->is_written) || !field_of(chain, link, port, link->centre, distance))
            continue;
        /* The middle of one loop may be at the end of a row, so its other ports are seen from the first. */
        for (int axis = 0; is_flat(chain, link) && !spread.count && axis < ACC2CUDA_AXES; axis++) {
            link->centre[axis] += distance[axis];
            distance[axis] = 0;
        }
        spread_over(&spread, distance);
    }
    return spread;
}

/* A flat link's new field is laid out like one of its others. */
static void add_field(Chain *chain, const Link *link, const Port *port, const ChainField *model)
{
    ChainField *field = NEW(ChainField);
    int64_t cell = port->slopes[ACC2CUDA_X];
    *field = (ChainField){.type = port->variable->type,
                          .components = (int)(cell / type_size(port->variable->type)),
                          .origin = cell_address(port)};
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        field->steps[axis] =
            model ? model->steps[axis] / model->steps[ACC2CUDA_X] * cell : port->slopes[axis];
        field->origin -= link->centre[axis] * field->steps[axis];
    }
    list_add(&chain->fields, field);
}

static void add_fields(Chain *chain, const Link *link, bool takes_reads)
{
    const ChainField *model = NULL;
    int64_t distance[ACC2CUDA_AXES];
    for (int i = 0; is_flat(chain, link) && !model && i < link->ports.count; i++)
        model = field_of(chain, link, link->ports.items[i], link->centre, distance);
    list_each (port, link->ports) {
        if ((!takes_reads && !port->is_written) || chain->fields.count > ACC2CUDA_CHAIN_FIELDS ||
            field_of(chain, link, port, link->centre, distance))
            continue;
        add_field(chain, link, port, model);
        Spread spread = {0};
        list_each (other, link->ports)
            if (locate(chain, link, other, list_last(chain->fields), link->centre, distance))
                spread_over(&spread, distance);
        for (int axis = 0; !port->is_written && axis < ACC2CUDA_AXES; axis++)
            list_last(chain->fields)->origin +=
                (spread.low[axis] + spread.high[axis]) / 2 * list_last(chain->fields)->steps[axis];
    }
}

typedef enum { BY_WRITE, BY_READ, BY_INDICES, BY_INPUT, PLACINGS } Placing;

static bool place_link(Chain *chain, Link *link, Placing placing)
{
    Spread spread = spread_of(chain, link, placing != BY_WRITE);
    if (!spread.count && (placing != BY_INDICES || is_flat(chain, link)))
        return false;
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++)
        link->centre[axis] += move_into(&spread, axis);
    add_fields(chain, link, false);
    return true;
}

static bool place_next(Chain *chain, LinkList *placed)
{
    for (Placing placing = BY_WRITE; placing < PLACINGS; placing++) {
        for (int i = 0; placing == BY_INPUT && i < placed->count; i++)
            add_fields(chain, placed->items[i], true);
        list_each (link, chain->links) {
            if (link->stage->sweeps && !list_has(*placed, link) && place_link(chain, link, placing)) {
                list_add(placed, link);
                return true;
            }
        }
    }
    return false;
}

/* A stage is read at its first launch, and another may have other strides. */
static bool is_on_grid(const Link *link, const Port *port)
{
    int64_t cell = port->slopes[ACC2CUDA_X], size = type_size(port->variable->type);
    for (int loop = 0; loop < link->stage->peeled.count; loop++)
        if (port->slopes[axis_of_loop(link->stage, loop)] <= 0)
            return false;
    return cell % size == 0 && cell / size <= MOST_COMPONENTS;
}

static const char *measure_grid(Chain *chain)
{
    const Link *nest = chain->links.items[0];
    list_each (link, chain->links)
        list_each (port, link->ports)
            if (!is_on_grid(link, port))
                return string_format("line %d does not go through '%s' cell by cell", link->location.line,
                                     port->array);
    list_each (link, chain->links)
        if (link->stage->sweeps &&
            (!nest->stage->sweeps || link->stage->peeled.count > nest->stage->peeled.count))
            nest = link;

    chain->rank = nest->stage->peeled.count;
    chain->extents[ACC2CUDA_Z] = chain->extents[ACC2CUDA_Y] = 1;
    for (int loop = 0; loop < chain->rank; loop++)
        chain->extents[axis_of_loop(nest->stage, loop)] = nest->scene.counts[loop];
    int64_t cells = scene_cells(&nest->scene);
    list_each (link, chain->links) {
        bool is_alike = link->stage->peeled.count == 1 && scene_cells(&link->scene) < 2 * cells &&
                        2 * scene_cells(&link->scene) > cells;
        for (int loop = 0; link->stage->peeled.count == chain->rank && loop < chain->rank; loop++) {
            int axis = axis_of_loop(link->stage, loop);
            is_alike =
                (loop == 0 || is_alike) && llabs(link->scene.counts[loop] - chain->extents[axis]) <= NEAR;
            link->centre[axis] = link->scene.middles[loop];
        }
        for (int loop = 0; is_flat(chain, link) && loop < chain->rank; loop++)
            link->centre[axis_of_loop(nest->stage, loop)] = nest->scene.middles[loop];
        if (link->stage->sweeps && !is_alike)
            return string_format("the loops at lines %d and %d differ in size", nest->location.line,
                                 link->location.line);
    }
    return NULL;
}

/* ---- Ports */

static const char *place_port(const Chain *chain, const Link *link, Port *port)
{
    int64_t distance[ACC2CUDA_AXES];
    port->field = field_of(chain, link, port, link->centre, distance);
    port->component = component_of(port);
    bool is_near = port->field != NULL;
    for (int axis = 0; is_near && axis < ACC2CUDA_AXES; axis++) {
        is_near = llabs(distance[axis]) <= (port->is_written ? 0 : ACC2CUDA_CHAIN_REACH);
        port->offset[axis] = (int)distance[axis];
    }
    if (!is_near)
        return string_format("line %d touches '%s' too far from its own cell", link->location.line,
                             port->array);
    port->field->is_stored |= port->is_written;
    port->field->name = port->field->name ? port->field->name : port->array;
    return NULL;
}

static bool depends_on_order(const Link *link)
{
    list_each (written, link->ports)
        list_each (port, link->ports)
            if (written->is_written && port->field == written->field &&
                (port->offset[ACC2CUDA_Z] || port->offset[ACC2CUDA_Y] || port->offset[ACC2CUDA_X]))
                return true;
    return false;
}

static bool share_cells(const Chain *chain, const ChainField *a, const ChainField *b)
{
    int slowest = chain->rank == 1 ? ACC2CUDA_X : ACC2CUDA_Z;
    return guessed_array(a->origin) == guessed_array(b->origin) &&
           llabs(a->origin - b->origin) / a->steps[slowest] < chain->extents[slowest] / 2;
}

const char *chain_find_fields(Chain *chain)
{
    const char *why_not = measure_grid(chain);
    LinkList placed = {0};
    while (!why_not && place_next(chain, &placed)) {
    }
    if (!why_not && chain->fields.count > ACC2CUDA_CHAIN_FIELDS)
        why_not = "they use too many arrays";
    list_each (link, chain->links) {
        if (!why_not && link->stage->sweeps && !list_has(placed, link))
            why_not = string_format("line %d shares no array with the others", link->location.line);
        list_each (port, link->ports)
            why_not = why_not ? why_not : place_port(chain, link, port);
        if (!why_not && link->stage->peeled.is_ordered && depends_on_order(link))
            why_not = string_format("the iterations of line %d depend on each other", link->location.line);
    }
    list_each (field, chain->fields) {
        /* Whole cells are stored, and a _Bool does not keep the value of another byte. */
        if (!why_not && field->is_stored && field->components > 1 && field->type->kind == TYPE_BOOL)
            why_not = string_format("the cells of '%s' hold a _Bool among other bytes", field->name);
        list_each (other, chain->fields)
            if (!why_not && field != other && field->is_stored && share_cells(chain, field, other))
                why_not = string_format("'%s' is used with several layouts or types", field->name);
    }
    return why_not;
}
