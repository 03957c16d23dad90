/* The actions on entry to a region, and of `enter data`.
 *
 * Clauses whose data is present only take a reference. The rest are expanded into spans, which are placed all
 * at once, so that the order of the clauses does not matter. Pointers are attached last. */
#include "runtime/data/data.h"
#include "runtime/heap/heap.h"
#include "runtime/queue/pool.h"
#include "runtime/support/host_memory.h"

#include <stdlib.h>

static bool creates(const Clause *clause)
{
    return clause->action == ACC2CUDA_COPY || clause->action == ACC2CUDA_COPYIN ||
           clause->action == ACC2CUDA_COPYOUT || clause->action == ACC2CUDA_CREATE;
}

static bool copies_in(const Clause *clause)
{
    return clause->action == ACC2CUDA_COPY || clause->action == ACC2CUDA_COPYIN;
}

static void take_reference(Mapping *mapping, bool structured)
{
    if (structured)
        mapping->structured++;
    else
        mapping->dynamic++;
}

static void use_table(Clause *clause, Table *table)
{
    table->users++;
    clause->table = table;
    clause->mapping = table->spans.items[0].mapping;
}

/* The quick way: no allocation and no transfer. */
static bool enter_if_present(Region *region, Clause *clause, bool structured)
{
    if (clause->flags & ACC2CUDA_ALWAYS_IN)
        return false;
    if (clause->flags & ACC2CUDA_ZERO) {
        Mapping *mapping = a2c_containing(region->device, a2c_section_span(&clause->section).range);
        if (mapping && !atomic_load(&mapping->may_have_values))
            return false;
    }
    if (clause->section.is_table) {
        Table *table = a2c_find_table(region->device, &clause->section, clause->flags & ACC2CUDA_ALWAYS_OUT);
        if (table && structured)
            use_table(clause, table);
    } else {
        clause->mapping = a2c_containing(region->device, a2c_section_span(&clause->section).range);
        if (clause->mapping)
            take_reference(clause->mapping, structured);
    }
    return clause->mapping != NULL;
}

static bool has_shorter_rows(const Device *device, const Section *section)
{
    for (const Entry *entry = tables_at(device, section->base); entry; entry = entry->next) {
        const Section *present = &((const Table *)entry->item)->section;
        if (present->rank == section->rank &&
            range_contains(a2c_section_span(present).range, a2c_section_span(section).range))
            return true;
    }
    return false;
}

static void warn_of_short_rows(const Region *region, const Clause *clause, const Mapping *present)
{
    a2c_warn(region, clause->name, "the region may use %s, but only part of a row is present, as %s",
             clause->name, present->name);
}

/* The compiler's bounds may be wider than those that the user made present. */
static bool enter_partly_present(Region *region, Clause *clause, bool structured)
{
    Range range = a2c_section_span(&clause->section).range;
    Mapping *mapping = a2c_ranges_first(&region->device->mappings, range);
    if (!mapping)
        return !a2c_heap_holds(range.start) && a2c_is_device_memory(region->device, range.start);
    if (clause->section.is_table && !mapping->stretches && range_contains(mapping->host, range))
        return false;
    Mapping *usual = a2c_likeliest_target(region, clause->section.base);
    clause->mapping = usual && range_overlaps(usual->host, range) ? usual : mapping;
    clause->is_partly_present = !clause->section.is_table && !range_contains(clause->mapping->host, range);
    if (clause->section.is_table && !range_contains(clause->mapping->host, range))
        a2c_warn(region, clause->name, "the region may use %s, but only some of its rows are present, as %s",
                 clause->name, clause->mapping->name);
    else if (clause->section.is_table && has_shorter_rows(region->device, &clause->section))
        warn_of_short_rows(region, clause, clause->mapping);
    take_reference(clause->mapping, structured);
    return true;
}

/* `create` never touches the host's bytes, and programs count on that. */
static void require_host_memory(const Region *region, const Clause *clause, Range range)
{
    if (!creates(clause) || clause->action == ACC2CUDA_CREATE || clause->uploaded ||
        a2c_heap_holds(range.start) || a2c_seems_readable(range) ||
        a2c_is_device_memory(region->device, range.start))
        return;
    a2c_fault(acc_error_invalid_data_section,
              "%s runs past its allocation: it has %zu bytes from %p, and the host's memory ends after %zu; "
              "a section's length counts elements",
              clause->name, range_bytes(range), (void *)range.start,
              range_bytes(a2c_readable_around(range, range.start)));
}

