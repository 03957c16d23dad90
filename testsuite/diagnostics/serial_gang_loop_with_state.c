/* A gang loop that must be serial cannot leave each gang a value for the next loop. */
void spread(int *total, const int *keys, int *out)
{
#pragma acc parallel num_gangs(2) copy(total[0:1], out[0:2]) copyin(keys[0:2])
    {
        int mine;
#pragma acc loop gang(static : 1) reduction(+ : total[0:1])
        for (int i = 0; i < 2; i++) {
            mine = keys[i];
            total[0] += mine;
            total[0] *= 2;
        }
#pragma acc loop gang(static : 1)
        for (int i = 0; i < 2; i++)
            out[i] = mine;
    }
}
