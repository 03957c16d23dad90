/* Where the points of a grid lie in memory. */
#ifndef RUNTIME_STENCIL_GEOMETRY_H
#define RUNTIME_STENCIL_GEOMETRY_H

#include "boxes.h"

#include <acc2cuda/stencil/steps.h>

#include <stdbool.h>
#include <stdint.h>

/* The bytes from `first` up to `end`. */
typedef struct {
    uintptr_t first, end;
} Span;

static inline bool spans_overlap(Span a, Span b)
{
    return a.first < b.end && b.first < a.end;
}

/* From the first to the last point of `box` in the array at `origin`. */
Span acc2cuda_span(const acc2cuda_grid *grid, const acc2cuda_box *box, size_t element_size,
                   const void *origin);
/* The whole of the device data that holds this address; empty when unknown. */
Span acc2cuda_span_of_data(acc2cuda_region *region, uintptr_t address);
/* Whether the points of its reach are all different elements, and kernels can index a plane with an int. */
bool acc2cuda_grid_is_regular(const acc2cuda_grid *grid);

typedef enum { COVERS_NOT, COVERS_EXACTLY, COVERS_MORE } Coverage;
/* Whether the interior of `outer` includes that of `inner`, in the arrays at these origins. */
Coverage acc2cuda_coverage(const acc2cuda_grid *outer, const void *outer_origin, const acc2cuda_grid *inner,
                           const void *inner_origin, size_t element_size);

#endif
