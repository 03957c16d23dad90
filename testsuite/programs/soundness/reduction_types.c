/* Reductions are done in the source's types, and with the body's operator. */
/* test: also --disable=all
 * test: report 'truncated' is converted between 'int' and 'double'
 * test: report 'signed_most' is reduced as 'unsigned int'
 * test: report 'narrow' is reduced as 'int'
 * test: report 'toggled' is converted between '_Bool' and 'int'
 * test: report 'horner' is not updated with one operator
 * test: report 'running' is used other than to update it
 * test: report 'so_far' is used other than to update it
 * test: report 'counts[0:4]' is used other than to update it
 * test: report 'high' is used other than to update it
 * test: report 'temporary' has a '+' reduction, but each iteration overwrites it
 * test: report 'mislabelled' has a '+' reduction, but this loop updates it with 'max'
 * test: report 'product' is a product that could overflow
 * test: report recognised reduction(max:unsigned_most)
 * test: report recognised reduction(max:through_double)
 * test: report recognised reduction(+:swinging)
 * test: no-report loop parallel stays serial
 * test: no-report loop parallel is marked */
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 3000 };
static int v[N];

static inline int int_max(int a, int b)
{
    return a > b ? a : b;
}

static inline float float_sum(float a, float b)
{
    return a + b;
}

static void conversions(void)
{
    int truncated = 40, signed_most = 0;
    signed char narrow = 0;
    bool toggled = false;
#pragma acc parallel loop reduction(+:truncated)
    for (int i = 0; i < N; i++)
        truncated += i % 3 ? 0.75 : -0.5;
#pragma acc parallel loop reduction(max:signed_most)
    for (int i = 0; i < N; i++)
        if ((unsigned)(v[i] + 500) > signed_most)
            signed_most = (unsigned)(v[i] + 500);
#pragma acc parallel loop reduction(max:narrow)
    for (int i = 0; i < N; i++)
        narrow = v[i] > narrow ? v[i] : narrow;
#pragma acc parallel loop reduction(+:toggled)
    for (int i = 0; i < N; i++)
        toggled += i % 2 ? -1 : 1;
    printf("%d %d %d %d\n", truncated, signed_most, narrow, toggled);
}

static void conversions_in_calls(void)
{
    long wide = 1L << 40;
    double rounded = 0x1p30;
#pragma acc kernels
    for (int i = 0; i < N; i++)
        wide = int_max(wide, v[i]);
#pragma acc kernels
    for (int i = 0; i < N; i++)
        rounded = float_sum(rounded, (float)(i % 20));
    printf("%ld %ld\n", wide, (long)rounded);
}

static void bit_field(void)
{
    struct {
        int small : 4;
    } fields = {0};
#pragma acc kernels
    for (int i = 0; i < N; i++)
        if (v[i] > fields.small)
            fields.small = v[i];
    printf("%d\n", fields.small);
}

static void other_bodies(void)
{
    unsigned horner = 1;
    int running = 0, mislabelled = 0, partial[N];
#pragma acc parallel loop reduction(+:horner)
    for (int i = 0; i < N; i++)
        horner = 3 * horner + (unsigned)v[i];
#pragma acc parallel loop reduction(+:running)
    for (int i = 0; i < N; i++) {
        running += v[i];
        partial[i] = running;
    }
#pragma acc parallel loop reduction(+:mislabelled)
    for (int parallel = 0; parallel < N; parallel++)
        mislabelled = int_max(mislabelled, v[parallel]);
    printf("%u %d %d %d\n", horner, running, partial[N / 2], mislabelled);
}

static void running_values(void)
{
    int so_far = 0, counts[4] = {0}, high = -1000, low = 1000, rank[N], best[N];
#pragma acc parallel loop reduction(max:so_far)
    for (int i = 0; i < N; i++) {
        so_far = int_max(so_far, v[i]);
        best[i] = so_far;
    }
#pragma acc parallel loop reduction(+:counts)
    for (int i = 0; i < N; i++)
        rank[i] = counts[i % 4]++;
#pragma acc parallel loop reduction(max:high) reduction(min:low)
    for (int i = 0; i < N; i++)
        if (v[i] > high)
            high = v[i];
        else if (v[i] < low)
            low = v[i];
    printf("%d %d %d %d\n", best[N / 2], rank[N / 2], low, high);
}

static void flags_and_temporaries(void)
{
    int found = 0, temporary = 0, doubled[N];
#pragma acc parallel loop reduction(+:found, temporary)
    for (int parallel = 0; parallel < N; parallel++) {
        if (v[parallel] > 100)
            found = 3;
        temporary = v[parallel];
        temporary += v[parallel];
        doubled[parallel] = temporary;
    }
    printf("%d %d\n", found, doubled[N / 2]);
}

/* However many gangs there are, a loop that has to stay serial runs once. */
static void among_counted_gangs(void)
{
    int truncated = 0;
#pragma acc parallel num_gangs(4) reduction(+:truncated)
    {
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            truncated += 1.5;
    }
    printf("%d\n", truncated);
}

static void floating_product(void)
{
    float product = 1;
#pragma acc kernels
    for (int i = 0; i < N; i++)
        product *= i % 2 ? 0x1p-60F : 0x1p60F;
    printf("%g\n", product);
}

/* The clauses hold for their own loops, though the loop around them has to stay serial. */
static void products_with_clauses(void)
{
    double product = 1;
#pragma acc kernels
    for (int round = 0; round < 2; round++) {
        product *= 0.5;
#pragma acc loop independent reduction(*:product)
        for (int parallel = 0; parallel < N; parallel++)
            product *= 1 + v[parallel] * 1e-6;
    }
    printf("%g\n", product);
}

static void still_parallel(int n)
{
    unsigned unsigned_most = 0;
    int through_double = INT_MIN, swinging = 0, mask = -1;
    unsigned char wrapped = 3;
    double minus_zero = -0.0;
    bool some = false;
    short fitting = 0;
#pragma acc kernels
    for (int parallel = 0; parallel < n; parallel++) {
        if (v[parallel] > unsigned_most)
            unsigned_most = v[parallel];
        through_double = (int)fmax(through_double, v[parallel]);
        swinging = swinging + (parallel % 2 ? -INT_MAX : INT_MAX) - (parallel == 1);
        wrapped += v[parallel];
        signed char low_byte = (signed char)v[parallel];
        fitting = low_byte * 100 - 1 < fitting ? low_byte * 100 - 1 : fitting;
        some += v[parallel] == 7;
        if (v[parallel] > N)
            minus_zero += 1;
    }
#pragma acc parallel loop reduction(&&:mask)
    for (int parallel = 0; parallel < n; parallel++)
        mask &= v[parallel] | 6;
    printf("%d %u %d %d %d %d %d %d\n", fitting, unsigned_most, through_double, swinging, wrapped, some,
           signbit(minus_zero) != 0, mask);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        v[i] = i * 37 % 1009 - 300;
    conversions();
    conversions_in_calls();
    bit_field();
    other_bodies();
    running_values();
    flags_and_temporaries();
    among_counted_gangs();
    floating_product();
    products_with_clauses();
    still_parallel(N);
    still_parallel(0);
}
