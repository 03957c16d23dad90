/* What keeps one kernel out of a chain. */
/* test: flags --disable=vectorise */
enum { N = 512 };
float u[N][N], v[N][N], table[N];
int places[N];

#define SWEEP                                                                                                \
    _Pragma("acc parallel loop collapse(2)") for (int y = 1; y < N - 1; y++) for (int x = 1; x < N - 1; x++)
#define LOOP(...)                                                                                            \
    _Pragma("acc data copy(u, v, table, places)") for (int t = 0; t < steps; t++)                            \
    {                                                                                                        \
        __VA_ARGS__;                                                                                         \
        SWEEP u[y][x] += v[y][x];                                                                            \
    }

void scatter(int steps)
{
    LOOP(SWEEP v[y][places[x]] = u[y][x])
}

void subscript_from_a_field(int steps)
{
    LOOP(SWEEP v[y][x] = table[(int)u[y][x]])
}

void loop_of_unknown_length(int steps)
{
    LOOP(SWEEP for (v[y][x] = u[y][x]; v[y][x] > 1;) v[y][x] /= 2)
}

void other_than_numbers(int steps, _Complex float *z)
{
    LOOP(SWEEP v[y][x] = __real__(z[0] * z[1]))
}

void atomics(int steps)
{
    LOOP(SWEEP { _Pragma("acc atomic") table[x] += u[y][x]; })
}

void gangs_of_its_own(int steps)
{
    LOOP(_Pragma("acc parallel num_gangs(4)") { _Pragma("acc atomic") table[0] += 1; })
}

void small_with_unknown_subscripts(int steps)
{
    LOOP(_Pragma("acc serial") u[places[0]][0] = 1)
}

float small_with_a_result(int steps)
{
    float sum = 0;
    LOOP(_Pragma("acc parallel loop reduction(+:sum)") for (int x = 0; x < N; x++) sum += u[0][x])
    return sum;
}

float no_cells(int steps)
{
    float sum = 0;
    LOOP(_Pragma("acc parallel loop collapse(2) reduction(+:sum)") for (int y = 0; y < N;
                                                                        y++) for (int x = 0; x < N; x++)
             sum += table[x] * y)
    return sum;
}

void serial_with_cases(int steps)
{
    LOOP(_Pragma("acc parallel loop") for (int y = 0; y < N; y++)
             _Pragma("acc loop seq") for (int x = 0; x < N; x++) v[y][x] = u[y][(x + 1) % N])
}

void one_periodic_loop(int steps)
{
    LOOP(_Pragma("acc parallel loop") for (int i = 0; i < N * N; i++)((float *)v)[i] =
             ((float *)u)[(i + 1) % (N * N)])
}

#define TIMES_8(e) (e + e + e + e + e + e + e + e)

void large_body(int steps)
{
    LOOP(SWEEP for (int k = 0; k < 20; k++) v[y][x] *= TIMES_8(TIMES_8(u[y][x] * u[y][x - 1])))
}

#include "parts/many.h"

void large_arguments(int steps, MANY(PARAMETER, a) MANY(PARAMETER, b) int last)
{
    LOOP(SWEEP v[y][x] = MANY(TERM, a) MANY(TERM, b) last)
}

void compares_addresses(int steps, const float *other)
{
    LOOP(SWEEP v[y][x] = &u[y][x] == other)
}

void loads_between_its_loops(int steps)
{
    LOOP(_Pragma("acc parallel loop") for (int y = 1; y < N - 1; y++) {
        float loss = y == 1 ? v[y][1] : 0;
        _Pragma("acc loop") for (int x = 1; x < N - 1; x++) v[y][x] = u[y][x - 1] - loss;
    })
}
