/* A thread takes neighbouring iterations of a streaming loop, with wide accesses. */
enum { N = 1 << 16 };
float a[N], b[2 * N], rows[12][N];

#pragma acc routine seq
void elsewhere(void);

void accepts(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = b[i];
}

void bound_in_memory(const int *count)
{
#pragma acc parallel loop copyin(count[0:1])
    for (int i = 0; i < *count; i++)
        a[i] = b[i];
}

void unseen_accesses(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        elsewhere();
        a[i] = b[i];
    }
}

void inner_loop(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        while (a[i] > 1)
            a[i] /= 2;
}

#define SQUARE(x) ((x) * (x))

void long_iteration(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[i] = SQUARE(SQUARE(SQUARE(SQUARE(SQUARE(SQUARE(b[i]))))));
}

void few_iterations(void)
{
#pragma acc parallel loop
    for (int i = 0; i < 1000; i++)
        a[i] = b[i];
}

void strided(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        b[2 * i] = 0;
}

#define THREE(k) (rows[k][i] + rows[(k) + 1][i] + rows[(k) + 2][i])

void thirteen_streams(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[i] = THREE(0) + THREE(3) + THREE(6) + THREE(9);
}

void conditional_store(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        if (b[i] > 0)
            a[i] = 0;
}

void loads_after_storing(int far)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        b[i] = 0;
        a[i] = b[i + far];
    }
}
