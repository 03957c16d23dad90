/* Finds the update, then the roles of its loops, then checks that the code around it can be rearranged. */
#include "transforms/schedules/contraction/product.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/updates.h"
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/band/estimate.h"

typedef struct {
    Contraction *found;
    const Temporaries *temporaries; /* of the term's loop */
    SymbolSet declared;
    AccessList operands;
} Match;

static void flatten(Stmt *stmt, StmtList *statements)
{
    if (stmt->kind == STMT_SEQUENCE || stmt->kind == STMT_BLOCK) {
        list_each (inner, stmt->statements)
            flatten(inner, statements);
    } else if (stmt->kind != STMT_EMPTY && !stmt_is_directive(stmt, DIRECTIVE_CACHE)) {
        list_add(statements, stmt);
    }
}

StmtList contraction_statements(const NestLoop *loop)
{
    StmtList statements = {0};
    flatten(loop->stmt->body, &statements);
    return statements;
}

bool contraction_can_repeat(const Kernel *kernel, Stmt *stmt)
{
    return stmt_is_repeatable(kernel, stmt) && !stmt_holds_loop(stmt);
}

static const Access *access_at(const Nest *nest, const Expr *expr)
{
    list_each (access, nest->accesses)
        if (access->expr == expr)
            return access;
    return NULL;
}

/* Fills in the target and the sign, and returns what is added; NULL if it is no such update. */
static Expr *read_update(Contraction *found, const Stmt *stmt)
{
    Update update;
    if (!update_of_stmt(stmt, &update) || update.steps.count != 1)
        return NULL;
    const UpdateStep *step = &update.steps.items[0];
    found->target = update.target;
    found->subtracts = step->op == OP_SUBTRACT && !step->is_reversed;
    bool is_sum = (step->op == OP_ADD || found->subtracts) && update_wraps_or_widens(&update);
    return is_sum && expr_is_pure(update.target) && expr_is_pure(step->operand) ? step->operand : NULL;
}

static bool find_term(Contraction *found)
{
    const NestLoop *innermost = list_last(found->chain);
    const Access *target = access_at(found->kernel->nest, found->target);
    if (!target) {
        found->term = innermost;
        return found->target->kind == EXPR_NAME;
    }
    for (const NestLoop *loop = innermost; loop->parent && loop->depth >= innermost->depth - 1;
         loop = loop->parent)
        if (access_has_stride(target, loop, 0)) {
            found->term = loop;
            return true;
        }
    return false;
}

static bool note_temporary(Match *match, const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE &&
        type_is_scalar(stmt->symbol->type)) {
        set_add(&match->declared, stmt->symbol);
        const Initializer *first = stmt->symbol->initializer;
        return !first || (first->value && temporary_value(match->temporaries, stmt->symbol) == first->value);
    }
    const Expr *update = stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
    return update && update->kind == EXPR_ASSIGN &&
           temporary_value(match->temporaries, expr_variable(update->left)) == update->right;
}

/* From the term's loop inwards, each body must be temporaries and then the next loop, or the update. */
static bool collect_temporaries(Match *match)
{
    const Contraction *found = match->found;
    match->temporaries = temporaries_in(found->term->stmt);
    set_add(&match->declared, found->term->shape.index);
    for (int depth = found->term->depth; depth < found->chain.count; depth++) {
        StmtList statements = contraction_statements(found->chain.items[depth]);
        if (statements.count == 0 ||
            (depth + 1 < found->chain.count && list_last(statements) != found->chain.items[depth + 1]->stmt))
            return false;
        for (int i = 0; i < statements.count - 1; i++)
            if (!note_temporary(match, statements.items[i]))
                return false;
    }
    return true;
}

static bool is_declared(Expr *expr, void *match)
{
    return expr->kind == EXPR_NAME && set_has(((const Match *)match)->declared, expr->symbol);
}

static bool depends_on_term(const Match *match, Expr *expr)
{
    return expr_any(expr, is_declared, (void *)match);
}

/* Conversions may only widen, since the factors are going to be multiplied in another order. */
static bool keeps_value(const Expr *cast, const Type *element)
{
    return type_is_arithmetic(cast->left->type) && type_is_integer(cast->type) == type_is_integer(element) &&
           type_is_integer(cast->left->type) == type_is_integer(element) &&
           type_size(cast->type) >= type_size(cast->left->type);
}

