/* A fused pass divides without a branch, and must still give IEEE's quotient, to the bit. */
/* test: self-checking
 * test: environment ACC2CUDA_FUSION=always
 * test: report time-fusion: up to */
#include "parts/grids.h"

#include <string.h>

enum { CELLS = 3000, STEPS = 20 };

static double wanted[CELLS];
static float narrow_wanted[CELLS];

#define SHIFT_AND_DIVIDE(T, wanted)                                                                          \
    T *u = malloc(sizeof wanted), *v = malloc(sizeof wanted);                                                \
    static const T special[] = {0.0, -0.0, INFINITY, -INFINITY};                                             \
    for (int i = 0; i < CELLS; i++)                                                                          \
        u[i] = v[i] = wanted[i] = i % 50 < 4 ? special[i % 50] : (T)((noise(i) - 0.5) / 0.37);               \
    _Pragma("acc data copy(u[0:CELLS], v[0:CELLS])") for (int t = 0; t < STEPS; t++)                         \
    {                                                                                                        \
        T divisor = (T)(0.3 + 1.7 * noise(t));                                                               \
        _Pragma("acc parallel loop present(u[0:CELLS], v[0:CELLS])") for (int i = 0; i < CELLS - 1; i++)     \
            v[i] = (u[i] != u[i] ? u[i] : u[i + 1]) / divisor;                                               \
        T *kept = u;                                                                                         \
        u = v, v = kept;                                                                                     \
        for (int i = 0; i < CELLS - 1; i++)                                                                  \
            wanted[i] = wanted[i + 1] / divisor;                                                             \
    }                                                                                                        \
    int differs = memcmp(u, wanted, sizeof wanted) != 0;                                                     \
    free(u);                                                                                                 \
    free(v);                                                                                                 \
    return differs

static int in_double(void)
{
    SHIFT_AND_DIVIDE(double, wanted);
}

static int in_float(void)
{
    SHIFT_AND_DIVIDE(float, narrow_wanted);
}

int main(void)
{
    return in_double() + 2 * in_float();
}
