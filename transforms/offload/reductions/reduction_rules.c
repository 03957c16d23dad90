/* A clause is the user's word that the order is free. It is not taken where the body shows otherwise. */
#include "transforms/offload/reductions/reduction_rules.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/reductions.h"

/* `ok &= x` under reduction(&&:ok) is what people mean. */
static bool are_alike(ReductionOperator a, ReductionOperator b)
{
    return ((a == REDUCE_AND || a == REDUCE_BIT_AND) && (b == REDUCE_AND || b == REDUCE_BIT_AND)) ||
           ((a == REDUCE_OR || a == REDUCE_BIT_OR) && (b == REDUCE_OR || b == REDUCE_BIT_OR));
}

static bool accumulates(ReductionOperator op)
{
    return op == REDUCE_SUM || op == REDUCE_PRODUCT || op == REDUCE_BIT_XOR;
}

/* ---- Bodies that do more than update */

typedef struct {
    Expr *place;
    const Symbol *root;
    SymbolList outer;
} Watch;

static bool is_place(Expr *expr, void *context)
{
    return expr_equal(expr, ((const Watch *)context)->place);
}

/* It changes something else that outlives the iteration. */
static bool stores_elsewhere(Expr *expr, void *context)
{
    const Watch *watch = context;
    Expr *target = expr_modified(expr);
    if (!target || (clause_variable_root(target) == watch->root && expr_any(target, is_place, context)))
        return false;
    return !lvalue_variable(target) || list_has(watch->outer, lvalue_variable(target));
}

static bool stores_place_elsewhere(Expr *expr, void *watch)
{
    return stores_elsewhere(expr, watch) && expr_any(expr, is_place, watch);
}

static bool decides_other_stores(Stmt *stmt, void *watch)
{
    return stmt->kind != STMT_EXPRESSION && stmt->value && expr_any(stmt->value, is_place, watch) &&
           stmt_any_expr(stmt, stores_elsewhere, watch);
}

/* Whether other results depend on a value that only the serial loop has. */
static bool shows_running_value(Stmt *loop, const Reduction *reduction)
{
    Expr *variable = reduction->variable;
    Watch watch = {variable->kind == EXPR_SECTION ? expr_unconverted(variable->left) : variable,
                   clause_variable_root(variable), stmt_free_variables(loop->body)};
    return stmt_any_expr(loop->body, stores_place_elsewhere, &watch) ||
           stmt_any(loop->body, decides_other_stores, &watch);
}

typedef struct {
    const Symbol *variable;
    Expr *value;
} Flag;

static bool stores_another_value(Expr *expr, void *context)
{
    Flag *flag = context;
    const Expr *target = expr_modified(expr);
    long double value = 0;
    if (!target || expr_variable(target) != flag->variable)
        return false;
    flag->value = flag->value ? flag->value : expr->right;
    return expr->op != OP_NONE || !constant_real(expr->right, &value) ||
           !expr_equal(flag->value, expr->right);
}

Expr *only_constant_stored(Stmt *stmt, const Symbol *variable)
{
    Flag flag = {variable, NULL};
    return stmt_any_expr(stmt, stores_another_value, &flag) ? NULL : flag.value;
}

/* A scalar that nothing but the loop's own text can change. */
static Symbol *plain_scalar(const Reduction *reduction, const Effects *effects)
{
    Symbol *variable = expr_variable(reduction->variable);
    return variable && type_is_arithmetic(variable->type) && !variable->offload &&
                   !list_has(effects->escaping, variable)
               ? variable
               : NULL;
}

/* A share of a maximum or minimum starts at the end of its type's range, which a conversion may not keep. */
typedef struct {
    const Expr *place;
    int calls; /* that have been followed */
    const Type *lossy;
} Conversions;

/* The place itself, or an element of it. */
static bool is_value_of(const Expr *expr, const Expr *place)
{
    while (!expr_equal(expr, place) &&
           (expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE)))
        expr = expr_unconverted(expr->left);
    return expr_equal(expr, place);
}

