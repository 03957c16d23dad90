/* Writes a program of random stencil time loops, for random_stencils.h to run: random_stencils SEED COUNT.
 * The forms of loop take turns, so that a short program has them all. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef enum { SWAP, TWO_NESTS, COPY_BACK, PARITY, ROTATION, LEAPFROG, TWO_COPIES, CONVERGENCE, FORMS } Form;
typedef enum { STAR, BOX, SCATTERED, ONE_SIDED, OFFSET_LOOPS, SHAPES } Shape;
typedef enum { FLAT, VARIABLE_LENGTH, LAYOUTS } Layout;
typedef enum { BY_BOUNDS, BY_IF, BY_CONTINUE, RIM_COPIED, MASKED, CLAMPED, BY_CASES, INTERIORS } Interior;
typedef enum { INNER_POINTS, ALL_POINTS, ALL_CELLS, COPIES } Copy;

typedef struct {
    const char *name;
    int size;
} Element;

/* The first two are floating. */
static const Element elements[] = {{"double", 8},         {"float", 4}, {"unsigned char", 1},
                                   {"signed char", 1},    {"_Bool", 1}, {"short", 2},
                                   {"unsigned short", 2}, {"int", 4},   {"unsigned", 4},
                                   {"Colour", 4},         {"long", 8},  {"unsigned long long", 8}};

typedef struct {
    Form form;
    Shape shape;
    Layout layout;
    Interior interior;
    Copy copy;
    int rank, radius;
    Element element;
    bool is_integer;
    int coefficient;  /* 0: none; 1: at the point; 2: at a neighbour too */
    int interruption; /* 0: none; 1: an update; 2: another kernel; 3: a step twice */
    bool has_time, has_profile;
} Loop;

static unsigned long long state;

static int below(int limit)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)limit);
}

static bool has_no_rim(const Loop *loop)
{
    return loop->interior == CLAMPED || loop->interior == BY_CASES;
}

static Loop random_loop(int number)
{
    static const int ranks[] = {1, 2, 2, 2, 3, 3};
    Loop loop = {.form = number % FORMS};
    loop.rank = ranks[below(COUNT_OF(ranks))];
    loop.radius = below(loop.rank == 3 ? 6 : 2) ? 1 : 1 + below(4);
    loop.shape = below(SHAPES);
    if (loop.radius + loop.rank > 4 && (loop.shape == BOX || loop.shape == OFFSET_LOOPS))
        loop.shape = SCATTERED;
    loop.layout = below(LAYOUTS);
    loop.interior = below(3) ? below(INTERIORS) : BY_BOUNDS;
    if (number % 5 == 2)
        loop.interior = BY_CASES;
    if (has_no_rim(&loop))
        loop.radius = 1, loop.shape = STAR;
    loop.copy = below(COPIES);
    loop.is_integer = number % 3 == 1;
    loop.element = elements[loop.is_integer ? 2 + below(COUNT_OF(elements) - 2) : below(3) == 0];
    loop.coefficient = below(2) ? 0 : below(has_no_rim(&loop) ? 2 : 3);
    loop.interruption = below(2) ? 0 : below(4);
    loop.has_time = below(3) == 0;
    loop.has_profile = below(4) == 0;
    return loop;
}

static bool has_axis(const Loop *loop, int axis)
{
    return axis == 2 || axis < loop->rank - 1;
}

static void print_macros(const Loop *loop)
{
    static const char *const flat[] = {"(x) + (c)", "((z) + (a)) * pitch + (x) + (c)",
                                       "(((z) + (a)) * ny + (y) + (b)) * pitch + (x) + (c)"};
    static const char *const nested[] = {"x + (c)", "z + (a)][x + (c)", "z + (a)][y + (b)][x + (c)"};
    static const char *const rows[] = {"", "[pitch]", "[ny][pitch]"};
    printf("#undef T\n#undef SUM\n#undef AT\n#undef GRID\n#define T %s\n", loop->element.name);
    /* Sums of integers wrap around, and so keep every difference to the end. */
    printf("#define SUM %s\n", !loop->is_integer         ? "T"
                               : loop->element.size == 8 ? "unsigned long"
                                                         : "unsigned");
    printf("#define AT(p, a, b, c) p[%s]\n", (loop->layout == FLAT ? flat : nested)[loop->rank - 1]);
    printf("#define GRID(p) (*p)%s\n", loop->layout == FLAT ? "" : rows[loop->rank - 1]);
}

