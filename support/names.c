/* uthash, keyed by string, with its tables in the arena. */
#include "support/names.h"

#include "support/arena.h"

#define uthash_malloc(bytes) arena_allocate(bytes)
#define uthash_free(block, bytes) ((void)0)
#include <uthash.h>

typedef struct NameEntry {
    void *value;
    UT_hash_handle hh;
} NameEntry;

static NameEntry *find(const NameMap *map, const char *name, size_t length)
{
    NameEntry *entry = NULL;
    HASH_FIND(hh, map->entries, name, length, entry);
    return entry;
}

void *names_get(const NameMap *map, const char *name, size_t length)
{
    const NameEntry *entry = find(map, name, length);
    return entry ? entry->value : NULL;
}

void names_put(NameMap *map, const char *name, void *value)
{
    size_t length = strlen(name);
    NameEntry *entry = find(map, name, length);
    if (!entry) {
        entry = NEW(NameEntry);
        HASH_ADD_KEYPTR(hh, map->entries, name, length, entry);
    }
    entry->value = value;
}
