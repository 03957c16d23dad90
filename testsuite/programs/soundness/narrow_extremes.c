/* Maxima and minima of values that are wider than their variable, and totals that nothing updates. */
/* test: also --disable=all
 * test: report 'longest' is reduced as 'size_t'
 * test: report 'shortest' is reduced as 'size_t'
 * test: report 'most' is reduced as 'long'
 * test: report 'masked' is converted to 'size_t'
 * test: report 'called' is converted to 'size_t'
 * test: report 'least' is converted to 'double'
 * test: report recognised reduction(+:slots[slot])
 * test: no-report loop parallel stays serial */
#include <math.h>
#include <stdio.h>

enum { N = 1000 };
static size_t lengths[N];
static long values[N];

static void extremes_of_lengths(int longest, int shortest)
{
    size_t length, total = 0;
#pragma acc parallel loop reduction(max:longest) reduction(min:shortest) reduction(+:total)
    for (int parallel = 0; parallel < N; parallel++) {
        length = lengths[parallel];
        total += length;
        if (length > longest)
            longest = length;
        shortest = shortest < length ? shortest : length;
    }
    printf("%d %d %zu\n", longest, shortest, total);
}

static void most_on_device(int most)
{
#pragma acc data copy(most)
#pragma acc kernels
    for (int parallel = 0; parallel < N; parallel++)
        most = values[parallel] > most ? values[parallel] : most;
    printf("%d\n", most);
}

static int greater(int a, size_t b)
{
    if (b > a)
        return b;
    return a;
}

/* These bodies are not read as updates, and would convert a share's identity. */
static void converted_identities(void)
{
    int masked = 0, called = 0;
    long least = 1000;
#pragma acc parallel loop reduction(max:masked)
    for (int i = 0; i < N; i++)
        if (i % 2 && lengths[i] > masked)
            masked = lengths[i];
#pragma acc parallel loop reduction(max:called)
    for (int i = 0; i < N; i++)
        called = greater(called, lengths[i]);
#pragma acc parallel loop reduction(min:least)
    for (int i = 0; i < N; i++) {
        double lesser = fmin(least, i % 3 ? values[i] : 1e300);
        least = lesser;
    }
    printf("%d %d %ld\n", masked, called, least);
}

static void bits_under_a_logical_clause(void)
{
    int bits = 3, status = 5;
#pragma acc parallel loop reduction(&&:bits)
    for (int parallel = 0; parallel < N; parallel++)
        if (bits)
            bits &= lengths[parallel] > 0;
#pragma acc parallel loop reduction(&&:status)
    for (int parallel = 0; parallel < N; parallel++)
        if (status)
            status = status && lengths[parallel] > 0;
    printf("%d %d\n", bits, status);
}

static void guarded_totals(long *slots, int slot, int divisor)
{
#pragma acc kernels copy(slots[0:4])
    for (int parallel = 0; parallel < N; parallel++)
        if (slot >= 0)
            slots[slot] += values[parallel];
#pragma acc kernels copy(slots[0:4])
    for (int i = 0; i < N; i++)
        if (divisor)
            slots[6 / divisor] += values[i];
    printf("%ld %ld\n", slots[1], slots[3]);
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        lengths[i] = 1 + i * 37 % 501;
        values[i] = i * 91 % 317 - 100;
    }
    converted_identities();
    bits_under_a_logical_clause();
    long slots[4] = {0};
    volatile int zero = 0;
    guarded_totals(slots, -100000000, zero);
    guarded_totals(slots, 1, 2);
    extremes_of_lengths(0, 9999);
    most_on_device(-1000);
    lengths[0] = 1UL << 40;
    lengths[N - 9] = values[N - 3] = (1L << 32) + 5;
    extremes_of_lengths(0, 9999);
    extremes_of_lengths(-1, -1);
    most_on_device(-1000);
    return 0;
}
