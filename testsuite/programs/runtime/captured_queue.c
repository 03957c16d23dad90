/* A program may capture a queue's launches for a graph of its own, even those that had gone as graphs. */
/* test: self-checking
 * test: needs gpu
 * test: sources parts/capture.cu
 * test: acc-flags --disable=fusion */
#include <openacc.h>

int begin_capture(void *stream);
int end_capture_and_launch(void *stream, int times);

enum { N = 64, STEPS = 600 };
static int a[N];

static void steps(void)
{
    for (int t = 0; t < STEPS; t++) {
#pragma acc parallel loop present(a) async(1)
        for (int i = 0; i < N; i++)
            a[i] += i + t % 2;
    }
}

int main(void)
{
    int failures = 0;
#pragma acc data copy(a)
    {
        void *stream = acc_get_cuda_stream(1);
        steps();
        failures += begin_capture(stream);
        steps();
        failures += end_capture_and_launch(stream, 3);
        steps();
#pragma acc wait(1)
    }
    for (int i = 0; i < N; i++)
        failures += a[i] != 5 * (STEPS * i + STEPS / 2);
    return failures != 0;
}
