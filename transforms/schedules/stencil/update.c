/* Cuts a step's body loose from the arrays that hold the time levels. */
#include "transforms/schedules/stencil/update.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/unused.h"
#include "transforms/schedules/stencil/cost.h"
#include "transforms/schedules/stencil/halo/flat_cases.h"
#include "transforms/schedules/stencil/halo/hazards.h"
#include "transforms/schedules/stencil/halo/integer_work.h"

typedef struct {
    const TimeStep *step;
    StepFunction *update;
    Map replacements; /* Expr -> Expr */
    const char *obstacle;
    int depth; /* of calls */
} Rewriter;

/* ---- The halo of a tile holds values that the program never computes, so they must be able to do no harm.
 */

static void check_harmless(Rewriter *rewriter, Stmt *stmt);

static bool has_only_numbers(SymbolList variables)
{
    list_each (variable, variables)
        if (!type_is_arithmetic(variable->type))
            return false;
    return true;
}

static void check_call(Rewriter *rewriter, const Expr *call)
{
    enum { DEEPEST_CALL = 4 };
    const Symbol *callee = expr_callee(call);
    if (callee && library_is_pure(callee) && type_is_floating(call->type))
        return;
    if (!callee || !callee->body || rewriter->depth == DEEPEST_CALL ||
        !has_only_numbers(stmt_free_variables(callee->body))) {
        if (!callee || !library_is_pure(callee) || !string_ends_with(callee->name, "abs"))
            rewriter->obstacle = string_format("it calls '%s'", expr_spelling(call->left));
        return;
    }
    rewriter->depth++;
    check_harmless(rewriter, callee->body);
    rewriter->depth--;
}

static bool check_expr(Expr **slot, void *context)
{
    Rewriter *rewriter = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_CALL)
        check_call(rewriter, expr);
    else if (expr->type->qualifiers & QUALIFIER_VOLATILE)
        rewriter->obstacle = string_format("'%s' is volatile", expr_spelling(expr));
    return true;
}

static bool check_stmt(Stmt **slot, void *context)
{
    Rewriter *rewriter = context;
    const Stmt *stmt = *slot;
    LoopShape shape;
    int64_t condition = 1;
    bool runs_once = stmt->kind == STMT_DO && constant_integer(stmt->value, &condition) && condition == 0;
    if (stmt_is_loop(stmt) && !runs_once && (loop_recognise(stmt, &shape) || !short_loop_count(&shape)))
        rewriter->obstacle =
            string_format("the loop at line %d has no short, fixed length", stmt->location.line);
    else if (stmt->kind == STMT_GOTO || stmt->kind == STMT_SWITCH || stmt->kind == STMT_ASM)
        rewriter->obstacle = string_format("it jumps at line %d", stmt->location.line);
    return true;
}

static void check_harmless(Rewriter *rewriter, Stmt *stmt)
{
    walk_stmt(&stmt, &(Visitor){.stmt = check_stmt, .expr = check_expr, .context = rewriter});
}

static void add_taps(ExprSet *accesses, const Field *field)
{
    if (field)
        list_each (tap, field->taps)
            set_add(accesses, tap->access->expr);
}

static void follow_halo_values(Rewriter *rewriter)
{
    const TimeStep *step = rewriter->step;
    StepFunction *update = rewriter->update;
    ExprSet levels = {0};
    ExprSet grids = {0};
    add_taps(&levels, step->source);
    add_taps(&levels, step->previous);
    add_taps(&levels, step->target);
    FieldList coefficients = step_coefficients(step);
    list_each (field, coefficients)
        add_taps(&grids, field);
    Doubts doubts = doubts_find(update->body, levels, grids);
    rewriter->obstacle = hazard_in(update->body, &doubts, grids);
    list_each (field, coefficients)
        list_each (tap, field->taps)
            if (set_has(doubts.reached, tap->access->expr))
                list_add_once(&update->read_anywhere, field);
    ExprSet in_core = {0};
    list_each (value, doubts.values.list)
        if (type_is_integer(step->target->type) && !guard_is_face(map_get(&step->guards, value)))
            set_add(&in_core, value);
    update->operations = integer_operations(update->body, in_core);
}

/* ---- The levels' elements, and the tests whose results are known */

