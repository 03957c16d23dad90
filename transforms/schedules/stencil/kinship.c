/* Gathers how pointers and elements flow between the names of a unit. */
#include "transforms/schedules/stencil/kinship.h"

#include <string.h>

#include "ast/constant.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "support/names.h"

/* A member, a global, one function's variables of one spelling, or a fixed element of one of those. */
typedef struct Name Name;
typedef LIST(Name *) NameList;
struct Name {
    NameList sources; /* whose pointers it may take */
};

typedef struct {
    Name *from, *to;
    int reads; /* of all arrays, in a sweep */
} Flow;
typedef LIST(Flow) FlowList;

struct Kinship {
    NameMap names;
    FlowList copies, sweeps;
    StmtList functions;
    const char *scope; /* the function being visited or asked about */
    /* The elements that the innermost loop being visited has read and written so far. */
    ExprList reads, writes, in_inner_loops;
    LIST(int) reads_before; /* each open loop */
};

/* ---- Names */

static Name *find(const Kinship *kinship, const char *spelling)
{
    return spelling ? names_get(&kinship->names, spelling, strlen(spelling)) : NULL;
}

static Name *intern(Kinship *kinship, const char *spelling)
{
    Name *name = find(kinship, spelling);
    if (!name) {
        name = NEW(Name);
        names_put(&kinship->names, spelling, name);
    }
    return name;
}

static const char *scoped(const char *scope, const Symbol *variable)
{
    return variable->linkage == LINKAGE_NONE ? string_format("%s:%s", scope, variable->name) : variable->name;
}

/* The variable or member that a pointer or an element is reached from. */
static const Expr *root_of(const Expr *expr)
{
    while (expr->kind == EXPR_CAST || expr->kind == EXPR_INDEX || expr->kind == EXPR_UNARY ||
           expr->kind == EXPR_BINARY)
        expr = expr->left;
    return expr;
}

static const char *spelling_of(const Kinship *kinship, const Expr *expr)
{
    const Expr *root = root_of(expr);
    if (root->kind == EXPR_MEMBER && root->member->name)
        return root->member->name;
    return root->kind == EXPR_NAME ? scoped(kinship->scope, root->symbol) : NULL;
}

static Name *name_of(Kinship *kinship, const Expr *expr)
{
    const char *spelling = spelling_of(kinship, expr);
    return spelling ? intern(kinship, spelling) : NEW(Name);
}

static Name *element_of(Kinship *kinship, const char *array, int64_t index)
{
    Name *element = intern(kinship, string_format("%s[%ld]", array, (long)index));
    Name *whole = intern(kinship, array);
    list_add_once(&whole->sources, element);
    return element;
}

/* fields[0] and fields[1] are different pointers; fields[i] may be either. */
static Name *name_of_pointer(Kinship *kinship, const Expr *expr)
{
    int64_t index = 0;
    const char *spelling = spelling_of(kinship, expr);
    if (spelling && expr->kind == EXPR_INDEX && constant_integer(expr->right, &index))
        return element_of(kinship, spelling, index);
    return name_of(kinship, expr);
}

/* ---- Gathering */

static bool is_cyclic(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_BINARY && (expr->op == OP_REMAINDER || expr->op == OP_BIT_AND);
}

static void note_pointer(Kinship *kinship, Name *to, Expr *value)
{
    while (value && value->kind == EXPR_CAST)
        value = value->left;
    if (!value)
        return;
    if (value->kind == EXPR_CONDITIONAL) {
        note_pointer(kinship, to, value->left);
        note_pointer(kinship, to, value->right);
        return;
    }
    /* Arrays that are carved from one block are not thereby the same. */
    if (value->kind == EXPR_BINARY && !expr_any(value, is_cyclic, NULL))
        return;
    Name *from = name_of_pointer(kinship, value);
    list_add_once(&to->sources, from);
    if (value->kind == EXPR_UNARY && value->op == OP_ADDRESS && value->left->type->kind == TYPE_POINTER)
        list_add_once(&from->sources, to);
}

static bool is_element(const Expr *expr)
{
    bool follows = expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
    return follows && type_is_floating(expr->type);
}

static void add_flow(Kinship *kinship, FlowList *flows, const Expr *from, const Expr *to, int reads)
{
    Flow flow = {name_of(kinship, from), name_of(kinship, to), reads};
    list_each (known, *flows)
        if (known.from == flow.from && known.to == flow.to && known.reads == reads)
            return;
    list_add(flows, flow);
}

static bool visit_expr(Expr **slot, void *context)
{
    Kinship *kinship = context;
    Expr *expr = *slot;
    Symbol *callee = expr_callee(expr);
    if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && expr->type->kind == TYPE_POINTER)
        note_pointer(kinship, name_of_pointer(kinship, expr->left), expr->right);
    for (int i = 0; callee && i < callee->parameters.count && i < expr->arguments.count; i++) {
        const Symbol *parameter = callee->parameters.items[i];
        if (parameter->type->kind == TYPE_POINTER)
            note_pointer(kinship, intern(kinship, scoped(callee->name, parameter)), expr->arguments.items[i]);
    }
    if (expr->kind == EXPR_ASSIGN && is_element(expr->left)) {
        list_add(&kinship->writes, expr->left);
        if (expr->op == OP_NONE && is_element(expr->right))
            add_flow(kinship, &kinship->copies, expr->right, expr->left, 1);
    }
    if (is_element(expr) && !list_has(kinship->writes, expr))
        list_add(&kinship->reads, expr);
    return true;
}

