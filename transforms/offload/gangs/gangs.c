/* Whether a region's gangs can be told apart. If not, it means what it would with one gang, and is split into
 * kernels that each choose their own shape. Otherwise it is one kernel, with a block for each gang. */
#include "transforms/offload/gangs/gangs.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/inspect/spell.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/reductions.h"
#include "transforms/directives/routine.h"
#include "transforms/offload/gangs/gang_data.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/reductions/shares.h"

static bool cut_parallel_loop(Stmt **slot, void *context)
{
    (void)context;
    if (!stmt_is_parallel_loop(*slot))
        return true;
    *slot = stmt_new(STMT_EMPTY, (*slot)->location);
    return false;
}

static Stmt *outside_parallel_loops(const Stmt *body)
{
    Stmt *rest = clone_stmt(body, NULL);
    walk_stmt(&rest, &(Visitor){.stmt = cut_parallel_loop});
    return rest;
}

static bool is_scalar_reduction(Reduction reduction)
{
    return reduction.variable->kind == EXPR_NAME && type_is_arithmetic(reduction.variable->type);
}

/* Each gang has a copy of the scalars among `reductions`. */
static GangCode gang_code(const ComputeRegion *region, ReductionList reductions, bool keeps_levels)
{
    GangCode code = {.body = region->body, .owner = region->directive, .keeps_levels = keeps_levels};
    list_each (reduction, reductions)
        if (is_scalar_reduction(reduction))
            list_add(&code.also_owned, reduction.variable->symbol);
    return code;
}

static const Clause *gang_count_clause(const ComputeRegion *region)
{
    return region->directive->kind == DIRECTIVE_PARALLEL
               ? directive_clause(region->directive, CLAUSE_NUM_GANGS)
               : NULL;
}

static bool may_be_parallel(Stmt *stmt, void *context)
{
    (void)context;
    return stmt->plan && stmt->plan->mode != LOOP_SERIAL;
}

/* `scalars` are those declared so far. */
static bool adds_memory(Stmt *stmt, SymbolSet *scalars)
{
    if (stmt->kind == STMT_SEQUENCE) {
        list_each (part, stmt->statements)
            if (adds_memory(part, scalars))
                return true;
        return false;
    }
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE) {
        if (!type_is_scalar(stmt->symbol->type) || stmt_declares_cleanup(stmt))
            return true;
        set_add(scalars, stmt->symbol);
    }
    SymbolList escaping = scalars->list.count > 0 ? effects_of_stmt(stmt).escaping : (SymbolList){0};
    list_each (variable, escaping)
        if (set_has(*scalars, variable))
            return true;
    return false;
}

bool declares_memory(StmtList statements)
{
    return adds_memory(stmt_sequence(statements), &(SymbolSet){0});
}

static bool note_address(Expr *expr, void *variables)
{
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && expr_variable(expr->left))
        set_add((SymbolSet *)variables, expr_variable(expr->left));
    return false;
}

static SymbolSet addresses_taken(Stmt *stmt)
{
    SymbolSet variables = {0};
    stmt_any_expr(stmt, note_address, &variables);
    return variables;
}

/* A header's scalar whose address is only lent can be given to each kernel by value. */
static bool header_declares_memory(Stmt *loop, const SymbolSet *taken)
{
    StmtList parts = loop->init->kind == STMT_SEQUENCE ? loop->init->statements : STMTS(loop->init);
    list_each (part, parts) {
        Symbol *variable = part->kind == STMT_DECLARATION ? part->symbol : NULL;
        if (variable && variable->kind == SYMBOL_VARIABLE &&
            (!type_is_scalar(variable->type) ||
             (set_has(*taken, variable) &&
              (variable_exposure(exposures_in(loop), variable) & EXPOSURE_KEPT))))
            return true;
    }
    return false;
}

