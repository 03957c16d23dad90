/* What --report says about time loops that are not fused. */
/* test: flags --report --disable=fusion */
void observe(void);

#define STEPS(body)                                                                                          \
    for (int t = 0; t < 100; t++) {                                                                          \
        _Pragma("acc parallel loop collapse(2) default(present)") for (int y = 5; y < n - 5; y++)            \
            for (int x = 5; x < n - 5; x++) body;                                                            \
        __typeof__(u) kept = u;                                                                              \
        u = v, v = kept;                                                                                     \
    }

void reasons(int n, double (*u)[n], double (*v)[n], double (*w)[n], const double *table)
{
    STEPS(v[y][x] = u[y][x - 5] + u[y][x + 5])
    STEPS(v[y][x] = w[y][x] = u[y][x - 1] + u[y][x + 1])
    STEPS(v[y][x] = u[y - 1][x] + u[y + 1][x] + u[y][(x + 1) % n])
    STEPS(v[y][x] = table[(int)u[y][x - 1]] + u[y][x + 1])
    STEPS(v[y][x] = __builtin_exp(u[y][x - 1]) + __builtin_sin(u[y][x + 1]))
}

void wide_integers(int n, __int128 (*u)[n], __int128 (*v)[n])
{
    STEPS(v[y][x] = u[y][x - 1] ^ u[y][x + 1])
}

void observed(int n, double (*u)[n], double (*v)[n])
{
    for (int t = 0; t < 100; t++) {
#pragma acc parallel loop collapse(2) default(present)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                v[y][x] = u[y][x - 1] + u[y][x + 1];
        observe();
    }
}

void staggered(int n, double *e, double *h, const double *loss)
{
    for (int t = 0; t < 100; t++) {
#pragma acc parallel loop default(present)
        for (int x = 1; x < n; x++)
            e[x] += loss[x] * (h[x] - h[x - 1]);
#pragma acc parallel loop default(present)
        for (int x = 0; x < n - 1; x++)
            h[x] += e[x + 1] - e[x];
    }
}
