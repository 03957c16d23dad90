/* For programs that check themselves: return `failures != 0` from main. */
#include <stdio.h>

static int failures;

#define EXPECT(condition)                                                                                    \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            printf("line %d: not true: %s\n", __LINE__, #condition);                                         \
            failures++;                                                                                      \
        }                                                                                                    \
    } while (0)
