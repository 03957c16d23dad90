/* A loop that reaches one of its scalars through a pointer too is neither shared nor fused. */
/* test: needs multicore
 * test: sources parts/addresses.c
 * test: report loop summed is shared among the cores, behind a check
 * test: report loop before is fused with the loop after it, behind a check
 * test: report loop own is fused with the loop after it, behind a check
 * test: report loop aimed is fused with the loop after it, behind a check
 * test: report loop tabled stays serial: a pointer may lead to 'total' */
#include <stdio.h>

enum { N = 600 };

unsigned total;
unsigned *address_of_total(void);
static unsigned in[N], out[N], spare[N];

static void show(const char *name)
{
    unsigned hash = total;
    for (int i = 0; i < N; i++)
        hash = (hash * 31 + out[i]) * 31 + spare[i];
    printf("%s %u\n", name, hash);
}

static void from_another_file(const unsigned *seen)
{
#pragma acc kernels
    for (int summed = 0; summed < N; summed++) {
        total += in[summed];
        out[summed] = *seen;
    }
    show("one loop");
#pragma acc kernels
    {
        for (int before = 0; before < N; before++)
            total += in[before];
        for (int i = 0; i < N; i++)
            out[i] = *seen;
    }
    show("two loops");
}

static void through_a_table(unsigned *const *rows)
{
#pragma acc kernels
    for (int tabled = 0; tabled < N; tabled++)
        total += rows[tabled % 2][0] % 7;
    show("table");
}

static void of_the_region(void)
{
#pragma acc parallel num_gangs(1)
    {
        unsigned sum = 0, *seen = &sum;
#pragma acc loop vector reduction(+ : sum)
        for (int own = 0; own < N; own++)
            sum += in[own];
#pragma acc loop vector
        for (int i = 0; i < N; i++)
            out[i] = *seen;
    }
    show("the region's own");
}

static void of_a_pointer(void)
{
    unsigned *target = out, **name = &target;
#pragma acc kernels
    {
        for (int aimed = 0; aimed < N; aimed++)
            if (aimed == 100)
                *name = spare;
        for (int i = 0; i < N; i++)
            target[i] = i + 1;
    }
    show("pointer");
}

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = i * i + 1;
    from_another_file(address_of_total());
    from_another_file(in);
    through_a_table((unsigned *[]){in, address_of_total()});
    of_the_region();
    of_a_pointer();
    return 0;
}
