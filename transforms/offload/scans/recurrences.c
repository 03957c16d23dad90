/* An element that an iteration stores, and that it or the next one loads again, travels in a variable:
 *
 *     a[i] = a[i - 1] + x[i];   ->   a_running = a_running + x[i]; a[i] = a_running;
 *     c[i] = f(i); s += c[i];   ->   c_stored = f(i); c[i] = c_stored; s += c_stored;
 */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/offload/scans/parts.h"

static bool are_equal_or_absent(const Expr *a, const Expr *b)
{
    return a && b ? expr_equal(a, b) : a == b;
}

/* A whole element or a member of one, which a pointer to its type can reach. */
static bool is_plain_element(const Access *access)
{
    const Expr *expr = access->expr;
    return !access->is_through_table && lvalue_is_aligned(expr) &&
           (expr->kind == EXPR_MEMBER ? !expr->member->is_bit_field : !access->is_part);
}

/* Whether `load` touches the element that `store` did that many iterations of `loop` earlier. */
static bool follows_by(const Access *load, const Access *store, const NestLoop *loop, int iterations)
{
    if (load->is_write || load->loop != loop || !is_plain_element(load) ||
        load->dimensions.count != store->dimensions.count ||
        !type_compatible(type_unqualified(load->type), type_unqualified(store->type)))
        return false;
    bool moves = false;
    list_each (dimension, store->dimensions) {
        Affine stored = dimension.subscript, loaded = load->dimensions.items[dimension_index].subscript;
        if (!stored.is_known || !loaded.is_known || stored.terms.count != loaded.terms.count ||
            !are_equal_or_absent(stored.invariant, loaded.invariant) ||
            !are_equal_or_absent(dimension.stride, load->dimensions.items[dimension_index].stride))
            return false;
        list_each (term, stored.terms)
            if (affine_coefficient(&loaded, term.loop) != term.coefficient)
                return false;
        __int128 step = (__int128)affine_coefficient(&stored, loop) * loop->shape.constant_step;
        if ((__int128)stored.constant - loaded.constant != step * iterations)
            return false;
        moves |= step != 0;
    }
    return moves;
}

static bool is_same(Expr *expr, void *other)
{
    return expr == other;
}

static int position_of(const Stmt *body, const Access *access)
{
    list_each (stmt, body->statements)
        if (stmt_any_expr(stmt, is_same, access->expr))
            return stmt_index;
    return -1;
}

static bool is_only_store(const Nest *nest, const Access *store)
{
    list_each (other, nest->accesses)
        if (other != store && other->is_write && other->base == store->base)
            return false;
    return store->base && is_plain_element(store) && type_is_plain_number(store->type) &&
           !store->expr->type->qualifiers;
}

/* A = e;  ->  variable = e; A = variable; */
static void store_through(Stmt *body, int position, Symbol *variable)
{
    Stmt *stmt = body->statements.items[position];
    Expr *assignment = stmt->value, *value = assignment->right;
    if (assignment->op != OP_NONE)
        value = expr_binary(assignment->op, expr_copy(assignment->left), value);
    Stmt *first = stmt_expression(expr_assign(expr_name(variable), value));
    first->location = first->value->location = stmt->location;
    stmt->value = expr_assign(assignment->left, expr_name(variable));
    stmt->value->location = assignment->location;
    list_insert(&body->statements, position, first);
}

static void carry_element(Scan *scan, const Nest *nest, const NestLoop *loop, const Access *store)
{
    Stmt *body = loop->stmt->body;
    int position = position_of(body, store);
    const Stmt *stmt = position < 0 ? NULL : body->statements.items[position];
    if (!stmt || stmt->kind != STMT_EXPRESSION || stmt->value->kind != EXPR_ASSIGN ||
        stmt->value->left != store->expr || !is_only_store(nest, store))
        return;
    AccessList loads = {0};
    Expr *address = NULL;
    bool is_carried = false;
    list_each (load, nest->accesses) {
        int own = load->base == store->base ? position_of(body, load) : -1;
        bool is_earlier = own <= position;
        if (own < 0 || (is_earlier && loop->parent) || !follows_by(load, store, loop, is_earlier))
            continue;
        list_add(&loads, load);
        is_carried |= is_earlier;
        /* The first value is loaded ahead of the loop, so the first iteration must be sure to load it too. */
        if (is_earlier && !load->is_conditional)
            address = access_first_address(load);
    }
    if (loads.count == 0 || (is_carried && (!address || effects_of_stmt(body).continues)))
        return;
    const char *name = store->variable ? store->variable->name : "element";
    name = store->expr->kind == EXPR_MEMBER && store->expr->member->name ? store->expr->member->name : name;
    Symbol *variable = symbol_variable(string_format("%s_%s", name, is_carried ? "running" : "stored"),
                                       type_unqualified(store->type));
    list_each (load, loads)
        *load->expr = *expr_name(variable);
    store_through(body, position, variable);
    if (is_carried)
        list_add(&scan->running, (Running){.variable = variable, .address = address});
    else
        list_insert(&body->statements, position, stmt_define(variable, NULL));
}

void carry_elements_in_variables(Scan *scan, const Nest *nest, Stmt *innermost)
{
    const NestLoop *loop = nest_loop(nest, innermost);
    list_each (access, nest->accesses)
        if (access->is_write && access->loop == loop && loop->shape.constant_step)
            carry_element(scan, nest, loop, access);
}
