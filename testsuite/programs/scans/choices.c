/* The place of an extreme, among many equals and NaNs. */
/* test: also --disable=scan
 * test: no-report one thread
 * test: report 'most', 'first_most' from the first maximum
 * test: report 'last_least', 'least' from the last minimum
 * test: report 'pivot' from the first maximum
 * test: report 'row', 'nearest', 'column' from the first minimum
 * test: report 'best', 'name' from the first maximum
 * test: report 'last_zero' from the last assignment
 * test: report 'top' is a running value; 'at' from the last assignment
 * test: report 'divisor' is a running value; 'quotient' from the last assignment
 * test: report 'value', 'index' from the first minimum
 * test: report 'gain', 'day' from the first maximum */
#include "parts/data.h"

#include <limits.h>

static void both_ends(int n, float start)
{
    ARRAY(float, x, n, -20, 500);
    float most = start;
    double least = start, sum = 2;
    int first_most = -1;
    long last_least = -1;
    x[0] = x[n / 3] = NAN;
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        if (x[i] > most) {
            most = x[i];
            first_most = i;
        }
        if (least >= x[i])
            last_least = i, least = x[i];
        sum += i % 5;
    }
    printf("%g %d %g %ld %ld\n", most, first_most, least, last_least, (long)sum);
    free(x);
}

static void index_only(int n)
{
    ARRAY(double, a, n, -300, 500);
    int pivot = 0;
#pragma acc kernels copyin(a[0:n + 1])
    for (int i = 1; i < n; i++)
        if (fabs(a[i]) > fabs(a[pivot]))
            pivot = i;
    printf("%d\n", pivot);
    free(a);
}

static void in_a_plane(int n)
{
    int rows = n / 13, row = -1, column = -1, nearest = INT_MAX;
    ARRAY(int, height, n, 0, 1000);
    ARRAY(int, distance, n, 0, 1);
#pragma acc kernels copyin(height[0:n]) copy(distance[0:n])
    for (int y = rows - 1; y >= 0; y--)
        for (int x = 0; x < 13; x++) {
            int d = abs(height[y * 13 + x] - 400);
            distance[y * 13 + x] = d;
            if (d < nearest) {
                row = y;
                nearest = d;
                column = x;
            }
        }
    printf("%d %d %d\n", row, column, nearest);
    free(height);
    FINISH(distance, n);
}

static void among_some(int n)
{
    ARRAY(int, score, n, INT_MIN, 2);
    ARRAY(short, names, n, 0, 30000);
    ARRAY(char, is_in, n, 0, 2);
    int best = INT_MIN, last_zero = -1;
    short name = -1;
#pragma acc kernels copyin(score[0:n], names[0:n], is_in[0:n])
    {
        for (int i = 0; i < n; i++)
            if (is_in[i] && score[i] > best) {
                best = score[i];
                name = names[i];
            }
        for (int i = 0; i < n; i++)
            if (names[i] % 100 == 0)
                last_zero = i;
    }
    printf("%d %d %d\n", best, name, last_zero);
    free(score);
    free(names);
    free(is_in);
}

static void of_a_running_sum(int n)
{
    ARRAY(int, change, n, -5, 11);
    long balance = 0, gain = 0;
    int day = -1;
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        balance += change[i];
        if (balance > gain) {
            gain = balance;
            day = i;
        }
    }
    printf("%ld %ld %d\n", balance, gain, day);
    free(change);
}

typedef struct {
    double value;
    long index;
} Place;

static void other_spellings(int n, Place *result)
{
    ARRAY(int, x, n, 0, 3000);
    int top = 0, at = -1, divisor = 0, quotient = 0;
    *result = (Place){1e9, -1};
#pragma acc kernels copyin(x[0:n]) copy(result[0:1])
    {
        for (int i = 0; i < n; i++) {
            at = x[i] > top ? i : at;
            top = x[i] > top ? x[i] : top;
        }
        /* A thread that started from less would divide by zero. */
        for (int i = 0; i < n; i++)
            if (x[i] > divisor) {
                divisor = x[i];
                quotient = 1000000 / x[i];
            }
        for (int i = 0; i < n; i++)
            if (x[i] < result->value) {
                result->value = x[i];
                result->index = i;
            }
    }
    printf("%d %d %d %d %ld %ld\n", top, at, divisor, quotient, (long)result->value, result->index);
    free(x);
}

int main(void)
{
    FOR_EACH_SIZE(n)
    {
        both_ends(n, 100);
        both_ends(n, -20);
        both_ends(n, 479);
        both_ends(n, NAN);
        index_only(n);
        in_a_plane(n);
        among_some(n);
        of_a_running_sum(n);
        other_spellings(n, &(Place){0});
    }
}