/* The core's tests, and their repeats in other cases. */
static bool plan_test_in_core(Expr *expr, void *context)
{
    Rewriter *rewriter = context;
    for (const Guard *guard = rewriter->step->core; guard != rewriter->step->interior; guard = guard->outer) {
        if (!expr_equal(guard->test, expr))
            continue;
        Expr *is_in_core = expr_intrinsic(INTRINSIC_IS_IN_CORE, type_basic(TYPE_BOOL));
        is_in_core->left = expr_name(rewriter->update->neighbours);
        map_put(&rewriter->replacements, expr,
                expr_conditional(is_in_core, expr_int(guard->truth), expr_copy(expr)));
    }
    return false;
}

static void plan_replacements(Rewriter *rewriter)
{
    const TimeStep *step = rewriter->step;
    const StepFunction *update = rewriter->update;
    list_each (tap, step->source->taps) {
        ExprList offsets = {0};
        for (int axis = 0; axis < step->pattern->rank; axis++)
            list_add(&offsets, tap->offsets[axis]);
        map_put(&rewriter->replacements, tap->access->expr,
                expr_invoke(expr_name(update->neighbours), step->target->type, offsets));
    }
    if (step->previous)
        list_each (tap, step->previous->taps)
            map_put(&rewriter->replacements, tap->access->expr, expr_name(update->previous));
    stmt_any_expr(update->body, plan_test_in_core, rewriter);
    for (const Guard *guard = step->interior; guard; guard = guard->outer)
        map_put(&rewriter->replacements, guard->test, expr_int(guard->truth));
    list_each (tap, step->target->taps)
        map_put(&rewriter->replacements, tap->access->expr, expr_name(update->next));
}

static bool replace_element(Expr **slot, void *context)
{
    Rewriter *rewriter = context;
    Expr *replacement = map_get(&rewriter->replacements, *slot);
    if (!replacement)
        return true;
    if (!expr_is_pure(*slot))
        rewriter->obstacle = string_format("'%s' has a side effect", expr_spelling(*slot));
    replacement->location = (*slot)->location;
    *slot = replacement;
    return false;
}

static void take_known_branch(Stmt **slot, void *unused)
{
    (void)unused;
    int64_t truth = 0;
    if ((*slot)->kind != STMT_IF || !constant_integer((*slot)->value, &truth))
        return;
    Stmt *branch = truth ? (*slot)->body : (*slot)->otherwise;
    *slot = branch ? branch : stmt_sequence(NO_STMTS);
}

/* ---- Arguments */

static bool shapes_the_box(const Pattern *pattern, const Symbol *variable)
{
    for (int axis = 0; axis < pattern->rank; axis++) {
        const LoopShape *shape = &pattern->axes[axis]->shape;
        if (expr_mentions(shape->first, variable) || expr_mentions(shape->bound, variable))
            return true;
        list_each (field, pattern->fields)
            if (expr_mentions(field->strides[axis], variable))
                return true;
    }
    return variable->is_generated;
}

static Expr *argument_for(StepFunction *update, const char *name, Expr *value, bool may_change)
{
    list_each (argument, update->arguments)
        if (expr_equal(argument.value, value))
            return expr_name(argument.variable);
    Symbol *variable = symbol_variable(name, type_unqualified(value->type));
    list_add(&update->arguments, (Argument){variable, value, may_change});
    return expr_name(variable);
}

static Expr *call_for_type(Intrinsic intrinsic, Type *type, Type *result, ExprList arguments)
{
    return expr_invoke(expr_instantiate(expr_intrinsic(intrinsic, NULL), EXPRS(expr_type(type))), result,
                       arguments);
}

