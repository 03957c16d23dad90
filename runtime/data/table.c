/* Remembers pointer tables that are present, and whether their rows lie evenly on the device. */
#include "runtime/data/data.h"
#include "runtime/heap/heap.h"
#include "runtime/queue/pool.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { MOST_VIEW_RANK = 4 };

static bool is_current(const Device *device, const Table *table)
{
    return table->epoch == device->pointer_epoch;
}

Table *a2c_find_table(Device *device, const Section *section, bool exact)
{
    Range named = a2c_section_span(section).range;
    const Mapping *mapping = a2c_containing(device, named);
    for (const Entry *entry = mapping ? a2c_index_find(&device->tables, section->base, mapping) : NULL; entry;
         entry = entry->next) {
        Table *table = entry->item;
        if (a2c_section_contains(&table->section, section) && is_current(device, table) &&
            (!exact || a2c_section_contains(section, &table->section)) &&
            memcmp(table->first_level + (named.start - table->spans.items[0].range.start), named.start,
                   range_bytes(named)) == 0)
            return table;
    }
    return NULL;
}

/* ---- Views */

/* A view speaks for every mapped pointer, so the table must name all that its pointers' mappings hold. */
static bool names_all_pointers(Table *table)
{
    size_t named = 0;
    size_t mapped = 0;
    static const Clause counted;
    table->oldest_serial = UINT64_MAX;
    vector_each (span, &table->spans) {
        if (!span->pointers)
            break;
        named += range_bytes(span->range);
        mapped += span->mapping->stamp == &counted ? 0 : range_bytes(span->mapping->host);
        span->mapping->stamp = &counted;
        if (span->mapping->serial < table->oldest_serial)
            table->oldest_serial = span->mapping->serial;
    }
    vector_each (span, &table->spans)
        span->mapping->stamp = NULL;
    return named == mapped && named == table->links.count * sizeof(char *);
}

static char *row_address(Device *device, const Link *link)
{
    return device_address(a2c_containing(device, range_at(link->start, 1)), link->target);
}

/* The distances between rows, planes and so on, each a multiple of the next, that keep the rows apart. */
static bool find_strides(Device *device, const Section *section, const Link *rows, ptrdiff_t *strides)
{
    int last = section->rank - 1;
    size_t step = 1;
    strides[last] = (ptrdiff_t)section->dimensions[last].size;
    for (int i = last - 1; i >= 0; i--) {
        ptrdiff_t least = strides[i + 1] * section->dimensions[i + 1].count;
        bool several = section->dimensions[i].count > 1;
        strides[i] = several ? row_address(device, rows + step) - row_address(device, rows) : least;
        if (strides[i] < least || strides[i] % strides[i + 1] != 0)
            return false;
        step *= (size_t)section->dimensions[i].count;
    }
    return true;
}

/* Where the strides put a row, from the origin. Rows are numbered in order of their subscripts. */
static ptrdiff_t row_offset(const Section *section, const ptrdiff_t *strides, size_t row)
{
    ptrdiff_t offset = 0;
    for (int i = section->rank - 2; i >= 0; i--) {
        const Dimension *dimension = &section->dimensions[i];
        offset += (dimension->first + (ptrdiff_t)row % dimension->count) * strides[i];
        row /= (size_t)dimension->count;
    }
    return offset;
}

static bool has_shared_row(const Table *table)
{
    vector_each (link, &table->links)
        if (a2c_heap_holds(link->start))
            return true;
    return false;
}

static bool find_view(Device *device, Table *table)
{
    const Section *section = &table->section;
    size_t row_count = 1;
    for (int i = 1; i < section->rank; i++) {
        if (!section->dimensions[i].through_pointer)
            return false;
        row_count *= (size_t)section->dimensions[i - 1].count;
    }
    if (section->rank > MOST_VIEW_RANK || (a2c_heap_exists() && has_shared_row(table)) ||
        !names_all_pointers(table))
        return false;
    const Link *rows = table->links.items + table->links.count - row_count;
    ptrdiff_t strides[MOST_VIEW_RANK] = {0};
    if (!find_strides(device, section, rows, strides))
        return false;
    char *origin = row_address(device, rows) - row_offset(section, strides, 0);
    for (size_t row = 1; row < row_count; row++)
        if (row_address(device, rows + row) != origin + row_offset(section, strides, row))
            return false;
    table->view.origin = origin;
    for (int i = 1; i < section->rank; i++)
        table->view.extent[i - 1] = strides[i - 1] / strides[i];
    return true;
}

int acc2cuda_view_table(Region *region, const volatile void *device_table, int rank, size_t size,
                        acc2cuda_table_view *view)
{
    Device *device = region->device;
    if (!device)
        return 0;
    lock_device(device);
    const Table *table = NULL;
    for (const Entry *entry = a2c_index_find(&device->table_views, device_table, NULL); entry && !table;
         entry = entry->next) {
        const Table *known = entry->item;
        if (is_current(device, known) && known->oldest_serial > device->distrusted_serial &&
            known->section.rank == rank && known->section.dimensions[rank - 1].size == size)
            table = known;
    }
    if (table)
        *view = table->view;
    unlock_device(device);
    return table != NULL;
}

