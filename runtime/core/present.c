/* The present table, and the translation of host pointers through it. */
#include "runtime/check/audit.h"
#include "runtime/core/data.h"

#include <search.h>
#include <stdlib.h>
#include <utlist.h>

static void add_base(Device *device, Mapping *mapping, char *pointer)
{
    Base *base = a2c_ranges_find(&device->bases, range_at(pointer, 1));
    if (!base) {
        base = a2c_allocate(sizeof *base);
        base->key = range_at(pointer, 1);
        a2c_ranges_add(&device->bases, base);
    }
    mapping->base = base;
    base->agrees = !base->newest || (base->agrees && device_address(base->newest, pointer) ==
                                                         device_address(mapping, pointer));
    DL_PREPEND(base->newest, mapping);
}

static void remove_base(Device *device, Mapping *mapping)
{
    Base *base = mapping->base;
    DL_DELETE(base->newest, mapping);
    if (!base->newest) {
        a2c_ranges_remove(&device->bases, base);
        free(base);
    }
}

/* acc_map_data can give several mappings the same memory. */
static void add_place(Device *device, Mapping *mapping)
{
    Place *place = mapping->place = a2c_allocate(sizeof *place);
    *place = (Place){.device = range_at(mapping->device, range_bytes(mapping->host)), .mapping = mapping};
    if (a2c_ranges_find(&device->places, place->device))
        a2c_index_add(&device->displaced, NULL, NULL, &place->if_displaced, place);
    else
        a2c_ranges_add(&device->places, place);
}

static void remove_place(Device *device, Mapping *mapping)
{
    if (mapping->place->if_displaced.bucket)
        a2c_index_remove(&device->displaced, &mapping->place->if_displaced);
    else
        a2c_ranges_remove(&device->places, mapping->place);
    free(mapping->place);
}

static void add_place_of_node(const void *node, VISIT visit, void *device)
{
    if (visit == postorder || visit == leaf)
        add_place(device, *(Mapping *const *)node);
}

Mapping *a2c_mapping_on_device(Device *device, const char *address)
{
    if (!device->keeps_places)
        twalk_r(device->mappings.root, add_place_of_node, device);
    device->keeps_places = true;
    const Place *place = a2c_ranges_find(&device->places, range_at(address, 1));
    for (const Entry *other = a2c_index_find(&device->displaced, NULL, NULL); other && !place;
         other = other->next)
        if (range_contains(((const Place *)other->item)->device, range_at(address, 1)))
            place = other->item;
    return place ? place->mapping : NULL;
}

Mapping *a2c_add_mapping(Device *device, const char *name, Range host, char *base, char *address,
                         Block *block)
{
    bool shadowed = block && range_bytes(host) <= SHADOW_BYTES;
    Mapping *mapping = a2c_allocate(sizeof *mapping + (shadowed ? range_bytes(host) : 0));
    mapping->host = host;
    mapping->device = address;
    mapping->block = block;
    mapping->name = name;
    mapping->origin = base;
    mapping->serial = ++device->last_serial;
    atomic_init(&mapping->may_have_values, !block);
    atomic_init(&mapping->exposed, !shadowed);
    a2c_ranges_add(&device->mappings, mapping);
    if (!range_contains(host, range_at(base, 1)))
        add_base(device, mapping, base);
    if (device->keeps_places)
        add_place(device, mapping);
    if (a2c_auditing)
        a2c_audit_created(device, mapping, base);
    return mapping;
}

void a2c_remove_mapping(Device *device, Mapping *mapping, Queue *queue)
{
    if (a2c_auditing)
        a2c_audit_removed(device, mapping);
    a2c_ranges_remove(&device->mappings, mapping);
    if (mapping->base)
        remove_base(device, mapping);
    if (mapping->block)
        a2c_pool_give(device, mapping->block, queue);
    if (mapping->place)
        remove_place(device, mapping);
    a2c_free_attachments(mapping);
    free(mapping);
}

void a2c_relocate(Device *device, Mapping *mapping, char *address, Block *block)
{
    mapping->block = block;
    mapping->device = address;
    if (mapping->base)
        mapping->base->agrees = false;
    if (mapping->place) {
        remove_place(device, mapping);
        add_place(device, mapping);
    }
    if (a2c_auditing)
        a2c_audit_moved(device, mapping);
}

Mapping *a2c_containing(Device *device, Range host)
{
    Mapping *mapping = a2c_ranges_find(&device->mappings, host);
    return mapping && range_contains(mapping->host, host) ? mapping : NULL;
}

Mapping *a2c_whole_or_absent(Device *device, const char *name, Range host)
{
    Mapping *mapping = a2c_ranges_find(&device->mappings, host);
    if (mapping && !range_contains(mapping->host, host))
        a2c_fault(acc_error_partly_present,
                  "%s is only partly present on the device: it has %zu bytes, and %s, which is present, has "
                  "%zu from offset %td",
                  name, range_bytes(host), mapping->name, range_bytes(mapping->host),
                  mapping->host.start - host.start);
    return mapping;
}

void a2c_not_present(const char *name, Range host)
{
    if (host.start == host.end)
        a2c_fault(
            acc_error_not_present,
            "%s points to data that is not present on the device (at %p): name it, with its bounds, in a "
            "data clause",
            name, (void *)host.start);
    a2c_fault(acc_error_not_present, "%s is not present on the device (%zu bytes at %p)", name,
              range_bytes(host), (void *)host.start);
}

