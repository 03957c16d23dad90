/* Refuses directives that are misplaced, badly nested or at odds with the code under them. What needs the
 * loops' plans is checked when those are made: see loop_plans.c, levels.c and default_none.c. */
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/jumps.h"
#include "transforms/analysis/syntax/omp_words.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/directives/sections.h"
#include "transforms/passes.h"

typedef struct {
    Diagnostics *diagnostics;
    Symbol *function;
    StmtList constructs; /* open, outermost first */
} Checker;

static bool runs_on_device(DirectiveKind kind)
{
    return directive_is_compute(kind) || kind == DIRECTIVE_MINT_FOR;
}

static bool may_be_in_device_code(DirectiveKind kind)
{
    return kind == DIRECTIVE_LOOP || kind == DIRECTIVE_ATOMIC || kind == DIRECTIVE_CACHE;
}

static void check_placement(const Checker *checker, const Directive *directive)
{
    DirectiveKind kind = directive->kind;
    if (!checker->function && kind != DIRECTIVE_DECLARE && kind != DIRECTIVE_ROUTINE) {
        error_at(checker->diagnostics, directive->location, "'%s' must be inside a function",
                 directive->name);
        return;
    }
    list_each (construct, checker->constructs) {
        const Directive *outer = construct->directive;
        bool is_misplaced =
            (runs_on_device(outer->kind) && !may_be_in_device_code(kind) && kind != DIRECTIVE_ROUTINE) ||
            (outer->kind == DIRECTIVE_MINT_PARALLEL && kind == DIRECTIVE_MINT_PARALLEL);
        if (is_misplaced) {
            bool means_loop = directive_is_compute(kind) && directive_is_compute(outer->kind);
            error_at(checker->diagnostics, directive->location, "'%s' cannot be inside '%s'%s",
                     directive->name, outer->name,
                     means_loop ? "; use '#pragma acc loop' for an inner loop" : "");
            note_at(checker->diagnostics, outer->location, "'%s' starts here", outer->name);
            return;
        }
    }
}

static bool is_copied_back(Expr *expr, void *context)
{
    const Directive *data = context;
    list_each (clause, data->clauses)
        list_each (variable, clause->arguments)
            if ((clause->kind == CLAUSE_COPY || clause->kind == CLAUSE_COPYOUT) && expr->kind == EXPR_NAME &&
                clause_variable_root(variable) == expr->symbol)
                return true;
    return false;
}

/* The host runs these constructs, so it can end them on any way out that runs cleanups. */
static bool allow_exit(const Checker *checker, Directive *directive, const Stmt *jump)
{
    if ((directive->kind != DIRECTIVE_DATA && directive->kind != DIRECTIVE_HOST_DATA) ||
        jump_skips_cleanups(jump))
        return false;
    warning_at(checker->diagnostics, jump->location,
               "OpenACC does not let '%s' leave a '%s' region; the region ends here as at its end",
               jump_name(jump), directive->name);
    if (jump->value && expr_any(jump->value, is_copied_back, directive))
        warning_at(checker->diagnostics, jump->value->location,
                   "this value is computed before the region copies its data back");
    return true;
}

static void check_jumps(const Checker *checker, Stmt *construct)
{
    Directive *directive = construct->directive;
    /* A sequential loop may be left like any other; loop_plans.c checks the parallel ones. */
    if (directive->kind == DIRECTIVE_LOOP || directive->kind == DIRECTIVE_MINT_SINGLE)
        return;
    StmtList exits = jumps_out_of(construct->body), entries = jumps_into(construct->body, checker->function);
    list_each (jump, exits) {
        if (allow_exit(checker, directive, jump))
            continue;
        error_at(checker->diagnostics, jump->location,
                 "'%s' cannot leave a '%s' region; set a flag, and test it after the region", jump_name(jump),
                 directive->name);
        note_at(checker->diagnostics, directive->location, "the region starts here");
    }
    list_each (jump, entries) {
        error_at(checker->diagnostics, jump->location, "'%s' cannot jump into a '%s' region", jump_name(jump),
                 directive->name);
        note_at(checker->diagnostics, directive->location, "the region starts here");
    }
}

