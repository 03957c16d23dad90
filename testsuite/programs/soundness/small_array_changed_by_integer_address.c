/* A small table is changed on the device through an address kept in a uintptr_t. */
#include <stdint.h>
#include <stdio.h>
int main(void)
{
    double w[4] = {1, 2, 3, 4}, y[100];
    uintptr_t handle[200];
#pragma acc enter data copyin(w) create(handle)
#pragma acc serial present(w, handle)
    handle[0] = (uintptr_t)w;
    for (int t = 0; t < 3; t++) {
#pragma acc parallel loop
        for (int i = 0; i < 100; i++)
            y[i] = w[i & 3];
        printf("%g\n", y[99]);
#pragma acc parallel loop present(handle)
        for (int i = 0; i < 4; i++)
            ((double *)handle[0])[i] *= 2;
    }
}
