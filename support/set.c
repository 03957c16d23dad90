#include "support/set.h"

enum { LONGEST_SEARCHED = 8 };

bool set_holds(const void *items, int count, const Map *members, const void *pointer)
{
    return count <= LONGEST_SEARCHED ? list_find_pointer(items, count, pointer) >= 0
                                     : map_get(members, pointer) != NULL;
}

void set_note_last(const void *items, int count, Map *members)
{
    static char present;
    if (count <= LONGEST_SEARCHED)
        return;
    for (int i = members->entries ? count - 1 : 0; i < count; i++)
        map_put(members, ((const void *const *)items)[i], &present);
}
