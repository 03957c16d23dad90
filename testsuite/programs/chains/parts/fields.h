/* What the tests of chains share. They print a digest of every array, temporaries and rims included. */
#include "../../stencil/parts/grids.h"

/* The compiler is not to know the sizes. */
static inline int given(double size)
{
    return (int)size;
}

#define FILL(array, count, least, range)                                                                     \
    for (int i_ = 0; i_ < (count); i_++)                                                                     \
    (array)[i_] = (least) + (range)*noise(i_ + 7919u * __COUNTER__)

#define SHOW(array, count)                                                                                   \
    do {                                                                                                     \
        double digest = 0;                                                                                   \
        for (int i_ = 0; i_ < (count); i_++)                                                                 \
            digest += (array)[i_] * (noise(i_) + 0.25);                                                      \
        printf("%s %s %.12e\n", __func__, #array, digest);                                                   \
    } while (0)

#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        void *kept = a;                                                                                      \
        a = b, b = kept;                                                                                     \
    } while (0)
