/* Every place that a piece of code stores to or loads from, in its callees too. */
#ifndef MEMORY_CHANGES_H
#define MEMORY_CHANGES_H

#include "ast/tree.h"

typedef struct {
    SymbolSet variables; /* assigned or declared */
    SymbolSet in_memory; /* scalars that are pointed to, or assigned in parts */
    ExprList stores;     /* the other lvalues that it assigns */
    ExprList loads;      /* the lvalues that it uses through a pointer */
    SymbolSet callees;
    bool has_unseen_stores, has_unseen_loads; /* by code that cannot be seen into */
    bool has_goto;
} Changes;

Changes changes_of(Stmt *stmt);

/* Whether the code may store to the lvalue through a pointer, or load from it, as far as types can tell.
 * `restricted` holds pointers of which `restrict` promises that they do not lead to it. */
bool pointer_may_store_to(const Changes *changes, const Expr *lvalue, SymbolList restricted);
bool pointer_may_load_from(const Changes *changes, const Expr *lvalue, SymbolList restricted);
/* Either, with no such promise; and the same of one access. */
bool pointer_may_reach(const Changes *changes, const Expr *lvalue);
bool access_may_reach(const Expr *access, const Expr *lvalue);

/* Of a call of a function without a body: whether it may store through this argument. */
bool call_may_store_through(const Expr *call, const Expr *argument);

#endif
