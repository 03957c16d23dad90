/* Makes a pointer of which the file with the region sees nothing. */
extern double total;
void accumulate(double **rows, double *y);

int main(void)
{
    static double y[100];
    double other = 0;
    double *rows[] = {&other, &total};
    accumulate(rows, y);
    accumulate(rows + 1, y);
}