static bool converts_lossily(Expr *expr, void *context)
{
    enum { MOST_CALLS = 16 };
    Conversions *search = context;
    if (expr->kind == EXPR_CAST && type_is_arithmetic(expr->type) && expr->type->kind != TYPE_BOOL &&
        type_is_integer(expr->left->type) && !type_holds_values_of(expr->type, expr->left->type) &&
        is_value_of(expr_unwidened(expr->left), search->place)) {
        search->lossy = expr->type;
        return true;
    }
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_callee(expr) : NULL;
    callee = callee && callee->twin && callee->twin->body ? callee->twin : callee;
    if (!callee || !callee->body || callee->parameters.count != expr->arguments.count)
        return false;
    const Expr *place = search->place;
    list_each (argument, expr->arguments) {
        Expr *parameter = expr_name(callee->parameters.items[argument_index]);
        bool is_address = argument->kind == EXPR_UNARY && argument->op == OP_ADDRESS;
        if (!is_value_of(is_address ? argument->left : expr_unwidened(argument), place) ||
            search->calls++ >= MOST_CALLS)
            continue;
        search->place = parameter;
        stmt_any_expr(callee->body, converts_lossily, search);
        search->place = place;
    }
    return search->lossy != NULL;
}

static const char *extreme_obstacle(Stmt *loop, const Reduction *reduction)
{
    const Expr *variable = reduction->variable;
    Conversions search = {.place =
                              variable->kind == EXPR_SECTION ? expr_unconverted(variable->left) : variable};
    if ((reduction->op != REDUCE_MAX && reduction->op != REDUCE_MIN) ||
        !stmt_any_expr(loop->body, converts_lossily, &search))
        return NULL;
    return string_format("'%s' is converted to '%s', which does not hold all its values",
                         expr_spelling(variable), type_spelling(search.lossy));
}

typedef struct {
    const Expr *array;
    ExprList used, stored; /* its numbers; one whose address is taken counts as stored */
} Elements;

static bool note_element(Expr **slot, void *context)
{
    Elements *elements = context;
    Expr *expr = *slot;
    Expr *target = expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? expr->left : expr_modified(expr);
    if (target && is_value_of(target, elements->array))
        list_add(&elements->stored, target);
    if (type_is_arithmetic(expr->type) && is_value_of(expr, elements->array))
        list_add(&elements->used, expr);
    return expr->kind != EXPR_SIZEOF;
}

/* As h[0] in `h[k] += h[0]`. A share holds neither its value nor, if it lies outside the section, its place.
 */
static bool reads_other_element(Stmt *loop, const Expr *place)
{
    Elements elements = {.array = place->kind == EXPR_SECTION ? expr_unconverted(place->left) : place};
    walk_stmt(&loop->body, &(Visitor){.expr = note_element, .context = &elements});
    list_each (used, elements.used) {
        bool is_stored = elements.stored.count == 0;
        list_each (stored, elements.stored)
            is_stored = is_stored || expr_equal(used, stored);
        if (!is_stored)
            return true;
    }
    return false;
}

/* ---- The verdict */

/* A clause on a temporary harms only the variable's own last value. */
static bool is_overwritten(Unit *unit, Stmt *loop, const Reduction *reduction, const Symbol *scalar,
                           const Effects *effects)
{
    if (scalar_is_read_first(loop->body, scalar) ||
        (!list_has(effects->read, scalar) && !scalar_is_always_written(loop->body, scalar)))
        return false;
    if (!loop->plan->is_collapsed && loop->plan->directive &&
        directive_clause(loop->plan->directive, CLAUSE_REDUCTION))
        warning_at(unit->diagnostics, loop->location,
                   "'%s' has a '%s' reduction, but each iteration overwrites it, so its value after the loop "
                   "means nothing; 'private' may be meant",
                   scalar->name, reduction_spelling(reduction->op));
    return true;
}

