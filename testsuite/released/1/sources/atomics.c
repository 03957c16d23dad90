/* Atomic forms on every kind of scalar, contended across many blocks. Each result is independent of the order
 * of the updates, so the serial program gives the expected output. */
/* test: acc-flags -rdc=false */
#include <complex.h>
#include <stdio.h>

enum { N = 5000 };

static void narrow_neighbours(void)
{
    unsigned char bytes[4] = {1, 2, 3, 4};
    signed char down[2] = {0, 0};
    short halves[3] = {0, -1, 0};
    _Bool flags[2] = {0, 0};
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
#pragma acc atomic
        bytes[i % 4] += i;
#pragma acc atomic
        down[i % 2]--;
#pragma acc atomic
        halves[0] = halves[0] - i;
#pragma acc atomic
        halves[1] &= ~(1 << i % 9);
#pragma acc atomic
        halves[2] = i ^ halves[2];
#pragma acc atomic
        flags[0] |= 2 * (i == 777);
#pragma acc atomic
        flags[1] += 256;
    }
    printf("%d %d %d %d, %d %d, %d %d %d, %d %d\n", bytes[0], bytes[1], bytes[2], bytes[3], down[0], down[1],
           halves[0], halves[1], halves[2], flags[0], flags[1]);
}

static void conversions(void)
{
    int whole[4] = {0, 3, 1 << 30, 7};
    unsigned long wide[3] = {1, 1, 0};
    float single[2] = {0, 0};
    double real[2] = {0, 1};
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
#pragma acc atomic
        whole[0] += 1.75;
#pragma acc atomic
        whole[1] = 10 - whole[1];
        if (i % 500 == 0) {
#pragma acc atomic
            whole[2] /= 3;
#pragma acc atomic
            wide[1] <<= 4;
#pragma acc atomic
            real[1] = real[1] * 2 * 1.5;
        }
#pragma acc atomic
        whole[3] = whole[3] - i - 2 + 5;
#pragma acc atomic
        wide[0] *= 2 * i + 1;
#pragma acc atomic
        wide[2] += -i;
#pragma acc atomic
        single[0] += 0.5;
#pragma acc atomic
        single[1] -= i % 3 * 0.25;
#pragma acc atomic
        ++real[0];
    }
    printf("%d %d %d %d, %lu %lu %lu, %.2f %.2f, %.1f %.1f\n", whole[0], whole[1], whole[2], whole[3],
           wide[0], wide[1], wide[2], single[0], single[1], real[0], real[1]);
}

static void captures(void)
{
    static int old_seen[N], new_seen[N], swapped[N];
    int ticket[3] = {0, N, -1};
    unsigned short small[1] = {0};
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int before, after;
        long previous;
#pragma acc atomic capture
        before = ticket[0]++;
#pragma acc atomic capture
        {
            ticket[1] -= 1;
            after = ticket[1];
        }
        old_seen[before]++;
        new_seen[after]++;
#pragma acc atomic capture
        after = ++small[0];
#pragma acc atomic
        swapped[after - 1] += 2;
#pragma acc atomic capture
        {
            previous = ticket[2];
            ticket[2] = i;
        }
        if (previous >= 0) {
#pragma acc atomic
            swapped[previous]++;
        }
    }
    swapped[ticket[2]]++;
    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += old_seen[i] != 1 || new_seen[i] != 1 || swapped[i] != 3;
    printf("%d tickets, %d wrong\n", ticket[0], wrong);
}

static void bump(int *counter)
{
#pragma acc atomic
    *counter += 3;
}

static void other_memory_and_types(void)
{
    double complex sum[1] = {0};
    float complex small_sum[1] = {0};
    __int128 huge[1] = {0};
    int total[2] = {0, 0};
#pragma acc parallel loop gang
    for (int g = 0; g < 40; g++) {
        int of_gang = 0;
#pragma acc loop vector
        for (int i = 0; i < 100; i++) {
            int own, seen;
#pragma acc atomic write
            own = i;
            bump(&own);
#pragma acc atomic read
            seen = own;
#pragma acc atomic
            of_gang += seen;
            bump(&total[1]);
#pragma acc atomic
            sum[0] += i + g * I;
#pragma acc atomic
            small_sum[0] -= I;
#pragma acc atomic
            huge[0] += (__int128)i << 60;
        }
#pragma acc atomic
        total[0] += of_gang;
    }
    printf("%d %d, %.1f %.1f %.1f, %ld\n", total[0], total[1], creal(sum[0]), cimag(sum[0]),
           cimagf(small_sum[0]), (long)(huge[0] >> 60));
}

int main(void)
{
    narrow_neighbours();
    conversions();
    captures();
    other_memory_and_types();
    return 0;
}
