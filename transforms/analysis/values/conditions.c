/* Joins launch tests. The order of terms is kept, since one may make the next safe to evaluate. */
#include "transforms/analysis/values/conditions.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/query.h"

bool condition_is_true(const Expr *condition)
{
    int64_t value = 0;
    return !condition || (constant_integer(condition, &value) && value != 0);
}

static bool is_conjunction(const Expr *expr)
{
    return expr && expr->kind == EXPR_BINARY && expr->op == OP_AND;
}

static void add_terms(ExprList *terms, Expr *condition)
{
    if (is_conjunction(condition)) {
        add_terms(terms, condition->left);
        add_terms(terms, condition->right);
    } else if (!condition_is_true(condition)) {
        list_add(terms, condition);
    }
}

ExprList condition_terms(Expr *condition)
{
    ExprList terms = {0};
    add_terms(&terms, condition);
    return terms;
}

static bool has_term(const Expr *condition, const Expr *term)
{
    return is_conjunction(condition) ? has_term(condition->right, term) || has_term(condition->left, term)
                                     : expr_equal(condition, term);
}

Expr *condition_and(Expr *a, Expr *b)
{
    Expr *all = condition_is_true(a) ? NULL : a;
    if (expr_equal(all, b))
        return all;
    ExprList terms = condition_terms(b);
    list_each (term, terms)
        if (!has_term(all, term))
            all = all ? expr_binary(OP_AND, all, term) : term;
    return all;
}

Expr *condition_beyond(Expr *condition, const Expr *known)
{
    if (!known)
        return condition;
    Expr *rest = NULL;
    ExprList terms = condition_terms(condition);
    list_each (term, terms)
        if (!has_term(known, term))
            rest = condition_and(rest, term);
    return rest;
}
