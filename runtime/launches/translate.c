/* Gives kernels and host_data the device's counterparts of pointers, by the rule of data/pointers.c. */
#include "runtime/data/data.h"
#include "runtime/heap/heap.h"
#include "runtime/queue/pool.h"

#include <string.h>

/* ---- Pointers whose use the compiler has described */

static bool holds_another(const Region *region, const Followed *followed)
{
    const Mapping *before = a2c_containing(region->device, range_at(followed->pointer.value - 1, 1));
    vector_each (other, &region->followed)
        if (before && other != followed && range_contains(before->host, range_at(other->pointer.value, 1)))
            return true;
    return false;
}

/* host_data cannot see what is done with its pointers, but an end comes with its beginning. */
static void settle_for_host_data(Region *region)
{
    vector_each (followed, &region->followed) {
        followed->pointer.is_no_end =
            !could_be_address(followed->pointer.value) || !holds_another(region, followed);
        followed->target = a2c_target_of(region, &followed->pointer);
    }
}

static void follow(Region *region, Pointer pointer)
{
    if (!region->device)
        return;
    if (region->has_translated)
        region->followed.count = 0;
    region->has_translated = false;
    if (region->thread->keeper.count)
        a2c_review_kept_for_pointer(region, &pointer);
    Followed followed = {.pointer = pointer};
    if (region->construct != ACC2CUDA_HOST_DATA) {
        lock_device(region->device);
        followed.target = a2c_target_of(region, &pointer);
        if (followed.target.mapping)
            a2c_note_aliases(region, pointer.name, followed.target.mapping);
        else if (a2c_heap_exists())
            a2c_note_shared_pointer(region, &pointer);
        unlock_device(region->device);
    }
    *vector_add(&region->followed) = followed;
}

void acc2cuda_follow(Region *region, int flags, const char *name, const volatile void *host, size_t size)
{
    follow(region, (Pointer){.name = name, .value = (char *)host, .flags = flags, .size = size});
}

void acc2cuda_follow_section(Region *region, int flags, const char *name, const volatile void *host,
                             ptrdiff_t first, ptrdiff_t count, size_t size)
{
    Pointer pointer = {.name = name, .value = (char *)host, .flags = flags, .size = size};
    /* The bounds allow for accesses that may never run, and can be anything. */
    pointer.has_bounds = a2c_range_of_elements(host, first, count, size, &pointer.touched);
    Range start;
    if (count < 0 && a2c_range_of_elements(host, first, 0, size, &start))
        pointer.counted_from = start.start;
    follow(region, pointer);
}

static void join_member(Region *region, const char *name, const Mapping *header, const volatile void *object,
                        const char *member)
{
    const Base *base = a2c_base_at(region->device, object);
    const Mapping *tail = base ? base->newest : a2c_containing(region->device, range_at(member, 1));
    if (tail && device_address(tail, object) != device_address(header, object) &&
        !a2c_join(region, object, range_around(header->host, tail->host), JOIN_NEEDED))
        a2c_fault(acc_error_partly_present,
                  "%s cannot be joined to its struct, since a device address of one may be in use: make both "
                  "present at once",
                  name);
    if (tail || a2c_opened_at(region, NULL, member).may_be_absent)
        return;
    /* `enter data` leaves no trace of an empty section. */
    if (header->dynamic == 0)
        a2c_not_present(name, range_at(member, 0));
    a2c_warn(region, name, "%s is not present: name it, with its bounds, in a data clause", name);
}

void acc2cuda_require_member(Region *region, const char *name, const volatile void *object, size_t offset)
{
    Device *device = region->device;
    if (!device || !could_be_address(object))
        return;
    const char *member = (const char *)object + offset;
    lock_device(device);
    const Mapping *header = a2c_containing(device, range_at(object, 1));
    if (header && header->host.end <= member)
        join_member(region, name, header, object, member);
    unlock_device(device);
}

/* ---- Translation */

static const Followed *followed_as(Region *region, const char *name, const volatile void *host)
{
    if (region->construct == ACC2CUDA_HOST_DATA && !region->has_translated && region->followed.count) {
        lock_device(region->device);
        settle_for_host_data(region);
        unlock_device(region->device);
    }
    region->has_translated = true;
    vector_each (followed, &region->followed)
        if (name && followed->pointer.value == host && strcmp(followed->pointer.name, name) == 0)
            return followed;
    return NULL;
}

/* Nothing is known of its use, and it is too late to move data. */
static Mapping *undescribed_target(Region *region, const char *name, const volatile void *host,
                                   const Opened *opened)
{
    Device *device = region->device;
    if (opened->unmapped)
        return a2c_containing(device, a2c_section_span(&opened->unmapped->section).range);
    Mapping *mapping = a2c_likeliest_target(region, host);
    /* With p[0:n] and p[2*n:n] present apart, no one address is right for p. */
    Base *base =
        mapping && mapping->origin == host && region->construct == ACC2CUDA_COMPUTE && !opened->is_taken_whole
            ? a2c_base_at(device, host)
            : NULL;
    const Mapping *other = base ? a2c_dissenter(base, mapping) : NULL;
    if (other)
        a2c_ambiguous(name ? name : "a pointer", mapping, other);
    return mapping;
}

/* A variable that is present whole, as by `declare`, may start where an open clause's pointer points. */
static Mapping *variable_at(Device *device, const char *name, const volatile void *host)
{
    lock_device(device);
    Mapping *mapping = a2c_containing(device, range_at(host, 1));
    bool is_it = mapping && name && mapping->host.start == host && strcmp(mapping->name, name) == 0;
    unlock_device(device);
    return is_it ? mapping : NULL;
}

