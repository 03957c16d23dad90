struct mesh {
    double *x;
    unsigned flag : 1;
};

#pragma acc routine seq
int not_a_function;
#pragma acc routine(missing) vector(32)
#pragma acc parallel

void f(int n, double *a, struct mesh *m, double s)
{
#pragma acc enter data copyin(a[0:n]
#pragma acc enter data copyin() create(a[0:n] m)
#pragma acc enter data copyin(a + 1)
#pragma acc enter data copyin(n[0:1], m[0:n].x, m->flag, f, b[0:n], a[0:a]) attach(n)
#pragma acc exit data delete(zero: a[0:n]) finalize(1) async(1, 2) if
#pragma acc update self(a[0:s]) wait(a)
#pragma acc parallel loop collapse(n) gang(dim: 4) reduction(/: s) worker(*) num_gangs(1, 2, 3, 4)
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc parallel loop gang[1]
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc region copy(a[0:n - 1])
    a[0] = 0;
#pragma mint copy(s, toDevice)
    if (n)
#pragma acc wait
        n = 1 +
#pragma acc wait
            2;
#pragma acc data copy(s)
    int declaration;
#pragma acc serial
}

void as_in_fortran(void)
{
#pragma acc routine seq
}

void not_meant(void);
