/* Gathers how pointers and elements flow between the names of a unit. */
#include "transforms/schedules/stencil/kinship.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "support/names.h"

#include <string.h>

typedef struct Name Name;
typedef LIST(Name *) NameList;
struct Name {
    NameList sources; /* whose pointers it may take */
};

typedef struct {
    Name *from, *to;
} Flow;
typedef LIST(Flow) FlowList;

struct Kinship {
    NameMap names;
    FlowList copies, sweeps;
    /* The elements that the innermost loop being visited has read and written so far. */
    ExprList reads, writes;
};

/* The variable or member that a pointer or an element is reached from. */
static const char *root_of(const Expr *expr)
{
    while (expr && (expr->kind == EXPR_CAST || expr->kind == EXPR_INDEX || expr->kind == EXPR_UNARY ||
                    expr->kind == EXPR_BINARY))
        expr = expr->left;
    if (expr && expr->kind == EXPR_MEMBER)
        return expr->member->name;
    return expr && expr->kind == EXPR_NAME ? expr->symbol->name : NULL;
}

static Name *find(const Kinship *kinship, const char *spelling)
{
    return spelling ? names_get(&kinship->names, spelling, strlen(spelling)) : NULL;
}

static Name *intern(Kinship *kinship, const char *spelling)
{
    Name *name = find(kinship, spelling);
    if (!name) {
        name = NEW(Name);
        if (spelling)
            names_put(&kinship->names, spelling, name);
    }
    return name;
}

/* ---- Gathering */

static bool is_cyclic(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_BINARY && (expr->op == OP_REMAINDER || expr->op == OP_BIT_AND);
}

static void note_pointer(Kinship *kinship, const char *receiver, Expr *value)
{
    while (value && value->kind == EXPR_CAST)
        value = value->left;
    if (!value)
        return;
    if (value->kind == EXPR_CONDITIONAL) {
        note_pointer(kinship, receiver, value->left);
        note_pointer(kinship, receiver, value->right);
        return;
    }
    /* Arrays that are carved from one block are not thereby the same. */
    if (value->kind == EXPR_BINARY && !expr_any(value, is_cyclic, NULL))
        return;
    Name *to = intern(kinship, receiver);
    Name *from = intern(kinship, root_of(value));
    list_add_once(&to->sources, from);
    if (value->kind == EXPR_UNARY && value->op == OP_ADDRESS && value->left->type->kind == TYPE_POINTER)
        list_add_once(&from->sources, to);
}

static bool is_element(const Expr *expr)
{
    bool follows = expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
    return follows && type_is_floating(expr->type);
}

static void add_flow(Kinship *kinship, FlowList *flows, const Expr *from, const Expr *to)
{
    Flow flow = {intern(kinship, root_of(from)), intern(kinship, root_of(to))};
    list_each (known, *flows)
        if (known.from == flow.from && known.to == flow.to)
            return;
    list_add(flows, flow);
}

static bool visit_expr(Expr **slot, void *context)
{
    Kinship *kinship = context;
    Expr *expr = *slot;
    Symbol *callee = expr_callee(expr);
    if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && expr->type->kind == TYPE_POINTER)
        note_pointer(kinship, root_of(expr->left), expr->right);
    for (int i = 0; callee && i < callee->parameters.count && i < expr->arguments.count; i++)
        if (callee->parameters.items[i]->type->kind == TYPE_POINTER)
            note_pointer(kinship, callee->parameters.items[i]->name, expr->arguments.items[i]);
    if (expr->kind == EXPR_ASSIGN && is_element(expr->left)) {
        list_add(&kinship->writes, expr->left);
        if (expr->op == OP_NONE && is_element(expr->right))
            add_flow(kinship, &kinship->copies, expr->right, expr->left);
    }
    if (is_element(expr) && !list_has(kinship->writes, expr))
        list_add(&kinship->reads, expr);
    return true;
}

static bool visit_stmt(Stmt **slot, void *context)
{
    Kinship *kinship = context;
    const Symbol *symbol = (*slot)->kind == STMT_DECLARATION ? (*slot)->symbol : NULL;
    if (symbol && symbol->initializer && symbol->type->kind == TYPE_POINTER)
        note_pointer(kinship, symbol->name, symbol->initializer->value);
    else if (symbol && symbol->initializer && type_element(symbol->type)->kind == TYPE_POINTER)
        list_each (entry, symbol->initializer->entries)
            note_pointer(kinship, symbol->name, entry.value->value);
    if (symbol && symbol->kind == SYMBOL_FUNCTION)
        kinship->reads = kinship->writes = (ExprList){0};
    return true;
}

static bool reads_neighbours(const Kinship *kinship, const Expr *read)
{
    list_each (other, kinship->reads)
        if (root_of(other) && root_of(read) && string_equal(root_of(other), root_of(read)) &&
            !expr_equal(other, read))
            return true;
    return false;
}

/* A loop over offsets writes no element, so what it reads counts for the loop around it. */
static void leave_stmt(Stmt **slot, void *context)
{
    Kinship *kinship = context;
    if (!stmt_is_loop(*slot) || kinship->writes.count == 0)
        return;
    list_each (read, kinship->reads)
        if (reads_neighbours(kinship, read))
            list_each (write, kinship->writes)
                add_flow(kinship, &kinship->sweeps, read, write);
    kinship->reads = kinship->writes = (ExprList){0};
}

Kinship *kinship_of(Unit *unit)
{
    Kinship *kinship = NEW(Kinship);
    walk_stmt(
        &unit->root,
        &(Visitor){.stmt = visit_stmt, .expr = visit_expr, .after_stmt = leave_stmt, .context = kinship});
    return kinship;
}

/* ---- Asking */

static NameList ancestors_of(Name *name)
{
    NameList ancestors = {0};
    if (name)
        list_add(&ancestors, name);
    list_each (ancestor, ancestors)
        list_each (source, ancestor->sources)
            list_add_once(&ancestors, source);
    return ancestors;
}

static bool have_common_ancestor(Name *a, Name *b)
{
    NameList of_a = ancestors_of(a);
    NameList of_b = ancestors_of(b);
    list_each (ancestor, of_a)
        if (list_has(of_b, ancestor))
            return true;
    return false;
}

static bool has_flow(const Kinship *kinship, FlowList flows, const Expr *from, const Expr *to)
{
    list_each (flow, flows)
        if (have_common_ancestor(flow.from, find(kinship, root_of(from))) &&
            (!to || have_common_ancestor(flow.to, find(kinship, root_of(to)))))
            return true;
    return false;
}

bool may_trade_places(const Kinship *kinship, const Expr *a, const Expr *b)
{
    return a == b || have_common_ancestor(find(kinship, root_of(a)), find(kinship, root_of(b)));
}

bool is_copied_to(const Kinship *kinship, const Expr *from, const Expr *to)
{
    return has_flow(kinship, kinship->copies, from, to);
}

bool is_swept_into(const Kinship *kinship, const Expr *from, const Expr *to)
{
    return has_flow(kinship, kinship->sweeps, from, to);
}
