#include "transforms/planning/general.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/directives/routine.h"
#include "transforms/planning/gang_loops.h"
#include "transforms/planning/independence.h"
#include "transforms/planning/privates.h"
#include "transforms/planning/region.h"
#include "transforms/planning/settle.h"
#include "transforms/planning/team.h"
#include "transforms/schedules/results.h"

enum { GANG_THREADS = 128, LONE_GANG_THREADS = 512, MOST_THREADS = 1024, GROUP_BLOCK_THREADS = 256 };

static Expr *solo_team(void)
{
    return expr_foreign_call("acc2cuda::Team::solo", team_type(), NO_EXPRS);
}

/* `restrict` would let loads move across the barriers at which threads see each other's stores. */
static SymbolList unrestricted(SymbolList parameters, Substitution *substitution)
{
    SymbolList plain = {0};
    list_each (parameter, parameters) {
        list_add(&plain, clone_variable(parameter, substitution));
        list_last(plain)->type = type_unqualified(list_last(plain)->type);
    }
    return plain;
}

/* How many iterations the gangs share, if the launcher can tell; else NULL. */
static Expr *gang_iterations(const Kernel *kernel, Stmt *body)
{
    body = stmt_unbraced(body);
    if (!stmt_is_parallel_loop(body))
        return NULL;
    Expr *total = expr_integer(1, type_basic(TYPE_LONG));
    StmtList loops = collapsed_loops(body);
    list_each (loop, loops) {
        LoopShape shape;
        loop_recognise(loop, &shape);
        total = expr_folded(OP_MULTIPLY, total, loop_trip_count(&shape));
    }
    return kernel_host_can_evaluate(kernel, total) ? total : NULL;
}

typedef struct {
    TeamSpace space;
    Stmt *body;
    Expr *lanes, *gangs; /* for the launcher; `gangs` is NULL when there may be as many as suit */
    Expr *iterations;
    bool spreads_threads;
} Launch;

static bool has_bounds(const Kernel *kernel, const Nest *nest, const Symbol *pointer, Bounds *bounds)
{
    if (type_is_variably_modified(pointer->type) || !type_is_complete(pointer->type->base))
        return false;
    return !bounds_of(nest, pointer, bounds) && bounds->is_exact &&
           kernel_host_can_evaluate(kernel, bounds->first) && kernel_host_can_evaluate(kernel, bounds->count);
}

/* The launcher's test that one gang must do all the work. */
static Expr *gangs_would_meet(const Kernel *kernel)
{
    const Nest *nest = nest_analyse(kernel->body);
    Expr *test = NULL;
    list_each (pair, kernel->gangs->apart) {
        Bounds a, b;
        Expr *one = expr_name(pair.one), *other = expr_name(pair.other);
        Type *truth = type_basic(TYPE_BOOL);
        Expr *meet = has_bounds(kernel, nest, pair.one, &a) && has_bounds(kernel, nest, pair.other, &b)
                         ? expr_intrinsic_call(INTRINSIC_RANGES_MEET, truth,
                                               EXPRS(one, a.first, a.count, other, b.first, b.count))
                         : expr_intrinsic_call(INTRINSIC_SHARE_ALLOCATION, truth,
                                               EXPRS(expr_name(kernel->region), one, other));
        test = test ? expr_binary(OP_OR, test, meet) : meet;
    }
    unit_report(kernel->unit, kernel->location,
                "a check at launch leaves this code to one gang if its pointers overlap");
    return test;
}

