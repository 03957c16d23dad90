/* Loops of device code, and their directives. */
#include "testsuite/generator/program.h"

#include <string.h>

static long most_runs(void)
{
    return program.is_large ? 60000 : 5000;
}

/* A loop whose bounds only the device knows is launched on a million threads. The emulator cannot do that
 * often. */
bool may_load_bounds(void)
{
    list_each (loop, program.loops)
        if (loop->head->directive && loop->iterations == ITERATIONS_INDEPENDENT &&
            program.region != REGION_KERNELS)
            return true;
    return program.is_large || program.runs <= 20;
}

int any_extent(void)
{
    int size = program.loops.count ? weighted(3, 4, 2) : weighted(1, 3, 3);
    while (size > 0 && program.runs * program.sizes[size] > most_runs())
        size--;
    return program.runs * program.sizes[size] > most_runs() ? 2 : program.sizes[size];
}

static bool must_be_gang_loop(void)
{
    return program.loops.count == 0 && (program.region == REGION_GANGS || program.region == REGION_MINT);
}

/* How many more loops can each have a dimension of an array. */
static int dimensions_left(void)
{
    int left = MOST_RANK;
    list_each (loop, program.loops)
        left -= loop->iterations != ITERATIONS_FREE;
    return left;
}

Iterations any_iterations(void)
{
    if (must_be_gang_loop())
        return ITERATIONS_INDEPENDENT;
    if (dimensions_left() == 0)
        return ITERATIONS_FREE;
    return (Iterations[]){ITERATIONS_INDEPENDENT, ITERATIONS_NEARLY, ITERATIONS_FREE}[weighted(4, 3, 3)];
}

void add_clause(Loop *loop, const char *clause)
{
    Loop *head = loop->head;
    if (head->directive && !strstr(head->directive, clause))
        head->directive = string_format("%s %s", head->directive, clause);
}

static void choose_levels(Loop *loop)
{
    static const char *const names[] = {"gang", "worker", "vector"};
    Level first = program.level;
    /* A loop without a level may be given the gangs, which then no longer repeat it. */
    program.level = first == LEVEL_GANG ? LEVEL_WORKER : first;
    bool needs_level = program.region == REGION_REDUNDANT && first < LEVEL_NONE;
    if (!needs_level && !chance(55))
        return;
    for (Level level = first; level < LEVEL_NONE; level++) {
        bool is_needed = level == LEVEL_GANG ? must_be_gang_loop() : level == LEVEL_VECTOR && needs_level;
        if (!is_needed && !chance(level == LEVEL_WORKER ? 30 : 55))
            continue;
        const char *argument = "";
        if (level == LEVEL_GANG && rarely(10))
            argument = text_of("(static:1)", "(static:3)", "(static:*)");
        else if (program.region == REGION_KERNELS && !program.is_in_routine && rarely(10))
            argument = level == LEVEL_VECTOR ? text_of("(32)", "(128)") : "(4)";
        add_clause(loop, joined(names[level], argument));
        program.level = level + 1;
        needs_level = false;
    }
}

static void join_loops(Loop *loop, int tight)
{
    if (tight == 0 || !chance(50))
        return;
    loop->joins = between(1, tight);
    if (program.region == REGION_MINT) {
        add_clause(loop, string_format("nest(%d)", loop->joins + 1));
    } else if (rarely(25)) {
        add_clause(loop,
                   loop->joins == 1 ? text_of("tile(8, 4)", "tile(*, *)", "tile(32, 3)") : "tile(4, 2, 3)");
        program.level = LEVEL_NONE;
    } else {
        add_clause(loop, string_format("collapse(%d)", loop->joins + 1));
    }
}

static void choose_directive(Loop *loop, LoopRequest request, bool is_counted)
{
    bool is_independent = loop->iterations == ITERATIONS_INDEPENDENT;
    bool is_kernels = program.region == REGION_KERNELS && !program.is_in_routine;
    if (program.region == REGION_MINT) {
        loop->directive = must_be_gang_loop() ? "#pragma mint for" : NULL;
        if (loop->directive)
            join_loops(loop, request.tight);
    } else if (must_be_gang_loop() || (is_independent && chance(is_kernels ? 45 : 75))) {
        loop->directive = "#pragma acc loop";
        if (chance(is_kernels ? 70 : 10))
            add_clause(loop, "independent");
        choose_levels(loop);
        join_loops(loop, request.tight);
    } else if (!*loop->finish && rarely(25)) {
        loop->directive = is_counted && program.region != REGION_REDUNDANT && chance(50)
                              ? "#pragma acc loop auto"
                              : "#pragma acc loop seq";
        if (program.level == LEVEL_GANG && mentions(loop->directive, "auto"))
            program.level = LEVEL_WORKER;
    }
}