/* a / b and a /= b, where b is the same at every point; see acc2cuda/stencil/divide.cuh. */
static void simplify_division(Rewriter *rewriter, Expr **slot)
{
    Expr *expr = *slot;
    bool is_update = expr->kind == EXPR_ASSIGN && expr->left->kind == EXPR_NAME;
    if ((expr->kind != EXPR_BINARY && !is_update) || expr->op != OP_DIVIDE ||
        !host_can_always_evaluate(rewriter->step->pattern, expr->right) || is_power_of_two(expr->right))
        return;
    Type *type = type_unqualified(expr->type);
    long double constant = 0;
    bool is_constant = constant_real(expr->right, &constant);
    if ((type->kind != TYPE_FLOAT && type->kind != TYPE_DOUBLE) ||
        (is_update && expr->operand_type->kind != type->kind) ||
        (is_constant && !(constant > 1e-30L && constant < 1e30L)))
        return;
    Expr *by = call_for_type(INTRINSIC_DIVISOR_OF, type,
                             type_intrinsic(INTRINSIC_DIVISOR, EXPRS(expr_type(type))), EXPRS(expr->right));
    if (!is_constant)
        by = argument_for(rewriter->update, "divisor", by, true);
    Expr *quotient = call_for_type(INTRINSIC_DIVIDE, type, type,
                                   EXPRS(is_update ? expr_copy(expr->left) : expr->left, by));
    *slot = is_update ? expr_assign(expr->left, quotient) : quotient;
}

/* What is the same at every point is computed once, on the host; a kernel would keep it in registers, for
 * each step. A member of a struct is passed by itself, since another member may change. */
static bool hoist(Expr **slot, void *context)
{
    Rewriter *rewriter = context;
    Expr *expr = *slot;
    bool is_member = expr->kind == EXPR_MEMBER && type_is_scalar(expr->type);
    if ((expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS) || expr->kind == EXPR_NAME ||
        expr_free_variables(expr).count == 0)
        return false;
    if (!(is_member || type_is_floating(expr->type)) ||
        !host_can_always_evaluate(rewriter->step->pattern, expr)) {
        simplify_division(rewriter, slot);
        return true;
    }
    *slot = argument_for(rewriter->update, is_member ? expr->member->name : "factor", expr,
                         type_is_floating(expr->type));
    return false;
}

static void find_arguments(Rewriter *rewriter)
{
    const Pattern *pattern = rewriter->step->pattern;
    StepFunction *update = rewriter->update;
    walk_stmt(&update->body, &(Visitor){.expr = hoist, .context = rewriter});
    SymbolList variables = stmt_free_variables(update->body);
    list_each (variable, variables) {
        if (!list_has(pattern->kernel->parameters, variable))
            continue;
        bool may_change = type_is_floating(variable->type) ||
                          (type_is_integer(variable->type) && !shapes_the_box(pattern, variable));
        list_add(&update->arguments, (Argument){variable, expr_name(variable), may_change});
    }
}

/* ---- Cost */

static void decide_in_core(Expr **slot, void *unused)
{
    (void)unused;
    Expr *expr = *slot;
    int64_t truth = 0;
    if (expr->kind == EXPR_FOREIGN && expr->intrinsic == INTRINSIC_IS_IN_CORE)
        *slot = expr_int(1);
    else if (expr->kind == EXPR_CONDITIONAL && expr->left && constant_integer(expr->condition, &truth))
        *slot = truth ? expr->left : expr->right;
}

/* The cases for the edges do not count. */
static int operations_in_core(const Stmt *body)
{
    Stmt *core = clone_stmt(body, NULL);
    walk_stmt(&core, &(Visitor){.after_expr = decide_in_core, .after_stmt = take_known_branch});
    return pattern_operations(core);
}

const char *update_make(const TimeStep *step, Stmt *iteration, StepFunction *update)
{
    const Symbol *source = expr_variable(step->source->base);
    *update = (StepFunction){.body = stmt_sequence(STMTS(iteration)),
                             .neighbours = symbol_parameter(source ? source->name : "current", type_auto()),
                             .previous = symbol_parameter("previous", step->target->type),
                             .next = symbol_variable("next", step->target->type)};
    Rewriter rewriter = {.step = step, .update = update};
    check_harmless(&rewriter, update->body);
    if (!rewriter.obstacle)
        follow_halo_values(&rewriter);
    plan_replacements(&rewriter);
    walk_stmt(&update->body,
              &(Visitor){.expr = replace_element, .after_stmt = take_known_branch, .context = &rewriter});
    remove_unused_variables(&update->body);
    find_arguments(&rewriter);
    update->operations += operations_in_core(update->body);
    flatten_edge_cases(&update->body, update->neighbours);
    return rewriter.obstacle;
}
