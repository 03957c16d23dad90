/* Each gang is one thread. */
enum { N = 512 };
float a[N];

void accepts(void)
{
#pragma acc serial
    a[0] = 1;
}

void accepts_a_recurrence(void)
{
#pragma acc kernels
    for (int i = 1; i < N; i++)
        a[i] += a[i - 1] * a[i - 1];
}

int accepts_counted_gangs(void)
{
    int gangs = 0;
#pragma acc parallel num_gangs(4) reduction(+ : gangs)
    gangs++;
    return gangs;
}

void any_number_of_gangs(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        float large[8192];
        large[i] = a[i];
        a[i] = large[i];
    }
}

#pragma acc routine vector
void clear(void);

void work_for_threads(void)
{
#pragma acc parallel num_gangs(1)
    clear();
}
