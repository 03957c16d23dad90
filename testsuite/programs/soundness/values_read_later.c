/* What a loop leaves in a scalar or a work array is read later, where that is easy to miss. */
/* test: self-checking */
/* test: report each iteration gets its own 'unread' */
#include <assert.h>

enum { N = 100 };
static double a[N];

static void fill(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i % 13;
}

/* ---- By a caller that has set the variable itself */

static double last, hidden_last;
static int where, counter;

static void leave_last(void)
{
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        last = a[i] + 1;
        a[i] = last;
    }
}

static void leave_hidden_last(void)
{
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        hidden_last = a[i] + 1;
        a[i] = hidden_last;
    }
}

static void find(void)
{
#pragma acc kernels
    for (int i = 0; i < N; i++)
        if (a[i] == 12)
            where = i;
}

static void find_by_a_call(void)
{
    find();
}

static void count(void)
{
#pragma acc kernels
    for (counter = 0; counter < N; counter++)
        a[counter] += 1;
}

static void read_in_caller(void (*step)(void))
{
    fill();
    where = -1;
    find_by_a_call();
    assert(where == 90);
    last = -1;
    leave_last();
    assert(last == a[N - 1]);
    hidden_last = -1;
    step();
    assert(hidden_last == a[N - 1]);
    counter = 0;
    count();
    assert(counter == N);
}

/* ---- By a loop around it, to which the array is private too */

static void read_in_outer_loop(void)
{
    double work[2];
    double unread[2];
    for (int t = 0; t < 3; t++) {
#pragma acc kernels
        for (int i = 0; i < N; i++) {
            work[0] = a[i] + t;
            work[1] = 2 * work[0];
            a[i] = work[1];
        }
        assert(work[1] == a[N - 1]);
#pragma acc kernels
        for (int i = 0; i < N; i++) {
            unread[0] = a[i];
            unread[1] = unread[0] + 1;
            a[i] = unread[1];
        }
    }
}

/* ---- From the device's copy, after the host has assigned its own */

static void read_from_device(void)
{
    double copied = 0;
    double fetched = 0;
#pragma acc enter data copyin(fetched)
#pragma acc data copy(copied)
    {
#pragma acc kernels
        for (int i = 0; i < N; i++) {
            copied = a[i] + 1;
            fetched = 2 * copied;
            a[i] = fetched;
        }
        copied = fetched = -1;
    }
#pragma acc exit data copyout(fetched)
    assert(2 * copied == a[N - 1]);
    assert(fetched == a[N - 1]);
}

int main(void)
{
    read_in_caller(leave_hidden_last);
    read_in_outer_loop();
    read_from_device();
}
