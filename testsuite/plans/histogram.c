/* Atomic additions that many iterations aim at one element are gathered in shared memory. */
enum { N = 512 };
int bins[N], keys[N];

#pragma acc routine seq
void elsewhere(void);

void accepts(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
#pragma acc atomic
        bins[keys[i]]++;
}

void no_atomic(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        bins[i]++;
}

void unseen_accesses(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        elsewhere();
#pragma acc atomic
        bins[keys[i]]++;
    }
}

void no_addition(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
#pragma acc atomic
        bins[keys[i]] |= 1;
}

void element_for_each_iteration(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
#pragma acc atomic
        bins[i]++;
}
