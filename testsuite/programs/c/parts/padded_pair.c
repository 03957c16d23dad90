/* It has no directive, so it is compiled as C. */
#include "padded_pair.h"

float second_of(struct pair pair)
{
    return pair.second;
}

struct pair swapped(struct pair pair)
{
    return (struct pair){.first = pair.second, .second = pair.first};
}
