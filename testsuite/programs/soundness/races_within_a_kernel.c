/* Gangs that have private arrays still see what earlier loops did, and a team has one share of a reduction.
 */
/* test: environment ACC2CUDA_EMULATED_RACES=1
 * test: report its loops pass data through 'staged'
 * test: no-report gets its own 'work'
 * test: no-report its loops pass data through 'work' */
#include <stdio.h>

enum { N = 600, ROW = 70 };
static int a[N], b[N], staged[N], calls;
#pragma acc declare create(staged, calls)

static void print_arrays(void)
{
    unsigned hash = 0;
    for (int i = 0; i < N; i++) {
        hash = hash * 31 + a[i] + 7 * b[i];
        a[i] = i * 37 % 101;
    }
    printf("%u\n", hash);
}

static void through_derived_pointers(void)
{
#pragma acc parallel copy(a, b)
    {
        int *levels[2] = {a, b};
        for (int step = 0; step < 3; step++) {
#pragma acc loop
            for (int i = 1; i < N - 1; i++)
                levels[1 - step % 2][i] = levels[step % 2][i - 1] + levels[step % 2][i + 1];
        }
    }
    print_arrays();
    int *old = a, *next = b;
#pragma acc parallel copy(old[0 : N], next[0 : N])
    {
        int weights[2] = {old[1], old[2]};
        for (int step = 0; step < 3; step++) {
#pragma acc loop
            for (int i = 1; i < N - 1; i++)
                next[i] = weights[0] * old[i - 1] - weights[1] * old[i + 1];
            int *swapped = old;
            old = next;
            next = swapped;
        }
    }
    print_arrays();
}

static void stage(int i, int value)
{
    staged[i] = value;
}

static int unstage(int i)
{
    return staged[i];
}

static void count_call(void)
{
    calls++;
}

static void through_globals_of_routines(void)
{
#pragma acc parallel
    {
        int weights[2] = {a[1], a[2]};
#pragma acc loop
        for (int i = 0; i < N; i++)
            stage(i, a[i] * weights[i % 2]);
#pragma acc loop
        for (int i = 0; i < N; i++)
            b[i] = unstage(N - 1 - i);
    }
    print_arrays();
#pragma acc parallel
    {
        int weights[2] = {a[1], a[2]};
        count_call();
#pragma acc loop
        for (int i = 0; i < N; i++)
            b[i] = weights[i % 2];
    }
#pragma acc update self(calls)
    printf("%d\n", calls);
}

static void through_private_data(void)
{
#pragma acc parallel
    {
        int doubled[N];
#pragma acc loop
        for (int i = 0; i < N; i++)
            doubled[i] = ++a[i] * 2;
        int ends = doubled[0] + doubled[N - 1];
#pragma acc loop
        for (int i = 0; i < N; i++)
            b[i] = ends;
    }
    print_arrays();
#pragma acc parallel
    {
        struct {
            int sum, count;
        } total = {0, 0};
#pragma acc loop gang reduction(+ : total)
        for (int i = 0; i < N; i++) {
            total.sum += a[i];
            total.count++;
        }
        int mean = total.sum / total.count;
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            b[i] = mean;
    }
    print_arrays();
}

static void put(int *values, int at, int value)
{
    values[at] = value;
}

static void through_a_routine_and_a_pointer(void)
{
#pragma acc parallel
    {
        int doubled[N], *end = doubled + N;
#pragma acc loop
        for (int i = 0; i < N; i++)
            put(doubled, i, ++a[i] * 2);
        int ends = end[-1] + end[-N];
#pragma acc loop
        for (int i = 0; i < N; i++)
            b[i] = ends;
    }
    print_arrays();
}

static void prints_once(void)
{
#pragma acc parallel
    {
        int weights[2] = {a[1], a[2]};
        printf("%d\n", weights[1]);
#pragma acc loop
        for (int i = 0; i < N; i++)
            b[i] = weights[i % 2];
    }
}

static void work_array_passes_nothing(void)
{
#pragma acc parallel
    {
        /* Its last element outlives the iterations, so the array is the gang's and the region stays whole. */
        int work[3];
        work[2] = 5;
#pragma acc loop gang
        for (int i = 0; i < N; i++) {
            work[0] = work[1] = i;
            a[i] += work[a[i] % 2] + work[2];
        }
#pragma acc loop gang
        for (int i = 0; i < N; i++) {
            work[0] = work[1] = -i;
            b[i] += work[b[i] & 1];
        }
    }
    print_arrays();
}

#pragma acc routine gang
static void add_last(int *values)
{
    int last = values[N - 1];
#pragma acc loop gang
    for (int i = 0; i < N; i++)
        values[i] += last;
}

#pragma acc routine vector
static void add_row(int *sums, int count, const int *row)
{
#pragma acc loop vector
    for (int j = 0; j < ROW; j++) {
#pragma acc atomic update
        sums[j % count] += row[j];
    }
}

static void shares_reach_routines(void)
{
    int sum = 0, pair[2] = {0, 0};
#pragma acc parallel loop gang reduction(+ : sum)
    for (int i = 0; i < ROW; i++) {
        if (i % 3 == 0)
            continue;
        add_row(&sum, 1, a + i);
    }
#pragma acc parallel num_gangs(1) reduction(+ : sum)
    add_row(&sum, 1, a);
#pragma acc parallel loop gang
    for (int gang = 0; gang < 3; gang++) {
        int own = 0;
#pragma acc loop worker reduction(+ : own)
        for (int i = 0; i < ROW; i++)
            add_row(&own, 1, a + i + gang);
        b[gang] = own;
    }
#pragma acc parallel reduction(+ : pair)
    {
        int row[ROW];
#pragma acc loop gang reduction(+ : pair)
        for (int i = 0; i < ROW; i++) {
            for (int j = 0; j < ROW; j++)
                row[j] = a[i + j];
            add_row(pair, 2, row);
        }
    }
    printf("%d %d %d\n", sum, pair[0], pair[1]);
    print_arrays();
}

int main(void)
{
    print_arrays();
    through_derived_pointers();
    through_globals_of_routines();
    through_private_data();
    through_a_routine_and_a_pointer();
    prints_once();
    work_array_passes_nothing();
#pragma acc parallel
    add_last(a);
    shares_reach_routines();
    return 0;
}
