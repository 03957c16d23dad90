/* Small edits of a tree in place. The statements keep their identity. */
#ifndef AST_REWRITE_H
#define AST_REWRITE_H

#include "ast/directive.h"

/* Puts a copy of `replacement` wherever an expression equals `pattern`. */
void replace_expr(Stmt *stmt, const Expr *pattern, const Expr *replacement);
void replace_variable(Stmt *stmt, Symbol *variable, Symbol *replacement);
/* The same for many in one walk: the map leads from each variable to its replacement. */
void replace_variables(Stmt *stmt, Map replacements);
/* The type of a pointer that can stand for such an object: to its element for an array, else to itself. */
Type *type_reference_to(Type *type);
/* Reaches `variable` through `pointer`, of type_reference_to: x becomes *x, and a[i] stays a[i]. */
void replace_by_reference(Stmt *stmt, Symbol *variable, Symbol *pointer);
/* The address that such a pointer holds. */
Expr *expr_reference_to(Expr *object);
/* Makes the statement in `slot` a block that starts with these statements. */
void prepend_statements(Stmt **slot, StmtList statements);
/* A sequence that shares the statements after that position: the scope of a declaration there. */
Stmt *statements_after(StmtList statements, int position);
int stmt_mention_count(Stmt *stmt, const Symbol *symbol);

#endif
