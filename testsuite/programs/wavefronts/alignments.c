/* Dynamic programming, as it is usually spelled. */
/* test: also --disable=wavefront
 * test: no-report loop i runs on one thread
 * test: report unless its rows are few and long
 * test: report 'flat', 'a', 'b' in shared memory
 * test: report 64 x 64 tiles, 'score', 'a', 'b' in shared memory
 * test: report 48 x 48 tiles, 'match', 'gap_a', 'gap_b', 'a', 'b' in shared memory
 * test: report 'warp', 'x', 'y' in shared memory
 * test: report 'common', 'a', 'b' in shared memory
 * test: report 'paths', 'toll' in shared memory
 * test: report 'rest', 'a', 'b' in shared memory */
#include "parts/shapes.h"

static void smith_waterman(int n, int m)
{
    int width = m + 1, cells = (n + 1) * width, best = 3;
    ARRAY(char, a, n, 0, 4);
    ARRAY(char, b, m, 0, 4);
    ARRAY(int, score, cells, 0, 2);
#pragma acc kernels copyin(a[0:n], b[0:m]) copy(score[0:cells])
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++) {
            int at = i * width + j, value = score[at - width - 1] + (a[i - 1] == b[j - 1] ? 2 : -1);
            value = MAX(value, MAX(score[at - width], score[at - 1]) - 1);
            score[at] = MAX(value, 0);
            if (score[at] > best)
                best = score[at];
        }
    printf("best %d\n", best);
    FINISH(score, cells);
    free(a), free(b);
}

static void affine_gaps(int n, int m)
{
    int i, j, opened, w = m + 1, cells = (n + 1) * w;
    ARRAY(char, a, n, 0, 4);
    ARRAY(char, b, m, 0, 4);
    ARRAY(int, match, cells, -9, 9);
    ARRAY(int, gap_a, cells, -9, 9);
    ARRAY(int, gap_b, cells, -9, 9);
#pragma acc kernels copyin(a[0:n], b[0:m]) copy(match[0:cells], gap_a[0:cells], gap_b[0:cells])
    for (i = 1; i <= n; i++)
        for (j = 1; j <= m; j++) {
            opened = match[(i - 1) * w + j] - 3;
            gap_a[i * w + j] = MAX(opened, gap_a[(i - 1) * w + j] - 1);
            gap_b[i * w + j] = MAX(match[i * w + j - 1] - 3, gap_b[i * w + j - 1] - 1);
            match[i * w + j] = MAX(match[(i - 1) * w + j - 1] + (a[i - 1] == b[j - 1] ? 2 : -2),
                                   MAX(gap_a[i * w + j], gap_b[i * w + j]));
        }
    FINISH(match, cells);
    FINISH(gap_a, cells);
    FINISH(gap_b, cells);
    free(a), free(b);
}

static void time_warping(int rows, int columns)
{
    size_t n = rows, m = columns;
    long cells = (n + 1) * (m + 1);
    ARRAY(double, x, rows, 0, 50);
    ARRAY(double, y, columns, 0, 50);
    ARRAY(double, warp, cells, 0, 900);
#pragma acc kernels copyin(x[0:n], y[0:m]) copy(warp[0:cells])
    for (size_t i = 0; i < n; i++) {
        const double *above = warp + i * (m + 1), sample = x[i];
        double *row = warp + (i + 1) * (m + 1);
        for (size_t j = 0; j < m; j++)
            row[j + 1] = fabs(sample - y[j]) + fmin(above[j], fmin(above[j + 1], row[j]));
    }
    FINISH(warp, cells);
    free(x), free(y);
}

static void common_subsequence(int n, int m)
{
    ARRAY(char, a, n, 0, 4);
    ARRAY(char, b, m, 0, 4);
    short(*common)[m + 1] = calloc(n + 1, sizeof *common);
#pragma acc kernels copyin(a[0:n], b[0:m]) copy(common[0:n + 1])
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++)
            if (a[i - 1] == b[j - 1])
                common[i][j] = common[i - 1][j - 1] + 1;
            else
                common[i][j] = MAX(common[i - 1][j], common[i][j - 1]);
    SHOW(&common[0][0], (n + 1) * (m + 1));
    free(a), free(b), free(common);
}

/* The data decides about every access to the table. */
static void flat_subsequence(int n, int m)
{
    int w = m + 1, cells = (n + 1) * w;
    ARRAY(char, a, n, 0, 4);
    ARRAY(char, b, m, 0, 4);
    ARRAY(int, flat, cells, 0, 1);
#pragma acc kernels copyin(a[0:n], b[0:m]) copy(flat[0:cells])
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++) {
            if (a[i - 1] == b[j - 1])
                flat[i * w + j] = flat[(i - 1) * w + j - 1] + 1;
            else if (flat[(i - 1) * w + j] >= flat[i * w + j - 1])
                flat[i * w + j] = flat[(i - 1) * w + j];
            else
                flat[i * w + j] = flat[i * w + j - 1];
        }
    FINISH(flat, cells);
    free(a), free(b);
}

/* Without a border: the first row has nothing above it, and with no gap a row's left is another's end. */
static void guarded_edges(int n, int m)
{
    for (int pitch = m; pitch <= m + 1; pitch++) {
        ARRAY(unsigned, paths, n *pitch, 0, 5);
        ARRAY(unsigned, toll, n *pitch, 0, 5);
#pragma acc kernels copy(paths[0:n * pitch]) copyin(toll[0:n * pitch])
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++)
                paths[i * pitch + j] = toll[i * pitch + j] + (i > 0 ? paths[(i - 1) * pitch + j] : 0) +
                                       (j > 0 ? paths[i * pitch + j - 1] : 1);
        FINISH(paths, n * pitch);
        free(toll);
    }
}

static void suffixes(int n, int m)
{
    int w = m + 1, cells = (n + 1) * w;
    ARRAY(char, a, n, 0, 4);
    ARRAY(char, b, m, 0, 4);
    ARRAY(unsigned, rest, cells, 0, 9);
#pragma acc kernels copyin(a[0:n], b[0:m]) copy(rest[0:cells])
    for (int i = n - 1; i >= 0; i--)
        for (int j = m - 1; j >= 0; j--)
            rest[i * w + j] = 3 * rest[(i + 1) * w + j] + (rest[i * w + j + 1] ^ rest[(i + 1) * w + j + 1]) +
                              (a[i] != b[j]);
    FINISH(rest, cells);
    free(a), free(b);
}

int main(void)
{
    for_each_shape(smith_waterman);
    for_each_shape(affine_gaps);
    for_each_shape(time_warping);
    for_each_shape(common_subsequence);
    for_each_shape(guarded_edges);
    guarded_edges(17, 700);
    for_each_shape(flat_subsequence);
    for_each_shape(suffixes);
}
