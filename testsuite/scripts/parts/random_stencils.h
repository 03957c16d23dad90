/* Runs the time loops that random_stencils.c writes, on random sizes and step counts.
 *
 *     PROGRAM write SCALE TRIALS    prints every array, rims and padding included, after each loop
 *     PROGRAM check SCALE TRIALS    compares them with what another build wrote, on its standard input */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAYS = 4 }; /* three levels and a coefficient */

typedef enum { FLOATING, INTEGER, TRUTH } Kind;
typedef enum { RED, GREEN, BLUE } Colour;

typedef struct {
    int nz, ny, nx, pitch, cells, steps;
    void *arrays[ARRAYS];
} Problem;

typedef struct {
    const char *description;
    int rank, radius, element_size;
    Kind kind;
    double (*run)(Problem problem); /* returns a number that depends on the loop's scalars */
} Case;

static unsigned long long state = 1;

static int below(int limit)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)limit);
}

/* An integer is given by its bits. */
static long double element(const Case *test, const void *array, int i)
{
    unsigned long long bits = 0;
    memcpy(&bits, (const char *)array + i * test->element_size, test->element_size);
    if (test->kind != FLOATING)
        return bits;
    return test->element_size == sizeof(float) ? ((const float *)array)[i] : ((const double *)array)[i];
}

static Problem random_problem(const Case *test, int scale, int trial, void **blocks)
{
    static const int widths[] = {900, 330, 150}, depths[] = {0, 60, 22};
    int least = 2 * test->radius + below(3);
    Problem problem = {.nz = 1, .ny = 1};
    problem.nx = least + below(widths[test->rank - 1] * scale * (test->element_size <= 4 ? 3 : 2) / 2);
    if (test->rank > 1)
        problem.nz = least + below(depths[test->rank - 1] * scale);
    if (test->rank > 2)
        problem.ny = least + below(70 * scale);
    problem.pitch = problem.nx + below(4);
    problem.cells = problem.nz * problem.ny * problem.pitch;
    /* Enough steps for several passes; then also too few for one. */
    int enough = test->rank == 3 ? 14 : 27 * (3 - test->rank);
    problem.steps = trial % 2 ? below(enough) : enough + below(enough / 2);
    for (int a = 0; a < ARRAYS; a++) {
        int shift = below(2) ? 0 : below(4);
        blocks[a] = malloc((size_t)(problem.cells + shift + 1) * test->element_size);
        problem.arrays[a] = (char *)blocks[a] + shift * test->element_size;
        for (int i = 0; i < problem.cells; i++) {
            if (test->kind != FLOATING)
                for (int byte = 0; byte < test->element_size; byte++)
                    ((unsigned char *)problem.arrays[a])[i * test->element_size + byte] =
                        below(test->kind == TRUTH ? 2 : 256);
            else if (test->element_size == sizeof(float))
                ((float *)problem.arrays[a])[i] = below(4096) / 4096.0f;
            else
                ((double *)problem.arrays[a])[i] = below(4096) / 4096.0;
        }
    }
    return problem;
}

/* Two builds may fuse different multiply-adds. */
static int is_close(const Case *test, long double got, long double wanted)
{
    double tolerance = test->kind != FLOATING ? 0 : test->element_size == sizeof(float) ? 2e-4 : 1e-11;
    return fabsl(got - wanted) <= tolerance * (1 + fabsl(wanted));
}

static int array_is_right(const Case *test, const Problem *problem, int a)
{
    void *wanted = malloc((size_t)(problem->cells + 1) * test->element_size);
    int is_right = fread(wanted, test->element_size, problem->cells, stdin) == (size_t)problem->cells;
    for (int i = 0; i < problem->cells && is_right; i++) {
        is_right = is_close(test, element(test, problem->arrays[a], i), element(test, wanted, i));
        if (!is_right)
            printf("array %d has %Lg at [%d][%d][%d], not %Lg\n", a, element(test, problem->arrays[a], i),
                   i / problem->pitch / problem->ny, i / problem->pitch % problem->ny, i % problem->pitch,
                   element(test, wanted, i));
    }
    free(wanted);
    return is_right;
}

static int run_trial(const Case *test, int checks, int scale, int trial)
{
    void *blocks[ARRAYS];
    Problem problem = random_problem(test, scale, trial, blocks);
    double result = test->run(problem), wanted = 0;
    int is_right = 1;
    if (checks)
        is_right = fread(&wanted, sizeof wanted, 1, stdin) == 1 && is_close(test, result, wanted);
    else
        fwrite(&result, sizeof result, 1, stdout);
    for (int a = 0; a < ARRAYS; a++) {
        if (checks)
            is_right &= array_is_right(test, &problem, a);
        else
            fwrite(problem.arrays[a], test->element_size, problem.cells, stdout);
        free(blocks[a]);
    }
    if (!is_right)
        printf("WRONG: %s; %d x %d x %d, pitch %d, %d steps; result %g, wanted %g\n", test->description,
               problem.nz, problem.ny, problem.nx, problem.pitch, problem.steps, result, wanted);
    return is_right;
}

static int run_cases(const Case *cases, int count, int argc, char **argv)
{
    if (argc != 4)
        return 2;
    int checks = strcmp(argv[1], "check") == 0, wrong = 0;
    for (int c = 0; c < count; c++)
        for (int trial = 0; trial < atoi(argv[3]); trial++)
            wrong += !run_trial(&cases[c], checks, atoi(argv[2]), trial);
    if (checks)
        printf("%d loops, %d wrong\n", count * atoi(argv[3]), wrong);
    return wrong != 0;
}
