/* Products that fill only a triangle of their result, as `j <= i` does. */
#ifndef CONTRACTION_TRIANGLE_H
#define CONTRACTION_TRIANGLE_H

#include "transforms/schedules/contraction/product.h"

/* Matches the product over the box around the triangle, in a copy of the kernel, and fills in `in_triangle`
 * and `box_is_readable`. */
bool triangle_match(const Kernel *kernel, Contraction *found);

#endif
