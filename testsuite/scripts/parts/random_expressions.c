/* Prints a C program of random expressions over every kind of arithmetic operand, for the seed that it is
 * given. The operands are small, and no floating value becomes an integer, so that all are defined. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXPRESSIONS = 150, DEPTH = 4 };

#define PICK(choices) (choices)[below(sizeof(choices) / sizeof *(choices))]

static const char declarations[] =
    "enum e { A, B = 5 }; enum n { M = -2 };\n"
    "struct s { unsigned u3 : 3, u32 : 32; int i5 : 5; unsigned long u20 : 20, u40 : 40; long i33 : 33;\n"
    "           _Bool b : 1; enum e e : 3; };\n"
    "#define OPERANDS struct s s = {5, 7, -3, 9, 11, -4, 1, B}, t = s; _Bool b = one; char c = -3 * one; \\\n"
    "    unsigned char uc = 200; short h = -7; unsigned short uh = 9; int i = -5; unsigned u = 6; \\\n"
    "    long l = -8; unsigned long ul = 3; enum e e = A; enum n n = M; float f = 0.3f; double d = -1.7;\n";

static const char *const integers[] = {"s.u3", "s.u32", "s.i5", "s.u20", "s.u40", "s.i33", "s.b", "s.e", "b",
                                       "c",    "uc",    "h",    "uh",    "i",     "u",     "l",   "ul",  "e",
                                       "n",    "B",     "M",    "'a'",   "2",     "3u",    "1L"};
static const char *const reals[] = {"f", "d", "0.1f", "2.5"};
static const char *const targets[] = {"t.u3", "t.u32", "t.i5", "t.u20", "t.u40", "t.b", "t.e"};
static const char *const types[] = {"_Bool",    "char",          "unsigned char", "short",
                                    "unsigned", "unsigned long", "enum e"};
static const char *const sums[] = {"+", "-"};
static const char *const bitwise[] = {"&", "|", "^"};
static const char *const tests[] = {"<", ">=", "==", "&&", "||"};
static const char *const prefixes[] = {"-", "~", "!", "+"};
static const char *const updates[] = {"=", "+=", "-=", "^="};

static unsigned long long state;
static bool has_assigned;

static unsigned below(size_t count)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)((state >> 33) % count);
}

static void expression(int depth, bool may_be_real);

static void binary(const char *op, int depth, bool may_be_real)
{
    expression(depth, may_be_real);
    printf(" %s ", op);
    expression(depth, may_be_real);
}

static void operation(int depth, bool may_be_real)
{
    unsigned kind = below(9);
    if (kind < 2) {
        binary(PICK(sums), depth, may_be_real);
    } else if (kind < 4) {
        binary(kind == 2 ? PICK(bitwise) : PICK(tests), depth, kind == 3);
    } else if (kind == 4) {
        binary("?", depth, may_be_real);
        printf(" : ");
        expression(depth, may_be_real);
    } else if (kind == 5) {
        expression(depth, false);
        printf(below(2) ? " >> 1" : " / 3");
    } else {
        if (kind == 6 && !has_assigned) {
            has_assigned = true;
            printf("%s ", PICK(targets));
            printf("%s ", PICK(updates));
        } else if (kind == 7) {
            printf("(%s)", PICK(types));
        } else {
            printf("%s ", below(4) ? PICK(prefixes) : "(void)0,");
        }
        expression(depth, false);
    }
}

static void expression(int depth, bool may_be_real)
{
    if (depth == 0 || below(5) == 0) {
        printf("%s", may_be_real && below(5) == 0 ? PICK(reals) : PICK(integers));
        return;
    }
    printf("(");
    operation(depth - 1, may_be_real);
    printf(")");
}

int main(int argc, char **argv)
{
    state = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    printf("#include <stdio.h>\n%s#pragma acc routine seq\nstatic void compute(double *out, int "
           "one)\n{\nOPERANDS\n",
           declarations);
    for (int i = 0; i < EXPRESSIONS; i++) {
        has_assigned = false;
        printf("t = s; out[%d] = ", i);
        expression(1 + (int)below(DEPTH), true);
        printf(";\n");
    }
    printf("}\nint main(int argc, char **argv)\n{\ndouble host[%d], device[%d];\ncompute(host, argc);\n"
           "#pragma acc serial copyout(device)\ncompute(device, argc);\n"
           "for (int i = 0; i < %d; i++)\nprintf(\"%%d: %%a %%a\\n\", i, host[i], device[i]);\n}\n",
           EXPRESSIONS, EXPRESSIONS, EXPRESSIONS);
    return 0;
}
