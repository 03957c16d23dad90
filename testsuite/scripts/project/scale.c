/* The device routine, which ends up in a static library. */
#include "include/scale.h"

#ifndef FACTOR
#define FACTOR 0
#endif

#pragma acc routine seq
int scale(int value)
{
    return FACTOR * value;
}
