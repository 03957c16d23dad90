/* Which present data a host address stands for. An address alone may not say: where one array ends the next
 * may start, and a one-based vector's pointer lies in the array before it. In order:
 *
 *   1. the data of an open clause on this very variable;
 *   2. the data that holds all the bytes that are touched, where those are known;
 *   3. data that was mapped from this address under this name;
 *   4. the only reading that is left. If there are several, they are moved together so that they agree. Where
 * that cannot be done, the program stops, or is warned if one reading is far the likeliest. */
#include "runtime/data/data.h"

#include <ctype.h>
#include <string.h>

/* Regions further out belong to distant callers, and a deep recursion must not pay for them all. */
enum { MOST_OPEN_REGIONS = 64 };

typedef struct {
    Mapping *opened; /* an open clause has this base */
    Mapping *inside; /* it holds the byte that is pointed to */
    Mapping *based;  /* it was mapped from this address: p[3:n] */
    Mapping *ending; /* the address is just past it */
    Mapping *next;   /* the address is one element before it */
} Readings;

/* ---- Names */

/* "rows" of "grid->rows[0:n][0:m]" */
static Range last_word(const char *name)
{
    const char *end = name + strlen(name);
    for (int depth = 0; end > name && (depth > 0 || end[-1] == ']'); end--)
        depth += (end[-1] == ']') - (end[-1] == '[');
    const char *start = end;
    while (start > name && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    return (Range){(char *)start, (char *)end};
}

static bool have_one_name(const char *first, const char *second)
{
    Range a = last_word(first);
    Range b = last_word(second);
    return range_bytes(a) == range_bytes(b) && memcmp(a.start, b.start, range_bytes(a)) == 0;
}

static bool is_about(const char *section, const char *name)
{
    const char *rest = section;
    for (; *name && *name == *rest; name++)
        rest++;
    return !*name && (!*rest || *rest == '[');
}

/* ---- Readings */

static bool is_absent_by_leave(const Clause *clause)
{
    return clause->action == ACC2CUDA_NO_CREATE ||
           (!(clause->flags & ACC2CUDA_UNBOUNDED) && a2c_section_is_empty(&clause->section));
}

Opened a2c_opened_at(const Region *region, const char *name, const volatile void *base)
{
    Opened opened = {0};
    int depth = 0;
    for (const Region *open = region; open && depth < MOST_OPEN_REGIONS; open = open->outer, depth++) {
        if (open->device != region->device)
            continue;
        vector_each (clause, &open->clauses) {
            if (clause->section.base != base)
                continue;
            bool has_bounds = !(clause->flags & ACC2CUDA_UNBOUNDED);
            bool is_named = has_bounds && name && is_about(clause->name, name);
            if (clause->mapping && is_named)
                return (Opened){.clause = clause, .is_named = true};
            if (clause->mapping && has_bounds && !opened.clause)
                opened.clause = clause;
            if (!clause->mapping && is_named && clause->action == ACC2CUDA_NO_CREATE && !opened.unmapped &&
                !a2c_section_is_empty(&clause->section))
                opened.unmapped = clause;
            opened.is_taken_whole |= clause->mapping && !has_bounds;
            opened.may_be_absent |= !clause->mapping && is_absent_by_leave(clause);
        }
    }
    return opened;
}

const Clause *a2c_opened_on_device(const Region *region, const volatile void *address)
{
    int depth = 0;
    for (const Region *open = region; open && depth < MOST_OPEN_REGIONS; open = open->outer, depth++)
        vector_each (clause, &open->clauses)
            if (clause->mapping && open->device == region->device &&
                device_address(clause->mapping, clause->section.base) == address)
                return clause;
    return NULL;
}

Base *a2c_base_at(Device *device, const volatile void *pointer)
{
    return a2c_ranges_find(&device->bases, range_at(pointer, 1));
}

static Mapping *mapping_at(Device *device, const char *address)
{
    return a2c_ranges_find(&device->mappings, range_at(address, 1));
}

static Readings readings_of(Device *device, const Opened *opened, const char *value, size_t size)
{
    const Base *base = a2c_base_at(device, value);
    Readings readings = {.opened = opened->clause ? opened->clause->mapping : NULL,
                         .based = base ? base->newest : NULL};
    bool is_open = readings.opened && range_contains(readings.opened->host, range_at(value, 1));
    readings.inside = is_open ? readings.opened : mapping_at(device, value);
    if (!readings.inside || readings.inside->host.start == value)
        readings.ending = mapping_at(device, value - 1);
    if (readings.inside && readings.inside->host.end <= value + size) {
        readings.next = mapping_at(device, value + size);
        /* An array of one element is not the place before its neighbour. */
        if (readings.inside->origin == value || (readings.next && readings.next->host.start != value + size))
            readings.next = NULL;
    }
    return readings;
}

Mapping *a2c_likeliest_target(const Region *region, const volatile void *pointer)
{
    if (!could_be_address(pointer))
        return NULL;
    Opened opened = a2c_opened_at(region, NULL, pointer);
    if (opened.clause)
        return opened.clause->mapping;
    Mapping *inside = mapping_at(region->device, (const char *)pointer);
    if (inside)
        return inside;
    const Base *base = a2c_base_at(region->device, pointer);
    return base ? base->newest : mapping_at(region->device, (const char *)pointer - 1);
}

static bool agree(const Mapping *a, const Mapping *b)
{
    return device_address(a, b->host.start) == b->device;
}

const Mapping *a2c_dissenter(Base *base, const Mapping *mapping)
{
    for (const Mapping *other = base->newest; other; other = base->agrees ? NULL : other->next)
        if (!agree(mapping, other))
            return other;
    base->agrees = true;
    return NULL;
}

Range a2c_around_pieces(const Base *base, Range whole)
{
    for (const Mapping *piece = base->newest; piece; piece = piece->next)
        whole = range_around(whole, piece->host);
    return whole;
}

static bool was_mapped_as(const Mapping *mapping, const Pointer *pointer)
{
    return mapping && mapping->origin == pointer->value &&
           (pointer->is_origin || have_one_name(mapping->name, pointer->name));
}

static bool only_goes_back(const Pointer *pointer)
{
    return (pointer->flags & (ACC2CUDA_FORWARD | ACC2CUDA_BACKWARD)) == ACC2CUDA_BACKWARD;
}

/* Returns whether the name has settled it. */
static bool keep_named(Readings *readings, const Pointer *pointer)
{
    if (!was_mapped_as(readings->inside, pointer) && !was_mapped_as(readings->based, pointer))
        return false;
    if (readings->inside && readings->inside->origin != pointer->value)
        readings->inside = NULL;
    if (!was_mapped_as(readings->opened, pointer))
        readings->opened = NULL;
    readings->next = NULL;
    if (!only_goes_back(pointer))
        readings->ending = NULL;
    return true;
}

/* ---- Deciding */

void a2c_ambiguous(const char *name, const Mapping *one, const Mapping *other)
{
    a2c_fault(
        acc_error_partly_present,
        "%s leads to both %s and %s, which were made present separately: name the one that is meant, with "
        "its bounds, in a present clause",
        name, one->name, other->name);
}

static bool is_touched(const Mapping *mapping, const Pointer *pointer)
{
    return mapping && (!pointer->has_bounds || range_overlaps(mapping->host, pointer->touched));
}

/* The pieces of one array that are touched: returns one, and sets their extent if they disagree. */
static Mapping *touched_pieces(Device *device, const Pointer *pointer, Range *apart, const Mapping **other)
{
    Base *base = a2c_base_at(device, pointer->value);
    if (!pointer->has_bounds) {
        *other = a2c_dissenter(base, base->newest);
        *apart = *other ? a2c_around_pieces(base, base->newest->host) : base->newest->host;
        return base->newest;
    }
    Mapping *first = NULL;
    Range rest = pointer->touched;
    for (Mapping *piece; (piece = a2c_ranges_first(&device->mappings, rest)); rest.start = piece->host.end) {
        if (piece->base != base)
            continue;
        first = first ? first : piece;
        *apart = range_around(first->host, piece->host);
        if (!agree(first, piece))
            *other = piece;
    }
    return first;
}

/* No reading is likelier than another, so they must be made to agree. */
static Mapping *settle_based(Region *region, const Pointer *pointer, Mapping *inside)
{
    Range whole = {0};
    const Mapping *other = NULL;
    Mapping *based = touched_pieces(region->device, pointer, &whole, &other);
    if (based && inside && (other || !agree(based, inside))) {
        other = other ? other : inside;
        whole = pointer->has_bounds ? range_around(whole, inside->host)
                                    : a2c_around_pieces(based->base, inside->host);
    }
    if (other && !a2c_join(region, pointer->value, whole, JOIN_NEEDED))
        a2c_ambiguous(pointer->name, other, based);
    return based ? based : inside;
}

static bool join_in_case(Region *region, const Pointer *pointer, const Mapping *likely, const Mapping *other)
{
    return agree(likely, other) ||
           a2c_join(region, pointer->value, range_around(likely->host, other->host), JOIN_IN_CASE);
}

static void allow_for(Region *region, const Pointer *pointer, const Mapping *likely, const Mapping *other)
{
    if (!is_touched(other, pointer) || join_in_case(region, pointer, likely, other))
        return;
    a2c_warn(
        region, pointer->name,
        "%s is taken to belong to %s, but might belong to %s, which lies next to it: name the one that is "
        "meant, with its bounds, in a present clause",
        pointer->name, likely->name, other->name);
}

/* Either an end pointer, or a pointer to the next array, which is not present. Taking the first for the
 * second stops the program, and the reverse gives a wrong answer. So one that may go forward needs a sign
 * that it is an end. */
static Mapping *settle_end(Region *region, const Pointer *pointer, Mapping *ending)
{
    if (!(pointer->flags & (ACC2CUDA_FORWARD | ACC2CUDA_TURNS | ACC2CUDA_UNSEEN)) ||
        (pointer->has_bounds && pointer->touched.end <= pointer->value))
        return ending;
    /* One element back is where the subscripts of a one-based array are counted from. */
    bool is_counted_within = pointer->counted_from == ending->host.start ||
                             (pointer->counted_from > ending->host.start &&
                              pointer->counted_from < pointer->value - pointer->size);
    bool is_end = (pointer->flags & ACC2CUDA_UNSEEN) || is_counted_within;
    /* With bounds the region is known to run; without, it may be given an empty last part of an array. */
    if (!pointer->has_bounds || (pointer->flags & (ACC2CUDA_BACKWARD | ACC2CUDA_IF_PRESENT)))
        a2c_warn(region, pointer->name,
                 "%s points just past %s, and is taken %s: name its data, with its bounds, in a data clause",
                 pointer->name, ending->name, is_end ? "to be the end of that" : "not to be present");
    return is_end ? ending : NULL;
}

static Mapping *kept_target(const Readings *readings, const Pointer *pointer)
{
    Mapping *all[] = {readings->inside, readings->based, readings->ending, readings->opened};
    for (size_t i = 0; pointer->was_on_device && i < sizeof all / sizeof(Mapping *); i++)
        if (all[i] && device_address(all[i], pointer->value) == pointer->was_on_device)
            return all[i];
    return NULL;
}

/* Of those, an open clause may pick one, as in a pipeline. */
static bool are_pieces(const Mapping *a, const Mapping *b)
{
    return a->origin == b->origin && have_one_name(a->name, b->name);
}

static bool is_only_inside(const Readings *readings)
{
    return readings->inside && !readings->based && !readings->ending && !readings->next &&
           (!readings->opened || readings->opened == readings->inside);
}

static bool is_behind(const Mapping *mapping, const Pointer *pointer)
{
    return (mapping->base ? a2c_around_pieces(mapping->base, mapping->host) : mapping->host).end <=
           pointer->value;
}

/* With p[-n:n] present, a pointer of another name and the same value that only goes forward is not p. */
static Mapping *unless_behind(Mapping *mapping, const Pointer *pointer)
{
    bool only_goes_forward = (pointer->flags & (ACC2CUDA_FORWARD | ACC2CUDA_BACKWARD)) == ACC2CUDA_FORWARD;
    bool is_other =
        mapping && only_goes_forward && !was_mapped_as(mapping, pointer) && is_behind(mapping, pointer);
    return is_other ? NULL : mapping;
}

static Target decide(Region *region, const Pointer *pointer, Readings readings)
{
    if (is_only_inside(&readings) && is_touched(readings.inside, pointer))
        return (Target){.mapping = readings.inside, .is_alone = true};
    Mapping *before = readings.ending;
    if (!pointer->has_bounds) {
        readings.opened = unless_behind(readings.opened, pointer);
        readings.based = unless_behind(readings.based, pointer);
    }
    keep_named(&readings, pointer);
    Mapping *inside = is_touched(readings.inside, pointer) ? readings.inside : NULL;
    Mapping *likely = is_touched(readings.opened, pointer) ? readings.opened : NULL;
    if (!likely && was_mapped_as(inside, pointer) && readings.based && !are_pieces(inside, readings.based))
        likely = inside;
    if (!likely)
        likely = readings.based ? settle_based(region, pointer, inside) : inside;
    else if (readings.based && !are_pieces(likely, readings.based))
        allow_for(region, pointer, likely, readings.based);
    if (!likely && is_touched(readings.next, pointer) && pointer->has_bounds)
        likely = readings.next;
    if (!likely && is_touched(readings.ending, pointer))
        return (Target){.mapping = settle_end(region, pointer, readings.ending),
                        .may_be_absent = !pointer->has_bounds};
    if (!likely && (readings.inside || readings.based)) {
        a2c_warn(region, pointer->name, "the elements of %s that the region may use are not present",
                 pointer->name);
        return (Target){.may_be_absent = true};
    }
    if (!likely)
        return (Target){0};
    if (only_goes_back(pointer) && is_touched(readings.ending, pointer)) {
        allow_for(region, pointer, readings.ending, likely);
        return (Target){.mapping = readings.ending};
    }
    if (inside && !are_pieces(likely, inside))
        allow_for(region, pointer, likely, inside);
    allow_for(region, pointer, likely, readings.next);
    if (!pointer->is_no_end)
        allow_for(region, pointer, likely, readings.ending);
    /* Even a name that fits, as in a stencil, may have become that of an end pointer. */
    bool may_be_end = (pointer->flags & ACC2CUDA_BACKWARD) && is_touched(before, pointer);
    if (may_be_end && !readings.ending)
        join_in_case(region, pointer, likely, before);
    return (Target){.mapping = likely,
                    .is_alone = likely == inside && !readings.based && !readings.next && !may_be_end};
}

/* An array may have been made present in halves, each through a pointer of its own. */
static void allow_for_continuation(Region *region, const Pointer *pointer, Target *target)
{
    const Mapping *last = target->mapping;
    for (const Mapping *next; last->host.end < pointer->touched.end; last = next) {
        if (!(next = mapping_at(region->device, last->host.end)))
            return;
        allow_for(region, pointer, target->mapping, next);
        target->is_alone = false;
    }
}

static Mapping *holding(Device *device, const Opened *opened, Range touched)
{
    bool is_open = opened->clause && range_contains(opened->clause->mapping->host, touched);
    return is_open ? opened->clause->mapping : a2c_containing(device, touched);
}

Target a2c_target_of(Region *region, const Pointer *pointer)
{
    Device *device = region->device;
    if (!could_be_address(pointer->value))
        return (Target){.may_be_absent = true};
    Opened opened = a2c_opened_at(region, pointer->name, pointer->value);
    if (opened.is_named)
        return (Target){.mapping = opened.clause->mapping, .is_alone = !opened.clause->mapping->base};
    if (opened.unmapped)
        return (Target){.mapping = a2c_containing(device, a2c_section_span(&opened.unmapped->section).range),
                        .may_be_absent = true};
    if (pointer->has_bounds && pointer->touched.start >= pointer->touched.end)
        return (Target){.mapping = a2c_likeliest_target(region, pointer->value), .may_be_absent = true};
    Mapping *whole = pointer->has_bounds ? holding(device, &opened, pointer->touched) : NULL;
    if (whole)
        return (Target){.mapping = whole,
                        .is_alone = range_contains(whole->host, range_at(pointer->value, 1))};
    Readings readings = readings_of(device, &opened, pointer->value, pointer->size);
    Target target = {.mapping = kept_target(&readings, pointer)};
    /* The program has said that nothing need be there. */
    if (opened.may_be_absent && !only_goes_back(pointer) && !readings.inside)
        readings.ending = NULL;
    if (!target.mapping)
        target = decide(region, pointer, readings);
    if (target.mapping && pointer->has_bounds)
        allow_for_continuation(region, pointer, &target);
    target.may_be_absent |= opened.may_be_absent;
    return target;
}

static bool holds(const Clause *clause, const Mapping *target)
{
    for (const TableUse *use = clause->table ? target->table_uses : NULL; use; use = use->next)
        if (use->table == clause->table)
            return true;
    return clause->mapping && allocation_of(clause->mapping) == allocation_of(target);
}

void a2c_note_aliases(Region *region, const char *name, Mapping *target)
{
    target->is_shared = true;
    if (target->dynamic > 0)
        return;
    vector_each (clause, &region->clauses)
        if (is_implicit_copyin(clause) && holds(clause, target) && !is_about(clause->name, name))
            clause->has_alias = true;
}

/* ---- Pointers without bounds, in clauses that move or free what they lead to */

static Span span_of(Clause *clause, Mapping *mapping)
{
    return (Span){.range = mapping->host, .base = clause->section.base, .clause = clause};
}

/* Data that was mapped from this address under another name, and lies beside it. The pointer may be that one
 * renamed, or the start of a neighbour, if that is present or need not be. */
static void judge_other_name(Region *region, const Clause *clause, const Pointer *pointer, Readings *readings)
{
    const Mapping *beside = readings->opened ? readings->opened : readings->based;
    if (!beside || beside == readings->inside || is_about(beside->name, pointer->name))
        return;
    bool is_before = is_behind(beside, pointer);
    bool is_exit = clause->action == ACC2CUDA_DELETE || clause->action == ACC2CUDA_COPYOUT;
    bool may_be_absent = (clause->flags & ACC2CUDA_IF_PRESENT) || (is_exit && is_before);
    /* A flexible array member follows its struct on the device too. */
    bool continues = readings->inside && (are_pieces(readings->inside, beside) ||
                                          (!is_before && agree(readings->inside, beside)));
    if (readings->inside ? continues : !may_be_absent)
        return;
    readings->opened = unless_behind(readings->opened, pointer);
    readings->based = unless_behind(readings->based, pointer);
    a2c_warn(region, pointer->name, "%s points beside %s, and is taken %sto stand for that: give its bounds",
             pointer->name, beside->name, readings->opened || readings->based ? "" : "not ");
}

typedef struct {
    Pointer pointer;
    Readings readings;
    bool is_named; /* only what was mapped under its name counts */
} Meaning;

static Meaning meaning_of(Region *region, const Clause *clause, const Opened *opened)
{
    Meaning meaning = {
        .pointer = {.name = clause->name, .value = clause->section.base, .flags = clause->flags}};
    meaning.readings = readings_of(region->device, opened, meaning.pointer.value, 0);
    if (opened->is_named)
        return meaning;
    meaning.is_named = keep_named(&meaning.readings, &meaning.pointer);
    /* a.data and b.data have one name. */
    const Mapping *based = meaning.readings.based;
    if (!meaning.is_named || (!meaning.readings.inside && is_behind(based, &meaning.pointer)))
        judge_other_name(region, clause, &meaning.pointer, &meaning.readings);
    return meaning;
}

static bool is_meant(const Meaning *meaning, const Mapping *mapping)
{
    if (meaning->is_named)
        return was_mapped_as(mapping, &meaning->pointer);
    bool lies_beside = mapping->base && mapping->origin == meaning->pointer.value;
    return !lies_beside || meaning->readings.based;
}

bool a2c_add_spans_of_pointer(Region *region, Clause *clause)
{
    char *value = clause->section.base;
    if (!could_be_address(value))
        return false;
    Opened opened = a2c_opened_at(region, clause->name, value);
    Meaning meaning = meaning_of(region, clause, &opened);
    Readings readings = meaning.readings;
    if (readings.opened) {
        *vector_add(&region->spans) = span_of(clause, readings.opened);
        return true;
    }
    if (readings.inside && readings.based && readings.inside->origin != value)
        a2c_fault(acc_error_partly_present, "%s leads to both %s and %s: give its bounds", clause->name,
                  readings.inside->name, readings.based->name);
    if (readings.inside && (!meaning.is_named || was_mapped_as(readings.inside, &meaning.pointer)))
        *vector_add(&region->spans) = span_of(clause, readings.inside);
    for (Mapping *piece = readings.based; piece; piece = piece->next)
        if (is_meant(&meaning, piece))
            *vector_add(&region->spans) = span_of(clause, piece);
    return readings.inside || readings.based;
}

static const Mapping *first_level(const Table *table)
{
    return table->spans.items[0].mapping;
}

bool a2c_adopt_table(Region *region, Clause *clause)
{
    const Entry *tables = tables_at(region->device, clause->section.base);
    if (!tables)
        return false;
    Meaning meaning = meaning_of(region, clause, &(Opened){0});
    const Table *widest = NULL;
    for (const Entry *entry = tables; entry; entry = entry->next) {
        const Table *table = entry->item;
        if (is_meant(&meaning, first_level(table)) &&
            (!widest || a2c_section_contains(&table->section, &widest->section)))
            widest = table;
    }
    if (!widest)
        return false;
    for (const Entry *entry = tables; entry; entry = entry->next) {
        const Table *table = entry->item;
        if (is_meant(&meaning, first_level(table)) &&
            !a2c_section_contains(&widest->section, &table->section))
            a2c_warn(region, clause->name,
                     "the table %s is present in parts, and only one of them is taken: give its bounds",
                     clause->name);
    }
    clause->section = widest->section;
    return true;
}

bool a2c_only_ends(const Mapping *mapping, const Clause *clause)
{
    Pointer pointer = {.name = clause->name, .value = clause->section.base};
    return mapping->host.end == pointer.value && !was_mapped_as(mapping, &pointer);
}
