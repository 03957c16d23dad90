/* Time loops over integers of every width are fused, and leave what serial C leaves. */
/* test: tolerance 0
 * test: no-report not done
 * test: report up to 8 steps a pass, on strips of 128, while 'cells' holds
 * test: report up to 8 steps a pass, on strips of 64, while 'paths' holds
 * test: report on tiles of 64 x 48, while 'burning' holds
 * test: report while 'wire' holds
 * test: report while 'sand' holds
 * test: report while 'now' holds the last step's result, and 'old' the one before
 * test: report copy-back: the copy to 'image' is left out
 * test: report while 'distance' holds */
#include "parts/grids.h"

enum { NY = 19, NX = 141, CELLS = NY * NX, STEPS = 16 };

#define FILL(grid, count, least, values)                                                                     \
    for (int i = 0; i < (count); i++)                                                                        \
    (grid)[i] = (least) + (int)((values)*noise(i + 7919u * __COUNTER__))

#define SHOW(grid, count)                                                                                    \
    do {                                                                                                     \
        unsigned long digest = 0;                                                                            \
        for (int i = 0; i < (count); i++)                                                                    \
            digest = 31 * digest + (unsigned long)(grid)[i];                                                 \
        printf("%s %s %lx\n", __func__, #grid, digest);                                                      \
    } while (0)

#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        void *kept = a;                                                                                      \
        a = b, b = kept;                                                                                     \
    } while (0)

static void life(int ny, int nx)
{
    static unsigned char a[CELLS], b[CELLS];
    unsigned char *cells = a, *next = b;
    FILL(a, CELLS, 0, 2);
    expect_launches(__func__, 3);
#pragma acc data copy(a, b)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(cells, next)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                int around = -cells[y * nx + x];
                for (int dy = -1; dy <= 1; dy++)
                    for (int dx = -1; dx <= 1; dx++)
                        around += cells[(y + dy) * nx + x + dx];
                next[y * nx + x] = (around | cells[y * nx + x]) == 3;
            }
        SWAP(cells, next);
    }
    SHOW(a, CELLS);
    SHOW(b, CELLS);
}

/* Its values wrap around, and need all eight bytes. */
static void count_paths(void)
{
    static unsigned long a[CELLS], b[CELLS];
    unsigned long *paths = a, *more = b;
    FILL(a, CELLS, -500, 1000);
    expect_launches(__func__, 3);
#pragma acc data copy(a, b)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2) present(paths, more)
        for (int y = 1; y < NY; y++)
            for (int x = 1; x < NX; x++)
                more[y * NX + x] = 1001 * paths[(y - 1) * NX + x] + (paths[y * NX + x - 1] >> 1);
        SWAP(paths, more);
    }
    SHOW(a, CELLS);
    SHOW(b, CELLS);
}

static void fire(void)
{
    enum { DEPTH = 7, HEIGHT = 50, WIDTH = 67, VOLUME = DEPTH * HEIGHT * WIDTH };
    static _Bool a[VOLUME], b[VOLUME];
    _Bool(*burning)[HEIGHT][WIDTH] = (void *)a, (*next)[HEIGHT][WIDTH] = (void *)b;
    FILL(a, VOLUME, 0, 2);
    expect_launches(__func__, 3);
#pragma acc data copy(a, b)
    for (int t = 0; t < 8; t++) {
#pragma acc parallel loop collapse(3) present(burning, next)
        for (int z = 1; z < DEPTH - 1; z++)
            for (int y = 1; y < HEIGHT - 1; y++)
                for (int x = 1; x < WIDTH - 1; x++)
                    next[z][y][x] = (burning[z - 1][y][x] ^ burning[z][y + 1][x] ^ burning[z][y][x - 1]) +
                                    (burning[z + 1][y][x] & burning[z][y - 1][x] & burning[z][y][x + 1]);
        SWAP(burning, next);
    }
    SHOW(a, VOLUME);
    SHOW(b, VOLUME);
}

typedef enum { EMPTY, HEAD, TAIL, COPPER } State;

static State successor(State state, int heads)
{
    if (state == COPPER)
        return heads == 1 ? HEAD : COPPER;
    return state == EMPTY ? EMPTY : state + 1;
}

