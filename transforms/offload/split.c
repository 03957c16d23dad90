/* Splits a region into kernels. Each outermost parallel loop, scan or wavefront is one, and so is each run of
 * other statements that touches memory. What only computes with scalars, such as a time loop and its pointer
 * swap, runs on the host, on host addresses; every launch translates them anew. */
#include "transforms/offload/split.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/trace/assumptions.h"
#include "transforms/offload/data/variables.h"
#include "transforms/offload/gangs/gangs.h"
#include "transforms/offload/loops/independence.h"
#include "transforms/offload/loops/settle.h"
#include "transforms/offload/outline.h"
#include "transforms/offload/scan_pieces.h"
#include "transforms/offload/scans/scan.h"
#include "transforms/offload/wavefronts/wavefront.h"

/* A loop shorter than this is not worth a launch in each round of a serial loop. */
enum { SHORTEST_REPEATED_LOOP = 32 };

typedef struct {
    ComputeRegion *region;
    Map parallel;   /* the loops found to be so */
    Map scans;      /* the loops that were looked at -> themselves if they are scans, else the splitter */
    Map undecided;  /* the loops that were left to the compiler, and so have no scalar that ties iterations */
    Map wavefronts; /* as `scans` */
    const SymbolSet *changed; /* the variables that the region changes, once that is asked */
    StmtList arrays;          /* the definitions of those that last for the whole region */
    bool has_tested_lengths;  /* of the scans in the statement at hand */
} Splitter;

static Stmt *split_stmt(Splitter *splitter, Stmt *stmt);

static bool is_too_short(Stmt *loop)
{
    LoopShape shape;
    int64_t trips = 0;
    return loop->plan->mode == LOOP_AUTO && !loop_recognise(loop, &shape) &&
           constant_integer(loop_trip_count(&shape), &trips) && trips < SHORTEST_REPEATED_LOOP &&
           !stmt_holds_loop(loop->body);
}

/* The tests that this may need are made later, by the kernel's launcher. */
static bool may_be_independent(const ComputeRegion *region, Stmt *loop)
{
    if (loop->plan->mode == LOOP_SERIAL)
        return false;
    ArenaMark mark = arena_mark();
    Nest *nest =
        nest_to_decide(loop->plan->mode == LOOP_AUTO ? region->handle : NULL, loop, NEW(Assumptions));
    Verdict verdict = dependence_carried_by(nest, nest_loop(nest, loop)).verdict;
    if (verdict == DEPENDENCE_NONE || (verdict == DEPENDENCE_UNKNOWN && loop->plan->mode == LOOP_PARALLEL)) {
        arena_rewind(mark);
        return true;
    }
    Dependence dependence;
    return loop_is_freed_by_reductions(region->unit, &region->unit->report, region->handle, loop, nest) ||
           loop_may_be_parallel(region->program, &region->unit->report, nest, loop, &dependence);
}

/* A loop that is marked independent may store to one, in any order. */
static bool shares_a_scalar(Stmt *loop)
{
    SymbolList changed = scan_carried_variables(loop);
    list_each (variable, changed)
        if (!loop_reduces_part_of(loop, variable))
            return true;
    return false;
}

static bool is_parallel_loop(Splitter *splitter, Stmt *loop)
{
    if (loop->kind != STMT_FOR || !loop->plan)
        return false;
    if (map_get(&splitter->parallel, loop))
        return true;
    Unit *unit = splitter->region->unit;
    Dependence dependence;
    if (splitter->region->host_loops && is_too_short(loop))
        keep_serial(unit, &unit->report, loop, "it is too short for a launch of its own");
    if (loop->plan->mode == LOOP_AUTO || (loop->plan->mode == LOOP_PARALLEL && !shares_a_scalar(loop)))
        map_put(&splitter->undecided, loop, loop);
    if (!may_be_independent(splitter->region, loop) &&
        !serial_loop_can_sink(unit, loop, NEW(Assumptions), &dependence))
        return false;
    map_put(&splitter->parallel, loop, loop);
    return true;
}

static bool rule_out_scan(Stmt *stmt, void *context)
{
    Splitter *splitter = context;
    if (stmt->plan)
        map_put(&splitter->scans, stmt, splitter);
    return false;
}

