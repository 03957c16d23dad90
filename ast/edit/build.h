/* Constructors for generated code. They work out types and insert C's implicit conversions, and assume
 * operands that are valid. An operand becomes part of the result: use expr_copy to pass one twice. */
#ifndef AST_BUILD_H
#define AST_BUILD_H

#include "ast/directive.h"

/* A list from its items: EXPRS(a, b). NULL items are left out. */
#define EXPRS(...) expr_list((Expr *[]){__VA_ARGS__}, (int)(sizeof((Expr *[]){__VA_ARGS__}) / sizeof(Expr *)))
#define STMTS(...) stmt_list((Stmt *[]){__VA_ARGS__}, (int)(sizeof((Stmt *[]){__VA_ARGS__}) / sizeof(Stmt *)))
#define NO_EXPRS ((ExprList){0})
#define NO_STMTS ((StmtList){0})
ExprList expr_list(Expr *const *items, int count);
StmtList stmt_list(Stmt *const *items, int count);

Expr *expr_new(ExprKind kind, Type *type, Location location);
Expr *expr_integer(int64_t value, Type *type);
Expr *expr_int(int64_t value); /* an int, or a long if it needs one */
Expr *expr_long(int64_t value);
Expr *expr_string(const char *string);
Expr *expr_name(Symbol *symbol);
Expr *expr_decayed(Expr *expr);               /* arrays and functions as pointers; anything else itself */
Expr *expr_convert(Expr *expr, Type *type);   /* implicitly, and only if the types differ */
Expr *expr_as_long(Expr *expr);               /* the same, to long */
Expr *expr_cast(Expr *expr, Type *type);      /* visibly, and only if the types differ */
Expr *expr_unary(Operator op, Expr *operand); /* *&x and &*x give x */
Expr *expr_binary(Operator op, Expr *left, Expr *right);
/* As expr_binary, for integers and conditions without side effects: folds constants, x + 0, x * 1, 1 && x and
 * their kin. For && and ||, a NULL operand gives the other one. */
Expr *expr_folded(Operator op, Expr *left, Expr *right);
Expr *expr_assign(Expr *target, Expr *value);
Expr *expr_update(Operator op, Expr *target, Expr *value); /* target op= value */
Expr *expr_conditional(Expr *condition, Expr *then, Expr *otherwise);
Expr *expr_index(Expr *array, Expr *index);
Expr *expr_member(Expr *record, Member *member);
/* array[first:length]; either bound may be NULL. */
Expr *expr_section(Expr *array, Expr *first, Expr *length);
Expr *expr_sizeof(Type *type);
Expr *expr_call(Symbol *function, ExprList arguments);

/* A NULL `type` is one that the compiler need not know. */
Expr *expr_intrinsic(Intrinsic intrinsic, Type *type);
Expr *expr_intrinsic_call(Intrinsic intrinsic, Type *result, ExprList arguments);
/* C++ by its name, which only a target knows. */
Expr *expr_foreign(const char *name, Type *type);
Expr *expr_foreign_member(Expr *object, const char *name, Type *type);
Expr *expr_type(Type *type);

/* An int whose meaning a reader could not tell from its place among the arguments. */
Expr *expr_labelled(const char *label, int64_t value);
Expr *expr_instantiate(Expr *name, ExprList template_arguments);
Expr *expr_invoke(Expr *callee, Type *result, ExprList arguments);
Expr *expr_foreign_call(const char *name, Type *result, ExprList arguments);
Expr *expr_method_call(Expr *object, const char *name, Type *result, ExprList arguments);
Expr *expr_lambda(SymbolList parameters, Type *result, Stmt *body);
Type *type_auto(void);

Stmt *stmt_new(StmtKind kind, Location location);
Stmt *stmt_expression(Expr *expr);
Stmt *stmt_intrinsic_call(Intrinsic intrinsic, ExprList arguments);
Stmt *stmt_foreign_call(const char *name, ExprList arguments);
/* The definition of a variable (`value` may be NULL) or of a function. */
Stmt *stmt_define(Symbol *symbol, Expr *value);
Stmt *stmt_block(StmtList statements);
Stmt *stmt_sequence(StmtList statements);
Stmt *stmt_if(Expr *condition, Stmt *then, Stmt *otherwise);
Stmt *stmt_for(Stmt *init, Expr *condition, Expr *step, Stmt *body);
/* for (counter = first; counter < limit; counter += stride) body; a NULL stride is 1. */
Stmt *stmt_counting(Symbol *counter, Expr *first, Expr *limit, Expr *stride, Stmt *body);
Stmt *stmt_pragma(const char *text, Stmt *loop);
Stmt *stmt_return(Expr *value);
/* Adds a comment, given without delimiters, and returns the statement. */
Stmt *stmt_commented(Stmt *stmt, const char *comment);

Symbol *symbol_variable(const char *name, Type *type);
Symbol *symbol_parameter(const char *name, Type *type);
/* A function with internal linkage. */
Symbol *symbol_function(const char *name, Space space, Type *result, SymbolList parameters, Stmt *body);

#endif
