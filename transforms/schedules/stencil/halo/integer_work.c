#include "transforms/schedules/stencil/halo/integer_work.h"

#include "ast/constant.h"
#include "ast/walk.h"
#include "transforms/analysis/values/loop.h"

enum { QUICK_DIVISION_COST = 3, DIVISION_COST = 20, HOPELESS = 10000 };

typedef struct {
    ExprSet counted;
    double total, repeats; /* nested loops could overflow an integer */
} Tally;

static bool count_operation(Expr **slot, void *context)
{
    Tally *tally = context;
    const Expr *expr = *slot;
    bool is_arithmetic = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) && expr->op != OP_NONE &&
                         expr->op != OP_COMMA && expr->op != OP_AND && expr->op != OP_OR;
    if (!is_arithmetic || !type_is_integer(expr->right->type) || !set_has(tally->counted, expr))
        return true;
    int64_t divisor = 0;
    int cost = expr->op != OP_DIVIDE && expr->op != OP_REMAINDER ? 1
               : constant_integer(expr->right, &divisor)         ? QUICK_DIVISION_COST
                                                                 : DIVISION_COST;
    /* Eight bytes take two instructions. */
    tally->total += tally->repeats * cost * (type_size(expr->left->type) > 4 ? 2 : 1);
    return true;
}

static double repeats_of(const Stmt *stmt)
{
    LoopShape shape;
    int64_t count = 0;
    bool is_counted = stmt->kind == STMT_FOR && !loop_recognise(stmt, &shape) &&
                      constant_integer(loop_trip_count(&shape), &count);
    return is_counted && count > 0 ? (double)count : 1;
}

static bool enter_stmt(Stmt **slot, void *tally)
{
    ((Tally *)tally)->repeats *= repeats_of(*slot);
    return true;
}

static void leave_stmt(Stmt **slot, void *tally)
{
    ((Tally *)tally)->repeats /= repeats_of(*slot);
}

int integer_operations(Stmt *code, ExprSet counted)
{
    Tally tally = {.counted = counted, .repeats = 1};
    walk_stmt(
        &code,
        &(Visitor){.stmt = enter_stmt, .after_stmt = leave_stmt, .expr = count_operation, .context = &tally});
    return tally.total < HOPELESS ? (int)tally.total : HOPELESS;
}
