/* Which symbols, tags and members of different files are one and the same. */
#ifndef PARSER_MERGE_IDENTITIES_H
#define PARSER_MERGE_IDENTITIES_H

#include "ast/unit.h"
#include "support/map.h"

/* A zeroed one holds everything apart. */
typedef struct {
    Map successors;        /* Symbol, Tag or Member -> the one that takes its place */
    LIST(void *) replaced; /* its keys in order, so that a comparison that fails can be taken back */
} Identities;

/* What stands for the entity in the merged unit. NULL gives NULL. */
void *survivor_of(const Identities *identities, void *entity);
void identify(Identities *identities, void *entity, void *survivor);

/* Whether the types are the same, once the tags within them are. If so, it identifies those tags. */
bool unify_types(Identities *identities, const Type *survivor, const Type *other);
/* Identifies the file-scope tags and typedefs that have the same name and the same definition. */
void unify_named_types(Identities *identities, const Unit *unit);

#endif