/* The launcher's acc2cuda::TeamGrid. */
static Symbol *define_grid(const Launch *launch, StmtList *out)
{
    static const char *const widths[] = {"acc2cuda::PER_GANG", "acc2cuda::PER_WORKER",
                                         "acc2cuda::PER_THREAD"};
    const Kernel *kernel = launch->space.kernel;
    Symbol *grid = symbol_variable("grid", type_foreign("acc2cuda::TeamGrid", NO_EXPRS));
    list_add(out, stmt_define(grid,
                              expr_foreign_call("acc2cuda::TeamGrid", grid->type,
                                                EXPRS(expr_name(kernel->region), expr_copy(launch->lanes)))));
    Type *nothing = type_basic(TYPE_VOID);
    if (launch->gangs)
        list_add(out, stmt_expression(expr_method_call(expr_name(grid), "exactly", nothing,
                                                       EXPRS(expr_copy(launch->gangs)))));
    else if (launch->iterations)
        list_add(out, stmt_expression(expr_method_call(expr_name(grid),
                                                       launch->spreads_threads ? "threads_for" : "gangs_for",
                                                       nothing, EXPRS(launch->iterations))));
    if (kernel->gangs && kernel->gangs->apart.count) {
        Expr *single = expr_method_call(expr_name(grid), "exactly", nothing, EXPRS(expr_int(1)));
        list_add(out, stmt_if(gangs_would_meet(kernel), stmt_expression(single), NULL));
    }
    list_each (scratch, launch->space.scratch) {
        ExprList need = EXPRS(expr_foreign(widths[scratch->width], NULL), expr_copy(scratch->bytes));
        list_add(out, stmt_expression(expr_method_call(expr_name(grid), "make_room", nothing, need)));
    }
    list_each (scratch, launch->space.scratch) {
        ExprList need = EXPRS(expr_foreign(widths[scratch->width], NULL), expr_copy(scratch->bytes));
        list_add(out, stmt_define(scratch->parameter, expr_method_call(expr_name(grid), "scratch",
                                                                       scratch->parameter->type, need)));
    }
    return grid;
}

static Stmt *define_and_launch(Launch *launch, Symbol *lanes)
{
    Kernel *kernel = launch->space.kernel;
    Results results = results_of(kernel);
    SymbolList parameters = {0};
    list_each (parameter, kernel->parameters)
        list_add(&parameters, parameter);
    ExprList arguments = kernel_arguments(parameters);
    if (lanes) {
        list_add(&parameters, lanes);
        list_add(&arguments, expr_copy(launch->lanes));
    }
    StmtList code = {0};
    Symbol *grid = define_grid(launch, &code);
    list_each (scratch, launch->space.scratch) {
        list_add(&parameters, scratch->parameter);
        list_add(&arguments, expr_name(scratch->parameter));
    }

    Substitution substitution = {0};
    parameters = unrestricted(results_parameters(&results, parameters), &substitution);
    Stmt *body = stmt_block(STMTS(results_declare(&results), launch->body, results_finish(&results)));
    Symbol *function = kernel_define(kernel, NULL, parameters, clone_stmt(body, &substitution));
    int64_t threads = MOST_THREADS;
    constant_integer(launch->lanes, &threads);
    function->launch_bounds = EXPRS(expr_int(threads > 32 || launch->gangs ? threads : GROUP_BLOCK_THREADS));

    Expr *blocks = expr_foreign_member(expr_name(grid), "blocks", type_basic(TYPE_UNSIGNED_INT));
    Expr *block = expr_foreign_member(expr_name(grid), "threads", type_basic(TYPE_UNSIGNED_INT));
    list_add(&code, kernel_launch(kernel, expr_name(function), blocks, block, NULL,
                                  results_arguments(&results, arguments, blocks)));
    return stmt_block(code);
}