bool scope_declares_memory(Stmt *scope)
{
    if (!scope->init)
        return declares_memory(scope->statements);
    SymbolSet taken = addresses_taken(scope);
    return header_declares_memory(scope, &taken);
}

static bool ties_together(Stmt *stmt, const SymbolSet *taken)
{
    if (!stmt || may_be_parallel(stmt, NULL))
        return false;
    if (stmt->kind == STMT_SWITCH)
        return effects_of_stmt(stmt).continues;
    if (stmt->kind == STMT_GOTO || stmt->kind == STMT_LABEL)
        return true;
    list_each (inner, stmt->statements)
        if (ties_together(inner, taken))
            return true;
    if ((stmt->init ? header_declares_memory(stmt, taken) : declares_memory(stmt->statements)) &&
        stmt_any(stmt, may_be_parallel, NULL))
        return true;
    return ties_together(stmt->body, taken) || ties_together(stmt->otherwise, taken);
}

bool ties_kernels_together(Stmt *stmt)
{
    SymbolSet taken = addresses_taken(stmt);
    return ties_together(stmt, &taken);
}

void reduce_through_own_copies(Stmt *body, ReductionList reductions)
{
    list_each (reduction, reductions) {
        Symbol *variable = reduction.variable->symbol;
        Symbol *share = private_variable_like(variable);
        replace_variable(body, variable, share);
        Combiner op = share_prepare(body, expr_name(share), reduction.op);
        prepend_statements(&body, STMTS(stmt_define(share, reduction_identity(op, share->type))));
        Expr *total = reduction_apply(op, expr_name(variable), expr_name(share));
        list_add(&body->statements, stmt_expression(expr_assign(expr_name(variable), total)));
    }
}

/* Of the construct's reductions, those for which a gang needs a copy of its own. The others go straight to
 * the variable. */
static ReductionList reductions_outside_loops(const ComputeRegion *region, ReductionList reductions,
                                              bool has_count)
{
    Stmt *serial = outside_parallel_loops(region->body);
    Stmt *redundant = has_count ? outside_gang_loops(gang_code(region, reductions, true)).code.body : serial;
    ReductionList needed = {0};
    list_each (reduction, reductions) {
        Symbol *root = clause_variable_root(reduction.variable);
        bool is_scalar = is_scalar_reduction(reduction);
        if (!stmt_mentions(is_scalar ? redundant : serial, root))
            continue;
        Reducing reducing = reducing_of(redundant, reduction.variable);
        if (is_scalar && (has_count || reducing.has_other_use || reducing.op != reduction.op))
            list_add(&needed, reduction);
        else if (has_count)
            error_at(region->unit->diagnostics, reduction.variable->location,
                     "with num_gangs, a reduction of '%s' must be done inside loops; put the statement in a "
                     "gang loop",
                     expr_spelling(reduction.variable));
    }
    return needed;
}

/* The body is one call of a gang routine, which is one gang loop as far as can be seen. */
static bool is_one_shareable_call(const ComputeRegion *region)
{
    const Stmt *stmt = stmt_unbraced(region->body);
    const Symbol *routine = stmt->kind == STMT_EXPRESSION ? expr_callee(stmt->value) : NULL;
    if (!routine || routine_level(routine) != LEVEL_GANG)
        return false;
    list_each (argument, stmt->value->arguments)
        if (!expr_is_pure(argument))
            return false;
    if (!routine->twin || !routine->twin->body)
        return true;
    Outside outside = outside_gang_loops(routine_gang_code(routine->twin));
    Effects effects = effects_of_stmt(outside.code.body);
    return outside.loops.count == 1 && !outside.repeats_loops &&
           !outside.loops.items[0]->plan->reductions.count && !effects.writes_memory &&
           !writes_shared_data(&outside.code, outside.code.body) &&
           !passed_between_loops(variables_used(routine->twin->body), &outside);
}

