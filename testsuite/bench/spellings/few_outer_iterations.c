/* Softened attraction within neighbouring cells. Only the thousand cells are marked parallel; -DPLAIN marks
 * the particles too. */
/* test: arguments 2
 * test: also -DPLAIN
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "../bench.h"

#include <math.h>

enum { PER_CELL = 128, REACH = 8 };

typedef struct {
    double x, y, z, mass;
} Particle;

int main(int argc, char **argv)
{
    int cells = bench_size(argc, argv, 1000), n = cells * PER_CELL;
    Particle *p = malloc(n * sizeof *p);
    double *pull = calloc(n, sizeof *pull), ms[BENCH_RUNS], check = 0;
    for (int i = 0; i < n; i++)
        p[i] = (Particle){bench_input(i), bench_input(i + n), bench_input(i + 2 * n), bench_input(i + 3 * n)};
#pragma acc data copyin(p[0:n]) copy(pull[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#ifdef PLAIN
#pragma acc parallel loop collapse(2)
        for (int cell = 0; cell < cells; cell++)
            for (int i = 0; i < PER_CELL; i++) {
#pragma acc loop seq
                for (int step = -REACH; step <= REACH; step++) {
#else
#pragma acc parallel loop
        for (int cell = 0; cell < cells; cell++)
#pragma acc loop seq
            for (int step = -REACH; step <= REACH; step++) {
#pragma acc loop seq
                for (int i = 0; i < PER_CELL; i++) {
#endif
                    const Particle *mine = &p[cell * PER_CELL];
                    const Particle *other = &p[(cell + step + REACH * cells) % cells * PER_CELL];
#pragma acc loop seq
                    for (int j = 0; j < PER_CELL; j++) {
                        double dx = mine[i].x - other[j].x, dy = mine[i].y - other[j].y,
                               dz = mine[i].z - other[j].z;
                        pull[cell * PER_CELL + i] += other[j].mass / sqrt(dx * dx + dy * dy + dz * dz + 0.01);
                    }
                }
            }
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += pull[i] * bench_input(i + 3);
    bench_report("few_outer_iterations", ms, check);
    free(p);
    free(pull);
}
