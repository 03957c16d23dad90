/* Collects the effects of a piece of code, looking into the functions that it calls. */
#include "transforms/analysis/memory/effects.h"

#include "ast/library.h"
#include "ast/query.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"

enum { USE_READ = 1, USE_WRITE = 2, USE_ADDRESS = 4 };

typedef struct {
    Effects effects;
    Map is_local;
    SymbolSet read, written, escaping, callees, labels, targets;
    SymbolSet lasting; /* declared by the code, and still in scope after it */
    bool loses_track;  /* of what some pointer leads to, which may be other pointers */
    bool stores_bytes; /* or anything else that could be part of a pointer */
    Map privatised;    /* variable -> the outermost loop around the current statement that has its own */
    int loop_depth, switch_depth, call_depth;
} Scan;

static void scan_expr(Scan *scan, Expr *expr);
static void scan_stmt(Scan *scan, Stmt *stmt);

static bool is_unary(const Expr *expr, Operator op)
{
    return expr->kind == EXPR_UNARY && expr->op == op;
}

static bool is_outside(const Scan *scan, const Symbol *variable)
{
    return variable->kind == SYMBOL_VARIABLE && !map_get(&scan->is_local, variable) &&
           !map_get(&scan->privatised, variable);
}

static bool is_changeable_device_global(const Symbol *variable)
{
    return variable->storage != STORAGE_AUTOMATIC && (variable->offload || variable->space != SPACE_HOST) &&
           !type_is_const(variable->type);
}

static void use_variable(Scan *scan, Symbol *variable, unsigned use)
{
    if ((use & USE_ADDRESS) && set_has(scan->lasting, variable))
        set_add(&scan->escaping, variable);
    if (!is_outside(scan, variable))
        return;
    /* A kernel reaches a routine's global through a pointer. */
    if (scan->call_depth > 0 && is_changeable_device_global(variable)) {
        scan->effects.reads_memory |= (use & USE_READ) != 0;
        scan->effects.writes_memory |= (use & USE_WRITE) != 0;
    }
    if (use & (USE_READ | USE_ADDRESS))
        set_add(&scan->read, variable);
    if (use & USE_WRITE)
        set_add(&scan->written, variable);
    if (use & USE_ADDRESS)
        set_add(&scan->escaping, variable);
}

static void use_extents(Scan *scan, const Type *type)
{
    for (; type && (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER); type = type->base)
        if (type->extent)
            use_variable(scan, type->extent, USE_READ);
}

static void use_object(Scan *scan, Expr *lvalue, unsigned use)
{
    if (lvalue->kind == EXPR_INDEX)
        scan_expr(scan, lvalue->right);
    Expr *container = lvalue_container(lvalue);
    if (container) {
        use_object(scan, container, use);
    } else if (lvalue->kind == EXPR_NAME) {
        use_extents(scan, lvalue->type);
        use_variable(scan, lvalue->symbol, use);
    } else if (expr_is_indirection(lvalue)) {
        scan_expr(scan, lvalue->left);
        scan->effects.reads_memory |= (use & USE_READ) != 0;
        scan->effects.writes_memory |= (use & USE_WRITE) != 0;
    } else {
        scan->effects.has_unknown_effects |= lvalue->kind == EXPR_FOREIGN && (use & USE_WRITE);
        scan_expr(scan, lvalue);
    }
}

static bool is_in_array(const Expr *lvalue)
{
    for (; lvalue; lvalue = lvalue_container(lvalue))
        if (expr_is_indirection(lvalue))
            return true;
    return false;
}

static bool holds_pointer_or_shares_with_one(const Expr *lvalue)
{
    for (const Expr *part = lvalue; part; part = lvalue_container(part))
        if ((part == lvalue || part->type->kind == TYPE_UNION) && type_holds_pointer(part->type))
            return true;
    return false;
}

static void note_store(Scan *scan, Expr *lvalue)
{
    Symbol *variable = lvalue_variable(lvalue);
    if (variable && !is_outside(scan, variable))
        return;
    scan->stores_bytes |= !variable && type_may_alias_pointer(lvalue->type);
    if (holds_pointer_or_shares_with_one(lvalue)) {
        scan->effects.keeps_addresses |= !variable || lvalue->kind != EXPR_NAME ||
                                         variable->storage != STORAGE_AUTOMATIC ||
                                         type_is_record(lvalue->type);
        scan->effects.writes_pointers |= is_in_array(lvalue);
    }
}

