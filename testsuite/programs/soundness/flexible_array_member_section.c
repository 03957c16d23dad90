/* A struct and its flexible array member are named in one copy clause. */
#include <stdio.h>
#include <stdlib.h>
struct Vector {
    int n;
    double x[];
};
int main(void)
{
    struct Vector *v = calloc(1, sizeof *v + 100 * sizeof(double));
    v->n = 100;
#pragma acc parallel loop copy(v[0:1], v->x[0:100])
    for (int i = 0; i < v->n; i++)
        v->x[i] = i;
    printf("%g\n", v->x[99]);
    free(v);
}
