/* Growable lists in the arena. A zeroed list is empty. Assigning a list shares its items. */
#ifndef SUPPORT_LIST_H
#define SUPPORT_LIST_H

#include "support/arena.h"

#include <stdbool.h>

#define LIST(Item)                                                                                           \
    struct {                                                                                                 \
        Item *items;                                                                                         \
        int count, capacity;                                                                                 \
    }

/* Returns the items with a new slot opened at `index`. Use it through the macros. */
void *list_open_slot(void *items, int *count, int *capacity, size_t item_size, int index);
int list_find_pointer(const void *items, int count, const void *pointer);

/* These take a pointer to the list. */
#define list_insert(list, index, ...)                                                                        \
    do {                                                                                                     \
        __typeof__(*(list)->items) item_ = (__VA_ARGS__);                                                    \
        int index_ = (index);                                                                                \
        (list)->items = list_open_slot((list)->items, &(list)->count, &(list)->capacity,                     \
                                       sizeof(__typeof__(item_)), index_);                                   \
        (list)->items[index_] = item_;                                                                       \
    } while (0)
#define list_add(list, ...) list_insert(list, (list)->count, __VA_ARGS__)
#define list_add_once(list, pointer)                                                                         \
    do {                                                                                                     \
        if (!list_has(*(list), pointer))                                                                     \
            list_add(list, pointer);                                                                         \
    } while (0)

/* These take the list itself. Searching is for short lists of pointers. */
#define list_index(list, pointer) list_find_pointer((list).items, (list).count, (pointer))
#define list_has(list, pointer) (list_index(list, pointer) >= 0)
#define list_last(list) ((list).items[(list).count - 1])

/* Declares `item` as each item in turn; `item_index` is its position. Items added meanwhile are visited.
 * `list` is evaluated on every round, so name a variable, not a call. */
#define list_each(item, list)                                                                                \
    for (int item##_index = 0, item##_going = 1; item##_going && item##_index < (list).count;                \
         item##_going = !item##_going, item##_index++)                                                       \
        for (__typeof__(*(list).items) item = (list).items[item##_index]; item##_going; item##_going = 0)

typedef LIST(const char *) StringList;

#endif
