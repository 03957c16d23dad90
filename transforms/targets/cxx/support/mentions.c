/* What printing a piece of the tree would name: the symbols to declare first and to keep visible. */
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

static void mention_symbol(Symbol *symbol, const Mentions *mentions)
{
    if (mentions->symbol)
        mentions->symbol(symbol, mentions->context);
}

static void mention_foreign(const char *text, const Mentions *mentions)
{
    if (mentions->foreign)
        mentions->foreign(text, mentions->context);
}

/* For a type that is not printed itself. */
static void mention_members(const Type *type, const Mentions *mentions)
{
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    if (type_is_record(type) && mentions->tag)
        mentions->tag(type->tag, true, mentions->context);
}

static bool visit_expr(Expr **slot, void *mentions)
{
    mention_expr_alone(*slot, mentions);
    return (*slot)->kind != EXPR_SIZEOF || type_has_variable_size((*slot)->operand_type);
}

static void mention_exprs(ExprList exprs, const Mentions *mentions)
{
    list_each (expr, exprs)
        walk_expr(&expr, &(Visitor){.expr = visit_expr, .context = (void *)mentions});
}

static void mention_attributes(AttributeList attributes, const Mentions *mentions)
{
    list_each (attribute, attributes)
        mention_exprs(attribute.arguments, mentions);
}

void mention_type(const Type *type, bool needs_size, const Mentions *mentions)
{
    if (needs_size)
        mention_members(type, mentions);
    if (type->typedef_name) {
        mention_symbol(type->typedef_name, mentions);
        return;
    }
    if (type->extent)
        mention_symbol(type->extent, mentions);
    if (type->tag && mentions->tag)
        mentions->tag(type->tag, false, mentions->context);
    if (type->kind == TYPE_FOREIGN) {
        mention_foreign(type->name, mentions);
        mention_exprs(type->template_arguments, mentions);
    }
    if (type->base)
        mention_type(type->base, type->kind == TYPE_ARRAY, mentions);
    list_each (parameter, type->parameters)
        mention_type(parameter, false, mentions);
}

static void mention_pointee(const Expr *operand, const Mentions *mentions)
{
    if (operand && operand->type->kind == TYPE_POINTER)
        mention_members(operand->type->base, mentions);
}

static void mention_signature(const Symbol *function, const Mentions *mentions)
{
    mention_type(function->type->base, true, mentions);
    list_each (parameter, function->parameters)
        mention_type(parameter->type, true, mentions);
}

void mention_expr_alone(const Expr *expr, const Mentions *mentions)
{
    mention_members(expr->type, mentions);
    if (expr->op == OP_ADD || expr->op == OP_SUBTRACT || operator_is_step(expr->op)) {
        mention_pointee(expr->left, mentions);
        mention_pointee(expr->right, mentions);
    }
    if (expr->kind == EXPR_CALL && expr->left->type->kind == TYPE_FOREIGN)
        list_each (argument, expr->arguments)
            mention_pointee(argument, mentions);

    if (expr->kind == EXPR_NAME)
        mention_symbol(expr->symbol, mentions);
    else if (expr->kind == EXPR_FOREIGN && !expr->left)
        mention_foreign(expr->text, mentions);
    else if (expr->kind == EXPR_SIZEOF)
        mention_type(expr->operand_type, true, mentions);
    else if (expr->kind == EXPR_LAMBDA)
        mention_signature(expr->symbol, mentions);
    else if ((expr->kind == EXPR_CAST && !expr->is_implicit) || expr->kind == EXPR_COMPOUND_LITERAL ||
             expr->kind == EXPR_VA_ARG || expr->kind == EXPR_TYPE)
        mention_type(expr->type, false, mentions);
}

void mention_stmt_alone(const Stmt *stmt, const Mentions *mentions)
{
    if (stmt->kind == STMT_TAG && stmt->is_definition) {
        list_each (member, stmt->tag->members)
            mention_type(member->type, true, mentions);
    } else if (stmt->kind == STMT_DECLARATION) {
        const Symbol *symbol = stmt->symbol;
        mention_type(symbol->type, stmt->is_definition && symbol->kind == SYMBOL_VARIABLE, mentions);
        mention_attributes(symbol->attributes, mentions);
        list_each (parameter, symbol->template_parameters)
            if (parameter->kind != SYMBOL_TYPEDEF)
                mention_type(parameter->type, false, mentions);
        if (stmt_is_function_definition(stmt))
            mention_signature(symbol, mentions);
        else
            list_each (parameter, symbol->parameters)
                mention_type(parameter->type, false, mentions);
    }
}

static bool visit_stmt(Stmt **slot, void *mentions)
{
    mention_stmt_alone(*slot, mentions);
    return true;
}

void mention_stmt(Stmt *stmt, const Mentions *mentions)
{
    walk_stmt(&stmt, &(Visitor){.stmt = visit_stmt, .expr = visit_expr, .context = (void *)mentions});
}
