/* random_nests SEED COUNT prints a program of COUNT random loop nests, which prints a checksum after each.
 *
 * The nests vary in depth, direction, step, index and element types, subscript order, offsets, overlap and
 * directives, and each runs at several odd sizes. All values are small whole numbers, so sums are exact in
 * any order and every correct translation prints the same. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 4, MOST_CELLS = 12000, POOL = 2 * MOST_CELLS + 64, SIZES = 3, TEXT = 160 };
#define PICK(...)                                                                                            \
    ((const char *[]){__VA_ARGS__})[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

typedef struct {
    char text[TEXT];
} Words;

typedef struct {
    int depth;
    const char *element;
    bool is_kernels; /* the compiler must find the dependences, so the arrays may overlap */
    bool is_restricted, reduces;
} Nest;

static unsigned long long state;

static int below(size_t limit)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % limit);
}

static bool one_in(int chances)
{
    return below((size_t)chances) == 0;
}

__attribute__((format(printf, 1, 2))) static Words words(const char *format, ...)
{
    Words result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* ---- Pieces of a nest. Loop d has the index id, which stays below nd. */

/* A different element for each iteration of the first `depth` loops. */
static Words subscript(int depth)
{
    int order[MOST_DEPTH] = {0, 1, 2, 3};
    for (int d = one_in(2) ? 0 : depth - 1; d > 0; d--) {
        int other = below((size_t)d + 1);
        int kept = order[d];
        order[d] = order[other];
        order[other] = kept;
    }
    Words flat = words("i%d", order[0]);
    for (int d = 1; d < depth; d++)
        flat = words("(%s) * n%d + i%d", flat.text, order[d], order[d]);
    if (one_in(8))
        flat = words("2 * (%s)", flat.text);
    return one_in(3) ? words("%s + %d", flat.text, 1 + below(5)) : flat;
}

static void print_for(int d, bool may_be_triangular)
{
    int step = one_in(6) ? 2 + below(2) : 1;
    int first = one_in(3) ? 1 + below(3) : 0;
    const char *type = PICK("int", "int", "int", "long", "unsigned", "size_t");
    if (may_be_triangular && d > 0 && one_in(6))
        printf("for (long i%d = i%d; i%d < n%d; i%d += %d)\n", d, d - 1, d, d, d, step);
    else if (one_in(10))
        printf("for (%s i%d = %d; i%d < extent[%d]; i%d += %d)\n", type, d, first, d, d, d, step);
    else if (one_in(8))
        printf("for (int i%d = n%d - 1; i%d >= %d; i%d -= %d)\n", d, d, d, first, d, step);
    else if (one_in(8))
        printf("for (int i%d = %d; i%d <= n%d - 1; i%d += %d)\n", d, first, d, d, d, step);
    else
        printf("for (%s i%d = %d; i%d < n%d; i%d += %d)\n", type, d, first, d, d, d, step);
}

static void print_loop(const Nest *nest, int d, const char *clauses)
{
    if (!nest->is_kernels)
        printf("#pragma acc loop %s\n", clauses);
    print_for(d, true);
}

/* The directive, and the first `depth` loops. */
static void print_loops(const Nest *nest, int depth)
{
    const char *clause = nest->reduces ? "reduction(+:total)" : "";
    const char *data = "present(a, b, c, extent, starts)";
    int collapsed = !nest->is_kernels && one_in(2) ? 1 + below((size_t)depth) : 1;
    if (nest->is_kernels)
        printf("#pragma acc kernels %s\n", data);
    else
        printf("#pragma acc parallel loop collapse(%d) %s %s\n", collapsed, data, clause);
    for (int d = 0; d < depth; d++) {
        if (d < collapsed)
            print_for(d, false);
        else
            print_loop(nest, d, clause);
    }
}

static Words operand(int depth)
{
    if (one_in(8))
        return words("b[(int)b[%s] * 7]", subscript(depth).text);
    return one_in(8) ? words("i%d %% 3", below((size_t)depth))
                     : words("b[%s]", subscript(1 + (one_in(4) ? below((size_t)depth) : depth - 1)).text);
}

static void print_total(const Nest *nest, int depth)
{
    if (nest->reduces)
        printf("total += (long)(%s);\n", operand(depth).text);
}

/* ---- The kinds of nest */

static void print_map(const Nest *nest)
{
    int depth = nest->depth;
    print_loops(nest, depth);
    printf("{\nlong at = %s;\n", subscript(depth).text);
    if (one_in(6))
        printf("if (%s == 2) continue;\n", operand(depth).text);
    if (one_in(6))
        printf("if (%s > 1)\n", operand(depth).text);
    printf("a[at] %s %s + %s;\n", PICK("=", "+="), operand(depth).text, operand(depth).text);
    if (one_in(3))
        printf("c[%s] = a[at] + %s;\n", subscript(depth).text, operand(depth).text);
    print_total(nest, depth);
    printf("}\n");
}

static void print_row_sums(const Nest *nest)
{
    int outer = nest->depth - 1;
    Words row = subscript(outer);
    Words sum = one_in(2) ? words("sum") : words("a[%s]", row.text);
    bool is_variable = strcmp(sum.text, "sum") == 0;
    print_loops(nest, outer);
    printf("{\nlong sum = %s;\n", operand(outer).text);
    if (one_in(5))
        printf("if (sum == 1) continue;\n");
    if (one_in(3))
        printf("a[%s] = 1;\n", row.text);
    if (!nest->is_kernels)
        printf("#pragma acc loop %s\n", is_variable && !one_in(4) ? "reduction(+:sum)" : "seq");
    if (one_in(4)) {
        printf("for (int k = starts[i0 %% 500]; k < starts[i0 %% 500 + 1]; k++)\n%s += (long)b[k];\n",
               sum.text);
    } else {
        print_for(outer, true);
        printf("%s += (long)(%s);\n", sum.text, operand(nest->depth).text);
    }
    printf("c[%s] = sum %% 100;\n", subscript(outer).text);
    print_total(nest, outer);
    printf("}\n");
}

static void print_histogram(const Nest *nest)
{
    print_loops(nest, nest->depth);
    printf("{\nint bin = (int)(%s) * %s + i0 %% 2;\n", operand(nest->depth).text, PICK("1", "30", "3000"));
    if (one_in(3))
        printf("if (bin %% 3)\n");
    printf("#pragma acc atomic\n%s;\n", PICK("a[bin]++", "a[bin] -= 2", "a[bin] = b[i0] + a[bin]"));
    print_total(nest, nest->depth);
    printf("}\n");
}

/* Code before, between and after inner loops, which may stand in a serial one. */
static void print_imperfect(const Nest *nest)
{
    int outer = 1 + below((size_t)nest->depth - 1);
    print_loops(nest, outer);
    printf("{\nconst int scale = %s;\n", one_in(2) ? operand(outer).text : "i0 % 2");
    Words row = subscript(outer);
    if (one_in(3))
        printf("c[%s] = scale;\n", row.text);
    /* The same order each time, so that an iteration of the outer loops keeps to its own elements. */
    Words at = subscript(nest->depth);
    for (int loops = 1 + below(2); loops > 0; loops--) {
        if (one_in(4))
            printf("%sfor (int pass = 0; pass < 2; pass++)\n",
                   nest->is_kernels ? "" : "#pragma acc loop seq\n");
        else if (one_in(4))
            printf("if (scale)\n");
        for (int d = outer; d < nest->depth; d++)
            print_loop(nest, d, nest->reduces ? "reduction(+:total)" : "");
        printf("{\na[%s] += scale + %s;\n", at.text, operand(nest->depth).text);
        print_total(nest, nest->depth);
        printf("}\n");
    }
    if (one_in(4))
        printf("c[%s] += 1;\n", row.text);
    printf("}\n");
}

/* ---- The program */

static void print_call(const Nest *nest, int number, bool may_overlap)
{
    int sizes[MOST_DEPTH] = {1, 1, 1, 1};
    int room = MOST_CELLS;
    int start = below((size_t)nest->depth);
    for (int d = 0; d < nest->depth; d++) {
        static const int limits[] = {6, 40, 140, 140, 700, MOST_CELLS};
        int limit = d == nest->depth - 1 ? room : limits[below(sizeof limits / sizeof *limits)];
        int size = one_in(40) ? 0 : 1 + below((size_t)(limit < room ? limit : room));
        sizes[(start + d) % nest->depth] = size;
        room /= size > 0 ? size : 1;
    }
    const char *written = may_overlap && one_in(2) ? "b" : "a";
    printf("RUN(%s, %d, %s + %d, b + %d, c + %d, %d, %d, %d, %d);\n", nest->element, number, written,
           4 * below(2) + (one_in(3) ? below(4) : 0), one_in(3) ? below(4) : 0, one_in(3) ? below(4) : 0,
           sizes[0], sizes[1], sizes[2], sizes[3]);
}

static void print_case(int number)
{
    static void (*const kinds[])(const Nest *) = {print_map,       print_map,      print_map,
                                                  print_row_sums,  print_row_sums, print_imperfect,
                                                  print_imperfect, print_histogram};
    void (*kind)(const Nest *) = kinds[number % (int)(sizeof kinds / sizeof *kinds)];
    int least = kind == print_row_sums || kind == print_imperfect ? 2 : 1;
    Nest nest = {.depth = least + (one_in(3) ? below(MOST_DEPTH + 1 - least) : below(2))};
    nest.is_kernels = kind != print_histogram && one_in(3);
    nest.is_restricted = one_in(3);
    nest.reduces = one_in(4);
    /* Overlap makes values grow, and an element may serve as a subscript, so then it is a byte. */
    bool may_overlap = nest.is_kernels && !nest.is_restricted && one_in(2);
    nest.element = kind == print_map ? PICK("float", "double", "unsigned", "byte", "half")
                                     : PICK("float", "double", "unsigned");
    nest.element = may_overlap ? "byte" : nest.element;
    const char *only = nest.is_restricted ? "restrict " : "";

    printf("\nstatic long nest%d(%s *%sa, const %s *%sb, %s *%sc, int n0, int n1, int n2, int n3)\n{\n",
           number, nest.element, only, nest.element, only, nest.element, only);
    printf("long total = 3;\n");
    kind(&nest);
    printf("return total;\n}\n\nstatic void case%d(void)\n{\n", number);
    for (int size = 0; size < SIZES; size++)
        print_call(&nest, number, may_overlap);
    printf("}\n");
}

static const char PRELUDE[] = "#include <stdio.h>\n"
                              "typedef unsigned char byte;\n"
                              "typedef unsigned short half;\n"
                              "static int extent[4], starts[501];\n"
                              "#define RUN(T, number, pa, pb, pc, n0, n1, n2, n3) do { \\\n"
                              "    static T a[POOL], b[POOL], c[POOL]; \\\n"
                              "    unsigned long sum = 0; \\\n"
                              "    for (unsigned i = 0; i < POOL; i++) a[i] = i % 3, b[i] = (i * 2654435761u "
                              ">> 20) % 5, c[i] = i % 7; \\\n"
                              "    extent[0] = n0, extent[1] = n1, extent[2] = n2, extent[3] = n3; \\\n"
                              "    _Pragma(\"acc data copy(a, b, c, extent, starts)\") \\\n"
                              "    sum = nest##number(pa, pb, pc, n0, n1, n2, n3); \\\n"
                              "    for (int i = 0; i < POOL; i++) sum = ((sum * 31 + (long)a[i]) * 31 + "
                              "(long)b[i]) * 31 + (long)c[i]; \\\n"
                              "    printf(\"nest%d %d %d %d %d: %lx\\n\", number, n0, n1, n2, n3, sum); \\\n"
                              "} while (0)\n";

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: random_nests SEED COUNT\n");
        return 2;
    }
    state = strtoull(argv[1], NULL, 10) * 0x9E3779B97F4A7C15ULL;
    int count = (int)strtol(argv[2], NULL, 10);
    printf("enum { POOL = %d };\n%s", POOL, PRELUDE);
    for (int number = 0; number < count; number++)
        print_case(number);
    printf("\nint main(void)\n{\nfor (int i = 0; i < 500; i++)\n"
           "starts[i + 1] = starts[i] + (i %% 97 == 1 ? 700 : i * 7 %% 23);\n");
    for (int number = 0; number < count; number++)
        printf("case%d();\n", number);
    printf("return 0;\n}\n");
    return 0;
}