static bool visit_stmt(Stmt **slot, void *context)
{
    Kinship *kinship = context;
    const Symbol *symbol = (*slot)->kind == STMT_DECLARATION ? (*slot)->symbol : NULL;
    if (stmt_is_loop(*slot))
        list_add(&kinship->reads_before, kinship->reads.count);
    if (stmt_is_function_definition(*slot)) {
        list_add(&kinship->functions, *slot);
        kinship->scope = (*slot)->symbol->name;
        kinship->reads = kinship->writes = kinship->in_inner_loops = (ExprList){0};
    }
    if (!symbol || !symbol->initializer || type_element(symbol->type)->kind != TYPE_POINTER)
        return true;
    const char *spelling = scoped(kinship->scope, symbol);
    note_pointer(kinship, intern(kinship, spelling), symbol->initializer->value);
    list_each (entry, symbol->initializer->entries)
        note_pointer(kinship, element_of(kinship, spelling, entry.first), entry.value->value);
    return true;
}

static bool reads_neighbours(const Kinship *kinship, const Expr *read)
{
    list_each (other, kinship->reads)
        if (expr_equal(root_of(other), root_of(read)) && !expr_equal(other, read))
            return true;
    return false;
}

/* A loop over offsets writes no element, so what it reads counts for the loop around it. */
static void leave_stmt(Stmt **slot, void *context)
{
    Kinship *kinship = context;
    if (!stmt_is_loop(*slot))
        return;
    int reads = kinship->reads.count - kinship->reads_before.items[--kinship->reads_before.count];
    list_each (read, kinship->reads) {
        if (kinship->writes.count == 0)
            list_add_once(&kinship->in_inner_loops, read);
        else if (list_has(kinship->in_inner_loops, read) || reads_neighbours(kinship, read))
            list_each (write, kinship->writes)
                add_flow(kinship, &kinship->sweeps, read, write, reads);
    }
    if (kinship->writes.count > 0)
        kinship->reads = kinship->writes = kinship->in_inner_loops = (ExprList){0};
}

Kinship *kinship_of(Unit *unit)
{
    Kinship *kinship = NEW(Kinship);
    kinship->scope = "";
    walk_stmt(
        &unit->root,
        &(Visitor){.stmt = visit_stmt, .expr = visit_expr, .after_stmt = leave_stmt, .context = kinship});
    return kinship;
}

/* ---- Asking */

void kinship_move_to(Kinship *kinship, Location location)
{
    list_each (function, kinship->functions)
        if (function->symbol->body->location.file == location.file &&
            function->symbol->body->location.line <= location.line &&
            location.line <= function->symbol->body->end.line)
            kinship->scope = function->symbol->name;
}

/* A kernel's parameter is named after a variable, or after a member: grid->u becomes grid_u. */
static Name *name_of_base(const Kinship *kinship, const Expr *base)
{
    const Expr *root = root_of(base);
    const char *spelling = spelling_of(kinship, base);
    Name *name = find(kinship, spelling);
    if (root->kind != EXPR_NAME || (name && !root->symbol->is_generated))
        return name;
    Name *global = find(kinship, root->symbol->name);
    for (const char *rest = strchr(root->symbol->name, '_'); rest && !global; rest = strchr(rest + 1, '_'))
        global = find(kinship, rest + 1);
    return global ? global : name;
}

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
        if ((!from || have_common_ancestor(flow.from, name_of_base(kinship, from))) &&
            (!to || have_common_ancestor(flow.to, name_of_base(kinship, to))))
            return true;
    return false;
}

bool may_trade_places(const Kinship *kinship, const Expr *a, const Expr *b)
{
    return a == b || have_common_ancestor(name_of_base(kinship, a), name_of_base(kinship, b));
}

bool is_copied_to(const Kinship *kinship, const Expr *from, const Expr *to)
{
    return has_flow(kinship, kinship->copies, from, to);
}

bool is_swept_alike(const Kinship *kinship, const Expr *first, const Expr *second)
{
    list_each (one, kinship->sweeps)
        list_each (other, kinship->sweeps)
            if (one.reads == other.reads && have_common_ancestor(one.from, name_of_base(kinship, first)) &&
                have_common_ancestor(one.to, name_of_base(kinship, second)) &&
                have_common_ancestor(other.from, name_of_base(kinship, second)))
                return true;
    return false;
}

bool is_swept_into(const Kinship *kinship, const Expr *from, const Expr *to)
{
    return has_flow(kinship, kinship->sweeps, from, to);
}