bool a2c_is_device_memory(Device *device, const volatile void *address)
{
    return a2c_pool_find(device, address) || a2c_backend_is_device_memory((const void *)address);
}

/* An open clause holds a reference to its mapping, so this needs no lock. */
static Mapping *open_mapping(const Region *region, const volatile void *base, bool *excused)
{
    for (const Region *open = region; open; open = open->outer) {
        if (open->device != region->device)
            continue;
        vector_each (clause, &open->clauses) {
            if (clause->section.base != base)
                continue;
            if (clause->mapping)
                return clause->mapping;
            *excused |= clause->action == ACC2CUDA_NO_CREATE ||
                        (!(clause->flags & ACC2CUDA_UNBOUNDED) && a2c_section_is_empty(&clause->section));
        }
    }
    return NULL;
}

static Mapping *present_mapping(Device *device, const volatile void *pointer)
{
    Mapping *mapping = a2c_ranges_find(&device->mappings, range_at(pointer, 1));
    if (mapping)
        return mapping;
    const Base *base = a2c_ranges_find(&device->bases, range_at(pointer, 1));
    if (base)
        return base->newest;
    return a2c_ranges_find(&device->mappings, range_at((const char *)pointer - 1, 1));
}

/* All but null, and such markers as (T *)-1 and (T *)1, around which address arithmetic would wrap. */
static bool could_be_address(const volatile void *pointer)
{
    return (uintptr_t)pointer + 1 > 2;
}

Mapping *a2c_target_of(const Region *region, const volatile void *pointer)
{
    if (!could_be_address(pointer))
        return NULL;
    bool excused = false;
    Mapping *mapping = open_mapping(region, pointer, &excused);
    return mapping ? mapping : present_mapping(region->device, pointer);
}

char *a2c_lend(Region *region, Mapping *mapping, const volatile void *host)
{
    if (a2c_auditing && region->construct != ACC2CUDA_COMPUTE)
        a2c_audit_escape(region->device, mapping);
    if (region->construct != ACC2CUDA_COMPUTE)
        return expose(mapping, host);
    note_values(mapping);
    if (!keeps_shadow(mapping))
        return device_address(mapping, host);
    vector_each (loan, &region->loans)
        if (*loan == mapping)
            return device_address(mapping, host);
    *vector_add(&region->loans) = mapping;
    atomic_fetch_add(&mapping->borrowers, 1);
    atomic_store(&mapping->has_shadow, false);
    return device_address(mapping, host);
}

void acc2cuda_keep_addresses(Region *region)
{
    region->stores_pointers = true;
}

void acc2cuda_require_apart(Region *region, const char *pointer_name, const volatile void *pointer,
                            const char *value_name, const volatile void *host, size_t size)
{
    if (!region->device)
        return;
    lock_device(region->device);
    const Mapping *mapping = a2c_containing(region->device, range_at(host, size));
    if (mapping && ((uintptr_t)pointer - (uintptr_t)host < size ||
                    (uintptr_t)pointer - (uintptr_t)device_address(mapping, host) < size))
        a2c_fault(acc_error_invalid_argument,
                  "'%s' points to '%s', which this region takes as a plain value; build this file with "
                  "--disable=by-value,members",
                  pointer_name, value_name);
    unlock_device(region->device);
}

void a2c_end_loans(Region *region)
{
    vector_each (loan, &region->loans) {
        if (region->stores_pointers)
            atomic_store(&(*loan)->exposed, true);
        atomic_store(&(*loan)->has_shadow, false);
        atomic_fetch_sub(&(*loan)->borrowers, 1);
    }
    region->loans.count = 0;
}

/* With p[0:n] and p[2*n:n] present apart, no one address is right for p. */
static void refuse_ambiguous(Device *device, const char *name, const Mapping *found,
                             const volatile void *pointer)
{
    const Base *base =
        found->origin == pointer ? a2c_ranges_find(&device->bases, range_at(pointer, 1)) : NULL;
    for (const Mapping *other = base ? base->newest : NULL; other; other = base->agrees ? NULL : other->next)
        if (device_address(other, pointer) != device_address(found, pointer))
            a2c_fault(
                acc_error_partly_present,
                "%s leads to both %s and %s, which were made present separately: name the one that is meant, "
                "with its bounds, in a present clause",
                name ? name : "a pointer", found->name, other->name);
}

static void *translate(Region *region, const char *name, const volatile void *host, bool required)
{
    Device *device = region->device;
    if (!device || !could_be_address(host))
        return (void *)host;
    bool excused = !required;
    Mapping *mapping = open_mapping(region, host, &excused);
    if (mapping)
        return a2c_lend(region, mapping, host);
    lock_device(device);
    mapping = present_mapping(device, host);
    if (!mapping && !excused && !a2c_is_device_memory(device, host))
        a2c_not_present(name, range_at(host, 0));
    if (mapping && region->construct == ACC2CUDA_COMPUTE)
        refuse_ambiguous(device, name, mapping, host);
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

void acc2cuda_device_extent(Region *region, const volatile void *device, size_t *before, size_t *from)
{
    *before = *from = 0;
    if (!region->device)
        return;
    lock_device(region->device);
    const Block *block = a2c_pool_find(region->device, device);
    if (block && range_contains(block->used, range_at(device, 0))) {
        *before = (size_t)((const char *)device - block->used.start);
        *from = (size_t)(block->used.end - (const char *)device);
    }
    unlock_device(region->device);
}
