/* Small questions about the shape of a tree. */
#ifndef AST_QUERY_H
#define AST_QUERY_H

#include "ast/directive.h"

/* What stands under any implicit conversions. */
Expr *expr_unconverted(const Expr *expr);
/* The variable that it names, under any implicit conversions; else NULL. */
Symbol *expr_variable(const Expr *expr);
/* The function that a call names directly; else NULL. */
Symbol *expr_callee(const Expr *call);

/* INTRINSIC_NONE for any other call, and for what is no call. */
Intrinsic expr_called_intrinsic(const Expr *call);
/* The lvalue that this very node assigns, increments or decrements; else NULL. */
Expr *expr_modified(const Expr *expr);
bool expr_is_bit_field(const Expr *expr);
/* The bit-field whose value it has, through assignments and commas too; else NULL. */
const Member *bit_field_of(const Expr *expr);
/* The same operations on the same symbols and constants. */
bool expr_equal(const Expr *a, const Expr *b);
/* The same for equal ones. */
uint64_t expr_hash(const Expr *expr);

/* What stands inside any braces that hold just one statement. */
Stmt *stmt_unbraced(const Stmt *stmt);
bool stmt_is_directive(const Stmt *stmt, DirectiveKind kind);
bool stmt_is_compute_region(const Stmt *stmt);
bool stmt_is_loop(const Stmt *stmt);
/* A loop, but not as in `do { ... } while (0)`. */
bool stmt_may_repeat(const Stmt *stmt);
bool stmt_is_function_definition(const Stmt *stmt);
/* A static or thread-local variable of a function that is not const. */
bool stmt_declares_changeable_static(const Stmt *stmt);
/* A variable whose function is called when its scope ends. */
bool stmt_declares_cleanup(const Stmt *stmt);

/* A system header declares it, or the compiler knows it. */
bool symbol_is_from_system(const Symbol *symbol);
/* openacc.h declares it. */
bool symbol_is_from_openacc(const Symbol *symbol);
bool has_attribute(AttributeList attributes, const char *name);

#endif
