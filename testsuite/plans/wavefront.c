/* Pairs of dependent loops that run as diagonals of tiles, and the reasons why one may not. Those that are
 * found before there is a kernel are in programs/wavefronts/near_misses.c. */
int staged(int n, int w, int *h, const char *a)
{
    int best = 0;
#pragma acc kernels present(h, a)
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++) {
            h[i * w + j] = h[(i - 1) * w + j] * h[i * w + j - 1] + a[j];
            best = h[i * w + j] > best ? h[i * w + j] : best;
        }
    return best;
}

void without_a_border(int n, int w, int *h)
{
#pragma acc kernels present(h)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            h[i * w + j] = (i > 0 ? h[(i - 1) * w + j] : 1) / (j > 0 ? h[i * w + j - 1] : 1);
}

int reduces_with_and(int h[99][99])
{
    int all = 1;
#pragma acc kernels present(h)
    for (int i = 1; i < 99; i++)
        for (int j = 1; j < 99; j++) {
            int value = h[i][j] = h[i - 1][j] / h[i][j - 1];
            all = all && value;
        }
    return all;
}

void large_cell(int h[99][99])
{
#pragma acc kernels present(h)
    for (int i = 1; i < 99; i++)
        for (int j = 1; j < 99; j++) {
            int work[100000];
            work[h[i][j]] = h[i - 1][j];
            h[i][j] = work[h[i][j]] / h[i][j - 1];
        }
}

void rows_may_overlap(int n, int **h)
{
#pragma acc kernels present(h)
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            h[i][j] = h[i - 1][j] / h[i][j - 1];
}

int notes_its_best_cell(int h[99][99])
{
    int best = 0, row = 0, found = 0, total = 0;
#pragma acc kernels present(h)
    for (int i = 1; i < 99; i++)
        for (int j = 1; j < 99; j++) {
            h[i][j] = h[i - 1][j] / h[i][j - 1];
            total += h[i][j];
            if (h[i][j] > best)
                best = h[i][j], row = i;
            if (h[i][j] == 7)
                found = j;
        }
    return best + row + found + total;
}
