/* The present table, and the translation of host pointers through it. */
#include "runtime/check/audit.h"
#include "runtime/core/data.h"

#include <stdlib.h>

static void add_base(Device *device, Mapping *mapping, char *pointer)
{
    Base *base = a2c_ranges_find(&device->bases, range_at(pointer, 1));
    if (!base) {
        base = a2c_allocate(sizeof *base);
        base->key = range_at(pointer, 1);
        a2c_ranges_add(&device->bases, base);
    }
    mapping->base = base;
    mapping->older_with_base = base->newest;
    base->newest = mapping;
}

static void remove_base(Device *device, Mapping *mapping)
{
    Base *base = mapping->base;
    Mapping **link = &base->newest;
    while (*link != mapping)
        link = &(*link)->older_with_base;
    *link = mapping->older_with_base;
    if (!base->newest) {
        a2c_ranges_remove(&device->bases, base);
        free(base);
    }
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
    free(mapping->attachments.items);
    free(mapping);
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
    for (const Mapping *other = base ? base->newest : NULL; other; other = other->older_with_base)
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
