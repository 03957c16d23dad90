/* Arrays of small whole numbers, whose sums are exact in any order, and a checksum that sees every element.
 */
#ifndef ARRAYS_H
#define ARRAYS_H

#include <stdio.h>

#define FILL(array, count, seed)                                                                             \
    for (unsigned at_ = 0; at_ < (unsigned)(count); at_++)                                                   \
    (array)[at_] = ((at_ + (seed)) * 2654435761U >> 20) % 7

#define SHOW(label, array, count)                                                                            \
    do {                                                                                                     \
        unsigned long sum_ = 0;                                                                              \
        for (long at_ = 0; at_ < (long)(count); at_++)                                                       \
            sum_ = sum_ * 31 + (unsigned long)(long)(array)[at_];                                            \
        printf("%s %lu\n", label, sum_);                                                                     \
    } while (0)

#endif
