/* What is switched off declines, and the next schedule takes the kernel. */
/* test: flags --disable=time-fusion,copy-back,grid */
enum { N = 512 };
float u[N], v[N];

void steps_with_a_copy(int steps)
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
