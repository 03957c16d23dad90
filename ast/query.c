#include "ast/query.h"

#include "ast/constant.h"

#include <string.h>

Expr *expr_unconverted(const Expr *expr)
{
    while (expr && expr->kind == EXPR_CAST && expr->is_implicit)
        expr = expr->left;
    return (Expr *)expr;
}

static Symbol *named(const Expr *expr, SymbolKind kind)
{
    expr = expr_unconverted(expr);
    return expr && expr->kind == EXPR_NAME && expr->symbol->kind == kind ? expr->symbol : NULL;
}

Symbol *expr_variable(const Expr *expr)
{
    return named(expr, SYMBOL_VARIABLE);
}

Symbol *expr_callee(const Expr *call)
{
    return call->kind == EXPR_CALL ? named(call->left, SYMBOL_FUNCTION) : NULL;
}

Intrinsic expr_called_intrinsic(const Expr *call)
{
    return call->kind == EXPR_CALL ? call->left->intrinsic : INTRINSIC_NONE;
}

Expr *expr_modified(const Expr *expr)
{
    bool modifies = expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UNARY && operator_is_step(expr->op));
    return modifies ? expr->left : NULL;
}

bool expr_is_bit_field(const Expr *expr)
{
    return expr->kind == EXPR_MEMBER && expr->member->is_bit_field;
}

const Member *bit_field_of(const Expr *expr)
{
    while (expr_modified(expr) || (expr->kind == EXPR_BINARY && expr->op == OP_COMMA))
        expr = expr->kind == EXPR_BINARY ? expr->right : expr->left;
    return expr_is_bit_field(expr) ? expr->member : NULL;
}

/* Unlike compatibility, this tells one variable extent from another. */
static bool same_shape(const Type *a, const Type *b)
{
    for (; a && b && a != b; a = a->base, b = b->base)
        if (a->kind != b->kind || a->tag != b->tag || a->extent != b->extent ||
            (a->kind == TYPE_ARRAY && a->length != b->length))
            return false;
    return a == b;
}

static bool lists_equal(ExprList a, ExprList b)
{
    if (a.count != b.count)
        return false;
    list_each (item, a)
        if (!expr_equal(item, b.items[item_index]))
            return false;
    return true;
}

static bool leaves_equal(const Expr *a, const Expr *b)
{
    if (a->kind == EXPR_STRING)
        return memcmp(a->text, b->text, (size_t)type_size(a->type)) == 0;
    if (a->kind == EXPR_FOREIGN)
        return string_equal(a->text, b->text) && a->integer == b->integer;
    if (a->kind == EXPR_SIZEOF)
        return same_shape(a->operand_type, b->operand_type);
    if (a->kind == EXPR_SECTION)
        return a->is_in_bytes == b->is_in_bytes;
    return a->symbol == b->symbol && a->member == b->member && a->integer == b->integer &&
           a->floating == b->floating && a->initializer == b->initializer && a->body == b->body;
}

bool expr_equal(const Expr *a, const Expr *b)
{
    if (!a || !b || a == b)
        return a == b;
    return a->kind == b->kind && a->op == b->op && same_shape(a->type, b->type) && leaves_equal(a, b) &&
           expr_equal(a->left, b->left) && expr_equal(a->right, b->right) &&
           expr_equal(a->condition, b->condition) && expr_equal(a->length, b->length) &&
           lists_equal(a->arguments, b->arguments) &&
           lists_equal(a->template_arguments, b->template_arguments);
}

uint64_t expr_hash(const Expr *expr)
{
    if (!expr)
        return 0;
    uint64_t hash = hash_with(expr->kind, expr->op);
    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_NAME || expr->kind == EXPR_MEMBER)
        hash = hash_with(hash, expr->integer ^ (uintptr_t)expr->symbol ^ (uintptr_t)expr->member);
    list_each (argument, expr->arguments)
        hash = hash_with(hash, expr_hash(argument));
    hash = hash_with(hash, expr_hash(expr->condition));
    return hash_with(hash_with(hash, expr_hash(expr->left)), expr_hash(expr->right));
}

Stmt *stmt_unbraced(const Stmt *stmt)
{
    while (stmt && (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE) && stmt->statements.count == 1)
        stmt = stmt->statements.items[0];
    return (Stmt *)stmt;
}

bool stmt_is_directive(const Stmt *stmt, DirectiveKind kind)
{
    return stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == kind;
}

bool stmt_is_compute_region(const Stmt *stmt)
{
    return stmt->kind == STMT_DIRECTIVE && directive_is_compute(stmt->directive->kind);
}

bool stmt_is_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
}

bool stmt_may_repeat(const Stmt *stmt)
{
    int64_t condition = 1;
    return stmt_is_loop(stmt) && !(stmt->value && constant_integer(stmt->value, &condition) && !condition);
}

bool stmt_is_function_definition(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARATION && stmt->is_definition && stmt->symbol->kind == SYMBOL_FUNCTION;
}

bool stmt_declares_changeable_static(const Stmt *stmt)
{
    const Symbol *local = stmt->kind == STMT_DECLARATION ? stmt->symbol : NULL;
    return local && local->kind == SYMBOL_VARIABLE && local->linkage == LINKAGE_NONE &&
           local->storage != STORAGE_AUTOMATIC && !type_is_const(local->type);
}

bool stmt_declares_cleanup(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARATION && has_attribute(stmt->symbol->attributes, "cleanup");
}

bool symbol_is_from_system(const Symbol *symbol)
{
    return symbol->is_builtin || (symbol->location.file && symbol->location.file->is_system);
}

bool symbol_is_from_openacc(const Symbol *symbol)
{
    return string_starts_with(symbol->name, "acc_") && symbol->location.file &&
           string_ends_with(symbol->location.file->name, "openacc.h");
}

bool has_attribute(AttributeList attributes, const char *name)
{
    list_each (attribute, attributes)
        if (string_equal(attribute.name, name))
            return true;
    return false;
}