static void expand(Region *region, Clause *clause)
{
    Range range = a2c_section_span(&clause->section).range;
    if (!creates(clause) && !a2c_heap_holds(range.start) && a2c_is_device_memory(region->device, range.start))
        return;
    if (a2c_pool_find(region->device, range.start))
        a2c_fault(acc_error_invalid_argument, "%s is device memory already: name it in deviceptr",
                  clause->name);
    require_host_memory(region, clause, range);
    size_t first_row = region->spans.count;
    a2c_expand_unshared(region, clause, creates(clause));
    /* Short rows are many, and cannot go far. */
    for (size_t i = first_row; clause->section.is_table && i < region->spans.count; i++)
        if (range_bytes(region->spans.items[i].range) > LEAST_PAGE)
            require_host_memory(region, clause, region->spans.items[i].range);
}

static void create_absent(Region *region)
{
    Span **absent = a2c_allocate(region->spans.count * sizeof(Span *));
    size_t count = 0;
    vector_each (span, &region->spans) {
        if (!creates(span->clause))
            continue;
        if (span->clause->flags & ACC2CUDA_IMPLICIT)
            span->mapping = a2c_ranges_first(&region->device->mappings, span->range);
        else
            span->mapping = a2c_whole_or_absent(region->device, span->clause->name, span->range);
        if (!span->mapping)
            absent[count++] = span;
        else if (!range_contains(span->mapping->host, span->range) &&
                 !a2c_is_covered(region->device, span->range))
            warn_of_short_rows(region, span->clause, span->mapping);
    }
    if (count > 0)
        a2c_place(region, absent, count);
    for (size_t i = 0; i < count; i++)
        if (absent[i]->level == 0)
            a2c_join_struct(region, absent[i]);
    free(absent);
}

static void find_mappings(Region *region)
{
    vector_each (span, &region->spans) {
        const Clause *clause = span->clause;
        if (!span->mapping)
            span->mapping = a2c_whole_or_absent(region->device, clause->name, span->range);
        if (!span->mapping && clause->action != ACC2CUDA_NO_CREATE && !(clause->flags & ACC2CUDA_IF_PRESENT))
            a2c_not_present(clause->name, span->range);
    }
}

bool a2c_is_repeat(const Region *region, const Span *span, bool (*moves)(const Clause *))
{
    if (span->clause->section.is_table)
        return false;
    /* A repeat that is missed only costs a transfer. */
    const ptrdiff_t most_compared = 64;
    const Clause *first = region->clauses.items;
    if (span->clause - first > most_compared)
        first = span->clause - most_compared;
    for (const Clause *clause = first; clause < span->clause; clause++) {
        if (!moves(clause) || clause->section.is_table || clause->mapping != span->mapping ||
            a2c_section_is_empty(&clause->section) || clause->flags != span->clause->flags)
            continue;
        Span earlier = a2c_section_span(&clause->section);
        if (!earlier.strided && range_contains(earlier.range, span->range))
            return true;
    }
    return false;
}

/* Present data that has no values yet is as good as new. */
static void zero_new_data(Region *region, uint64_t old_serial)
{
    vector_each (span, &region->spans) {
        if (!(span->clause->flags & ACC2CUDA_ZERO) || span->pointers || !span->mapping ||
            (span->mapping->serial <= old_serial && atomic_load(&span->mapping->may_have_values)))
            continue;
        atomic_store(&span->mapping->has_shadow, false);
        a2c_zero(region,
                 range_at(device_address(span->mapping, span->range.start), range_bytes(span->range)));
    }
}

static void upload(Region *region, uint64_t old_serial)
{
    Mover mover = {.region = region, .to_device = true};
    vector_each (span, &region->spans) {
        if (!span->mapping || !range_contains(span->mapping->host, span->range) || span->clause->uploaded)
            continue;
        const Clause *clause = span->clause;
        bool is_new = span->mapping->serial > old_serial;
        /* Even under `create`, a table's null pointers must arrive. */
        bool due =
            span->pointers ? is_new : (is_new && copies_in(clause)) || (clause->flags & ACC2CUDA_ALWAYS_IN);
        if (due && !(is_new && a2c_is_repeat(region, span, copies_in)))
            a2c_move_span(&mover, span);
    }
    a2c_mover_turn(&mover, NULL);
}

static bool all_present(const Span *spans, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!spans[i].mapping)
            return false;
    return true;
}

/* A mapping counts once for a clause, however many rows lie in it. */
static void count_dynamic(const Span *spans, size_t count)
{
    for (const Span *span = spans; span < spans + count; span++) {
        span->mapping->dynamic += span->mapping->stamp != span->clause;
        span->mapping->stamp = span->clause;
    }
    for (const Span *span = spans; span < spans + count; span++)
        span->mapping->stamp = NULL;
}