static void print_loops(const Loop *loop, int margin, bool reduces)
{
    printf("#pragma acc parallel loop collapse(%d) default(present)%s\n", loop->rank,
           reduces ? " reduction(max:change)" : "");
    for (int axis = 0; axis < 3; axis++)
        if (has_axis(loop, axis))
            printf("        for (int %c = %d; %c < n%c - %d; %c++)\n", "zyx"[axis], margin, "zyx"[axis],
                   "zyx"[axis], margin, "zyx"[axis]);
}

static void print_test(const Loop *loop, bool is_inside)
{
    const char *joint = "            if (";
    for (int axis = 0; axis < 3; axis++) {
        if (!has_axis(loop, axis))
            continue;
        char index = "zyx"[axis];
        if (is_inside)
            printf("%s%c >= %d && %c + %d < n%c", joint, index, loop->radius, index, loop->radius, index);
        else if (loop->radius == 1)
            printf("%s%c == 0 || %c == n%c - 1", joint, index, index, index);
        else
            printf("%s%c < %d || n%c - %d <= %c", joint, index, loop->radius, index, loop->radius, index);
        joint = is_inside ? " && " : " || ";
    }
    printf(")\n");
}

static bool includes(const Loop *loop, const int *offset)
{
    int axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (offset[axis] != 0 && (!has_axis(loop, axis) || (loop->shape == ONE_SIDED && offset[axis] > 0)))
            return false;
        axes += offset[axis] != 0;
    }
    if (loop->shape == SCATTERED)
        return axes == 0 || offset[2] * axes == loop->radius || below(2 * loop->radius * loop->rank) == 0;
    return loop->shape == BOX || axes <= 1;
}

/* Defines `mean`, of the neighbours, with uneven weights. */
static void print_mean(const Loop *loop, const char *source)
{
    int r = loop->radius;
    int total = 0;
    printf("            SUM mean = 0;\n");
    if (loop->shape == OFFSET_LOOPS) {
        printf("            SUM total = 0;\n");
        for (int axis = 0; axis < 3; axis++)
            printf("            for (int d%d = -%d; d%d <= %d; d%d++)\n", axis, has_axis(loop, axis) * r,
                   axis, has_axis(loop, axis) * r, axis);
        printf(
            "                mean += (SUM)(20 + d0 + 2 * d1 + 3 * d2) * AT(%s, d0, d1, d2), total += 20;\n",
            source);
        printf("            mean %s;\n", loop->is_integer ? "+= total" : "*= 1 / total");
        return;
    }
    int at[3];
    for (at[0] = -r; at[0] <= r; at[0]++)
        for (at[1] = -r; at[1] <= r; at[1]++)
            for (at[2] = -r; at[2] <= r; at[2]++) {
                int weight = includes(loop, at) ? 1 + below(9) : 0;
                if (weight)
                    printf("            mean += (SUM)%d * AT(%s, %d, %d, %d);\n", weight, source, at[0],
                           at[1], at[2]);
                total += weight;
            }
    static const char *const scalings[] = {"*= (T)(1.0 / %d)", "/= %d", "= mean / (%d + time)"};
    static const char *const mixings[] = {"^= mean >> 3 ^ %d", "+= mean / %d", "-= mean %% (%d + step)"};
    printf("            mean ");
    printf((loop->is_integer ? mixings : scalings)[below(COUNT_OF(scalings))], total);
    printf(";\n");
}

static double weight_of_side(const Loop *loop, int side)
{
    return loop->is_integer ? 1 + 2 * side : (side % 2 ? 0.6 : 0.4) / loop->rank;
}

static void print_clamped_mean(const Loop *loop, const char *source)
{
    static const char *const before[] = {"I > 0 ? I - 1 : I", "I == 0 ? 0 : I - 1", "I - 1 > 0 ? I - 1 : 0"};
    static const char *const after[] = {"I < N - 1 ? I + 1 : I", "I + 1 > N - 1 ? N - 1 : I + 1",
                                        "I != N - 1 ? I + 1 : N - 1"};
    printf("            SUM mean = 0;\n");
    for (int side = 0; side < 6; side++) {
        char index = "zyx"[side / 2];
        if (!has_axis(loop, side / 2))
            continue;
        printf("            {\n#define I %c\n#define N n%c\n                int near = %s;\n#undef I\n#undef "
               "N\n",
               index, index, (side % 2 ? after : before)[below(3)]);
        printf(
            "#define %c near\n                mean += (SUM)%g * AT(%s, 0, 0, 0);\n#undef %c\n            }\n",
            index, weight_of_side(loop, side), source, index);
    }
}

/* Adds the element whose index along the side's axis is `place`. */
static void print_term(const Loop *loop, const char *source, int side, const char *place)
{
    char index = "zyx"[side / 2];
    printf("#define %c (%s)\n                mean += (SUM)%g * AT(%s, 0, 0, 0);\n#undef %c\n", index, place,
           weight_of_side(loop, side), source, index);
}

