/* Atomic additions into few bins, into more than shared memory holds, before a pointer, and into records. */
/* test: acc-flags -rdc=false */
#include "parts/arrays.h"

enum { KEYS = 9001, ROOM = 250000 };
static int keys[KEYS], few[7], many[70000], too_many[ROOM];

typedef struct {
    double weight;
    long count;
} Cell;

static void count(int n, int scale, int shift, int *counts)
{
#pragma acc parallel loop present(keys, counts)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        counts[keys[i] * scale + shift]++;
    }
}

static long weigh(int rows, int columns, Cell *cells)
{
    long odd = 0;
#pragma acc parallel loop collapse(2) copy(cells [0:7]) reduction(+ : odd)
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            int key = keys[y * columns + x];
#pragma acc atomic
            cells[key].weight = x + cells[key].weight;
            if (key % 2) {
#pragma acc atomic
                cells[key].count -= y;
                odd++;
            }
        }
    return odd;
}

int main(void)
{
    FILL(keys, KEYS, 1);
#pragma acc data copyin(keys) copy(few, many, too_many)
    {
        count(KEYS, 1, 0, few);
        count(0, 1, 0, few);
        count(KEYS, 1, -3, few + 3);
        count(KEYS - 2, 11111, 0, many);
        count(KEYS, 41111, 1, too_many);
    }
    SHOW("few", few, 7);
    SHOW("many", many, 70000);
    SHOW("too many", too_many, ROOM);
    Cell cells[7] = {{1, 2}};
    printf("%ld\n", weigh(70, 99, cells));
    for (int c = 0; c < 7; c++)
        printf("%.0f %ld\n", cells[c].weight, cells[c].count);
    return 0;
}
