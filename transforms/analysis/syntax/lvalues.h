/* What an lvalue is a part of. */
#ifndef SYNTAX_LVALUES_H
#define SYNTAX_LVALUES_H

#include "ast/tree.h"

/* The array that this node turns into a pointer; else NULL. */
Expr *expr_decayed_array(const Expr *expr);

/* The object that holds this member or element; NULL if there is none, or a pointer leads to it. */
Expr *lvalue_container(const Expr *expr);

/* The variable that an lvalue is, or is a part of; NULL when it is reached through a pointer. */
Symbol *lvalue_variable(const Expr *lvalue);

bool type_holds_pointer(Type *type);

bool expr_is_indirection(const Expr *expr);

#endif
