/* Loops that append to an array. */
/* test: also --disable=scan
 * test: no-report one thread
 * test: report 'kept' is a running sum
 * test: report 'top' is a running sum
 * test: report 'low' is a running sum; 'high' is a running sum
 * test: report 'to_offset' is a running sum
 * test: report 'pairs' is a running sum
 * test: report 'points' is a running sum
 * test: report 'copies' is a running sum
 * test: report 'entries' is a running sum
 * test: report 'ids' is filtered in place; 'cloud' is filtered in place
 * test: report 'values' is filtered in place
 * test: report 'length' is a running sum
 * test: report 'found' is a running sum
 * test: report loop row is a scan only when it is long
 * test: report 'packed' is a running sum */
#include "parts/data.h"

static void plain(int n)
{
    ARRAY(float, x, n, -5, 11);
    ARRAY(float, out, n, 99, 1);
    int kept = 1;
#pragma acc kernels copyin(x[0:n]) copy(out[0:n + 2])
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            out[kept++] = x[i];
    printf("%d\n", kept);
    free(x);
    FINISH(out, n);
}

static void skipping(int n)
{
    ARRAY(char, flag, n, 0, 3);
    ARRAY(long, where, n, 99, 1);
    long top = -1;
#pragma acc kernels copyin(flag[0:n]) copy(where[0:n + 2])
    for (long i = n - 1; i >= 0; i--) {
        if (!flag[i])
            continue;
        where[++top] = i;
    }
    printf("%ld\n", top);
    free(flag);
    FINISH(where, n);
}

static void partition(int n)
{
    ARRAY(int, x, n, 0, 100);
    ARRAY(int, small, n, -1, 1);
    ARRAY(int, large, n, -1, 1);
    unsigned low = 0;
    int high = n;
#pragma acc kernels copyin(x[0:n]) copy(small[0:n + 2], large[0:n + 2])
    for (int i = 0; i < n; i++) {
        int value = x[i];
        if (value < 30) {
            small[low] = value;
            low = low + 1;
        } else {
            large[--high] = value;
        }
    }
    printf("%u %d\n", low, high);
    free(x);
    FINISH(small, n);
    FINISH(large, n);
}

static void pointers(int n)
{
    ARRAY(double, x, n, -5, 11);
    ARRAY(double, out, n, 99, 1);
    double *to = out;
#pragma acc kernels copyin(x[0:n + 1]) copy(out[0:n + 2])
    for (const double *from = x; from < x + n; from++)
        if (*from != 0)
            *to++ = *from;
    printf("%ld\n", (long)(to - out));
    free(x);
    FINISH(out, n);
}

typedef struct {
    int x, y;
} Point;

static void records(int n)
{
    ARRAY(int, x, n, 0, 5);
    ARRAY(int, flat, 2 * n, -1, 1);
    Point *list = calloc((size_t)n + 1, sizeof *list);
    size_t pairs = 0;
    int points = 0;
#pragma acc kernels copyin(x[0:n]) copy(flat[0:2 * n + 2], list[0:n + 1])
    {
        for (int i = 0; i < n; i++)
            if (x[i] == 1) {
                flat[2 * pairs] = i;
                flat[2 * pairs + 1] = -i;
                pairs++;
            }
        for (int y = 0; y < n / 9; y++)
            for (int column = 0; column < 9; column++)
                if (x[y * 9 + column] > 2) {
                    int at = points++;
                    list[at].x = column;
                    list[at].y = y;
                }
    }
    printf("%zu %d\n", pairs, points);
    for (int i = 0; i < points; i++)
        x[i] = list[i].x + 9 * list[i].y;
    free(list);
    FINISH(x, n);
    FINISH(flat, 2 * n);
}

static void several_each(int n)
{
    int rows = n / 8, side = n / 200;
    ARRAY(int, x, n, 0, 3);
    ARRAY(int, owner, 2 * n, -1, 1);
    ARRAY(int, start, n, -1, 1);
    ARRAY(int, column, n, -1, 1);
    int copies = 0, entries = 0, packed = 0;
#pragma acc kernels copyin(x[0:n]) copy(owner[0:2 * n + 2], start[0:n], column[0:n + 2])
    {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < x[i]; j++)
                owner[copies++] = i;
        for (int row = 0; row < rows; row++) {
            start[row] = entries;
            for (int j = 0; j < 8; j++)
                if (x[8 * row + j])
                    column[entries++] = j;
        }
        for (int i = 0; i < side; i++)
            for (int j = 0; j <= i; j++)
                if (x[i * side + j] < 2)
                    owner[packed++] += j;
    }
    printf("%d %d %d\n", copies, entries, packed);
    free(x);
    FINISH(owner, 2 * n);
    FINISH(start, n);
    FINISH(column, n);
}

/* From `left` = 1 on, the loop overtakes itself, and must run in order. */
static void in_place(int n, int left)
{
    ARRAY(int, ids, n, 0, 1000);
    ARRAY(float, values, n, -2, 7);
    Point *cloud = calloc((size_t)n + 2, sizeof *cloud);
    int last = left - 1;
    for (int i = 0; i < n; i++)
        cloud[i] = (Point){i % 3, i};
#pragma acc kernels copy(ids[0:n + 2], values[0:n + 2], cloud[0:n + 2])
    {
        for (int i = 0; i < n; i++)
            if (values[i] >= 0) {
                ids[left] = ids[i];
                cloud[left].x = cloud[i].x;
                cloud[left].y = cloud[i].y;
                left++;
            }
        for (int i = 0; i < n; i++)
            if (values[i] != 0)
                values[++last] = values[i] + 1;
    }
    printf("%d %d\n", left, last);
    for (int i = 0; i < n; i++)
        ids[i] += cloud[i].x + 3 * cloud[i].y;
    free(cloud);
    FINISH(ids, n);
    FINISH(values, n);
}

typedef struct {
    int capacity, length;
} List;

static void counted_in_memory(int n, int *found)
{
    ARRAY(int, x, n, 0, 4);
    ARRAY(int, out, n, -1, 1);
    ARRAY(int, items, n, -1, 1);
    List list = {n, 0};
    *found = 0;
#pragma acc kernels copyin(x[0:n]) copy(out[0:n + 2], found[0:1], list, items[0:n + 2])
    {
        for (int i = 0; i < n; i++)
            if (x[i] == 0)
                out[(*found)++] = i;
        for (int i = 0; i < n; i++)
            if (x[i] != 0)
                items[list.length++] = i;
    }
    printf("%d %d\n", *found, list.length);
    free(x);
    FINISH(out, n);
    FINISH(items, n);
}

/* With few rows the host runs the outer loop, and each row is a scan. */
static void rows_of_any_length(int rows, int length)
{
    int n = rows * length, total = 0;
    ARRAY(int, x, n, 0, 3);
    ARRAY(int, out, n, -1, 1);
#pragma acc kernels copyin(x[0 : n]) copy(out[0 : n + 2])
    for (int row = 0; row < rows; row++) {
        const int *own = x + row * length;
        for (int j = 0; j < length; j++)
            if (own[j])
                out[total++] = row + j;
    }
    printf("%d\n", total);
    free(x);
    FINISH(out, n);
}

int main(void)
{
    FOR_EACH_SIZE(n)
    {
        plain(n);
        skipping(n);
        partition(n);
        pointers(n);
        records(n);
        several_each(n);
        in_place(n, 0);
        in_place(n, 1);
        counted_in_memory(n, &(int){0});
    }
    rows_of_any_length(3, 7000);
    rows_of_any_length(700, 30);
}
