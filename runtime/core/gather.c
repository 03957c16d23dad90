/* A kernel reaches an array or struct through one address, but the program may have made it present in
 * pieces: s.x and s.y, or a[0:n] and a[n:n]. Those are then moved, once, into a frame: a block that is laid
 * out as the host's object is. */
#include "runtime/core/data.h"

/* The mappings that overlap a range, in order: pass NULL for the first. */
static Mapping *next_piece(Device *device, Range whole, const Mapping *previous)
{
    return a2c_ranges_first(&device->mappings,
                            (Range){previous ? previous->host.end : whole.start, whole.end});
}

static bool is_in_frame(const Mapping *mapping, Range whole)
{
    return mapping->block && range_contains(mapping->block->frame, whole);
}

/* Pieces may reach beyond the object, and must stay with those that they already share a frame with. */
static Range widen(Device *device, Range whole)
{
    for (Range before = {0}; before.start != whole.start || before.end != whole.end;) {
        before = whole;
        for (Mapping *piece = NULL; (piece = next_piece(device, before, piece));) {
            whole = range_around(whole, piece->host);
            if (piece->block && piece->block->frame.start)
                whole = range_around(whole, piece->block->frame);
        }
    }
    return whole;
}

static void move_into(Region *region, const char *name, Mapping *piece, Block *frame)
{
    Device *device = region->device;
    if (!piece->block || atomic_load(&piece->fixed) || piece->table_uses ||
        piece->serial <= device->distrusted_serial)
        a2c_fault(
            acc_error_partly_present,
            "%s is only partly present on the device, and %s, whose device address may be in use, cannot be "
            "joined to the rest: make all of it present at once",
            name, piece->name);
    char *address = frame->used.start + (piece->host.start - frame->frame.start);
    a2c_backend_copy(a2c_begin_work(region), device->number, address, piece->device,
                     range_bytes(piece->host));
    a2c_end_work(region);
    frame->users++;
    frame->holds_pointers |= piece->block->holds_pointers;
    a2c_pool_give(device, piece->block, region->queue);
    a2c_relocate(device, piece, address, frame);
}

static Block *gather(Region *region, const Clause *clause, Range whole)
{
    Device *device = region->device;
    Block *frame = NULL;
    for (Mapping *piece = NULL; !frame && (piece = next_piece(device, whole, piece));)
        frame = is_in_frame(piece, whole) ? piece->block : NULL;
    bool is_new = !frame;
    if (is_new)
        frame = a2c_take_frame(region, clause, widen(device, whole), NULL);
    for (Mapping *piece = NULL; (piece = next_piece(device, is_new ? frame->frame : whole, piece));) {
        if (piece->block == frame)
            continue;
        if (!range_contains(frame->frame, piece->host))
            a2c_whole_or_absent(device, clause->name, frame->frame);
        a2c_wait_busy_queues(device, NULL);
        move_into(region, clause->name, piece, frame);
        a2c_wait_queue(device, region->queue);
    }
    frame->users -= is_new;
    return frame;
}

/* The members that are not present get a clause of their own, which ends with the region. */
static void fill_gap(Region *region, size_t clause_number, Block *frame, Range gap)
{
    Clause *clause = vector_add(&region->clauses);
    *clause = region->clauses.items[clause_number];
    clause->pointer = NULL;
    clause->section.dimensions[0] =
        (Dimension){gap.start - clause->section.base, (ptrdiff_t)range_bytes(gap), 1, false};
    frame->users++;
    clause->mapping = a2c_add_mapping(region->device, clause->name, gap, gap.start,
                                      frame->used.start + (gap.start - frame->frame.start), frame);
    clause->mapping->structured = 1;
    Mover mover = {.region = region, .name = clause->name, .to_device = true};
    a2c_move(&mover, clause->mapping, gap);
    a2c_mover_turn(&mover, NULL);
}

/* Whether the user has said which piece this region is about. */
static bool is_named_around(const Region *region, const Clause *implicit)
{
    for (const Region *open = region; open; open = open->outer)
        vector_each (clause, &open->clauses)
            if (clause->mapping && !(clause->flags & ACC2CUDA_IMPLICIT) && open->device == region->device &&
                clause->section.base == implicit->section.base && clause->mapping == implicit->mapping)
                return true;
    return false;
}

static void join_pieces(Region *region, size_t clause_number)
{
    Device *device = region->device;
    const Clause *clause = &region->clauses.items[clause_number];
    Range whole = a2c_section_span(&clause->section).range;
    /* Part of an array is all that a kernel may use. Of a struct, it may use the other members too. */
    bool fills_gaps = clause->section.rank == 1 && clause->section.dimensions[0].count == 1 &&
                      clause->action != ACC2CUDA_PRESENT;
    if (!fills_gaps && is_named_around(region, clause))
        return;
    Mapping *first = next_piece(device, whole, NULL);
    Range present = first->host;
    for (Mapping *piece = first; (piece = next_piece(device, whole, piece));)
        present.end = piece->host.end;
    if (!fills_gaps && present.end == first->host.end)
        return;
    Block *frame = gather(region, clause, fills_gaps ? whole : present);
    for (Range rest = whole; fills_gaps && rest.start < rest.end;) {
        const Mapping *piece = a2c_ranges_first(&device->mappings, rest);
        Range gap = {rest.start, piece ? piece->host.start : rest.end};
        if (gap.start < gap.end)
            fill_gap(region, clause_number, frame, gap);
        rest.start = piece ? piece->host.end : rest.end;
    }
}

void a2c_join_partly_present(Region *region)
{
    size_t count = region->clauses.count;
    for (size_t i = 0; i < count; i++)
        if (region->clauses.items[i].is_partly_present)
            join_pieces(region, i);
}
