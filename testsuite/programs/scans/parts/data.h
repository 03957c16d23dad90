/* Inputs and digests for the tests of scans. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* From 0 to below `limit`, in no order. */
static inline int scattered(long i, int limit)
{
    unsigned bits = (unsigned)i * 2654435761U;
    return (int)(((bits ^ bits >> 15) * 2246822519U >> 8) % (unsigned)limit);
}

/* An array of n + 2 whole numbers from `low` on. */
#define ARRAY(T, name, n, low, limit)                                                                        \
    T *name = malloc((unsigned)((n) + 2) * sizeof(T));                                                       \
    for (long at = 0; at < (n) + 2; at++)                                                                    \
    name[at] = (T)((low) + scattered(at + __LINE__, limit))

#define SHOW(name, n)                                                                                        \
    do {                                                                                                     \
        unsigned long digest = 0;                                                                            \
        for (long at = 0; at < (n); at++)                                                                    \
            digest = digest * 1000003 + (unsigned long)(long)(name)[at];                                     \
        printf("%s %s %lu\n", __func__, #name, digest);                                                      \
    } while (0)

/* Prints it, and frees it. */
#define FINISH(name, n)                                                                                      \
    do {                                                                                                     \
        SHOW(name, (n) + 2);                                                                                 \
        free(name);                                                                                          \
    } while (0)

/* Around the ends of warps and tiles. */
static const int sizes[] = {0, 1, 33, 3840, 5888, 5889, 20011};
#define FOR_EACH_SIZE(n) for (int size = 0, n; size < 7 && (n = sizes[size], 1); size++)
