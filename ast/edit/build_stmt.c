/* The statement and symbol constructors of build.h. */
#include "ast/edit/build.h"

StmtList stmt_list(Stmt *const *items, int count)
{
    StmtList list = {0};
    for (int i = 0; i < count; i++)
        if (items[i])
            list_add(&list, items[i]);
    return list;
}

Stmt *stmt_new(StmtKind kind, Location location)
{
    Stmt *stmt = NEW(Stmt);
    stmt->kind = kind;
    stmt->location = location;
    return stmt;
}

static Stmt *generated(StmtKind kind, Expr *value, Stmt *body)
{
    Stmt *stmt = stmt_new(kind, (Location){0});
    stmt->value = value;
    stmt->body = body;
    return stmt;
}

Stmt *stmt_expression(Expr *expr)
{
    return generated(STMT_EXPRESSION, expr, NULL);
}

Stmt *stmt_intrinsic_call(Intrinsic intrinsic, ExprList arguments)
{
    return stmt_expression(expr_intrinsic_call(intrinsic, type_basic(TYPE_VOID), arguments));
}

Stmt *stmt_foreign_call(const char *name, ExprList arguments)
{
    return stmt_expression(expr_foreign_call(name, type_basic(TYPE_VOID), arguments));
}

Stmt *stmt_define(Symbol *symbol, Expr *value)
{
    Stmt *stmt = stmt_new(STMT_DECLARATION, symbol->location);
    stmt->symbol = symbol;
    stmt->is_definition = true;
    symbol->is_defined = true;
    if (value) {
        symbol->initializer = NEW(Initializer);
        symbol->initializer->type = symbol->type;
        symbol->initializer->value = expr_convert(value, symbol->type);
    }
    return stmt;
}

Stmt *stmt_block(StmtList statements)
{
    Stmt *stmt = generated(STMT_BLOCK, NULL, NULL);
    stmt->statements = statements;
    return stmt;
}

Stmt *stmt_sequence(StmtList statements)
{
    Stmt *stmt = stmt_block(statements);
    stmt->kind = STMT_SEQUENCE;
    return stmt;
}

Stmt *stmt_if(Expr *condition, Stmt *then, Stmt *otherwise)
{
    Stmt *stmt = generated(STMT_IF, condition, then);
    stmt->otherwise = otherwise;
    return stmt;
}

Stmt *stmt_for(Stmt *init, Expr *condition, Expr *step, Stmt *body)
{
    Stmt *stmt = generated(STMT_FOR, condition, body);
    stmt->init = init;
    stmt->step = step;
    return stmt;
}

Stmt *stmt_return(Expr *value)
{
    return generated(STMT_RETURN, value, NULL);
}

Stmt *stmt_commented(Stmt *stmt, const char *comment)
{
    /* The text may quote the user, who must not be able to end the comment or the line. */
    Text text = {0};
    text_append(&text, "/* ");
    for (const char *at = comment; *at; at++) {
        text_append_bytes(&text, *at == '\n' || *at == '\r' ? " " : at, 1);
        if ((at[0] == '*' && at[1] == '/') || (at[0] == '/' && at[1] == '*'))
            text_append(&text, " ");
    }
    text_append(&text, " */");
    list_add(&stmt->comments, text_string(&text));
    return stmt;
}

Symbol *symbol_variable(const char *name, Type *type)
{
    Symbol *symbol = NEW(Symbol);
    symbol->kind = SYMBOL_VARIABLE;
    symbol->name = name;
    symbol->type = type;
    symbol->is_generated = true;
    return symbol;
}

Symbol *symbol_parameter(const char *name, Type *type)
{
    Symbol *symbol = symbol_variable(name, type);
    symbol->is_parameter = true;
    return symbol;
}

Symbol *symbol_function(const char *name, Space space, Type *result, SymbolList parameters, Stmt *body)
{
    TypeList types = {0};
    list_each (parameter, parameters)
        list_add(&types, parameter->type);
    Symbol *function = symbol_variable(name, type_function(result, types));
    function->kind = SYMBOL_FUNCTION;
    function->linkage = LINKAGE_INTERNAL;
    function->storage = STORAGE_STATIC;
    function->space = space;
    function->parameters = parameters;
    function->body = body && body->kind != STMT_BLOCK ? stmt_block(STMTS(body)) : body;
    function->is_defined = body != NULL;
    return function;
}

Stmt *stmt_pragma(const char *text, Stmt *loop)
{
    Stmt *pragma = stmt_new(STMT_PRAGMA, (Location){0});
    pragma->text = text;
    pragma->body = loop;
    return pragma;
}

Stmt *stmt_counting(Symbol *counter, Expr *first, Expr *limit, Expr *stride, Stmt *body)
{
    Expr *step = stride ? expr_update(OP_ADD, expr_name(counter), stride)
                        : expr_unary(OP_POST_INCREMENT, expr_name(counter));
    return stmt_for(stmt_define(counter, first), expr_binary(OP_LESS, expr_name(counter), limit), step, body);
}
