/* For items.c: a routine whose loops the caller cannot see. */
#pragma acc routine vector
int sum_elsewhere(const int *values, int count)
{
    int sum = 0, doubled[6];
#pragma acc loop vector
    for (int k = 0; k < count; k++)
        doubled[k] = 2 * values[k];
#pragma acc loop vector reduction(+ : sum)
    for (int k = 0; k < count; k++)
        sum += doubled[count - 1 - k] * k;
    return sum;
}
