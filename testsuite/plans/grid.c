/* A thread for each iteration of the outer parallel loops. The reasons to decline are those of every
 * optimising schedule: see teams.c and disabled.c. */
enum { N = 16 };
float a[N][N][N][N];

void four_loops(void)
{
#pragma acc parallel loop collapse(4)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                for (int l = 0; l < N; l++)
                    a[i][j][k][l] = 0;
}

void outer_loop_runs_along_memory(void)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[0][0][j][i] = 0;
}

void second_version(float *x, float *y, const float *z)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        x[i] = z[i];
        y[i] = z[i];
    }
}

void repeats_a_read(float (*x)[N], const float *scales)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        float scale = scales[i];
#pragma acc loop
        for (int j = 0; j < N; j++)
            x[i][j] *= scale;
    }
}
