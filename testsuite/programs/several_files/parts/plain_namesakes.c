/* The names of names_stay_apart.c once more, as other kinds of thing, in a file without directives. */
#include <stdio.h>

union cell {
    long amount;
    char mark[24];
};
struct hidden {
    double secret[3];
};
typedef struct hidden weights;
enum value { SCALE = 7, calls };

static int weigh = 9;
static double y1 = 1.5; /* a function in <math.h> */

int unprototyped(int a, double b)
{
    return (int)(a / b);
}

int other_type(const int *values)
{
    return values[1];
}

void describe_plain_namesakes(void)
{
    printf("%zu %zu %d %d %d %g\n", sizeof(union cell), sizeof(weights), SCALE, calls, weigh, y1);
}
