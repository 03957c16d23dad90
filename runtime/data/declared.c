/* Keeps the device's pointers for `declare link` and `declare deviceptr` data up to date. */
#include "runtime/data/data.h"

#include <string.h>

static void set_pointer(Region *region, DeclaredPointer *pointer, char *value)
{
    if (pointer->value == value)
        return;
    pointer->value = value;
    a2c_transfer(region, pointer->declaration->name, true, pointer->address, range_at(&value, sizeof value));
}

void a2c_update_links(Region *region, Mapping *mapping, bool present)
{
    vector_each (pointer, &region->device->declared_pointers) {
        const Declaration *declaration = pointer->declaration;
        if (declaration->kind == ACC2CUDA_DECLARE_LINK && range_overlaps(declaration->host, mapping->host))
            set_pointer(region, pointer, present ? expose(mapping, declaration->host.start) : NULL);
    }
}

void a2c_update_device_pointers(Region *region)
{
    vector_each (pointer, &region->device->declared_pointers) {
        if (pointer->declaration->kind != ACC2CUDA_DECLARE_DEVICEPTR)
            continue;
        char *value = NULL;
        memcpy(&value, pointer->declaration->host.start, sizeof value);
        set_pointer(region, pointer, value);
    }
}
