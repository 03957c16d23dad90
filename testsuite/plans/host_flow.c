/* The host's calls, loops and branches that lead to a directive, with what each directive does to data. */
enum { N = 512 };
void observe(void);

static float twice(float x)
{
    return 2 * x;
}

#pragma acc routine seq
static float plus_one(float x)
{
    return x + 1;
}

static void two_kernels(float *a)
{
#pragma acc kernels present(a[0:N])
    {
        a[0] = 0;
        for (int i = 0; i < N; i++)
            a[i] = twice(plus_one(a[i]));
    }
}

static void leads_to_no_directive(void)
{
    observe();
}

void calls_and_branches(float *x, int steps, int mode)
{
    leads_to_no_directive();
    for (int t = 0; t < steps; t++) {
        if (t % 2) {
            two_kernels(x);
        } else {
#pragma acc update self(x[0:N])
        }
        if (t == 100)
            observe();
    }
    switch (mode) {
    case 1:
        two_kernels(x);
    }
}

void data_directives(float *a, float *b, float *c, int wanted)
{
#pragma acc enter data copyin(a[0:N]) create(b[0:N])
#pragma acc data copyout(c[0:N]) if (wanted)
    {
#pragma acc update device(a[1:2]) if_present
#pragma acc host_data use_device(a)
        observe();
    }
#pragma acc wait
#pragma acc exit data copyout(a[0:N]) delete(b[0:N]) finalize
}

void implicit_data(float *p, int n)
{
    float local[N];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        local[i] = p[i + 1];
}
