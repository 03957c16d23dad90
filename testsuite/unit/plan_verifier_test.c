/* The plan's verifier fires: each test plans a small unit, damages the plan, and expects the internal error.
 */
#include "testsuite/unit/parsing.h"

#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/passes.h"
#include "transforms/schedules/band/band.h"
#include "transforms/schedules/general/general.h"
#include "transforms/schedules/verify.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INTERNAL_ERROR_STATUS = 70 };

static const char two_parts[] = "#pragma acc parallel loop\n"
                                "for (int i = 0; i < n; i++) {\n"
                                "    b[i] = 0;\n"
                                "#pragma acc loop collapse(2)\n"
                                "    for (int j = 0; j < n; j++)\n"
                                "        for (int k = 0; k < n; k++)\n"
                                "            a[i][j][k] = 1;\n"
                                "}";

static const char two_axes[] = "#pragma acc parallel loop collapse(2)\n"
                               "for (int i = 0; i < 8; i++)\n"
                               "    for (int j = 0; j < 8; j++)\n"
                               "        a[0][i][j] = 1;";

/* Vectorised if its rows are long, and else on a plain grid. */
static const char two_variants[] = "#pragma acc parallel loop collapse(2)\n"
                                   "for (int i = 0; i < n; i++)\n"
                                   "    for (int j = 0; j < n; j++)\n"
                                   "        a[0][i][j] = 1;";

static const char two_levels[] = "#pragma acc parallel loop\n"
                                 "for (int i = 0; i < n; i++) {\n"
                                 "#pragma acc loop\n"
                                 "    for (int j = 0; j < n; j++)\n"
                                 "        a[0][i][j] = 1;\n"
                                 "    b[i] = 0;\n"
                                 "}";

/* Returns the first variant of the region's one kernel, in a plan that the verifier accepts. */
static Variant *planned(const char *region, Schedule schedule)
{
    Unit *unit = parse_valid(string_format("float a[64][64][64], b[64];\nvoid f(int n) {\n%s\n}\n", region));
    Program *program = program_new(unit);
    check_directives(unit);
    normalise_directives(unit);
    defer_waits(program);
    make_device_twins(program);
    settle_program(program);
    split_regions(program);
    find_time_levels(program);
    plan_program(program);
    verify_program(program);
    assert_int_equal(program->kernels.count, 1);
    Variant *variant = program->kernels.items[0]->variants.items[0];
    assert_string_equal(schedule_name(variant->schedule), schedule_name(schedule));
    return variant;
}

static Kernel *launched_kernel(const Variant *variant)
{
    return variant->kernel->program->kernels.items[0];
}

/* An internal error ends the process, so a child does the verifying. */
static void assert_fault(const Variant *variant, const char *fault)
{
    FILE *messages = tmpfile();
    assert_non_null(messages);
    assert_int_equal(fflush(NULL), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        dup2(fileno(messages), STDERR_FILENO);
        verify_program(variant->kernel->program);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    char text[512] = "";
    assert_true(pread(fileno(messages), text, sizeof text - 1, 0) >= 0);
    assert_int_equal(fclose(messages), 0);
    if (!strstr(text, string_format("internal error: %s, in kernel f_", fault)))
        fail_msg("wanted '%s', but the verifier said '%s'", fault, text);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), INTERNAL_ERROR_STATUS);
}

/* ---- Parts */

static void dropped_part(void **state)
{
    (void)state;
    Variant *variant = planned(two_parts, SCHEDULE_DISTRIBUTE);
    variant->parts.count--;
    assert_fault(variant, "its parts do not make each of its stores once");
}

static void repeated_part(void **state)
{
    (void)state;
    Variant *variant = planned(two_parts, SCHEDULE_DISTRIBUTE);
    Kernel *part = variant->parts.items[0];
    list_add(&variant->parts, part);
    assert_fault(variant, "its parts do not make each of its stores once");
}

static void one_part_for_another(void **state)
{
    (void)state;
    Variant *variant = planned(two_parts, SCHEDULE_DISTRIBUTE);
    variant->parts.items[1] = variant->parts.items[0];
    assert_fault(variant, "its parts do not make each of its stores once");
}

static void no_parts(void **state)
{
    (void)state;
    Variant *variant = planned(two_parts, SCHEDULE_DISTRIBUTE);
    variant->parts.count = 0;
    assert_fault(variant, "its parts do not make each of its stores once");
}

static void part_without_variants(void **state)
{
    (void)state;
    Variant *variant = planned(two_parts, SCHEDULE_DISTRIBUTE);
    variant->parts.items[1]->variants.count = 0;
    assert_fault(variant, "a part has no variant");
}

/* ---- Axes */

static void serial_axis(void **state)
{
    (void)state;
    Variant *variant = planned(two_axes, SCHEDULE_GRID);
    variant->band->axes.items[0]->loop->stmt->plan->mode = LOOP_SERIAL;
    assert_fault(variant, "an axis is not parallel");
}

