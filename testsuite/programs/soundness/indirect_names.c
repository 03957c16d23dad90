/* Scalars and members that a region reaches in two ways. */
/* test: sources parts/changes_declared.c */
/* test: also --disable=all */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };
static double a[N];

static void show(const char *title, double value)
{
    double sum = 0;
    for (int i = 0; i < N; i++) {
        sum += a[i] * (i % 7 + 1);
        a[i] = i % 13 + 1;
    }
    printf("%s %f %f\n", title, sum, value);
}

static void reduced_in_one_loop(void)
{
    double s = 7;
    double *p = &s;
#pragma acc kernels
    for (int t = 0; t < 3; t++) {
        *p = t;
#pragma acc loop independent reduction(+:s)
        for (int i = 0; i < N; i++)
            s += a[i];
        for (int i = 0; i < N; i++)
            a[i] /= *p;
        *p += 1;
        a[0] = s;
    }
    show("reduced", s);
}

static void private_in_one_loop(void)
{
    double s = 7;
    double *p = &s;
#pragma acc kernels
    {
#pragma acc loop independent private(s)
        for (int i = 0; i < N; i++) {
            s = 2 * a[i];
            a[i] = s;
        }
        *p = 1;
        for (int i = 0; i < N; i++) {
            *p += 1;
            a[i] += s;
        }
    }
    show("private", s);
}

double largest;

static void reduced_global(double *values)
{
#pragma acc kernels copy(values[0:N])
#pragma acc loop independent reduction(max:largest)
    for (int i = 0; i < N; i++) {
        values[i] *= 2;
        largest = fmax(largest, values[i]);
    }
    show("global", largest);
}

static void kept_by_library(void)
{
    static double s = 1;
    pthread_key_t key;
    pthread_key_create(&key, NULL);
    pthread_setspecific(key, &s);
    double *p = pthread_getspecific(key);
#pragma acc kernels
    for (int i = 0; i < N; i++) {
        *p += 1;
        a[i] = s;
    }
    show("library", s);
}

double level = 1;
#pragma acc declare copyin(level)
#pragma acc routine seq
void raise_level(void);

static void changed_in_another_file(void)
{
#pragma acc serial
    for (int i = 0; i < N; i++) {
        raise_level();
        a[i] += level;
    }
    show("declared", 0);
}

static void part_of_complex_member(void)
{
    struct {
        double _Complex z;
    } state = {1};
    __typeof__(state) *p = &state;
#pragma acc serial copy(p[0:1])
    for (int i = 0; i < N; i++) {
        __real__ p->z += 1;
        a[i] = __real__ p->z;
    }
    show("complex", __real__ state.z);
}

struct Vector {
    double x, y, z;
};

static void stepped_members(void)
{
    struct Vector v = {1, 2, 3};
    struct Vector in_parts = {4, 5, 6};
#pragma acc data copyin(in_parts.x)
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        a[i] *= (&v.x)[i % 3] + in_parts.x;
    show("stepped", 0);
}

struct Pair {
    double first, second;
};

static void struct_over_array(void)
{
    void *memory = malloc(N * sizeof(double));
    double *values = memory;
    const struct Pair *pair = memory;
    for (int i = 0; i < N; i++)
        values[i] = i;
#pragma acc kernels copy(values[0:N])
    for (int i = 0; i < N; i++)
        values[i] += pair->second;
    show("overlaid", values[N - 1]);
    free(memory);
}

int main(void)
{
    show("start", 0);
    reduced_in_one_loop();
    private_in_one_loop();
    reduced_global(a);
    kept_by_library();
    changed_in_another_file();
    part_of_complex_member();
    stepped_members();
    struct_over_array();
}
