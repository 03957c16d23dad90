/* Only a load and an integer division trap. A sum, a shift or a conversion that overflows gives some value,
 * which is never stored. */
#include "transforms/schedules/stencil/halo/hazards.h"

#include "ast/inspect/spell.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/interval.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/syntax/widening.h"

typedef struct {
    const Doubts *doubts;
    ExprSet grids;
    SymbolList counters;   /* of the open loops */
    const Expr *addressed; /* by the last `&` */
    const char *hazard;
} Search;

/* Whatever its variables hold. */
static Interval values_of(const Expr *expr)
{
    expr = expr_unwidened(expr);
    Interval values = interval_of_expr(expr);
    if (expr->kind != EXPR_BINARY ||
        (expr->op != OP_BIT_AND && expr->op != OP_REMAINDER && expr->op != OP_ADD))
        return values;
    Interval left = values_of(expr->left);
    Interval right = values_of(expr->right);
    if (expr->op == OP_ADD)
        return interval_within(interval_add(left, right), values) ? interval_add(left, right) : values;
    if (expr->op == OP_REMAINDER)
        return left.low >= 0 && right.low > 0 ? (Interval){0, right.high - 1} : values;
    if (left.low >= 0)
        values = interval_intersect(values, (Interval){0, left.high});
    return right.low >= 0 ? interval_intersect(values, (Interval){0, right.high}) : values;
}

static bool may_be(const Expr *expr, Wide value)
{
    return interval_within(interval_point(value), values_of(expr));
}

static const char *hazard_of_division(const Doubts *doubts, Expr *expr)
{
    const Type *type = expr->kind == EXPR_ASSIGN ? expr->operand_type : expr->type;
    if (!type_is_integer(type))
        return NULL;
    bool may_overflow =
        !type_is_unsigned(type) && may_be(expr->right, -1) && may_be(expr->left, interval_of_type(type).low);
    if (!may_overflow && !may_be(expr->right, 0))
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

static bool names_other_than_counter(Expr *expr, void *search)
{
    return expr->kind == EXPR_NAME && expr->symbol->kind != SYMBOL_ENUMERATOR &&
           !list_has(((const Search *)search)->counters, expr->symbol);
}

/* An array that is a variable is there as a whole. */
static bool stays_within_variable(Search *search, const Expr *element)
{
    if (!lvalue_variable(element))
        return false;
    const Type *array = lvalue_container(element)->type;
    return !element->right || !expr_any(element->right, names_other_than_counter, search) ||
           (!array->extent && interval_within(values_of(element->right), (Interval){0, array->length - 1}));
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
        search->hazard = hazard_of_division(search->doubts, expr);
    return true;
}

static bool enter_stmt(Stmt **slot, void *search)
{
    if ((*slot)->kind == STMT_FOR)
        list_add(&((Search *)search)->counters, loop_initialised_variable(*slot));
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