static Loop *new_loop(int extent, Iterations iterations)
{
    Loop *loop = NEW(Loop);
    *loop = (Loop){.extent = extent,
                   .iterations = iterations,
                   .before = "",
                   .start = "",
                   .finish = "",
                   .head = loop,
                   .may_skip = true,
                   .outer_level = program.level,
                   .outer_scope = open_scope(),
                   .outer_runs = program.runs};
    return loop;
}

static Loop *pushed(Loop *loop)
{
    list_add(&program.loops, loop);
    program.runs *= loop->extent;
    return loop;
}

static Loop *made_loop(LoopRequest request)
{
    Loop *loop = new_loop(request.high, request.iterations),
         *outer = program.loops.count ? list_last(program.loops) : NULL;
    bool is_counted = PART(choose_header(loop, request));
    if (outer && outer->joins) {
        loop->head = outer->head;
        loop->joins = outer->joins - 1;
    } else {
        choose_directive(loop, request, is_counted);
    }
    return pushed(loop);
}

Loop *open_loop(LoopRequest request)
{
    return PART(made_loop(request));
}

void open_gangs(void)
{
    Loop *loop = pushed(new_loop(program.gangs, ITERATIONS_INDEPENDENT));
    loop->before =
        string_format("#ifndef _OPENACC\nfor (int gang = 0; gang < %d; gang++)\n#endif\n", program.gangs);
    loop->header = "";
    loop->may_skip = false;
    program.level = LEVEL_WORKER;
}

/* One loop that takes its index apart, as two: the inner one has no header. */
static void open_flattened(Iterations iterations)
{
    int rows = program.sizes[0],
        columns = program.sizes[program.runs * rows * program.sizes[2] > 4 * most_runs() ? 0 : 2];
    Loop *outer = open_loop((LoopRequest){0, rows * columns, iterations, .is_exact = true});
    Loop *inner = new_loop(columns, iterations);
    Value index = outer->position, width = spelled(columns);
    inner->head = outer->head;
    inner->may_skip = outer->may_skip;
    outer->extent = rows;
    outer->first = outer->last = inner->first = inner->last = -1;
    outer->position = known_within(divided(index, '/', width), 0, rows - 1);
    inner->position = divided(index, '%', width);
    if (chance(70)) {
        outer->start = temporary(outer->position);
        outer->position = list_last(program.temporaries);
        inner->start = temporary(inner->position);
        inner->position = list_last(program.temporaries);
    }
    program.runs = outer->outer_runs * rows;
    pushed(inner);
}

void open_nest(void)
{
    Iterations iterations = any_iterations();
    int most = iterations == ITERATIONS_FREE ? 1 : dimensions_left();
    if (most >= 2 && rarely(8)) {
        open_flattened(iterations);
        return;
    }
    for (int tight = weighted(6, most > 1 ? 4 : 0, most > 2); tight >= 0; tight--) {
        int extent = any_extent(), low = extent > 2 && rarely(20) ? between(1, 2) : 0;
        open_loop((LoopRequest){low, extent, iterations, .tight = tight});
    }
}

const char *close_loop(const char *body)
{
    Loop *loop = list_last(program.loops);
    program.loops.count--;
    program.level = loop->outer_level;
    program.runs = loop->outer_runs;
    close_scope(loop->outer_scope);
    body = string_format("%s%s%s", loop->start, body, loop->finish);
    if (!loop->header)
        return body;
    return string_format("%s%s%s", loop->before, loop->directive ? joined(loop->directive, "\n") : "",
                         *loop->header ? headed(loop->header, body) : braced("", body));
}

const char *close_loops(int depth, const char *body)
{
    while (program.loops.count > depth)
        body = close_loop(body);
    return body;
}