static const char *atomic_forms(const Directive *directive)
{
    if (directive_has_openmp_clause(directive, "compare"))
        return "'atomic compare' needs a form such as 'if (x < e) x = e;' or 'x = x == e ? d : x;'";
    if (directive_clause(directive, CLAUSE_READ))
        return "'atomic read' needs the form 'v = x;'";
    if (directive_clause(directive, CLAUSE_WRITE))
        return "'atomic write' needs the form 'x = e;'";
    if (directive_clause(directive, CLAUSE_CAPTURE))
        return "'atomic capture' needs a form such as 'v = x++;', 'v = x op= e;' or '{ v = x; x = e; }'";
    return "'atomic' needs the form 'x++;', 'x op= e;', 'x = x op e;' or 'x = e op x;'";
}

void check_atomic(Diagnostics *diagnostics, const Stmt *construct)
{
    Atomic atomic;
    if (!atomic_recognise(construct, &atomic))
        error_at(diagnostics, construct->body->location, "%s, with a scalar x%s",
                 atomic_forms(construct->directive),
                 directive_clause(construct->directive, CLAUSE_READ) ? "" : " that e does not use");
    else if (expr_is_bit_field(atomic.target))
        error_at(diagnostics, atomic.target->location,
                 "the bit-field '%s' cannot be atomic; make it an ordinary member",
                 expr_spelling(atomic.target));
}

/* ---- Variables in clauses */

/* What the operator needs and the type lacks, or NULL. */
static const char *reduction_needs(ReductionOperator op, Type *type)
{
    type = type_element(type);
    if (type->kind == TYPE_STRUCT) {
        list_each (member, type->tag->members) {
            const char *need =
                member->is_bit_field ? "members that are not bit-fields" : reduction_needs(op, member->type);
            if (need)
                return need;
        }
        return NULL;
    }
    if (op == REDUCE_BIT_AND || op == REDUCE_BIT_OR || op == REDUCE_BIT_XOR)
        return type_is_integer(type) ? NULL : "integers";
    if (op == REDUCE_MAX || op == REDUCE_MIN)
        return type_is_integer(type) || type_is_floating(type) ? NULL : "real numbers";
    return type_is_arithmetic(type) ? NULL : "numbers";
}

static void check_reduced(const Checker *checker, const Clause *clause, const Expr *variable)
{
    Type *type = variable->type;
    if (type->kind == TYPE_POINTER && declared_length(variable))
        type = type->base;
    const char *need = reduction_needs(clause->reduction, type);
    if (need)
        error_at(checker->diagnostics, variable->location,
                 "a '%s' reduction needs %s, but '%s' has type '%s'%s", reduction_spelling(clause->reduction),
                 need, expr_spelling(variable), type_spelling(variable->type),
                 variable->type->kind == TYPE_POINTER ? "; give a section such as '[0:n]'" : "");
    else if (type_is_const(type))
        error_at(checker->diagnostics, variable->location, "'%s' is constant, so it cannot be reduced",
                 expr_spelling(variable));
}

static void check_variable(const Checker *checker, const Clause *clause, Expr *variable)
{
    const Type *array = section_array(variable)->type;
    bool needs_pointer = clause->kind == CLAUSE_ATTACH || clause->kind == CLAUSE_DETACH;
    if (clause->kind == CLAUSE_REDUCTION)
        check_reduced(checker, clause, variable);
    else if (expr_is_bit_field(variable))
        error_at(checker->diagnostics, variable->location,
                 "'%s' cannot take the bit-field '%s'; name the struct", clause_name(clause->kind),
                 expr_spelling(variable));
    else if ((needs_pointer || clause->kind == CLAUSE_DEVICEPTR) && array->kind != TYPE_POINTER)
        error_at(checker->diagnostics, variable->location, "'%s' needs a pointer, but '%s' has type '%s'",
                 clause_name(clause->kind), expr_spelling(section_array(variable)), type_spelling(array));
}

