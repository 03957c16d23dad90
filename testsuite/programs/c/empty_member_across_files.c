/* Translated code and plain C agree on how a struct with an empty member is passed and returned. */
/* test: sources parts/padded_pair.c */
#include "parts/padded_pair.h"

#include <stdio.h>

int main(void)
{
    struct pair pair = {.first = 3};
#pragma acc serial copy(pair)
    pair.second = pair.first + 1;
    printf("%g %g %zu\n", second_of(pair), swapped(pair).second, sizeof pair);
    return 0;
}
