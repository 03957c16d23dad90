/* A transpose, a histogram with wide loads, and compressed rows. */
void transpose(float to[restrict 512][512], const float from[restrict 512][512])
{
#pragma acc parallel loop collapse(2) present(to, from)
    for (int i = 0; i < 512; i++)
        for (int j = 0; j < 512; j++)
            to[j][i] = from[i][j];
}

void histogram(int n, const short *key, int *count)
{
#pragma acc parallel loop present(key, count)
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        count[key[i]]++;
    }
}

void row_sums(int n, const int *first, const double *value, double *y)
{
#pragma acc parallel loop present(first, value, y)
    for (int row = 0; row < n; row++) {
        double sum = 0;
#pragma acc loop reduction(+ : sum)
        for (int k = first[row]; k < first[row + 1]; k++)
            sum += value[k];
        y[row] = sum;
    }
}
