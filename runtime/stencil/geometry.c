/* Where the points of a grid lie in memory. */
#include "geometry.h"

#include <limits.h>
#include <stdlib.h>

enum {
    TILE_OVERHANG = 1024, /* more than a tile reaches past the grid */
    MOST_ROWS = 65535,
};

static long offset_of(const acc2cuda_grid *grid, const int *point, int less)
{
    return ((long)point[ACC2CUDA_Z] - less) * grid->plane + ((long)point[ACC2CUDA_Y] - less) * grid->pitch +
           point[ACC2CUDA_X] - less;
}

AddressSpan acc2cuda_span(const acc2cuda_grid *grid, const acc2cuda_box *box, size_t element_size,
                          const void *origin)
{
    return (AddressSpan){(uintptr_t)origin + (uintptr_t)offset_of(grid, box->low, 0) * element_size,
                         (uintptr_t)origin + (uintptr_t)(offset_of(grid, box->high, 1) + 1) * element_size};
}

AddressSpan acc2cuda_span_of_data(acc2cuda_region *region, uintptr_t address)
{
    size_t before = 0;
    size_t from = 0;
    acc2cuda_device_extent(region, (const void *)address, &before,
                           &from); // NOLINT(performance-no-int-to-ptr)
    return (AddressSpan){address - before, address + from};
}

bool acc2cuda_grid_is_regular(const acc2cuda_grid *grid)
{
    const acc2cuda_box *reach = &grid->reach;
    long width = box_extent(reach, ACC2CUDA_X);
    long height = box_extent(reach, ACC2CUDA_Y);
    if (grid->pitch < 0 || grid->pitch > INT_MAX || grid->plane < 0 || grid->plane > INT_MAX ||
        height > MOST_ROWS)
        return false;
    if (height > 1 && grid->pitch < width)
        return false;
    if (box_extent(reach, ACC2CUDA_Z) > 1 && grid->plane < (height - 1) * grid->pitch + width)
        return false;
    long farthest_row = labs(reach->low[ACC2CUDA_Y]) + height + TILE_OVERHANG;
    return farthest_row * grid->pitch + labs(reach->low[ACC2CUDA_X]) + width + TILE_OVERHANG <= INT_MAX;
}

static long points_of(const acc2cuda_box *box)
{
    return box_extent(box, ACC2CUDA_Z) * box_extent(box, ACC2CUDA_Y) * box_extent(box, ACC2CUDA_X);
}

/* Whether `inner`, starting `offset` elements into `outer`, stays inside it along every axis. */
static bool lies_within(const acc2cuda_grid *outer, const acc2cuda_grid *inner, long offset)
{
    if (outer->plane != inner->plane || outer->pitch != inner->pitch)
        return false;
    const long strides[ACC2CUDA_AXES] = {outer->plane, outer->pitch, 1};
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++) {
        long start = strides[axis] ? offset / strides[axis] : 0;
        if (start + box_extent(&inner->interior, axis) > box_extent(&outer->interior, axis))
            return false;
        offset -= start * strides[axis];
    }
    return true;
}

Coverage acc2cuda_coverage(const acc2cuda_grid *outer, const void *outer_origin, const acc2cuda_grid *inner,
                           const void *inner_origin, size_t element_size)
{
    AddressSpan large = acc2cuda_span(outer, &outer->interior, element_size, outer_origin);
    AddressSpan small = acc2cuda_span(inner, &inner->interior, element_size, inner_origin);
    if (small.first < large.first || small.end > large.end || (small.first - large.first) % element_size != 0)
        return COVERS_NOT;
    bool is_dense = large.end - large.first == (size_t)points_of(&outer->interior) * element_size;
    if (!is_dense && !lies_within(outer, inner, (long)((small.first - large.first) / element_size)))
        return COVERS_NOT;
    return points_of(&outer->interior) == points_of(&inner->interior) ? COVERS_EXACTLY : COVERS_MORE;
}
