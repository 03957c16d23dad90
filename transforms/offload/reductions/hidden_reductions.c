/* Reductions into memory that no clause names, in a loop that would otherwise be a kernel of one thread:
 *
 *     *total += x[i];   s[1] = fmax(s[1], x[i]);      the same place in every iteration: a reduction
 *     count[key[i]]++;                                a place that the data chooses: an atomic
 */
#include "transforms/offload/reductions/hidden_reductions.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/reductions.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/offload/reductions/array_sums.h"

typedef struct {
    const Stmt *loop;
    Effects effects;
    SymbolList outer;
    ExprList places;
} Search;

static bool is_same_place_throughout(const Search *search, Expr *place)
{
    const Symbol *root = clause_variable_root(place);
    if (!root || place->kind == EXPR_NAME || !type_is_arithmetic(place->type) || expr_is_bit_field(place))
        return false;
    /* One step from its variable, so that finding it reads no memory, and is safe if no iteration does. */
    for (const Expr *step = place; step->kind != EXPR_NAME; step = step->left)
        if ((step->right && (effects_of_expr(step->right).reads_memory || !expr_is_pure(step->right) ||
                             expr_may_trap(step->right))) ||
            (step != place && step->type->kind == TYPE_POINTER && step->kind != EXPR_CAST))
            return false;
    SymbolList variables = expr_free_variables(place);
    list_each (variable, variables)
        if (!list_has(search->outer, variable) ||
            (list_has(search->effects.written, variable) && (variable != root || type_is_scalar(root->type))))
            return false;
    return true;
}

static bool collect_place(Expr *expr, void *context)
{
    Search *search = context;
    Expr *place = expr_modified(expr);
    if (!place || !is_same_place_throughout(search, place))
        return false;
    list_each (known, search->places)
        if (expr_equal(known, place))
            return false;
    list_add(&search->places, expr_copy(place));
    return false;
}

static bool has_varying_subscript(Expr *expr, void *context)
{
    (void)context;
    int64_t value = 0;
    return expr->kind == EXPR_UNARY || (expr->kind == EXPR_INDEX && !constant_integer(expr->right, &value)) ||
           (expr->kind == EXPR_MEMBER && expr->left->type->kind == TYPE_UNION);
}

/* The reductions that account for every use of `root` in the loop; else none. */
static ReductionList reductions_of(const Search *search, const Symbol *root)
{
    Stmt *body = clone_stmt(search->loop->body, NULL);
    ReductionList found = {0};
    bool are_distinct = true;
    list_each (place, search->places) {
        if (clause_variable_root(place) != root)
            continue;
        Reducing reducing = reducing_of(body, place);
        if (!reducing_is_possible(&reducing) || reducing.risk)
            return (ReductionList){0};
        replace_expr(body, place, expr_name(symbol_variable("place", type_unqualified(place->type))));
        are_distinct = are_distinct && !expr_any(place, has_varying_subscript, NULL);
        list_add(&found, (Reduction){reducing.op, place, true});
    }
    return !stmt_mentions(body, root) && (are_distinct || found.count == 1) ? found : (ReductionList){0};
}

static bool inherit(Stmt **slot, void *context)
{
    const Reduction *reduction = context;
    if ((*slot)->plan && stmt_mentions((*slot)->body, clause_variable_root(reduction->variable)))
        list_add(&(*slot)->plan->reductions,
                 (Reduction){reduction->op, expr_copy(reduction->variable), true});
    return true;
}

static bool is_indexed_by_data(const Nest *nest, const Symbol *array)
{
    list_each (access, nest->accesses)
        list_each (dimension, access->dimensions)
            if (access->variable == array && access->is_write && !dimension.subscript.is_known)
                return true;
    return false;
}

StringList recognise_hidden_reductions(Stmt *loop, const Nest *nest)
{
    Search search = {loop, effects_of_stmt(loop), stmt_free_variables(loop), {0}};
    stmt_any_expr(loop->body, collect_place, &search);
    StringList recognised = {0};
    list_each (root, search.outer) {
        if (type_is_arithmetic(root->type) || loop_reduces_part_of(loop, root))
            continue;
        ReductionList reductions = search.places.count ? reductions_of(&search, root) : (ReductionList){0};
        list_each (reduction, reductions) {
            walk_stmt(&loop, &(Visitor){.stmt = inherit, .context = &reduction});
            list_add(&recognised,
                     string_format("recognised reduction(%s:%s)", reduction_spelling(reduction.op),
                                   expr_spelling(reduction.variable)));
        }
        if (!reductions.count && loop->plan->mode == LOOP_AUTO && is_indexed_by_data(nest, root) &&
            make_sums_atomic(loop, root))
            list_add(&recognised, string_format("the sums into '%s' are done with atomics", root->name));
    }
    return recognised;
}
