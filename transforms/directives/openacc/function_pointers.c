/* A function pointer holds the host's address on the device too, so it can be copied and compared like a
 * number. Device code calls through one by choosing among the routines that it may lead to:
 *
 *     law = lossy; law(e);    ->    law = lossy_address; call_law(law, e);
 *
 *     static int call_law(int (*function)(int), int argument)
 *     {
 *         if (function == lossy_address)
 *             return lossy(argument);
 *         return function(argument);        on the device, this stops the program
 *     }
 *
 * So every analysis sees plain calls, and the addresses reach the device as any other global does. */
#include "ast/edit/build.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/function_addresses.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/directives/device_view.h"
#include "transforms/directives/openacc/normalise.h"
#include "transforms/directives/routine.h"

typedef struct {
    Unit *unit;
    SymbolSet reached;      /* the functions that may run on the device */
    SymbolList targets;     /* what device code may call through a pointer */
    SymbolList dispatchers; /* one for each type */
    Map addresses;          /* function -> the variable that holds its address */
    bool knows_targets;
    StmtList added;
} Resolver;

/* ---- Which functions a pointer may lead to */

static bool fits_device(Symbol *function, SymbolSet *seen);

static bool stmt_needs_host(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_ASM ||
           (stmt->kind == STMT_DIRECTIVE && !stmt_is_directive(stmt, DIRECTIVE_ATOMIC)) ||
           stmt_declares_changeable_static(stmt);
}

static bool expr_needs_host(Expr *expr, void *seen)
{
    const Symbol *variable =
        expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE ? expr->symbol : NULL;
    const Symbol *changed = expr_modified(expr) ? lvalue_variable(expr->left) : NULL;
    return expr->type->kind == TYPE_LONG_DOUBLE ||
           (expr_callee(expr) && !fits_device(expr_callee(expr), seen)) ||
           (variable && (variable->storage == STORAGE_THREAD || symbol_is_from_system(variable))) ||
           (changed && changed->storage != STORAGE_AUTOMATIC && !changed->offload);
}

/* A callback of the same type that only the host can run must not draw errors. */
static bool fits_device(Symbol *function, SymbolSet *seen)
{
    if (function->offload || library_runs_on_device(function) || set_has(*seen, function))
        return true;
    set_add(seen, function);
    Stmt *view = device_view(function->body);
    return view && !stmt_any(view, stmt_needs_host, NULL) && !stmt_any_expr(view, expr_needs_host, seen);
}

/* Another file may hand over the address of any routine that both know. */
static bool note_public_routine(Stmt *stmt, void *context)
{
    Resolver *resolver = context;
    Symbol *function = stmt->kind == STMT_DECLARATION ? stmt->symbol : NULL;
    if (function && function->kind == SYMBOL_FUNCTION && function->offload && !routine_level(function) &&
        function->linkage == LINKAGE_EXTERNAL && !function->is_inline_only &&
        !directive_clause(function->offload, CLAUSE_NOHOST) &&
        !directive_clause(function->offload, CLAUSE_BIND))
        list_add_once(&resolver->targets, function);
    return false;
}

static void find_targets(Resolver *resolver)
{
    if (resolver->knows_targets)
        return;
    resolver->knows_targets = true;
    SymbolSet pointed_to = functions_pointed_to(resolver->unit->root);
    list_each (function, pointed_to.list)
        if (fits_device(function, &(SymbolSet){0}))
            list_add(&resolver->targets, function);
    stmt_any(resolver->unit->root, note_public_routine, resolver);
}

/* ---- Addresses and calls */

static Expr *address_of(Resolver *resolver, Symbol *function)
{
    Symbol *address = map_get(&resolver->addresses, function);
    if (!address) {
        address =
            symbol_variable(string_format("%s_address", function->name), type_pointer_to(function->type));
        address->storage = STORAGE_STATIC;
        address->linkage = LINKAGE_INTERNAL;
        list_add(&resolver->added, stmt_define(address, expr_decayed(expr_name(function))));
        map_put(&resolver->addresses, function, address);
    }
    return expr_name(address);
}

static ExprList arguments_from(SymbolList parameters)
{
    ExprList arguments = {0};
    for (int i = 1; i < parameters.count; i++)
        list_add(&arguments, expr_name(parameters.items[i]));
    return arguments;
}

static Stmt *result_of(Expr *call, Location location)
{
    call->location = location;
    return call->type->kind == TYPE_VOID ? stmt_expression(call) : stmt_return(call);
}

static Symbol *new_dispatcher(Resolver *resolver, const Expr *call, Type *type)
{
    SymbolList parameters = {0};
    Symbol *pointer = symbol_parameter("function", type_pointer_to(type));
    list_add(&parameters, pointer);
    list_each (parameter, type->parameters)
        list_add(&parameters, symbol_parameter("argument", parameter));
    Expr *unknown = expr_invoke(expr_name(pointer), type->base, arguments_from(parameters));
    unknown->is_implicit = true;
    Stmt *last_resort = result_of(unknown, call->location), *choice = last_resort;
    find_targets(resolver);
    list_each (target, resolver->targets) {
        if (!type_compatible(target->type, type) ||
            (target->body && target->parameters.count != type->parameters.count))
            continue;
        choice = stmt_if(expr_binary(OP_EQUAL, expr_name(pointer), address_of(resolver, target)),
                         result_of(expr_call(target, arguments_from(parameters)), call->location), choice);
        set_add(&resolver->reached, target);
        unit_report(resolver->unit, call->location, "a call through a pointer of this type may reach '%s'",
                    target->name);
    }
    if (choice == last_resort)
        return NULL;
    Symbol *dispatcher = symbol_function("call_through_pointer", SPACE_HOST, type->base, parameters, choice);
    dispatcher->location = call->location;
    list_add(&resolver->dispatchers, dispatcher);
    list_add(&resolver->added, stmt_define(dispatcher, NULL));
    return dispatcher;
}

