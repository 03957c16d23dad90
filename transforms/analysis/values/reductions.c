/* Collects the updates of a place, and judges them by their operators and types. */
#include "transforms/analysis/values/reductions.h"

#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/interval.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/analysis/values/traps.h"

enum { NO_OPERATOR = -1 };

typedef struct {
    const Expr *place;
    const Symbol *root; /* NULL if the place is reached through a computed pointer */
    Reducing found;
} Search;

/* ---- Finding the updates */

static bool is_use(Expr *expr, void *context)
{
    const Search *search = context;
    if (expr->kind == EXPR_CALL && search->root && search->root->storage != STORAGE_AUTOMATIC) {
        Effects effects = effects_of_expr(expr);
        return list_has(effects.read, search->root) || list_has(effects.written, search->root) ||
               (effects.has_unknown_effects && search->root->offload);
    }
    return expr_equal(expr, search->place);
}

static bool uses(Search *search, Expr *expr)
{
    return expr_any(expr, is_use, search);
}

static bool is_in_place(Search *search, const Expr *target)
{
    for (; !expr_equal(target, search->place); target = target->left) {
        bool is_part = target->kind == EXPR_MEMBER || (target->kind == EXPR_CAST && target->is_implicit) ||
                       (target->kind == EXPR_UNARY && target->op == OP_DEREFERENCE) ||
                       (target->kind == EXPR_INDEX && !uses(search, target->right));
        if (!is_part)
            return false;
    }
    return true;
}

static bool accept(Search *search, PlacedUpdate placed)
{
    Expr *target = placed.update.target;
    if (!type_is_arithmetic(target->type) || !expr_is_pure(target))
        return false;
    list_each (step, placed.update.steps)
        if (uses(search, step.operand))
            return false;
    list_add(&search->found.updates, placed);
    return true;
}

static bool assigns_place(Search *search, const Expr *expr)
{
    return expr_modified(expr) && is_in_place(search, expr_modified(expr));
}

static void search_discarded(Search *search, Stmt *stmt, Expr **slot)
{
    Expr *expr = *slot;
    PlacedUpdate placed = {.stmt = stmt, .slot = slot};
    if (expr->kind == EXPR_BINARY && expr->op == OP_COMMA) {
        search_discarded(search, stmt, &expr->left);
        search_discarded(search, stmt, &expr->right);
    } else if (!assigns_place(search, expr) || !update_of_expr(expr, &placed.update) ||
               !accept(search, placed)) {
        search->found.has_other_use |= uses(search, expr);
    }
}

static bool accept_choice(Search *search, Stmt *stmt)
{
    const Stmt *then = stmt->kind == STMT_IF ? stmt_unbraced(stmt->body) : NULL;
    PlacedUpdate placed = {.stmt = stmt};
    return then && then->kind == STMT_EXPRESSION && assigns_place(search, then->value) &&
           update_of_stmt(stmt, &placed.update) && accept(search, placed);
}

static void search_stmt(Search *search, Stmt *stmt)
{
    if (!stmt || (search->root && loop_privatises(stmt, search->root)))
        return;
    if (stmt->kind == STMT_EXPRESSION) {
        search_discarded(search, stmt, &stmt->value);
    } else if (stmt->kind == STMT_DECLARATION || stmt->kind == STMT_ASM ||
               stmt_is_directive(stmt, DIRECTIVE_ATOMIC)) {
        search->found.has_other_use |= stmt_any_expr(stmt, is_use, search);
    } else if (!accept_choice(search, stmt)) {
        search->found.has_other_use |= stmt->value && uses(search, stmt->value);
        if (stmt->step)
            search_discarded(search, stmt, &stmt->step);
        search_stmt(search, stmt->init);
        search_stmt(search, stmt->body);
        search_stmt(search, stmt->otherwise);
        list_each (child, stmt->statements)
            search_stmt(search, child);
    }
}

/* ---- Judging them */