static Stmt *map_to_teams(Launch *launch)
{
    Kernel *kernel = launch->space.kernel;
    int64_t threads = 0;
    Symbol *lanes =
        constant_integer(launch->lanes, &threads) ? NULL : symbol_parameter("lanes", type_basic(TYPE_INT));
    launch->space.gang_is_block = threads > 32;
    unit_include(kernel->unit, "acc2cuda/team.cuh");
    /* A piece of a split region has no gangs of the user's, so its loop takes them all. */
    LoopPlan *outermost = launch->body->plan;
    if (!kernel->gangs && outermost && outermost->mode == LOOP_PARALLEL)
        outermost->levels = LEVEL_GANG | LEVEL_VECTOR;
    Team team = {&launch->space, symbol_variable("team", team_type()), WIDTH_GANG};
    assign_levels(&team, &launch->body, LEVEL_WORKER | LEVEL_VECTOR);
    launch->iterations = gang_iterations(kernel, launch->body);
    launch->spreads_threads =
        launch->iterations && (stmt_unbraced(launch->body)->plan->levels & LEVEL_VECTOR);

    Expr *of_kernel = expr_foreign_call("acc2cuda::Team::of_kernel", team_type(),
                                        EXPRS(lanes ? expr_name(lanes) : expr_int(threads)));
    if (kernel->gangs && !kernel->gangs->are_counted && !launch->gangs &&
        stmt_calls_gang_routine(launch->body))
        of_kernel = expr_method_call(of_kernel, "with_spare_gangs", team_type(), NO_EXPRS);
    if (kernel->gangs)
        list_each (result, kernel->results)
            launch->body = with_share_for_the_team(launch->body, result.variable);
    StmtList code = STMTS(stmt_define(team.variable, of_kernel), team_statement(&team, launch->body));
    list_each (result, kernel->results) {
        Expr *follows = expr_unary(OP_NOT, team_call(&team, "leads", type_basic(TYPE_BOOL), NO_EXPRS));
        Expr *reset = expr_assign(expr_name(result.variable),
                                  reduction_identity(kernel->unit, result.op, result.variable->type));
        list_add(&code, stmt_if(follows, stmt_expression(reset), NULL));
    }
    launch->body = stmt_sequence(code);
    pass_team_throughout(launch->body, solo_team());
    return define_and_launch(launch, lanes);
}

static bool warn_of_missing_clause(Stmt *stmt, void *context)
{
    const Unit *unit = context;
    if (!stmt->plan || !stmt->plan->lacks_clause)
        return false;
    warning_at(unit->diagnostics, stmt->location,
               "%s runs on one thread; a reduction clause would allow its updates in any order",
               loop_title(stmt));
    return true;
}

/* Nothing in it is parallel: each gang is one thread. */
static Stmt *map_to_threads(Launch *launch)
{
    Kernel *kernel = launch->space.kernel;
    int64_t gangs = 0;
    bool is_single = constant_integer(launch->gangs, &gangs) && gangs == 1;
    unit_report(kernel->unit, kernel->location, "this code runs on one thread%s",
                is_single ? "" : " of each gang");
    if (is_single && kernel->directive->kind != DIRECTIVE_SERIAL)
        stmt_any(launch->body, warn_of_missing_clause, kernel->unit);
    if (is_single && !kernel->results.count && !stmt_declares_large_storage(launch->body) &&
        !stmt_calls_team_routine(launch->body)) {
        Symbol *function = kernel_define(kernel, NULL, kernel->parameters, launch->body);
        return kernel_launch(kernel, expr_name(function), expr_int(1), expr_int(1), NULL,
                             kernel_arguments(kernel->parameters));
    }
    unit_include(kernel->unit, "acc2cuda/team.cuh");
    launch->lanes = expr_int(1);
    launch->body = stmt_block(STMTS(launch->body));
    place_large_storage(&launch->space, launch->body);
    pass_team_throughout(launch->body, solo_team());
    return define_and_launch(launch, NULL);
}

static Launch new_launch(Kernel *kernel)
{
    return (Launch){.space = {.unit = kernel->unit, .kernel = kernel},
                    .body = clone_stmt(kernel->body, NULL)};
}

Stmt *schedule_general(Kernel *kernel)
{
    Launch launch = new_launch(kernel);
    if (kernel->gangs && kernel->gangs->extents.count)
        launch.gangs = gangs_in_dimensions(kernel->gangs, kernel->gangs->extents.count);
    else if (!kernel->gangs && !stmt_is_parallel_loop(kernel->body))
        launch.gangs = expr_int(1);
    bool needs_teams = stmt_holds_parallel_loop(launch.body) || stmt_calls_team_routine(launch.body) ||
                       stmt_holds_gang_work(launch.body);
    if (launch.gangs && (kernel->directive->kind == DIRECTIVE_SERIAL || !needs_teams))
        return map_to_threads(&launch);
    int64_t gangs = 0;
    bool is_single = launch.gangs && constant_integer(launch.gangs, &gangs) && gangs == 1;
    if (is_single)
        unit_report(kernel->unit, kernel->location, "this code runs on one block");
    else if (kernel->gangs && kernel->gangs->are_counted)
        unit_report(kernel->unit, kernel->location,
                    "the program can tell its gangs apart, so each is a block, and runs all but the gang "
                    "loops whole");
    launch.lanes = expr_int(is_single ? LONE_GANG_THREADS : GANG_THREADS);
    return map_to_teams(&launch);
}