/* A table whose subscript cannot leave it is harmless. */
static void wire_world(void)
{
    static const int is_head[4] = {0, 1, 0, 0};
    static State a[CELLS], b[CELLS];
    State *wire = a, *next = b;
    FILL(a, CELLS, 0, 4);
    expect_launches(__func__, 3);
#pragma acc data copy(a, b)
    for (int t = 0; t < 6; t++) {
#pragma acc parallel loop present(wire, next)
        for (int i = 1; i < CELLS - 1; i++)
            next[i] = successor(wire[i], is_head[wire[i - 1] & 3] + is_head[wire[i + 1] % 4]);
        SWAP(wire, next);
    }
    SHOW(a, CELLS);
    SHOW(b, CELLS);
}

/* So is one that a loop's counter keeps within it. */
static void topple(void)
{
    static const unsigned char share[3] = {1, 5, 2};
    static unsigned char a[CELLS], b[CELLS];
    unsigned char *sand = a, *next = b;
    FILL(a, CELLS, 0, 256);
    expect_launches(__func__, 4);
#pragma acc data copy(a, b)
    for (int t = 0; t < 6; t++) {
#pragma acc parallel loop present(sand, next)
        for (int i = 1; i < CELLS - 1; i++) {
            int grains = 0;
            for (int d = -1; d <= 1; d++)
                if (sand[i + d] > 99)
                    grains += share[1 - d];
            next[i] = sand[i] + grains;
        }
        SWAP(sand, next);
    }
    SHOW(a, CELLS);
    SHOW(b, CELLS);
}

static void leapfrog(void)
{
    static signed char a[CELLS], b[CELLS];
    signed char *now = a, *old = b;
    FILL(a, CELLS, -128, 256);
    FILL(b, CELLS, -128, 256);
    expect_launches(__func__, 4);
#pragma acc data copy(a, b)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop present(now, old)
        for (int i = 2; i < CELLS - 2; i++)
            old[i] = (now[i - 2] + now[i + 1]) / 3 - old[i] + t;
        SWAP(now, old);
    }
    SHOW(a, CELLS);
    SHOW(b, CELLS);
}

static void blur_and_copy_back(void)
{
    static short image[NY][NX], blurred[NY][NX];
    short *first = (short *)image, *second = (short *)blurred;
    FILL(first, CELLS, -30000, 60000);
    expect_launches(__func__, 5);
#pragma acc data copy(image, blurred)
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < NY; y++)
            for (int x = 0; x < NX; x++)
                blurred[y][x] = (short)(0.25f * (image[y > 0 ? y - 1 : y][x] + 2 * image[y][x] +
                                                 image[y][x < NX - 1 ? x + 1 : x]));
#pragma acc parallel loop collapse(2)
        for (int y = 0; y < NY; y++)
            for (int x = 0; x < NX; x++)
                image[y][x] = blurred[y][x];
    }
    SHOW(first, CELLS);
    SHOW(second, CELLS);
}

/* Whether a toll is read depends on the grid, so a pass needs all of them on the device. */
static void tolls(int count, int most_launches)
{
    enum { FAR = 1000 };
    static int a[CELLS], b[CELLS];
    int *distance = a, *next = b, *toll = malloc(count * sizeof *toll);
    for (int i = 0; i < CELLS; i++)
        a[i] = b[i] = i < 40 ? (int)(100 * noise(i)) : FAR;
    FILL(toll, count, 1, 9);
    expect_launches(__func__, most_launches);
#pragma acc data copy(a, b) copyin(toll[0:count])
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop present(distance, next, toll)
        for (int i = 1; i < CELLS; i++) {
            next[i] = distance[i];
            if (distance[i - 1] < FAR && distance[i - 1] + toll[i] < distance[i])
                next[i] = distance[i - 1] + toll[i];
        }
        SWAP(distance, next);
    }
    SHOW(a, CELLS);
    SHOW(b, CELLS);
    free(toll);
}

int main(void)
{
    life(NY, NX);
    count_paths();
    fire();
    wire_world();
    topple();
    leapfrog();
    blur_and_copy_back();
    tolls(CELLS, 3);
    tolls(40 + STEPS, STEPS);
    return 0;
}
