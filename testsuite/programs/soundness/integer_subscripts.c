/* Subscripts, guards and inner loops whose arithmetic wraps, in loops that are left to the compiler. */
/* test: also --disable=all */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

enum { SIZE = 4096 };
static int a[SIZE], b[SIZE];

static void show(const char *name)
{
    unsigned long sum = 0;
    for (int i = 0; i < SIZE; i++) {
        sum = sum * 31 + (unsigned)a[i];
        a[i] = i % 13;
        b[i] = i % 7;
    }
    printf("%s %lu\n", name, sum);
}

static void back_by_adding(int *p, unsigned n, unsigned back, size_t far_back)
{
#pragma acc kernels copy(p[0 : SIZE])
    {
        for (unsigned i = 1; i < n; i++)
            p[i] += p[i + back];
        for (size_t i = 0; i < n; i++)
            p[n + i + far_back] = p[i] + 1;
    }
}

static void products_that_wrap(int *p, unsigned half, size_t wide_half, long above)
{
#pragma acc kernels copy(p[0 : SIZE])
    {
        for (unsigned i = 0; i < 1000; i += 2)
            p[i * half] = p[i * half] * 3 % 1000 + (int)i;
        for (size_t i = 0; i < 1000; i += 2)
            p[i * wide_half + 1] = p[i * wide_half + 1] * 3 % 1000 + (int)i;
        for (long i = 0; i < 1000; i++)
            p[(int)(i * above) + 2] = p[(int)(i * above) + 2] * 3 % 1000 + (int)i;
    }
}

static void narrowing(int *p, int n)
{
    struct {
        unsigned low : 3;
    } bits[1000];
#pragma acc kernels copy(p[0 : SIZE]) create(bits)
    {
        for (int i = 0; i < n; i++)
            p[((int)((unsigned)i << 24) >> 24) + 128] += i;
        for (int i = 0; i < n; i++)
            p[bits[i].low = i] += i;
        for (int i = 0; i < n; i++)
            p[(_Bool)i + (unsigned char)i] += i;
        for (int i = -n; i < n; i++)
            p[1000 + i / 2 + i % 2] += i;
    }
}

/* These have no clauses, so their bounds are inferred. */
static void guards(int *p, const int *q, int n, size_t none, long no_limit)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int k = -2; k <= 2; k++)
            if ((unsigned)(i + k) < (unsigned)n)
                p[i] += q[i + k];
#pragma acc parallel loop
    for (size_t i = 0; i < n; i++)
        if (i < none)
            p[i] += 2;
#pragma acc parallel loop
    for (long i = 0; i < n; i++)
        if (i <= no_limit)
            p[i] += 3;
}

static void keys_past_the_sign(int *p, size_t first, size_t end)
{
#pragma acc parallel loop
    for (size_t key = first; key < end; key++)
        p[key - first] += (int)(key % 11);
}

static void search_without_limit(int *p, const int *q, long no_limit)
{
#pragma acc kernels copy(p[0 : SIZE])
    for (int i = 0; i < 500; i++)
        for (long k = 0; k < no_limit; k++) {
            if (k == 2)
                break;
            p[i + 1] += q[i + k] % 5;
        }
}

static void index_afterwards(int *p, unsigned n, uint16_t head, uint16_t tail)
{
    size_t i;
    uint16_t s;
    int last = 0;
#pragma acc kernels copy(p[0 : SIZE])
    {
        for (i = n; i-- > 0;)
            p[i] += 1;
        for (s = head; s != tail; s++)
            p[(uint16_t)(s - head)] += s;
        for (uint16_t t = head; t != tail; t += 3) {
            last = t + 1;
            p[t % 4096] += last;
        }
    }
    printf("%zu %d %d\n", i, s, last);
}

static void inner_loops(int *p, unsigned n, unsigned stride)
{
#pragma acc parallel loop gang copy(p[0 : SIZE])
    for (int row = 0; row < 8; row++) {
        int sum = 0;
#pragma acc loop vector reduction(+ : sum)
        for (unsigned k = n - 1 - row; k < n; k -= stride)
            sum += b[k];
#pragma acc loop vector collapse(2)
        for (uint8_t j = 250; j != 4; j++)
            for (unsigned k = 9; k < 10; k--)
                p[row * 100 + (uint8_t)(j + 6) * 10 + k] += sum + j;
    }
}

static void divisor_that_wraps(int *p, unsigned n, unsigned m, unsigned planes)
{
#pragma acc parallel loop copy(p[0 : SIZE])
    for (unsigned at = 0; at < n; at++)
        p[at] += (int)(at % m + at / m + 100 * (at / (m * planes)));
}

static void wide_bit_field(int *p, unsigned long back)
{
    struct {
        unsigned long back : 40;
    } by = {back};
#pragma acc kernels copy(p[0 : SIZE])
    for (int i = 1; i < 1000; i++)
        p[i] += p[i + by.back];
}

int main(void)
{
    show("start");
    back_by_adding(a, 1000, -1U, -(size_t)999);
    show("back");
    products_that_wrap(a, 1U << 31, 1UL << 63, 1L << 32);
    show("products");
    narrowing(a, 1000);
    show("narrowing");
    guards(a, b, SIZE, SIZE_MAX, LONG_MAX);
    show("guards");
    keys_past_the_sign(a, (1UL << 63) - 100, (1UL << 63) + 100);
    keys_past_the_sign(a, SIZE_MAX, 5);
    show("keys");
    search_without_limit(a, a, LONG_MAX);
    show("search");
    index_afterwards(a, 100, 65500, 24);
    show("afterwards");
    inner_loops(a, 1000, 3);
    show("inner");
    divisor_that_wraps(a, SIZE, 128, (1U << 25) + 2);
    show("divisor");
    wide_bit_field(a, -1UL);
    show("bit-field");
}
