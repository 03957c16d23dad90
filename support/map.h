/* A map from pointers to pointers, in the arena. A zeroed map is empty; a missing key gives NULL. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include <stdint.h>

typedef struct {
    struct MapTable *entries;
} Map;

void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, void *value);

/* For things that are told apart by their contents: the items that were filed under a hash, the newest first.
 * The caller compares them. */
typedef struct Filed {
    void *item;
    const struct Filed *next;
} Filed;
const Filed *map_filed_under(const Map *map, uint64_t hash);
void map_file(Map *map, uint64_t hash, void *item);
uint64_t hash_with(uint64_t hash, uint64_t part);

#endif
