/* What the body of a stage may hold. */
/* test: tolerance 1e-11
 * test: environment ACC_TIME=1 ACC2CUDA_FUSION=always
 * test: no-report not fused
 * test: no-stderr not fused
 * test: stderr in by_material was fused
 * test: stderr in through_routines was fused */
#include "parts/fields.h"

enum { NY = 40, NX = 150, CELLS = NY * NX, STEPS = 9 };

#define SWEEP                                                                                                \
    _Pragma("acc parallel loop collapse(2)") for (int y = 1; y < ny - 1; y++) for (int x = 1; x < nx - 1; x++)

static void by_material(int ny, int nx)
{
    double *u = new_grid(CELLS), *flow = new_grid(CELLS);
    static signed char material[CELLS];
    FILL(material, CELLS, -2, 9);
#pragma acc data copy(u[0:CELLS], flow[0:CELLS]) copyin(material)
    for (int t = 0; t < STEPS; t++) {
        SWEEP
        {
            int c = y * nx + x;
            switch (material[c]) {
            case 0:
                continue;
            case -1:
            case 2: {
                double across = u[c + 1] - u[c - 1];
                flow[c] = across;
                break;
            }
            default:
            case 1:
                flow[c] = u[c + nx] - u[c];
                break;
            case 3 ... 4:
                flow[c] *= 0.5;
            }
            flow[c] += 0.01;
        }
        SWEEP u[y * nx + x] += 0.1 * (flow[y * nx + x - 1] - flow[(y + 1) * nx + x]);
    }
    show_and_free("u", u, CELLS), show_and_free("flow", flow, CELLS);
}

typedef struct {
    double mass, momentum;
} State;

#pragma acc routine seq
static double upwind(const State *behind, const State *ahead)
{
    if (behind->momentum + ahead->momentum > 1)
        return behind->mass;
    switch (ahead->mass > 0.5) {
    case 0:
        return 0;
    default:
        return ahead->mass;
    }
}

#pragma acc routine seq
static void relax(double *values, int count, double towards)
{
    for (int i = 0; i < count; i++)
        values[i] += 0.25 * (towards - values[i]);
}

static void through_routines(int ny, int nx)
{
    State *q = (State *)new_grid(2 * CELLS);
    double *faces = new_grid(2 * CELLS);
#pragma acc data copy(q[0:CELLS], faces[0:2 * CELLS])
    for (int t = 0; t < STEPS; t++) {
        SWEEP
        {
            int c = y * nx + x;
            faces[2 * c] = upwind(&q[c], q + c + 1);
            faces[2 * c + 1] = upwind(&q[c], q + c + nx);
            relax(&faces[2 * c], 2, q[c - 1].momentum);
        }
        SWEEP
        {
            int c = y * nx + x;
            State state = q[c];
            state.mass -=
                0.1 * (faces[2 * c] - faces[2 * c - 2] + faces[2 * c + 1] - faces[2 * (c - nx) + 1]);
            q[c] = state;
        }
    }
    show_and_free("q", (double *)q, 2 * CELLS), show_and_free("faces", faces, 2 * CELLS);
}

int main(void)
{
    by_material(given(NY), given(NX));
    through_routines(given(NY), given(NX));
    return 0;
}
