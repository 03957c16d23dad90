/* The copy between two steps of a stencil is left out. */
/* test: flags --disable=fusion */
enum { N = 512 };
float u[N], v[N], p[N], q[N];

void accepts(int steps)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1];
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            u[i] = v[i];
    }
}

void accepts_without_fusion(int steps, int n, int m, double (*a)[n], double (*b)[m])
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop collapse(2) present(a, b)
        for (int i = 5; i < N - 5; i++)
            for (int j = 0; j < N; j++)
                b[i][j] = a[i - 5][j] + a[i + 5][j];
#pragma acc parallel loop collapse(2) present(a, b)
        for (int i = 5; i < N - 5; i++)
            for (int j = 0; j < N; j++)
                a[i][j] = b[i][j];
    }
}

void scales(void)
{
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
        u[i] = 2 * v[i];
}

void in_no_host_loop(void)
{
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
        u[i] = v[i];
}

void no_stencil_sweeps_it(int steps)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            p[i] = q[i];
}

void exit(int status);

void may_stop_the_program(int steps)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + u[i + 1];
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++) {
            if (v[i] > 1000)
                exit(3);
            u[i] = v[i];
        }
    }
}
