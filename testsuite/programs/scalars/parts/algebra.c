double dot(int n, const double *x, const double *y)
{
    double sum = 0;
#pragma acc parallel loop reduction(+:sum) present(x[0:n], y[0:n])
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

void add(int n, double factor, const double *x, double *y)
{
#pragma acc parallel loop present(x[0:n], y[0:n])
    for (int i = 0; i < n; i++)
        y[i] += factor * x[i];
}
