#include "transforms/offload/reductions/update_rewriting.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"

static bool any_step(const Update *update, StepTest *test)
{
    list_each (step, update->steps)
        if (!test || test(update, &step))
            return true;
    return false;
}

void rewrite_updates(const Reducing *reducing, StepTest *test, StepWriter *write)
{
    list_each (placed, reducing->updates) {
        if (!any_step(&placed.update, test))
            continue;
        Expr *all = NULL;
        list_each (step, placed.update.steps) {
            Expr *one = write(&placed.update, &step);
            all = all ? expr_binary(OP_COMMA, all, one) : one;
        }
        if (placed.slot) {
            *placed.slot = all;
        } else {
            placed.stmt->kind = STMT_EXPRESSION;
            placed.stmt->value = all;
            placed.stmt->body = NULL;
        }
    }
}

Expr *choosing_step(const Update *update, const UpdateStep *step)
{
    const Expr *target = update->target;
    Expr *takes = expr_binary(step->op, expr_copy(step->operand), expr_copy(target));
    return expr_assign(expr_copy(target),
                       expr_conditional(takes, expr_copy(step->operand), expr_copy(target)));
}
