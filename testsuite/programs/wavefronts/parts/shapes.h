/* Sizes for the tests of wavefronts: empty, short, one tile, and many with ragged edges. */
#include "../../scans/parts/data.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline void for_each_shape(void (*test)(int n, int m))
{
    static const int shapes[][2] = {{0, 20}, {3, 90}, {16, 16}, {64, 64}, {65, 129}, {203, 31}, {150, 263}};
    for (int k = 0; k < 7; k++)
        test(shapes[k][0], shapes[k][1]);
}
