/* An ensemble of Lorenz systems under Runge-Kutta 4: compute-bound, through a device routine. */
/* test: arguments 300
 * test: ignore ms=[0-9.]*
 * test: tolerance 1e-9 */
#include "bench.h"

enum { STEPS = 500 };

typedef struct {
    double x, y, z;
} State;

#pragma acc routine seq
static State slope(State s)
{
    return (State){10 * (s.y - s.x), s.x * (28 - s.z) - s.y, s.x * s.y - 8.0 / 3 * s.z};
}

#pragma acc routine seq
static State advance(State s, double h, State d)
{
    return (State){s.x + h * d.x, s.y + h * d.y, s.z + h * d.z};
}

int main(int argc, char **argv)
{
    int n = bench_size(argc, argv, 1 << 22);
    State *state = malloc(n * sizeof *state);
    double ms[BENCH_RUNS], check = 0, h = 1e-4;
    for (int i = 0; i < n; i++)
        state[i] = (State){1 + bench_input(i), 1, 1};
#pragma acc data copy(state[0:n])
    for (int r = 0; r < BENCH_RUNS; r++) {
        double start = bench_now();
#pragma acc parallel loop
        for (int i = 0; i < n; i++) {
            State s = state[i];
#pragma acc loop seq
            for (int step = 0; step < STEPS; step++) {
                State k1 = slope(s), k2 = slope(advance(s, h / 2, k1));
                State k3 = slope(advance(s, h / 2, k2)), k4 = slope(advance(s, h, k3));
                s = advance(advance(advance(advance(s, h / 6, k1), h / 3, k2), h / 3, k3), h / 6, k4);
            }
            state[i] = s;
        }
        ms[r] = bench_now() - start;
    }
    for (int i = 0; i < n; i++)
        check += state[i].z * bench_input(i + 3);
    bench_report("lorenz", ms, check);
}
