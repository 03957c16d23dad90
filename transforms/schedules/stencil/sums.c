/* Compares expressions as sums. */
#include "transforms/schedules/stencil/sums.h"

#include "ast/constant.h"

#include <stdlib.h>

/* A sum of signed variables and a constant. */
enum { MOST_TERMS = 8 };
typedef struct {
    const Symbol *variables[MOST_TERMS];
    int factors[MOST_TERMS];
    int64_t constant;
    bool is_unknown;
} Sum;

static void add_to(Sum *sum, const Expr *expr, int factor)
{
    int64_t constant = 0;
    sum->is_unknown |= !type_is_integer(expr->type) || type_is_unsigned(expr->type);
    if (constant_integer(expr, &constant) && llabs(constant) <= INT32_MAX) {
        sum->constant += factor * constant;
    } else if (expr->kind == EXPR_CAST && type_size(expr->type) >= type_size(expr->left->type)) {
        add_to(sum, expr->left, factor);
    } else if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT)) {
        add_to(sum, expr->left, factor);
        add_to(sum, expr->right, expr->op == OP_ADD ? factor : -factor);
    } else {
        int term = 0;
        while (term < MOST_TERMS - 1 && sum->variables[term] && sum->variables[term] != expr->symbol)
            term++;
        sum->is_unknown |= expr->kind != EXPR_NAME || term == MOST_TERMS - 1;
        sum->variables[term] = expr->symbol;
        sum->factors[term] += factor;
    }
}

bool differ_by_constant(const Expr *a, const Expr *b, int64_t *difference)
{
    Sum sum = {0};
    add_to(&sum, a, 1);
    add_to(&sum, b, -1);
    for (int term = 0; term < MOST_TERMS; term++)
        sum.is_unknown |= sum.factors[term] != 0;
    *difference = sum.constant;
    return !sum.is_unknown;
}
