int count(void)
{
    int bins[64] = {0};
#pragma acc parallel num_gangs(4) reduction(+ : bins)
    bins[1] += 2;
    return bins[1];
}
