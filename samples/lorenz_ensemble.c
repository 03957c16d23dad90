/* An ensemble of Lorenz systems by fourth-order Runge-Kutta, one system to a thread. The same routines run on
 * the host, which checks a few members. */
#include <math.h>
#include <stdio.h>

enum { MEMBERS = 2000, STEPS = 200 };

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

#pragma acc routine seq
static State trajectory(int member)
{
    const double h = 0.005;
    State s = {1 + 1e-3 * member, 1, 1};
    for (int step = 0; step < STEPS; step++) {
        State k1 = slope(s), k2 = slope(advance(s, h / 2, k1));
        State k3 = slope(advance(s, h / 2, k2)), k4 = slope(advance(s, h, k3));
        s = advance(advance(advance(advance(s, h / 6, k1), h / 3, k2), h / 3, k3), h / 6, k4);
    }
    return s;
}

int main(void)
{
    static State end[MEMBERS];
    double height = 0;
#pragma acc parallel loop copyout(end) reduction(+:height)
    for (int member = 0; member < MEMBERS; member++) {
        end[member] = trajectory(member);
        height += end[member].z;
    }

    int wrong = 0;
    for (int member = 0; member < MEMBERS; member += 37)
        wrong += !(fabs(end[member].z - trajectory(member).z) < 1e-9);
    printf("lorenz_ensemble: mean z %.6f, %d wrong\n", height / MEMBERS, wrong);
    return wrong != 0;
}
