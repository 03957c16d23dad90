#include "ast/edit/rewrite.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"

typedef struct {
    const Expr *pattern, *replacement;
} Replacement;

static bool replace_if_equal(Expr **slot, void *context)
{
    const Replacement *replacement = context;
    if (!expr_equal(*slot, replacement->pattern))
        return true;
    Location location = (*slot)->location;
    *slot = expr_copy(replacement->replacement);
    (*slot)->location = location;
    return false;
}

void replace_expr(Stmt *stmt, const Expr *pattern, const Expr *replacement)
{
    walk_stmt(&stmt, &(Visitor){.expr = replace_if_equal, .context = &(Replacement){pattern, replacement}});
}

/* By symbol, since a use may have an earlier, less complete type than the variable now has. */
static bool replace_if_named(Expr **slot, void *context)
{
    const Replacement *replacement = context;
    const Expr *name = *slot;
    const Expr *pattern = replacement->pattern;
    if (pattern->kind == EXPR_CAST) {
        if (name->kind != EXPR_CAST || name->type->kind != TYPE_POINTER || !name->is_implicit)
            return true;
        name = name->left;
        pattern = pattern->left;
    }
    if (name->kind != EXPR_NAME || name->symbol != pattern->symbol)
        return true;
    *slot = expr_copy(replacement->replacement);
    (*slot)->location = name->location;
    return false;
}

/* `name` is a variable, or an array that has decayed. */
static void replace_name(Stmt *stmt, const Expr *name, const Expr *replacement)
{
    walk_stmt(&stmt, &(Visitor){.expr = replace_if_named, .context = &(Replacement){name, replacement}});
}

static bool replace_if_mapped(Expr **slot, void *replacements)
{
    const Expr *name = *slot;
    Symbol *replacement = name->kind == EXPR_NAME ? map_get(replacements, name->symbol) : NULL;
    if (replacement) {
        *slot = expr_name(replacement);
        (*slot)->location = name->location;
    }
    return !replacement;
}

void replace_variables(Stmt *stmt, Map replacements)
{
    if (replacements.entries)
        walk_stmt(&stmt, &(Visitor){.expr = replace_if_mapped, .context = &replacements});
}

void replace_variable(Stmt *stmt, Symbol *variable, Symbol *replacement)
{
    Map replacements = {0};
    map_put(&replacements, variable, replacement);
    replace_variables(stmt, replacements);
}

Type *type_reference_to(Type *type)
{
    return type_pointer_to(type->kind == TYPE_ARRAY ? type->base : type);
}

void replace_by_reference(Stmt *stmt, Symbol *variable, Symbol *pointer)
{
    Expr *address = expr_name(pointer);
    if (variable->type->kind == TYPE_ARRAY) {
        replace_name(stmt, expr_decayed(expr_name(variable)), address);
        address = expr_cast(address, type_pointer_to(variable->type));
    }
    replace_name(stmt, expr_name(variable), expr_unary(OP_DEREFERENCE, address));
}

Expr *expr_reference_to(Expr *object)
{
    return object->type->kind == TYPE_ARRAY ? expr_decayed(object) : expr_unary(OP_ADDRESS, object);
}

void prepend_statements(Stmt **slot, StmtList statements)
{
    if (!statements.count)
        return;
    if ((*slot)->kind != STMT_BLOCK)
        *slot = stmt_block(STMTS(*slot));
    list_each (stmt, statements)
        list_insert(&(*slot)->statements, stmt_index, stmt);
}

Stmt *statements_after(StmtList statements, int position)
{
    return stmt_sequence((StmtList){statements.items + position + 1, statements.count - position - 1, 0});
}

typedef struct {
    const Symbol *symbol;
    int count;
} Mentions;

static bool count_mention(Expr *expr, void *context)
{
    Mentions *mentions = context;
    mentions->count += expr->kind == EXPR_NAME && expr->symbol == mentions->symbol;
    return false;
}

int stmt_mention_count(Stmt *stmt, const Symbol *symbol)
{
    Mentions mentions = {symbol, 0};
    stmt_any_expr(stmt, count_mention, &mentions);
    return mentions.count;
}
