/* Recognises the updates that make a scalar a reduction. */
#include "transforms/analysis/scalars.h"

#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/effects.h"
#include "transforms/analysis/expansion.h"
#include "transforms/analysis/loop.h"

enum { NO_UPDATE = -1 };

typedef struct {
    const Symbol *variable;
    int op; /* a ReductionOperator, once an update has been seen */
    bool has_other_use;
} Search;

static bool is_use(Expr *expr, void *context)
{
    const Search *search = context;
    if (expr->kind == EXPR_CALL && search->variable->storage != STORAGE_AUTOMATIC) {
        Effects effects = effects_of_expr(expr);
        return list_has(effects.read, search->variable) || list_has(effects.written, search->variable) ||
               (effects.has_unknown_effects && search->variable->offload);
    }
    return expr->kind == EXPR_NAME && expr->symbol == search->variable;
}

static bool uses(Search *search, Expr *expr)
{
    return expr_any(expr, is_use, search);
}

static bool is_variable(const Search *search, const Expr *expr)
{
    return expr_variable(expr) == search->variable;
}

static int reduction_of(Operator op)
{
    static const struct {
        Operator op;
        ReductionOperator reduction;
    } table[] = {{OP_ADD, REDUCE_SUM},         {OP_SUBTRACT, REDUCE_SUM},  {OP_MULTIPLY, REDUCE_PRODUCT},
                 {OP_BIT_AND, REDUCE_BIT_AND}, {OP_BIT_OR, REDUCE_BIT_OR}, {OP_BIT_XOR, REDUCE_BIT_XOR},
                 {OP_AND, REDUCE_AND},         {OP_OR, REDUCE_OR}};
    for (int i = 0; i < COUNT_OF(table); i++)
        if (table[i].op == op)
            return (int)table[i].reduction;
    return NO_UPDATE;
}

/* Truncating after every step, as `int s; s += 0.5` does, cannot be reordered. */
static bool can_be_reordered(const Search *search, int op, const Type *computed_in)
{
    const Type *type = search->variable->type;
    if (type->kind == TYPE_BOOL)
        return op == REDUCE_AND || op == REDUCE_OR || op == REDUCE_BIT_AND || op == REDUCE_BIT_OR;
    if (op == REDUCE_AND || op == REDUCE_OR)
        return true;
    return type_is_integer(type) == type_is_integer(computed_in) &&
           (type->kind == TYPE_COMPLEX) == (computed_in->kind == TYPE_COMPLEX);
}

/* Whether `expr` joins the variable, just once, to other operands with `op` alone. */
static bool is_chain(Search *search, Expr *expr, int op)
{
    expr = expr_unconverted(expr);
    if (is_variable(search, expr))
        return true;
    if (expr->kind != EXPR_BINARY || reduction_of(expr->op) != op ||
        !can_be_reordered(search, op, expr->type))
        return false;
    if (!uses(search, expr->right)) {
        bool may_be_skipped = op == REDUCE_AND || op == REDUCE_OR;
        return is_chain(search, expr->left, op) && (!may_be_skipped || expr_is_pure(expr->right));
    }
    return expr->op != OP_SUBTRACT && !uses(search, expr->left) && is_chain(search, expr->right, op);
}

/* Whether storing the candidate in the variable keeps the order that they were compared in. */
static bool keeps_order(const Search *search, const Expr *candidate)
{
    Type *type = search->variable->type;
    Type *other = expr_unconverted(candidate)->type;
    if (!type_is_integer(type))
        return type_is_floating(type);
    if (!type_is_integer(other))
        return false;
    if (type_is_unsigned(type) == type_is_unsigned(other))
        return type_size(other) <= type_size(type);
    return type_size(other) < type_size(type) && type_is_unsigned(other);
}

/* The variable takes `candidate` when `test` comes out as `outcome`, and otherwise stays. */
static int selection(Search *search, Expr *test, bool outcome, Expr *candidate)
{
    test = expr_unconverted(test);
    if (test->kind != EXPR_BINARY || operator_precedence(test->op) != PRECEDENCE_RELATION)
        return NO_UPDATE;
    bool is_on_left = is_variable(search, test->left);
    if (!is_on_left && !is_variable(search, test->right))
        return NO_UPDATE;
    Expr *compared = is_on_left ? test->right : test->left;
    if (!expr_equal(expr_unconverted(compared), expr_unconverted(candidate)) || uses(search, candidate) ||
        !expr_is_pure(candidate) || !keeps_order(search, candidate))
        return NO_UPDATE;
    bool is_less = test->op == OP_LESS || test->op == OP_LESS_EQUAL;
    return (is_less == is_on_left) == outcome ? REDUCE_MAX : REDUCE_MIN;
}