static bool makes_copies(ClauseKind kind)
{
    return kind == CLAUSE_PRIVATE || kind == CLAUSE_FIRSTPRIVATE || kind == CLAUSE_REDUCTION;
}

static bool clauses_conflict(const Clause *a, const Clause *b)
{
    if (!makes_copies(a->kind) || !makes_copies(b->kind))
        return false;
    if (a->kind == CLAUSE_REDUCTION && b->kind == CLAUSE_REDUCTION)
        return a->reduction != b->reduction;
    return a->kind == CLAUSE_REDUCTION || b->kind == CLAUSE_REDUCTION;
}

static void check_conflicts(const Checker *checker, const Directive *directive, const Clause *clause,
                            const Expr *variable)
{
    list_each (earlier, directive->clauses) {
        if (earlier == clause)
            return;
        if (!clauses_conflict(earlier, clause))
            continue;
        list_each (other, earlier->arguments)
            if (expr_equal(other, variable))
                error_at(checker->diagnostics, variable->location,
                         "'%s' is already in a '%s' clause; keep one of the two", expr_spelling(variable),
                         clause_name(earlier->kind));
    }
}

static void check_clauses(const Checker *checker, const Directive *directive)
{
    list_each (clause, directive->clauses) {
        if (!clause_is_data(clause->kind) && !makes_copies(clause->kind))
            continue;
        list_each (variable, clause->arguments) {
            check_variable(checker, clause, variable);
            check_conflicts(checker, directive, clause, variable);
        }
    }
}

static void check_file_scope_declare(const Checker *checker, const Directive *directive)
{
    list_each (clause, directive->clauses) {
        if (clause->kind == CLAUSE_COPY || clause->kind == CLAUSE_COPYOUT || clause->kind == CLAUSE_PRESENT)
            error_at(checker->diagnostics, clause->location,
                     "'declare %s' must be inside a function; at file scope use 'copyin' or 'create'",
                     clause_name(clause->kind));
        list_each (variable, clause->arguments) {
            const Expr *whole = section_array(variable);
            if (whole->kind != EXPR_NAME || whole->symbol->storage == STORAGE_THREAD)
                error_at(checker->diagnostics, variable->location,
                         "'declare' at file scope takes whole variables that are not thread-local");
            else if (whole != variable && whole->type->kind == TYPE_POINTER)
                warning_at(
                    checker->diagnostics, variable->location,
                    "'declare' at file scope covers only the pointer '%s'; use 'enter data' on '%s' once "
                    "it is allocated",
                    expr_spelling(whole), expr_spelling(variable));
        }
    }
}

static bool enter(Stmt **slot, void *context)
{
    Checker *checker = context;
    Stmt *stmt = *slot;
    if (stmt_is_function_definition(stmt))
        checker->function = stmt->symbol;
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    const Directive *directive = stmt->directive;
    check_placement(checker, directive);
    check_clauses(checker, directive);
    if (directive->kind == DIRECTIVE_DECLARE && !checker->function)
        check_file_scope_declare(checker, directive);
    if (checker->function && directive->kind == DIRECTIVE_DECLARE && directive_clause(directive, CLAUSE_LINK))
        error_at(checker->diagnostics, directive->location, "'declare link' must be at file scope");
    if (directive->kind == DIRECTIVE_ATOMIC)
        check_atomic(checker->diagnostics, stmt);
    else if (stmt->body && checker->function)
        check_jumps(checker, stmt);
    list_add(&checker->constructs, stmt);
    return true;
}

static void leave(Stmt **slot, void *context)
{
    Checker *checker = context;
    if (stmt_is_function_definition(*slot))
        checker->function = NULL;
    checker->constructs.count -= (*slot)->kind == STMT_DIRECTIVE;
}

void check_directives(Unit *unit)
{
    aliasing_rules_from(unit);
    Checker checker = {.diagnostics = unit->diagnostics};
    walk_stmt(&unit->root, &(Visitor){.stmt = enter, .after_stmt = leave, .context = &checker});
}
