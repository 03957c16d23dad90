/* A function of the program's own returns once, whatever its name holds. */
void elsewhere(void);

static void count_setjmps(int t)
{
    if (t > 0)
        count_setjmps(t - 1);
    elsewhere();
}

void bump(int n, double *a)
{
    for (int t = 0; t < 100; t++) {
#pragma acc parallel loop present(a[0:n])
        for (int i = 0; i < n; i++)
            a[i] += t;
        if (t % 10 == 0)
            count_setjmps(t);
    }
}
