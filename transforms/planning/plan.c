/* The pass that plans every compute region and every routine. */
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/passes.h"
#include "transforms/planning/general.h"
#include "transforms/planning/region.h"

typedef struct {
    Unit *unit;
    HostFunction function;
    StmtList *definitions;
    DirectiveList visible;
    Map replacements; /* put in at the end, so that every region is planned against the user's code */
} Planner;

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

static bool plan_construct(Stmt **slot, void *context)
{
    Planner *planner = context;
    Stmt *stmt = *slot;
    if (stmt_is_directive(stmt, DIRECTIVE_DATA))
        list_add(&planner->visible, stmt->directive);
    if (!stmt_is_compute_region(stmt))
        return true;
    ComputeRegion region = {.unit = planner->unit,
                            .function = &planner->function,
                            .construct = stmt,
                            .directive = stmt->directive,
                            .definitions = planner->definitions};
    list_each (directive, planner->visible)
        list_add(&region.visible, directive);
    list_add(&region.visible, stmt->directive);
    map_put(&planner->replacements, stmt, plan_region(&region));
    return false;
}

static void leave_scope(Stmt **slot, void *context)
{
    Planner *planner = context;
    if (stmt_is_directive(*slot, DIRECTIVE_DATA))
        planner->visible.count = list_index(planner->visible, (*slot)->directive);
}

static bool replace_construct(Stmt **slot, void *replacements)
{
    if (!stmt_is_compute_region(*slot))
        return true;
    *slot = map_get(replacements, *slot);
    return false;
}

static bool is_compute_region(Stmt *stmt, void *context)
{
    (void)context;
    return stmt_is_compute_region(stmt);
}

static Map plan_function(Unit *unit, Symbol *function, UnitFacts *facts, StmtList *definitions)
{
    Planner planner = {.unit = unit, .definitions = definitions};
    planner.function =
        (HostFunction){.symbol = function, .liveness = liveness_in(function->body), .facts = facts};
    walk_stmt(&function->body, &(Visitor){.stmt = survey_directive, .context = &planner.function});
    walk_stmt(&function->body,
              &(Visitor){.stmt = plan_construct, .after_stmt = leave_scope, .context = &planner});
    return planner.replacements;
}

void plan_regions(Unit *unit)
{
    if (!unit->has_directives)
        return;
    typedef struct {
        Symbol *function;
        Map replacements;
    } Planned;
    LIST(Planned) planned = {0};
    UnitFacts facts = {.exposures = exposures_in(unit->root)};
    list_each (stmt, unit->root->statements)
        if (stmt_is_function_definition(stmt) && stmt->symbol->offload)
            show_aliased_globals(stmt->symbol, facts.exposures);
    StmtList top_level = {0};
    SymbolSet routines = {0};
    list_each (stmt, unit->root->statements) {
        Symbol *function = stmt->kind == STMT_DECLARATION ? stmt->symbol : NULL;
        if (function && function->kind == SYMBOL_FUNCTION && function->space == SPACE_DEVICE)
            set_add(&routines, function);
        else if (function && stmt_is_function_definition(stmt) &&
                 stmt_any(function->body, is_compute_region, NULL))
            list_add(&planned, (Planned){function, plan_function(unit, function, &facts, &top_level)});
        list_add(&top_level, stmt);
    }
    list_each (done, planned)
        walk_stmt(&done.function->body, &(Visitor){.stmt = replace_construct, .context = &done.replacements});
    list_each (routine, routines.list) {
        show_aliased_locals(routine->body);
        map_routine(unit, routine);
    }
    unit->root->statements = top_level;
}