/* NULL if the call has no routine to go to, or its arguments cannot be handed on. */
static Symbol *dispatcher_for(Resolver *resolver, const Expr *call)
{
    Type *type = call->left->type->base;
    if (type->is_variadic || type->parameters.count != call->arguments.count)
        return NULL;
    list_each (parameter, type->parameters)
        if (type_is_variably_modified(parameter))
            return NULL;
    list_each (dispatcher, resolver->dispatchers)
        if (dispatcher->parameters.count == call->arguments.count + 1 &&
            type_compatible(dispatcher->parameters.items[0]->type->base, type))
            return dispatcher;
    return new_dispatcher(resolver, call, type);
}

/* f, in `f`, `&f` or `*f` as a pointer. */
static Symbol *function_under(const Expr *pointer)
{
    const Expr *expr = expr_unconverted(pointer);
    while (expr->kind == EXPR_UNARY && (expr->op == OP_DEREFERENCE || expr->op == OP_ADDRESS))
        expr = expr_unconverted(expr->left);
    return expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_FUNCTION ? expr->symbol : NULL;
}

/* (*p)(x) is p(x). */
static Expr *called_pointer(Expr *callee)
{
    const Expr *function = expr_unconverted(callee);
    return function->kind == EXPR_UNARY && function->type->kind == TYPE_FUNCTION
               ? called_pointer(function->left)
               : callee;
}

static Visitor resolving(Resolver *resolver);

static void resolve_call(Resolver *resolver, Expr *call)
{
    Symbol *callee = function_under(call->left);
    Symbol *dispatcher = callee ? NULL : dispatcher_for(resolver, call);
    if (callee)
        set_add(&resolver->reached, callee);
    if (dispatcher)
        list_insert(&call->arguments, 0,
                    expr_convert(called_pointer(call->left), dispatcher->parameters.items[0]->type));
    if ((callee || dispatcher) && !expr_callee(call))
        call->left = expr_decayed(expr_name(callee ? callee : dispatcher));
    Visitor visitor = resolving(resolver);
    for (int i = 0; i < call->arguments.count; i++)
        walk_expr(&call->arguments.items[i], &visitor);
}

static bool resolve_expr(Expr **slot, void *resolver)
{
    Expr *expr = *slot;
    if (expr->kind == EXPR_CALL && expr->left->type->kind == TYPE_POINTER) {
        resolve_call(resolver, expr);
        return false;
    }
    if (expr->type->kind != TYPE_POINTER || !expr->left || expr->left->kind != EXPR_NAME ||
        !function_under(expr))
        return true;
    find_targets(resolver);
    *slot = expr_convert(address_of(resolver, expr->left->symbol), expr->type);
    (*slot)->location = expr->location;
    return false;
}

/* A constant table of functions is no longer known before the program runs. */
static bool resolve_stmt(Stmt **slot, void *unused)
{
    (void)unused;
    Symbol *table = (*slot)->kind == STMT_DECLARATION ? (*slot)->symbol : NULL;
    if (!table || table->kind != SYMBOL_VARIABLE || table->linkage != LINKAGE_NONE ||
        table->storage == STORAGE_AUTOMATIC)
        return true;
    if (!type_is_const(table->type) || !functions_pointed_to(*slot).list.count)
        return false;
    table->storage = STORAGE_AUTOMATIC;
    return true;
}

static Visitor resolving(Resolver *resolver)
{
    return (Visitor){.stmt = resolve_stmt, .expr = resolve_expr, .context = resolver};
}

static bool resolve_device_code(Stmt **slot, void *context)
{
    Resolver *resolver = context;
    Stmt *stmt = *slot;
    if (stmt_is_function_definition(stmt) && stmt->symbol->offload)
        set_add(&resolver->reached, stmt->symbol);
    if (!stmt_is_compute_region(stmt))
        return true;
    Visitor visitor = resolving(resolver);
    walk_stmt(&stmt->body, &visitor);
    return false;
}

void resolve_function_pointers(Unit *unit)
{
    Resolver resolver = {.unit = unit};
    Visitor visitor = resolving(&resolver);
    walk_stmt(&unit->root, &(Visitor){.stmt = resolve_device_code, .context = &resolver});
    list_each (function, resolver.reached.list) {
        walk_stmt(&function->body, &visitor);
        Symbol *bound = routine_bound_function(unit, function);
        if (bound)
            set_add(&resolver.reached, bound);
    }
    list_each (definition, resolver.added)
        list_add(&unit->root->statements, definition);
}
