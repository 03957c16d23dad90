/* Data clauses that are valid, but whose meaning in OpenACC is seldom the one intended. */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/directives/openacc/normalise.h"
#include "transforms/directives/sections.h"

/* ---- a[n] for a[0:n] */

/* Not a[0], which the code may spell as *a or a->x. */
static bool is_later_element(const Expr *variable)
{
    int64_t index = 0;
    return variable->kind == EXPR_INDEX && !(constant_integer(variable->right, &index) && index == 0);
}

static bool is_section_up_to(Expr *expr, void *context)
{
    const Expr *element = context;
    int64_t first = 0;
    return expr->kind == EXPR_SECTION && expr->length &&
           (!expr->right || (constant_integer(expr->right, &first) && first == 0)) &&
           expr_equal(expr_unconverted(expr->left), expr_unconverted(element->left)) &&
           expr_equal(expr_unconverted(expr->length), expr_unconverted(element->right));
}

/* The function has a[0:n] elsewhere, and nothing in the construct knows n. */
static bool is_spelled_out_elsewhere(const Symbol *function, Stmt *construct, Expr *element)
{
    SymbolList variables = expr_free_variables(element->right);
    list_each (variable, variables)
        if (stmt_mentions(construct->body, variable))
            return false;
    return variables.count && stmt_any_expr(function->body, is_section_up_to, element);
}

typedef struct {
    const Symbol *array;
    SymbolSet changed;
} Movement;

static bool may_move_through(Expr *expr, void *context)
{
    const Movement *movement = context;
    bool uses_array =
        expr->kind == EXPR_INDEX && expr_variable(expr_unconverted(expr->left)) == movement->array;
    list_each (argument, expr->arguments)
        uses_array |= expr_mentions(argument, movement->array);
    SymbolList variables = uses_array ? expr_free_variables(expr) : (SymbolList){0};
    list_each (variable, variables)
        if (variable != movement->array && set_has(movement->changed, variable))
            return true;
    return false;
}

/* A subscript of the array, or a call that is given it, depends on a variable that the construct changes. */
static bool seems_to_use_many(Stmt *construct, const Symbol *array)
{
    return stmt_any_expr(construct->body, may_move_through,
                         &(Movement){array, changes_of(construct->body).variables});
}

/* The construct is proved to touch a range from a fixed start, which ends before the element. */
static bool touches_others(Stmt *construct, const Expr *element)
{
    const Symbol *array = expr_variable(element->left);
    Bounds bounds;
    int64_t count = 0, first = 0;
    return array && !bounds_of(nest_analyse(construct->body), array, &bounds) && bounds.is_exact &&
           constant_integer(bounds.first, &first) &&
           !(constant_integer(bounds.count, &count) && count <= 1) &&
           bounds_end_before(construct->body, array, element->right);
}

/* To the letter it is one element, and PGI's compiler reads it as a section. That reading is taken only where
 * the other cannot be meant. */
void settle_elements(Unit *unit, const Symbol *function, Stmt *construct, StmtList around)
{
    list_each (clause, construct->directive->clauses) {
        if (!clause_allocates(construct->directive, clause->kind))
            continue;
        list_each (variable, clause->arguments) {
            const Symbol *array = is_later_element(variable) ? clause_variable_root(variable) : NULL;
            if (!array || !is_named_once(construct->directive, around, array) ||
                !stmt_mentions(construct->body, array) || stmt_holds_expr(construct->body, variable))
                continue;
            const char *length = expr_spelling(variable->right);
            /* One element may well be copied for an unseen use, but it is no work space. */
            if ((clause->kind == CLAUSE_CREATE && is_spelled_out_elsewhere(function, construct, variable) &&
                 seems_to_use_many(construct, array)) ||
                touches_others(construct, variable)) {
                Expr *whole = expr_section(expr_unconverted(variable->left), expr_int(0), variable->right);
                whole->location = variable->location;
                clause->arguments.items[variable_index] = whole;
                warning_at(
                    unit->diagnostics, variable->location,
                    "'%s' is a single element, which cannot be meant here; taking it as the section '[0:%s]'",
                    expr_spelling(variable), length);
            } else {
                warning_at(unit->diagnostics, variable->location,
                           "'%s' is a single element, and not one that this construct names; a section is "
                           "written '[0:%s]'",
                           expr_spelling(variable), length);
            }
        }
    }
}

/* ---- A scalar that is assigned on the device, and then taken from the host */

typedef struct {
    SymbolSet assigned, fetched;
} Scalars;

static bool note_scalars(Stmt *stmt, void *context)
{
    Scalars *scalars = context;
    if (stmt->kind != STMT_DIRECTIVE)
        return false;
    list_each (clause, stmt->directive->clauses)
        list_each (argument, clause->arguments) {
            Symbol *scalar = clause_is_data(clause->kind) ? expr_variable(argument) : NULL;
            if (!scalar || !type_is_arithmetic(scalar->type) || scalar->linkage != LINKAGE_NONE)
                continue;
            if (clause->kind == CLAUSE_HOST || clause->kind == CLAUSE_COPY ||
                clause->kind == CLAUSE_COPYOUT || stmt_is_directive(stmt, DIRECTIVE_DECLARE))
                set_add(&scalars->fetched, scalar);
            if (clause->kind != CLAUSE_PRESENT || !stmt_is_compute_region(stmt))
                continue;
            SymbolList written = effects_of_stmt(stmt->body).written;
            if (list_has(written, scalar))
                set_add(&scalars->assigned, scalar);
        }
    return false;
}

SymbolList scalars_left_on_device(Stmt *function_body)
{
    Scalars scalars = {0};
    stmt_any(function_body, note_scalars, &scalars);
    SymbolList left = {0};
    list_each (scalar, scalars.assigned.list)
        if (!set_has(scalars.fetched, scalar))
            list_add(&left, scalar);
    return left;
}

void check_stale_scalars(Unit *unit, const Stmt *compute, StmtList around, SymbolList left_on_device)
{
    if (!left_on_device.count || stmt_is_directive(compute, DIRECTIVE_KERNELS))
        return;
    Effects effects = effects_of_stmt(compute->body);
    list_each (scalar, left_on_device) {
        bool is_named = directive_names_variable(compute->directive, scalar);
        list_each (outer, around)
            is_named |= directive_names_variable(outer->directive, scalar);
        if (!is_named && list_has(effects.read, scalar) && !list_has(effects.written, scalar))
            warning_at(
                unit->diagnostics, compute->directive->location,
                "'%s' is firstprivate here, so this region gets the host's value, and not the one that "
                "another region leaves on the device; name it in 'present', or in 'firstprivate' if "
                "this is meant",
                scalar->name);
    }
}
