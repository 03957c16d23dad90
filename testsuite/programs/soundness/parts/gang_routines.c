/* Gang routines whose callers cannot see that some of their loops are not shared by the gangs. */
#pragma acc routine gang
int every_level(int *x, int n)
{
#pragma acc loop gang
    for (int i = 0; i < n; i++)
        x[i] += 3;
#pragma acc loop vector
    for (int i = 0; i < n; i++)
        x[i] *= 2;
    return n;
}

struct Range {
    int first, last;
};

#pragma acc routine gang
struct Range plain_loop(int *x, int n)
{
    for (int i = 0; i < n; i++)
        x[i] += i % 7;
    return (struct Range){x[0], x[n - 1]};
}
