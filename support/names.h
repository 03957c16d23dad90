/* A map from strings to pointers, in the arena. A zeroed map is empty; a missing key gives NULL. */
#ifndef SUPPORT_NAMES_H
#define SUPPORT_NAMES_H

#include <stddef.h>

typedef struct {
    struct NameEntry *entries;
} NameMap;

void *names_get(const NameMap *map, const char *name, size_t length);
/* Keeps the pointer `name`, which must outlive the map. */
void names_put(NameMap *map, const char *name, void *value);

#endif