/* An edge reads itself, the point within, or now and then the far edge. */
static void print_mean_by_cases(const Loop *loop, const char *source)
{
    static const char *const tests[2][4] = {{"I == 0", "I < 1", "!(I > 0)", "0 == I"},
                                            {"I == N - 1", "I + 1 == N", "I >= N - 1", "N - 2 < I"}};
    static const char *const places[2][3] = {{"0", "1", "N - 1"}, {"N - 1", "N - 2", "0"}};
    printf("            SUM mean = 0;\n");
    for (int side = 0; side < 6; side++) {
        char index = "zyx"[side / 2];
        if (!has_axis(loop, side / 2))
            continue;
        printf("#define I %c\n#define N n%c\n            if (%s)\n", index, index, tests[side % 2][below(4)]);
        print_term(loop, source, side, places[side % 2][below(30) ? below(2) : 2]);
        printf("            else\n");
        print_term(loop, source, side, side % 2 ? "I + 1" : "I - 1");
        printf("#undef I\n#undef N\n");
    }
}

static void print_floating_terms(const Loop *loop, const char *previous)
{
    if (loop->coefficient)
        printf("            mean += (T)0.1 * AT(k, 0, 0, %d) * (AT(k, 0, 0, 0) - mean);\n",
               1 - loop->coefficient);
    if (loop->has_time)
        printf("            mean += 2 * time * (x %% 3 - 1) + (step %% 5 == x %% 5);\n");
    if (loop->has_profile)
        printf("            mean -= profile[x] * (T)0.01;\n");
    if (previous)
        printf("            mean = (T)0.7 * mean + (T)0.3 * AT(%s, 0, 0, 0);\n", previous);
}

/* One of them lets the grid's values choose a subscript, which must stop fusion. */
static void print_integer_terms(const Loop *loop, const char *previous)
{
    if (loop->coefficient)
        printf("            if (mean %% 3)\n                mean += AT(k, 0, 0, %d);\n",
               1 - loop->coefficient);
    if (loop->has_time)
        printf("            mean += step * (x %% 3 - 1);\n");
    if (loop->has_profile)
        printf("            mean -= profile[%s];\n", below(4) ? "x" : "mean % nx");
    if (previous)
        printf("            mean -= AT(%s, 0, 0, 0);\n", previous);
    if (loop->element.name[0] == '_')
        printf("            mean %%= 2;\n");
}

/* The same seed gives the same sweep over other arrays. */
static void print_sweep(const Loop *loop, unsigned long long seed, const char *previous, const char *source,
                        const char *target)
{
    state = seed;
    bool is_whole = loop->interior != BY_BOUNDS && loop->interior != MASKED;
    print_loops(loop, is_whole ? 0 : loop->radius, loop->form == CONVERGENCE);
    printf("        {\n");
    if (is_whole && !has_no_rim(loop))
        print_test(loop, loop->interior == BY_IF);
    if (loop->interior == BY_CONTINUE)
        printf("                continue;\n");
    if (loop->interior == RIM_COPIED)
        printf("                AT(%s, 0, 0, 0) = AT(%s, 0, 0, 0);\n            else\n", target, source);
    if (loop->interior == MASKED)
        printf("            if (AT(k, 0, 0, 0) %s)\n", loop->is_integer ? "% 4" : "> (T)0.25");
    printf("            {\n");
    if (loop->interior == CLAMPED)
        print_clamped_mean(loop, source);
    else if (loop->interior == BY_CASES)
        print_mean_by_cases(loop, source);
    else
        print_mean(loop, source);
    if (loop->is_integer)
        print_integer_terms(loop, previous);
    else
        print_floating_terms(loop, previous);
    printf("            AT(%s, 0, 0, 0) = mean;\n", target);
    if (loop->form == CONVERGENCE)
        printf("            change = fmax(change, fabs(%s - AT(%s, 0, 0, 0)));\n",
               loop->is_integer ? "0.5" : "mean", source);
    printf("            }\n        }\n");
}

static void print_copy(const Loop *loop, const char *const *names, int count)
{
    bool is_flat = loop->copy == ALL_CELLS && loop->layout == FLAT;
    if (is_flat)
        printf("#pragma acc parallel loop default(present)\n        for (int i = 0; i < cells; i++)\n");
    else
        print_loops(loop, loop->copy == INNER_POINTS ? loop->radius : 0, false);
    printf("        {\n");
    for (int i = 0; i + 1 < count; i++)
        if (is_flat)
            printf("            %s[i] = %s[i];\n", names[i], names[i + 1]);
        else
            printf("            AT(%s, 0, 0, 0) = AT(%s, 0, 0, 0);\n", names[i], names[i + 1]);
    printf("        }\n");
}

