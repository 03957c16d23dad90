#include "transforms/schedules/wavefront/wavefront.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/directives/routine.h"
#include "transforms/offload/scan_pieces.h"
#include "transforms/schedules/band/band.h"
#include "transforms/schedules/general/storage.h"
#include "transforms/schedules/loops/scan.h"

#define CANNOT_TEST "the launcher cannot count its iterations, or test its accesses"

enum { LARGEST_SIDE = 64, SMALLEST_SIDE = 32, SIDE_STEP = 16 };
/* What any block may declare; the room for all its results, and at most for a scalar that it gathers. */
enum { SHARED_BYTES = 48 * 1024, RESULTS_BYTES = 4 * 1024, GATHERED_BYTES = 32 * 40 };
enum { WIDEST_ELEMENT = 8 };

static int64_t room_for_tables(const Scan *scalars)
{
    return SHARED_BYTES - (scalars ? (int64_t)scan_gathered_count(scalars) * GATHERED_BYTES : RESULTS_BYTES);
}

static TableList tables_that_fit(TableList tables, const WavefrontPlan *plan)
{
    TableList fitting = {0};
    int64_t left = room_for_tables(plan->wavefront.scalars);
    list_each (table, tables) {
        int64_t bytes = table_cells(table, plan->tile) * type_size(table->type);
        bytes += -bytes & (WIDEST_ELEMENT - 1); /* what follows may need padding */
        if (bytes <= left) {
            list_add(&fitting, table);
            left -= bytes;
        }
    }
    return fitting;
}

/* Larger tiles need fewer launches, but a load from global memory holds up a whole diagonal of cells. */
static void choose_side(WavefrontPlan *plan, TableList tables)
{
    plan->tile = (TileShape){LARGEST_SIDE, plan->wavefront.is_slanted};
    while (plan->tile.side > SMALLEST_SIDE && tables_that_fit(tables, plan).count < tables.count)
        plan->tile.side -= SIDE_STEP;
    plan->tables = tables_that_fit(tables, plan);
}

static bool reductions_allow_any_order(const Kernel *kernel)
{
    list_each (result, kernel->results)
        if (result.op == COMBINE_AND || result.op == COMBINE_OR || result.op >= COMBINE_ALL)
            return false;
    return kernel->results.count == kernel->body->plan->reductions.count;
}

static bool launcher_can_count(const Kernel *kernel, const NestLoop *loop)
{
    return kernel_host_can_evaluate(kernel, loop_trip_count(&loop->shape)) &&
           kernel_host_can_evaluate(kernel, loop->shape.first);
}

static const char *find_in_copy(const Kernel *kernel, Wavefront *wavefront)
{
    Stmt *body = clone_stmt(kernel->body, NULL);
    if (!kernel->has_own_scalars)
        return wavefront_find(body, kernel->region, kernel->assumptions, wavefront);
    const char *why_not = wavefront_find_with_choices(loop_with_own_scalars(body), kernel->region,
                                                      kernel->assumptions, wavefront);
    if (!why_not)
        add_scalars_homes(&wavefront->scalars->homes, body);
    return why_not && !*why_not ? CANNOT_TEST : why_not;
}

static const char *find(const Kernel *kernel, Wavefront *wavefront, Expr **test)
{
    if (!kernel->has_own_scalars && !reductions_allow_any_order(kernel))
        return "it reduces with && or ||, or into an array";
    if (stmt_holds_parallel_loop(kernel->body) || stmt_calls_team_routine(kernel->body) ||
        stmt_declares_large_storage(kernel->body))
        return "a cell is too much for one thread";
    const char *why_not = find_in_copy(kernel, wavefront);
    if (why_not)
        return why_not;
    *test = test_of_independence(kernel, &wavefront->dependence);
    return *test && launcher_can_count(kernel, wavefront->outer) &&
                   launcher_can_count(kernel, wavefront->inner)
               ? NULL
               : CANNOT_TEST;
}

static const char *staging_spelling(TableList tables)
{
    Text text = {0};
    list_each (table, tables)
        if (!table_index || !string_equal(table->name, tables.items[table_index - 1]->name))
            text_printf(&text, "%s'%s'", table_index ? ", " : "", table->name);
    return tables.count ? string_format("%s in shared memory", text_string(&text)) : "all in global memory";
}

const char *match_wavefront(Variant *variant)
{
    const Kernel *kernel = variant->kernel;
    if (!kernel->is_wavefront || !kernel->assumptions)
        return kernel->is_wavefront ? "it is a fallback" : "it is no pair of dependent loops";
    WavefrontPlan *plan = variant->parameters = NEW(WavefrontPlan);
    Wavefront *wavefront = &plan->wavefront;
    Stmt *loop = loop_with_own_scalars(kernel->body);
    Expr *test = NULL;
    const char *why_not = find(kernel, wavefront, &test);
    if (why_not) {
        report_add(&variant->notes, kernel->location, "%s is no wavefront: %s", loop_title(loop), why_not);
        return why_not;
    }
    bool is_second = kernel->variants.count && list_last(kernel->variants)->schedule == SCHEDULE_WAVEFRONT;
    choose_side(plan, is_second ? (TableList){0} : wavefront_tables(kernel, wavefront));
    variant_require(variant, wavefront_is_long(loop), "both loops are long enough for a tile");
    variant_require(variant, test, WHEN_APART);
    list_each (table, plan->tables) {
        variant_require(variant, table->condition, WHEN_APART);
        if (table->is_read_in_doubt) {
            variant_depends_on(variant, "the ends of its tables are known");
            /* A table without a border fails these tests, and can still go through global memory. */
            variant->next = SCHEDULE_WAVEFRONT;
        }
    }
    /* That its loops are serial is for the next variant. */
    variant->notes = (Report){0};
    variant_explain(variant, "wavefront: loops %s and %s run as diagonals of %d x %d %stiles, %s%s%s",
                    wavefront->outer->shape.index->name, wavefront->inner->shape.index->name, plan->tile.side,
                    plan->tile.side, wavefront->is_slanted ? "slanted " : "", staging_spelling(plan->tables),
                    variant_remark(variant),
                    wavefront->scalars ? scan_variables_spelling(wavefront->scalars) : "");
    return NULL;
}
