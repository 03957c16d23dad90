/* Wavefronts that also note which cell was best. Few distinct values, so that many cells tie. */
/* test: also --disable=wavefront
 * test: no-report loop i runs on one thread
 * test: report 'score', 'a', 'b' in shared memory (behind a check at launch); 'best', 'best_i', 'best_j' from the first maximum
 * test: report 'least', 'place' from the last minimum
 * test: report 'total' is reduced
 * test: report 'found' from the last assignment
 * test: report 48 x 48 tiles
 * test: report slanted tiles, 'c' in shared memory (behind a check at launch); 'top', 'row' from the first maximum
 * test: report 32 x 32 tiles, 'a', 'b', 'c', 'd' in shared memory (behind a check at launch); 'place' from the first maximum
 * test: report 'table' in shared memory (behind a check at launch); 'top', 'column' from the last maximum
 * test: no-report loops y and x run as diagonals
 * test: no-report loops p and q run as diagonals */
#include "parts/shapes.h"

static void smith_waterman(int n, int m, int best)
{
    int w = m + 1, cells = (n + 1) * w, best_i = -1, best_j = -1;
    ARRAY(char, a, n, 0, 8);
    ARRAY(char, b, m, 0, 8);
    ARRAY(int, score, cells, 0, 1);
#pragma acc kernels copyin(a[0:n], b[0:m]) copy(score[0:cells])
    for (int i = 1; i <= n; i++) {
        char own = a[i - 1];
        for (int j = 1; j <= m; j++) {
            int value = score[(i - 1) * w + j - 1] + (own == b[j - 1] ? 1 : -3);
            value = MAX(value, MAX(score[(i - 1) * w + j], score[i * w + j - 1]) - 3);
            score[i * w + j] = MAX(value, 0);
            if (score[i * w + j] > best) {
                best = score[i * w + j];
                best_i = i;
                best_j = j;
            }
        }
    }
    printf("best %d at %d %d\n", best, best_i, best_j);
    FINISH(score, cells);
    free(a), free(b);
}

static void from_several_starts(int n, int m)
{
    for (int best = 0; best < 10; best += 3)
        smith_waterman(n, m, best);
}

static void several_at_once(int n, int m)
{
    int i, j, w = m + 2, cells = (n + 2) * w, found = -1;
    long place = -1, total = 5;
    double least = 3, next = 0;
    ARRAY(double, u, cells, 0, 50);
    ARRAY(double, f, cells, 0, 50);
#pragma acc kernels copy(u[0:cells]) copyin(f[0:cells])
    for (i = n; i > 0; i--)
        for (j = 1; j <= m; j++) {
            next = fmod(u[(i + 1) * w + j] + 3 * u[i * w + j - 1] + f[i * w + j], 101);
            u[i * w + j] = next;
            total += (long)next;
            if (next <= least) {
                least = next;
                place = i * w + j;
            }
            if (next == 77)
                found = i * w + j;
        }
    printf("%g %ld %ld %d %g\n", least, place, total, found, next);
    FINISH(u, cells);
    free(f);
}

static void in_every_sweep(int n, int m)
{
    int w = m + 2, cells = (n + 2) * w, row = 0;
    unsigned top = 0;
    ARRAY(unsigned, c, cells, 0, 1000);
#pragma acc kernels copy(c[0:cells])
    for (int sweep = 0; sweep < 3; sweep++)
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++) {
                unsigned next = (c[(i - 1) * w + j + 1] * 3 ^ c[i * w + j - 1] * 5) % 4001;
                c[i * w + j] = next;
                if (next > top)
                    top = next, row = 1000 * sweep + i;
            }
    printf("%u %d\n", top, row);
    FINISH(c, cells);
}

/* The key is pooled too, though no scalar holds it. Tiles of 48 would leave it no shared memory. */
static void key_in_memory(int n, int m)
{
    int cells = n * m, place = 0;
    ARRAY(double, a, cells, 0, 50);
    ARRAY(double, b, cells, 0, 50);
    ARRAY(short, c, cells, 0, 50);
    ARRAY(char, d, cells, 0, 50);
#pragma acc kernels copyin(a[0:cells], b[0:cells], c[0:cells], d[0:cells])
    for (int i = 0; i < n; i++) {
        int row = i * m;
        for (int j = 0; j < m; j++)
            if (a[row + j] + b[row + j] + c[row + j] + d[row + j] > 120 && a[row + j] > a[place])
                place = row + j;
    }
    printf("%d\n", place);
    free(a), free(b), free(c), free(d);
}

static void with_row_pointers(int n, int m)
{
    int top = 0, column = -1;
    int **table = malloc((n + 1) * sizeof *table);
    for (int i = 0; i <= n; i++) {
        ARRAY(int, row, m, i, 9);
        table[i] = row;
    }
#pragma acc kernels copy(table[0:n + 1][0:m + 1])
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++) {
            table[i][j] = (table[i - 1][j] * 3 + table[i][j - 1] + j) % 1009;
            if (table[i][j] >= top)
                top = table[i][j], column = j;
        }
    printf("%d %d %d\n", top, column, table[n][m]);
    for (int i = 0; i <= n; i++)
        free(table[i]);
    free(table);
}

/* Their cells depend on the best so far. */
static void near_misses(int n, int m)
{
    int w = m + 1, cells = (n + 1) * w, place = 0;
    unsigned best = 0;
    ARRAY(unsigned, u, cells, 0, 1000);
#pragma acc kernels copy(u[0:cells])
    {
        for (int y = 1; y <= n; y++)
            for (int x = 1; x <= m; x++) {
                u[y * w + x] = (u[(y - 1) * w + x] * 3 ^ u[y * w + x - 1] * 5) + place;
                if (u[y * w + x] > best)
                    best = u[y * w + x], place = x;
            }
        best = 0;
        for (int p = 1; p <= n; p++) {
            int before = place;
            for (int q = 1; q <= m; q++) {
                u[p * w + q] = (u[(p - 1) * w + q] * 3 ^ u[p * w + q - 1] * 5) + before;
                if (u[p * w + q] % 9 == 0)
                    place = q;
            }
        }
    }
    printf("%u %d\n", best, place);
    FINISH(u, cells);
}

int main(void)
{
    for_each_shape(from_several_starts);
    for_each_shape(several_at_once);
    for_each_shape(in_every_sweep);
    for_each_shape(key_in_memory);
    for_each_shape(with_row_pointers);
    for_each_shape(near_misses);
}