static void *translate(Region *region, const char *name, const volatile void *host, bool required)
{
    Device *device = region->device;
    if (!device)
        return (void *)host;
    const Followed *followed = followed_as(region, name, host);
    if (!could_be_address(host))
        return (void *)host;
    if (a2c_heap_holds(host) && region->queue->stream.async)
        a2c_heap_note_queued(host);
    if (followed && followed->target.mapping)
        return a2c_lend(region, followed->target.mapping, host);
    if (followed && (followed->target.may_be_absent || (followed->pointer.flags & ACC2CUDA_IF_PRESENT)))
        return (void *)host;
    Opened opened = followed ? (Opened){0} : a2c_opened_at(region, name, host);
    bool leads_elsewhere =
        opened.clause && !opened.is_named && !range_contains(opened.clause->mapping->host, range_at(host, 1));
    Mapping *variable = leads_elsewhere ? variable_at(device, name, host) : NULL;
    if (variable)
        return a2c_lend(region, variable, host);
    /* An open clause holds a reference to its mapping, so this needs no lock. */
    if (opened.clause && (opened.is_named || !opened.unmapped))
        return a2c_lend(region, opened.clause->mapping, host);
    if (!followed && region->thread->keeper.count)
        a2c_review_kept_for_pointer(region, &(Pointer){.name = name, .value = (char *)host});
    lock_device(device);
    Mapping *mapping = followed ? NULL : undescribed_target(region, name, host, &opened);
    if (!mapping && required && !opened.may_be_absent && !a2c_is_device_memory(device, host))
        a2c_not_present(name, range_at(host, 0));
    void *address = mapping ? a2c_lend(region, mapping, host) : (void *)host;
    unlock_device(device);
    return address;
}

void *acc2cuda_device_pointer(Region *region, const char *name, const volatile void *host)
{
    return translate(region, name, host, true);
}

void *acc2cuda_device_pointer_if_present(Region *region, const volatile void *host)
{
    return translate(region, NULL, host, false);
}

static bool is_on_device(Region *region, const volatile void *pointer)
{
    lock_device(region->device);
    bool is_there = !a2c_likeliest_target(region, pointer) && a2c_is_device_memory(region->device, pointer);
    unlock_device(region->device);
    return is_there;
}

/* The other pointer is a device address already, as an attached member is. */
static void *beside_device_address(Region *region, const volatile void *host, const char *other)
{
    lock_device(region->device);
    const Mapping *mapping = a2c_mapping_on_device(region->device, other);
    void *address =
        mapping && range_contains(mapping->host, range_at(host, 0)) ? device_address(mapping, host) : NULL;
    unlock_device(region->device);
    return address ? address : translate(region, NULL, host, false);
}

void *acc2cuda_device_pointer_beside(Region *region, const volatile void *host, const char *other_name,
                                     const volatile void *other)
{
    if (!region->device || !could_be_address(host) || !could_be_address(other) || is_on_device(region, host))
        return (void *)host;
    char *beside = translate(region, other_name, other, false);
    if (beside == other && is_on_device(region, other))
        return beside_device_address(region, host, beside);
    return beside + ((intptr_t)host - (intptr_t)other);
}

/* ---- From a device address */

/* What this region was told of the pointer that has this device value. */
static Target lent_as(const Region *region, const volatile void *device)
{
    Target target = {0};
    vector_each (followed, &region->followed) {
        if (!followed->target.mapping ||
            device_address(followed->target.mapping, followed->pointer.value) != device)
            continue;
        /* The end of one array and the start of its neighbour have one value. */
        if (target.mapping)
            target.is_alone &= followed->target.is_alone && followed->target.mapping == target.mapping;
        else
            target = followed->target;
    }
    if (target.mapping)
        return target;
    const Clause *clause = a2c_opened_on_device(region, device);
    if (!clause)
        return (Target){0};
    return (Target){.mapping = clause->mapping,
                    .is_alone = !clause->mapping->base && !clause->is_partly_present};
}

void *acc2cuda_host_pointer(Region *region, const volatile void *address, const volatile void *earlier)
{
    Device *device = region->device;
    if (!device || !could_be_address(address))
        return (void *)address;
    lock_device(device);
    const Mapping *mapping = a2c_likeliest_target(region, earlier);
    vector_each (followed, &region->followed)
        if (followed->pointer.value == earlier && followed->target.mapping)
            mapping = followed->target.mapping;
    if (mapping && !range_contains(range_around(mapping->host, range_at(earlier, 0)),
                                   range_at(host_address(mapping, address), 0)))
        mapping = NULL;
    if (!mapping)
        mapping = lent_as(region, address).mapping;
    if (!mapping)
        mapping = a2c_mapping_on_device(device, (const char *)address);
    if (!mapping)
        mapping = a2c_mapping_on_device(device, (const char *)address - 1);
    void *host = mapping ? host_address(mapping, address) : (void *)address;
    unlock_device(device);
    return host;
}

void acc2cuda_device_extent(Region *region, const volatile void *device, size_t *before, size_t *from)
{
    *before = *from = 0;
    if (!region->device)
        return;
    lock_device(region->device);
    const Block *block = a2c_pool_find(region->device, device);
    Range extent = block ? block->used : a2c_heap_extent(device);
    Target target = lent_as(region, device);
    /* The address of p[1000:n] may lie in any block. */
    if ((target.mapping && target.mapping->block && target.mapping->block != block) ||
        is_stray(region->device, device))
        extent = (Range){0};
    else if (target.mapping && target.is_alone && block && block->holds_neighbours)
        extent = range_at(target.mapping->device, range_bytes(target.mapping->host));
    if (extent.start && range_contains(extent, range_at(device, 0))) {
        *before = (size_t)((const char *)device - extent.start);
        *from = (size_t)(extent.end - (const char *)device);
    }
    unlock_device(region->device);
}
