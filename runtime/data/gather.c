/* A kernel reaches an array or struct through one address, but the program may have made it present in
 * pieces: s.x and s.y, or a[0:n] and a[n:n]. Those are then moved, once, into a frame: a block that is laid
 * out as the host's object is. So are neighbours, where a pointer might belong to either. */
#include "runtime/data/data.h"
#include "runtime/queue/pool.h"

enum {
    MOST_MOVES_IN_CASE = 16,
    SHARE_IN_CASE = 8, /* of the device's memory: a frame is held until the last of its data leaves */
    FREE_GAP_BYTES = 1 << 20,
};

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

static bool can_move(Device *device, const Mapping *piece)
{
    return piece->block && !atomic_load(&piece->fixed) && !piece->table_uses &&
           piece->serial > device->distrusted_serial && piece->serial > device->kept_serial &&
           !a2c_is_attached_to(device, piece);
}

static void move_into(Region *region, Mapping *piece, Block *frame)
{
    Device *device = region->device;
    char *address = frame->used.start + (piece->host.start - frame->frame.start);
    a2c_backend_copy(a2c_begin_work(region), device->number, address, piece->device,
                     range_bytes(piece->host));
    a2c_end_work(region);
    frame->users++;
    frame->holds_pointers |= piece->block->holds_pointers;
    piece->block->gathered = (Range){0};
    a2c_pool_give(device, piece->block, region->queue);
    piece->moves++;
    a2c_relocate(device, piece, address, frame);
}

/* Where the data of a range is to go: into the frame that some of it has, or else into a new one. */
typedef struct {
    Block *frame;
    Range range;             /* the pieces that overlap it go there */
    const Mapping *obstacle; /* one that cannot */
    size_t bytes;
    int most_moves;
} Plan;

static Plan plan_move(Device *device, Range whole)
{
    Plan plan = {.range = whole};
    for (Mapping *piece = NULL; !plan.frame && (piece = next_piece(device, whole, piece));)
        plan.frame = is_in_frame(piece, whole) ? piece->block : NULL;
    if (!plan.frame)
        plan.range = widen(device, whole);
    for (Mapping *piece = NULL; !plan.obstacle && (piece = next_piece(device, plan.range, piece));) {
        if (plan.frame && piece->block == plan.frame)
            continue;
        if (!can_move(device, piece) || (plan.frame && !range_contains(plan.frame->frame, piece->host)))
            plan.obstacle = piece;
        plan.bytes += range_bytes(piece->host);
        plan.most_moves = piece->moves > plan.most_moves ? piece->moves : plan.most_moves;
    }
    return plan;
}

/* A new frame gives up the user that it was taken with. */
static void carry_out(Region *region, const Plan *plan, Block *frame)
{
    Device *device = region->device;
    if (plan->bytes == 0)
        return;
    a2c_flush_patches(region);
    a2c_begin_work(region);
    a2c_wait_busy_queues(device, NULL);
    if (region->queue->stream.async)
        a2c_wait_queue(device, device->queues);
    for (Mapping *piece = NULL; (piece = next_piece(device, plan->range, piece));)
        if (piece->block != frame)
            move_into(region, piece, frame);
    a2c_wait_queue(device, region->queue);
    frame->users -= !plan->frame;
}

/* A frame that is outgrown doubles, within the array. */
static Range with_room(Range range, Range array)
{
    size_t half = range_bytes(range) / 2;
    return range_around(range, range_common(array, (Range){range.start - half, range.end + half}));
}

static Block *gather(Region *region, const Clause *clause, Range whole)
{
    Plan plan = plan_move(region->device, whole);
    if (!plan.frame && !plan.obstacle && plan.most_moves > 0 &&
        plan.bytes < region->device->description.memory / SHARE_IN_CASE)
        plan = plan_move(region->device, with_room(whole, a2c_section_span(&clause->section).range));
    if (plan.obstacle)
        a2c_fault(
            acc_error_partly_present,
            "%s is only partly present on the device, and %s, whose device address may be in use, cannot be "
            "joined to the rest: make all of it present at once",
            clause->name, plan.obstacle->name);
    Block *frame = plan.frame ? plan.frame : a2c_take_frame(region, clause, plan.range, NULL);
    carry_out(region, &plan, frame);
    return frame;
}

bool a2c_join(Region *region, const volatile void *base, Range whole, Urgency urgency)
{
    Device *device = region->device;
    /* Another thread may have an address in hand, and an update may have a transfer waiting. */
    if (region->construct == ACC2CUDA_UPDATE || (urgency == JOIN_IN_CASE && a2c_has_several_threads()))
        return false;
    Plan plan = plan_move(device, whole);
    bool is_costly = plan.most_moves >= MOST_MOVES_IN_CASE ||
                     range_bytes(plan.range) > 2 * plan.bytes + FREE_GAP_BYTES ||
                     range_bytes(plan.range) > device->description.memory / SHARE_IN_CASE;
    if (plan.obstacle || (urgency == JOIN_IN_CASE && !plan.frame && is_costly))
        return false;
    Block *frame = plan.frame ? plan.frame : a2c_try_frame(region, base, plan.range);
    if (!frame)
        return false;
    frame->holds_neighbours |= urgency == JOIN_IN_CASE;
    carry_out(region, &plan, frame);
    return true;
}

