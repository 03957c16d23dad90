// What the two heat equations share.
// A fused pass advances T steps with one read and one write of the grid. T is odd, so a pass ends
// in the buffer that T single steps would end in, and a last single step leaves both buffers right.
// Both grids hold the same boundary values here; in general, step t must read those of grid t % 2.
#pragma once

#include "reference.cuh"

#include <utility>

template <class Steps>
static void heat(const char *name, size_t cells, Steps steps)
{
    Array<double> u(cells, 0), v(cells, 0);
    measure(
        name, [&] { steps(u.dev, v.dev); }, [&] { return u.check() + v.check(); });
}
