/* Running sums and their kin, through scalars and through memory. */
/* test: also --disable=scan
 * test: no-report warning
 * test: report 'before' is a running sum
 * test: report 'through' is a running sum, in another order
 * test: report 'first_running' is a running sum
 * test: report 'same_running' is a running sum
 * test: report 'tail_running' is a running sum
 * test: report 'table_running' is a running sum
 * test: report 'peak' is a running value; 'parity' is a running value
 * test: report 'byte' is a running sum; 'hash' is a running value
 * test: report 'so_far' is a running sum; 'squares' is reduced
 * test: report 'across' is a running sum
 * test: report 'work' is a running sum
 * test: report 'chosen_running' is a running sum
 * test: report 'cased_running' is a running sum
 * test: report 'resident' is a running sum */
#include "parts/data.h"

static void exclusive(int n)
{
    ARRAY(int, a, n, -3, 9);
    int before = 7;
#pragma acc kernels copy(a[0:n])
    for (int i = 0; i < n; i++) {
        int own = a[i];
        a[i] = before;
        before += own;
    }
    printf("%d\n", before);
    FINISH(a, n);
}

static void inclusive(size_t n)
{
    ARRAY(float, x, (long)n, 0, 9);
    ARRAY(double, sums, (long)n, 0, 9);
    double through = 0;
#pragma acc kernels
    for (size_t i = 0; i < n; ++i)
        sums[i] = (through = x[i] + through);
    printf("%ld\n", (long)through);
    free(x);
    FINISH(sums, (long)n);
}

static int table[3000];

static void through_memory(int n)
{
    ARRAY(int, length, n, 0, 9);
    ARRAY(long, first, n, 5, 9);
    ARRAY(unsigned, same, n, -5, 9);
    ARRAY(float, tail, n, 0, 3);
#pragma acc kernels copyin(length[0:n]) copy(first[0:n + 1], same[0:n], tail[0:n])
    {
        for (int i = 0; i < n; i++)
            first[i + 1] = first[i] + length[i];
        for (long i = 1; i < n; i++)
            same[i] += same[i - 1];
        for (int i = n - 2; i >= 0; i--)
            tail[i] = (float)length[i] + tail[i + 1] - 2;
        for (int i = 1; i < 3000; i++)
            table[i] = table[i - 1] + table[i] % 3 + i % 2;
    }
    free(length);
    FINISH(first, n);
    FINISH(same, n);
    FINISH(tail, n);
    SHOW(table, 3000);
}

static void first_is_special(int n)
{
    ARRAY(int, x, n, 0, 9);
    ARRAY(int, chosen, n, 0, 9);
    ARRAY(long, cased, n, 0, 9);
#pragma acc kernels copyin(x[0:n]) copy(chosen[0:n], cased[0:n])
    {
        for (int i = 0; i < n; i++)
            chosen[i] = x[i] + (i > 0 ? chosen[i - 1] : 0);
        for (int i = 0; i < n; i++) {
            if (i == 0)
                cased[i] = 5;
            else
                cased[i] = cased[i - 1] + x[i - 1];
        }
    }
    free(x);
    FINISH(chosen, n);
    FINISH(cased, n);
}

static void other_operators(int n)
{
    ARRAY(float, x, n, -50, 100000);
    ARRAY(float, peaks, n, 0, 1);
    ARRAY(unsigned, codes, n, 0, 99);
    float peak = -40;
    unsigned parity = 1, hash = 3;
    unsigned char byte = 200;
    x[n / 2] = NAN;
#pragma acc kernels copyin(x[0:n]) copy(peaks[0:n], codes[0:n])
    {
        for (int i = 0; i < n; i++) {
            if (x[i] > peak)
                peak = x[i];
            peaks[i] = peak;
            parity ^= codes[i];
            codes[i] = parity;
        }
        for (int i = 0; i < n; i++) {
            byte += codes[i];
            hash *= 2 * codes[i] + 1;
            codes[i] = byte + hash;
        }
    }
    printf("%d %u %u %d\n", (int)peak, parity, hash, byte);
    free(x);
    FINISH(peaks, n);
    FINISH(codes, n);
}

static int weight(int i)
{
    return i % 7 - 2;
}

static void just_stored(int n)
{
    ARRAY(int, w, n, 0, 1);
    ARRAY(long, out, n, 0, 1);
    long so_far = 0;
    double squares = 1;
#pragma acc parallel copy(w[0:n], out[0:n], so_far, squares)
    for (int i = 0; i < n; i += 2) {
        w[i] = weight(i);
        if (w[i] < 0)
            continue;
        so_far -= w[i];
        squares += w[i] * w[i];
        out[i] = so_far;
    }
    printf("%ld %ld\n", so_far, (long)squares);
    FINISH(w, n);
    FINISH(out, n);
}

static void nests(int n)
{
    int rows = n / 11;
    ARRAY(int, a, n, -1, 4);
    ARRAY(int, out, n, 0, 1);
    ARRAY(int, ends, n, 0, 1);
    int across = 0, work = 0;
#pragma acc kernels copyin(a[0:n]) copy(out[0:n], ends[0:n])
    {
        for (int y = 0; y < rows; y++)
            for (int x = 10; x >= 0; x--)
                out[y * 11 + x] = across += a[y * 11 + x];
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < y % 11; x++)
                work += a[y * 11 + x];
            ends[y] = work;
        }
    }
    printf("%d %d\n", across, work);
    free(a);
    FINISH(out, n);
    FINISH(ends, n);
}

/* The same launches again and again, on a queue, with the sum left on the device. */
static void repeated(int n)
{
    ARRAY(unsigned, a, n, 0, 5);
    unsigned resident = 1;
#pragma acc data copy(a[0:n], resident)
    {
        for (int step = 0; step < 40; step++) {
#pragma acc kernels async(1)
#pragma acc loop seq
            for (int i = 0; i < n; i++) {
                resident += a[i];
                a[i] = resident;
            }
        }
#pragma acc wait(1)
    }
    printf("%u\n", resident);
    FINISH(a, n);
}

int main(void)
{
    FOR_EACH_SIZE(n)
    {
        exclusive(n);
        inclusive((size_t)n);
        through_memory(n);
        first_is_special(n);
        other_operators(n);
        just_stored(n);
        nests(n);
    }
    repeated(12000);
}