static bool rule_out_wavefront(Stmt *stmt, void *context)
{
    Splitter *splitter = context;
    if (stmt->plan)
        map_put(&splitter->wavefronts, stmt, splitter);
    return false;
}

/* Such memory could not reach from one kernel to the next. */
static bool rule_out_scans_beside_memory(Stmt **slot, void *splitter)
{
    if (!stmt_holds_loop(*slot))
        return false;
    if (!scope_declares_memory(*slot))
        return true;
    stmt_any(*slot, rule_out_scan, splitter);
    stmt_any(*slot, rule_out_wavefront, splitter);
    return false;
}

/* For a loop that is not parallel. */
static bool is_scan(Splitter *splitter, Stmt *loop)
{
    if (loop->kind != STMT_FOR || !loop->plan)
        return false;
    if (!map_get(&splitter->scans, loop)) {
        const char *why_not = why_no_scan(splitter->region, loop);
        map_put(&splitter->scans, loop, why_not ? (void *)splitter : loop);
        if (why_not && *why_not)
            unit_report(splitter->region->unit, loop->location, "%s is no scan: %s", loop_title(loop),
                        why_not);
    }
    return map_get(&splitter->scans, loop) == loop;
}

static bool is_known_wavefront(const Splitter *splitter, const Stmt *stmt)
{
    return map_get(&splitter->wavefronts, stmt) == stmt;
}

/* For a statement that is no parallel loop, and holds none. */
static bool is_wavefront(Splitter *splitter, Stmt *loop)
{
    ComputeRegion *region = splitter->region;
    if (!loop->plan || map_get(&splitter->wavefronts, loop))
        return is_known_wavefront(splitter, loop);
    bool with_choices = !map_get(&splitter->undecided, loop);
    if (with_choices && !(loop->plan->why_serial && wavefront_inner_loop(loop) &&
                          unit_allows(region->unit, OPTIMISATION_SCAN) && scalars_can_be_taken(region, loop)))
        return false;
    if (region->host_loops && !splitter->changed) {
        SymbolSet changed = changes_of(region->body).variables;
        splitter->changed = arena_copy(&changed, sizeof changed);
    }
    bool is_one =
        loop_is_wavefront(region, loop, region->host_loops ? splitter->changed : NULL, with_choices);
    map_put(&splitter->wavefronts, loop, is_one ? loop : (void *)splitter);
    return is_one;
}

/* Three loops, of which the outer two make a wavefront as well as the inner two, which may be short. */
static bool is_wavefront_of_wavefronts(const Splitter *splitter, Stmt *loop)
{
    const ComputeRegion *region = splitter->region;
    const Stmt *middle = map_get(&splitter->undecided, loop) && !map_get(&splitter->wavefronts, loop)
                             ? wavefront_inner_loop(loop)
                             : NULL;
    return middle && is_known_wavefront(splitter, middle) &&
           !constant_integer(wavefront_is_short(middle), &(int64_t){0}) &&
           loop_is_upright_wavefront(region, loop, region->host_loops ? splitter->changed : NULL);
}

static bool holds_parallel_loop(Splitter *splitter, Stmt *stmt)
{
    if (!stmt)
        return false;
    if (is_known_wavefront(splitter, stmt) || is_parallel_loop(splitter, stmt) || is_scan(splitter, stmt))
        return true;
    splitter->region->host_loops += stmt_is_loop(stmt);
    bool holds = holds_parallel_loop(splitter, stmt->body) || holds_parallel_loop(splitter, stmt->otherwise);
    list_each (inner, stmt->statements)
        holds = holds || holds_parallel_loop(splitter, inner);
    splitter->region->host_loops -= stmt_is_loop(stmt);
    return holds || is_wavefront(splitter, stmt);
}

/* ---- What the host runs */

/* A routine may differ on the device, and a literal lives in the memory of whoever evaluates it. */
static bool depends_on_device(Expr *expr, void *context)
{
    (void)context;
    if (expr->kind == EXPR_CALL)
        return !expr_callee(expr) || !library_is_pure(expr_callee(expr));
    return expr->kind == EXPR_STRING || expr->kind == EXPR_COMPOUND_LITERAL;
}

static bool is_derived_from_any(const ComputeRegion *region, const Symbol *name, SymbolList pointers)
{
    list_each (pointer, pointers) {
        SymbolList derived = names_derived_from(region->body, pointer);
        if (list_has(derived, name))
            return true;
    }
    return false;
}

