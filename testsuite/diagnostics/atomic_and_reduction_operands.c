struct flags {
    int low : 3;
};

void forms(int n, float *a, struct flags *f, float sum, int v)
{
#pragma acc parallel loop reduction(&:sum) reduction(+:a) reduction(max:v) private(v)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        a[0] = a[1] + 1;
#pragma acc atomic
        a[0] = a[0] * 2 + 1;
#pragma acc atomic
        a[0] += a[0];
#pragma acc atomic read
        v = a[0] + 1;
#pragma acc atomic capture
        { sum = a[0]; a[0] = sum + 1; }
#pragma acc atomic
        f->low++;
    }
}
