/* Steps are fused only where several fit in registers, and memory is what they wait for. */
/* test: flags --disable=fusion */
enum { N = 128 };
typedef float Plane[N][N];
float expf(float);

void accepts_2d(int steps, float (*u)[N], float (*v)[N])
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop collapse(2)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                v[i][j] = u[i - 1][j] + u[i][j + 1];
        float(*old)[N] = u;
        u = v;
        v = old;
    }
}

void accepts_3d(int steps, Plane *u, Plane *v)
{
    for (int t = 0; t < steps; t++) {
#pragma acc parallel loop collapse(3)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                for (int k = 1; k < N - 1; k++)
                    v[i][j][k] = u[i - 1][j][k] + u[i][j][k + 1];
        Plane *old = u;
        u = v;
        v = old;
    }
}

void wide_radius(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 5; i < N - 5; i++)
            v[i] = u[i - 5] + u[i + 5];
}

void much_arithmetic(int steps, float *u, float *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop
        for (int i = 1; i < N - 1; i++)
            v[i] = expf(u[i - 1]) + expf(u[i + 1]);
}

void many_coefficients(int steps, Plane *u, Plane *v, Plane *a, Plane *b, Plane *c)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop collapse(3)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                for (int k = 1; k < N - 1; k++)
                    v[i][j][k] = a[i][j][k] * u[i - 1][j][k] + b[i][j][k] * u[i + 1][j][k] + c[i][j][k];
}

void too_few_registers(int steps, Plane *u, Plane *v)
{
    for (int t = 0; t < steps; t++)
#pragma acc parallel loop collapse(3)
        for (int i = 3; i < N - 3; i++)
            for (int j = 3; j < N - 3; j++)
                for (int k = 3; k < N - 3; k++)
                    v[i][j][k] = u[i - 3][j][k] + u[i + 3][j][k];
}
