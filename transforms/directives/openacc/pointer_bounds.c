/* Gives a meaning to a pointer without bounds in a data clause. To the letter it is just a scalar, but nearly
 * every such program means what it points to:
 *
 *     void f(int n, double a[n])   copy(a)  ->  copy(a[0:n])     the declared extent
 *     void f(int n, double *p)     copy(p)  ->  copy(p[0:n])     what the construct is proved to touch
 *
 * Clauses that only find data (present, update, delete) need no bounds: see offload/data/actions.c. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/directives/openacc/normalise.h"
#include "transforms/directives/sections.h"

static bool transfers(ClauseKind kind)
{
    return kind == CLAUSE_HOST || kind == CLAUSE_DEVICE || kind == CLAUSE_COPYOUT;
}

static bool region_assigns(Stmt *stmt, void *variable)
{
    if (!stmt_is_compute_region(stmt))
        return false;
    SymbolList written = effects_of_stmt(stmt->body).written;
    return list_has(written, variable);
}

/* Such a pointer is data in its own right. */
static bool is_assigned_on_device(Stmt *stmt, const Expr *pointer)
{
    return pointer->kind == EXPR_NAME && stmt_any(stmt, region_assigns, pointer->symbol);
}

static bool gives_bounds(Stmt *stmt, void *pointer)
{
    if (stmt->kind == STMT_DIRECTIVE)
        list_each (clause, stmt->directive->clauses)
            list_each (argument, clause->arguments)
                if (argument->kind == EXPR_SECTION && !argument->is_in_bytes &&
                    expr_variable(argument->left) == pointer)
                    return true;
    return false;
}

static Expr *touched_section(const Nest *nest, const Expr *pointer)
{
    Expr *section = NULL;
    Expr *condition;
    Bounds bounds;
    if (pointer->type->base->kind == TYPE_POINTER) {
        section = bounds_of_table(nest, pointer->symbol, &condition);
    } else if (!bounds_assuming(nest, pointer->symbol, &bounds, &condition) && bounds.is_exact) {
        /* An inner clause shows that the elements are whole, and needs them so. */
        if (stmt_any(nest->stmt, gives_bounds, pointer->symbol))
            bounds.bytes = NULL;
        section = bounds_section(&bounds, pointer->symbol);
        section->location = section->left->location = pointer->location;
    }
    /* If a subscript may wrap around, the clause covers nothing, as one without bounds would. */
    for (Expr *level = section; condition && level && level->kind == EXPR_SECTION; level = level->left)
        level->length = expr_conditional(expr_copy(condition), level->length, expr_int(0));
    return section;
}

/* Returns what stands for the pointer in the clause, or NULL if it has moved to a clause of its own. */
static Expr *infer_bounds(Unit *unit, Stmt *stmt, const Clause *clause, Expr *pointer, Nest **nest)
{
    Expr *section = NULL;
    if (stmt->body && pointer->kind == EXPR_NAME) {
        *nest = *nest ? *nest : nest_analyse(stmt->body);
        section = touched_section(*nest, pointer);
    }
    if (!section) {
        warning_at(
            unit->diagnostics, pointer->location,
            "'%s' has no bounds, so '%s' covers only the pointer itself; write '%s[0:n]' for its target",
            expr_spelling(pointer), clause_name(clause->kind), expr_spelling(pointer));
        return pointer;
    }
    unit_report(unit, pointer->location, "'%s' has no bounds, so it is taken as %s", expr_spelling(pointer),
                expr_spelling(section));
    section->is_implicit = true;
    if (clause->kind != CLAUSE_COPYOUT)
        return section;
    /* The range may have gaps that are never written, and those must come back as they were. */
    directive_add_clause(stmt->directive, CLAUSE_COPY, EXPRS(section))->modifiers = clause->modifiers;
    return NULL;
}

static Expr *with_bounds(Unit *unit, Stmt *stmt, const Clause *clause, Expr *variable, Nest **nest)
{
    if (variable->kind == EXPR_SECTION || variable->type->kind != TYPE_POINTER)
        return variable;
    if (variable->kind == EXPR_NAME && variable->symbol->offload)
        return variable;
    bool is_allocated = clause_allocates(stmt->directive, clause->kind);
    Expr *length = declared_length(variable);
    if (length && (is_allocated || transfers(clause->kind))) {
        Expr *declared = expr_section(variable, expr_int(0), length);
        declared->is_implicit = true;
        return declared;
    }
    return is_allocated && !is_assigned_on_device(stmt, variable)
               ? infer_bounds(unit, stmt, clause, variable, nest)
               : variable;
}

void bound_pointers(Unit *unit, Stmt *stmt)
{
    Nest *nest = NULL;
    list_each (clause, stmt->directive->clauses) {
        if (!clause_is_data(clause->kind))
            continue;
        ExprList bounded = {0};
        list_each (variable, clause->arguments) {
            Expr *replacement = with_bounds(unit, stmt, clause, variable, &nest);
            if (replacement)
                list_add(&bounded, replacement);
        }
        clause->arguments = bounded;
    }
}

void forget_bare_pointers(Stmt *construct)
{
    list_each (clause, construct->directive->clauses) {
        if (!clause_allocates(construct->directive, clause->kind))
            continue;
        ExprList kept = {0};
        list_each (variable, clause->arguments)
            if (variable->kind != EXPR_NAME || variable->type->kind != TYPE_POINTER ||
                variable->symbol->storage != STORAGE_AUTOMATIC || is_assigned_on_device(construct, variable))
                list_add(&kept, variable);
        clause->arguments = kept;
    }
}
