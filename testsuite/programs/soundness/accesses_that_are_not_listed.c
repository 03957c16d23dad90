/* Code before an inner loop may be repeated by each thread, or put off until the loop is done. Neither is
 * right when the two share memory through a routine, a library call, a pointer's own value or a local's
 * initialiser. */
/* test: report for each plain, neighbouring threads share loop j and reduce sum */
/* test: report grid: j along x, repeated along y */
/* test: also --disable=all */
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 40, COLUMNS = 64 };

static int cells[ROWS][COLUMNS], given[ROWS], factors[ROWS], sums[ROWS];
static int *places[ROWS * COLUMNS];

static int shared[ROWS][COLUMNS], calls[ROWS];
#pragma acc declare create(shared, calls)

static void show_and_reset(const char *name)
{
    long digest = 0;
    for (int i = 0; i < ROWS; i++) {
        digest += (long)sums[i] * (i + 1);
        given[i] = i % 7 + 1;
        factors[i] = 100;
        sums[i] = 0;
        for (int j = 0; j < COLUMNS; j++) {
            digest += cells[i][j] + (places[i * COLUMNS + j] != NULL);
            cells[i][j] = (i + j) % 5;
            places[i * COLUMNS + j] = NULL;
        }
    }
    printf("%s: %ld\n", name, digest);
}

static void nothing_is_shared(void)
{
#pragma acc parallel loop
    for (int plain = 0; plain < ROWS; plain++) {
        factors[plain] = given[plain];
        int sum = 0;
        for (int j = 0; j < COLUMNS; j++)
            sum += cells[plain][j];
        sums[plain] = sum;
    }
#pragma acc parallel loop
    for (int repeated = 0; repeated < ROWS; repeated++) {
        int first = given[repeated];
#pragma acc loop
        for (int j = 0; j < COLUMNS; j++)
            cells[repeated][j] += first;
    }
    show_and_reset("plain");
}

static void store(int *array, int i, int value)
{
    array[i] = value;
}

#define SUM_AFTER(statement, term)                                                                           \
    _Pragma("acc parallel loop") for (int i = 0; i < ROWS; i++)                                              \
    {                                                                                                        \
        statement;                                                                                           \
        int sum = 0;                                                                                         \
        for (int j = 0; j < COLUMNS; j++)                                                                    \
            sum += (term);                                                                                   \
        sums[i] = sum;                                                                                       \
    }                                                                                                        \
    show_and_reset(#statement)

static void call_stores_what_is_summed(void)
{
    SUM_AFTER(store(factors, i, given[i]), cells[i][j] * factors[i]);
    SUM_AFTER(memcpy(&factors[i], &given[i], sizeof(int)), cells[i][j] * factors[i]);
    SUM_AFTER((void)frexp(given[i], &factors[i]), cells[i][j] * factors[i]);
}

static void pointers_are_the_data(int **from, int **to)
{
#pragma acc data copy(from[0:ROWS * COLUMNS], to[0:ROWS * COLUMNS])
#pragma acc parallel loop
    for (int i = 0; i < ROWS; i++) {
        to[i] = cells[i];
        int sum = 0;
        for (int j = 0; j < COLUMNS; j++)
            sum += from[i] ? cells[i][j] : 0;
        sums[i] = sum;
    }
    show_and_reset("pointer stored, then tested");
#pragma acc parallel loop copy(from[0:ROWS * COLUMNS], to[0:ROWS * COLUMNS])
    for (long i = 0; i < ROWS; i++) {
        const int *old = from[i * COLUMNS];
#pragma acc loop
        for (int j = 0; j < COLUMNS; j++)
            to[i * COLUMNS + j] = old ? NULL : &cells[i][j];
    }
    show_and_reset("pointer loaded, then stored");
}

#pragma acc routine seq
static int first_shared(int i)
{
    return shared[i][0];
}

#pragma acc routine seq
static int count_call(int i)
{
    return ++calls[i];
}

static void routine_names_a_global(void)
{
#pragma acc update device(shared, calls)
#pragma acc parallel loop
    for (int i = 0; i < ROWS; i++) {
        int first = first_shared(i);
#pragma acc loop
        for (int j = 0; j < COLUMNS; j++)
            shared[i][j] += first + 1;
    }
#pragma acc update self(shared)
    memcpy(cells, shared, sizeof cells);
    show_and_reset("global read");
#pragma acc parallel loop
    for (int i = 0; i < ROWS; i++) {
        int count = count_call(i);
#pragma acc loop
        for (int j = 0; j < COLUMNS; j++)
            cells[i][j] = count;
    }
    show_and_reset("global changed");
}

struct Buffer {
    int room[2];
    int *next;
};

static void local_points_to_itself(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
        struct Buffer buffer = {{0, 0}, buffer.room};
        *buffer.next = given[i];
#pragma acc loop vector
        for (int j = 0; j < COLUMNS; j++)
            cells[i][j] = buffer.room[0];
    }
    show_and_reset("local, stored");
#pragma acc parallel loop
    for (int i = 0; i < ROWS; i++) {
        struct Buffer buffer = {{0, 0}, buffer.room};
        *buffer.next = given[i];
        int sum = 0;
        for (int j = 0; j < COLUMNS; j++)
            sum += cells[i][j] * buffer.room[0];
        sums[i] = sum;
    }
    show_and_reset("local, summed");
}

int main(void)
{
    show_and_reset("start");
    nothing_is_shared();
    call_stores_what_is_summed();
    pointers_are_the_data(places, places);
    routine_names_a_global();
    local_points_to_itself();
}
