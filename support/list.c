#include "support/list.h"

#include <string.h>

void *list_open_slot(void *items, int *count, int *capacity, size_t item_size, int index)
{
    char *bytes = items;
    if (*count >= *capacity) {
        *capacity = *count ? 2 * *count : 2;
        bytes = arena_allocate((size_t)*capacity * item_size);
        if (*count)
            memcpy(bytes, items, (size_t)*count * item_size);
    }
    char *slot = bytes + (size_t)index * item_size;
    memmove(slot + item_size, slot, (size_t)(*count - index) * item_size);
    ++*count;
    return bytes;
}

int list_find_pointer(const void *items, int count, const void *pointer)
{
    for (int i = 0; i < count; i++) {
        const void *item;
        memcpy(&item, (const char *)items + (size_t)i * sizeof item, sizeof item);
        if (item == pointer)
            return i;
    }
    return -1;
}