static int operator_of(const UpdateStep *step)
{
    static const struct {
        Operator op;
        ReductionOperator reduction;
    } table[] = {{OP_ADD, REDUCE_SUM},       {OP_MULTIPLY, REDUCE_PRODUCT}, {OP_BIT_AND, REDUCE_BIT_AND},
                 {OP_BIT_OR, REDUCE_BIT_OR}, {OP_BIT_XOR, REDUCE_BIT_XOR},  {OP_AND, REDUCE_AND},
                 {OP_OR, REDUCE_OR},         {OP_GREATER, REDUCE_MAX},      {OP_LESS, REDUCE_MIN}};
    if (step->op == OP_SUBTRACT && !step->is_reversed)
        return REDUCE_SUM;
    if (step->op == OP_DIVIDE && !step->is_reversed && !type_is_integer(step->type))
        return REDUCE_PRODUCT;
    for (int i = 0; i < COUNT_OF(table); i++)
        if (table[i].op == step->op)
            return (int)table[i].reduction;
    return NO_OPERATOR;
}

static bool is_choice(ReductionOperator op)
{
    return op == REDUCE_MAX || op == REDUCE_MIN;
}

static bool is_logical(ReductionOperator op)
{
    return op == REDUCE_AND || op == REDUCE_OR;
}

bool expr_is_truth_value(const Expr *expr)
{
    expr = expr_unwidened(expr);
    return expr->type->kind == TYPE_BOOL || (expr->kind == EXPR_INTEGER && expr->integer <= 1) ||
           (expr->kind == EXPR_UNARY && expr->op == OP_NOT) ||
           (expr->kind == EXPR_BINARY &&
            (operator_is_comparison(expr->op) || expr->op == OP_AND || expr->op == OP_OR));
}

/* The values of an integer operand, as far as the types within it tell. */
static Interval operand_values(const Expr *operand)
{
    operand = expr_unwidened(operand);
    if (operand->kind != EXPR_BINARY ||
        (operand->op != OP_ADD && operand->op != OP_SUBTRACT && operand->op != OP_MULTIPLY) ||
        !type_is_integer(operand->left->type))
        return interval_of_expr(operand);
    Interval left = operand_values(operand->left);
    Interval right = operand_values(operand->right);
    if (operand->op == OP_SUBTRACT)
        right = interval_multiply(right, interval_point(-1));
    Interval exact = operand->op == OP_MULTIPLY ? interval_multiply(left, right) : interval_add(left, right);
    return interval_within(exact, interval_of_type(operand->type)) ? exact : interval_of_type(operand->type);
}

/* Whether converting each step's result to the target's own type leaves the steps free to change places. */
static bool survives_storing(ReductionOperator op, const Type *own, const UpdateStep *step)
{
    if (is_logical(op) || expr_is_truth_value(step->operand))
        return own->kind != TYPE_BOOL || step->op != OP_SUBTRACT;
    if (own->kind == TYPE_BOOL)
        return op == REDUCE_BIT_AND || op == REDUCE_BIT_OR;
    /* Rounding keeps numbers in their order, and wrapping does not. */
    const Type *operand = expr_unwidened(step->operand)->type;
    return !is_choice(op) || !type_is_integer(own) || type_is_floating(operand) ||
           type_holds_values_of(own, operand) ||
           interval_within(operand_values(step->operand), interval_of_type(own));
}

static bool may_pass_through(ReductionOperator op, const Type *own, const Type *type)
{
    if (is_logical(op) && type->kind == TYPE_BOOL)
        return true;
    return is_logical(op) || is_choice(op) ? type_holds_values_of(type, own)
                                           : type_wraps_or_widens(own, type);
}

static const char *const MISALIGNED = "may not be aligned";

static const char *storage_obstacle(const Update *update)
{
    if (update->target->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC))
        return "is volatile or atomic";
    if (expr_is_bit_field(update->target))
        return "is a bit-field";
    return lvalue_is_aligned(update->target) ? NULL : MISALIGNED;
}

static const char *conversion_obstacle(ReductionOperator op, const Update *update)
{
    Type *own = type_unqualified(update->target->type);
    /* The types that it is converted to, and computed in. */
    TypeList types = {0};
    Type *other = NULL;
    list_each (type, update->conversions)
        list_add(&types, type);
    list_each (step, update->steps) {
        if (!is_logical(op))
            list_add(&types, step.type);
        if (!survives_storing(op, own, &step))
            other = expr_unwidened(step.operand)->type;
    }
    list_each (type, types)
        if (!may_pass_through(op, own, type))
            other = type;
    return other ? string_format("is converted between '%s' and '%s' at each step", type_spelling(own),
                                 type_spelling(type_unqualified(other)))
                 : NULL;
}

