/* Whether code writes through a variable or through pointers derived from it. The derived pointers are found
 * without regard to the order of statements, in callees too. */
#include "transforms/analysis/effects.h"

#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"

typedef struct {
    const Symbol *variable;
    SymbolList derived, callees;
    bool is_written;
} Search;

static bool names_derived(Expr *expr, void *context)
{
    const Search *search = context;
    return expr->kind == EXPR_NAME &&
           (expr->symbol == search->variable || list_has(search->derived, expr->symbol));
}

/* Whether the object or pointer may be reached from the variable. Subscripts do not count. */
static bool stems_from(Search *search, Expr *expr)
{
    if (expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER || expr->kind == EXPR_UNARY ||
        expr->kind == EXPR_CAST)
        return stems_from(search, expr->left);
    if (expr->kind == EXPR_BINARY && expr->op != OP_COMMA && expr->type->kind == TYPE_POINTER)
        return stems_from(search, expr->left->type->kind == TYPE_POINTER ? expr->left : expr->right);
    if (expr->kind == EXPR_CALL && search->variable->storage != STORAGE_AUTOMATIC)
        return true;
    return expr_any(expr, names_derived, search);
}

static bool carries(Search *search, Expr *value)
{
    return value && type_holds_pointer(value->type) && stems_from(search, value);
}

static bool initializer_carries(Search *search, const Initializer *initializer)
{
    list_each (entry, initializer->entries)
        if (initializer_carries(search, entry.value))
            return true;
    return carries(search, initializer->value);
}

static bool only_reads_argument(const Symbol *callee, const Expr *argument)
{
    if (!callee || !library_runs_on_device(callee))
        return false;
    return library_is_pure(callee) || string_equal(callee->name, "printf") ||
           (argument->type->kind == TYPE_POINTER && type_is_const(argument->type->base));
}

static void search_call(Search *search, const Expr *call)
{
    Symbol *callee = expr_callee(call);
    bool is_seen = callee && callee->body;
    if (is_seen)
        list_add_once(&search->callees, callee);
    else if (search->variable->linkage != LINKAGE_NONE && !(callee && library_runs_on_device(callee)))
        search->is_written = true;
    list_each (argument, call->arguments) {
        if (!carries(search, argument))
            continue;
        if (is_seen && argument_index < callee->parameters.count)
            list_add_once(&search->derived, callee->parameters.items[argument_index]);
        else if (!only_reads_argument(callee, argument))
            search->is_written = true;
    }
}

static bool search_expr(Expr **slot, void *context)
{
    Search *search = context;
    Expr *expr = *slot;
    Expr *target = expr_modified(expr);
    if (target) {
        Symbol *holder = lvalue_variable(target);
        search->is_written |= holder ? holder == search->variable : stems_from(search, target);
        if (carries(search, expr->right)) {
            if (holder)
                list_add_once(&search->derived, holder);
            else
                search->is_written = true;
        }
    } else if (expr->kind == EXPR_CALL) {
        search_call(search, expr);
    } else if (expr->kind == EXPR_CAST && type_is_integer(expr->type) && expr->type->kind != TYPE_BOOL) {
        search->is_written |= carries(search, expr->left);
    }
    return true;
}

static bool search_stmt(Stmt **slot, void *context)
{
    Search *search = context;
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer &&
        initializer_carries(search, stmt->symbol->initializer))
        list_add_once(&search->derived, stmt->symbol);
    search->is_written |= stmt->kind == STMT_ASM;
    return true;
}

bool stmt_may_write_through(Stmt *stmt, const Symbol *variable)
{
    Search search = {.variable = variable};
    Visitor visitor = {.stmt = search_stmt, .expr = search_expr, .context = &search};
    for (int known = -1; !search.is_written && known != search.derived.count;) {
        known = search.derived.count;
        walk_stmt(&stmt, &visitor);
        list_each (callee, search.callees)
            walk_stmt(&callee->body, &visitor);
    }
    return search.is_written;
}