/* The host holds the device's value of a member, which may be either kind of address, and a `deviceptr` as it
 * is. Of any other pointer it holds the host address. */
static bool may_mix_address_spaces(const ComputeRegion *region, const Effects *effects)
{
    if (!effects->observes_addresses)
        return false;
    SymbolList variables = stmt_free_variables(region->body), loaded = {0}, on_device = {0};
    list_each (variable, variables) {
        const Clause *clause = region_clause_for(region, variable);
        if (clause && clause->kind == CLAUSE_DEVICEPTR)
            list_add(&on_device, variable);
        else if (map_get(&region->member_pointers, variable) ||
                 (variable->type->kind == TYPE_POINTER && region_maps_pointer_itself(region, variable)))
            list_add(&loaded, variable);
    }
    bool has_kind[2] = {false, false};
    list_each (name, effects->read) {
        if (name->type->kind != TYPE_POINTER)
            continue;
        if (is_derived_from_any(region, name, loaded))
            return true;
        has_kind[is_derived_from_any(region, name, on_device)] = true;
    }
    return has_kind[0] && has_kind[1];
}

static bool host_can_run(const ComputeRegion *region, Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    if (effects.reads_memory || effects.writes_memory || effects.has_atomics || effects.has_unknown_effects ||
        effects.escaping.count || stmt_any_expr(stmt, depends_on_device, NULL) ||
        may_mix_address_spaces(region, &effects))
        return false;
    list_each (variable, effects.read)
        if (!type_is_scalar(variable->type) && !list_has(region->small_records, variable))
            return false;
    list_each (variable, effects.written)
        if (!type_is_scalar(variable->type) || region_scalar_may_be_present(region, variable))
            return false;
    return true;
}

static Stmt *on_host(const ComputeRegion *region, Stmt *stmt)
{
    SymbolList variables = stmt_free_variables(stmt);
    list_each (variable, variables) {
        Expr *value = region_value_of(region, variable);
        if (value->kind != EXPR_NAME)
            replace_expr(stmt, expr_name(variable), value);
    }
    return stmt;
}

/* A condition or a step of control flow that the host runs. If it needs the device, a kernel computes it. */
static Expr *host_expression(Splitter *splitter, Expr *expr, bool is_condition)
{
    if (!expr)
        return NULL;
    ComputeRegion *region = splitter->region;
    Stmt *evaluation = stmt_expression(expr);
    evaluation->location = expr->location;
    if (host_can_run(region, evaluation))
        return on_host(region, evaluation)->value;
    Expr *whole = expr_new(EXPR_STATEMENT, type_basic(is_condition ? TYPE_BOOL : TYPE_VOID), expr->location);
    if (!is_condition) {
        whole->body = stmt_block(STMTS(outline_kernel(region, evaluation, NULL)));
        return whole;
    }
    Symbol *holds = symbol_variable("holds", whole->type);
    evaluation->value = expr_assign(expr_name(holds), expr);
    whole->body = stmt_block(STMTS(stmt_define(holds, expr_int(0)), outline_kernel(region, evaluation, NULL),
                                   stmt_expression(expr_name(holds))));
    return whole;
}

/* ---- Statements */

static bool is_left_by_a_jump(Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    return effects.breaks || effects.continues;
}

static void launch_pending(ComputeRegion *region, StmtList *pending, StmtList *out)
{
    if (!pending->count)
        return;
    Stmt *piece = stmt_block(*pending);
    piece->location = pending->items[0]->location;
    list_add(out, outline_kernel(region, piece, NULL));
    *pending = NO_STMTS;
}

/* T x = a[0];  ->  T x = 0; on the host, and x = a[0]; which is returned. */
static Stmt *hoist_declaration(Stmt *declaration, StmtList *out)
{
    Symbol *variable = declaration->symbol;
    variable->type = type_unqualified(variable->type);
    Stmt *assignment = stmt_expression(expr_assign(expr_name(variable), variable->initializer->value));
    assignment->location = declaration->location;
    list_add(out, stmt_define(variable, expr_int(0)));
    return assignment;
}

