/* Loops shaped like iterative solvers, in which the results of reductions go through arithmetic, variables
 * and calls to later kernels. Vectors hold small whole numbers, and each kernel records the scalar that it
 * got. */
#include "testsuite/generator/program.h"

enum { VECTORS = 3, SCALARS = 4, RECORDS = 16 };

typedef struct {
    int length;
    const char *vectors[VECTORS], *scalars[SCALARS], *records, *step;
    const char *dot, *update;
} Solver;

static const char *any_real_type(void)
{
    return text_of("double", "double", "float");
}

static const char *new_array(const char *stem, int length)
{
    const char *name = new_name(stem, true);
    declare((Declaration){name, string_format("static double %s[%d];\n", name, length), .is_global = true});
    return name;
}

static const char *any_vector(const Solver *solver)
{
    return solver->vectors[choose(VECTORS)];
}

static const char *any_scalar(const Solver *solver)
{
    return solver->scalars[choose(SCALARS)];
}

static const char *reducing(const Solver *solver, const char *sum, const char *x, const char *y)
{
    bool is_sum = chance(75);
    const char *term = string_format("%s[i] * %s[i]", x, y);
    return string_format(
        "#pragma acc %s reduction(%s:%s)%s default(present)\nfor (int i = 0; i < %d; i++)\n%s\n",
        text_of("parallel loop", "kernels loop independent"), is_sum ? "+" : "max", sum,
        chance(20) ? string_format(" copy(%s)", sum) : "", rarely(10) ? 0 : solver->length,
        is_sum ? string_format("%s += %s;", sum, term)
               : string_format("%s = %s > %s ? %s : %s;", sum, term, sum, term, sum));
}

static const char *updating(const Solver *solver, const char *factor, const char *x, const char *y,
                            const char *record)
{
    bool is_queued = rarely(15);
    return string_format(
        "#pragma acc parallel loop present(%s[0:%d], %s[0:%d], %s)%s\nfor (int i = 0; i < %d; i++) {\n"
        "%s[i] = (int)(%s[i] + 3 * %s[i] + (%s > 2)) %% 5;\nif (i == 0)\n%s[%s] = %s;\n}\n%s",
        x, solver->length, y, solver->length, solver->records, is_queued ? " async(3)" : "", solver->length,
        y, y, x, factor, solver->records, record, factor, is_queued ? "#pragma acc wait(3)\n" : "");
}

static void declare_functions(Solver *solver)
{
    const char *type = any_real_type();
    solver->dot = declare_function(
        "dot", string_format("%s%s", text_of("static ", ""), any_real_type()),
        string_format("(const double *x, const double *y)\n{\n%s sum = %d;\n%sreturn sum;\n}\n", type,
                      choose(3), reducing(solver, "sum", "x", "y")));
    solver->update =
        declare_function("update", text_of("static void", "void"),
                         string_format("(%s factor, const double *x, double *y, int record)\n{\n%s}\n",
                                       any_real_type(), updating(solver, "factor", "x", "y", "record")));
}

static const char *any_formula(const Solver *solver, int depth)
{
    int kind = weighted(6, 2, 2, depth < 3 ? 9 : 0, depth < 3 ? 4 : 0);
    if (kind == 0)
        return any_scalar(solver);
    if (kind == 1)
        return text_of("3", "0.1", "0.7f", solver->step);
    if (kind == 2)
        return string_format("%s(%s, %s)", solver->dot, any_vector(solver), any_vector(solver));
    const char *first = PART(any_formula(solver, depth + 1));
    if (kind == 4)
        return string_format("(%s%s)", text_of("-", "(float)", "(double)"), first);
    const char *second = PART(any_formula(solver, depth + 1));
    return text_of(string_format("(%s / (0.5 + fabs((double)%s)))", first, second),
                   string_format("(%s + %s)", first, second), string_format("(%s - %s)", first, second),
                   string_format("(%s * %s)", first, second),
                   string_format("((double)%s / %s)", first, second),
                   string_format("(%s + sqrt(fabs((double)%s)))", first, second),
                   string_format("(%s > 9 ? %s : 2)", first, second));
}

static const char *solver_statement(const Solver *solver)
{
    const char *scalar = any_scalar(solver), *x = any_vector(solver), *y = any_vector(solver);
    const char *record = string_format("(%s + %d) %% %d", solver->step, choose(RECORDS), RECORDS);
    switch (weighted(5, 5, 3, 3, 1, 1)) {
    case 0:
        return string_format("%s(%s, %s, %s, %s);\n", solver->update, PART(any_formula(solver, 0)), x, y,
                             record);
    case 1:
        return string_format("%s %s %s;\n", scalar, text_of("=", "=", "+=", "-=", "/="),
                             PART(any_formula(solver, 0)));
    case 2:
        return string_format("%s = %d;\n%s", scalar, choose(3), reducing(solver, scalar, x, y));
    case 3:
        return updating(solver, scalar, x, y, record);
    case 4:
        return string_format("if (%s > %d)\n%s\n", scalar, 100 << choose(8),
                             text_of("break;", "continue;", string_format("mix(%s);", any_scalar(solver))));
    default:
        return string_format("#pragma acc update self(%s)\nmix(%s[%s]);\n", solver->records, solver->records,
                             record);
    }
}

const char *solver_steps(void)
{
    Solver solver = {.length = program.sizes[2] * (program.is_large ? number_of(1, 20) : 1),
                     .records = new_array("records", RECORDS),
                     .step = new_name("step", false)};
    const char *before = "", *after = "", *names = solver.records, *body = "";
    for (int i = 0; i < VECTORS; i++) {
        const char *name = solver.vectors[i] = new_array("vector", solver.length);
        before = string_format("%sfor (int k = 0; k < %d; k++)\n%s[k] = k * %d %% 5;\n", before,
                               solver.length, name, i + 1);
        after = string_format("%sfor (int k = 0; k < %d; k++)\nmix(%s[k]);\n", after, solver.length, name);
        names = string_format("%s, %s", names, name);
    }
    for (int i = 0; i < SCALARS; i++) {
        solver.scalars[i] = new_name("scalar", false);
        before = string_format("%s%s %s = %d;\n", before, any_real_type(), solver.scalars[i], i + 1);
        after = string_format("%smix(%s);\n", after, solver.scalars[i]);
    }
    declare_functions(&solver);
    for (int i = between(4, 12); i > 0; i--)
        body = joined(body, PART(solver_statement(&solver)));
    const char *loop = braced(string_format("for (int %s = 0; %s < %d; %s++)", solver.step, solver.step,
                                            number_of(3, 6, 30), solver.step),
                              body);
    program.rounds = true;
    return braced(
        "",
        string_format(
            "%s%s#pragma acc data copy(%s)\n%s%sfor (int k = 0; k < %d; k++)\nmix(%s[k]);\nshow(\"%s\");\n",
            wait_for_queues(), before, names, loop, after, RECORDS, solver.records, solver.records));
}
