/* An alignment holds wherever a local array ends up: on a stack, on a heap, in shared or in scratch memory.
 */
/* test: self-checking
 * test: also --disable=all
 * test: report 'huge' is too large for the stack
 * test: report 'cells' is too large for the stack */
#include <assert.h>
#include <stdint.h>

enum { ITEMS = 70, LONG_ROW = 40000, PAST_THE_STACK = 1 << 18 };

typedef struct {
    _Alignas(512) char bytes[512];
} Cell;
/* As much as the device's copy of data is aligned. */
typedef struct {
    _Alignas(256) char bytes[512];
} MappedCell;
typedef double Row[LONG_ROW] __attribute__((aligned(1024)));

/* The compiler would otherwise take the answer from the declaration. */
#pragma acc routine seq
static int misses(const void *address, unsigned alignment)
{
    volatile uintptr_t bits = (uintptr_t)address;
    return bits % alignment != 0;
}

static void on_the_host(int n)
{
    _Alignas(4096) char huge[20 * PAST_THE_STACK];
    Cell cells[PAST_THE_STACK / 28];
    _Alignas(512) double plain[n];
    double mapped[n][3] __attribute__((aligned(2048)));
    MappedCell mapped_cells[n];
#pragma acc parallel loop copyout(mapped, mapped_cells)
    for (int i = 0; i < n; i++)
        mapped[i][2] = mapped_cells[i].bytes[511] = (char)i;
    huge[sizeof huge - 1] = cells[PAST_THE_STACK / 28 - 1].bytes[511] = 1;
    plain[0] = mapped[n - 1][2] + mapped_cells[n - 1].bytes[511];
    assert(!misses(huge, 4096) && !misses(cells, 512) && !misses(plain, 512));
    assert(!misses(mapped, 2048) && !misses(mapped_cells, 256) && plain[0] == 2 * (n - 1));
}

#pragma acc routine seq
static int in_a_routine(int n)
{
    _Alignas(128) char work[n];
    work[n - 1] = 0;
    return misses(work, 128) + work[n - 1];
}

static void in_threads(int n)
{
    int missed = 0;
#pragma acc parallel loop reduction(+ : missed)
    for (int i = 0; i < ITEMS; i++) {
        _Alignas(256) char known[n];
        char unknown[i + 1] __attribute__((aligned(64)));
        _Alignas(512) char large[LONG_ROW + 1];
        Cell cells[n];
        Row row;
        known[n - 1] = unknown[i] = large[LONG_ROW] = cells[n - 1].bytes[511] = 0;
        row[LONG_ROW - 1] = 0;
        missed += misses(known, 256) + misses(unknown, 64) + misses(large, 512) + misses(cells, 512) +
                  misses(row, 1024) + in_a_routine(i + 1);
    }
    assert(missed == 0);
}

static void in_gangs(int n)
{
    int missed = 0;
    _Alignas(256) char own[n], small[3];
#pragma acc parallel loop gang private(own, small) reduction(+ : missed)
    for (int i = 0; i < ITEMS; i++) {
        _Alignas(128) char first[5], second[5];
#pragma acc loop vector
        for (int k = 0; k < 3; k++)
            first[k] = second[k] = own[k] = small[k] = (char)k;
        missed += misses(first, 128) + misses(second, 128) + misses(own, 256) + misses(small, 256);
    }
    assert(missed == 0);
}

int main(int argc, char **argv)
{
    (void)argv;
    on_the_host(argc + 4);
    in_threads(argc + 4);
    in_gangs(argc + 4);
}
