/* A member of a packed struct may lie where no atomic and no plain pointer can reach it. */
/* test: no-report recognised reduction(+:record->total)
 * test: report 'record->total' may not be aligned
 * test: no-report recognised reduction(+:record->bins */
#include <stdio.h>
#include <stdlib.h>

struct __attribute__((packed)) Record {
    char tag;
    long long total;
    int bins[4];
};

typedef long long Loose __attribute__((aligned(4)));

struct Tagged {
    int tag;
    Loose total;
};

static void typedef_lowers_alignment(int n)
{
    struct Tagged *tagged = calloc(1, sizeof *tagged);
    tagged->total = -5;
#pragma acc kernels copy(tagged[0:1])
    for (int i = 0; i < n; i++)
        tagged->total += i;
    printf("%lld\n", tagged->total);
    free(tagged);
}

static void whole_struct_is_reduced(int n)
{
    struct Record sums = {.total = -5};
#pragma acc parallel loop reduction(+ : sums)
    for (int i = 0; i < n; i++) {
        long long total = sums.total;
        if (i % 3)
            total += i;
        sums.total = total;
    }
    printf("%lld\n", sums.total);
}

int main(void)
{
    int n = 300;
    struct Record *record = calloc(1, sizeof *record);
    record->total = -19;
    record->bins[1] = -7;
#pragma acc data copy(record[0:1])
    {
#pragma acc parallel loop reduction(+ : record->total)
        for (int i = 0; i < n; i++) {
            long long total = record->total;
            if (i % 3)
                total += 2 * i;
            record->total = total;
        }
#pragma acc kernels
        for (int i = 0; i < n; i++)
            record->total += i;
#pragma acc kernels
        for (int i = 0; i < n; i++)
            record->bins[i % 4] += i;
    }
    printf("%lld %d\n", record->total, record->bins[1]);
    free(record);
    typedef_lowers_alignment(10 * n);
    whole_struct_is_reduced(10 * n);
}