static void access_object(Scan *scan, Expr *lvalue, unsigned use)
{
    Effects *effects = &scan->effects;
    effects->has_unknown_effects |= (lvalue->type->qualifiers & QUALIFIER_VOLATILE) != 0;
    effects->has_atomics |= (lvalue->type->qualifiers & QUALIFIER_ATOMIC) != 0;
    if (use & USE_WRITE)
        note_store(scan, lvalue);
    effects->finds_pointers |= (use & USE_READ) && type_holds_pointer(lvalue->type) &&
                               (lvalue->kind != EXPR_NAME || type_is_record(lvalue->type) ||
                                (scan->call_depth > 0 && is_outside(scan, lvalue->symbol)));
    if (lvalue->kind != EXPR_NAME && lvalue_is_in_union(lvalue) && holds_pointer_or_shares_with_one(lvalue))
        scan->loses_track = effects->keeps_addresses = true;
    scan->loses_track |= lvalue->kind != EXPR_NAME && lvalue->type->kind == TYPE_POINTER &&
                         lvalue->type->base->kind == TYPE_VOID;
    use_object(scan, lvalue, use);
}

bool expr_disguises_address(const Expr *expr)
{
    if (expr->kind != EXPR_CAST || expr->left->type->kind != TYPE_POINTER)
        return false;
    if (expr->type->kind != TYPE_POINTER)
        return expr->type->kind != TYPE_BOOL && expr->type->kind != TYPE_VOID;
    return type_holds_pointer(expr->left->type->base) && !type_holds_pointer(expr->type->base);
}

static bool expr_is_null_pointer(const Expr *expr)
{
    while (expr->kind == EXPR_CAST)
        expr = expr->left;
    return expr->kind == EXPR_INTEGER && expr->integer == 0;
}

static void note_address_arithmetic(Scan *scan, const Expr *expr)
{
    if (expr_disguises_address(expr))
        scan->loses_track = scan->effects.keeps_addresses = true;
    if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER && type_is_integer(expr->left->type))
        scan->loses_track |= !expr_is_null_pointer(expr);
    if (expr->kind == EXPR_BINARY && (operator_is_comparison(expr->op) || expr->op == OP_SUBTRACT) &&
        expr->right->type->kind == TYPE_POINTER)
        scan->effects.observes_addresses |=
            !expr_is_null_pointer(expr->left) && !expr_is_null_pointer(expr->right);
}

static void scan_initializer(Scan *scan, const Initializer *initializer)
{
    if (!initializer)
        return;
    scan_expr(scan, initializer->value);
    list_each (entry, initializer->entries)
        scan_initializer(scan, entry.value);
}

static void scan_function(Scan *scan, Symbol *function)
{
    if (set_has(scan->callees, function))
        return;
    set_add(&scan->callees, function);
    list_each (parameter, function->parameters)
        map_put(&scan->is_local, parameter, parameter);
    Map privatised = scan->privatised;
    scan->privatised = (Map){0};
    scan->call_depth++;
    scan_stmt(scan, function->body);
    scan->call_depth--;
    scan->privatised = privatised;
}

