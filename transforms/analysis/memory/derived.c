/* Whether code writes through a variable or through pointers derived from it. The derived pointers are found
 * without regard to the order of statements, in callees too. */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"

typedef struct {
    const Symbol *variable;
    SymbolSet derived, callees;
    bool is_written, is_read;
    bool sets_atomics_apart, is_written_atomically;
    bool is_thorough; /* it goes on after a write, and looks for reads */
    Stmt *whole;      /* if set, loads of members that it leaves alone are no reads */
} Search;

static bool names_derived(Expr *expr, void *context)
{
    const Search *search = context;
    return expr->kind == EXPR_NAME &&
           (expr->symbol == search->variable || set_has(search->derived, expr->symbol));
}

/* Whether the object or pointer may be reached from the variable. Subscripts do not count. */
static bool stems_from(Search *search, Expr *expr)
{
    if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER && type_is_integer(expr->left->type))
        return !constant_integer(expr->left, &(int64_t){0});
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

static void search_call(Search *search, const Expr *call)
{
    Symbol *callee = expr_callee(call);
    bool is_seen = callee && callee->body;
    if (is_seen)
        set_add(&search->callees, callee);
    else if (search->variable->linkage != LINKAGE_NONE && !(callee && library_runs_on_device(callee)))
        search->is_written = true;
    list_each (argument, call->arguments) {
        if (!carries(search, argument))
            continue;
        if (is_seen && argument_index < callee->parameters.count)
            set_add(&search->derived, callee->parameters.items[argument_index]);
        else if (call_may_store_through(call, argument))
            search->is_written = true;
        else
            search->is_read = true;
    }
}

static bool is_access(const Expr *expr)
{
    return expr->kind == EXPR_NAME ? type_is_record(expr->type) || type_is_arithmetic(expr->type)
                                   : expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
                                         (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
}

static bool may_change_member(Expr *expr, void *member)
{
    const Expr *object =
        expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? expr->left : expr_modified(expr);
    if (object && object->kind == EXPR_MEMBER && object->member == member)
        return true;
    if (object && expr_modified(expr))
        return type_is_record(object->type);
    return expr->kind == EXPR_CAST && expr->type->kind != TYPE_BOOL &&
           expr->left->type->kind == TYPE_POINTER && type_is_record(expr->left->type->base) &&
           (expr->type->kind != TYPE_POINTER || expr->type->base->tag != expr->left->type->base->tag);
}

/* `g.n` or `g->mesh->n`, where the code changes none of the members that are loaded. */
static bool is_steady_member(Stmt *code, const Expr *expr)
{
    if (expr->kind != EXPR_MEMBER || !type_is_scalar(expr->type))
        return false;
    Changes changes = changes_of(code);
    StmtList bodies = STMTS(code);
    list_each (callee, changes.callees.list)
        list_add(&bodies, callee->body);
    for (; expr->kind != EXPR_NAME; expr = expr_unconverted(expr->left)) {
        if (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE && type_is_record(expr->type))
            continue;
        if (expr->kind != EXPR_MEMBER || expr->left->type->kind == TYPE_UNION ||
            stmt_any_expr(stmt_block(bodies), may_change_member, expr->member))
            return false;
    }
    return !changes.has_unseen_stores;
}

static bool search_expr(Expr **slot, void *context)
{
    Search *search = context;
    Expr *expr = *slot;
    if (search->whole && stems_from(search, expr) && is_steady_member(search->whole, expr))
        return false;
    search->is_read |= search->is_thorough && is_access(expr) && stems_from(search, expr);
    Expr *target = expr_modified(expr);
    if (target) {
        Symbol *holder = lvalue_variable(target);
        search->is_written |= holder ? holder == search->variable : stems_from(search, target);
        if (carries(search, expr->right)) {
            if (holder)
                set_add(&search->derived, holder);
            else
                search->is_written = true;
        }
    } else if (expr->kind == EXPR_CALL) {
        search_call(search, expr);
    } else if (expr_disguises_address(expr)) {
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
        set_add(&search->derived, stmt->symbol);
    search->is_written |= stmt->kind == STMT_ASM;
    if (!search->sets_atomics_apart || search->is_written || !stmt_is_directive(stmt, DIRECTIVE_ATOMIC))
        return true;
    walk_stmt(&stmt->body, &(Visitor){.expr = search_expr, .context = search});
    search->is_written_atomically |= search->is_written;
    search->is_written = false;
    return false;
}

static Search searched(Stmt *stmt, Search search)
{
    Visitor visitor = {.stmt = search_stmt, .expr = search_expr, .context = &search};
    for (int known = -1; (search.is_thorough || !search.is_written) && known != search.derived.list.count;) {
        known = search.derived.list.count;
        walk_stmt(&stmt, &visitor);
        list_each (callee, search.callees.list)
            walk_stmt(&callee->body, &visitor);
    }
    return search;
}

bool stmt_may_write_through(Stmt *stmt, const Symbol *variable)
{
    return searched(stmt, (Search){.variable = variable}).is_written;
}

bool stmt_writes_only_atomically_through(Stmt *stmt, const Symbol *variable)
{
    Search search = searched(stmt, (Search){.variable = variable, .sets_atomics_apart = true});
    return search.is_written_atomically && !search.is_written;
}

bool stmt_may_access_through(Stmt *stmt, const Symbol *variable, Stmt *whole)
{
    Search search = searched(stmt, (Search){.variable = variable, .is_thorough = true, .whole = whole});
    return search.is_read || search.is_written;
}

SymbolList names_derived_from(Stmt *stmt, Symbol *variable)
{
    Search search = searched(stmt, (Search){.variable = variable, .is_thorough = true});
    set_add(&search.derived, variable);
    return search.derived.list;
}
