/* Pi by Monte Carlo. cuRAND fills a device array, and a reduction reads it; no point ever reaches the host.
 * test: needs cuda
 * test: self-checking
 * test: flags -lcurand */
#include <curand.h>
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 1 << 22 };

static void require(curandStatus_t status)
{
    if (status != CURAND_STATUS_SUCCESS) {
        fprintf(stderr, "cuRAND failed with code %d\n", (int)status);
        exit(1);
    }
}

int main(void)
{
    static float xy[2 * POINTS];
    int inside = 0;
    curandGenerator_t generator;
    require(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
    require(curandSetPseudoRandomGeneratorSeed(generator, 1));
    require(curandSetStream(generator, acc_get_cuda_stream(acc_async_sync)));

#pragma acc data create(xy)
    {
#pragma acc host_data use_device(xy)
        require(curandGenerateUniform(generator, xy, 2 * POINTS));
#pragma acc parallel loop reduction(+:inside)
        for (int i = 0; i < POINTS; i++)
            inside += xy[2 * i] * xy[2 * i] + xy[2 * i + 1] * xy[2 * i + 1] < 1;
    }
    require(curandDestroyGenerator(generator));

    double pi = 4.0 * inside / POINTS, deviation = sqrt(M_PI * (4 - M_PI) / POINTS);
    printf("curand_pi: %.4f\n", pi);
    return !(fabs(pi - M_PI) < 5 * deviation);
}
