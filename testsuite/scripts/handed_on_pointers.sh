#!/usr/bin/env bash
# A pointer to absent data stops the program wherever a routine could follow it after all.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

cat >other.c <<'END'
#pragma acc routine seq
int elsewhere(const int *p) { return p[0]; }
END
cat >main.c <<'END'
#include <stdint.h>
#include <stdlib.h>
#pragma acc routine seq
int elsewhere(const int *p);
typedef struct { const int *p; } Box;
static int deep(const int *p, int i) { return i ? deep(p, i - 1) : p[p[0]]; }
static const int *same(const int *p) { return p; }
static int boxed(const int *p) { Box box = {p}; return box.p[p[0]]; }
static void store(const int *p, const int **place) { *place = p; }
static uintptr_t number(const int *p) { return (uintptr_t)p; }
static int equal(const int *p, const int *q) { return p == q; }
static int unseen(const int *p) { return elsewhere(p); }
static int twice(const int *p) { const int **q = &p; return (*q)[p[0]]; }
#define WAY(n, statement) if (way == n) { _Pragma("acc serial copy(out, table) deviceptr(device)") statement; }
int main(int argc, char **argv)
{
    int way = atoi(argv[argc - 1]), out[2] = {0};
    const int *absent = calloc(8, sizeof *absent), *table[1] = {0}, *device = 0;
    WAY(1, out[0] = deep(absent, way))
    WAY(2, out[0] = same(absent)[out[1]])
    WAY(3, out[0] = boxed(absent))
    WAY(4, store(absent, table))
    WAY(5, out[0] = *(const int *)number(absent))
    WAY(6, out[0] = equal(absent, table[0]))
    WAY(7, out[0] = equal(absent, device))
    WAY(8, out[0] = unseen(absent))
    WAY(9, out[0] = twice(absent))
}
END
acc2cuda-cc --emulate --disable=several-files main.c other.c -o app
for way in {1..9}; do
    expect 1 "absent points to data that is not present" ./app "$way"
done
