/* Runs of iterations keep the order of one iteration's accesses, and touch nothing beside their elements. */
/* test: report 4 iterations a thread, with wide accesses to to[i], from[i] */
/* test: report with wide accesses to b[i], c[i] */
/* test: report with wide accesses to b[at], row[x] */
/* test: report 16 iterations a thread */
/* test: report 2 iterations a thread */
#include "parts/arrays.h"

enum { ROOM = 6000 };
static float a[ROOM], b[ROOM], c[ROOM];
static unsigned char bytes[ROOM];
static double wide[ROOM];

/* The second load must see the first store when `from` is `to`. */
static void store_then_load(int n, float *to, const float *from, float *other)
{
#pragma acc parallel loop present(to, from, other)
    for (int i = 0; i < n; i++) {
        to[i] = (float)(i % 9);
        other[i] = from[i] + 1;
    }
}

/* Rows start at every alignment. */
static void padded_rows(int rows, int columns, int pitch)
{
#pragma acc parallel loop present(a, b)
    for (int y = 0; y < rows; y++) {
        float *row = a + y * pitch;
#pragma acc loop
        for (int x = 0; x < columns; x++) {
            int at = y * pitch + x;
            row[x] += b[at] > 3 ? b[at] : 0;
        }
    }
}

/* Both branches store to c[i], so it need not be loaded. */
static void downwards(int n)
{
#pragma acc parallel loop present(a, b, c)
    for (int i = n; i > 2; i--) {
        if (b[i] > 3)
            c[i] = b[i] + (float)(i % 5);
        else
            c[i] = 0;
        a[i] = c[i] + 1;
    }
}

static double mixed(size_t n)
{
    double sum = 1;
    int most = -1;
#pragma acc parallel loop present(bytes)
    for (size_t i = 0; i < n; i++)
        bytes[i] = (unsigned char)(bytes[i] * 5 + i);
#pragma acc parallel loop present(bytes, wide, c) reduction(+ : sum) reduction(max : most)
    for (size_t i = 0; i < n; i++) {
        sum += wide[i] * bytes[i];
        most = bytes[i] > most ? bytes[i] : most;
        wide[i] = c[bytes[i]];
    }
    return sum + most;
}

int main(void)
{
    FILL(a, ROOM, 1);
    FILL(b, ROOM, 2);
    FILL(c, ROOM, 3);
    FILL(bytes, ROOM, 4);
    FILL(wide, ROOM, 5);
#pragma acc data copy(a, b, c, bytes, wide)
    for (int round = 0; round < 4; round++) {
        store_then_load(2049 + round, a + round, b, c);
        store_then_load(1500 + round, a + 3000, a + 3000, c + 3000);
        padded_rows(7, 600 + round, 701);
        padded_rows(90, round, 8);
        downwards(1400 + round);
        printf("%.0f %.0f\n", mixed(5001 + round), mixed(round));
#pragma acc update self(a, c, bytes, wide)
        SHOW("a", a, ROOM);
        SHOW("c", c, ROOM);
        SHOW("bytes", bytes, ROOM);
        SHOW("wide", wide, ROOM);
    }
    return 0;
}
