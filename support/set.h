/* Sets of pointers that keep the order in which they were added, and find one in constant time. A zeroed set
 * is empty. Read `list` freely, but add only through set_add, and only to one of the copies of a set. */
#ifndef SUPPORT_SET_H
#define SUPPORT_SET_H

#include "support/list.h"
#include "support/map.h"

#define SET(List)                                                                                            \
    struct {                                                                                                 \
        List list;                                                                                           \
        Map members; /* empty while the list is short */                                                     \
    }

/* Use these through the macros. */
bool set_holds(const void *items, int count, const Map *members, const void *pointer);
void set_note_last(const void *items, int count, Map *members);

/* Takes the set itself. */
#define set_has(set, pointer) set_holds((set).list.items, (set).list.count, &(set).members, (pointer))

/* These take a pointer to the set. */
#define set_add(set, pointer)                                                                                \
    do {                                                                                                     \
        __typeof__(*(set)->list.items) member_ = (pointer);                                                  \
        if (!set_has(*(set), member_)) {                                                                     \
            list_add(&(set)->list, member_);                                                                 \
            set_note_last((set)->list.items, (set)->list.count, &(set)->members);                            \
        }                                                                                                    \
    } while (0)
#define set_add_all(set, pointers)                                                                           \
    list_each (added_, pointers)                                                                             \
    set_add(set, added_)

#endif
