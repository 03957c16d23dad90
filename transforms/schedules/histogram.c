/* Each block adds into bins of its own, and adds those to the array when it ends:
 *
 *     #pragma acc atomic update            count_bins.clear();
 *     count[key[i]]++;              ->     ... count_bins.add(&count[key[i]], 1); ...
 *                                          count_bins.flush();
 *
 * The launcher decides how much of the array the bins stand for; an addition outside that part goes straight
 * to memory, so no bound on the subscripts is needed. */
#include "transforms/schedules/histogram.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/estimate.h"
#include "transforms/schedules/runs.h"

enum { MOST_ARRAYS = 6, LARGEST_BLOCK = 1024 };

typedef struct {
    Stmt *directive;
    Atomic atomic;
} Addition;

/* The additions of one type through one pointer. */
typedef struct {
    Symbol *array;
    Type *type;
    LIST(Addition) additions;
    AccessList accesses;
    Expr *condition;
} Histogram;
typedef LIST(Histogram *) HistogramList;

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
           !(target->kind == EXPR_MEMBER && target->member->is_bit_field);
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

/* ---- Rewriting */

static Stmt *tell_bins(Symbol *bins, const char *method, ExprList arguments)
{
    return stmt_expression(expr_method_call(expr_name(bins), method, type_basic(TYPE_VOID), arguments));
}

static void redirect(const Histogram *histogram, Symbol *bins)
{
    list_each (addition, histogram->additions) {
        Expr *amount = expr_convert(addition.atomic.operand, histogram->type);
        Stmt *call = tell_bins(
            bins, addition.atomic.op == OP_SUBTRACT ? "subtract" : "add",
            EXPRS(expr_name(histogram->array), expr_unary(OP_ADDRESS, addition.atomic.target), amount));
        call->location = addition.directive->location;
        call->comments = addition.directive->comments;
        *addition.directive = *call;
    }
}

/* Gives the spread bins for each histogram, and returns the launcher's definitions of them. */
static Stmt *add_bins(Spread *spread, HistogramList histograms)
{
    Kernel *kernel = spread->band->kernel;
    StmtList definitions = {0};
    StmtList before = {0};
    StmtList after = {0};
    Expr *used_bytes = expr_int(0);
    list_each (histogram, histograms) {
        Type *type = type_foreign("acc2cuda::Bins", EXPRS(expr_type(histogram->type)));
        const char *name = string_format("%s_bins", histogram->array->name);
        Symbol *planned = symbol_variable(name, type);
        Symbol *bins = symbol_parameter(name, type);
        Expr *plan =
            expr_instantiate(expr_foreign("acc2cuda::bins_for", NULL), EXPRS(expr_type(histogram->type)));
        ExprList arguments =
            EXPRS(expr_name(kernel->region), expr_name(histogram->array), histogram->condition, used_bytes,
                  expr_int(histograms.count - histogram_index));
        list_add(&definitions, stmt_define(planned, expr_invoke(plan, type, arguments)));
        used_bytes = expr_method_call(expr_name(planned), "end", type_basic(TYPE_UNSIGNED_INT), NO_EXPRS);
        list_add(&spread->variant.extras, (Extra){bins, expr_name(planned)});
        list_add(&before, tell_bins(bins, "clear", NO_EXPRS));
        list_add(&after, tell_bins(bins, "flush", EXPRS(expr_name(histogram->array))));
        redirect(histogram, bins);
    }
    spread->before = stmt_sequence(before);
    spread->after = stmt_sequence(after);
    spread->variant.shared_bytes = used_bytes;
    spread->variant.most_threads = LARGEST_BLOCK;
    spread->block_size =
        expr_foreign_call("acc2cuda::binning_threads", type_basic(TYPE_LONG), EXPRS(expr_copy(used_bytes)));
    spread->most_blocks = expr_foreign_call("acc2cuda::binning_blocks", type_basic(TYPE_LONG),
                                            EXPRS(expr_name(kernel->region), expr_copy(used_bytes)));
    return stmt_sequence(definitions);
}

static bool is_atomic(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt_is_directive(stmt, DIRECTIVE_ATOMIC);
}

Stmt *schedule_histogram(Kernel *kernel)
{
    if (kernel->nest->opaque || !stmt_any(kernel->body, is_atomic, NULL))
        return NULL;
    Band *band = band_shared(kernel);
    HistogramList histograms = find_histograms(band);
    if (histograms.count == 0)
        return NULL;
    Runs runs = {0};
    bool takes_runs = runs_find(band, &runs) && !condition_and(runs.condition, NULL);
    Text arrays = {0};
    SymbolList named = {0};
    list_each (histogram, histograms)
        list_add_once(&named, histogram->array);
    list_each (array, named)
        text_printf(&arrays, "%s%s", array_index ? ", " : "", array->name);
    unit_report(kernel->unit, kernel->location,
                "histogram: atomic additions to %s gathered in shared memory where they fit; %s%s%s%s",
                text_string(&arrays), spread_spelling(band), takes_runs ? "; " : "",
                takes_runs ? runs_spelling(&runs) : "", condition_remark(band->condition));

    unit_include(kernel->unit, "acc2cuda/histogram.cuh");
    Spread spread = {.band = band, .variant.suffix = "binned"};
    Stmt *definitions = add_bins(&spread, histograms);
    spread.variant.body = band_unwrap(band);
    if (takes_runs)
        runs_apply(&runs, &spread);
    return launch_if(kernel, band->condition, stmt_sequence(STMTS(definitions, spread_launch(&spread))));
}
