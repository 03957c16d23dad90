/* Fused steps also compute points that the program does not, so the code of a point must be harmless. */
/* test: flags --disable=fusion */
enum { N = 512 };
int ilogbf(float);

void calls(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + ilogbf(u[i + 1]);
}

void subscript_from_a_value(int steps, float *u, float *v, float *table)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] + table[(int)u[i + 1]];
}

void volatile_variable(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++) {
            volatile float left = u[i - 1];
            v[i] = left + u[i + 1];
        }
}

static float halved(float x)
{
    for (int k = 0; k < 100; k++)
        x /= 2;
    return x;
}

void long_loop_in_callee(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = halved(u[i - 1] + u[i + 1]);
}

void switches(int steps, int mode, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            switch (mode) {
            default:
                v[i] = u[i - 1] + u[i + 1];
            }
}

void subscript_with_side_effect(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++) {
            int left;
            v[i] = u[left = i - 1] + u[i + 1];
        }
}

void accepts_harmless_divisor(int steps, int *u, int *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] / ((u[i + 1] & 7) + 1);
}

void divisor_from_a_value(int steps, int *u, int *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] / u[i + 1];
}

void division_under_a_test_of_a_value(int steps, int *u, int *v, int k)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] > 0 ? i / k : u[i + 1];
}

void division_that_may_overflow(int steps, int *u, int *v, int k)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = (u[i - 1] + u[i + 1]) / k;
}

void load_under_a_test_of_a_value(int steps, int *u, int *v, int *spare)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = u[i - 1] > 0 ? *spare : u[i + 1];
}

void edge_that_reads_far_away(int steps, int *u, int *v, int k)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = i == 1 ? u[k] : u[i - 1] + u[i + 1];
}
