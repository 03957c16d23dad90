/* A range of addresses. */
#ifndef RUNTIME_SUPPORT_RANGE_H
#define RUNTIME_SUPPORT_RANGE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *start, *end;
} Range;

static inline size_t range_bytes(Range range)
{
    return (size_t)(range.end - range.start);
}

static inline bool range_contains(Range outer, Range inner)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

static inline bool range_overlaps(Range a, Range b)
{
    return a.start < b.end && b.start < a.end;
}

static inline Range range_common(Range a, Range b)
{
    return (Range){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

static inline Range range_around(Range a, Range b)
{
    return (Range){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

static inline Range range_at(const volatile void *start, size_t bytes)
{
    return (Range){(char *)start, (char *)start + bytes};
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

#endif
