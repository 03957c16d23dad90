/* A routine and its caller must mean the same copy of a constant table where their addresses meet. */
#include <stdio.h>

enum { N = 12 };
static const int masses[4] = {1, 4, 7, 9};
static const int edges[3] = {2, 5, 8};
static const int levels[3] = {3, 6, 9};

#pragma acc routine seq
static int species_of(const int *mass)
{
    return (int)(mass - masses);
}

#pragma acc routine seq
static const int *edge_above(int value)
{
    const int *edge = edges;
    while (edge < edges + 2 && *edge < value)
        edge++;
    return edge;
}

#pragma acc routine seq
static void find_level(int value, const int **level)
{
    *level = &levels[value % 3];
}

static const struct material {
    int density;
} vacuum = {1};

#pragma acc routine seq
static int is_vacuum(const struct material *material)
{
    return material == &vacuum;
}

int main(void)
{
    int species[N], bins[N], found[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        species[i] = species_of(&masses[i % 4]);
#pragma acc parallel loop copyin(edges)
    for (int i = 0; i < N; i++)
        bins[i] = (int)(edge_above(i) - edges);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        const int *level = NULL;
        find_level(i, &level);
        found[i] = (level == &levels[1]) + 2 * is_vacuum(i % 2 ? &vacuum : NULL);
    }
    for (int i = 0; i < N; i++)
        printf("%d %d %d\n", species[i], bins[i], found[i]);
    return 0;
}
