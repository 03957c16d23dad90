/* How the shares of a reduction combine. A clause's operator has several, to suit what the body does. */
#ifndef PROGRAM_COMBINER_H
#define PROGRAM_COMBINER_H

typedef enum {
    COMBINE_SUM,
    COMBINE_PRODUCT,
    COMBINE_BIT_AND,
    COMBINE_BIT_OR,
    COMBINE_BIT_XOR,
    COMBINE_AND,
    COMBINE_OR,
    /* Each extreme is followed by its forms for NaNs, in the same order. */
    COMBINE_MAX,
    COMBINE_MAX_OF_NUMBERS,
    COMBINE_MAX_OR_NAN,
    COMBINE_MAX_OR_NEW_NAN,
    COMBINE_MIN,
    COMBINE_MIN_OF_NUMBERS,
    COMBINE_MIN_OR_NAN,
    COMBINE_MIN_OR_NEW_NAN,
    /* && and || on values other than 0 and 1, which a loop that changes nothing must leave alone. */
    COMBINE_ALL,
    COMBINE_NONE,
    COMBINE_CLEARED_FLAG,
    COMBINE_RAISED_FLAG,
} Combiner;

#endif
