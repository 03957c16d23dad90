/* Takes the kernels that offload/scan_pieces.c makes: definitions of the scalars, the loop, their stores. */
#include "transforms/schedules/loops/scan.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/offload/scan_pieces.h"

enum { SHORT_BODY = 40, MEDIUM_BODY = 120, LONG_BODY = 400 }; /* in expressions */
enum { MOST_ROUNDS = 23, MEDIUM_ROUNDS = 15, FEW_ROUNDS = 7, CHOOSING_ROUNDS = 8 };
enum { BYTES_OF_A_THREAD = 120 };

static bool count_loaded_bytes(Expr *expr, void *bytes)
{
    bool is_load = expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
                   (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
    *(int64_t *)bytes += is_load && type_is_scalar(expr->type) ? type_size(expr->type) : 0;
    return false;
}

/* The most rounds, up to `most`, for which a thread can keep that many bytes of each. Odd numbers suit the
 * banks of shared memory. */
static int rounds_within(int most, int64_t bytes)
{
    while (most > 1 && most * bytes > BYTES_OF_A_THREAD)
        most -= 2;
    return most;
}

/* Many rounds keep many loads in flight while a tile waits. But each is a copy of the body, and takes shared
 * memory for its shares and registers for what it loaded. */
static void choose_rounds(ScanPlan *plan)
{
    Scan *scan = &plan->scan;
    int size = stmt_expression_count(scan->body);
    if (size > LONG_BODY || stmt_holds_loop(scan->body)) {
        plan->rounds = 1;
        return;
    }
    if (!scan->slice) {
        plan->rounds = size > MEDIUM_BODY ? 2 : CHOOSING_ROUNDS;
        return;
    }
    int64_t shared = 0, loaded = 0;
    list_each (running, scan->running)
        shared += running.counts_by_one ? 0 : type_size(running.variable->type);
    list_each (held, scan->held)
        shared += type_size(held.own->type);
    stmt_any_expr(scan->slice, count_loaded_bytes, &loaded);
    plan->is_light = size <= SHORT_BODY && scan->loops.count == 1 && !stmt_holds_call(scan->body);
    int most = plan->is_light ? MOST_ROUNDS : size <= MEDIUM_BODY ? MEDIUM_ROUNDS : FEW_ROUNDS;
    plan->rounds = rounds_within(rounds_within(most, loaded), shared);
}

const char *scan_variables_spelling(const Scan *scan)
{
    Text text = {0};
    list_each (running, scan->running)
        text_printf(&text, "; '%s' is %s", running.variable->name,
                    !running.is_read                           ? "reduced"
                    : running.op != COMBINE_SUM                ? "a running value"
                    : type_is_floating(running.variable->type) ? "a running sum, in another order"
                                                               : "a running sum");
    list_each (choice, scan->choices) {
        list_each (variable, choice.variables)
            text_printf(&text, "%s'%s'", variable_index ? ", " : "; ", variable->name);
        bool is_first = choice.comparison == OP_GREATER || choice.comparison == OP_LESS;
        bool is_greatest = choice.comparison == OP_GREATER || choice.comparison == OP_GREATER_EQUAL;
        text_printf(&text, " from the %s %s", is_first ? "first" : "last",
                    !choice.key   ? "assignment"
                    : is_greatest ? "maximum"
                                  : "minimum");
    }
    list_each (held, scan->held)
        text_printf(&text, "; '%s' is filtered in place", held.array->name);
    return text_string(&text);
}

static bool launcher_can_test(const Kernel *kernel, Expr *condition)
{
    SymbolList variables = expr_free_variables(condition);
    list_each (variable, variables)
        if (variable != kernel->region && !list_has(kernel->parameters, variable))
            return false;
    return !effects_of_expr(condition).reads_memory;
}

static Expr *counter_trails(const Kernel *kernel, const Scan *scan, const Held *held)
{
    Type *wide = type_basic(TYPE_INT128);
    Expr *start = expr_intrinsic_call(
        INTRINSIC_CURRENT_VALUE, held->counter->type,
        EXPRS(expr_name(kernel->region), expr_copy(map_get(&scan->homes, held->counter))));
    return expr_binary(OP_LESS_EQUAL, expr_binary(OP_ADD, expr_cast(start, wide), expr_int(held->shift)),
                       expr_copy(scan->loops.items[0].first));
}

const char *match_scan(Variant *variant)
{
    Kernel *kernel = variant->kernel;
    bool is_scan = kernel->has_own_scalars && !kernel->is_wavefront;
    if (!is_scan || !kernel->assumptions)
        return is_scan ? "it is a fallback" : "it is no loop with running values or a choice";
    ScanPlan *plan = variant->parameters = NEW(ScanPlan);
    Stmt *body = clone_stmt(kernel->body, NULL), *loop = loop_with_own_scalars(body);
    Scan *scan = &plan->scan;
    const char *why_not = scan_find(loop, kernel->region, kernel->assumptions, scan);
    if (!why_not && (!kernel_host_can_evaluate(kernel, scan->count) ||
                     (scan->condition && !launcher_can_test(kernel, scan->condition))))
        why_not = "the launcher cannot count its iterations, or test its accesses";
    if (why_not) {
        report_add(&variant->notes, loop->location, "%s is no scan: %s", loop_title(loop), why_not);
        return why_not;
    }
    add_scalars_homes(&scan->homes, body);
    choose_rounds(plan);
    variant_require(variant, scan->condition, WHEN_APART);
    list_each (held, scan->held)
        variant_require(variant, counter_trails(kernel, scan, &held), "it appends behind what it reads");
    /* What was decided about the inner loops is for the next variant. */
    variant->notes = (Report){0};
    variant_explain(variant, "scan: %s runs in parallel%s%s", loop_title(loop), variant_remark(variant),
                    scan_variables_spelling(scan));
    return NULL;
}
