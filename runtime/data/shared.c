/* Data clauses on the shared heap. Its data is present at its own address, so a clause only sends pages
 * ahead, and waits where a transfer would have. A mapping prevails where there is one: by acc_map_data, or of
 * a table whose rows lie outside the heap. */
#include "runtime/data/data.h"
#include "runtime/heap/heap.h"
#include "runtime/observe/observe.h"

/* Less than this comes as fast on demand. */
enum { LEAST_PREFETCH = 64 << 10 };

bool a2c_is_shared(Device *device, Range host)
{
    return a2c_heap_holds(host.start) && !a2c_ranges_find(&device->mappings, host);
}

/* ---- Pointers that lie outside their data */

/* As for p[1000:n]. The pointer may then lie in another allocation, or in none. */
static void note_base(Device *device, const char *base, Range used)
{
    if (!range_contains(used, range_at(base, 0)) && !is_stray(device, base))
        a2c_index_add(&device->strays, base, NULL, a2c_allocate(sizeof(Entry)), NULL);
}

void a2c_note_shared_pointer(Region *region, const Pointer *pointer)
{
    bool has_elements = pointer->has_bounds && pointer->touched.start < pointer->touched.end;
    Range used = has_elements ? a2c_heap_extent(pointer->touched.start) : (Range){0};
    if (used.start && range_contains(used, pointer->touched))
        note_base(region->device, pointer->value, used);
}

/* ---- One span */

typedef enum { STAY, TO_DEVICE, TO_HOST } Move;

static bool returns_values(const Clause *clause, bool exits)
{
    return exits ? clause->action == ACC2CUDA_COPY || clause->action == ACC2CUDA_COPYOUT
                 : clause->action == ACC2CUDA_UPDATE_HOST;
}

static void count_holder(const Region *region, const Clause *clause, Allocation *allocation, bool exits)
{
    if (region->construct == ACC2CUDA_COMPUTE || region->construct == ACC2CUDA_UPDATE)
        return;
    if (clause->flags & ACC2CUDA_FINALIZE)
        allocation->holders = 0;
    else if (exits)
        allocation->holders -= allocation->holders > 0;
    else
        allocation->holders += allocation->holders < MOST_HOLDERS;
    allocation->has_shared_rows &= allocation->holders > 0;
}

/* Data that the last region wanted stays where it is, and so does all in a loop whose waits are put off: the
 * host gets what it touches on demand. */
static Move choose_move(const Region *region, const Clause *clause, HeapEntry entry, Range range, bool exits)
{
    Residence *residence = entry.residence;
    if (!residence || range_bytes(range) < LEAST_PREFETCH || !a2c_heap_migrates())
        return STAY;
    if (exits && (entry.allocation->holders || region->thread->deferrals || !returns_values(clause, exits)))
        return STAY;
    if (returns_values(clause, exits)) {
        *residence = (Residence){0};
        return TO_HOST;
    }
    bool is_here = residence->range.start && residence->device == region->device->number;
    if (is_here && range_contains(residence->range, range) && clause->action != ACC2CUDA_UPDATE_DEVICE)
        return STAY;
    *residence = (Residence){is_here ? range_around(residence->range, range) : range, region->device->number};
    return TO_DEVICE;
}

static void prefetch(Region *region, const char *name, Range range, bool to_device)
{
    a2c_backend_prefetch(a2c_begin_work(region), range, to_device);
    if (a2c_observing)
        a2c_observe_prefetch(region, name, to_device, range_bytes(range));
    a2c_end_work(region);
}