/* Library functions that do nothing but read and write through their arguments. */
static bool only_uses_arguments(const Symbol *function)
{
    static const char *const names[] = {"memcpy", "memmove", "memset", "sincos", "sincosf", "frexp",
                                        "frexpf", "modf",    "modff",  "remquo", "remquof"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (library_function_is(function, names[i]))
            return true;
    return false;
}

static bool may_point_to_pointers(const Expr *argument)
{
    const Type *type = expr_unconverted(argument)->type;
    return (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) &&
           (type->base->kind == TYPE_VOID || type_holds_pointer(type->base));
}

static void scan_call(Scan *scan, Expr *call)
{
    list_each (argument, call->arguments)
        scan_expr(scan, argument);
    Symbol *callee = expr_callee(call);
    if (callee && library_is_pure(callee))
        return;
    if (callee && callee->body) {
        scan_function(scan, callee);
        return;
    }
    if (intrinsic_is_query(expr_called_intrinsic(call)))
        return;
    scan_expr(scan, call->left);
    Effects *effects = &scan->effects;
    effects->reads_memory = effects->writes_memory = true;
    effects->finds_pointers |= !library_runs_on_device(callee);
    effects->has_unknown_effects |= !callee || !only_uses_arguments(callee);
    list_each (argument, call->arguments) {
        bool is_stored_through =
            argument->type->kind == TYPE_POINTER && call_may_store_through(call, argument);
        effects->writes_pointers |= is_stored_through && may_point_to_pointers(argument);
        scan->stores_bytes |= is_stored_through;
        effects->observes_addresses |= argument->type->kind == TYPE_POINTER;
        effects->keeps_addresses |=
            callee && !library_runs_on_device(callee) && type_holds_pointer(argument->type);
    }
}

static void scan_expr(Scan *scan, Expr *expr)
{
    if (!expr)
        return;
    arena_read_ahead(expr);
    Expr *modified = expr_modified(expr);
    if (modified) {
        scan_expr(scan, expr->right);
        bool is_plain = expr->kind == EXPR_ASSIGN && expr->op == OP_NONE;
        access_object(scan, modified, is_plain ? USE_WRITE : USE_READ | USE_WRITE);
    } else if (is_unary(expr, OP_ADDRESS) || expr_decayed_array(expr)) {
        use_object(scan, expr->left, USE_ADDRESS);
    } else if (expr->kind == EXPR_NAME || expr_is_indirection(expr) || lvalue_container(expr)) {
        access_object(scan, expr, USE_READ);
    } else if (expr->kind == EXPR_CALL) {
        scan_call(scan, expr);
    } else if (expr->kind == EXPR_LAMBDA) {
        scan_function(scan, expr->symbol);
    } else if (expr->kind == EXPR_SIZEOF) {
        use_extents(scan, expr->operand_type);
        if (type_has_variable_size(expr->operand_type) && expr->left)
            use_object(scan, expr->left, 0);
    } else {
        scan->effects.has_unknown_effects |= expr->kind == EXPR_VA_ARG;
        note_address_arithmetic(scan, expr);
        use_extents(scan, expr->type);
        scan_expr(scan, expr->condition);
        scan_expr(scan, expr->left);
        scan_expr(scan, expr->right);
        scan_expr(scan, expr->length);
        scan_initializer(scan, expr->initializer);
        scan_stmt(scan, expr->body);
    }
}

static void scan_declaration(Scan *scan, const Stmt *stmt)
{
    Symbol *symbol = stmt->symbol;
    use_extents(scan, symbol->type);
    if (stmt_declares_cleanup(stmt))
        scan->effects.reads_memory = scan->effects.writes_memory = scan->effects.has_unknown_effects = true;
    if (symbol->kind != SYMBOL_VARIABLE || symbol->linkage != LINKAGE_NONE ||
        symbol->storage == STORAGE_STATIC || symbol->storage == STORAGE_THREAD)
        return;
    map_put(&scan->is_local, symbol, symbol);
    scan_initializer(scan, symbol->initializer);
}

static void scan_loop(Scan *scan, Stmt *loop)
{
    SymbolList privates = loop_private_variables(loop);
    list_each (variable, privates)
        if (!map_get(&scan->privatised, variable))
            map_put(&scan->privatised, variable, loop);
    scan_stmt(scan, loop->init);
    scan_expr(scan, loop->value);
    scan->loop_depth++;
    scan_stmt(scan, loop->body);
    scan->loop_depth--;
    scan_expr(scan, loop->step);
    list_each (variable, privates)
        if (map_get(&scan->privatised, variable) == loop)
            map_put(&scan->privatised, variable, NULL);
}

static void scan_directive(Scan *scan, const Stmt *stmt)
{
    DirectiveKind kind = stmt->directive->kind;
    Effects *effects = &scan->effects;
    if (kind == DIRECTIVE_ATOMIC) {
        effects->has_atomics = true;
    } else if (kind != DIRECTIVE_CACHE) {
        list_each (clause, stmt->directive->clauses)
            if (clause->kind != CLAUSE_PRIVATE)
                list_each (argument, clause->arguments)
                    scan_expr(scan, argument);
        if (kind != DIRECTIVE_LOOP && kind != DIRECTIVE_ROUTINE && !directive_is_compute(kind))
            effects->reads_memory = effects->writes_memory = effects->has_unknown_effects = true;
    }
    scan_stmt(scan, stmt->body);
}

static void scan_assembly(Scan *scan, const Assembly *assembly)
{
    Effects *effects = &scan->effects;
    effects->reads_memory = effects->writes_memory = effects->has_unknown_effects = true;
    list_each (output, assembly->outputs)
        access_object(scan, output.value, USE_READ | USE_WRITE);
    list_each (input, assembly->inputs)
        scan_expr(scan, input.value);
    effects->jumps |= assembly->labels.count > 0 && scan->call_depth == 0;
}

static void scan_jump(Scan *scan, const Stmt *stmt)
{
    if (scan->call_depth > 0)
        return;
    Effects *effects = &scan->effects;
    effects->breaks |= stmt->kind == STMT_BREAK && scan->loop_depth + scan->switch_depth == 0;
    effects->continues |= stmt->kind == STMT_CONTINUE && scan->loop_depth == 0;
    effects->returns |= stmt->kind == STMT_RETURN;
    effects->jumps |= stmt->kind == STMT_CASE && scan->switch_depth == 0;
    effects->jumps |= stmt->kind == STMT_GOTO && stmt->value;
    if (stmt->kind == STMT_GOTO && !stmt->value)
        set_add(&scan->targets, stmt->symbol);
    if (stmt->kind == STMT_LABEL)
        set_add(&scan->labels, stmt->symbol);
}

static void scan_stmt(Scan *scan, Stmt *stmt)
{
    if (!stmt)
        return;
    if (stmt_is_loop(stmt)) {
        scan_loop(scan, stmt);
    } else if (stmt->kind == STMT_DECLARATION) {
        scan_declaration(scan, stmt);
    } else if (stmt->kind == STMT_DIRECTIVE) {
        scan_directive(scan, stmt);
    } else if (stmt->kind == STMT_ASM) {
        scan_assembly(scan, stmt->assembly);
    } else {
        scan_jump(scan, stmt);
        scan_expr(scan, stmt->value);
        scan->switch_depth += stmt->kind == STMT_SWITCH;
        scan_stmt(scan, stmt->body);
        scan->switch_depth -= stmt->kind == STMT_SWITCH;
        scan_stmt(scan, stmt->otherwise);
        list_each (child, stmt->statements)
            scan_stmt(scan, child);
    }
}

static Effects finish(Scan *scan)
{
    list_each (target, scan->targets.list)
        scan->effects.jumps |= !set_has(scan->labels, target);
    list_each (label, scan->labels.list)
        scan->effects.jumps |= !set_has(scan->targets, label);
    scan->effects.read = scan->read.list;
    scan->effects.written = scan->written.list;
    scan->effects.escaping = scan->escaping.list;
    scan->effects.writes_pointers |= scan->loses_track && scan->stores_bytes;
    scan->effects.keeps_addresses |= scan->effects.writes_pointers;
    scan->effects.finds_pointers |= scan->loses_track;
    scan->effects.observes_addresses |= scan->effects.keeps_addresses;
    return scan->effects;
}

static void note_lasting(Scan *scan, const Stmt *stmt)
{
    if (stmt && stmt->kind == STMT_DECLARATION)
        set_add(&scan->lasting, stmt->symbol);
    if (stmt && stmt->kind == STMT_SEQUENCE)
        list_each (part, stmt->statements)
            note_lasting(scan, part);
}

Effects effects_of_stmt(Stmt *stmt)
{
    Scan scan = {0};
    note_lasting(&scan, stmt);
    scan_stmt(&scan, stmt);
    return finish(&scan);
}

Effects effects_of_expr(Expr *expr)
{
    Scan scan = {0};
    scan_expr(&scan, expr);
    return finish(&scan);
}

bool expr_is_pure(Expr *expr)
{
    Effects effects = effects_of_expr(expr);
    return effects.written.count == 0 && !effects.writes_memory && !effects.has_unknown_effects &&
           !effects.has_atomics && !effects.breaks && !effects.continues && !effects.returns &&
           !effects.jumps;
}
