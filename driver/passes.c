/* The pass table, and the one loop that runs, times, verifies and dumps the passes. */
#include "driver/passes.h"

#include "ast/dump.h"
#include "ast/verify.h"
#include "codegen/print.h"
#include "driver/system/failure.h"
#include "lexer/comments.h"
#include "parser/merge/merge.h"
#include "parser/parser.h"
#include "transforms/passes.h"

#include <pthread.h>
#include <sys/resource.h>
#include <time.h>

typedef struct {
    const char *name;
    void (*run)(Unit *unit);
    bool needs_directives;
} Pass;

static const Pass passes[] = {
    {"parse", parse_unit, false},
    {"comments", attach_comments, false},
    {"merge", merge_files, false},
    {"check-directives", check_directives, true},
    {"mint", rewrite_mint, true},
    {"normalise", normalise_directives, true},
    {"defer-waits", defer_waits, true},
    {"twins", make_device_twins, true},
    {"plan", plan_regions, true},
    {"lower-directives", lower_directives, true},
    {"large-locals", move_large_locals, true},
    {"bind", bind_device_code, true},
    {"recursion", guard_recursion, true},
    {"cxx", lower_to_cxx, false},
};

/* The passes recurse as deep as the source nests. Only the pages that they touch cost memory. */
enum { LARGEST_STACK = 1 << 30, SMALLEST_STACK = 1 << 23 };

typedef struct {
    Unit *unit;
    const Inspection *inspection;
    Text *output;
} Run;

StringList pass_names(void)
{
    StringList names = {0};
    for (int i = 0; i < COUNT_OF(passes); i++)
        list_add(&names, passes[i].name);
    return names;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static void print_cost(const Run *run, const char *name, double start)
{
    struct rusage usage;
    if (run->inspection->time && getrusage(RUSAGE_SELF, &usage) == 0)
        fprintf(stderr, "%-18s %9.1f ms %7ld MB\n", name, milliseconds() - start, usage.ru_maxrss / 1024);
}

static void *run_in_order(void *argument)
{
    const Run *run = argument;
    Unit *unit = run->unit;
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        double start = milliseconds();
        if (unit->has_directives || !pass->needs_directives)
            pass->run(unit);
        print_cost(run, pass->name, start);
        if (diagnostics_error_count(unit->diagnostics))
            return NULL;
        if (run->inspection->dump_after && string_equal(run->inspection->dump_after, pass->name))
            dump_unit(unit, stdout);
        if (run->inspection->verify)
            verify_unit(unit);
        if (pass->run == defer_waits && run->inspection->checkpoint &&
            !run->inspection->checkpoint(unit, run->inspection->context))
            return NULL;
    }
    double start = milliseconds();
    print_unit(unit, run->output);
    print_cost(run, "print", start);
    return NULL;
}

bool run_passes(Unit *unit, const Inspection *inspection, Text *output)
{
    Run run = {unit, inspection, output};
    for (size_t stack = LARGEST_STACK; stack >= SMALLEST_STACK; stack /= 4) {
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, stack);
        int error = pthread_create(&thread, &attributes, run_in_order, &run);
        pthread_attr_destroy(&attributes);
        if (!error) {
            pthread_join(thread, NULL);
            return diagnostics_error_count(unit->diagnostics) == 0;
        }
    }
    fail("cannot start a thread for the passes");
}
