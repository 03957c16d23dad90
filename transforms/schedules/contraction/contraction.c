#include "transforms/schedules/contraction/contraction.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/schedules/contraction/triangle.h"

bool contraction_holds_element(const Contraction *found, int depth)
{
    return found->term == list_last(found->chain) && depth == found->term->depth - 1;
}

StmtList without_unused_temporaries(StmtList statements)
{
    StmtList kept = {0};
    for (int i = statements.count - 1; i >= 0; i--) {
        Stmt *stmt = statements.items[i];
        bool is_needed = stmt->kind != STMT_DECLARATION || stmt->symbol->kind != SYMBOL_VARIABLE ||
                         (stmt->symbol->initializer && (!stmt->symbol->initializer->value ||
                                                        !expr_is_pure(stmt->symbol->initializer->value))) ||
                         type_is_variably_modified(stmt->symbol->type);
        SymbolList used = is_needed ? (SymbolList){0} : stmt_free_variables(stmt_sequence(kept));
        if (is_needed || list_has(used, stmt->symbol))
            list_insert(&kept, 0, stmt);
    }
    return kept;
}

/* The outer loops with only their work before, or only that after, the product; NULL if they have none. */
static Stmt *outer_work(const Contraction *found, int depth, bool is_after)
{
    if (depth == found->term->depth || contraction_holds_element(found, depth))
        return NULL;
    const NestLoop *loop = found->chain.items[depth];
    StmtList statements = contraction_statements(loop);
    int next = list_index(statements, found->chain.items[depth + 1]->stmt);
    StmtList kept = {0};
    bool has_work = false;
    list_each (stmt, statements) {
        bool is_repeated = stmt_index != next && contraction_can_repeat(found->kernel, stmt);
        Stmt *part = stmt_index == next                               ? outer_work(found, depth + 1, is_after)
                     : is_repeated || (stmt_index > next) == is_after ? stmt
                                                                      : NULL;
        if (part)
            list_add(&kept, part);
        has_work |= part && !is_repeated;
    }
    if (!has_work)
        return NULL;
    Stmt *copy = arena_copy(loop->stmt, sizeof *copy);
    copy->body = stmt_block(without_unused_temporaries(kept));
    return copy;
}

static bool add_outer_work(Variant *variant, const Contraction *found, bool is_after)
{
    Stmt *work = outer_work(found, 0, is_after);
    if (work)
        list_add(&variant->parts,
                 kernel_part(found->kernel, is_after ? "after" : "before", clone_stmt(work, NULL)));
    return work != NULL;
}

const char *contraction_find(Kernel *kernel, Contraction *found)
{
    const char *why_not = contraction_match(kernel, found);
    if (why_not)
        return triangle_match(kernel, found) ? NULL : why_not;
    /* The emitter defines the indices anew, so a product is matched again in a copy. */
    return contraction_match(kernel_part(kernel, NULL, clone_stmt(kernel->body, NULL)), found);
}

const char *match_contraction(Variant *variant)
{
    const Kernel *kernel = variant->kernel;
    Contraction *found = variant->parameters = NEW(Contraction);
    const char *why_not = contraction_find(variant->kernel, found);
    if (why_not)
        return why_not;

    found->uses_tensor_cores =
        found->type->kind == TYPE_DOUBLE && unit_allows(kernel->unit, OPTIMISATION_TENSOR_CORES);
    found->has_work_before = add_outer_work(variant, found, false);
    add_outer_work(variant, found, true);
    variant_depends_on(variant, "its matrices suit the tiles");
    variant_require(variant, found->condition, WHEN_APART);
    variant_require(variant, found->box_is_readable, "the factors of its triangle's empty rows can be read");
    variant_explain(variant, "contraction: %s times %s, summed over %s, on register tiles%s%s%s",
                    expr_spelling(found->left.access->expr), expr_spelling(found->right.access->expr),
                    found->term->shape.index->name, found->uses_tensor_cores ? " with FP64 tensor cores" : "",
                    found->in_triangle ? ", within a triangle" : "", variant_remark(variant));
    return NULL;
}
