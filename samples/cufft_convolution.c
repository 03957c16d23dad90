/* A circular convolution by cuFFT. The buffers are device memory from acc_malloc, which cuFFT takes as it
 * is, and regions through `deviceptr`.
 * test: needs cuda
 * test: self-checking
 * test: flags -lcufft */
#include <complex.h>
#include <cufft.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 4096, TAPS = 33 };

static void require(cufftResult result)
{
    if (result != CUFFT_SUCCESS) {
        fprintf(stderr, "cuFFT failed with code %d\n", (int)result);
        exit(1);
    }
}

static void transform(cufftHandle plan, double complex *data, int direction)
{
    require(cufftExecZ2Z(plan, (cufftDoubleComplex *)data, (cufftDoubleComplex *)data, direction));
}

static void convolve(const double *signal, const double *filter, double *result)
{
    double complex *s = acc_malloc(N * sizeof *s), *f = acc_malloc(N * sizeof *f);
    cufftHandle plan;
    require(cufftPlan1d(&plan, N, CUFFT_Z2Z, 1));
    /* On the regions' own stream, the transforms keep their order with the regions. */
    require(cufftSetStream(plan, acc_get_cuda_stream(acc_async_sync)));

#pragma acc parallel loop deviceptr(s, f) copyin(signal[0:N], filter[0:TAPS])
    for (int i = 0; i < N; i++) {
        s[i] = signal[i];
        f[i] = i < TAPS ? filter[i] : 0;
    }
    transform(plan, s, CUFFT_FORWARD);
    transform(plan, f, CUFFT_FORWARD);
#pragma acc parallel loop deviceptr(s, f)
    for (int i = 0; i < N; i++)
        s[i] *= f[i];
    transform(plan, s, CUFFT_INVERSE);
#pragma acc parallel loop deviceptr(s) copyout(result[0:N])
    for (int i = 0; i < N; i++)
        result[i] = creal(s[i]) / N;

    require(cufftDestroy(plan));
    acc_free(s);
    acc_free(f);
}

int main(void)
{
    static double signal[N], filter[TAPS], result[N];
    for (int i = 0; i < N; i++)
        signal[i] = i * i % 17 - 8;
    for (int k = 0; k < TAPS; k++)
        filter[k] = 1.0 / (k + 1);
    convolve(signal, filter, result);

    int wrong = 0;
    for (int i = 0; i < N; i++) {
        double error = result[i];
        for (int k = 0; k < TAPS; k++)
            error -= filter[k] * signal[(i - k + N) % N];
        wrong += !(error * error < 1e-20);
    }
    printf("cufft_convolution: %d wrong\n", wrong);
    return wrong != 0;
}
