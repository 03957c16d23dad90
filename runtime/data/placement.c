/* Decides where new data goes on the device.
 *
 * Spans that overlap become one mapping, and so do rows of a table that touch. The other rows of one level of
 * a table share a block, at even distances in order of their subscripts, so that kernels can treat the table
 * as a flat array. Element 0 is aligned as cudaMalloc would have it, unless the host's is not aligned to 16.
 */
#include "runtime/data/data.h"
#include "runtime/queue/pool.h"

#include <stdlib.h>

enum { VECTOR_ALIGNMENT = 16 };

typedef struct Group {
    Range range;
    Span *leader; /* of its spans, the first in the region's order */
    bool several_rows;
    struct Group *next_of_array;
} Group;

static int by_address(const void *left, const void *right)
{
    const char *a = (*(Span *const *)left)->range.start;
    const char *b = (*(Span *const *)right)->range.start;
    return (a > b) - (a < b);
}

static int by_leader(const void *left, const void *right)
{
    const Span *a = ((const Group *)left)->leader;
    const Span *b = ((const Group *)right)->leader;
    return (a > b) - (a < b);
}

/* What its data is mapped from. A flexible array member belongs with its struct. */
static char *origin_of(const Span *span)
{
    return span->level == 0 && span->clause->object ? span->clause->object : span->base;
}

static bool same_level(const Span *a, const Span *b)
{
    return a->clause == b->clause && a->level == b->level;
}

static size_t form_groups(Span **spans, size_t count, Group *groups)
{
    size_t group_count = 0;
    qsort(spans, count, sizeof(Span *), by_address);
    for (size_t i = 0; i < count; i++) {
        Span *span = spans[i];
        Group *last = group_count ? &groups[group_count - 1] : NULL;
        if (!last || span->range.start > last->range.end ||
            (span->range.start == last->range.end && !same_level(span, last->leader))) {
            groups[group_count++] = (Group){span->range, span, span->several_rows, NULL};
            continue;
        }
        if (span->range.end > last->range.end)
            last->range.end = span->range.end;
        last->several_rows |= span->several_rows || same_level(span, last->leader);
        if (span < last->leader)
            last->leader = span;
    }
    qsort(groups, group_count, sizeof *groups, by_leader);
    return group_count;
}

/* Single rows are padded so that each is as well aligned as the first. */
static size_t padding_unit(const Group *groups, size_t count)
{
    const Section *section = &groups->leader->clause->section;
    if (count == 1 || groups->leader->pointers ||
        VECTOR_ALIGNMENT % section->dimensions[section->rank - 1].size != 0)
        return 1;
    for (size_t i = 0; i < count; i++)
        if (groups[i].several_rows)
            return 1;
    return VECTOR_ALIGNMENT;
}

/* Groups that grew by overlapping other data may not be whole elements, and so cannot be packed. */
static bool can_follow(const Group *previous, const Group *next)
{
    const Span *leader = next->leader;
    const Section *section = &leader->clause->section;
    size_t size = leader->pointers ? sizeof(char *) : section->dimensions[section->rank - 1].size;
    return same_level(previous->leader, leader) && range_bytes(previous->range) % size == 0 &&
           (size_t)(previous->leader->range.start - previous->range.start) % size == 0 &&
           (size_t)(leader->range.start - next->range.start) % size == 0;
}

static size_t offset_in_block(const volatile void *base, const char *start)
{
    return ((uintptr_t)base % VECTOR_ALIGNMENT + ((uintptr_t)start - (uintptr_t)base)) % DEVICE_ALIGNMENT;
}

static Block *take_block(Region *region, const char *name, const char *base, const char *start, size_t bytes,
                         Queue *only_for)
{
    Block *block = a2c_take_before_kept(region, offset_in_block(base, start), bytes, only_for);
    if (!block)
        a2c_pool_exhausted(region->device, name, bytes);
    return block;
}

Block *a2c_try_frame(Region *region, const volatile void *base, Range host)
{
    Block *block = a2c_pool_take(region->device, offset_in_block(base, host.start), range_bytes(host), NULL);
    if (block)
        block->frame = host;
    return block;
}

Block *a2c_take_frame(Region *region, const Clause *clause, Range host, Queue *only_for)
{
    Block *block =
        take_block(region, clause->name, clause->section.base, host.start, range_bytes(host), only_for);
    block->frame = host;
    return block;
}

/* The data of an async data directive may be used by other queues, so it needs memory that is idle now. */
static Queue *sole_queue(const Region *region)
{
    return region->construct == ACC2CUDA_COMPUTE || !region->queue->stream.async ? region->queue : NULL;
}

static void add_group(Region *region, const Group *group, char *address, Block *block)
{
    const Span *leader = group->leader;
    Mapping *mapping = a2c_add_mapping(region->device, leader->clause->name, group->range, origin_of(leader),
                                       address, block);
    mapping->joined_rows = group->several_rows;
    a2c_update_links(region, mapping, true);
}

static void place_evenly(Region *region, const Group *groups, size_t count)
{
    const Span *first = groups->leader;
    size_t unit = padding_unit(groups, count);
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += round_up(range_bytes(groups[i].range), unit);
    Block *block =
        take_block(region, first->clause->name, first->base, groups->range.start, bytes, sole_queue(region));
    block->users = (int)count;
    char *address = block->used.start;
    for (const Group *group = groups; group < groups + count; group++) {
        add_group(region, group, address, block);
        address += round_up(range_bytes(group->range), unit);
    }
}

static int by_array(const void *left, const void *right)
{
    const Group *a = *(Group *const *)left;
    const Group *b = *(Group *const *)right;
    if (origin_of(a->leader) == origin_of(b->leader))
        return by_leader(a, b);
    return origin_of(a->leader) < origin_of(b->leader) ? -1 : 1;
}

static void link_sections_of_arrays(Group *groups, size_t count)
{
    Group **sections = a2c_allocate(count * sizeof(Group *));
    size_t section_count = 0;
    for (Group *group = groups; group < groups + count; group++)
        if (group->leader->level == 0)
            sections[section_count++] = group;
    qsort(sections, section_count, sizeof(Group *), by_array);
    for (size_t i = 1; i < section_count; i++)
        if (origin_of(sections[i - 1]->leader) == origin_of(sections[i]->leader))
            sections[i - 1]->next_of_array = sections[i];
    free(sections);
}

/* a[0:n] and a[m:n] keep their distance. Groups that are placed here lose their leader. */
static void place_sections_of_one_array(Region *region, Group *first)
{
    Range whole = first->range;
    int sections = 0;
    for (const Group *group = first; group; group = group->next_of_array, sections++)
        whole = range_around(whole, group->range);
    Block *block = a2c_take_frame(region, first->leader->clause, whole, sole_queue(region));
    block->users = sections;
    for (Group *group = first; group; group = group->next_of_array) {
        add_group(region, group, block->used.start + (group->range.start - whole.start), block);
        group->leader = NULL;
    }
}

void a2c_place(Region *region, Span **spans, size_t count)
{
    Group *groups = a2c_allocate(count * sizeof *groups);
    size_t group_count = form_groups(spans, count, groups);
    link_sections_of_arrays(groups, group_count);
    for (size_t first = 0, end = 1; first < group_count; first = end++) {
        if (groups[first].leader && groups[first].next_of_array)
            place_sections_of_one_array(region, groups + first);
        if (!groups[first].leader)
            continue;
        while (end < group_count && groups[end].leader && can_follow(&groups[end - 1], &groups[end]))
            end++;
        place_evenly(region, groups + first, end - first);
    }
    free(groups);
}
