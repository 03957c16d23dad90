/* Open addressing. The table has a header of its own, so that copies of a map still share it after it grows.
 */
#include "support/map.h"

#include "support/arena.h"

/* Most maps hold a handful of symbols. */
enum { FIRST_BITS = 2 };

typedef struct {
    const void *key;
    void *value;
} Slot;

typedef struct MapTable {
    Slot *slots;
    int bits, count;
    void *value_of_null; /* a free slot has that key */
} MapTable;

static Slot *slot_for(const MapTable *table, const void *key)
{
    size_t mask = ((size_t)1 << table->bits) - 1;
    size_t at = (uint64_t)(uintptr_t)key * 0x9E3779B97F4A7C15U >> (64 - table->bits);
    while (table->slots[at].key && table->slots[at].key != key)
        at = (at + 1) & mask;
    return &table->slots[at];
}

static void grow(MapTable *table)
{
    const Slot *old = table->slots;
    int size = old ? 1 << table->bits : 0;
    table->bits = old ? table->bits + 1 : FIRST_BITS;
    table->slots = NEW_ARRAY(Slot, 1 << table->bits);
    for (int i = 0; i < size; i++)
        if (old[i].key)
            *slot_for(table, old[i].key) = old[i];
}

void *map_get(const Map *map, const void *key)
{
    if (!map->entries)
        return NULL;
    return key ? slot_for(map->entries, key)->value : map->entries->value_of_null;
}

void map_put(Map *map, const void *key, void *value)
{
    if (!map->entries) {
        map->entries = NEW(MapTable);
        grow(map->entries);
    }
    MapTable *table = map->entries;
    if (!key) {
        table->value_of_null = value;
        return;
    }
    if (!slot_for(table, key)->key && ++table->count > 3 << (table->bits - 2))
        grow(table);
    *slot_for(table, key) = (Slot){key, value};
}

static const void *key_for(uint64_t hash)
{
    return (const void *)(uintptr_t)hash; /* NOLINT(performance-no-int-to-ptr): it is never followed */
}

const Filed *map_filed_under(const Map *map, uint64_t hash)
{
    return map_get(map, key_for(hash));
}

void map_file(Map *map, uint64_t hash, void *item)
{
    Filed *filed = NEW(Filed);
    *filed = (Filed){item, map_filed_under(map, hash)};
    map_put(map, key_for(hash), filed);
}

uint64_t hash_with(uint64_t hash, uint64_t part)
{
    hash = (hash + 1) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) + part;
}
