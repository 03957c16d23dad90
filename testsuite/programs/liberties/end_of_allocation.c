/* A pointer that its function has set to the end of an allocation or array starts no other array, whatever
 * the kernel's subscripts are.
 * test: also --disable=all
 * test: stderr heap_end points just past heap[0:n], and is taken to be the end of that
 * test: stderr array_end points just past array, and is taken to be the end of that */
#include <stdio.h>
#include <stdlib.h>

enum { N = 16 };
static int array[N], order[N], out[N];

static void from_the_end(int n, int few, int shift)
{
    int *heap = malloc(n * sizeof *heap), *heap_end = heap + n, *array_end = &array[N];
    for (int i = 0; i < n; i++) {
        array[i] = 3 * (heap[i] = 100 + i);
        order[i] = i * 5 % few;
    }
#pragma acc data copyin(heap[0 : n], array, order) copy(out)
    for (int t = 0; t < 3; t++) {
        int heap = t, array = 2 * t;
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            out[i] += (heap_end - few)[order[i]] * heap + array_end[order[i] - few] * array;
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
            const int *tail = array_end - order[i];
            for (int j = 0; j < order[i]; j++)
                out[i] += tail[j] + heap_end[order[j] + shift];
        }
    }
    free(heap);
}

int main(void)
{
    from_the_end(N, 4, -6);
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
}
