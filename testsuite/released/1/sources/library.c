/* Complex arithmetic, and the library functions that device code may call. */
/* test: tolerance 1e-12 */
/* test: acc-flags -rdc=false */
#include "parts/both_sides.h"

#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#pragma acc routine seq
static void see_both_parts(Record *record, int line, double complex z)
{
    record_value(record, line, creal(z));
    record_value(record, line, cimag(z));
}
#define SEE_COMPLEX(z) see_both_parts(record, __LINE__, z)

struct __attribute__((packed)) tagged {
    char tag;
    float complex value;
};

#pragma acc routine seq
static void complex_operators(Record *record, int one)
{
    double complex z = 3 * one + 4 * I;
    float complex w = CMPLXF(0.5F, -2);
    SEE_COMPLEX(z * w + z / w - 2 * ~z + -w / 4 + 1 / z);
    SEE_COMPLEX(w *= z);
    SEE_COMPLEX(z /= 2);
    SEE_COMPLEX(z++);
    __imag__ z += one;
    double real = z;
    int whole = 2;
    whole *= z;
    SEE(real + whole + __real__ w + (z == z) + (z != 2.5) + !z + (z && one) + (z ? 1 : 0));
    SEE_COMPLEX(one ? 2 : z);
    double complex list[3] = {1, [2] = 2.0i};
    SEE_COMPLEX(list[0] + list[1] + list[2]);

    struct wave {
        char tag;
        float complex at;
        struct {
            double complex pair[2];
        } inner[2];
        struct {
        } nothing;
        double after;
    } waves[3] = {[1] = {.after = 2}, [2] = {.inner[1].pair[1] = 3, .after = one}};
    waves[0] = (struct wave){.tag = 1, .inner = {{}, {{4}}}, .after = 5 * one};
    for (int i = 0; i < 3; i++)
        SEE_COMPLEX(waves[i].at + 2 * waves[i].inner[0].pair[0] + 3 * waves[i].inner[1].pair[0] +
                    7 * waves[i].inner[1].pair[1] + I * waves[i].after);
    _Complex int gaussian = 3 + 2i;
    SEE_COMPLEX(gaussian * gaussian);

    double complex infinite = CMPLX(INFINITY, INFINITY * one);
    SEE(isinf(creal(infinite * (double complex)one)) + isinf(cimag(2.0 * infinite)) +
        isinf(creal(z / (z - z))));
    SEE(cabs(z / infinite));
}

#pragma acc routine seq
static void complex_functions(Record *record, double complex z)
{
    SEE(cabs(z) + carg(z));
    SEE_COMPLEX(csqrt(z) + cexp(z) + clog(z) + cpow(z, conj(z)) + cproj(z));
    SEE_COMPLEX(csin(z) + 2 * ccos(z) + 3 * ctan(z) + 5 * csinh(z) + 7 * ccosh(z) + 11 * ctanh(z));
    SEE_COMPLEX(casin(z) + 2 * cacos(z) + 3 * catan(z) + 5 * casinh(z) + 7 * cacosh(z) + 11 * catanh(z));
    SEE(roundf(100 * cabsf(cexpf(z))));
}

#pragma acc routine seq
static int add_up(int count, ...)
{
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--)
        total += va_arg(list, int);
    va_end(list);
    return total;
}

#pragma acc routine seq
static void classes(Record *record, int one)
{
    const double values[] = {0.0, -0.0, 1e-310, -2.5, HUGE_VAL * one, -INFINITY, NAN};
    for (int i = 0; i < 7; i++) {
        double x = values[i];
        SEE(!!isnan(x) + 2 * !!isinf(x) + 4 * !!isfinite(x) + 8 * !!isnormal(x) + 16 * !!signbit(x) +
            32 * fpclassify(x));
        SEE(isgreater(x, -1) + 2 * islessequal(x, 0.0F) + 4 * isunordered(x, x) + 8 * islessgreater(x, 0.0));
    }
    for (const char *c = "aZ7 \t!\177f"; *c; c++)
        SEE(!!isalpha(*c) + 2 * !!isdigit(*c) + 4 * !!isspace(*c) + 8 * !!ispunct(*c) +
            16 * !!(isxdigit)(*c) + 32 * !!iscntrl(*c) + 100 * toupper(*c) + 10000 * tolower(*c));
}

#pragma acc routine seq
static void strings(Record *record, int one)
{
    char text[16];
    strncpy(text, "ab", sizeof text);
    strcat(strcpy(text + 2, "cd"), "ef");
    memmove(text + 1, text, 3);
    SEE(strlen(text) + 10 * (strchr(text, 'e') - text) + 100 * !strchr(text, 'z'));
    SEE((strcmp(text, "aabcef") == 0) + 2 * (strncmp(text, "ab", 2) < 0) + 4 * (memcmp(text, "aa", 2) == 0));
    int *block = calloc(4, sizeof *block);
    memcpy(block, &one, sizeof one);
    SEE(block[0] + block[3]);
    free(block);
    SEE(__builtin_popcount(one + 6) + __builtin_clzl(one) + __builtin_ctz(8 * one) + __builtin_bswap32(one));
    assert(one == 1 && text[0] == 'a');
}

static void probe(Record *record, int one)
{
    complex_operators(record, one);
    complex_functions(record, 0.5 + 1.25 * I * one);
    complex_functions(record, -2 - 0.25 * I);
    complex_functions(record, CMPLX(-3, -0.0));
    classes(record, one);
    strings(record, one);
    SEE(add_up(3, 'a', (short)2, one));
}

static long double complex halved(long double complex z)
{
    return z / 2;
}

int main(int argc, char **argv)
{
    (void)argv;
    run_on_both_sides(argc);
    long double complex z = halved(csqrtl(-4.0L * argc));
    printf("%Lg %Lg\n", creall(z), cimagl(z));
    struct tagged tagged[2] = {{1, 2}, {3, 4 * I}};
    printf("%g %td\n", cimagf(tagged[argc].value), (char *)&tagged[1] - (char *)tagged);
    fflush(stdout);
#pragma acc serial
    printf("%s %d %.1f %c\n", __func__, argc, 1.5F, 'x');
}
