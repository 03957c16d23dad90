#include "driver/toolchain/capacity.h"

#include <stdlib.h>

enum { KIB = 1024, HOPPER = 90 };

/* One that is not listed counts as a desktop card of its time. */
static int shared_bytes_of(long capability)
{
    static const struct {
        int capability, kib;
    } known[] = {{70, 96},  {72, 96},   {75, 64},   {80, 163}, {87, 163},
                 {90, 227}, {100, 227}, {103, 227}, {110, 227}};
    for (int i = 0; i < COUNT_OF(known); i++)
        if (known[i].capability == capability)
            return known[i].kib * KIB;
    return (capability < 80 ? 48 : 99) * KIB;
}

int least_shared_bytes(StringList architectures)
{
    int least = shared_bytes_of(HOPPER);
    list_each (number, architectures) {
        int bytes = shared_bytes_of(strtol(number, NULL, 10));
        least = bytes < least ? bytes : least;
    }
    return least;
}
