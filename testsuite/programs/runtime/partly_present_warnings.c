/* Regions that may use more than is present. They change nothing that is absent, so the results hold. */
/* test: stderr the region may use pool, but only part of it is present, as piece[0:8] */
/* test: stderr only part of a row is present, as table[0:2][0:8] */
/* test: stderr only first[0:1] is updated, as it is declared, and not all of pool[0:8] */
/* test: no-stderr result[0:1] is updated */
/* test: emulator-only */
/* It overruns the present data on purpose, which the sanitizer would stop. */
/* test: environment ASAN_OPTIONS=allow_user_poisoning=0 */
#include <stdio.h>

static int pool[64];

static void piece_of_array(int *piece, const int *order)
{
#pragma acc data copy(piece[0 : 8])
#pragma acc parallel loop
    for (int i = 0; i < 8; i++)
        pool[order[i]] = i;
    printf("%d %d\n", piece[0], piece[7]);
}

static void short_rows(int **table, int *copy)
{
#pragma acc enter data copyin(table[0 : 2][0 : 8])
#pragma acc parallel loop
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < 9; i++)
            copy[row * 9 + i] = table[row][i];
#pragma acc exit data delete (table[0 : 2][0 : 8])
    printf("%d %d\n", copy[4], copy[9]);
}

static void fetch(int first[1], int result[1])
{
#pragma acc update self(first, result)
}

int main(void)
{
    int order[8] = {11, 10, 9, 8, 7, 6, 5, 4};
    int *table[2] = {pool, pool + 8};
    int copy[18];
    piece_of_array(pool + 4, order);
    short_rows(table, copy);
#pragma acc data copyin(pool[0 : 8], copy[0 : 1])
    fetch(pool, copy);
    return 0;
}