/* Sorts the factors into the two operands and the scales. */
static bool add_factor(Match *match, Expr *expr, int depth)
{
    enum { MAX_DEPTH = 16 };
    Contraction *found = match->found;
    if (depth > MAX_DEPTH || expr->type->kind == TYPE_COMPLEX ||
        type_is_integer(expr->type) != type_is_integer(found->type))
        return false;
    if (!depends_on_term(match, expr)) {
        list_add(&found->scales, expr_copy(expr));
        return true;
    }
    if (expr->kind == EXPR_NAME) {
        Expr *value = temporary_value(match->temporaries, expr->symbol);
        return value && add_factor(match, value, depth + 1);
    }
    if (expr->kind == EXPR_CAST)
        return keeps_value(expr, found->type) && add_factor(match, expr->left, depth + 1);
    if (expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY)
        return add_factor(match, expr->left, depth + 1) && add_factor(match, expr->right, depth + 1);
    if (expr->kind == EXPR_UNARY && expr->op == OP_NEGATE) {
        found->subtracts = !found->subtracts;
        return add_factor(match, expr->left, depth + 1);
    }
    const Access *access = access_at(found->kernel->nest, expr);
    list_add(&match->operands, (Access *)access);
    if (access && !found->factor_type && found->type->kind == TYPE_DOUBLE && access->type->kind == TYPE_FLOAT)
        found->factor_type = type_basic(TYPE_FLOAT);
    if (!found->factor_type)
        found->factor_type = found->type;
    return access && access->type->kind == found->factor_type->kind;
}

static bool stays_in(const Access *access, const NestLoop *loop)
{
    return !loop_contains(loop, access->loop) || access_has_stride(access, loop, 0);
}

/* The innermost loop that moves one operand and not the other. */
static const NestLoop *own_axis(const Contraction *found, const Access *access, const Access *other)
{
    for (const NestLoop *loop = list_last(found->chain); loop; loop = loop->parent)
        if (loop != found->term && stays_in(other, loop) && !stays_in(access, loop))
            return loop;
    return NULL;
}

static bool describe(const Contraction *found, Factor *factor)
{
    const Access *access = factor->access;
    /* The order of the terms is free, so a loop that counts down is taken from its other end. */
    bool is_reversed = found->term->shape.constant_step < 0;
    Expr *term_stride = access_stride(access, found->term);
    factor->origin = access_first_address(access);
    if (!term_stride || !factor->origin)
        return false;
    if (is_reversed) {
        Expr *last = expr_folded(OP_SUBTRACT, loop_trip_count(&found->term->shape), expr_int(1));
        factor->origin =
            expr_binary(OP_ADD, factor->origin, expr_folded(OP_MULTIPLY, last, expr_copy(term_stride)));
        term_stride = expr_folded(OP_SUBTRACT, expr_int(0), term_stride);
    }
    factor->is_along = access_has_stride(access, found->term, is_reversed ? -1 : 1);
    if (!factor->is_along && !access_has_stride(access, factor->axis, 1))
        return false;
    factor->stride = factor->is_along ? access_stride(access, factor->axis) : term_stride;
    factor->batch_stride = found->batch ? access_stride(access, found->batch) : expr_int(0);
    Expr *needed[] = {factor->origin, factor->stride, factor->batch_stride};
    for (int i = 0; i < COUNT_OF(needed); i++)
        if (!needed[i] || !kernel_host_can_evaluate(found->kernel, needed[i]))
            return false;
    return true;
}

static bool stores_along(const Nest *nest, const NestLoop *loop)
{
    list_each (access, nest->accesses)
        if (access->is_write && access_has_stride(access, loop, 1))
            return true;
    return false;
}

static bool assign_roles(Contraction *found, AccessList operands)
{
    Factor first = {operands.items[0], .axis = own_axis(found, operands.items[0], operands.items[1])};
    Factor second = {operands.items[1], .axis = own_axis(found, operands.items[1], operands.items[0])};
    if (!first.axis || !second.axis || loop_is_short(first.axis) || loop_is_short(second.axis) ||
        loop_is_short(found->term))
        return false;
    /* Neighbouring lanes finish neighbouring columns. */
    bool is_swapped = stores_along(found->kernel->nest, first.axis);
    found->left = is_swapped ? second : first;
    found->right = is_swapped ? first : second;
    list_each (loop, found->chain) {
        if (!loop->is_rectangular || !loop_is_fixed(found->kernel, loop))
            return false;
        if (loop == found->term)
            continue;
        if (!loop_is_parallel(loop) || loop->stmt->plan->reductions.count > 0)
            return false;
        if (loop != first.axis && loop != second.axis)
            found->batch = loop;
    }
    return describe(found, &found->left) && describe(found, &found->right);
}

bool contraction_writes(const Nest *nest, const Expr *base)
{
    list_each (access, nest->accesses)
        if (access->is_write && (!access->base || access->base == base))
            return true;
    return false;
}

bool contraction_reads_what_is_written(const Nest *nest, Stmt *stmt)
{
    list_each (access, nest->accesses)
        if (access_is_in(access, stmt) && contraction_writes(nest, access->base))
            return true;
    return false;
}

