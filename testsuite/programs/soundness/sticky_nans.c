/* `m = m > x ? m : x` forgets a NaN at the next number. In parallel the NaN stays, wherever it was, so the
 * result is NaN whenever the serial loop's is. */
/* test: self-checking
 * test: also --disable=all
 * test: report recognised reduction(max:m)
 * test: report recognised reduction(min:m) */
#include <assert.h>
#include <math.h>

enum { N = 3000 };
static double x[N];

#define LOOP(name, directive, update)                                                                        \
    static double name(double m, int n)                                                                      \
    {                                                                                                        \
        _Pragma(directive) for (int i = 0; i < n; i++) update;                                               \
        return m;                                                                                            \
    }

LOOP(most_by_clause, "acc parallel loop reduction(max:m)", m = m > x[i] ? m : x[i])
LOOP(least_by_clause, "acc parallel loop reduction(min:m)", m = m < x[i] ? m : x[i])
LOOP(most_recognised, "acc kernels", m = m > x[i] ? m : x[i])
LOOP(least_recognised, "acc kernels", m = m < x[i] ? m : x[i])

int main(void)
{
    double (*const loops[])(double, int) = {most_by_clause, least_by_clause, most_recognised,
                                            least_recognised};
    const int places[] = {0, 1, 1234, N - 2, N - 1};
    for (int i = 0; i < N; i++)
        x[i] = i * 7 % N;
    for (int k = 0; k < 4; k++) {
        assert(loops[k](NAN, N) == (k % 2 ? 0 : N - 1));
        assert(isnan(loops[k](NAN, 0)));
        for (int p = 0; p < 5; p++) {
            double number = x[places[p]];
            x[places[p]] = NAN;
            assert(isnan(loops[k](5, N)) && isnan(loops[k](NAN, N)) && isnan(loops[k](5, places[p] + 1)));
            x[places[p]] = number;
        }
    }
}
