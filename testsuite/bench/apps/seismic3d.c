/* Sound in rock of varying density: pressure and velocity on a staggered grid, to fourth order, with a sponge
 * along each axis, a source and a geophone. All of it lies in one struct. */
/* test: arguments 44
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-4 */
#include "../bench.h"

#include <math.h>

enum { STEPS = 12, HALO = 2 };

typedef struct {
    int nx, ny, nz;
    float *pressure, *vx, *vy, *vz, *stiffness, *buoyancy, *sponge, *trace;
} Model;

static inline float derivative(const float *f, size_t at, size_t stride)
{
    return 1.125f * (f[at + stride] - f[at]) - (f[at + 2 * stride] - f[at - stride]) / 24;
}

static void update_velocity(const Model *m)
{
    size_t row = (size_t)m->nx, plane = row * m->ny;
#pragma acc parallel loop collapse(3) default(present)
    for (int k = HALO; k < m->nz - HALO; k++)
        for (int j = HALO; j < m->ny - HALO; j++)
            for (int i = HALO; i < m->nx - HALO; i++) {
                size_t c = k * plane + j * row + i;
                const float *b = m->buoyancy;
                m->vx[c] -= 0.5f * (b[c] + b[c + 1]) * derivative(m->pressure, c, 1);
                m->vy[c] -= 0.5f * (b[c] + b[c + row]) * derivative(m->pressure, c, row);
                m->vz[c] -= 0.5f * (b[c] + b[c + plane]) * derivative(m->pressure, c, plane);
            }
}

static void update_pressure(const Model *m)
{
    size_t row = (size_t)m->nx, plane = row * m->ny;
#pragma acc parallel loop collapse(3) default(present)
    for (int k = HALO; k < m->nz - HALO; k++)
        for (int j = HALO; j < m->ny - HALO; j++)
            for (int i = HALO; i < m->nx - HALO; i++) {
                size_t c = k * plane + j * row + i;
                float divergence = derivative(m->vx, c - 1, 1) + derivative(m->vy, c - row, row) +
                                   derivative(m->vz, c - plane, plane);
                m->pressure[c] = m->sponge[i] * m->sponge[j] * m->sponge[k] *
                                 (m->pressure[c] - m->stiffness[c] * divergence);
            }
}

static void shoot_and_listen(const Model *m, int step)
{
    size_t centre = ((size_t)m->nz / 2 * m->ny + m->ny / 2) * m->nx + m->nx / 2;
    float wavelet = expf(-0.1f * (float)((step - 5) * (step - 5)));
#pragma acc serial default(present)
    {
        m->pressure[centre] += wavelet;
        m->trace[step] = m->pressure[centre + 3];
    }
}

static float *new_array(size_t count, double least, double range)
{
    float *array = malloc(count * sizeof *array);
    for (size_t c = 0; c < count; c++)
        array[c] = (float)(least + range * bench_input(c));
    return array;
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 448);
    size_t cells = (size_t)n * n * n;
    Model model = {n,
                   n,
                   n,
                   new_array(cells, 0, 1),
                   new_array(cells, 0, 0.1),
                   new_array(cells, 0.1, -0.1),
                   new_array(cells, 0, 0.2),
                   new_array(cells, 0.2, 0.1),
                   new_array(cells, 0.3, -0.1),
                   new_array(n, 0.998, 0.002),
                   new_array(STEPS, 0, 0)};
    Model *m = &model;
    double ms[BENCH_RUNS], check = 0;
#pragma acc data copyin(m[0:1], m->stiffness[0:cells], m->buoyancy[0:cells], m->sponge[0:n])                 \
                                   copyin(m->vx[0:cells], m->vy[0:cells], m->vz[0:cells]) copy(m->pressure[0:cells], m->trace[0:STEPS])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
        for (int step = 0; step < STEPS; step++) {
            update_velocity(m);
            update_pressure(m);
            shoot_and_listen(m, step);
        }
        ms[r] = bench_now() - start;
    }
    for (size_t c = 0; c < cells; c++)
        check += m->pressure[c] * m->pressure[c] * bench_input(c + 3);
    bench_report("seismic3d", ms, check + m->trace[STEPS - 1]);
    free(m->pressure), free(m->vx), free(m->vy), free(m->vz);
    free(m->stiffness), free(m->buoyancy), free(m->sponge), free(m->trace);
}