/* Beside the next loop, an outer body may set temporaries, or do work that can be a kernel of its own. */
static bool can_move_out(const Contraction *found, Stmt *stmt)
{
    const Kernel *kernel = found->kernel;
    if (contraction_can_repeat(kernel, stmt))
        return !contraction_reads_what_is_written(kernel->nest, stmt);
    Effects effects = effects_of_stmt(stmt);
    return stmt->kind != STMT_DECLARATION && effects.written.count == 0 && effects.escaping.count == 0;
}

/* Each element has its own copy of what is declared around it. */
static bool changes_outer_variable(const Kernel *kernel, const Effects *body)
{
    list_each (variable, body->written)
        if (!kernel_has_result(kernel, variable))
            return true;
    list_each (variable, body->escaping)
        if (!type_is_const(variable->type))
            return true;
    return false;
}

static bool surroundings_allow(const Contraction *found)
{
    const Nest *nest = found->kernel->nest;
    bool term_is_innermost = found->term == list_last(found->chain);
    for (int depth = 0; depth < found->term->depth; depth++) {
        const NestLoop *loop = found->chain.items[depth];
        const Stmt *next = found->chain.items[depth + 1]->stmt;
        StmtList statements = contraction_statements(loop);
        Effects effects = effects_of_stmt(loop->stmt->body);
        if (!list_has(statements, next) || effects.continues || effects.jumps)
            return false;
        bool is_element = term_is_innermost && depth == found->term->depth - 1;
        if (changes_outer_variable(found->kernel, &effects))
            return false;
        /* Another long loop for each element would run on far too few threads. */
        list_each (child, loop->children)
            if (is_element && child != found->term && !loop_is_short(child))
                return false;
        list_each (stmt, statements)
            if (stmt != next && !is_element && !can_move_out(found, stmt))
                return false;
    }
    list_each (access, nest->accesses)
        if (loop_contains(found->term, access->loop) && !expr_equal(access->expr, found->target) &&
            contraction_writes(nest, access->base))
            return false;
    return true;
}

/* The target belongs to one element, and the terms do not read it. */
static bool has_own_target(const Match *match)
{
    const Contraction *found = match->found;
    Symbol *scalar = found->target->kind == EXPR_NAME ? found->target->symbol : NULL;
    list_each (scale, found->scales)
        if (expr_holds(scale, found->target))
            return false;
    if (!scalar)
        return !depends_on_term(match, found->target);
    SymbolList outer = stmt_free_variables(found->term->parent->stmt->body);
    return !list_has(outer, scalar) && !set_has(match->declared, scalar);
}

/* Otherwise someone reads the value that the loop leaves in it. */
static bool declares_index(const NestLoop *loop)
{
    return loop->stmt->init && stmt_unbraced(loop->stmt->init)->kind == STMT_DECLARATION;
}

static const char *match_at(Contraction *found, NestLoop *innermost)
{
    for (NestLoop *loop = innermost; loop; loop = loop->parent) {
        if (loop->not_counted)
            return "one of its loops is not counted";
        list_insert(&found->chain, 0, loop);
    }
    StmtList statements = contraction_statements(innermost);
    Expr *term = statements.count > 0 ? read_update(found, list_last(statements)) : NULL;
    if (!term || !find_term(found) || !declares_index(found->term))
        return "its innermost loop does not end in a sum over one of its loops";
    TypeKind kind = found->target->type->kind;
    if (kind != TYPE_FLOAT && kind != TYPE_DOUBLE && kind != TYPE_INT && kind != TYPE_UNSIGNED_INT)
        return "its sum is not of float, double or int";
    found->type = type_basic(kind);

    Match match = {.found = found};
    if (!collect_temporaries(&match) || !add_factor(&match, term, 0) || match.operands.count != 2 ||
        !has_own_target(&match))
        return "a term is not the product of two elements and a scale";
    if (!assign_roles(found, match.operands))
        return "its factors are not matrices over long, parallel loops";
    return surroundings_allow(found) ? NULL : "the work around the product cannot be rearranged";
}

const char *contraction_match(Kernel *kernel, Contraction *found)
{
    const char *why_not = "it is not three or four loops deep";
    list_each (loop, kernel->nest->loops) {
        if (loop->children.count > 0 || loop->depth < 2 || loop->depth > 3)
            continue;
        if (kernel->results.count > 0 || kernel->nest->opaque)
            return kernel->nest->opaque ? ACCESSES_UNSEEN : KERNEL_REDUCES;
        *found = (Contraction){.kernel = kernel};
        if ((why_not = match_at(found, loop)))
            continue;
        found->condition = bounds_disjoint(kernel->nest);
        return found->condition && kernel_host_can_evaluate(kernel, found->condition) ? NULL
                                                                                      : OVERLAP_UNTESTABLE;
    }
    return why_not;
}
