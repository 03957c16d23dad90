/* See containers.h. The range set is the C library's balanced tree, in which overlapping counts as equal. */
#include "runtime/core/containers.h"

#include "runtime/core/fault.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define uthash_malloc(bytes) a2c_allocate(bytes)
#define HASH_FUNCTION(key, bytes, hash) ((hash) = hash_of(key))
#include <uthash.h>
#include <utlist.h>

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

typedef struct {
    Range range;
    const Range **first;
} FirstSearch;

/* Notes a member that overlaps, and goes on below it. */
static int compare_for_first(const void *key, const void *member)
{
    const FirstSearch *search = key;
    int order = compare_ranges(&search->range, member);
    if (order == 0)
        *search->first = member;
    return order > 0 ? 1 : -1;
}

void *a2c_ranges_first(const RangeSet *set, Range range)
{
    const Range *first = NULL;
    if (range.start < range.end)
        tfind(&(FirstSearch){range, &first}, &set->root, compare_for_first);
    return (void *)first;
}

void *a2c_ranges_any(const RangeSet *set)
{
    return set->root ? *(void **)set->root : NULL;
}

typedef struct {
    uintptr_t first, second;
} Key;

struct Bucket {
    Key key;
    Entry *entries;
    UT_hash_handle hh;
};

static unsigned hash_of(const Key *key)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t mixed = (key->first * golden_ratio + key->second) * golden_ratio;
    return (unsigned)((mixed ^ mixed >> 29) * golden_ratio >> 32);
}

static Bucket *bucket_of(const Index *index, Key key)
{
    Bucket *bucket = NULL;
    HASH_FIND(hh, index->buckets, &key, sizeof key, bucket);
    return bucket;
}

void a2c_index_add(Index *index, const volatile void *key, const volatile void *second, Entry *entry,
                   void *item)
{
    Key both = {(uintptr_t)key, (uintptr_t)second};
    Bucket *bucket = bucket_of(index, both);
    if (!bucket) {
        bucket = a2c_allocate(sizeof *bucket);
        bucket->key = both;
        HASH_ADD_KEYPTR(hh, index->buckets, &bucket->key, sizeof both, bucket);
    }
    *entry = (Entry){.item = item, .bucket = bucket};
    DL_PREPEND(bucket->entries, entry);
}

void a2c_index_remove(Index *index, Entry *entry)
{
    Bucket *bucket = entry->bucket;
    if (!bucket)
        return;
    entry->bucket = NULL;
    DL_DELETE(bucket->entries, entry);
    if (!bucket->entries) {
        HASH_DEL(index->buckets, bucket);
        free(bucket);
    }
}

Entry *a2c_index_find(const Index *index, const volatile void *key, const volatile void *second)
{
    const Bucket *bucket = bucket_of(index, (Key){(uintptr_t)key, (uintptr_t)second});
    return bucket ? bucket->entries : NULL;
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