static void enter_table(Region *region, const Span *spans, size_t count, bool structured)
{
    Clause *clause = spans->clause;
    if (!all_present(spans, count))
        return;
    const Link *links = clause->link_count ? region->links.items + clause->first_link : NULL;
    Table *table = a2c_find_table(region->device, &clause->section, true);
    if (!table)
        table = a2c_add_table(region, &clause->section, spans, count, links, clause->link_count);
    if (structured) {
        use_table(clause, table);
        a2c_own_table_if_needed(table);
    } else {
        clause->mapping = spans->mapping;
        count_dynamic(spans, count);
        a2c_attach_links(region, links, clause->link_count);
    }
}

static void enter_spans(Region *region, bool structured)
{
    uint64_t old_serial = region->device->last_serial;
    /* Held launches, and those of other queues, come before the reuse of any memory. */
    a2c_begin_work(region);
    create_absent(region);
    find_mappings(region);
    vector_each (span, &region->spans) {
        if (span->mapping && !span->clause->section.is_table) {
            span->clause->mapping = span->mapping;
            take_reference(span->mapping, structured);
        }
    }
    vector_each (span, &region->spans)
        if (span->clause->uploaded)
            a2c_write(region, span->mapping, span->range, span->clause->uploaded);
    zero_new_data(region, old_serial);
    upload(region, old_serial);
    const Span *spans = region->spans.items;
    for (size_t first = 0, end = 1; first < region->spans.count; first = end++) {
        while (end < region->spans.count && spans[end].clause == spans[first].clause)
            end++;
        if (spans[first].clause->section.is_table)
            enter_table(region, spans + first, end - first, structured);
    }
}

static void enter_unbounded(Region *region, Clause *clause, bool structured)
{
    char *base = clause->section.base;
    /* An end pointer counts as present, but whether it is one is for each kernel to say. */
    Mapping *mapping = a2c_likeliest_target(region, base);
    if (mapping && !(clause->action == ACC2CUDA_NO_CREATE && a2c_only_ends(mapping, clause))) {
        clause->mapping = mapping;
        take_reference(mapping, structured);
        return;
    }
    if (a2c_heap_exists() && a2c_take_as_shared(region, clause, false))
        return;
    bool excused =
        clause->action == ACC2CUDA_NO_CREATE || (clause->flags & (ACC2CUDA_IMPLICIT | ACC2CUDA_IF_PRESENT));
    if (base && !excused && !a2c_is_device_memory(region->device, base))
        a2c_not_present(clause->name, range_at(base, 0));
}

static void attach(Region *region, Clause *clause)
{
    clause->attached = clause->target ? a2c_attach(region, clause->pointer, clause->target)
                                      : a2c_heap_exists() && a2c_attach_to_shared(region, clause);
    if (clause->mapping && a2c_is_shared(region->device, range_at(clause->pointer, sizeof(char *))))
        a2c_warn(region, clause->name,
                 "%s lies outside the managed heap, and the pointer to it inside, so a kernel that reads "
                 "that pointer cannot reach the device's copy: allocate the data with malloc",
                 clause->name);
}

void a2c_enter_data(Region *region, bool structured)
{
    region->spans.count = region->links.count = 0;
    vector_each (clause, &region->clauses) {
        /* `exit data` takes such a pointer for its whole table, so `enter data` must too. */
        if (!structured && (clause->flags & ACC2CUDA_UNBOUNDED) && a2c_adopt_table(region, clause))
            clause->flags &= ~ACC2CUDA_UNBOUNDED;
        if ((clause->flags & ACC2CUDA_IF_MISSING) || a2c_section_is_empty(&clause->section) ||
            enter_if_present(region, clause, structured))
            continue;
        if (a2c_heap_exists() && a2c_take_as_shared(region, clause, creates(clause)))
            continue;
        if ((clause->flags & ACC2CUDA_IMPLICIT) && enter_partly_present(region, clause, structured))
            continue;
        clause->first_link = region->links.count;
        expand(region, clause);
        clause->link_count = region->links.count - clause->first_link;
    }
    if (region->spans.count)
        enter_spans(region, structured);
    if (region->construct == ACC2CUDA_COMPUTE)
        a2c_join_partly_present(region);
    vector_each (clause, &region->clauses) {
        if (clause->flags & ACC2CUDA_UNBOUNDED)
            enter_unbounded(region, clause, structured);
        if (clause->mapping && !is_implicit_copyin(clause) && !(clause->flags & ACC2CUDA_IF_SHARED))
            clause->mapping->is_shared = true;
        if (clause->pointer && !clause->beside)
            a2c_find_target(region, clause);
    }
    vector_each (clause, &region->clauses)
        if (clause->pointer && !clause->beside)
            attach(region, clause);
    vector_each (clause, &region->clauses) {
        if (!clause->beside)
            continue;
        a2c_find_target(region, clause);
        attach(region, clause);
    }
    a2c_flush_patches(region);
}