/* A share starts afresh, so it evaluates operands that the serial loop would skip. */
static void judge_short_circuit(Reducing *found, const UpdateStep *step)
{
    if (step->is_reversed)
        return;
    if (!expr_is_pure(step->operand))
        found->obstacle = "decides whether an operand with side effects is evaluated";
    else if (expr_may_trap_apart_from_loads(step->operand))
        found->risk = "decides whether an operand that could trap is evaluated";
    else if (expr_may_trap(step->operand))
        list_add(&found->skipped_loads, step->operand);
}

/* Of several kinds of choice, a NaN enters if it does in one, and leaves if it does in all. */
static void judge_nans(Reducing *found)
{
    unsigned some = 0;
    unsigned all = NAN_ENTERS | NAN_LEAVES;
    bool has_dropper = false;
    list_each (placed, found->updates)
        list_each (step, placed.update.steps) {
            if (!type_is_floating(placed.update.target->type))
                continue;
            unsigned nans =
                step.nans & (type_is_floating(expr_unconverted(step.operand)->type) ? ~0U : NAN_LEAVES);
            some |= nans;
            all &= nans;
            has_dropper |= nans == NAN_LEAVES;
        }
    found->nans = (some & NAN_ENTERS) | (some & all & NAN_LEAVES);
    if (has_dropper && (some & NAN_ENTERS))
        found->risk = "takes a NaN in one update and drops it in another";
}

static void judge(Reducing *found)
{
    int op = operator_of(&found->updates.items[0].update.steps.items[0]);
    list_each (placed, found->updates)
        list_each (step, placed.update.steps)
            op = operator_of(&step) == op ? op : NO_OPERATOR;
    if (op == NO_OPERATOR) {
        found->obstacle = "is not updated with one operator that can be reordered";
        return;
    }
    found->op = (ReductionOperator)op;
    const char *conversion = NULL;
    list_each (placed, found->updates) {
        found->obstacle = found->obstacle ? found->obstacle : storage_obstacle(&placed.update);
        conversion = conversion ? conversion : conversion_obstacle(found->op, &placed.update);
        if (op == REDUCE_PRODUCT && !type_is_integer(placed.update.target->type))
            found->risk = "is a product that could overflow or underflow in another order";
        list_each (step, placed.update.steps)
            if (is_logical(found->op))
                judge_short_circuit(found, &step);
    }
    if (is_choice(found->op))
        judge_nans(found);
    if (!found->obstacle)
        found->obstacle = found->conversion = conversion;
}

Reducing reducing_of(Stmt *stmt, const Expr *place)
{
    Search search = {place->kind == EXPR_SECTION ? expr_unconverted(place->left) : place,
                     .root = clause_variable_root(place)};
    search_stmt(&search, stmt);
    if (search.found.updates.count > 0)
        judge(&search.found);
    /* A clause is obeyed even where no update is recognised. */
    if (!lvalue_is_aligned(search.place) || !type_is_aligned_throughout(place->type))
        search.found.obstacle = MISALIGNED;
    return search.found;
}

bool reducing_is_possible(const Reducing *reducing)
{
    return reducing->updates.count > 0 && !reducing->has_other_use && !reducing->obstacle;
}

bool reducing_is_safe(const Reducing *reducing)
{
    return reducing_is_possible(reducing) && !reducing->risk && reducing->skipped_loads.count == 0;
}

int atomic_reduction_operator(Stmt *construct)
{
    Atomic atomic;
    if (!atomic_recognise(construct, &atomic) || atomic.capture)
        return ORDER_SHOWS;
    if (atomic_is_native(&atomic) && (atomic.op == OP_ADD || atomic.op == OP_SUBTRACT))
        return REDUCE_SUM;
    Reducing reducing = reducing_of(construct->body, atomic.target);
    return reducing_is_possible(&reducing) ? (int)reducing.op : ORDER_SHOWS;
}
