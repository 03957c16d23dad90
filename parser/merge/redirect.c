/* Types are changed in place, which is safe here alone: no pass has seen them yet. */
#include "parser/merge/redirect.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "parser/c/expressions.h"

typedef struct {
    const Identities *identities;
    Map visited; /* types, tags and symbols */
    /* Structs and symbols lead to each other in chains of any length, so these wait their turn. */
    LIST(Tag *) tags;
    SymbolList symbols;
    ExprList unprototyped_uses;
    Visitor visitor;
} Redirection;

static bool is_first_visit(Redirection *redirection, void *node)
{
    if (!node || map_get(&redirection->visited, node))
        return false;
    map_put(&redirection->visited, node, node);
    return true;
}

static void redirect_symbol(Redirection *redirection, Symbol **slot)
{
    *slot = survivor_of(redirection->identities, *slot);
    if (is_first_visit(redirection, *slot))
        list_add(&redirection->symbols, *slot);
}

static void redirect_tag(Redirection *redirection, Tag **slot)
{
    *slot = survivor_of(redirection->identities, *slot);
    if (is_first_visit(redirection, *slot))
        list_add(&redirection->tags, *slot);
}

static void redirect_type(Redirection *redirection, Type *type)
{
    for (; is_first_visit(redirection, type); type = type->base) {
        redirect_tag(redirection, &type->tag);
        redirect_symbol(redirection, &type->typedef_name);
        list_each (parameter, type->parameters)
            redirect_type(redirection, parameter);
    }
}

static void redirect_attributes(Redirection *redirection, AttributeList attributes)
{
    list_each (attribute, attributes)
        for (int i = 0; i < attribute.arguments.count; i++)
            walk_expr(&attribute.arguments.items[i], &redirection->visitor);
}

/* The walk reaches its values. */
static void redirect_initializer(Redirection *redirection, Initializer *initializer)
{
    if (!initializer)
        return;
    redirect_type(redirection, initializer->type);
    for (int i = 0; i < initializer->entries.count; i++) {
        InitializerEntry *entry = &initializer->entries.items[i];
        entry->member = survivor_of(redirection->identities, entry->member);
        redirect_initializer(redirection, entry->value);
    }
}

static void redirect_within_symbol(Redirection *redirection, Symbol *symbol)
{
    redirect_type(redirection, symbol->type);
    redirect_type(redirection, symbol->declared_array);
    redirect_attributes(redirection, symbol->attributes);
    redirect_initializer(redirection, symbol->initializer);
    for (int i = 0; i < symbol->parameters.count; i++)
        redirect_symbol(redirection, &symbol->parameters.items[i]);
}

static void redirect_within_tag(Redirection *redirection, Tag *tag)
{
    redirect_type(redirection, tag->integer_type);
    redirect_attributes(redirection, tag->attributes);
    list_each (member, tag->members) {
        redirect_type(redirection, member->type);
        redirect_attributes(redirection, member->attributes);
    }
    for (int i = 0; i < tag->enumerators.count; i++)
        redirect_symbol(redirection, &tag->enumerators.items[i]);
}

static bool gains_prototype(const Redirection *redirection, const Expr *name)
{
    return name->kind == EXPR_NAME && name->type->kind == TYPE_FUNCTION && !name->type->has_prototype &&
           ((Symbol *)survivor_of(redirection->identities, name->symbol))->type->has_prototype;
}

static bool redirect_expr(Expr **slot, void *context)
{
    Redirection *redirection = context;
    Expr *expr = *slot;
    bool is_direct_call = expr->kind == EXPR_CALL && expr->left->kind == EXPR_CAST && expr->left->is_implicit;
    if (gains_prototype(redirection, is_direct_call ? expr->left->left : expr))
        list_add(&redirection->unprototyped_uses, expr);
    redirect_symbol(redirection, &expr->symbol);
    expr->member = survivor_of(redirection->identities, expr->member);
    redirect_type(redirection, expr->type);
    redirect_type(redirection, expr->operand_type);
    redirect_initializer(redirection, expr->initializer);
    return true;
}

static bool redirect_stmt(Stmt **slot, void *context)
{
    Redirection *redirection = context;
    Stmt *stmt = *slot;
    const Symbol *declared = stmt->symbol;
    redirect_symbol(redirection, &stmt->symbol);
    stmt->is_definition &= stmt->symbol == declared;
    redirect_tag(redirection, &stmt->tag);
    if (stmt->directive)
        redirect_symbol(redirection, &stmt->directive->routine);
    return true;
}

void redirect_to_survivors(Stmt *root, const Identities *identities)
{
    Redirection redirection = {.identities = identities};
    redirection.visitor = (Visitor){.stmt = redirect_stmt, .expr = redirect_expr, .context = &redirection};
    walk_stmt(&root, &redirection.visitor);
    while (redirection.symbols.count || redirection.tags.count) {
        if (redirection.symbols.count)
            redirect_within_symbol(&redirection, redirection.symbols.items[--redirection.symbols.count]);
        else
            redirect_within_tag(&redirection, redirection.tags.items[--redirection.tags.count]);
    }
    revise_unprototyped_uses(redirection.unprototyped_uses);
}