static void act_on(Region *region, const Span *span, bool is_ending)
{
    const Clause *clause = span->clause;
    bool exits = is_ending || region->construct == ACC2CUDA_EXIT_DATA, is_async = region->queue->stream.async;
    a2c_lock_heap();
    HeapEntry entry = a2c_heap_entry(span->range.start);
    if (!entry.allocation) {
        a2c_unlock_heap();
        return;
    }
    Range range = clause->flags & ACC2CUDA_UNBOUNDED ? entry.used : range_common(span->range, entry.used);
    entry.allocation->is_queued |= is_async;
    count_holder(region, clause, entry.allocation, exits);
    Move move = choose_move(region, clause, entry, range, exits);
    bool leaves_queued = exits && entry.allocation->is_queued && !entry.allocation->holders;
    a2c_unlock_heap();

    note_base(region->device, span->base, entry.used);
    /* As find_dying does for a program that has not waited. */
    if (leaves_queued && !is_async) {
        a2c_release_held(region->thread);
        a2c_wait_busy_queues(region->device, NULL);
    }
    if (move != STAY)
        prefetch(region, clause->name, range, move == TO_DEVICE);
    /* A download would come after what a library has left on the default stream. */
    if (returns_values(clause, exits) && !is_async)
        a2c_owe_wait(region);
    if (region->construct == ACC2CUDA_DATA && !is_ending)
        *vector_add(&region->shared) = *span;
}

void a2c_end_shared_data(Region *region)
{
    vector_each (span, &region->shared)
        act_on(region, span, true);
    region->shared.count = 0;
}

/* ---- Clauses */

/* Reading a table waits for the kernels, and draws its pages to the host. So the answer is kept while a data
 * construct holds the table, or the host is known to leave it alone. */
static bool has_shared_rows(const Thread *thread, Range table)
{
    for (int i = 0; i < thread->shared_table_count; i++)
        if (range_contains(thread->shared_tables[i], table))
            return true;
    a2c_lock_heap();
    const Allocation *allocation = a2c_heap_entry(table.start).allocation;
    bool has = allocation && allocation->has_shared_rows;
    a2c_unlock_heap();
    return has;
}

static void note_rows(const Region *region, Range table, bool are_shared)
{
    Thread *thread = region->thread;
    if (are_shared && thread->deferrals && thread->shared_table_count < MOST_SHARED_TABLES &&
        !has_shared_rows(thread, table))
        thread->shared_tables[thread->shared_table_count++] = table;
    a2c_lock_heap();
    Allocation *allocation = a2c_heap_entry(table.start).allocation;
    if (allocation)
        allocation->has_shared_rows =
            are_shared && (allocation->holders || region->construct != ACC2CUDA_COMPUTE);
    a2c_unlock_heap();
}

bool a2c_take_as_shared(Region *region, Clause *clause, bool may_create)
{
    Span span = clause->flags & ACC2CUDA_UNBOUNDED
                    ? (Span){.range = range_at(clause->section.base, 1), .base = clause->section.base}
                    : a2c_section_span(&clause->section);
    span.clause = clause;
    if (!a2c_is_shared(region->device, span.range) ||
        (clause->section.is_table && may_create &&
         (region->construct != ACC2CUDA_COMPUTE || !has_shared_rows(region->thread, span.range))))
        return false;
    act_on(region, &span, false);
    return true;
}

void a2c_expand_unshared(Region *region, Clause *clause, bool may_create)
{
    Spans *spans = &region->spans;
    size_t first = spans->count, kept = first;
    /* A kernel that was put off may be writing the table. */
    if (a2c_heap_exists() && clause->section.is_table &&
        (clause->section.rank > 2 || a2c_heap_holds(clause->section.base)))
        a2c_settle(region->thread);
    a2c_section_expand(&clause->section, clause, spans, &region->links);
    if (!a2c_heap_exists())
        return;
    /* Pointers to device copies cannot be written into shared memory, so the levels that lead to any are
     * copied. */
    int shared_from = 0;
    for (size_t i = first; may_create && i < spans->count; i++)
        if (!a2c_is_shared(region->device, spans->items[i].range))
            shared_from = spans->items[i].level;
    if (may_create && clause->section.is_table)
        note_rows(region, spans->items[first].range, shared_from == 0);
    for (size_t i = first; i < spans->count; i++) {
        Span span = spans->items[i];
        if (span.level >= shared_from && a2c_is_shared(region->device, span.range))
            act_on(region, &span, false);
        else
            spans->items[kept++] = span;
    }
    spans->count = kept;
}
