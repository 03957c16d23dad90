/* Kernels in constructors, atexit functions and destructors, also those of a file without directives. */
/* test: sources parts/plain_handlers.c */
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };
static int a[N];
static int weight;
#pragma acc declare create(weight)

void step(const char *when);
void step(const char *when)
{
    int sum = 0;
#pragma acc parallel loop present(a) reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += a[i] += weight * i;
    printf("%s: ", when);
#pragma acc serial
    printf("%d\n", sum);
}

static void registered_by_constructor(void)
{
    step("atexit from a constructor");
}

static void registered_by_main(void)
{
    step("atexit from main");
}

__attribute__((constructor(300))) static void first(void)
{
    atexit(registered_by_constructor);
    weight = 3;
#pragma acc update device(weight)
#pragma acc enter data copyin(a)
    step("constructor");
}

__attribute__((destructor(101))) static void last(void)
{
    step("last destructor");
#pragma acc exit data copyout(a)
    printf("%d\n", a[N - 1]);
}

int main(void)
{
    atexit(registered_by_main);
    step("main");
}
