/* Each link runs as early as its inputs allow, and each field is loaded as late as its readers do. */
#include "transforms/schedules/chain/chain.h"

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static Version *add_version(Chain *chain, ChainField *field, int component, int lag)
{
    Version *version = NEW(Version);
    *version = (Version){.field = field, .component = component, .lag = lag};
    list_add(&chain->versions, version);
    return field->outputs[component] = version;
}

static Version *latest_version(Chain *chain, ChainField *field, int component)
{
    if (!field->outputs[component]) {
        field->is_loaded = true;
        field->inputs[component] = add_version(chain, field, component, 0);
    }
    return field->outputs[component];
}

static void follow_link(Chain *chain, Link *link)
{
    list_each (port, link->ports) {
        if (!port->is_read)
            continue;
        port->source = latest_version(chain, port->field, port->component);
        link->lag = larger(link->lag, port->source->lag + port->offset[ACC2CUDA_Z]);
    }
    list_each (port, link->ports) {
        if (!port->is_written)
            continue;
        port->result = add_version(chain, port->field, port->component, link->lag);
        port->field->last_writer = link;
    }
}

static void delay_load(const Chain *chain, ChainField *field)
{
    int latest = INT32_MAX, last_made = 0;
    list_each (link, chain->links) {
        list_each (port, link->ports) {
            if (port->field == field && port->source && port->source == field->inputs[port->component] &&
                link->lag - port->offset[ACC2CUDA_Z] < latest)
                latest = link->lag - port->offset[ACC2CUDA_Z];
            if (port->field == field && port->result)
                last_made = larger(last_made, link->lag);
        }
    }
    field->load_lag = latest == INT32_MAX ? last_made : latest;
    field->store_lag = last_made;
    for (int component = 0; component < field->components; component++)
        if (field->inputs[component])
            field->inputs[component]->lag = field->load_lag;
}

static void need_age(Version *version, int age)
{
    version->planes = larger(version->planes, age + 1);
}

void chain_find_versions(Chain *chain)
{
    list_each (link, chain->links)
        follow_link(chain, link);
    list_each (field, chain->fields) {
        /* Whole cells are stored. */
        for (int component = 0; field->is_stored && component < field->components; component++)
            latest_version(chain, field, component);
        delay_load(chain, field);
        if (field->is_loaded)
            chain->lag = larger(chain->lag, field->store_lag - field->load_lag);
    }
    list_each (link, chain->links) {
        chain->trail = larger(chain->trail, link->lag);
        list_each (port, link->ports)
            if (port->source)
                need_age(port->source, port_age(link, port));
    }
    /* What a round leaves of a loaded field is what the next one finds. */
    list_each (field, chain->fields) {
        if (field->is_loaded)
            field->store_lag = field->load_lag + chain->lag;
        if (field->is_stored)
            chain->trail = larger(chain->trail, field->store_lag);
        for (int component = 0; component < field->components; component++)
            if (field->outputs[component])
                need_age(field->outputs[component], field->store_lag - field->outputs[component]->lag);
    }
}

/* ---- Halos */

static void spoil(int *low, int *high, const Version *source, const int *offset)
{
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        low[axis] = larger(low[axis], source->halo_low[axis] - offset[axis]);
        high[axis] = larger(high[axis], source->halo_high[axis] + offset[axis]);
    }
}

void chain_grow_halos(Chain *chain, ChainTiling *tiling)
{
    static const int own_cell[ACC2CUDA_AXES];
    list_each (field, chain->fields)
        for (int component = 0; component < field->components; component++)
            if (field->inputs[component])
                spoil(field->inputs[component]->halo_low, field->inputs[component]->halo_high,
                      field->outputs[component], own_cell);
    list_each (link, chain->links) {
        Version made = {0};
        list_each (port, link->ports)
            if (port->source)
                spoil(made.halo_low, made.halo_high, port->source, port->offset);
        list_each (port, link->ports)
            if (port->result)
                spoil(port->result->halo_low, port->result->halo_high, &made, own_cell);
        spoil(tiling->halo_low, tiling->halo_high, &made, own_cell);
    }
}
