/* The user's comments, names and line breaks survive,
 * and only the conversions that C++ needs are written. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Gone with its macro. */
#define LIMIT 4 /* and so is this */

typedef struct {
    double x, y; // a position
    enum state { IDLE, MOVING = 3 } state;
} Body;

#if 0
/* Gone with its branch. */
int unused;
#endif

// Allman style.
static float distance(const Body *a, const Body *b)
{
    float dx = a->x - b->x, dy = a->y - b->y;
    if (a == b) return 0; /* early */

    for (int i = 0; i < LIMIT; i++)
    {
        dx += dy /
              (i + 1);
        /* The end of a block. */
    }
    return sqrt(dx * dx + dy * dy);
}

double trace(int n, double a[n][n]) {
    double sum = 0;
    Body *bodies = malloc(n * sizeof *bodies);
    if (bodies == NULL) {
        fprintf(stderr, "no memory for %d bodies\n", n);
    } else if (n > 1) {
        bodies[0] = bodies[1] = (Body){.y = 1, .state = MOVING};
        sum = distance(bodies, bodies + 1);
    }
    switch (n) {
    case 0: break;
    default:
        while (n--) // backwards
            sum += a[n][n];
    }
    free(bodies);
    return sum;
}