static void print_interruption(const Loop *loop)
{
    if (loop->interruption == 1)
        printf("        if (step %% 11 == 10) {\n#pragma acc update self(first[0:cells])\n"
               "            result += first[cells / 2];\n        }\n");
    if (loop->interruption == 2)
        printf("        if (step %% 12 == 11) {\n#pragma acc parallel loop present(first[0:cells])\n"
               "            for (int i = 0; i < cells; i += 3)\n                first[i] /= 2;\n        "
               "}\n");
    if (loop->interruption == 3)
        printf("        if (step %% 13 == 12)\n            continue;\n");
}

static void print_step(const Loop *loop)
{
    unsigned long long seed = state;
    bool has_previous = loop->form == ROTATION || loop->form == LEAPFROG || loop->form == TWO_COPIES;
    if (loop->form == PARITY)
        printf("        T GRID(u) = level[step %% 2], GRID(v) = level[1 - step %% 2];\n");
    print_sweep(loop, seed, has_previous ? "w" : NULL, "u", loop->form == LEAPFROG ? "w" : "v");
    print_interruption(loop);
    if (loop->form == SWAP)
        printf("        T GRID(t) = u;\n        u = v, v = t;\n");
    if (loop->form == TWO_NESTS)
        print_sweep(loop, seed, NULL, "v", "u");
    if (loop->form == ROTATION)
        printf("        T GRID(t) = w;\n        w = u, u = v, v = t;\n");
    if (loop->form == LEAPFROG)
        printf("        T GRID(t) = w;\n        w = u, u = t;\n");
    if (loop->form == COPY_BACK || loop->form == CONVERGENCE)
        print_copy(loop, (const char *[]){"u", "v"}, 2);
    if (loop->form == TWO_COPIES)
        print_copy(loop, (const char *[]){"w", "u", "v"}, 3);
    if (loop->form == CONVERGENCE)
        printf("        result += change;\n        change = 0;\n");
}

static void print_case(const Loop *loop, int number)
{
    printf("/* Of %s%s. */\n", loop->is_integer ? "integers" : "floating values",
           loop->interior == BY_CASES ? ", with edges by cases" : "");
    print_macros(loop);
    printf("static double loop_%d(Problem problem)\n{\n"
           "    int nz = problem.nz, ny = problem.ny, nx = problem.nx, pitch = problem.pitch;\n"
           "    int cells = problem.cells;\n"
           "    T *first = problem.arrays[0], *second = problem.arrays[1], *third = problem.arrays[2];\n"
           "    T *profile = problem.arrays[3];\n"
           "    %s change = 0;\n"
           "    T GRID(u) = (void *)first, GRID(v) = (void *)second, GRID(w) = (void *)third;\n"
           "    T GRID(k) = (void *)profile, GRID(level[2]) = {u, v};\n"
           "    double result = 0;\n"
           "#pragma acc data copy(first[0:cells], second[0:cells], third[0:cells], profile[0:cells])\n"
           "    for (int step = 0; step < problem.steps; step++) {\n"
           "        T time = step * (T)0.001;\n",
           number, loop->is_integer ? "double" : "T");
    print_step(loop);
    printf("    }\n    return result + ((void *)u == first);\n}\n\n");
}

int main(int argc, char **argv)
{
    int count = argc == 3 ? atoi(argv[2]) : 0;
    if (count < 1) {
        fprintf(stderr, "usage: random_stencils SEED COUNT\n");
        return 2;
    }
    Loop *loops = calloc(count, sizeof *loops);
    state = strtoull(argv[1], NULL, 10) * 0x9E3779B97F4A7C15ULL;
    printf("#include \"random_stencils.h\"\n\n");
    for (int i = 0; i < count; i++) {
        loops[i] = random_loop(i);
        print_case(&loops[i], i);
    }
    printf("int main(int argc, char **argv)\n{\n    static const Case cases[] = {\n");
    for (int i = 0; i < count; i++)
        printf("        {\"loop_%d\", %d, %d, %d, %s, loop_%d},\n", i, loops[i].rank, loops[i].radius,
               loops[i].element.size,
               !loops[i].is_integer              ? "FLOATING"
               : loops[i].element.name[0] == '_' ? "TRUTH"
                                                 : "INTEGER",
               i);
    printf("    };\n    return run_cases(cases, %d, argc, argv);\n}\n", count);
    free(loops);
    return 0;
}