void acc2cuda_distrust_tables(Region *region)
{
    if (!region->device)
        return;
    region->stores_pointers = true;
    lock_device(region->device);
    region->device->distrusted_serial = region->device->last_serial;
    unlock_device(region->device);
}

void acc2cuda_distrust_table_at(Region *region, const volatile void *device)
{
    if (!region->device)
        return;
    lock_device(region->device);
    const Block *block = region->device->tables.buckets ? a2c_pool_find(region->device, device) : NULL;
    if (block && block->holds_pointers)
        acc2cuda_distrust_tables(region);
    unlock_device(region->device);
}

/* ---- Lifetime */

static void enrol(Device *device, Table *table)
{
    const char *base = table->section.base;
    const Mapping *first = table->spans.items[0].mapping;
    a2c_index_add(&device->tables, base, first, &table->by_mapping, table);
    a2c_index_add(&device->tables, base, NULL, &table->by_base, table);
    if (table->regular)
        a2c_index_add(&device->table_views, device_address(first, base), NULL, &table->by_device, table);
    TableUse *use = table->uses = a2c_allocate(table->spans.count * sizeof *use);
    vector_each (span, &table->spans) {
        use->table = table;
        DL_PREPEND(span->mapping->table_uses, use);
        use++;
    }
}

static void dissolve(Device *device, Table *table)
{
    a2c_index_remove(&device->tables, &table->by_mapping);
    a2c_index_remove(&device->tables, &table->by_base);
    a2c_index_remove(&device->table_views, &table->by_device);
    TableUse *use = table->uses;
    vector_each (span, &table->spans) {
        DL_DELETE(span->mapping->table_uses, use);
        use++;
    }
    *vector_add(&device->dissolved_tables) = table;
}

Table *a2c_add_table(Region *region, const Section *section, const Span *spans, size_t span_count,
                     const Link *links, size_t link_count)
{
    Device *device = region->device;
    a2c_attach_links(region, links, link_count);
    /* Sections that keep changing must not pile up. */
    for (const Entry *entry = a2c_index_find(&device->tables, section->base, spans->mapping); entry;) {
        Table *old = entry->item;
        entry = entry->next;
        if (old->users == 0 && !(old->regular && is_current(device, old)))
            dissolve(device, old);
    }
    a2c_sweep_tables(region);

    Table *table = a2c_allocate(sizeof *table);
    table->section = *section;
    table->spans = (Spans){a2c_duplicate(spans, span_count * sizeof *spans), span_count, span_count};
    table->links = (Links){a2c_duplicate(links, link_count * sizeof *links), link_count, link_count};
    table->first_level = a2c_duplicate(spans->range.start, range_bytes(spans->range));
    table->epoch = device->pointer_epoch;
    table->regular = find_view(device, table);
    enrol(device, table);
    return table;
}

static void set_owning(Table *table, bool owning)
{
    table->owning = owning;
    vector_each (span, &table->spans)
        span->mapping->structured += owning ? 1 : -1;
}

void a2c_own_table_if_needed(Table *table)
{
    vector_each (span, &table->spans)
        if (!table->owning && is_unreferenced(span->mapping))
            set_owning(table, true);
}

bool a2c_leave_table(Table *table)
{
    if (--table->users > 0 || !table->owning)
        return false;
    set_owning(table, false);
    return true;
}

void a2c_orphan_tables(Device *device, Mapping *mapping)
{
    for (const TableUse *use = mapping->table_uses; use; use = use->next)
        if (use->table->users > 0 && !use->table->owning)
            set_owning(use->table, true);
    while (mapping->table_uses && is_unreferenced(mapping))
        dissolve(device, mapping->table_uses->table);
}

void a2c_sweep_tables(Region *region)
{
    Device *device = region->device;
    while (device->dissolved_tables.count > 0) {
        Table *table = device->dissolved_tables.items[--device->dissolved_tables.count];
        a2c_detach_links(region, table->links.items, table->links.count, false);
        free(table->spans.items);
        free(table->links.items);
        free(table->first_level);
        free(table->uses);
        free(table);
    }
}

bool a2c_expand_to_find(Region *region, Clause *clause)
{
    if ((clause->flags & ACC2CUDA_UNBOUNDED) && !a2c_adopt_table(region, clause))
        return a2c_add_spans_of_pointer(region, clause) || a2c_take_as_shared(region, clause, false) ||
               is_stray(region->device, clause->section.base);
    if (!a2c_section_is_empty(&clause->section))
        a2c_expand_unshared(region, clause, false);
    return true;
}