static StmtList split_list(Splitter *splitter, StmtList statements)
{
    ComputeRegion *region = splitter->region;
    StmtList out = {0};
    StmtList pending = {0}; /* serial device code */
    list_each (stmt, statements) {
        if (holds_parallel_loop(splitter, stmt) || host_can_run(region, stmt) || is_left_by_a_jump(stmt)) {
            launch_pending(region, &pending, &out);
            list_add(&out, split_stmt(splitter, stmt));
        } else {
            list_add(&pending, stmt->kind == STMT_DECLARATION ? hoist_declaration(stmt, &out) : stmt);
        }
    }
    launch_pending(region, &pending, &out);
    return out;
}

static Stmt *split_control(Splitter *splitter, Stmt *stmt)
{
    StmtList before = {0};
    if (stmt->init && host_can_run(splitter->region, stmt->init)) {
        on_host(splitter->region, stmt->init);
    } else if (stmt->init) {
        before = split_list(splitter,
                            stmt->init->kind == STMT_SEQUENCE ? stmt->init->statements : STMTS(stmt->init));
        stmt->init = NULL;
    }
    if (stmt_is_loop(stmt))
        unit_report(splitter->region->unit, stmt->location, "%s runs on the host and launches kernels",
                    loop_title(stmt));
    stmt->plan = NULL;
    stmt->value = host_expression(splitter, stmt->value, true);
    stmt->step = host_expression(splitter, stmt->step, false);
    splitter->region->host_loops += stmt_is_loop(stmt);
    stmt->body = split_stmt(splitter, stmt->body);
    stmt->otherwise = stmt->otherwise ? split_stmt(splitter, stmt->otherwise) : NULL;
    splitter->region->host_loops -= stmt_is_loop(stmt);
    prepend_statements(&stmt, before);
    return stmt;
}

/* A work array of a loop that the host runs passes data between kernels, so it gets device memory. */
static bool move_array_to_region(Splitter *splitter, Stmt *declaration, Stmt *scope)
{
    ComputeRegion *region = splitter->region;
    Symbol *array = declaration->kind == STMT_DECLARATION ? declaration->symbol : NULL;
    if (!array || array->kind != SYMBOL_VARIABLE || array->storage != STORAGE_AUTOMATIC ||
        array->linkage != LINKAGE_NONE || array->type->kind != TYPE_ARRAY || array->initializer ||
        type_is_record(type_element(array->type)))
        return false;
    for (const Type *type = array->type; type; type = type->base)
        if (type->extent && !list_has(region->outer_variables, type->extent))
            return false;
    Symbol *pointer =
        symbol_variable(array->name, type_qualified(type_reference_to(array->type), QUALIFIER_RESTRICT));
    Expr *memory = expr_intrinsic_call(INTRINSIC_REGION_MEMORY, type_pointer_to(type_basic(TYPE_VOID)),
                                       EXPRS(expr_name(region->handle), expr_sizeof(array->type)));
    list_add(&splitter->arrays, stmt_define(pointer, expr_cast(memory, type_unqualified(pointer->type))));
    list_add(&region->device_pointers, pointer);
    replace_by_reference(scope, array, pointer);
    return true;
}

static void move_arrays_to_region(Splitter *splitter, Stmt *stmt)
{
    if (!stmt || stmt->plan || !holds_parallel_loop(splitter, stmt))
        return;
    StmtList kept = {0};
    list_each (inner, stmt->statements) {
        move_arrays_to_region(splitter, inner);
        if (!move_array_to_region(splitter, inner, stmt))
            list_add(&kept, inner);
    }
    stmt->statements = kept;
    move_arrays_to_region(splitter, stmt->body);
    move_arrays_to_region(splitter, stmt->otherwise);
}

/* Adds to `test` that the statement's scans and wavefronts are short. False if it has any other work for a
 * kernel's threads.
 */
static bool holds_only_short_scans(Splitter *splitter, Stmt *stmt, const SymbolSet *changed, Expr **test)
{
    if (!stmt)
        return true;
    if (is_parallel_loop(splitter, stmt))
        return false;
    if (is_known_wavefront(splitter, stmt) || is_scan(splitter, stmt)) {
        Expr *is_short =
            is_known_wavefront(splitter, stmt) ? wavefront_is_short(stmt) : scan_is_short(stmt, changed);
        *test = is_short ? expr_folded(OP_AND, *test, is_short) : NULL;
        return is_short;
    }
    if (is_wavefront_of_wavefronts(splitter, stmt))
        *test = expr_folded(OP_AND, *test, wavefront_is_short(stmt));
    splitter->region->host_loops += stmt_is_loop(stmt);
    StmtList parts = stmt->statements.count ? stmt->statements : STMTS(stmt->body, stmt->otherwise);
    bool holds = true;
    list_each (part, parts)
        holds = holds && holds_only_short_scans(splitter, part, changed, test);
    splitter->region->host_loops -= stmt_is_loop(stmt);
    return holds;
}

