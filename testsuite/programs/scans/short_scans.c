/* A serial loop does not launch scans that are short. With a launch in each round, this test runs out of
 * time. */
/* test: report loop t stays on the device when its scans are short
 * test: report scan: loop j runs in parallel
 * test: no-report warning */
#include "parts/data.h"

static void rounds(int n, int m)
{
    ARRAY(int, a, n + m, 0, 9);
    ARRAY(int, b, m, 0, 9);
    ARRAY(int, c, n, 0, 9);
#pragma acc kernels copyin(a[0:n + m]) copy(b[0:m], c[0:n])
    for (int t = 1; t < n; t++) {
        int sum = c[t - 1] % 5;
        for (int j = 0; j < m; j++) {
            sum += a[t + j];
            b[j] = sum;
        }
        c[t] = sum;
    }
    free(a);
    FINISH(b, m);
    FINISH(c, n);
}

int main(void)
{
    rounds(200000, 3);
    rounds(5, 0);
    rounds(5, 63);
    rounds(5, 64);
    rounds(5, 7000);
}
