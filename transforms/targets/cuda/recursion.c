/* Finds the routines that call themselves, however indirectly. ptxas cannot size their stack, so each asks
 * for a deep one and checks it on entry. A cycle through other files is for the runtime to find: it is told
 * where this file's routines lead.
 *
 *     long walk(int depth) { ... }      ->      long walk(int depth) { acc2cuda::check_stack("walk"); ... }
 */
#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/passes.h"
#include "transforms/targets/cuda/teams/team.h"

typedef SET(SymbolList) Routines;

/* For Tarjan's search for strongly connected components. */
typedef struct {
    Symbol *routine;
    Routines callees;
    Routines leads_to; /* those without a body here */
    int number, lowest;
    bool is_open, is_recursive;
} Node;

typedef struct {
    Map nodes;
    LIST(Node *) open;
    int count;
} Search;

static bool note_callee(Expr **slot, void *context)
{
    Node *caller = context;
    Symbol *callee = expr_callee(*slot);
    if (callee && callee->space == SPACE_DEVICE)
        set_add(&caller->callees, callee);
    return true;
}

static void close_component(Search *search, Node *first)
{
    for (Node *node = NULL; node != first;) {
        node = search->open.items[--search->open.count];
        node->is_open = false;
        if (node != first)
            node->leads_to = first->leads_to;
    }
}

static Node *visit(Search *search, Symbol *routine)
{
    Node *node = map_get(&search->nodes, routine);
    if (node)
        return node;
    node = NEW(Node);
    *node = (Node){.routine = routine, .number = search->count, .lowest = search->count, .is_open = true};
    search->count++;
    map_put(&search->nodes, routine, node);
    list_add(&search->open, node);
    walk_stmt(&routine->body, &(Visitor){.expr = note_callee, .context = node});
    list_each (callee, node->callees.list) {
        const Node *next = visit(search, callee);
        if (!callee->body)
            set_add(&node->leads_to, callee);
        set_add_all(&node->leads_to, next->leads_to.list);
        node->is_recursive |= next->is_open;
        if (next->is_open && next->lowest < node->lowest)
            node->lowest = next->lowest;
    }
    if (node->lowest == node->number)
        close_component(search, node);
    return node;
}

static const char *name_in_source(const Symbol *routine)
{
    return routine->twin ? routine->twin->name : routine->name;
}

static void guard(Unit *unit, Symbol *routine)
{
    unit_include(unit, "acc2cuda/stack.cuh");
    unit_report(unit, routine->location, "'%s' is recursive, so the device's threads get deep stacks",
                name_in_source(routine));
    place_storage_of_recursion(unit, routine);
    prepend_statements(&routine->body, STMTS(stmt_foreign_call("acc2cuda::check_stack",
                                                               EXPRS(expr_string(name_in_source(routine))))));
}

static Stmt *note_of_calls(Unit *unit, const Node *node)
{
    const char *caller = name_in_source(node->routine);
    ExprList names = EXPRS(expr_string(caller));
    list_each (callee, node->leads_to.list)
        list_add(&names, expr_string(name_in_source(callee)));
    unit_include(unit, "acc2cuda/calls.cuh");
    Symbol *done = symbol_variable(string_format("%s_calls", caller), type_basic(TYPE_INT));
    done->storage = STORAGE_STATIC;
    done->linkage = LINKAGE_INTERNAL;
    return stmt_define(done, expr_foreign_call("acc2cuda::note_calls", done->type, names));
}

typedef struct {
    Unit *unit;
    Search search;
    StmtList notes;
} Pass;

static bool look_at_routine(Stmt **slot, void *context)
{
    Pass *pass = context;
    if (!stmt_is_function_definition(*slot))
        return true;
    Symbol *routine = (*slot)->symbol;
    if (routine->space != SPACE_DEVICE)
        return false;
    const Node *node = visit(&pass->search, routine);
    if (node->is_recursive)
        guard(pass->unit, routine);
    if (routine->linkage == LINKAGE_EXTERNAL && node->leads_to.list.count)
        list_add(&pass->notes, note_of_calls(pass->unit, node));
    return false;
}

void guard_recursion(Unit *unit)
{
    Pass pass = {.unit = unit};
    walk_stmt(&unit->root, &(Visitor){.stmt = look_at_routine, .context = &pass});
    list_each (note, pass.notes)
        list_add(&unit->root->statements, note);
}
