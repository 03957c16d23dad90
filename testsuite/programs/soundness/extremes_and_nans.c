/* Each spelling of a maximum or a minimum does its own thing with a NaN, in every schedule that combines. */
/* test: also --disable=all
 * test: report recognised reduction(max:m)
 * test: report recognised reduction(min:m)
 * test: report recognised reduction(max:*worst)
 * test: report stencil: 2D
 * test: report share loop k and reduce m
 * test: no-report stays serial: 'm'
 * test: no-report needs the 'm' */
#include <float.h>
#include <math.h>
#include <stdio.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum { SIDE = 40, N = SIDE * SIDE };
static double x[N];

static void show(double value)
{
    if (isfinite(value))
        printf(" %g", value);
    else
        printf(" %s", isnan(value) ? "none" : value > 0 ? "top" : "bottom");
}

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

#define RECOGNISED(name, update)                                                                             \
    static void name(double m, int n)                                                                        \
    {                                                                                                        \
        _Pragma("acc kernels copyin(x)") for (int i = 0; i < n; i++) update;                                 \
        show(m);                                                                                             \
    }

RECOGNISED(by_fmax, m = fmax(m, x[i]))
RECOGNISED(by_fmin, m = fmin(x[i], m))
RECOGNISED(by_if, if (x[i] > m) m = x[i])
RECOGNISED(by_macro_reversed, m = MIN(x[i], m))
RECOGNISED(minding_nans, if (x[i] > m || isnan(x[i])) m = x[i])
RECOGNISED(skipping_nans, if (x[i] <= m || m != m) m = x[i])
/* These lose a NaN again at the next number, so they are tried only where none follows. */
RECOGNISED(by_macro, m = MAX(m, x[i]))
RECOGNISED(by_negation, if (!(x[i] >= m)) m = x[i])
RECOGNISED(by_function, m = larger(m, x[i]))
RECOGNISED(by_two_macros, m = MAX(MAX(m, 0.5 * x[i]), x[i]))

static void in_a_stencil(double m)
{
    static double next[N];
#pragma acc parallel loop reduction(max:m)
    for (int i = 1; i < SIDE; i++)
        for (int j = 1; j < SIDE; j++) {
            next[i * SIDE + j] = x[i * SIDE + j] + x[i * SIDE + j - 1] + x[(i - 1) * SIDE + j];
            m = MAX(m, fabs(next[i * SIDE + j]));
        }
    show(m);
}

static void in_rows(double start, int n)
{
    double most[3], least[3];
#pragma acc parallel loop
    for (int i = 0; i < 3; i++) {
        double m = start;
        for (int k = i; k < n; k++)
            m = MAX(m, x[k]);
        most[i] = m;
    }
#pragma acc parallel loop
    for (int i = 0; i < 3; i++) {
        least[i] = start;
        for (int k = i; k < n; k++)
            least[i] = fmin(least[i], x[k]);
    }
    show(most[1]);
    show(least[1]);
}

static void in_memory(double start, int n)
{
    double pair[2] = {start, start}, alone = start, *worst = &alone;
    struct {
        double value;
        int index;
    } both = {start, 0};
#pragma acc parallel loop reduction(max:pair, both)
    for (int i = 0; i < n; i++) {
        pair[i % 2] = MAX(pair[i % 2], x[i]);
        both.value = MAX(both.value, x[i]);
        both.index = MAX(both.index, i);
    }
#pragma acc kernels copy(worst[0:1])
    for (int i = 0; i < n; i++)
        *worst = MAX(*worst, x[i]);
    show(pair[1]);
    show(both.value + both.index);
    show(alone);
}

/* The compiler cannot see what this does. */
#pragma acc routine seq
static void raise_to(double *m, double value)
{
    if (!(*m >= value))
        *m = value;
}

static void through_a_routine(double m, int n)
{
#pragma acc parallel loop reduction(max:m)
    for (int i = 0; i < n; i++)
        raise_to(&m, x[i]);
    show(m);
}

static void in_order(double start, int n)
{
    double last[3];
#pragma acc parallel loop
    for (int i = 0; i < 3; i++) {
        double own = start;
#pragma acc loop seq
        for (int k = i; k < n; k++)
            own = MAX(own, x[k]);
        last[i] = own;
    }
    show(last[1]);
}

static void anywhere(double start, int n)
{
    by_fmax(start, n);
    by_fmin(start, n);
    by_if(start, n);
    by_macro_reversed(start, n);
    minding_nans(start, n);
    skipping_nans(start, n);
    in_order(start, n);
}

static void at_the_end(double start, int n)
{
    by_macro(start, n);
    by_negation(start, n);
    by_function(start, n);
    by_two_macros(start, n);
    in_a_stencil(start);
    in_rows(start, n);
    if (!isnan(start)) {
        in_memory(start, n);
        through_a_routine(start, n);
    }
}

int main(void)
{
    enum { NUMBERS, LAST_IS_NAN, ALL_ARE_NAN, SOME_ARE_NAN, ALL_ARE_LOWEST, KINDS };
    const double starts[] = {0, NAN, -DBL_MAX, -INFINITY};
    for (int kind = NUMBERS; kind < KINDS; kind++) {
        for (int i = 0; i < N; i++) {
            int is_nan = kind == ALL_ARE_NAN || (kind == LAST_IS_NAN && i == N - 1) ||
                         (kind == SOME_ARE_NAN && i % 97 == 50);
            x[i] = is_nan ? NAN : kind == ALL_ARE_LOWEST ? -INFINITY : (i * 37 % 1009) - 300;
        }
        for (int s = 0; s < 4; s++)
            for (int n = kind == NUMBERS ? 0 : N; n <= N; n += N) {
                anywhere(starts[s], n);
                if (kind != SOME_ARE_NAN && !(kind == ALL_ARE_LOWEST && isnan(starts[s])))
                    at_the_end(starts[s], n);
                printf("\n");
            }
    }
}
