/* Follows the conditions of a stencil's body down to its expressions. */
#include "transforms/schedules/stencil/guards.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/schedules/stencil/edges.h"

typedef struct {
    const Pattern *pattern;
    const Guard *guard; /* at the node being visited */
    Map *found;
} Walker;

static Guard *guard_add(const Guard *outer, int axis, Operator comparison, Expr *value)
{
    Guard guard = {.outer = outer, .axis = axis, .comparison = comparison, .value = value};
    return arena_copy(&guard, sizeof guard);
}

static const Guard *guard_add_unknown(const Guard *outer)
{
    return guard_add(outer, -1, OP_NONE, NULL);
}

static Operator negated(Operator op)
{
    static const Operator opposites[] = {
        [OP_LESS] = OP_GREATER_EQUAL, [OP_GREATER_EQUAL] = OP_LESS, [OP_GREATER] = OP_LESS_EQUAL,
        [OP_LESS_EQUAL] = OP_GREATER, [OP_EQUAL] = OP_NOT_EQUAL,    [OP_NOT_EQUAL] = OP_EQUAL};
    return opposites[op];
}

/* Reads `index`, `index + constant` or `index - constant`. Returns the axis, or -1. */
static int read_index(const Pattern *pattern, const Expr *expr, int64_t *shift)
{
    *shift = 0;
    bool is_unsigned = type_is_unsigned(expr->type);
    expr = expr_unconverted(expr);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT) && !is_unsigned &&
        !type_is_unsigned(expr->type) && constant_integer(expr->right, shift) && *shift >= INT32_MIN &&
        *shift <= INT32_MAX) {
        *shift = expr->op == OP_ADD ? *shift : -*shift;
        expr = expr->left;
    }
    for (int axis = 0; axis < pattern->rank; axis++) {
        const Symbol *index = pattern->axes[axis]->shape.index;
        if (expr_variable(expr) == index && (!is_unsigned || type_is_unsigned(index->type)))
            return axis;
    }
    return -1;
}

static Guard *add_comparison(const Pattern *pattern, const Guard *guard, Operator op, Expr *left, Expr *right)
{
    int64_t shift = 0;
    int axis = read_index(pattern, left, &shift);
    if (axis < 0 || !type_is_integer(right->type) || !host_can_always_evaluate(pattern, right))
        return NULL;
    Expr *value = as_mark(right);
    if (shift != 0)
        value = expr_folded(OP_SUBTRACT, value, expr_integer(shift, type_basic(TYPE_LONG)));
    return guard_add(guard, axis, op, value);
}

static const Guard *add_test(const Pattern *pattern, const Guard *guard, const Expr *test, bool truth)
{
    Operator op = truth ? test->op : negated(test->op);
    Guard *added = add_comparison(pattern, guard, op, test->left, test->right);
    if (!added)
        added = add_comparison(pattern, guard, comparison_mirrored(op), test->right, test->left);
    if (!added)
        return guard_add_unknown(guard);
    added->test = test;
    added->truth = truth;
    added->is_face = op == OP_EQUAL || index_pinned_by(&pattern->axes[added->axis]->shape, test, truth);
    return added;
}

/* After `if (y == 0 && x == 0) ... else if (y == 0)`, x is not 0. Adds what the tests of that kind that came
 * before say, now that `latest` is known. */
static const Guard *resolve_earlier(const Pattern *pattern, const Guard *latest)
{
    const Guard *guard = latest;
    for (const Guard *earlier = latest->outer; earlier; earlier = earlier->outer) {
        if (earlier->axis >= 0 || !earlier->test || earlier->truth == latest->truth)
            continue;
        const Expr *left = expr_unconverted(earlier->test->left);
        const Expr *right = expr_unconverted(earlier->test->right);
        const Expr *other = expr_equal(left, latest->test)    ? right
                            : expr_equal(right, latest->test) ? left
                                                              : NULL;
        if (other && other->kind == EXPR_BINARY && operator_is_comparison(other->op))
            guard = add_test(pattern, guard, other, earlier->truth);
    }
    return guard;
}

/* `guard`, and that `condition` is `truth`. */
static const Guard *assume(const Pattern *pattern, const Guard *guard, const Expr *condition, bool truth)
{
    condition = expr_unconverted(condition);
    if (condition->kind == EXPR_UNARY && condition->op == OP_NOT)
        return assume(pattern, guard, condition->left, !truth);
    if (condition->kind == EXPR_BINARY && condition->op == (truth ? OP_AND : OP_OR))
        return assume(pattern, assume(pattern, guard, condition->left, truth), condition->right, truth);
    if (condition->kind == EXPR_BINARY && (condition->op == OP_AND || condition->op == OP_OR)) {
        Guard *either = guard_add(guard, -1, OP_NONE, NULL);
        either->test = condition;
        either->truth = truth;
        return either;
    }
    if (condition->kind != EXPR_BINARY || !operator_is_comparison(condition->op))
        return guard_add_unknown(guard);
    guard = add_test(pattern, guard, condition, truth);
    return guard->axis >= 0 ? resolve_earlier(pattern, guard) : guard;
}

