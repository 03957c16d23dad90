#include "transforms/program/program.h"

#include "ast/query.h"

Program *program_new(Unit *unit)
{
    Program *program = NEW(Program);
    program->unit = unit;
    return program;
}

Kernel *program_launched_kernel(const Program *program, const Expr *call)
{
    return map_get(&program->launchers, expr_callee(call));
}

void program_add_kernel(Program *program, Kernel *kernel)
{
    list_add(&program->kernels, kernel);
    map_put(&program->launchers, kernel->launcher, kernel);
}
