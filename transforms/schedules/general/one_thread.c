/* One thread of a GPU is far slower than the host, so a loop that is left to it draws a warning, unless it is
 * known to be short or the user asked for that. */
#include "transforms/schedules/general/one_thread.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/loop.h"
#include "transforms/schedules/general/general.h"

/* Of a whole nest: about what a few launches cost. */
enum { MOST_SHORT_ITERATIONS = 1000 };

static bool is_marked_seq(const Stmt *loop)
{
    return loop->plan && loop->plan->directive && directive_clause(loop->plan->directive, CLAUSE_SEQ);
}

static double most_trips(const Stmt *loop)
{
    LoopShape shape;
    int64_t trips = 0;
    if (!stmt_may_repeat(loop) || is_marked_seq(loop))
        return 1;
    bool is_known = loop->kind == STMT_FOR && !loop_recognise_limits(loop, &shape) &&
                    constant_integer(loop_trip_count(&shape), &trips);
    return is_known ? (double)trips : MOST_SHORT_ITERATIONS + 1;
}

/* Of its longest nest, or any number above the limit. */
static double most_iterations(const Stmt *stmt)
{
    if (!stmt)
        return 1;
    double own = most_trips(stmt), longest = 1;
    StmtList parts = stmt->statements.count ? stmt->statements : STMTS(stmt->body, stmt->otherwise);
    for (int i = 0; i < parts.count && own * longest <= MOST_SHORT_ITERATIONS; i++) {
        double inner = most_iterations(parts.items[i]);
        longest = inner > longest ? inner : longest;
    }
    return own * longest;
}

static bool warn_if_wanting_clause(Stmt *stmt, void *context)
{
    const Program *program = context;
    list_each (location, program->loops_wanting_clause) {
        if (!stmt->plan || stmt->plan->mode != LOOP_SERIAL || !location_equal(location, stmt->location))
            continue;
        warning_at(program->unit->diagnostics, stmt->location,
                   "%s runs on one thread; a reduction clause would allow its updates in any order",
                   loop_title(stmt));
        return true;
    }
    return false;
}

static bool warn_if_long(Stmt **slot, void *context)
{
    Program *program = context;
    Stmt *loop = *slot;
    if (!stmt_may_repeat(loop))
        return true;
    const LoopPlan *plan = loop->plan;
    if (is_marked_seq(loop) || stmt_any(loop, warn_if_wanting_clause, program) ||
        (plan && plan->has_drawn_warning) || most_iterations(loop) <= MOST_SHORT_ITERATIONS)
        return false;
    const char *reason = plan ? plan->why_serial : NULL;
    warning_at(program->unit->diagnostics, loop->location, "%s runs on one thread%s%s; if that is meant, %s",
               loop_title(loop), reason ? ": " : "", reason ? reason : "",
               plan ? "mark it 'loop seq'" : "put it in a 'serial' region");
    return false;
}

void warn_of_loops_on_one_thread(const Variant *variant)
{
    const Kernel *kernel = variant->kernel;
    const Teams *teams = variant->parameters;
    int64_t gangs = 0;
    if (!constant_integer(teams->gangs, &gangs) || gangs != 1 ||
        kernel->directive->kind == DIRECTIVE_SERIAL || kernel->is_for_short_loops)
        return;
    Stmt *body = teams->body;
    if (directive_clause(kernel->directive, CLAUSE_NUM_GANGS) && kernel->gangs)
        stmt_any(body, warn_if_wanting_clause, kernel->program);
    else
        walk_stmt(&body, &(Visitor){.stmt = warn_if_long, .context = kernel->program});
}
