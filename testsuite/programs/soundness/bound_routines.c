/* The device runs the routine that `bind` names, so the host's version proves nothing about a loop. */
/* test: needs device */
/* test: self-checking */
#include <assert.h>

enum { ROWS = 6, ROW = 40, N = ROWS * ROW };
static int in[N], out[N], expected[N], ticks;
#pragma acc declare create(ticks)

#pragma acc routine seq
static int mix_on_device(int total, int value)
{
    return (total * 3 + value) % 1001;
}

#pragma acc routine seq bind(mix_on_device)
static int mix(int total, int value)
{
    return total + value;
}

#pragma acc routine seq
static int place_on_device(int i)
{
    return i / 2;
}

#pragma acc routine seq bind(place_on_device)
static int place(int i)
{
    return i;
}

#pragma acc routine seq
static void tick_on_device(int *target)
{
    *target = ticks++;
}

#pragma acc routine seq bind(tick_on_device)
static void tick(int *target)
{
    *target = -1;
}

#pragma acc routine seq
static int peek_on_device(const int *value)
{
    return *value;
}

#pragma acc routine seq bind(peek_on_device)
static int peek(const int *value)
{
    (void)value;
    return 0;
}

#pragma acc routine seq
static void fold_row(int *row)
{
    for (int i = 0; i < ROW; i++)
        row[place(i)] = row[place(i)] * 3 + i;
}

static void compare_and_clear(void)
{
    for (int i = 0; i < N; i++) {
        assert(out[i] == expected[i]);
        out[i] = expected[i] = 0;
    }
}

static void is_no_sum(void)
{
    int total = 0, serial = 0;
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        total = mix(total, in[i]);
        out[i] = total;
    }
    for (int i = 0; i < N; i++)
        expected[i] = serial = mix_on_device(serial, in[i]);
    compare_and_clear();
}

static void subscripts_meet(void)
{
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++)
        fold_row(out + row * ROW);
    for (int i = 0; i < N; i++)
        expected[i / ROW * ROW + i % ROW / 2] = expected[i / ROW * ROW + i % ROW / 2] * 3 + i % ROW;
    compare_and_clear();
}

static void changes_a_global(void)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        tick(&out[i]);
    for (int i = 0; i < N; i++)
        expected[i] = i;
    compare_and_clear();
}

static void reads_its_argument(void)
{
    int last = 0;
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        out[i] = peek(&last);
        last = i + 1;
    }
    for (int i = 0; i < N; i++)
        expected[i] = i;
    compare_and_clear();
}

/* The implicit copy covers what the device's version reads. */
static void follows_a_pointer(const int *values)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] = peek(values + i);
    for (int i = 0; i < N; i++)
        expected[i] = values[i];
    compare_and_clear();
}

static void host_keeps_its_own(void)
{
#pragma acc parallel loop if (in[0] < 0)
    for (int i = 0; i < N; i++)
        out[i] = mix(i, 1);
    for (int i = 0; i < N; i++)
        expected[i] = place(i) + 1;
    compare_and_clear();
}

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = i * 7 % 11;
    is_no_sum();
    subscripts_meet();
    changes_a_global();
    reads_its_argument();
    follows_a_pointer(in);
    host_keeps_its_own();
    return 0;
}
