/* Marked loops stay parallel, and run the right iterations, however their index wraps or is compared. */
/* test: no-report runs serially */
/* test: no-report stays serial */
/* test: also --disable=all */
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

/* Prints how many iterations there are, and a sum that tells their indices. */
#define COUNT(header)                                                                                        \
    do {                                                                                                     \
        unsigned long trips = 0, sum = 0;                                                                    \
        _Pragma("acc parallel loop reduction(+:trips, sum)") for header                                      \
        {                                                                                                    \
            trips++;                                                                                         \
            sum += (unsigned long)i * (unsigned long)i + (unsigned long)(i >> 5);                            \
        }                                                                                                    \
        printf("%s: %lu %lu\n", #header, trips, sum);                                                        \
    } while (0)

enum colour { RED, GREEN, BLUE };

static void narrow(int big, int three, size_t many)
{
    COUNT((unsigned char i = big; i < 100; i++));
    COUNT((unsigned char i = 250; i < 255; i += three));
    COUNT((unsigned char i = 9; i != 8; i += 7));
    COUNT((signed char i = 100; i > 0; i++));
    COUNT((signed char i = 100; i < many; i++)); // NOLINT(bugprone-too-small-loop-variable)
    COUNT((short i = 32000; i >= three; i += 100));
    COUNT((unsigned char i = 20; i > 0; i += 255));
    COUNT((enum colour i = BLUE; i <= BLUE; i--));
}

static void mixed(int minus, unsigned n, unsigned back, int low, int high)
{
    COUNT((int i = minus; i < n; i++));
    COUNT((int i = minus; i < UINT_MAX; i++));
    COUNT((int i = -1; i > (unsigned)minus; i--));
    COUNT((int i = 0; i != (size_t)minus; i--));
    COUNT((unsigned i = n; i != -1U; i--));
    COUNT((unsigned i = n; i > 0; i += back));
    COUNT((unsigned i = -5U; (int)i < 5; i++));
    COUNT((size_t i = n; i > minus; i--));
    COUNT((size_t i = n - 1; i < n; i -= 3));
    COUNT((long i = low; i < high; i += 1 << 24));
    COUNT((int i = low; i < high; i += 1 << 24));
}

static void wide(long least, long most, long step, size_t middle, __int128 far)
{
    COUNT((long i = least; i < most; i += step));
    COUNT((long i = most; i >= least; i -= 1L << 58));
    COUNT((size_t i = middle - 5; i <= middle + 5; i++));
    COUNT((size_t i = 1UL << 60; i > 0; i += middle / 8));
    COUNT((__int128 i = -far; i < far; i += far / 8));
    COUNT((unsigned __int128 i = far + 3; i != far - 3; i--));
}

static void floating(double x, double not_a_number, long start)
{
    COUNT((int i = -5; i <= x; i++));
    COUNT((size_t i = 0; i < x; i++));
    COUNT((int i = 5; i > not_a_number; i--));
    COUNT((long i = start; i < start + 256.0; i++));
}

static void without_trips(int n, int step)
{
    COUNT((int i = 0; i < n; i += step));
    COUNT((size_t i = 0; i < n; i += step));
}

int main(void)
{
    narrow(300, 3, 200);
    mixed(-7, 40, -1U, -2000000000, 2000000000);
    wide(LONG_MIN / 8 * 7, LONG_MAX / 8 * 7, 1L << 57, 1UL << 63, (__int128)1 << 70);
    floating(7.5, NAN, 1L << 60);
    floating(-0.5, NAN, 1);
    without_trips(0, 0);
    without_trips(0, -1);
}
