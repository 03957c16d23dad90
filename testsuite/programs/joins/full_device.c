/* The joint kernel needs a workspace, and only the first member's hoisted array could make room for it.
 * So the kernels go one by one. */
/* test: emulator-only
 * test: self-checking
 * test: environment ACC2CUDA_EMULATED_MEMORY=8 ACC_TIME=1
 * test: report hoist: what the regions in this loop copy stays on the device
 * test: report join: lines
 * test: no-stderr was joined */
#include <openacc.h>

enum { N = 140000 };
static long x[N], y[N];

int main(int argc, char **argv)
{
    (void)argv;
    long sum = 0;
#pragma acc enter data copyin(y)
    void *room = acc_malloc(sizeof x + 4096);
    for (size_t bytes = 1 << 20; bytes >= 256; bytes /= 2)
        while (acc_malloc(bytes))
            continue;
    acc_free(room);
    for (int step = 0; step < argc; step++) {
#pragma acc parallel loop copy(x)
        for (int i = 0; i < N; i++)
            x[i] += 1;
#pragma acc parallel loop present(y) reduction(+ : sum)
        for (int i = 0; i < N; i++)
            sum += y[i] + 1;
    }
    return x[0] != 1 || x[N - 1] != 1 || sum != N;
}
