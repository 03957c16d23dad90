/* Both of a region's versions come from one body, in which every private copy is already a declaration. */
#include "transforms/offload/settle_region.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/directives/device_view.h"
#include "transforms/offload/data/actions.h"
#include "transforms/offload/data/current_bounds.h"
#include "transforms/offload/data/variables.h"
#include "transforms/offload/gangs/gangs.h"
#include "transforms/offload/loops/aliased_scalars.h"
#include "transforms/offload/loops/counters.h"
#include "transforms/offload/loops/literals.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/loops/running_counters.h"
#include "transforms/offload/loops/settle.h"
#include "transforms/offload/loops/wide_extremes.h"

static ExprList clause_variables(const Directive *directive, ClauseKind kind)
{
    ExprList variables = {0};
    list_each (clause, directive->clauses)
        if (clause->kind == kind)
            list_each (argument, clause->arguments)
                list_add(&variables, expr_copy(argument));
    return variables;
}

static bool is_never_changed(const Symbol *table, StmtList scope, int position)
{
    if (type_is_const(table->type))
        return true;
    Effects effects = effects_of_stmt(statements_after(scope, position));
    return !list_has(effects.written, table) && !list_has(effects.escaping, table);
}

/* A constant table at the top of the region is the same in every gang, so it need not hold the region's
 * kernels together. Returns the declarations, which now belong before the region. */
static StmtList lift_constant_tables(Stmt *body)
{
    StmtList lifted = {0};
    StmtList kept = {0};
    list_each (stmt, body->statements) {
        const Symbol *table = stmt->kind == STMT_DECLARATION ? stmt->symbol : NULL;
        bool is_constant = table && table->kind == SYMBOL_VARIABLE && !type_is_scalar(table->type) &&
                           is_never_changed(table, body->statements, stmt_index) && table->initializer &&
                           !type_holds_pointer(table->type) && !stmt_free_variables(stmt).count &&
                           !stmt_holds_call(stmt);
        StmtList *destination = is_constant ? &lifted : &kept;
        list_add(destination, stmt);
    }
    body->statements = kept;
    return lifted;
}

static void declare_construct_privates(ComputeRegion *region)
{
    ExprList privates = clause_variables(region->directive, CLAUSE_PRIVATE);
    /* Around a lone parallel loop, a gang's copy is as good as an iteration's, which needs no gangs. */
    Stmt *loop = stmt_unbraced(region->body);
    if (loop->kind == STMT_FOR && loop->plan->mode == LOOP_PARALLEL)
        list_each (variable, privates)
            list_add(&loop->plan->privates, variable);
    else
        declare_privates(region->unit, privates, &region->body);
}

static Snapshot redirect_to_snapshot(ComputeRegion *region, Expr *span)
{
    bool is_section = span->kind == EXPR_SECTION;
    Symbol *root = clause_variable_root(span);
    Snapshot snapshot = {
        .base = is_section ? span->left : expr_unary(OP_ADDRESS, expr_copy(span)),
        .first = is_section ? span->right : expr_int(0),
        .bytes = expr_folded(OP_MULTIPLY, is_section ? span->length : expr_int(1), expr_sizeof(span->type))};
    snapshot.pointer = symbol_variable(root->name, type_unqualified(snapshot.base->type));
    list_add(&region->device_pointers, snapshot.pointer);
    Expr *pointer = expr_name(snapshot.pointer);
    if (!stmt_may_write_through(region->body, root)) {
        replace_expr(region->body, is_section ? span->left : span,
                     is_section ? pointer : expr_unary(OP_DEREFERENCE, pointer));
        return snapshot;
    }
    StmtList start = {0};
    Symbol *copy = declare_private_copy(span, region->body, &start);
    Expr *source = expr_binary(OP_ADD, pointer, expr_copy(snapshot.first));
    list_add(&start, stmt_foreign_call("__builtin_memcpy", EXPRS(expr_reference_to(expr_name(copy)), source,
                                                                 expr_copy(snapshot.bytes))));
    prepend_statements(&region->body, start);
    return snapshot;
}

static SnapshotList take_snapshots(ComputeRegion *region)
{
    SnapshotList snapshots = {0};
    ExprList variables = clause_variables(region->directive, CLAUSE_FIRSTPRIVATE);
    list_each (variable, variables) {
        if ((variable->kind == EXPR_NAME && type_is_scalar(variable->type)) ||
            !stmt_mentions(region->body, clause_variable_root(variable)))
            continue;
        Expr *span = variable_as_span(region->unit, variable);
        if (span)
            list_add(&snapshots, redirect_to_snapshot(region, span));
    }
    return snapshots;
}

static ReductionList construct_reductions(ComputeRegion *region)
{
    ReductionList reductions = {0};
    list_each (clause, region->directive->clauses) {
        if (clause->kind != CLAUSE_REDUCTION)
            continue;
        list_each (argument, clause->arguments) {
            Expr *span = variable_as_span(region->unit, expr_copy(argument));
            if (!span)
                continue;
            list_add(&reductions, (Reduction){clause->reduction, span, false});
            if (span->kind == EXPR_NAME)
                list_add(&region->copied_back, span->symbol);
        }
    }
    return reductions;
}