static bool stores_to_outer_data(const ComputeRegion *region, Stmt *redundant)
{
    Effects effects = effects_of_stmt(redundant);
    SymbolList shared = shared_variables(region);
    list_each (variable, shared)
        if (list_has(effects.written, variable) ||
            (!type_is_arithmetic(variable->type) && stmt_mentions(redundant, variable) &&
             stmt_may_write_through(redundant, variable)))
            return true;
    return false;
}

/* The call that fills a firstprivate array has no callee, and any gang may fail an assertion. */
static bool is_unseen_call(Expr *expr, void *context)
{
    (void)context;
    return expr_callee(expr) && !library_function_is(expr_callee(expr), "__assert_fail") &&
           effects_of_expr(expr).has_unknown_effects;
}

static bool cut_output(Stmt **slot, void *context)
{
    (void)context;
    if (!stmt_only_prints(*slot))
        return true;
    list_each (argument, (*slot)->value->arguments)
        if (!expr_is_pure(argument))
            return true;
    *slot = stmt_new(STMT_EMPTY, (*slot)->location);
    return false;
}

/* Output can be left to the first gang, unless it must keep its place among that of the loops. */
static bool has_call_to_make_once(Outside *outside)
{
    if (!stmt_any_expr(stmt_block(outside->loops), is_unseen_call, NULL))
        walk_stmt(&outside->code.body, &(Visitor){.stmt = cut_output});
    return stmt_any_expr(outside->code.body, is_unseen_call, NULL);
}

static const char *unsplit(const char *reason)
{
    return string_format("its gangs have private state, so it cannot be split into kernels, and %s", reason);
}

/* Gangs do not wait for each other, so whatever counts on that must have just one. NULL if nothing does. */
static const char *reason_for_one_gang(const ComputeRegion *region, const GangCode *code)
{
    if (stmt_calls_gang_routine(region->body))
        return region->directive->kind == DIRECTIVE_PARALLEL && is_one_shareable_call(region)
                   ? NULL
                   : "gangs cannot wait for each other, and it is more than one call of a gang routine that "
                     "is one gang loop";
    if (region->directive->kind != DIRECTIVE_PARALLEL)
        return "it has a jump or declares memory around its loops, so it cannot be split into kernels";
    Outside outside = outside_gang_loops(*code);
    list_each (loop, outside.loops)
        if (!stmt_is_parallel_loop(loop))
            return unsplit(string_format("%s is not known to be independent", loop_title(loop)));
    const Symbol *passed = passed_between_loops(shared_variables(region), &outside);
    passed = passed ? passed : variable_left_in_parts(code);
    if (passed)
        return unsplit(string_format("its loops pass data through '%s'", passed->name));
    if (!outside.loops.count)
        return unsplit("it has no loop that gangs can share");
    /* Plain stores by every gang are a race unless they all store the same. Who gives a count accepts that.
     */
    const Clause *count = gang_count_clause(region);
    if (count ? has_redundant_loop_on_shared_data(code) : stores_to_outer_data(region, outside.code.body))
        return unsplit("it stores to shared data outside its gang loops");
    return !count && has_call_to_make_once(&outside)
               ? unsplit("a call outside its gang loops must be made once")
               : NULL;
}

/* Whether the user can have expected several gangs. */
static bool loses_gangs(const ComputeRegion *region)
{
    const Clause *count = directive_clause(region->directive, CLAUSE_NUM_GANGS);
    int64_t gangs = 0;
    if (region->directive->kind == DIRECTIVE_SERIAL ||
        (count && count->arguments.count == 1 && constant_integer(count->arguments.items[0], &gangs) &&
         gangs == 1))
        return false;
    return stmt_any(region->body, may_be_parallel, NULL) || stmt_calls_gang_routine(region->body);
}

/* ---- Whether the gangs can be counted */

