/* The pass that plans every kernel and every routine, and tells the user of the path that is expected to run.
 */
#include "transforms/passes.h"
#include "transforms/schedules/decide.h"
#include "transforms/schedules/general/general.h"

static void report_expected_path(const Kernel *kernel)
{
    const Variant *variant = kernel->variants.items[0];
    list_each (note, variant->notes)
        list_add(&kernel->unit->report, note);
    if (variant->schedule == SCHEDULE_SERIAL)
        warn_of_missing_clause(variant);
    if (!variant->has_spare_parts)
        list_each (part, variant->parts)
            report_expected_path(part);
}

void plan_program(Program *program)
{
    list_each (kernel, program->kernels) {
        plan_kernel(kernel);
        report_expected_path(kernel);
    }
    list_each (routine, program->routines)
        plan_routine(program, routine);
    program->is_planned = true;
}
