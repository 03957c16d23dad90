/* Only a load and an integer division trap. A sum, a shift or a conversion that overflows gives some value,
 * which is never stored. */
#include "transforms/schedules/stencil/halo/hazards.h"

#include "ast/constant.h"
#include "ast/inspect/spell.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/interval.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/loop.h"

typedef struct {
    const Symbol *variable;
    Interval values;
} Counter;

typedef struct {
    const Doubts *doubts;
    ExprSet grids;
    LIST(Counter) counters; /* of the open loops */
    const Expr *addressed;  /* by the last `&` */
    const char *hazard;
} Search;

/* Before it is fitted to its type. */
static Interval result_of(Operator op, Interval left, Interval right)
{
    if (op == OP_ADD)
        return interval_add(left, right);
    if (op == OP_SUBTRACT)
        return interval_add(left, interval_multiply(right, interval_point(-1)));
    if (op == OP_MULTIPLY)
        return interval_multiply(left, right);
    if (op == OP_REMAINDER && left.low >= 0 && right.low > 0)
        return (Interval){0, right.high - 1};
    if (op == OP_BIT_AND && right.low >= 0)
        return (Interval){0, left.low >= 0 && left.high < right.high ? left.high : right.high};
    return op == OP_BIT_AND && left.low >= 0 ? (Interval){0, left.high} : interval_everything();
}

/* Whatever its variables hold, but for the counters. */
static Interval values_of(const Search *search, const Expr *expr)
{
    expr = expr_unwidened(expr);
    list_each (counter, search->counters)
        if (expr->kind == EXPR_NAME && expr->symbol == counter.variable)
            return counter.values;
    Interval values = interval_of_expr(expr);
    if (expr->kind != EXPR_BINARY || !type_is_integer(expr->left->type) ||
        !type_is_integer(expr->right->type))
        return values;
    Interval result = result_of(expr->op, values_of(search, expr->left), values_of(search, expr->right));
    return interval_within(result, values) ? result : values;
}

static bool may_be(const Search *search, const Expr *expr, Wide value)
{
    return interval_within(interval_point(value), values_of(search, expr));
}

static const char *hazard_of_division(const Search *search, Expr *expr)
{
    const Doubts *doubts = search->doubts;
    const Type *type = expr->kind == EXPR_ASSIGN ? expr->operand_type : expr->type;
    if (!type_is_integer(type))
        return NULL;
    bool may_overflow = !type_is_unsigned(type) && may_be(search, expr->right, -1) &&
                        may_be(search, expr->left, interval_of_type(type).low);
    if (!may_overflow && !may_be(search, expr->right, 0))
        return NULL;
    if (set_has(doubts->values, expr->right))
        return string_format("the divisor '%s' depends on the grid's values", expr_spelling(expr->right));
    if (set_has(doubts->reached, expr))
        return string_format("the grid's values decide whether it divides by '%s'",
                             expr_spelling(expr->right));
    return may_overflow && set_has(doubts->values, expr->left)
               ? string_format("dividing the grid's values by '%s' could overflow",
                               expr_spelling(expr->right))
               : NULL;
}

/* An array that is a variable is there as a whole. */
static bool stays_within_variable(const Search *search, const Expr *element)
{
    if (!lvalue_variable(element))
        return false;
    const Type *array = lvalue_container(element)->type;
    return !element->right || (!array->extent && interval_within(values_of(search, element->right),
                                                                 (Interval){0, array->length - 1}));
}

static const char *hazard_of_element(Search *search, Expr *element)
{
    const Doubts *doubts = search->doubts;
    if (stays_within_variable(search, element))
        return NULL;
    bool is_part_of_variable = lvalue_variable(element) != NULL;
    if (!is_part_of_variable && (element->type->kind == TYPE_ARRAY || element == search->addressed))
        return NULL; /* nothing is loaded */
    if (set_has(doubts->values, is_part_of_variable ? element->right : element))
        return string_format("the place of '%s' depends on the grid's values", expr_spelling(element));
    return set_has(doubts->reached, element)
               ? string_format("the grid's values decide whether '%s' is read", expr_spelling(element))
               : NULL;
}

static bool check_expr(Expr **slot, void *context)
{
    Search *search = context;
    Expr *expr = *slot;
    if (search->hazard || set_has(search->doubts->levels, expr) || set_has(search->grids, expr))
        return false;
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)
        search->addressed = expr->left;
    else if (expr_is_indirection(expr))
        search->hazard = hazard_of_element(search, expr);
    else if (expr->op == OP_DIVIDE || expr->op == OP_REMAINDER)
        search->hazard = hazard_of_division(search, expr);
    return true;
}

static Counter counter_of(Stmt *loop)
{
    LoopShape shape;
    int64_t first = 0;
    int64_t count = 0;
    if (loop_recognise(loop, &shape) || shape.constant_step == 0 || !constant_integer(shape.first, &first) ||
        !constant_integer(loop_trip_count(&shape), &count))
        return (Counter){0};
    Wide last = first + (Wide)(count - 1) * shape.constant_step;
    return (Counter){shape.index, interval_unite(interval_point(first), interval_point(last))};
}

static bool enter_stmt(Stmt **slot, void *search)
{
    if ((*slot)->kind == STMT_FOR)
        list_add(&((Search *)search)->counters, counter_of(*slot));
    return true;
}

static void leave_stmt(Stmt **slot, void *search)
{
    if ((*slot)->kind == STMT_FOR)
        ((Search *)search)->counters.count--;
}

const char *hazard_in(Stmt *code, const Doubts *doubts, ExprSet grids)
{
    Search search = {.doubts = doubts, .grids = grids};
    Visitor visitor = {.stmt = enter_stmt, .expr = check_expr, .after_stmt = leave_stmt, .context = &search};
    walk_stmt(&code, &visitor);
    list_each (body, doubts->callees.list)
        walk_stmt(&body, &visitor);
    return search.hazard;
}
