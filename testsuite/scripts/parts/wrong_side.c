/* Makes the mistake that its argument names, or with "none", no mistake. */
#include <openacc.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64 };

static int global[N];

static void fill(int *const *targets, int count)
{
#pragma acc parallel loop copyin(targets[0:2])
    for (int i = 0; i < count; i++)
        targets[i % 2][i] = i;
}

int main(int argc, char **argv)
{
    const char *mistake = argv[argc - 1];
    int stack[N];
    int *heap = malloc(sizeof stack);
    int *device = acc_malloc(sizeof stack);
    int *targets[2] = {device, device};
    if (strcmp(mistake, "heap") == 0)
        targets[1] = heap;
    if (strcmp(mistake, "stack") == 0)
        targets[1] = stack;
    if (strcmp(mistake, "global") == 0)
        targets[1] = global;
    if (strcmp(mistake, "misaligned") == 0)
        targets[0] = (int *)((char *)device + 1);
    fill(targets, strcmp(mistake, "overrun") == 0 ? N + 1 : N);
    acc_memcpy_from_device(heap, device, sizeof stack);
    int last = strcmp(mistake, "host") == 0 ? device[N - 1] : heap[N - 1];
    free(heap);
    acc_free(device);
    return last != N - 1;
}
