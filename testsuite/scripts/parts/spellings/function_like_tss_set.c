/* A static function does not keep its argument just because the library's of that name would. */
void elsewhere(void);

static void tss_set(int *p)
{
    *p = 1;
}

void fill(int n, double *a)
{
    int k = 0;
    tss_set(&k);
#pragma acc kernels copy(a[0:n])
    for (int i = 0; i < n; i++) {
        k = i;
        a[i] = k;
    }
    elsewhere();
}