static bool is_read_at_end(Symbol *variable, bool is_loop_index, void *context)
{
    const ComputeRegion *region = context;
    /* A struct without a clause is copied back from any region. */
    bool is_copied = region_copies_scalar(region, variable) ||
                     (type_is_record(variable->type) && list_has(region->outer_variables, variable) &&
                      !region_clause_for(region, variable));
    return is_copied && region_host_reads_after(region, variable, is_loop_index);
}

static bool is_gang_state(Symbol *variable, void *context)
{
    ComputeRegion *region = context;
    bool is_own = region->directive->kind == DIRECTIVE_PARALLEL &&
                  directive_clause(region->directive, CLAUSE_NUM_GANGS) &&
                  !region_copies_scalar(region, variable);
    region->gangs_keep_state |= is_own;
    return is_own;
}

/* One gang, or one lane, is how people ask for iterations in order. */
static bool distrust_loop(Stmt **slot, void *levels)
{
    LoopPlan *plan = (*slot)->plan;
    unsigned single = *(const unsigned *)levels;
    if (plan && plan->mode == LOOP_PARALLEL &&
        !((plan->levels ? plan->levels : LEVEL_GANG | LEVEL_VECTOR) & ~single))
        plan->mode = LOOP_AUTO;
    return true;
}

static bool asks_for_one(const Directive *directive, ClauseKind kind)
{
    const Clause *clause = directive_clause(directive, kind);
    int64_t size = 0;
    return clause && clause->arguments.count == 1 && constant_integer(clause->arguments.items[0], &size) &&
           size == 1;
}

static void respect_single_levels(ComputeRegion *region)
{
    if (!asks_for_one(region->directive, CLAUSE_NUM_GANGS))
        return;
    unsigned levels = LEVEL_GANG | (asks_for_one(region->directive, CLAUSE_NUM_WORKERS) ? LEVEL_WORKER : 0) |
                      (asks_for_one(region->directive, CLAUSE_VECTOR_LENGTH) ? LEVEL_VECTOR : 0);
    walk_stmt(&region->body, &(Visitor){.stmt = distrust_loop, .context = &levels});
}

static bool is_reduced_by(Stmt *stmt, void *variable)
{
    return stmt->plan && loop_reduces(stmt, variable);
}

typedef struct {
    Stmt *body;
    Symbol *variable;
} Total;

static bool leaves_total_for_later(Stmt *stmt, void *context)
{
    const Total *total = context;
    return is_reduced_by(stmt, total->variable) && stmt->plan->directive &&
           scalar_is_live_after(total->body, stmt, total->variable, false);
}

/* No clause asks for the reduction, and each gang goes on to use its own share. */
static bool is_summed_by_each_gang(const ComputeRegion *region, Symbol *variable)
{
    return !stmt_any(region->construct->body, is_reduced_by, variable) &&
           stmt_any(region->body, leaves_total_for_later, &(Total){region->body, variable});
}

static bool note_reduced(Stmt *stmt, void *context)
{
    SymbolSet *reduced = context;
    if (stmt->plan)
        list_each (reduction, stmt->plan->reductions)
            if (reduction.variable->kind == EXPR_NAME)
                set_add(reduced, reduction.variable->symbol);
    return false;
}

/* Scalars that the region changes either go back to the host, or get a copy of their own. */
static void declare_firstprivate_scalars(ComputeRegion *region, bool tells_gangs_apart)
{
    Effects effects = effects_of_stmt(region->body);
    SymbolList changed = {0};
    list_each (variable, region->outer_variables)
        if (type_is_scalar(variable->type) && !type_is_const(variable->type) &&
            (list_has(effects.written, variable) || list_has(effects.escaping, variable)))
            list_add(&changed, variable);
    SymbolSet reduced = {0};
    stmt_any(region->body, note_reduced, &reduced);
    SymbolSet atomic = variables_updated_atomically(region->body);
    SymbolSet read_first = scalars_read_first(region->body, changed);
    Map copies = {0};
    StmtList definitions = {0};
    list_each (variable, changed) {
        if ((set_has(reduced, variable) &&
             !(tells_gangs_apart && is_summed_by_each_gang(region, variable))) ||
            set_has(atomic, variable) ||
            (effects.has_atomics && type_is_arithmetic(variable->type) &&
             list_has(effects.escaping, variable) &&
             stmt_writes_only_atomically_through(region->body, variable)))
            list_add_once(&region->copied_back, variable);
        if (region_copies_scalar(region, variable))
            continue;
        Symbol *copy = private_variable_like(variable);
        bool needs_value = list_has(effects.escaping, variable) || set_has(read_first, variable);
        map_put(&copies, variable, copy);
        list_add(&definitions, stmt_define(copy, needs_value ? expr_name(variable) : NULL));
    }
    replace_variables(region->body, copies);
    prepend_statements(&region->body, definitions);
}

