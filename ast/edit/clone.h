/* Deep copies. A copy gets new symbols for the automatic variables and labels that it declares, and new
 * types where those depend on them; everything else is shared. */
#ifndef AST_CLONE_H
#define AST_CLONE_H

#include "ast/directive.h"
#include "support/map.h"

/* What to put in place of a symbol's uses. A zeroed one changes nothing. After cloning, `symbols` also maps
 * each symbol that the original declared to its copy. */
typedef struct {
    Map symbols; /* Symbol -> Symbol; the types of its uses follow */
    Map values;  /* Symbol -> Expr, cloned at each use */
} Substitution;

/* The node and the substitution may each be NULL. */
Stmt *clone_stmt(const Stmt *stmt, Substitution *substitution);
Expr *clone_expr(const Expr *expr, Substitution *substitution);
Type *clone_type(Type *type, Substitution *substitution);
/* A copy of a variable or parameter, without initializer, which then stands for it in the substitution. */
Symbol *clone_variable(const Symbol *variable, Substitution *substitution);
/* A copy of a function, with its parameters and body. Calls within it still name the original. */
Symbol *clone_function(const Symbol *function, Substitution *substitution);

Expr *expr_copy(const Expr *expr);

#endif
