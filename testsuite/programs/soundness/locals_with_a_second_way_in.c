/* A variable is not an iteration's own if a routine's atomic, a pointer or the loop's header reaches it. */
/* test: report grid: element along x */
/* test: also --disable=all */
#include <stdio.h>

enum { N = 100 };

typedef struct {
    int length;
    double weight;
} Run;

static Run runs[N];
static double out[4][N];

static void show_and_clear(const char *name)
{
    double total = 0;
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < N; i++) {
            total += out[row][i];
            out[row][i] = 0;
        }
    printf("%s: %g\n", name, total);
}

#pragma acc routine seq
static int take(int *counter)
{
    int place;
#pragma acc atomic capture
    place = (*counter)++;
    return place;
}

static void routine_counts_atomically(void)
{
    int next = 0;
#pragma acc parallel loop copy(next)
    for (int i = 0; i < N; i++)
        if (i % 2)
            out[0][take(&next)] = i;
    show_and_clear("shared counter");
#pragma acc parallel loop gang
    for (int row = 0; row < 4; row++) {
        int count = 0;
#pragma acc loop vector
        for (int i = 0; i < N; i++)
            if (i % 2)
                out[row][take(&count)] = i;
    }
    show_and_clear("row's counter");
}

static void pointer_leads_to_a_struct(void)
{
#pragma acc parallel loop
    for (int k = 0; k < N; k++) {
        Run current = {0, 0};
        const Run *view = &current;
        double sum = 0;
        for (int i = 0; i < N; i++) {
            current = runs[i];
            sum += view->weight;
        }
        out[0][k] = sum;
    }
    show_and_clear("struct behind a pointer");
}

static void header_reads_a_struct(void)
{
#pragma acc parallel loop
    for (int k = 0; k < N; k++) {
        Run current = {1, 0};
        double sum = 0;
        for (int i = k; i < N; i += current.length) {
            current = runs[i];
            sum += current.weight;
        }
        out[0][k] = sum;
    }
    show_and_clear("struct in a header");
}

static void header_declares_memory(void)
{
#pragma acc kernels
    for (int t = 0, *now = &t; t < 5; t++)
        for (int i = 0; i < N; i++)
            out[0][i] += *now * i;
    show_and_clear("address in a header");
#pragma acc kernels
    for (Run clock = {0, 0}; clock.length < 5; clock.length++, clock.weight += 0.5)
#pragma acc loop independent
        for (int i = 0; i < N; i++)
            out[0][i] += clock.weight * i;
    show_and_clear("struct of a header");
}

#pragma acc routine seq
static void mirror(int i, int *place)
{
    *place = N - 1 - i;
}

static void routine_moves_a_reduction(void)
{
    double *sums = out[0];
    int place = 0;
#pragma acc parallel loop gang copy(sums[0:N])
    for (int i = 0; i < N; i++) {
        mirror(i, &place);
#pragma acc loop vector reduction(+ : sums[place:1])
        for (int j = 0; j < N; j++)
            sums[place] += runs[j].weight + i;
    }
    show_and_clear("moving reduction");
}

static void host_compares_a_member(void)
{
    struct {
        double *data;
    } vector = {out[0]};
    const double *middle = out[0] + 5;
#pragma acc kernels copyin(vector) copy(vector.data[0:N])
    for (int t = 0; t < 8; t++)
        if (&vector.data[t] == middle)
#pragma acc loop independent
            for (int i = 0; i < N; i++)
                vector.data[i] += t;
    show_and_clear("compared member");
}

static void counter_has_no_clause(void)
{
    int taken = 0;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[0][take(&taken)] = i;
    printf("taken: %d\n", taken);
    show_and_clear("counter without a clause");
}

#pragma acc routine seq
static double half_of(const double *value)
{
    return *value / 2;
}

static void header_only_lends_an_address(void)
{
#pragma acc kernels
    for (double time = 0; time < 1; time += 0.25)
#pragma acc loop independent
        for (int element = 0; element < N; element++)
            out[0][element] += half_of(&time);
    show_and_clear("lent address");
}

static void host_compares_a_device_pointer(void)
{
    double *host = out[0];
#pragma acc data copy(host[0:N])
    {
        double *device = host;
#pragma acc host_data use_device(host)
        device = host + 5;
#pragma acc kernels deviceptr(device)
        {
            long offset = device - host;
#pragma acc loop independent
            for (int i = 0; i < N; i++)
                host[i] = (double)offset;
        }
    }
    show_and_clear("device pointer");
}

int main(void)
{
    for (int i = 0; i < N; i++)
        runs[i] = (Run){1 + i % 3, i};
    routine_counts_atomically();
    pointer_leads_to_a_struct();
    header_reads_a_struct();
    header_declares_memory();
    routine_moves_a_reduction();
    host_compares_a_member();
    counter_has_no_clause();
    header_only_lends_an_address();
    host_compares_a_device_pointer();
}