void a2c_join_struct(Region *region, const Span *span)
{
    const Clause *clause = span->clause;
    const char *object = clause->object ? clause->object : span->range.start;
    Base *base = a2c_base_at(region->device, object);
    if (!base)
        return;
    base->is_struct |= clause->object != NULL;
    const Mapping *header = base->is_struct ? a2c_containing(region->device, range_at(object, 1)) : NULL;
    const Mapping *tail = header ? a2c_dissenter(base, header) : NULL;
    if (tail && !a2c_join(region, object, a2c_around_pieces(base, header->host), JOIN_NEEDED))
        a2c_warn(region, tail->name,
                 "%s cannot be reached through %s, since a device address of one may be in use: make both "
                 "present at once",
                 tail->name, header->name);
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

/* An array that was gathered before needs a look only at the data that is newer. Returns false if that does
 * not fit. */
static bool gather_newer(Region *region, Block *frame, Range whole)
{
    Device *device = region->device;
    if (!frame || !range_contains(frame->gathered, whole))
        return false;
    for (Mapping *piece = device->newest; piece && piece->serial > frame->gathered_serial;
         piece = piece->older) {
        if (piece->block == frame || !range_overlaps(piece->host, frame->gathered))
            continue;
        if (!range_contains(frame->frame, piece->host) || !can_move(device, piece))
            return false;
        carry_out(region, &(Plan){.frame = frame, .range = piece->host, .bytes = range_bytes(piece->host)},
                  frame);
    }
    frame->gathered_serial = device->last_serial;
    return true;
}

/* Nothing says which elements the region uses, and the pieces were not made present as parts of this array.
 */
static void warn_of_chance_pieces(Region *region, const Clause *clause, Range whole)
{
    vector_each (other, &region->clauses)
        if ((other->flags & ACC2CUDA_IF_MISSING) && other->section.base == clause->section.base)
            return;
    for (const Mapping *piece = NULL; (piece = next_piece(region->device, whole, piece));)
        if (piece->origin == clause->section.base || range_contains(piece->host, range_at(whole.start, 1)))
            return;
    a2c_warn(region, clause->name, "the region may use %s, but only part of it is present, as %s",
             clause->name, clause->mapping->name);
}

static void join_pieces(Region *region, size_t clause_number)
{
    Device *device = region->device;
    const Clause *clause = &region->clauses.items[clause_number];
    Range whole = a2c_section_span(&clause->section).range;
    /* Part of an array is all that a kernel may use, unless it is known to use more. Of a struct, it may use
     * the other members too. */
    bool is_single = clause->section.dimensions[0].count == 1;
    bool fills_gaps = clause->section.rank == 1 && clause->action != ACC2CUDA_PRESENT &&
                      (is_single || (clause->flags & ACC2CUDA_ALL_USED));
    if (!fills_gaps &&
        (is_named_around(region, clause) || gather_newer(region, clause->mapping->block, whole)))
        return;
    if (!fills_gaps)
        warn_of_chance_pieces(region, clause, whole);
    Mapping *first = next_piece(device, whole, NULL);
    Range present = first->host;
    for (Mapping *piece = first; (piece = next_piece(device, whole, piece));)
        present.end = piece->host.end;
    if (!fills_gaps && present.end == first->host.end)
        return;
    const Base *tails = a2c_base_at(device, whole.start);
    Range joined = fills_gaps ? whole : present;
    Block *frame =
        gather(region, clause, tails && tails->is_struct ? a2c_around_pieces(tails, joined) : joined);
    frame->gathered = whole;
    frame->gathered_serial = device->last_serial;
    for (Range rest = whole; fills_gaps && rest.start < rest.end;) {
        const Mapping *piece = a2c_ranges_first(&device->mappings, rest);
        Range gap = {rest.start, piece ? piece->host.start : rest.end};
        if (gap.start < gap.end)
            fill_gap(region, clause_number, frame, gap);
        rest.start = piece ? piece->host.end : rest.end;
    }
}

/* An element may be a row, which need not be used to its end. */
static bool lacks_an_end(Device *device, Range used, size_t size)
{
    return !a2c_ranges_find(&device->mappings, range_at(used.start, size)) ||
           !a2c_ranges_find(&device->mappings, range_at(used.end - size, size));
}

static void add_missing(Region *region, size_t clause_number)
{
    Clause *clause = &region->clauses.items[clause_number];
    Section *section = &clause->section;
    const Clause *other =
        a2c_section_is_empty(section) ? NULL : a2c_opened_at(region, NULL, section->base).clause;
    if (!other)
        return;
    Range used = a2c_section_span(section).range;
    if (range_contains(other->mapping->host, used) ||
        !lacks_an_end(region->device, used, section->dimensions[0].size))
        return;
    Range whole = range_around(used, other->mapping->host);
    section->dimensions[0] =
        (Dimension){whole.start - section->base, (ptrdiff_t)range_bytes(whole), 1, false};
    clause->flags |= ACC2CUDA_ALL_USED;
    clause->is_partly_present = true;
    clause->mapping = other->mapping;
    clause->mapping->structured++;
    join_pieces(region, clause_number);
}

void a2c_join_partly_present(Region *region)
{
    size_t count = region->clauses.count;
    for (size_t i = 0; i < count; i++) {
        if (region->clauses.items[i].is_partly_present)
            join_pieces(region, i);
        else if (region->clauses.items[i].flags & ACC2CUDA_IF_MISSING)
            add_missing(region, i);
    }
}
