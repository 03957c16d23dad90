/* More tiles than one group has, and arrays that turn out to overlap. */
/* test: timeout 300
 * test: environment ACC2CUDA_EMULATED_RACES=0
 * test: report 'total' is a running sum; 'kept' is a running sum
 * test: report 'sum' is a running sum, in another order
 * test: report 'most', 'place' from the last maximum */
#include "parts/data.h"

static void offsets_and_filter(const int *count, int *offset, int *large, int n)
{
    int total = 0, kept = 0;
#pragma acc kernels present(count[0:n], offset[0:n], large[0:n])
    for (int i = 0; i < n; i++) {
        offset[i] = total;
        total += count[i];
        if (count[i] > 5)
            large[kept++] = i;
    }
    printf("%d %d\n", total, kept);
}

/* An inner loop makes the tiles small, so these are several groups. */
static void small_tiles(const int *count, int n)
{
    ARRAY(double, sums, n, 0, 1);
    double sum = 3;
    int most = 0, place = -1;
#pragma acc kernels present(count[0:n]) copy(sums[0:n])
    for (int i = 0; i < n; i++) {
        int left = count[i];
        while (left > 4)
            left -= 2;
        sums[i] = sum += left;
        if (left >= most) {
            most = left;
            place = i;
        }
    }
    printf("%ld %d %d\n", (long)sum, most, place);
    FINISH(sums, n);
}

/* A sum that rounds at every step must do so alike in every run. */
static void same_bits(const int *count, int n)
{
    ARRAY(float, sums, n, 0, 1);
    unsigned long first = 0;
    int differing = 0;
    for (int run = 0; run < 3; run++) {
        float rounded = 0;
#pragma acc kernels present(count[0:n]) copyout(sums[0:n])
        for (int i = 0; i < n; i++)
            sums[i] = rounded += 0.1F * (float)count[i];
        unsigned long digest = 0;
        for (int i = 0; i < n; i++)
            digest = digest * 1000003 + (unsigned long)(sums[i] * 0x1p30);
        first = run ? first : digest;
        differing += digest != first;
    }
    printf("%d\n", differing);
    free(sums);
}

int main(void)
{
    int n = 3100007;
    ARRAY(int, count, n, 0, 8);
    ARRAY(int, offset, n, 0, 1);
    ARRAY(int, large, n, 0, 1);
#pragma acc data copy(count[0:n], offset[0:n], large[0:n])
    {
        offsets_and_filter(count, offset, large, n);
        small_tiles(count, 256 * 256);
        small_tiles(count, 200003);
        same_bits(count, n / 2);
        offsets_and_filter(count, offset, count + 1, 7000);
    }
    FINISH(count, n);
    FINISH(offset, n);
    FINISH(large, n);
}
