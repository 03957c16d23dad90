/* Expressions whose type or value differs in C++, and conversions that C++ does not make. */
/* test: tolerance 1e-13 */
#include "parts/both_sides.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum colour { RED, GREEN = 4, BLUE };
enum wide { SMALL = 1, LARGE = 1L << 40 };
struct empty {
};
struct after_empty {
    struct empty first;
    char second;
};
struct fields {
    unsigned long wide : 40;
    unsigned narrow : 3;
    long tiny : 5;
    _Bool flag : 1;
    enum colour colour : 3;
};
struct outer {
    struct inner {
        enum { NESTED = 7 } kind;
    } inner;
    const int fixed;
    volatile struct inner watched;
    union {
        int outer;
        unsigned char bytes[4];
    };
    int rest[];
};

#pragma acc routine seq
static int twice(int x)
{
    return 2 * x;
}

#pragma acc routine seq
static int without_return(int *out)
{
    *out = 3;
}

#pragma acc routine seq
static double old_style(c, f, p)
char c;
float f;
int *p;
{
    return c + f + *p;
}

#pragma acc routine seq
static int sum_of_three(const int a[static restrict 3])
{
    return a[0] + a[1] + a[2];
}

#pragma acc routine seq
static void sizes(Record *record, int one)
{
    char ch = 'a';
    int array[5];
    int T = 1;
    SEE(sizeof 'a' + 10 * sizeof(one < 2) + 100 * sizeof !one + 1000 * sizeof(one ? ch : ch));
    SEE(sizeof((void)0, array) + 100 * sizeof(__typeof__('a')));
    SEE(sizeof(struct empty) + 10 * offsetof(struct after_empty, second) + 100 * sizeof(struct after_empty));
    SEE(sizeof(struct { char bytes[3]; }) + 10 * sizeof(void) + 100 * sizeof(long double));
    SEE(offsetof(struct outer, rest[one]) + 100 * _Alignof(double));
    {
        struct T {
            char bytes[9];
        };
        SEE(sizeof(T) + 100 * sizeof(struct T));
    }
    SEE(_Generic(ch + ch, int : 1, default : 2) +
        __builtin_choose_expr(__builtin_types_compatible_p(int, long), 10, 20));
    __auto_type deduced = one < 2;
    register int in_register = 0;
    _Alignas(64) char aligned = 0;
    _Static_assert(sizeof deduced == sizeof(int), "a comparison is an int");
    SEE(deduced + in_register + (size_t)&aligned % 64);
}

#pragma acc routine seq
static void integers(Record *record, int one)
{
    enum colour e = RED;
    SEE(e - 1 < 0);
    SEE(RED - 1 < 0);
    e++, e |= 4, e = e + one;
    SEE(e);
    SEE(SMALL - 2 + LARGE);
    SEE(one ? GREEN : NESTED);

    struct fields s = {0xffffffffff, 7, -3, 1, BLUE};
    SEE(s.wide + one);
    SEE(-s.wide + (s.wide << 8));
    SEE(s.narrow - 8 < 0);
    SEE((s.narrow = 1) - 2 < 0);
    SEE((one ? s.narrow : s.narrow) - 2 < 0);
    SEE(s.tiny + 0U);
    SEE(s.flag-- + 10 * s.colour);

    bool flags[2] = {false, true};
    int i = 0;
    SEE(flags[i++]++);
    SEE(flags[1]--);
    SEE(--flags[1] + 10 * flags[0] + 100 * i);
}

#pragma acc routine seq
static void pointers(Record *record, int one)
{
    int numbers[3] = {1, 2, 3};
    void *untyped = numbers;
    int *typed = untyped;
    int *none = NULL;
    SEE(*typed + (none == NULL) + !none + sum_of_three(untyped));
    untyped += sizeof(int);
    untyped++;
    SEE(*(int *)(untyped - 1) + (untyped - (void *)numbers));
    char *word = one ? "yes" : "no";
    SEE(*word + *&"abc"[one] + L"w\x1234"[one] + u"ab"[0]);

    int(*unsized)[] = &numbers;
    SEE((*unsized)[2]);
    SEE((typed ?: none) == numbers);
    SEE((int)(size_t)(char *)(size_t)one);

    volatile struct inner watched = {NESTED};
    struct outer whole = {.fixed = 2, .outer = 0x0102};
    struct outer uninitialised;
    uninitialised.inner = watched;
    whole.watched = uninitialised.inner;
    struct outer copy = whole;
    SEE(copy.watched.kind + copy.fixed + copy.bytes[0]);

    without_return(typed);
    SEE(old_style(one + 64, 0.5, typed));
    one ? (void)0 : twice(1);
}

#pragma acc routine seq
static void arithmetic(Record *record, int one)
{
    float f = 2.0F * (float)one;
    SEE(sqrt(f));      // NOLINT(performance-type-promotion-in-math-fn)
    SEE(pow(f, 0.3F)); // NOLINT(performance-type-promotion-in-math-fn)
    SEE(sqrtf(f + 2) + sqrt(one) + fabs(-one * 1.0) + fmax(one, f));
    SEE(abs((int)(-3.5 * one)) + labs(-one));
    SEE(DBL_EPSILON * one);
    SEE(FLT_MAX + DBL_MIN);
    SEE(__builtin_sqrt(f) + __builtin_fabsf(-f));
}

static void probe(Record *record, int one)
{
    sizes(record, one);
    integers(record, one);
    pointers(record, one);
    arithmetic(record, one);
}

int main(int argc, char **argv)
{
    (void)argv;
    run_on_both_sides(argc);
    int (*unprototyped)() = twice;
    return unprototyped(4) != 8;
}
