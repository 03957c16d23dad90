/* A sum of two products becomes two sums, each of which is a matrix product:
 *
 *     for (i ...) for (j ...) for (k ...)                 for (i ...) for (j ...) for (k ...) c[i][j] += A;
 *         c[i][j] += A + B;                        ->     for (i ...) for (j ...) for (k ...) c[i][j] += B;
 *
 * The first also does the work that comes before the sum. None may come after it. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/updates.h"
#include "transforms/schedules/band/band.h"
#include "transforms/schedules/contraction/contraction.h"

enum { TERMS = 2 };

static bool is_floating_operation(const Expr *expr, Operator op)
{
    return expr->kind == EXPR_BINARY && expr->op == op && type_is_floating(expr->type);
}

/* A copy of one of the two terms of `A + B` or `scale * (A + B)`; NULL if it is neither. */
static Expr *term_of(const Kernel *kernel, Expr *sum, int which)
{
    if (is_floating_operation(sum, OP_ADD))
        return expr_copy(which ? sum->right : sum->left);
    if (!is_floating_operation(sum, OP_MULTIPLY) || !kernel_host_can_evaluate(kernel, sum->left) ||
        !is_floating_operation(sum->right, OP_ADD))
        return NULL;
    return expr_binary(OP_MULTIPLY, expr_copy(sum->left), term_of(kernel, sum->right, which));
}

/* The update that ends the loop's body, with just one of its terms; NULL if it has not two. */
static Expr *update_by_one_term(const Kernel *kernel, const NestLoop *loop, int which)
{
    StmtList statements = contraction_statements(loop);
    Update update;
    if (!statements.count || !update_of_stmt(list_last(statements), &update) || !update.is_plain ||
        update.steps.count > TERMS || !type_is_floating(update.target->type) ||
        expr_variable(update.target) || !update_wraps_or_widens(&update))
        return NULL;
    list_each (step, update.steps)
        if (step.op != OP_ADD && (step.op != OP_SUBTRACT || step.is_reversed))
            return NULL;
    const UpdateStep *step = &update.steps.items[update.steps.count == TERMS ? which : 0];
    Expr *term =
        update.steps.count == TERMS ? expr_copy(step->operand) : term_of(kernel, step->operand, which);
    if (!term)
        return NULL;
    Expr *single = expr_update(step->op, expr_copy(update.target), term);
    single->location = list_last(statements)->value->location;
    return single;
}

/* A temporary must have the same value in the second sum, which lacks the other work and follows the first.
 */
static bool can_be_repeated_or_left_out(const Kernel *kernel, Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    if (contraction_can_repeat(kernel, stmt))
        return !effects.continues && !effects.breaks &&
               !contraction_reads_what_is_written(kernel->nest, stmt);
    return stmt->kind != STMT_DECLARATION && effects.written.count == 0 && effects.escaping.count == 0;
}

static bool has_only_work_before(const Kernel *kernel, const NestLoop *innermost)
{
    const Stmt *next = NULL;
    for (const NestLoop *loop = innermost; loop; next = loop->stmt, loop = loop->parent) {
        StmtList statements = contraction_statements(loop);
        if (next && list_last(statements) != next)
            return false;
        for (int i = 0; i < statements.count - 1; i++)
            if (!can_be_repeated_or_left_out(kernel, statements.items[i]))
                return false;
    }
    return true;
}

/* What else the terms read must stay the same, although the second sum is put off. */
static bool reads_only_its_target(const Kernel *kernel, int term_depth)
{
    const NestLoop *innermost = list_last(kernel->nest->loops), *term = innermost;
    while (term->depth > term_depth)
        term = term->parent;
    const Expr *target = expr_modified(list_last(contraction_statements(innermost))->value);
    AccessList accesses = loop_accesses(term);
    list_each (access, accesses)
        if (!expr_equal(access->expr, target) && contraction_writes(kernel->nest, access->base))
            return false;
    return true;
}

static Kernel *sum_of_one_term(const Kernel *kernel, int position, int which)
{
    Kernel *copy = kernel_part(kernel, NULL, clone_stmt(kernel->body, NULL));
    const NestLoop *innermost = copy->nest->loops.items[position];
    Expr *update = update_by_one_term(copy, innermost, which);
    for (const NestLoop *loop = innermost; loop; loop = loop->parent) {
        StmtList statements = contraction_statements(loop), kept = {0};
        if (loop == innermost)
            list_last(statements)->value = update;
        list_each (stmt, statements)
            if (which == 0 || stmt_index == statements.count - 1 || contraction_can_repeat(copy, stmt))
                list_add(&kept, stmt);
        loop->stmt->body = stmt_block(without_unused_temporaries(kept));
    }
    return kernel_part(kernel, string_format("term%d", which + 1), copy->body);
}

const char *match_split_terms(Variant *variant)
{
    Kernel *kernel = variant->kernel;
    int position = kernel->nest->loops.count - 1;
    const NestLoop *loop = kernel->nest->loops.items[position];
    if (loop->depth < 2 || loop->depth > 3 || kernel->results.count > 0 || kernel->nest->opaque ||
        !update_by_one_term(kernel, loop, 0))
        return "it does not end by adding two terms to an element, three or four loops deep";
    if (!has_only_work_before(kernel, loop))
        return "the work around its sum cannot all be done first";
    Expr *apart = bounds_disjoint(kernel->nest);
    if (!apart || !kernel_host_can_evaluate(kernel, apart))
        return OVERLAP_UNTESTABLE;
    for (int which = 0; which < TERMS; which++) {
        Kernel *part = sum_of_one_term(kernel, position, which);
        Contraction found;
        if (contraction_find(part, &found) ||
            list_last(found.chain) != list_last(found.kernel->nest->loops) ||
            !reads_only_its_target(kernel, found.term->depth))
            return "its terms are not both matrix products";
        list_add(&variant->parts, part);
    }
    variant_require(variant, apart, WHEN_APART);
    list_each (part, variant->parts)
        part->tested = variant->guard;
    variant_explain(variant, "contraction: its two products are summed one after the other%s",
                    variant_remark(variant));
    return NULL;
}
