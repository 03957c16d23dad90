/* A function of the program's own puts nothing on the device, however its name begins. */
void acc_sum(double *x)
{
    *x += 1;
}

void fill(int n, double *a)
{
    double square = 0;
    acc_sum(&square);
#pragma acc kernels copy(a[0:n])
    for (int i = 0; i < n; i++) {
        square = i * i;
        a[i] = square;
    }
}
