#include "transforms/offload/host_flow.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/offload/data/actions.h"

typedef struct {
    const Program *program;
    Map regions; /* construct -> ComputeRegion */

    Map callers;          /* Symbol -> the SymbolList of the functions that call it */
    SymbolSet offloading; /* the functions that hold a directive, or lead to one */
    Symbol *function;
    HostFlow *around;
} Finder;

/* ---- Which functions matter */

static bool note_directive(Stmt **slot, void *context)
{
    Finder *finder = context;
    if (stmt_is_function_definition(*slot)) {
        finder->function = (*slot)->symbol;
        return finder->function->space == SPACE_HOST;
    }
    if (finder->function && (*slot)->kind == STMT_DIRECTIVE && !stmt_is_directive(*slot, DIRECTIVE_ATOMIC))
        set_add(&finder->offloading, finder->function);
    return !stmt_is_compute_region(*slot);
}

static bool note_call(Expr **slot, void *context)
{
    Finder *finder = context;
    const Symbol *callee = expr_callee(*slot);
    if (!callee || !callee->body || !finder->function)
        return true;
    if (!map_get(&finder->callers, callee))
        map_put(&finder->callers, callee, NEW(SymbolList));
    list_add((SymbolList *)map_get(&finder->callers, callee), finder->function);
    return true;
}

static void find_offloading_functions(Finder *finder)
{
    Stmt *root = finder->program->unit->root;
    walk_stmt(&root, &(Visitor){.stmt = note_directive, .expr = note_call, .context = finder});
    list_each (function, finder->offloading.list) {
        const SymbolList *callers = map_get(&finder->callers, function);
        if (callers)
            set_add_all(&finder->offloading, *callers);
    }
}

/* ---- Their flow */

static Visitor visitor_of(Finder *finder);

/* Adds the node with what `code` leads to, unless it is mere control flow around nothing. */
static void add_around(Finder *finder, HostFlow node, Stmt *code, bool is_whole)
{
    HostFlow *outer = finder->around;
    finder->around = &node;
    Visitor visitor = visitor_of(finder);
    if (is_whole)
        walk_stmt(&code, &visitor);
    else
        walk_parts(code, &visitor);
    finder->around = outer;
    if (node.inner.count || (node.kind != FLOW_LOOP && node.kind != FLOW_BRANCH))
        list_add(&outer->inner, (HostFlow *)arena_copy(&node, sizeof node));
}

static bool visit_stmt(Stmt **slot, void *context)
{
    Finder *finder = context;
    Stmt *stmt = *slot;
    const ComputeRegion *region = map_get(&finder->regions, stmt);
    if (region) {
        add_around(finder, (HostFlow){FLOW_REGION, stmt, .region = region}, region->device_version, true);
    } else if (stmt->kind == STMT_DIRECTIVE && !stmt_is_directive(stmt, DIRECTIVE_ATOMIC)) {
        add_around(finder, (HostFlow){FLOW_DATA, stmt, .actions = data_actions_of(stmt->directive)},
                   stmt->body, true);
    } else if (stmt->kind == STMT_IF) {
        Visitor visitor = visitor_of(finder);
        walk_expr(&stmt->value, &visitor);
        add_around(finder, (HostFlow){.kind = FLOW_BRANCH, .stmt = stmt}, stmt->body, true);
        add_around(finder, (HostFlow){.kind = FLOW_BRANCH, .stmt = stmt, .is_else = true}, stmt->otherwise,
                   true);
    } else if (stmt_is_loop(stmt) || stmt->kind == STMT_SWITCH) {
        add_around(finder, (HostFlow){.kind = stmt_is_loop(stmt) ? FLOW_LOOP : FLOW_BRANCH, .stmt = stmt},
                   stmt, false);
    } else {
        return true;
    }
    return false;
}

static void leave_expr(Expr **slot, void *context)
{
    Finder *finder = context;
    const Symbol *callee = expr_callee(*slot);
    const Kernel *kernel = program_launched_kernel(finder->program, *slot);
    if (kernel)
        add_around(finder, (HostFlow){FLOW_LAUNCH, .kernel = kernel, .call = *slot}, NULL, true);
    else if (callee && set_has(finder->offloading, callee))
        add_around(finder, (HostFlow){FLOW_CALL, .function = callee, .call = *slot}, NULL, true);
}

static Visitor visitor_of(Finder *finder)
{
    return (Visitor){.stmt = visit_stmt, .after_expr = leave_expr, .context = finder};
}

HostFlowList find_host_flows(const Program *program)
{
    HostFlow top = {0};
    Finder finder = {.program = program, .around = &top};
    list_each (region, program->regions)
        map_put(&finder.regions, region->construct, region);
    find_offloading_functions(&finder);
    list_each (stmt, program->unit->root->statements)
        if (stmt_is_function_definition(stmt) && set_has(finder.offloading, stmt->symbol))
            add_around(&finder, (HostFlow){FLOW_FUNCTION, .function = stmt->symbol}, stmt->symbol->body,
                       true);
    return top.inner;
}
