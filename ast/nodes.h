/* The names of the tree's node types, and lists of them. */
#ifndef AST_NODES_H
#define AST_NODES_H

#include "support/diagnostics.h"
#include "support/set.h"

typedef struct Type Type;
typedef struct Tag Tag;
typedef struct Member Member;
typedef struct Symbol Symbol;
typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Initializer Initializer;
typedef struct Directive Directive;
typedef struct Clause Clause;
typedef struct LoopPlan LoopPlan;
typedef struct Unit Unit;

typedef LIST(Type *) TypeList;
typedef LIST(Member *) MemberList;
typedef LIST(Symbol *) SymbolList;
typedef LIST(Expr *) ExprList;
typedef LIST(Stmt *) StmtList;
typedef SET(SymbolList) SymbolSet;

/* A GNU attribute, with its name stripped of surrounding underscores. */
typedef struct {
    const char *name;
    ExprList arguments; /* a bare word is an EXPR_FOREIGN */
} Attribute;
typedef LIST(Attribute) AttributeList;

#endif