static int extremum_call(Search *search, Expr *expr)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_callee(expr) : NULL;
    if (!callee || !library_is_pure(callee) || expr->arguments.count != 2)
        return NO_UPDATE;
    bool is_max = string_starts_with(callee->name, "fmax");
    const Type *type = search->variable->type;
    if ((!is_max && !string_starts_with(callee->name, "fmin")) || !type_is_floating(type) ||
        type_size(expr->type) < type_size(type))
        return NO_UPDATE;
    int op = is_max ? REDUCE_MAX : REDUCE_MIN;
    int side = uses(search, expr->arguments.items[1]);
    Expr *own = expr_unconverted(expr->arguments.items[side]);
    if (uses(search, expr->arguments.items[!side]))
        return NO_UPDATE;
    return is_variable(search, own) || extremum_call(search, own) == op ? op : NO_UPDATE;
}

/* The operator of `variable = value`. */
static int assigned_update(Search *search, Expr *value)
{
    value = expr_unconverted(value);
    Expr *expansion = call_expansion(value);
    if (expansion)
        value = expr_unconverted(expansion);
    if (value->kind == EXPR_BINARY) {
        int op = reduction_of(value->op);
        return op != NO_UPDATE && is_chain(search, value, op) ? op : NO_UPDATE;
    }
    if (value->kind != EXPR_CONDITIONAL || !value->left)
        return extremum_call(search, value);
    if (is_variable(search, value->right))
        return selection(search, value->condition, true, value->left);
    return is_variable(search, value->left) ? selection(search, value->condition, false, value->right)
                                            : NO_UPDATE;
}

static int expression_update(Search *search, Expr *expr)
{
    Expr *target = expr_modified(expr);
    if (!target || !is_variable(search, target))
        return NO_UPDATE;
    if (expr->kind == EXPR_UNARY)
        return can_be_reordered(search, REDUCE_SUM, target->type) ? REDUCE_SUM : NO_UPDATE;
    if (expr->op == OP_NONE)
        return assigned_update(search, expr->right);
    int op = reduction_of(expr->op);
    return !uses(search, expr->right) && can_be_reordered(search, op, expr->operand_type) ? op : NO_UPDATE;
}

static int guarded_update(Search *search, const Stmt *stmt)
{
    const Stmt *then = stmt_unbraced(stmt->body);
    if (stmt->otherwise || then->kind != STMT_EXPRESSION || then->value->kind != EXPR_ASSIGN ||
        then->value->op != OP_NONE || !is_variable(search, then->value->left))
        return NO_UPDATE;
    return selection(search, stmt->value, true, then->value->right);
}

static bool accept(Search *search, int op)
{
    if (op == NO_UPDATE)
        return false;
    search->has_other_use |= search->op != NO_UPDATE && search->op != op;
    search->op = op;
    return true;
}

/* An expression whose value is not used. */
static void search_discarded(Search *search, Expr *expr)
{
    if (expr->kind == EXPR_BINARY && expr->op == OP_COMMA) {
        search_discarded(search, expr->left);
        search_discarded(search, expr->right);
    } else if (!accept(search, expression_update(search, expr))) {
        search->has_other_use |= uses(search, expr);
    }
}

static void search_stmt(Search *search, Stmt *stmt)
{
    if (!stmt || loop_privatises(stmt, search->variable))
        return;
    if (stmt->kind == STMT_EXPRESSION) {
        search_discarded(search, stmt->value);
    } else if (stmt->kind == STMT_DECLARATION || stmt->kind == STMT_ASM ||
               stmt_is_directive(stmt, DIRECTIVE_ATOMIC)) {
        search->has_other_use |= stmt_any_expr(stmt, is_use, search);
    } else if (stmt->kind != STMT_IF || !accept(search, guarded_update(search, stmt))) {
        search->has_other_use |= stmt->value && uses(search, stmt->value);
        if (stmt->step)
            search_discarded(search, stmt->step);
        search_stmt(search, stmt->init);
        search_stmt(search, stmt->body);
        search_stmt(search, stmt->otherwise);
        list_each (child, stmt->statements)
            search_stmt(search, child);
    }
}

bool scalar_is_reduction(Stmt *stmt, const Symbol *variable, ReductionOperator *op)
{
    if (!type_is_arithmetic(variable->type) ||
        (variable->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)))
        return false;
    Search search = {.variable = variable, .op = NO_UPDATE};
    search_stmt(&search, stmt);
    if (search.op == NO_UPDATE || search.has_other_use)
        return false;
    *op = (ReductionOperator)search.op;
    return true;
}
