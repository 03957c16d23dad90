/* Checks that gang, worker and vector nest from the outside in, through loops and calls (OpenACC 2.9, 2.15).
 */
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/directives/openacc/normalise.h"
#include "transforms/directives/routine.h"

typedef struct {
    Unit *unit;
    const Directive *owner;
    StmtList loops; /* the open ones that name a level */
} Nesting;

/* One scale for all: vector, worker, then the three dimensions of gangs. */
static int rank_of(unsigned level, int gang_dimension)
{
    return (int)level + (level == LEVEL_GANG && gang_dimension ? gang_dimension - 1 : 0);
}

static int routine_rank(const Directive *routine, unsigned level)
{
    const Clause *gang = routine ? directive_clause(routine, CLAUSE_GANG) : NULL;
    return rank_of(level, gang ? gang->dimension : 0);
}

static unsigned lowest_level(unsigned levels)
{
    return levels & -levels;
}

/* The innermost open loop that leaves no room for that rank, or NULL. */
static const Stmt *loop_in_the_way(const Nesting *nesting, int rank)
{
    if (!nesting->loops.count)
        return NULL;
    const Stmt *loop = list_last(nesting->loops);
    return rank >= rank_of(lowest_level(loop->plan->levels), loop->plan->gang_dimension) ? loop : NULL;
}

static void check_rank(const Nesting *nesting, int rank, unsigned level, Location location, const char *what)
{
    Diagnostics *diagnostics = nesting->unit->diagnostics;
    const Directive *owner = nesting->owner;
    const Stmt *loop = loop_in_the_way(nesting, rank);
    if (loop) {
        error_at(diagnostics, location, "%s cannot be inside a '%s' loop; the order is gang, worker, vector",
                 what, level_name(lowest_level(loop->plan->levels)));
        note_at(diagnostics, loop->plan->directive->location, "the outer loop is here");
    } else if (owner->kind == DIRECTIVE_ROUTINE && level > highest_level(directive_levels(owner))) {
        error_at(diagnostics, location, "%s cannot be inside a '%s' routine; declare it 'routine %s'", what,
                 level_name(directive_levels(owner)), level_name(level));
        note_at(diagnostics, owner->location, "the routine is declared here");
    }
}

/* Programs for the first OpenACC compilers repeat `gang vector` in a `kernels` nest to ask for a grid of
 * several dimensions, which is what they get when the inner loop's clauses are set aside. */
static bool repeats_for_a_grid(const Nesting *nesting, unsigned level)
{
    if (nesting->owner->kind != DIRECTIVE_KERNELS)
        return false;
    list_each (loop, nesting->loops)
        if (level <= highest_level(loop->plan->levels))
            return true;
    return false;
}

static bool enter(Stmt **slot, void *context)
{
    Nesting *nesting = context;
    LoopPlan *plan = (*slot)->plan;
    if (!plan || !plan->levels)
        return true;
    Location location = plan->directive->location;
    unsigned level = highest_level(plan->levels);
    int rank = rank_of(level, plan->gang_dimension);
    if (loop_in_the_way(nesting, rank) && repeats_for_a_grid(nesting, level)) {
        unit_report(nesting->unit, location, "'%s' repeats a level of an outer loop, so it is only a hint",
                    level_name(level));
        plan->levels = 0;
        plan->gang_dimension = 0;
        return true;
    }
    check_rank(nesting, rank, level, location, string_format("a '%s' loop", level_name(level)));
    if (level == LEVEL_GANG && plan->reductions.count && nesting->owner->kind == DIRECTIVE_ROUTINE)
        error_at(
            nesting->unit->diagnostics, location,
            "a 'gang' loop in a routine cannot have a reduction, since gangs do not wait for each other");
    list_add(&nesting->loops, *slot);
    return true;
}

static void leave(Stmt **slot, void *context)
{
    Nesting *nesting = context;
    nesting->loops.count -= nesting->loops.count && list_last(nesting->loops) == *slot;
}

static bool check_call(Expr **slot, void *context)
{
    const Nesting *nesting = context;
    const Symbol *callee = expr_callee(*slot);
    unsigned level = callee ? routine_level(callee) : 0;
    if (level)
        check_rank(nesting, routine_rank(callee->offload, level), level, (*slot)->location,
                   string_format("a call of the '%s' routine '%s'", level_name(level), callee->name));
    return true;
}

void check_levels(Unit *unit, const Directive *owner, Stmt *body)
{
    Nesting nesting = {.unit = unit, .owner = owner};
    walk_stmt(&body, &(Visitor){.stmt = enter, .after_stmt = leave, .expr = check_call, .context = &nesting});
}
