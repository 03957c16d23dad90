#include "transforms/offload/loops/privates.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/inspect/spell.h"
#include "ast/walk.h"
#include "transforms/directives/sections.h"

Expr *variable_as_span(Unit *unit, Expr *variable)
{
    if (variable->kind != EXPR_SECTION && variable->type->kind != TYPE_ARRAY)
        return variable;
    Expr *base = NULL;
    Expr *span = expr_new(EXPR_SECTION, NULL, variable->location);
    const char *why_not = section_span(expr_copy(variable), &base, &span->right, &span->length);
    if (why_not) {
        error_at(unit->diagnostics, variable->location, "cannot make a private copy of '%s': %s",
                 expr_spelling(variable), why_not);
        return NULL;
    }
    span->left = expr_decayed(base);
    span->type = span->left->type->base;
    return span;
}

Symbol *private_variable_like(const Symbol *variable)
{
    Symbol *copy = symbol_variable(variable->name, type_unqualified(variable->type));
    copy->location = variable->location;
    copy->alignment = variable->alignment;
    copy->is_generated = false; /* it keeps the user's name */
    return copy;
}

static Type *array_of(Type *element, Expr *count, StmtList *out)
{
    int64_t length = 0;
    if (constant_integer(count, &length))
        return type_array_of(element, length > 0 ? length : 1);
    Symbol *extent = symbol_variable("length", type_basic(TYPE_LONG));
    list_add(out, stmt_define(extent, expr_copy(count)));
    return type_variable_array_of(element, extent);
}

Symbol *declare_private_copy(Expr *span, Stmt *scope, StmtList *out)
{
    Symbol *root = clause_variable_root(span);
    Symbol *copy = symbol_variable(root ? root->name : "copy", type_unqualified(span->type));
    copy->location = span->location;
    copy->alignment = root && span->kind == EXPR_NAME ? root->alignment : 0;
    if (span->kind != EXPR_SECTION) {
        list_add(out, stmt_define(copy, NULL));
        replace_expr(scope, expr_copy(span), expr_name(copy));
        return copy;
    }
    copy->type = array_of(copy->type, span->length, out);
    list_add(out, stmt_define(copy, NULL));
    Expr *base = expr_decayed(expr_name(copy));
    int64_t first = 0;
    if (!constant_integer(span->right, &first) || first != 0) {
        Symbol *shifted = symbol_variable(copy->name, base->type);
        list_add(out, stmt_define(shifted, expr_binary(OP_SUBTRACT, base, expr_copy(span->right))));
        base = expr_name(shifted);
    }
    replace_expr(scope, expr_copy(span->left), base);
    return copy;
}

void declare_privates(Unit *unit, ExprList variables, Stmt **slot)
{
    StmtList declarations = {0};
    SymbolList free = variables.count > 0 ? stmt_free_variables(*slot) : (SymbolList){0};
    SymbolSet used = {0};
    set_add_all(&used, free);
    Map copies = {0};
    list_each (variable, variables) {
        Symbol *root = clause_variable_root(variable);
        if (root && (!set_has(used, root) || map_get(&copies, root)))
            continue;
        if (root && variable->kind == EXPR_NAME && type_is_complete(root->type)) {
            Symbol *copy = private_variable_like(root);
            map_put(&copies, root, copy);
            list_add(&declarations, stmt_define(copy, NULL));
            continue;
        }
        Expr *span = variable_as_span(unit, variable);
        if (span)
            declare_private_copy(span, *slot, &declarations);
    }
    replace_variables(*slot, copies);
    prepend_statements(slot, declarations);
}

static bool note_use(Expr **slot, void *used)
{
    if ((*slot)->kind == EXPR_NAME)
        map_put(used, (*slot)->symbol, *slot);
    return true;
}

static bool is_unused(const Stmt *stmt, const Map *used)
{
    if (stmt->kind == STMT_EMPTY || (stmt->kind == STMT_SEQUENCE && !stmt->statements.count))
        return true;
    return stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE &&
           !stmt->symbol->initializer && !stmt->symbol->is_generated && !map_get(used, stmt->symbol);
}

static void drop_unused(Stmt **slot, void *used)
{
    StmtList kept = {0};
    list_each (stmt, (*slot)->statements) {
        /* Spliced, so that every declaration stands directly in its scope's list. */
        StmtList parts =
            stmt->kind == STMT_SEQUENCE && !stmt->comments.count ? stmt->statements : STMTS(stmt);
        list_each (part, parts)
            if (!is_unused(part, used))
                list_add(&kept, part);
    }
    (*slot)->statements = kept;
}

void drop_unused_declarations(Stmt *stmt)
{
    Map used = {0};
    walk_stmt(&stmt, &(Visitor){.expr = note_use, .context = &used});
    walk_stmt(&stmt, &(Visitor){.after_stmt = drop_unused, .context = &used});
}