/* The commonest wrong answer: a flag or a result that is assigned in a parallel region and read after it. */
static void warn_of_lost_values(const ComputeRegion *region)
{
    Effects effects = effects_of_stmt(region->construct->body);
    list_each (variable, effects.written) {
        if (!type_is_scalar(variable->type) || !list_has(region->outer_variables, variable) ||
            region_copies_scalar(region, variable) || region_clause_for(region, variable) ||
            !liveness_after(region->function->liveness, region->construct, variable, false) ||
            variable_exposure(region->function->facts->exposures, variable))
            continue;
        warning_at(region->unit->diagnostics, region->directive->location,
                   "the host will not see what this region assigns to '%s', which is firstprivate here",
                   variable->name);
        note_at(region->unit->diagnostics, region->directive->location,
                "name it in a copy or reduction clause to get the value back, or in firstprivate if this is "
                "meant");
    }
}

static bool calls_another_file(Expr *call, void *unused)
{
    (void)unused;
    const Symbol *callee = expr_callee(call);
    return callee && callee->offload && !callee->body && !library_runs_on_device(callee);
}

static bool is_index_of(Stmt *stmt, void *variable)
{
    return stmt->kind == STMT_FOR && loop_initialised_variable(stmt) == variable;
}

/* Another file's routine gets its globals as they are at the launch. */
static void warn_of_unseen_globals(const ComputeRegion *region)
{
    Stmt *body = region->construct->body;
    SymbolList written = effects_of_stmt(body).written;
    list_each (variable, written) {
        if (variable->linkage != LINKAGE_EXTERNAL || variable->offload || !type_is_scalar(variable->type) ||
            stmt_any(body, is_index_of, variable))
            continue;
        Changes changes = changes_of(body);
        bool calls = stmt_any_expr(body, calls_another_file, NULL);
        list_each (callee, changes.callees.list)
            calls |= stmt_any_expr(callee->body, calls_another_file, NULL);
        if (calls)
            warning_at(region->unit->diagnostics, region->directive->location,
                       "the routines of other files will not see what this region assigns to '%s'; name it "
                       "in 'declare' if they read it, or else in 'private'",
                       variable->name);
    }
}

static bool drop_plan(Stmt **slot, void *context)
{
    (void)context;
    (*slot)->plan = NULL;
    return true;
}

static Stmt *body_for_host(const ComputeRegion *region)
{
    Substitution substitution = {0};
    StmtList starts = {0};
    list_each (snapshot, region->snapshots)
        list_add(&starts,
                 stmt_define(clone_variable(snapshot.pointer, &substitution), expr_copy(snapshot.base)));
    Stmt *version = clone_stmt(region->body, &substitution);
    reduce_through_own_copies(version, region->gang_results);
    prepend_statements(&version, starts);
    return version;
}

void settle_region(ComputeRegion *region)
{
    Stmt *body = clone_stmt(region->construct->body, NULL);
    region->body = body->kind == STMT_BLOCK ? body : stmt_block(STMTS(body));
    name_compound_literals(region->body);
    region->before = lift_constant_tables(region->body);
    region->outer_variables = stmt_free_variables(region->body);
    region->handle = region_variable();
    /* A routine reads the device's copy of a global that has one. */
    list_each (global, region->directive->routine_globals)
        if (type_is_arithmetic(global->type))
            list_add(&region->copied_back, global);

    SymbolList aliased = reach_aliased_scalars_by_address(region, &region->before);
    show_aliased_locals(region->body);
    respect_single_levels(region);
    declare_construct_privates(region);
    region->snapshots = take_snapshots(region);
    ReductionList reductions = construct_reductions(region);
    bool tells_gangs_apart = region_tells_gangs_apart(region, reductions);
    if (!tells_gangs_apart)
        reductions = widen_extremes(region, reductions);
    Offloaded code = {region->program,
                      region->body,
                      reductions,
                      is_read_at_end,
                      region,
                      is_gang_state,
                      region->function->symbol->body,
                      tells_gangs_apart};
    /* With a number of gangs, a counter may be each gang's own. */
    bool is_parallel = region->directive->kind == DIRECTIVE_PARALLEL;
    if (unit_allows(region->unit, OPTIMISATION_COUNTERS) && !tells_gangs_apart &&
        !(is_parallel && directive_clause(region->directive, CLAUSE_NUM_GANGS)))
        close_running_counters(&code, is_parallel);
    CounterList counters = counters_for_other_files(region);
    settle_loops(&code);
    region->after = store_counters(region, counters);
    declare_firstprivate_scalars(region, tells_gangs_apart);
    warn_of_lost_values(region);
    warn_of_unseen_globals(region);
    region->gangs = region_gangs(region, reductions);

    region->clauses = data_actions_of(region->directive);
    use_current_bounds_in_clauses(region);
    list_each (scalar, aliased)
        add_implicit_action(region, DATA_COPY, 0, expr_name(scalar));
    region->host_version = body_for_host(region);
    walk_stmt(&region->host_version, &(Visitor){.stmt = drop_plan});
    if (region->unit->options.targets_cores)
        region->cores_version = body_for_host(region);
    adapt_to_device(&region->body);
}
