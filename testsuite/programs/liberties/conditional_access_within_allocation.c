/* Where the function has allocated the array, an implicit copy that the data decides stays within it. It
 * would else meet its neighbours, which are present here.
 * test: also --disable=all
 * test: also --check
 * test: report at most from_malloc[0:100000], within its allocation
 * test: report at most from_calloc[-1:100000], within its allocation
 * test: report at most from_array[0:100000], within its allocation
 * test: report at most outside[100000:100000], within its allocation
 * test: report at most size_changed[0:100000], unless
 * test: report at most size_changed_later[0:100000], unless
 * test: report at most replaced[0:100000], unless */
#include <stdio.h>
#include <stdlib.h>

enum { N = 100000 };
static char keep[N];

static void beside_present_data(int n)
{
    int *before = calloc(n, sizeof *before), *from_malloc = malloc(n * sizeof *from_malloc), *from_calloc;
    from_calloc = calloc(n, sizeof *from_calloc);
    int *outside = calloc(n, sizeof *outside), *after = calloc(n, sizeof *after);
    int array[50] = {0}, *from_array = array;
#pragma acc data copy(before[0 : n], after[0 : n], keep)
    for (int t = 0; t < 2; t++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
            if (keep[i])
                from_malloc[i] = from_array[i] = from_calloc[i - 1] += i;
            if (keep[i] > 1)
                outside[N + i] = 1;
        }
    }
    printf("%d %d %d %d %d\n", from_malloc[n - 1], from_calloc[0], from_calloc[n - 2], array[n - 1],
           outside[0]);
    free(before), free(from_malloc), free(from_calloc), free(outside), free(after);
}

static void near_misses(int n)
{
    int first = n, second = n;
    int *size_changed = calloc(first, sizeof(int)), *size_changed_later = calloc(second, sizeof(int));
    int *replaced = calloc(1, sizeof(int));
    first = 1;
    if (n > 1) {
        free(replaced);
        replaced = calloc(n, sizeof(int));
    }
    for (int t = 0; t < 2; t++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            if (keep[i])
                replaced[i] += size_changed[i] += size_changed_later[i] += first;
        second = 1;
    }
    printf("%d %d %d\n", size_changed[n - 1], size_changed_later[n - 1], replaced[n - 1]);
    free(size_changed), free(size_changed_later), free(replaced);
}

int main(void)
{
    keep[1] = keep[49] = 1;
    beside_present_data(50);
    near_misses(50);
}
