/* printf, puts and putchar in device code: the whole format language, their results, and their order. */
/* test: tolerance 0 */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum Colour { RED = -1, GREEN = 7 };

static void conversions(void)
{
    struct {
        int small : 3;
        unsigned wide : 31;
    } bits = {-2, 5};
#pragma acc serial copyin(bits)
    {
        const char unended[3] = {'a', 'b', 'c'};
        const wchar_t wide[] = {'w', 'i', 'd', 'e', 0};
        printf("%hhd %hhu %hd %hu %d %u %ld %lu\n", 200, -1, 40000, -1, INT_MIN, -1, LONG_MIN, ULONG_MAX);
        printf("%lld %llx %jd %ju %zd %zx %td %to\n", -1LL, -2LL, INTMAX_MIN, UINTMAX_MAX, (ptrdiff_t)-3,
               SIZE_MAX, PTRDIFF_MAX, (ptrdiff_t)8);
        printf("[%-6d] [%+d] [% d] [%06d] [%#o] [%#X] [%.0d] [%8.5i] [%-+ #08.3d]\n", 1, 2, 3, -4, 8, 255, 0,
               6, 7);
        printf("[%*d] [%*d] [%.*f] [%.*f] [%-*.*s] [%.f]\n", 5, 1, -5, 2, 2, 0.125, -1, 0.5, 6, 2, "xyz",
               2.5);
        printf("%f %F %e %E %g %G %a %A %lf\n", 0.1F, -HUGE_VAL, DBL_MIN, DBL_MAX, 1e-5, 1e20, 0.3, -0.0,
               1.0);
        printf("%.60f %#g %#.0f %f\n", 0.1, 1.0, 3.0, DBL_MAX);
        printf("%.3s|%.2s|%.*s|%5s|%s|%c%3c|%%|100%%\n", unended, unended, 1, unended, "", "%d", 'x',
               'y' + 256);
        printf("%ls %.2ls %lc %p %p\n", wide, wide, (wint_t)'c', (void *)0x1234, (char *)NULL);
        printf("%2$s %1$d %3$*1$.*4$f %2$s\n", 9, "two", 1.25, 1);
        printf("%d %d %u %d %d %d\n", RED, bits.small, bits.wide, (_Bool)5, (signed char)-3, (short)-4);
        const char *format = "more arguments than conversions\n";
        printf(format, 1, 2.0);
        printf("%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d "
               "%d %d "
               "%d\n",
               1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
               27, 28, 29, 30, 31, 32, 33, 34);
    }
}

static void results(void)
{
    int got[9];
    signed char tiny[2] = {9, 9};
    long large = -1;
#pragma acc serial copyout(got) copy(tiny, large)
    {
        got[0] = printf("%g %.2f\n", 1e-3, 9.999);
        got[1] = printf("%s", "");
        got[2] = printf("ab%ncd%300d%hhn%ln!\n", &got[3], 1, tiny, &large);
        got[4] = puts("line") >= 0;
        got[5] = putchar('\n' + 256);
        got[6] = ({ printf("in an expression\n"); });
        got[7] = (printf("first\n"), printf("second\n"));
        got[8] = printf("no result\n") ? printf("%5s\n", "a") : 0;
    }
    for (int i = 0; i < 9; i++)
        printf("%d ", got[i]);
    printf("%d %d %ld\n", tiny[0], tiny[1], large);

    long total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < 5000; i++)
        total += (i + 1L) * printf("%*s", i % 5, "");
    printf("| %ld\n", total);
}

/* The analyses must see that `%n` stores. */
static void counts_decide(void)
{
    int ends[8] = {0}, length = 1;
#pragma acc kernels copy(ends, length)
    {
        printf("%%n five%n\n", &length);
        for (int i = 0; i < length; i++)
            ends[i] += length;
    }
#pragma acc serial copy(ends)
    for (int i = 0; i < 8; i++) {
        int column = 0;
        printf(i % 2 ? "%*s%n" : "%*s|%n", i, "", &column);
        ends[i] += column;
    }
    printf("%d %d %d\n", ends[0], ends[6], ends[7]);
}

#pragma acc routine seq
static void print_with(char letter, int value)
{
    char format[] = "<%4?>\n";
    format[3] = letter;
    printf(format, value);
    format[0] = 0; /* what was printed does not change */
}

static void made_formats(void)
{
#pragma acc serial
    for (const char *letter = "doxc"; *letter; letter++)
        print_with(*letter, 65);
}

/* Longer than the ring that it passes through. */
static void long_string(void)
{
    enum { LENGTH = 600000 };
    char *text = calloc(LENGTH + 1, 1);
    for (int i = 0; i < LENGTH; i++)
        text[i] = (char)(i % 1000 == 999 ? '\n' : 'a' + i % 23);
    int written = 0;
#pragma acc serial copyin(text[0 : LENGTH + 1]) copy(written)
    written = printf("%s", text);
    printf("%d\n", written);
    free(text);
}

static void order(void)
{
    for (int step = 0; step < 3; step++) {
        printf("host %d, ", step);
#pragma acc serial
        printf("device %d, ", step);
#pragma acc serial
        putchar('a' + step);
        puts(" and host");
    }
    for (int queue = 1; queue <= 2; queue++) {
#pragma acc serial async(queue)
        for (int i = 0; i < 9000; i++)
            printf("%d %d\n", queue, i);
#pragma acc wait(queue)
        puts("waited");
    }
}

int main(void)
{
    conversions();
    results();
    counts_decide();
    made_formats();
    long_string();
    order();
}