bool region_tells_gangs_apart(const ComputeRegion *region, ReductionList reductions)
{
    if (!gang_count_clause(region))
        return false;
    Stmt *redundant = outside_gang_loops(gang_code(region, reductions, true)).code.body;
    list_each (reduction, reductions)
        if (stmt_mentions(redundant, clause_variable_root(reduction.variable)))
            return true;
    return effects_of_stmt(redundant).has_atomics || stmt_has_static_schedule(region->body);
}

static bool calls_static_routine(Expr *expr, void *context)
{
    (void)context;
    const Symbol *twin = expr_callee(expr) ? expr_callee(expr)->twin : NULL;
    return twin && twin->body && stmt_has_static_schedule(twin->body);
}

/* `static` says which iterations leave their mark on each gang's own variables. */
static bool deals_out_state(const GangCode *code)
{
    GangLoopList loops = gang_loops_of(code);
    list_each (shared, loops) {
        if (!shared.loop->plan->gang_chunk)
            continue;
        if (shared.writes_own)
            return true;
        list_each (reduction, shared.loop->plan->reductions)
            if (!list_has(stmt_free_variables(code->body), clause_variable_root(reduction.variable)))
                return true;
    }
    return stmt_any_expr(code->body, calls_static_routine, NULL);
}

/* Plain stores do not count the gangs. Output and calls that cannot be seen into do, unless the region seems
 * to count on gangs waiting for each other, or on a store being done once. */
static bool counts_its_gangs(const ComputeRegion *region, const GangCode *code)
{
    if (region->gang_results.count || region->gangs_keep_state || deals_out_state(code))
        return true;
    Outside outside = outside_gang_loops(*code);
    Effects effects = effects_of_stmt(outside.code.body);
    /* The call that fills a firstprivate array is not the user's. */
    if (effects.has_atomics || !effects.has_unknown_effects ||
        !effects_of_stmt(region->construct->body).has_unknown_effects)
        return effects.has_atomics;
    return !stmt_holds_parallel_loop(region->body) ||
           (!passed_between_loops(shared_variables(region), &outside) &&
            !stores_to_outer_data(region, outside.code.body));
}

KernelGangs *region_gangs(ComputeRegion *region, ReductionList reductions)
{
    const Clause *count = gang_count_clause(region);
    if (reductions.count)
        reductions = reductions_outside_loops(region, reductions, count != NULL);
    if (count)
        region->gang_results = reductions;
    else
        reduce_through_own_copies(region->body, reductions);
    GangCode code = gang_code(region, region->gang_results, true);
    code.keeps_levels = count && counts_its_gangs(region, &code);
    bool has_gang_call = stmt_calls_gang_routine(region->body);
    if (!code.keeps_levels && region->directive->kind != DIRECTIVE_SERIAL && !has_gang_call &&
        !ties_kernels_together(region->body)) {
        forget_gang_clauses(region->body);
        return NULL;
    }
    KernelGangs *gangs = NEW(KernelGangs);
    gangs->are_counted = code.keeps_levels;
    const char *reason = gangs->are_counted ? NULL : reason_for_one_gang(region, &code);
    if (reason) {
        if (loses_gangs(region) && !region->unit->options.omits_gpu)
            warning_at(region->unit->diagnostics, region->directive->location,
                       "this region runs as one gang: %s", reason);
        gangs->extents = EXPRS(expr_int(1));
        leave_to_one_gang(&code);
        return gangs;
    }
    if (!gangs->are_counted)
        gangs->apart = pairs_to_keep_apart(region, &code);
    for (int i = 0; count && i < count->arguments.count; i++)
        list_add(&gangs->extents, expr_copy(count->arguments.items[i]));
    if (gangs->are_counted && gangs->extents.count > 1 && has_gang_call)
        warning_at(region->unit->diagnostics, count->location,
                   "the gang loops of the routines that this region calls are shared by all its gangs, "
                   "whatever their 'dim'");
    mark_gang_loops(region->unit, &code);
    return gangs;
}
