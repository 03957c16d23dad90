/* With one iteration a gang and a static schedule, a gang's private scalar must carry from one gang loop to
 * the next. */
#include <stdio.h>
#ifdef _OPENACC
#include <openacc.h>
#define ONE_GANG acc_on_device(acc_device_host)
#else
#define ONE_GANG 1
#endif
int main(void)
{
    int out[16];
#pragma acc parallel num_gangs(16) copyout(out)
    {
        int mine = -1;
#pragma acc loop gang(static : 1)
        for (int g = 0; g < 16; g++)
            mine = 100 + g;
#pragma acc loop gang(static : 1)
        for (int g = 0; g < 16; g++) {
            if (ONE_GANG)
                mine = 100 + g;
            out[g] = mine;
        }
    }
    printf("%d %d %d\n", out[0], out[7], out[15]);
}
