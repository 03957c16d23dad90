void f(int n, double *a)
{
#pragma ACC kernels
#pragma openacc kernels
#pragma acc kernel
#pragma acc enter copyin(a[0:n])
#pragma acc
#pragma mint paralel
    a[0] = 0;
#pragma acc parallel for
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc parallel lop
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc parallel loop copy_in(a[0:n]) Gang vectorlength(32) copyin(readonyl: a[0:n])
    for (int i = 0; i < n; i++)
        a[i] = 0;
#pragma acc kernels private(n) default(shared)
    a[0] = 0;
#pragma mint copy(a, todevice, n)
#pragma mint for nest(all) chunk_size(1)
    for (int i = 0; i < n; i++)
        a[i] = 0;
}
