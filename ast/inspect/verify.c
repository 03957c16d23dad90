/* Checks that each node has the parts of its kind and one parent, and that a function uses no automatic
 * variable of another. */
#include "ast/inspect/verify.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "support/map.h"

typedef struct {
    Map nodes;
    Map declared; /* automatic variable -> the function that last declared it */
    Symbol *function;
    Location location; /* the nearest known one */
    int directive_depth;
} Verifier;

static void require(const Verifier *verifier, bool holds, const char *fault, const char *detail)
{
    if (!holds)
        internal_error("%s%s, in %s near %s:%d", fault, detail,
                       verifier->function ? verifier->function->name : "the file's scope",
                       verifier->location.file ? verifier->location.file->name : "?",
                       verifier->location.line);
}

static void visit_once(Verifier *verifier, void *node, Location location)
{
    if (location.file)
        verifier->location = location;
    require(verifier, !map_get(&verifier->nodes, node), "a node has two parents", "");
    map_put(&verifier->nodes, node, node);
}

static void declare_parameters(Verifier *verifier, const Symbol *function)
{
    list_each (parameter, function->parameters)
        map_put(&verifier->declared, parameter, verifier->function);
    list_each (parameter, function->template_parameters)
        map_put(&verifier->declared, parameter, verifier->function);
}

static bool expr_has_its_parts(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_TYPE:
        return true;
    case EXPR_STRING:
    case EXPR_FOREIGN:
        return expr->text;
    case EXPR_NAME:
    case EXPR_LABEL_ADDRESS:
        return expr->symbol;
    case EXPR_LAMBDA:
        return expr->symbol && expr->symbol->body;
    case EXPR_UNARY:
    case EXPR_CAST:
    case EXPR_CALL:
    case EXPR_VA_ARG:
    case EXPR_SECTION:
        return expr->left;
    case EXPR_BINARY:
    case EXPR_ASSIGN:
    case EXPR_INDEX:
        return expr->left && expr->right;
    case EXPR_CONDITIONAL:
        return expr->condition && expr->right;
    case EXPR_MEMBER:
        return expr->left && expr->member;
    case EXPR_SIZEOF:
        return expr->operand_type;
    case EXPR_COMPOUND_LITERAL:
        return expr->initializer;
    case EXPR_STATEMENT:
        return expr->body;
    }
    return false;
}

static bool stmt_has_its_parts(const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EMPTY:
    case STMT_BLOCK:
    case STMT_SEQUENCE:
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
        return true;
    case STMT_EXPRESSION:
        return stmt->value;
    case STMT_DECLARATION:
        return stmt->symbol && stmt->symbol->name && stmt->symbol->type;
    case STMT_TAG:
        return stmt->tag;
    case STMT_IF:
    case STMT_SWITCH:
    case STMT_WHILE:
    case STMT_DO:
        return stmt->value && stmt->body;
    case STMT_CASE:
    case STMT_FOR:
        return stmt->body;
    case STMT_GOTO:
        return stmt->symbol || stmt->value;
    case STMT_LABEL:
        return stmt->symbol && stmt->body;
    case STMT_ASM:
        return stmt->assembly;
    case STMT_PRAGMA:
        return stmt->text;
    case STMT_DIRECTIVE:
        return stmt->directive;
    }
    return false;
}

static bool verify_expr(Expr **slot, void *context)
{
    Verifier *verifier = context;
    Expr *expr = *slot;
    visit_once(verifier, expr, expr->location);
    require(verifier, expr->type && expr->type->kind != TYPE_ERROR, "an expression has no type", "");
    require(verifier, expr_has_its_parts(expr), "an expression lacks a part", "");
    require(verifier, expr->kind != EXPR_SECTION || verifier->directive_depth,
            "a section is outside any clause", "");
    if (expr->kind == EXPR_LAMBDA)
        declare_parameters(verifier, expr->symbol);
    const Symbol *symbol = expr->symbol;
    if (expr->kind == EXPR_NAME && verifier->function && symbol->kind == SYMBOL_VARIABLE &&
        symbol->linkage == LINKAGE_NONE && symbol->storage == STORAGE_AUTOMATIC)
        require(verifier, map_get(&verifier->declared, symbol) == verifier->function,
                "a variable is used but not declared: ", symbol->name);
    /* The operand of a constant sizeof is never printed. */
    return expr->kind != EXPR_SIZEOF || type_has_variable_size(expr->operand_type);
}

static bool verify_stmt(Stmt **slot, void *context)
{
    Verifier *verifier = context;
    Stmt *stmt = *slot;
    visit_once(verifier, stmt, stmt->location);
    require(verifier, stmt_has_its_parts(stmt), "a statement lacks a part", "");
    list_each (child, stmt->statements)
        require(verifier, child, "a list of statements has a hole", "");
    if (stmt_is_function_definition(stmt)) {
        require(verifier, stmt->symbol->body, "a function has no body: ", stmt->symbol->name);
        verifier->function = stmt->symbol;
        declare_parameters(verifier, stmt->symbol);
    } else if (stmt->kind == STMT_DECLARATION) {
        /* The copies of a body share its static variables, initializers included. */
        if (verifier->function && stmt->symbol->storage != STORAGE_AUTOMATIC)
            return false;
        map_put(&verifier->declared, stmt->symbol, verifier->function);
    }
    verifier->directive_depth += stmt->directive || stmt->plan;
    return true;
}

static void leave_stmt(Stmt **slot, void *context)
{
    Verifier *verifier = context;
    verifier->directive_depth -= (*slot)->directive || (*slot)->plan;
    if (stmt_is_function_definition(*slot))
        verifier->function = NULL;
}

void verify_unit(const Unit *unit)
{
    Verifier verifier = {0};
    Stmt *root = unit->root;
    require(&verifier, root && root->kind == STMT_SEQUENCE, "the root is not a sequence", "");
    walk_stmt(
        &root,
        &(Visitor){.stmt = verify_stmt, .expr = verify_expr, .after_stmt = leave_stmt, .context = &verifier});
}
