/* The pass that finds every compute region and every routine, and settles each. */
#include "transforms/offload/settle_program.h"

#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/directives/routine.h"
#include "transforms/directives/sections.h"
#include "transforms/offload/data/variables.h"
#include "transforms/offload/gangs/gang_loops.h"
#include "transforms/offload/loops/aliased_scalars.h"
#include "transforms/offload/loops/literals.h"
#include "transforms/offload/loops/settle.h"
#include "transforms/offload/settle_region.h"
#include "transforms/passes.h"

typedef struct {
    Program *program;
    HostFunction *function;
    DirectiveList visible;
} Finder;

static bool survey_directive(Stmt **slot, void *context)
{
    HostFunction *function = context;
    const Stmt *stmt = *slot;
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    list_each (clause, stmt->directive->clauses)
        if (clause_moves_data(clause->kind))
            list_each (argument, clause->arguments)
                list_add_once(&function->mapped, clause_variable_root(argument));
    if (stmt_is_compute_region(stmt)) {
        Effects effects = effects_of_stmt(stmt->body);
        list_each (variable, effects.written)
            list_add_once(&function->written_by_regions, variable);
    }
    return !stmt_is_compute_region(stmt);
}

static bool settle_construct(Stmt **slot, void *context)
{
    Finder *finder = context;
    Stmt *stmt = *slot;
    if (stmt_is_directive(stmt, DIRECTIVE_DATA))
        list_add(&finder->visible, stmt->directive);
    if (!stmt_is_compute_region(stmt))
        return true;
    ComputeRegion *region = NEW(ComputeRegion);
    *region = (ComputeRegion){.program = finder->program,
                              .unit = finder->program->unit,
                              .function = finder->function,
                              .construct = stmt,
                              .directive = stmt->directive};
    list_each (directive, finder->visible)
        list_add(&region->visible, directive);
    list_add(&region->visible, stmt->directive);
    list_add(&finder->program->regions, region);
    settle_region(region);
    return false;
}

static void leave_scope(Stmt **slot, void *context)
{
    Finder *finder = context;
    if (stmt_is_directive(*slot, DIRECTIVE_DATA))
        finder->visible.count = list_index(finder->visible, (*slot)->directive);
}

static bool is_compute_region(Stmt *stmt, void *context)
{
    (void)context;
    return stmt_is_compute_region(stmt);
}

static void settle_function(Program *program, Symbol *symbol)
{
    HostFunction *function = NEW(HostFunction);
    *function =
        (HostFunction){.symbol = symbol, .liveness = liveness_in(symbol->body), .facts = &program->facts};
    walk_stmt(&symbol->body, &(Visitor){.stmt = survey_directive, .context = function});
    walk_stmt(&symbol->body, &(Visitor){.stmt = settle_construct,
                                        .after_stmt = leave_scope,
                                        .context = &(Finder){.program = program, .function = function}});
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

bool settle_routine_body(Program *program, const Symbol *function, Stmt *body)
{
    show_aliased_locals(body);
    if (!routine_level(function))
        make_loops_serial(body);
    name_compound_literals(body);
    bool is_static = stmt_has_static_schedule(body);
    settle_loops(&(Offloaded){.program = program,
                              .body = body,
                              .is_read_at_end = outlives_routine,
                              .is_gang_state = is_static ? is_local : NULL,
                              .function_body = body,
                              .tells_gangs_apart = is_static});
    if (routine_level(function) != LEVEL_GANG)
        return false;
    GangCode code = routine_gang_code(function);
    code.body = body;
    bool wants_one_gang = has_redundant_loop_on_shared_data(&code);
    mark_gang_loops(program->unit, &code);
    return wants_one_gang;
}

static void settle_routine(Program *program, Symbol *twin)
{
    Routine *routine = NEW(Routine);
    *routine = (Routine){.twin = twin, .body = clone_stmt(twin->body, NULL)};
    list_add(&program->routines, routine);
    map_put(&program->routine_of_twin, twin, routine);
    if (routine->body)
        routine->wants_one_gang = settle_routine_body(program, twin, routine->body);
}

/* ---- The pass */

static bool keeps_section(Stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt->kind == STMT_DIRECTIVE && !stmt_is_compute_region(stmt))
        list_each (clause, stmt->directive->clauses)
            list_each (argument, clause->arguments)
                if (argument->kind == EXPR_SECTION && clause_allocates(stmt->directive, clause->kind))
                    return true;
    return false;
}

void settle_program(Program *program)
{
    Stmt *root = program->unit->root;
    program->facts.exposures = exposures_in(root);
    program->facts.keeps_sections = stmt_any(root, keeps_section, NULL);
    list_each (stmt, root->statements)
        if (stmt_is_function_definition(stmt) && stmt->symbol->offload)
            show_aliased_globals(stmt->symbol, program->facts.exposures);

    SymbolSet twins = {0};
    list_each (stmt, root->statements) {
        Symbol *function = stmt->kind == STMT_DECLARATION ? stmt->symbol : NULL;
        if (function && function->kind == SYMBOL_FUNCTION && function->space == SPACE_DEVICE)
            set_add(&twins, function);
        else if (function && stmt_is_function_definition(stmt) &&
                 stmt_any(function->body, is_compute_region, NULL))
            settle_function(program, function);
    }
    list_each (twin, twins.list)
        settle_routine(program, twin);
}