Stmt *schedule_teams(Kernel *kernel, int outer_loops, Expr *lanes)
{
    Launch launch = new_launch(kernel);
    launch.lanes = lanes;
    int depth = 1;
    for (Stmt *loop = launch.body; (loop = tightly_nested_loop(loop)); depth++)
        loop->plan->is_collapsed = depth < outer_loops;
    return map_to_teams(&launch);
}

/* ---- Routines */

static bool outlives_routine(Symbol *variable, bool is_loop_index, void *context)
{
    (void)context;
    return variable->storage != STORAGE_AUTOMATIC && !is_loop_index;
}

static bool is_local(Symbol *variable, void *context)
{
    (void)context;
    return variable->storage == STORAGE_AUTOMATIC;
}

/* A parameter that a team must share becomes a local variable, which can move. */
static void copy_shared_parameters(Symbol *twin)
{
    StmtList copies = {0};
    SymbolSet shared = {0};
    note_shared_variables(&shared, twin->body);
    list_each (parameter, twin->parameters) {
        if (variable_can_be_replicated(parameter, &shared))
            continue;
        Symbol *copy = private_variable_like(parameter);
        replace_variable(twin->body, parameter, copy);
        list_add(&copies, stmt_define(copy, expr_name(parameter)));
    }
    prepend_statements(&twin->body, copies);
}

/* A caller in another file cannot see that the routine is best run by one gang. One that lets gangs go
 * ignores the result. */
static StmtList dismiss_spare_gangs(const Team *team, const Symbol *twin)
{
    Type *type = type_unqualified(twin->type->base);
    Stmt *leave = stmt_return(type->kind == TYPE_VOID ? NULL : expr_foreign("{}", type));
    return STMTS(stmt_if(team_call(team, "is_dismissed", type_basic(TYPE_BOOL), NO_EXPRS), leave, NULL));
}

void map_routine(Unit *unit, Symbol *twin)
{
    unsigned level = routine_level(twin);
    TeamSpace space = {.unit = unit};
    Team team = {&space, level ? team_parameter(twin) : NULL, WIDTH_GANG};
    if (level || (twin->body && stmt_calls_team_routine(twin->body)))
        unit_include(unit, "acc2cuda/team.cuh");
    if (!twin->body)
        return;
    if (!level)
        make_loops_serial(twin->body);
    name_compound_literals(twin->body);
    bool is_static = stmt_has_static_schedule(twin->body);
    settle_loops(&(Offloaded){.unit = unit,
                              .body = twin->body,
                              .is_read_at_end = outlives_routine,
                              .is_gang_state = is_static ? is_local : NULL,
                              .function_body = twin->body,
                              .tells_gangs_apart = is_static});
    if (level) {
        GangCode code = routine_gang_code(twin);
        bool wants_one_gang = level == LEVEL_GANG && has_redundant_loop_on_shared_data(&code);
        if (level == LEVEL_GANG)
            mark_gang_loops(&code);
        decide_loops_unchecked(unit, twin->body, level == LEVEL_GANG);
        assign_levels(&team, &twin->body, level == LEVEL_VECTOR ? level : LEVEL_WORKER | LEVEL_VECTOR);
        copy_shared_parameters(twin);
        twin->body = team_statement(&team, twin->body);
        if (wants_one_gang && twin->linkage == LINKAGE_EXTERNAL)
            prepend_statements(&twin->body, dismiss_spare_gangs(&team, twin));
    } else {
        place_large_storage(&space, twin->body);
    }
    pass_team_throughout(twin->body, solo_team());
    lower_atomics(unit, &twin->body);
}
