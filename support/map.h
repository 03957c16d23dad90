/* A map from pointers to pointers, in the arena. A zeroed map is empty; a missing key gives NULL. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

typedef struct {
    struct MapTable *entries;
} Map;

void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, void *value);

#endif
