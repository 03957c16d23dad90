/* Copying a struct does not copy what its members point to, so the kernel follows a host pointer. */
/* test: fails uncopied_member.c:16: parallel loop in main */
#include <stdlib.h>

typedef struct {
    int count;
    double *values;
} Vector;

int main(void)
{
    Vector vectors[2] = {{500, calloc(500, sizeof(double))}, {500, calloc(500, sizeof(double))}};

    /* The subscript keeps the compiler from reading the member once on the host, where it would see the
     * mistake before the launch. */
#pragma acc parallel loop copy(vectors)
    for (int i = 0; i < 1000; i++)
        vectors[i % 2].values[i / 2] = i;
    free(vectors[0].values);
    free(vectors[1].values);
    return 0;
}
