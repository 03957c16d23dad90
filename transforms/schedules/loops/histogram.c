/* An addition outside the part of the array that the bins stand for goes straight to memory, so no bound on
 * the subscripts is needed. */
#include "transforms/schedules/loops/histogram.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/band/estimate.h"

enum { MOST_ARRAYS = 6 };

typedef struct {
    const Band *band;
    HistogramList histograms;
} Search;

/* ---- Finding them */

static bool is_addition(Stmt *stmt, Atomic *atomic)
{
    if (!stmt_is_directive(stmt, DIRECTIVE_ATOMIC) || directive_clause(stmt->directive, CLAUSE_IF) ||
        !atomic_recognise(stmt, atomic) || atomic->kind != ATOMIC_UPDATE || atomic->capture ||
        atomic->is_reversed || (atomic->op != OP_ADD && atomic->op != OP_SUBTRACT))
        return false;
    const Expr *target = atomic->target;
    const Type *amount = atomic->operand->type;
    bool adds_up = type_is_floating(target->type) ? type_is_floating(amount) || type_is_integer(amount)
                                                  : type_is_integer(target->type) && type_is_integer(amount);
    return adds_up && (type_size(target->type) == 4 || type_size(target->type) == 8) &&
           !(target->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) &&
           !expr_is_bit_field(target);
}

/* Unless it moves with every axis, many iterations meet at one element. */
static bool is_contended(const Band *band, const Access *access)
{
    list_each (axis, band->axes)
        if (!access_stride(access, axis->loop) || access_has_stride(access, axis->loop, 0))
            return true;
    return false;
}

static Histogram *histogram_for(Search *search, Symbol *array, Type *type)
{
    list_each (histogram, search->histograms)
        if (histogram->array == array && type_compatible(histogram->type, type))
            return histogram;
    Histogram *histogram = NEW(Histogram);
    histogram->array = array;
    histogram->type = type;
    list_add(&search->histograms, histogram);
    return histogram;
}

static bool note_addition(Stmt **slot, void *context)
{
    Search *search = context;
    Addition addition = {.directive = *slot};
    if (!is_addition(*slot, &addition.atomic))
        return true;
    Histogram *histogram = NULL;
    list_each (access, search->band->nest->accesses) {
        Symbol *array = access_pointer_parameter(search->band, access);
        if (!array || !expr_equal(access->expr, addition.atomic.target) || !access_is_in(access, *slot) ||
            !is_contended(search->band, access))
            continue;
        histogram = histogram_for(search, array, type_unqualified(access->expr->type));
        list_add(&histogram->accesses, access);
    }
    if (histogram)
        list_add(&histogram->additions, addition);
    return false;
}

/* Additions commute with each other, but nothing else may look at an array while some are held back. */
static HistogramList find_histograms(const Band *band)
{
    Search search = {.band = band};
    walk_stmt(&band->nest->stmt, &(Visitor){.stmt = note_addition, .context = &search});
    AccessList others = {0};
    list_each (access, band->nest->accesses) {
        bool is_binned = false;
        list_each (histogram, search.histograms)
            is_binned |= list_has(histogram->accesses, access);
        if (!is_binned)
            list_add(&others, access);
    }
    HistogramList usable = {0};
    list_each (histogram, search.histograms) {
        histogram->condition = accesses_apart(band, histogram->accesses, others);
        if (histogram->condition && usable.count < MOST_ARRAYS)
            list_add(&usable, histogram);
    }
    return usable;
}

/* ---- The decision */

static bool is_atomic(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt_is_directive(stmt, DIRECTIVE_ATOMIC);
}

const char *match_histogram(Variant *variant)
{
    Kernel *kernel = variant->kernel;
    if (!stmt_any(kernel->body, is_atomic, NULL))
        return "it has no atomic";
    if (kernel->nest->opaque)
        return ACCESSES_UNSEEN;
    Band *band = variant->band = band_shared(kernel);
    Binning *plan = variant->parameters = NEW(Binning);
    plan->histograms = find_histograms(band);
    if (plan->histograms.count == 0)
        return "no array has only additions, at elements that iterations share";
    plan->takes_runs = unit_allows(kernel->unit, OPTIMISATION_VECTORISE) && !runs_find(band, &plan->runs) &&
                       condition_is_true(plan->runs.condition);

    Text arrays = {0};
    SymbolList named = {0};
    list_each (histogram, plan->histograms)
        list_add_once(&named, histogram->array);
    list_each (array, named)
        text_printf(&arrays, "%s%s", array_index ? ", " : "", array->name);
    plan->own = own_rows_find(band, false);
    variant_require(variant, band->condition, WHEN_APART);
    own_rows_require(variant, &plan->own);
    variant->in_shared_memory = named;
    plan->needs_bins = band_ends_in_uneven_rows(band);
    if (plan->needs_bins)
        variant_depends_on(variant, "it has bins");
    /* Or the subscript of a row's bins is loaded again after each addition. */
    plan->is_disjoint = plan->own.rows.count > 0 && band->disjoint;
    if (plan->is_disjoint)
        variant_require(variant, band->disjoint, WHEN_APART);
    variant_explain(variant,
                    "histogram: atomic additions to %s gathered in shared memory where they fit%s; %s%s%s%s",
                    text_string(&arrays), own_rows_spelling(&plan->own), band_grid_spelling(band),
                    plan->takes_runs ? "; " : "", plan->takes_runs ? runs_spelling(&plan->runs) : "",
                    variant_remark(variant));
    return NULL;
}
