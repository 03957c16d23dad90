/* See containers.h. The range set is the C library's balanced tree, in which overlapping counts as equal. */
#include "runtime/core/containers.h"

#include "runtime/core/fault.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
    if (!memory)
        a2c_fault(acc_error_system, "the host is out of memory");
    return memory;
}

void *a2c_allocate(size_t bytes)
{
    return checked(calloc(1, bytes ? bytes : 1));
}

void *a2c_duplicate(const void *data, size_t bytes)
{
    void *copy = checked(malloc(bytes ? bytes : 1));
    return bytes ? memcpy(copy, data, bytes) : copy;
}

void *a2c_grow(void *items, size_t *capacity, size_t item_size)
{
    *capacity = *capacity ? 2 * *capacity : 8;
    return checked(realloc(items, *capacity * item_size));
}

static int compare_ranges(const void *left, const void *right)
{
    const Range *a = left;
    const Range *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

void a2c_ranges_add(RangeSet *set, void *member)
{
    checked(tsearch(member, &set->root, compare_ranges));
}

void a2c_ranges_remove(RangeSet *set, void *member)
{
    tdelete(member, &set->root, compare_ranges);
}

void *a2c_ranges_find(const RangeSet *set, Range range)
{
    void **node = tfind(&range, &set->root, compare_ranges);
    return node ? *node : NULL;
}

void *a2c_ranges_first(const RangeSet *set, Range range)
{
    Range *first = NULL;
    while (range.start < range.end) {
        Range *lower = a2c_ranges_find(set, range);
        if (!lower)
            break;
        first = lower;
        range.end = lower->start;
    }
    return first;
}

void *a2c_ranges_any(const RangeSet *set)
{
    return set->root ? *(void **)set->root : NULL;
}

int a2c_size_class(size_t bytes)
{
    size_t last = bytes <= 4 ? 4 : bytes - 1;
    int shift = 61 - __builtin_clzll(last);
    return 4 * shift + (int)(last >> shift) - 4;
}

size_t a2c_class_size(int size_class)
{
    return (size_t)(size_class % 4 + 5) << (size_class / 4);
}
