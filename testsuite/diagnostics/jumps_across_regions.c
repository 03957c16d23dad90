int jumps(int n, float *a)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        if (a[i] < 0)
            return i;
    for (int t = 0; t < 3; t++) {
#pragma acc data copy(a[0:n])
        {
            if (t == 1)
                continue;
            if (t == 2)
                goto out;
        inside:
            a[0] = 1;
        }
    }
    if (n == 7)
        goto inside;
    switch (n) {
#pragma acc kernels
        {
        case 1:
            break;
        }
    }
out:
    return 0;
}

float values_and_computed_jumps(float *a, void *place)
{
#pragma acc data copy(a[0:1])
    {
        if (place)
            goto *place;
        return a[0];
    }
}

void jumps_in_assembly(float *a)
{
    __asm__ goto("" : : : : inside);
#pragma acc data copy(a[0:1])
    {
        __asm__ goto("" : : : : out);
    inside:
        a[0] = 1;
    }
out:;
}
