#include "support/map.h"

#include "support/arena.h"

#define uthash_malloc(bytes) arena_allocate(bytes)
#define uthash_free(pointer, bytes) ((void)(pointer))
#include <uthash.h>

/* Most maps hold a handful of symbols. */
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS 4U
#define HASH_INITIAL_NUM_BUCKETS_LOG2 2U

typedef struct MapEntry {
    const void *key;
    void *value;
    UT_hash_handle hh;
} MapEntry;

static MapEntry *find(const Map *map, const void *key)
{
    MapEntry *entry = NULL;
    HASH_FIND_PTR(map->entries, &key, entry);
    return entry;
}

void *map_get(const Map *map, const void *key)
{
    const MapEntry *entry = find(map, key);
    return entry ? entry->value : NULL;
}

void map_put(Map *map, const void *key, void *value)
{
    MapEntry *entry = find(map, key);
    if (!entry) {
        entry = NEW(MapEntry);
        entry->key = key;
        HASH_ADD_PTR(map->entries, key, entry);
    }
    entry->value = value;
}
