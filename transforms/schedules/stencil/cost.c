#include "transforms/schedules/stencil/cost.h"

#include "ast/constant.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/schedules/stencil/pattern.h"

enum { QUICK_DIVISION_COST = 4, DIVISION_COST = 20, CALL_COST = 40 };

typedef struct {
    int total, repeats;
    SymbolSet unrolled; /* the indices of the loops so far */
} Tally;

bool is_power_of_two(const Expr *expr)
{
    long double value = 0;
    if (!constant_real(expr, &value) || value < 1 || value > INT32_MAX)
        return false;
    int64_t whole = (int64_t)value;
    return whole == value && (whole & (whole - 1)) == 0;
}

static bool is_product(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY;
}

/* It shares an instruction with a multiplication. */
static bool is_fused_sum(const Expr *expr)
{
    return (expr->op == OP_ADD || expr->op == OP_SUBTRACT) &&
           (is_product(expr->left) || is_product(expr->right));
}

static bool names_other_variable(Expr *expr, void *tally)
{
    return expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
           !set_has(((const Tally *)tally)->unrolled, expr->symbol);
}

/* The right side first: it is the short one in a long chain. */
static bool folds_away(Tally *tally, Expr *expr)
{
    return !expr_any(expr->right, names_other_variable, tally) &&
           !expr_any(expr, names_other_variable, tally);
}

static int cost_of_call(const Symbol *callee)
{
    if (!library_is_pure(callee))
        return CALL_COST;
    return string_starts_with(callee->name, "fabs") ? 0
           : string_starts_with(callee->name, "fm") ? 2
                                                    : CALL_COST;
}

static bool count_operation(Expr **slot, void *context)
{
    Tally *tally = context;
    Expr *expr = *slot;
    if (folds_away(tally, expr))
        return false;
    bool is_arithmetic = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) && expr->op != OP_NONE;
    if (expr->kind == EXPR_CALL && expr_callee(expr))
        tally->total += tally->repeats * cost_of_call(expr_callee(expr));
    else if (expr->kind == EXPR_CALL && expr->left->kind == EXPR_FOREIGN)
        tally->total += tally->repeats * QUICK_DIVISION_COST;
    else if (is_arithmetic && type_is_floating(expr->type) && !is_fused_sum(expr))
        tally->total +=
            tally->repeats * (expr->op == OP_DIVIDE && !is_power_of_two(expr->right) ? DIVISION_COST : 1);
    return true;
}

static int repeats_of(const Stmt *stmt)
{
    LoopShape shape;
    int count = stmt->kind == STMT_FOR && !loop_recognise(stmt, &shape) ? short_loop_count(&shape) : 1;
    return count > 0 ? count : 1;
}

static bool enter_loop(Stmt **slot, void *context)
{
    enum { HOPELESS = 10000 };
    Tally *tally = context;
    if (tally->repeats > HOPELESS) {
        tally->total = tally->repeats;
        return false;
    }
    if ((*slot)->kind == STMT_FOR)
        set_add(&tally->unrolled, loop_initialised_variable(*slot));
    tally->repeats *= repeats_of(*slot);
    return true;
}

static void leave_loop(Stmt **slot, void *tally)
{
    ((Tally *)tally)->repeats /= repeats_of(*slot);
}

int pattern_operations(Stmt *iteration)
{
    Tally tally = {.total = 0, .repeats = 1};
    walk_stmt(
        &iteration,
        &(Visitor){.stmt = enter_loop, .after_stmt = leave_loop, .expr = count_operation, .context = &tally});
    return tally.total;
}
