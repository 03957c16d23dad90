/* Scalars and members that a region also reaches by another way: a local pointer, a routine, a view of bytes,
 * a union or a function that kept the address. Beside each kind stands one that must stay a plain value. */
/* test: report the members of 'plain' are read once */
/* test: report the members of 'lent' are read once */
/* test: report 'weights' is small and only read */
/* test: no-report the members of 'viewed' */
/* test: also --disable=all */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100 };
static double y[N];

static void show(const char *name)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += y[i] * (i + 1);
    printf("%s %.1f\n", name, sum);
    memset(y, 0, sizeof y);
}

static void local_changed_in_one_iteration(void)
{
#pragma acc kernels
    {
        int k = 1;
        int *p = &k;
        for (int i = 0; i < N; i++) {
            if (i == 40)
                *p = 3;
            y[i] = k;
        }
    }
    show(__func__);
}

static void local_read_through_pointer(void)
{
#pragma acc kernels
    {
        double t = 0, sum = 0;
        const double *last = &t, *running = &sum;
        for (int i = 0; i < N; i++) {
            t = 2 * i;
            y[i] = *last;
        }
        for (int i = 0; i < N; i++) {
            sum += i;
            y[i] += *running;
        }
    }
    show(__func__);
}

static void bound_changed_through_pointer(void)
{
#pragma acc kernels
    {
        int n = N;
        int *left = &n;
        for (int i = 0; i < n; i++) {
            if (i == 10)
                *left = 20;
            y[i] = 1;
        }
    }
    show(__func__);
}

static void outer_scalar_behind_inner_pointer(void)
{
    double level = 1;
#pragma acc kernels
    {
        double *p = &level;
        for (int t = 0; t < 3; t++) {
            *p *= 2;
            for (int i = 0; i < N; i++)
                y[i] += level;
        }
    }
    y[0] += level;
    show(__func__);
}

static int *remembered;
static void remember(int *address)
{
    int *copy = address;
    remembered = copy;
}

static void address_kept_by_a_function(void)
{
    int last = -1;
    remember(&last);
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        last = 3 * i;
        y[i] = last;
    }
    y[0] = *remembered;
    show(__func__);
}

static double gain = 2;
static const double *const gain_at_file_scope = &gain;

static void address_taken_at_file_scope(void)
{
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        gain = i;
        y[i] = gain;
    }
    y[0] = *gain_at_file_scope;
    show(__func__);
}

static void scalar_as_bytes(void)
{
    uint32_t word = 1;
    unsigned char *bytes = (unsigned char *)&word;
#pragma acc kernels copy(word)
    for (int i = 0; i < N; i++) {
        bytes[1] = (unsigned char)i;
        y[i] = word;
    }
    show(__func__);
}

int dial = 1;
#pragma acc declare copyin(dial)
#pragma acc routine seq
static int read_dial(void)
{
    return dial;
}

static void turn(int *knob)
{
#pragma acc kernels present(knob[0:1])
    for (int i = 0; i < N; i++) {
        if (i == 50)
            *knob = 7;
        y[i] = read_dial();
    }
    show(__func__);
}

struct Vector {
    double x, y, z;
};

static void member_through_its_neighbour(void)
{
    struct Vector v = {1, 2, 3};
    double *parts = &v.x;
#pragma acc kernels copy(v)
    {
        parts[0] = 5;
        for (int i = 0; i < N; i++)
            y[i] = v.x * i;
    }
    show(__func__);
}

struct Viewed {
    double scale;
};

static void member_through_void_pointer(void)
{
    struct Viewed viewed = {1};
    void *raw = &viewed;
#pragma acc kernels copy(viewed)
    {
        *(double *)raw = 4;
        for (int i = 0; i < N; i++)
            y[i] = viewed.scale * i;
    }
    show(__func__);
}

struct Inner {
    int n;
};
struct Outer {
    struct Inner inner;
};

static void member_in_assigned_container(void)
{
    struct Outer outers[2] = {{{1}}, {{9}}};
    const struct Inner *inner = &outers[0].inner;
#pragma acc kernels copy(outers)
    {
        outers[0] = outers[1];
        for (int i = 0; i < N; i++)
            y[i] = inner->n * i;
    }
    show(__func__);
}

struct Plain {
    double scale;
    int n;
};

static void set_up(struct Plain *plain)
{
    *plain = (struct Plain){2, N};
}

static void values_that_nothing_reaches(const struct Plain *plain, double *out)
{
    struct Plain lent;
    double weights[4] = {1, 2, 3, 4};
    set_up(&lent);
#pragma acc parallel loop copyout(out[0:N])
    for (int i = 0; i < plain->n; i++)
        out[i] = plain->scale * lent.scale * weights[i % 4];
    show(__func__);
}

static void outer_pointer_behind_inner_pointer(void)
{
    double *half = y;
#pragma acc kernels copy(y)
    {
        double **current = &half;
        for (int i = 0; i < N / 2; i++)
            half[i] = i;
        *current = y + N / 2;
        for (int i = 0; i < N / 2; i++)
            half[i] = -i;
    }
    show(__func__);
}

static void array_behind_moving_pointer(void)
{
    double *next = y;
#pragma acc kernels copy(y)
    for (int i = 0; i < N - 1; i++) {
        next++;
        *next = y[i] + 2;
    }
    show(__func__);
}

int main(void)
{
    local_changed_in_one_iteration();
    local_read_through_pointer();
    bound_changed_through_pointer();
    outer_scalar_behind_inner_pointer();
    outer_pointer_behind_inner_pointer();
    array_behind_moving_pointer();
    address_kept_by_a_function();
    address_taken_at_file_scope();
    scalar_as_bytes();
    turn(&dial);
    member_through_its_neighbour();
    member_through_void_pointer();
    member_in_assigned_container();
    values_that_nothing_reaches(&(struct Plain){3, N}, y);
}
