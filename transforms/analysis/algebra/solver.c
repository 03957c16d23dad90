/* The only file that knows isl. Its calls accept NULL, so a failure anywhere arrives at the final answer. */
#include "transforms/analysis/algebra/solver.h"

#include <isl/constraint.h>
#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

enum { OPERATION_BUDGET = 100000, MAX_CASES = 128, MAX_PROJECTED_CASES = 9 };

typedef LIST(const Monomial *) Columns;

typedef struct {
    isl_ctx *context;
    bool (*is_given)(const Monomial *term); /* the others are projected out */
    Columns givens, variables;
} Solver;

static int column_of(Columns columns, const Monomial *term)
{
    list_each (column, columns)
        if (monomial_compare(column, term) == 0)
            return column_index;
    return -1;
}

static void add_columns(Solver *solver, PolyList polys)
{
    list_each (poly, polys)
        for (int i = 0; i < poly.count && poly.terms[i].degree > 0; i++) {
            Columns *columns = solver->is_given(&poly.terms[i]) ? &solver->givens : &solver->variables;
            if (column_of(*columns, &poly.terms[i]) < 0)
                list_add(columns, &poly.terms[i]);
        }
}

static void add_system_columns(Solver *solver, const System *system)
{
    add_columns(solver, system->equations);
    list_each (domain, system->domains)
        list_each (piece, domain.pieces)
            add_columns(solver, piece);
}

static isl_space *new_space(const Solver *solver)
{
    return isl_space_set_alloc(solver->context, 0,
                               (unsigned)(solver->givens.count + solver->variables.count));
}

static isl_mat *new_rows(const Solver *solver, PolyList polys)
{
    int width = 1 + solver->givens.count + solver->variables.count;
    isl_mat *rows = isl_mat_alloc(solver->context, (unsigned)polys.count, (unsigned)width);
    list_each (poly, polys) {
        for (int column = 0; column < width; column++)
            rows = isl_mat_set_element_si(rows, poly_index, column, 0);
        for (int i = 0; i < poly.count; i++) {
            const Monomial *term = &poly.terms[i];
            int column = term->degree == 0 ? 0
                         : solver->is_given(term)
                             ? 1 + column_of(solver->givens, term)
                             : 1 + solver->givens.count + column_of(solver->variables, term);
            rows = isl_mat_set_element_val(rows, poly_index, column,
                                           isl_val_int_from_si(solver->context, term->coefficient));
        }
    }
    return rows;
}

static int count_cases(const System *system)
{
    int count = 1;
    list_each (domain, system->domains)
        count = count > MAX_CASES ? count : count * domain.pieces.count;
    return count;
}

/* One piece of each domain. isl's own unions cost far more than taking the cases in turn. */
static isl_basic_set *new_case(const Solver *solver, const System *system, int number)
{
    PolyList constraints = {0};
    list_each (domain, system->domains) {
        list_each (constraint, domain.pieces.items[number % domain.pieces.count])
            list_add(&constraints, constraint);
        number /= domain.pieces.count;
    }
    return isl_basic_set_from_constraint_matrices(new_space(solver), new_rows(solver, system->equations),
                                                  new_rows(solver, constraints), isl_dim_cst, isl_dim_param,
                                                  isl_dim_set, isl_dim_div);
}

static void start(Solver *solver)
{
    solver->context = isl_ctx_alloc();
    if (!solver->context)
        internal_error("cannot start isl");
    isl_options_set_on_error(solver->context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(solver->context, OPERATION_BUDGET);
}

bool system_is_impossible(const System *system)
{
    int cases = count_cases(system);
    if (cases > MAX_CASES)
        return false;
    Solver solver = {.is_given = monomial_is_invariant};
    add_system_columns(&solver, system);
    start(&solver);
    bool is_empty = true;
    for (int i = 0; is_empty && i < cases; i++) {
        isl_basic_set *set = new_case(&solver, system, i);
        is_empty = isl_basic_set_is_empty(set) == isl_bool_true;
        isl_basic_set_free(set);
    }
    isl_ctx_free(solver.context);
    return is_empty;
}

static isl_set *new_given_set(const Solver *solver, const System *system)
{
    isl_set *set = isl_set_empty(new_space(solver));
    for (int i = 0; i < count_cases(system); i++)
        set = isl_set_union(set, isl_set_from_basic_set(new_case(solver, system, i)));
    return isl_set_project_out(set, isl_dim_set, (unsigned)solver->givens.count,
                               (unsigned)solver->variables.count);
}

bool system_follows(const System *premise, const System *conclusion)
{
    if (count_cases(premise) > MAX_PROJECTED_CASES || count_cases(conclusion) > MAX_PROJECTED_CASES)
        return false;
    Solver solver = {.is_given = monomial_is_invariant};
    add_system_columns(&solver, premise);
    add_system_columns(&solver, conclusion);
    start(&solver);
    isl_set *given = new_given_set(&solver, premise);
    isl_set *found = new_given_set(&solver, conclusion);
    bool follows =
        isl_set_is_empty(given) == isl_bool_false && isl_set_is_subset(given, found) == isl_bool_true;
    isl_set_free(given);
    isl_set_free(found);
    isl_ctx_free(solver.context);
    return follows;
}

static bool has_no_twin(const Monomial *term)
{
    return !monomial_has_twin(term);
}

bool system_is_covered(const System *system, SystemList covers)
{
    Solver solver = {.is_given = has_no_twin};
    add_system_columns(&solver, system);
    int cases = count_cases(system);
    list_each (cover, covers) {
        add_system_columns(&solver, &cover);
        cases += count_cases(&cover);
    }
    if (cases > MAX_CASES)
        return false;
    start(&solver);
    isl_set *left = new_given_set(&solver, system);
    list_each (cover, covers)
        left = isl_set_subtract(left, new_given_set(&solver, &cover));
    bool is_covered = isl_set_is_empty(left) == isl_bool_true;
    isl_set_free(left);
    isl_ctx_free(solver.context);
    return is_covered;
}
