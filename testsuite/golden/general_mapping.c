/* test: flags --disable=all */
void normalise_rows(int rows, int columns, double a[rows][columns], int *visits)
{
#pragma acc parallel loop gang present(a, visits)
    for (int r = 0; r < rows; r++) {
        double sum = visits[r]++;
#pragma acc loop vector reduction(+ : sum)
        for (int c = 0; c < columns; c++)
            sum += a[r][c];
#pragma acc loop vector
        for (int c = 0; c < columns; c++)
            a[r][c] /= sum;
    }
}