static void repeated_axis(void **state)
{
    (void)state;
    Variant *variant = planned(two_axes, SCHEDULE_GRID);
    Axis *copy = arena_copy(variant->band->axes.items[0], sizeof *copy);
    list_add(&variant->band->axes, copy);
    assert_fault(variant, "a loop is spread along two axes");
}

static void axis_listed_twice(void **state)
{
    (void)state;
    Variant *variant = planned(two_axes, SCHEDULE_GRID);
    variant->band->axes.items[1] = variant->band->axes.items[0];
    assert_fault(variant, "a loop is spread along two axes");
}

static void axis_within_the_innermost(void **state)
{
    (void)state;
    Variant *variant = planned(two_axes, SCHEDULE_GRID);
    variant->band->innermost = variant->band->innermost->parent;
    assert_fault(variant, "an axis is no counted loop around the innermost");
}

/* ---- Levels */

static bool give_levels(Stmt **slot, void *levels)
{
    if ((*slot)->plan)
        (*slot)->plan->levels = *(unsigned *)levels;
    return true;
}

static void assert_fault_of_levels(unsigned levels, const char *fault)
{
    Variant *variant = planned(two_levels, SCHEDULE_ROW_TEAMS);
    Teams *teams = variant->parameters;
    walk_stmt(&teams->body, &(Visitor){.stmt = give_levels, .context = &levels});
    assert_fault(variant, fault);
}

static void nested_loops_on_one_level(void **state)
{
    (void)state;
    assert_fault_of_levels(LEVEL_GANG, "nested loops share the gangs");
    assert_fault_of_levels(LEVEL_WORKER, "nested loops share a level");
    assert_fault_of_levels(LEVEL_VECTOR, "a parallel loop lies in one that took all threads");
    assert_fault_of_levels(0, "a parallel loop has no level");
}

/* ---- Variants */

static void dropped_last_variant(void **state)
{
    (void)state;
    Variant *variant = planned(two_variants, SCHEDULE_VECTORISE);
    launched_kernel(variant)->variants.count--;
    assert_fault(variant, "not just the last variant is unconditional");
}

static void variant_that_hides_the_next(void **state)
{
    (void)state;
    Variant *variant = planned(two_variants, SCHEDULE_VECTORISE);
    variant->when.count = 0;
    assert_fault(variant, "not just the last variant is unconditional");
}

static void guard_on_the_last_variant(void **state)
{
    (void)state;
    Variant *variant = planned(two_variants, SCHEDULE_VECTORISE);
    list_last(launched_kernel(variant)->variants)->guard = variant->guard;
    assert_fault(variant, "the last variant has a guard");
}

static void guard_that_names_an_index(void **state)
{
    (void)state;
    Variant *variant = planned(two_variants, SCHEDULE_VECTORISE);
    variant->guard = expr_name(variant->band->axes.items[0]->shape->index);
    assert_fault(variant, "a guard names what the launcher does not have");
}

static void variant_without_a_reason(void **state)
{
    (void)state;
    Variant *variant = planned(two_axes, SCHEDULE_GRID);
    variant->reason = NULL;
    assert_fault(variant, "a variant has no reason");
}

static void undecided_loop(void **state)
{
    (void)state;
    Variant *variant = planned(two_axes, SCHEDULE_GRID);
    variant->kernel->body->plan->mode = LOOP_AUTO;
    assert_fault(variant, "a loop is undecided");
}

/* ---- The host */

static void dropped_launch(void **state)
{
    (void)state;
    Variant *variant = planned(two_axes, SCHEDULE_GRID);
    variant->kernel->program->flows.count = 0;
    assert_fault(variant, "nothing launches it");
}

static void repeated_launch(void **state)
{
    (void)state;
    Variant *variant = planned(two_axes, SCHEDULE_GRID);
    HostFlowList *flows = &variant->kernel->program->flows;
    HostFlow *function = flows->items[0];
    list_add(flows, function);
    assert_fault(variant, "two places launch it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dropped_part),
        cmocka_unit_test(repeated_part),
        cmocka_unit_test(one_part_for_another),
        cmocka_unit_test(no_parts),
        cmocka_unit_test(part_without_variants),
        cmocka_unit_test(serial_axis),
        cmocka_unit_test(repeated_axis),
        cmocka_unit_test(axis_listed_twice),
        cmocka_unit_test(axis_within_the_innermost),
        cmocka_unit_test(nested_loops_on_one_level),
        cmocka_unit_test(dropped_last_variant),
        cmocka_unit_test(variant_that_hides_the_next),
        cmocka_unit_test(guard_on_the_last_variant),
        cmocka_unit_test(guard_that_names_an_index),
        cmocka_unit_test(variant_without_a_reason),
        cmocka_unit_test(undecided_loop),
        cmocka_unit_test(dropped_launch),
        cmocka_unit_test(repeated_launch),
    };
    return cmocka_run_group_tests(tests, NULL, release_arena);
}