static Visitor visitor_of(Walker *walker);

static void walk_expr_under(const Walker *walker, const Guard *guard, Expr **slot)
{
    Visitor visitor = visitor_of(&(Walker){walker->pattern, guard, walker->found});
    walk_expr(slot, &visitor);
}

static void walk_stmt_under(const Walker *walker, const Guard *guard, Stmt **slot)
{
    Visitor visitor = visitor_of(&(Walker){walker->pattern, guard, walker->found});
    walk_stmt(slot, &visitor);
}

static bool visit_expr(Expr **slot, void *context)
{
    const Walker *walker = context;
    const Guard *guard = walker->guard;
    Expr *expr = *slot;
    map_put(walker->found, expr, (void *)guard);
    if (expr->kind == EXPR_CONDITIONAL) {
        walk_expr_under(walker, guard, &expr->condition);
        walk_expr_under(walker, assume(walker->pattern, guard, expr->condition, true), &expr->left);
        walk_expr_under(walker, assume(walker->pattern, guard, expr->condition, false), &expr->right);
        return false;
    }
    if (expr->kind != EXPR_BINARY || (expr->op != OP_AND && expr->op != OP_OR))
        return true;
    walk_expr_under(walker, guard, &expr->left);
    walk_expr_under(walker, assume(walker->pattern, guard, expr->left, expr->op == OP_AND), &expr->right);
    return false;
}

static bool ends_in_continue(const Stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE)
        return stmt->statements.count > 0 && ends_in_continue(list_last(stmt->statements));
    return stmt->kind == STMT_CONTINUE;
}

static const Guard *guard_after(const Walker *walker, const Guard *guard, Stmt *stmt)
{
    if (stmt->kind == STMT_IF && !stmt->otherwise && ends_in_continue(stmt->body))
        return assume(walker->pattern, guard, stmt->value, false);
    Effects effects = effects_of_stmt(stmt);
    return effects.continues || effects.breaks ? guard_add_unknown(guard) : guard;
}

static bool visit_stmt(Stmt **slot, void *context)
{
    const Walker *walker = context;
    const Guard *guard = walker->guard;
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_IF) {
        walk_expr_under(walker, guard, &stmt->value);
        walk_stmt_under(walker, assume(walker->pattern, guard, stmt->value, true), &stmt->body);
        walk_stmt_under(walker, assume(walker->pattern, guard, stmt->value, false), &stmt->otherwise);
    } else if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE) {
        list_each (inner, stmt->statements) {
            walk_stmt_under(walker, guard, &stmt->statements.items[inner_index]);
            guard = guard_after(walker, guard, inner);
        }
    } else {
        return true;
    }
    return false;
}

static Visitor visitor_of(Walker *walker)
{
    return (Visitor){.stmt = visit_stmt, .expr = visit_expr, .context = walker};
}

static bool is_label_or_switch(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_SWITCH;
}

static bool continues_midway(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_STATEMENT && effects_of_expr(expr).continues;
}

Map guards_find(const Pattern *pattern)
{
    Map found = {0};
    Stmt **body = &pattern->band->innermost->stmt->body;
    if (!stmt_any(*body, is_label_or_switch, NULL) && !stmt_any_expr(*body, continues_midway, NULL))
        walk_stmt_under(&(Walker){.pattern = pattern, .found = &found}, NULL, body);
    return found;
}

bool guard_is_face(const Guard *guard)
{
    return guard && (guard->is_face || guard_is_face(guard->outer));
}

bool guard_is_exact(const Guard *guard)
{
    return !guard || (guard->axis >= 0 && guard_is_exact(guard->outer));
}

static const Guard *with_test(const Guard *guard, const Expr *test)
{
    while (guard && guard->test != test)
        guard = guard->outer;
    return guard;
}

static const Guard *add_new_tests(const Guard *a, const Guard *b)
{
    if (!b)
        return a;
    a = add_new_tests(a, b->outer);
    if (b->axis < 0 || with_test(a, b->test))
        return a;
    Guard *added = arena_copy(b, sizeof *b);
    added->outer = a;
    return added;
}

const Guard *guard_join(const Guard *a, const Guard *b)
{
    for (const Guard *part = b; part; part = part->outer) {
        const Guard *known = part->axis >= 0 ? with_test(a, part->test) : NULL;
        if (part->is_face || (known && known->truth != part->truth))
            return a;
    }
    return add_new_tests(a, b);
}