static const char *judge_reduction(Program *program, Stmt *loop, Reduction *reduction, const Effects *effects)
{
    Unit *unit = program->unit;
    const Symbol *scalar = plain_scalar(reduction, effects);
    if (scalar && is_overwritten(unit, loop, reduction, scalar, effects))
        return NULL;
    Reducing reducing = reducing_of(loop->body, reduction->variable);
    const char *name = expr_spelling(reduction->variable);
    /* Run serially, such a loop would leave its gangs without their private values. */
    if (reducing.obstacle && reducing.obstacle == reducing.conversion && !reduction->is_implicit &&
        loop->plan->gang_chunk) {
        warning_at(unit->diagnostics, loop->location,
                   "'%s' %s, so the gangs' result may differ from the serial one: cast the operand", name,
                   reducing.conversion);
        reducing.obstacle = NULL;
    }
    if (reducing.obstacle)
        return string_format("'%s' %s", name, reducing.obstacle);
    if (reducing.risk && reduction->is_implicit) {
        if (loop->plan->mode == LOOP_AUTO)
            list_add(&program->loops_wanting_clause, loop->location);
        return string_format("'%s' %s (a reduction clause would allow that)", name, reducing.risk);
    }

    if (reducing_is_possible(&reducing)) {
        if (reducing.op != reduction->op && !are_alike(reducing.op, reduction->op))
            warning_at(
                unit->diagnostics, loop->location,
                "'%s' has a '%s' reduction, but this loop updates it with '%s', and is reduced with that",
                name, reduction_spelling(reduction->op), reduction_spelling(reducing.op));
        reduction->op = reducing.op;
        return NULL;
    }
    /* A sum that is both updated and looked at, or any updates that are not the clause's. */
    bool is_mixed = reducing.updates.count > 0 &&
                    ((scalar && accumulates(reducing.op)) ||
                     (reducing.op != reduction->op && !are_alike(reducing.op, reduction->op)));
    if (is_mixed || (reducing.has_other_use && (shows_running_value(loop, reduction) ||
                                                reads_other_element(loop, reduction->variable))))
        return string_format("'%s' is used other than to update it", name);
    /* `if (...) found = 1;` raises a flag, whatever the clause calls it. */
    long double raised = 0;
    const Expr *constant = scalar ? only_constant_stored(loop->body, scalar) : NULL;
    if (constant && constant_real(constant, &raised) && !list_has(effects->read, scalar))
        reduction->op = raised != 0 ? REDUCE_OR : REDUCE_AND;
    else if (reducing.updates.count > 0)
        reduction->op = reducing.op; /* the clause's, or one like it */
    return extreme_obstacle(loop, reduction);
}

const char *judge_reductions(Program *program, Stmt *loop, const Effects *effects)
{
    for (int i = 0; i < loop->plan->reductions.count; i++) {
        const char *why_not = judge_reduction(program, loop, &loop->plan->reductions.items[i], effects);
        if (why_not)
            return why_not;
    }
    return NULL;
}

/* ---- Loads behind a short circuit */

/* Notes the variable that a load starts from; true if there is no such one. */
static bool is_untraced_load(Expr *expr, void *variables)
{
    if (expr->kind != EXPR_INDEX && (expr->kind != EXPR_UNARY || expr->op != OP_DEREFERENCE))
        return false;
    Symbol *variable = expr_variable(expr->left);
    if (variable)
        list_add_once((SymbolList *)variables, variable);
    const Expr *array = expr_decayed_array(expr->left);
    return !variable && !(array && array->kind == EXPR_INDEX);
}

Expr *loads_are_safe(const Nest *nest, ExprList expressions)
{
    SymbolList variables = {0};
    list_each (expr, expressions)
        if (expr_any(expr, is_untraced_load, &variables))
            return NULL;
    Expr *test = expr_int(1);
    list_each (variable, variables) {
        Expr *is_held = bounds_on_device(nest, variable);
        if (!is_held)
            return NULL;
        test = expr_folded(OP_AND, test, is_held);
    }
    return test;
}

Expr *skipped_loads_are_safe(const Nest *nest, Stmt *loop)
{
    ExprList skipped = {0};
    list_each (reduction, loop->plan->reductions) {
        if (!reduction.is_implicit || (reduction.op != REDUCE_AND && reduction.op != REDUCE_OR))
            continue;
        ExprList operands = reducing_of(loop->body, reduction.variable).skipped_loads;
        list_each (operand, operands)
            list_add(&skipped, operand);
    }
    return loads_are_safe(nest, skipped);
}