/* The test that a serial loop had better run on one thread than launch its scans; NULL if there is none. */
static Expr *test_for_short_scans(Splitter *splitter, Stmt *loop)
{
    if (!stmt_is_loop(loop) || splitter->has_tested_lengths || scan_is_too_long(loop))
        return NULL;
    SymbolSet changed = changes_of(loop).variables;
    Expr *test = NULL;
    int64_t known = 0;
    return holds_only_short_scans(splitter, loop, &changed, &test) && test && !constant_integer(test, &known)
               ? test
               : NULL;
}

static Stmt *split_with_lengths_tested(Splitter *splitter, Stmt *loop)
{
    bool before = splitter->has_tested_lengths;
    splitter->has_tested_lengths = true;
    Stmt *code = stmt_block(STMTS(split_stmt(splitter, loop)));
    splitter->has_tested_lengths = before;
    return code;
}

static bool holds_wavefront(Stmt *stmt, void *splitter)
{
    return is_known_wavefront(splitter, stmt);
}

static Stmt *split_unless_short(Splitter *splitter, Stmt *loop, Expr *is_short)
{
    ComputeRegion *region = splitter->region;
    unit_report(region->unit, loop->location, "%s stays on the device when its %s are short",
                loop_title(loop), stmt_any(loop, holds_wavefront, splitter) ? "wavefronts" : "scans");
    Expr *test = host_expression(splitter, is_short, true);
    Stmt *whole = stmt_block(STMTS(outline_kernel(region, clone_stmt(loop, NULL), NULL)));
    list_last(region->kernels)->is_for_short_loops = true;
    return stmt_if(test, whole, split_with_lengths_tested(splitter, loop));
}

static Stmt *split_scan(Splitter *splitter, Stmt *loop)
{
    ComputeRegion *region = splitter->region;
    StmtList loops = scan_loops(loop);
    Expr *test = scan_is_worthwhile(region, loop);
    int64_t holds = 1;
    bool is_known = !test || constant_integer(test, &holds);
    if (is_known && holds) {
        list_each (scanned, loops)
            withdraw_serial_note(region->unit, scanned, "a scan");
        return outline_scan(region, loop);
    }
    list_each (scanned, loops)
        rule_out_scan(scanned, splitter);
    if (is_known)
        return split_stmt(splitter, loop);
    unit_report(region->unit, loop->location, "%s is a scan only when it is long, beside its inner loops",
                loop_title(loop));
    test = host_expression(splitter, test, true);
    Stmt *scan = stmt_block(STMTS(outline_scan(region, loop)));
    return stmt_if(test, scan, split_with_lengths_tested(splitter, loop));
}

/* Outlines a copy, since the caller may need the loop for another way to run it. */
static Stmt *outline_wavefront(const Splitter *splitter, Stmt *loop)
{
    ComputeRegion *region = splitter->region;
    StmtList loops = STMTS(loop, wavefront_inner_loop(loop));
    list_each (each, loops) {
        withdraw_serial_note(region->unit, each, "a wavefront");
        withdraw_no_scan_note(region->unit, each);
    }
    /* Only a loop that is not yet serial makes results of its reductions. Each form decides it again. */
    bool has_results = map_get(&splitter->undecided, loop);
    Stmt *copy = clone_stmt(loop, NULL);
    copy->plan->mode = has_results ? LOOP_AUTO : LOOP_SERIAL;
    Stmt *call =
        has_results ? outline_kernel(region, copy, NULL) : outline_with_own_scalars(region, copy, loop);
    list_last(region->kernels)->is_wavefront = true;
    return call;
}

static bool is_wavefront_of_scans(Splitter *splitter, Stmt *loop)
{
    Stmt *row = loop->plan ? wavefront_inner_loop(loop) : NULL;
    return row && !is_parallel_loop(splitter, row) && is_scan(splitter, row) && !stmt_holds_loop(row->body) &&
           is_wavefront(splitter, loop);
}

/* A scan for each row is better only where the rows are few and long. */
static Stmt *split_wavefront_of_scans(Splitter *splitter, Stmt *loop)
{
    ComputeRegion *region = splitter->region;
    Expr *test = wavefront_beats_scans(loop);
    int64_t holds = 0;
    bool is_known = constant_integer(test, &holds);
    if (is_known && holds)
        return outline_wavefront(splitter, loop);
    rule_out_wavefront(loop, splitter);
    if (is_known)
        return split_stmt(splitter, loop);
    unit_report(region->unit, loop->location,
                "%s is a wavefront, unless its rows are few and long, and so better as scans",
                loop_title(loop));
    test = host_expression(splitter, test, true);
    Stmt *tiles = stmt_block(STMTS(outline_wavefront(splitter, loop)));
    return stmt_if(test, tiles, stmt_block(STMTS(split_stmt(splitter, loop))));
}

static Stmt *split_wavefront_of_wavefronts(Splitter *splitter, Stmt *loop)
{
    ComputeRegion *region = splitter->region;
    rule_out_wavefront(loop, splitter);
    unit_report(region->unit, loop->location, "%s is a wavefront itself when the one within it is short",
                loop_title(loop));
    Expr *test = host_expression(splitter, wavefront_is_short(wavefront_inner_loop(loop)), true);
    Stmt *tiles = stmt_block(STMTS(outline_wavefront(splitter, loop)));
    list_last(region->kernels)->is_for_short_loops = true;
    return stmt_if(test, tiles, split_with_lengths_tested(splitter, loop));
}

static Stmt *split_stmt(Splitter *splitter, Stmt *stmt)
{
    ComputeRegion *region = splitter->region;
    bool holds_loops = holds_parallel_loop(splitter, stmt);
    if (!holds_loops && host_can_run(region, stmt))
        return on_host(region, stmt);
    if (is_known_wavefront(splitter, stmt))
        return outline_wavefront(splitter, stmt);
    if (is_parallel_loop(splitter, stmt) || (!holds_loops && !is_left_by_a_jump(stmt)))
        return outline_kernel(region, stmt, NULL);
    if (is_scan(splitter, stmt))
        return split_scan(splitter, stmt);
    if (is_wavefront_of_scans(splitter, stmt))
        return split_wavefront_of_scans(splitter, stmt);
    if (is_wavefront_of_wavefronts(splitter, stmt))
        return split_wavefront_of_wavefronts(splitter, stmt);
    if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE) {
        stmt->statements = split_list(splitter, stmt->statements);
        return stmt;
    }
    Expr *is_short = holds_loops ? test_for_short_scans(splitter, stmt) : NULL;
    if (is_short)
        return split_unless_short(splitter, stmt, is_short);
    /* A loop that has only now turned out serial may have arrays of its own. */
    if (stmt_is_loop(stmt)) {
        region->host_loops++;
        move_arrays_to_region(splitter, stmt->body);
        region->host_loops--;
    }
    if (stmt->kind == STMT_IF || (stmt_is_loop(stmt) && !ties_kernels_together(stmt->body)))
        return split_control(splitter, stmt);
    return outline_kernel(region, stmt, NULL);
}

/* Each kernel gets an outer pointer translated anew, so its address holds for one kernel only. */
static bool keeps_address_of_outer_pointer(const ComputeRegion *region)
{
    const Exposures *exposures = NULL;
    SymbolList escaping = effects_of_stmt(region->body).escaping;
    list_each (variable, escaping) {
        if (variable->type->kind != TYPE_POINTER || region_maps_pointer_itself(region, variable))
            continue;
        exposures = exposures ? exposures : exposures_in(region->body);
        if (variable_exposure(exposures, variable) & EXPOSURE_KEPT)
            return true;
    }
    return false;
}

Stmt *split_region(ComputeRegion *region)
{
    Splitter splitter = {.region = region};
    walk_stmt(&region->body, &(Visitor){.stmt = rule_out_scans_beside_memory, .context = &splitter});
    if (keeps_address_of_outer_pointer(region) || !holds_parallel_loop(&splitter, region->body))
        return outline_kernel(region, region->body, NULL);
    Stmt *code = split_stmt(&splitter, region->body);
    prepend_statements(&code, splitter.arrays);
    return code;
}
