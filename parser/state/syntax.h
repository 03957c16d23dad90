/* What the grammar hands to the checker: pieces of syntax that are not yet nodes of the tree. */
#ifndef PARSER_STATE_SYNTAX_H
#define PARSER_STATE_SYNTAX_H

#include "ast/directive.h"
#include "lexer/token.h"

typedef struct Parser Parser;
typedef struct Feed Feed;
typedef struct Scope Scope;

/* The tokens of a phrase (none when `last` is before `first`), and how deep its tree is. */
typedef struct {
    const Token *first, *last;
    int height;
} Span;

static inline Span span_joined(Span before, Span after)
{
    return (Span){before.first, after.last, before.height > after.height ? before.height : after.height};
}

/* The extent of a variable-length array, and the value that it has yet to be given. */
typedef struct {
    Symbol *extent;
    Expr *value;
} Size;
typedef LIST(Size) SizeList;

typedef struct {
    Type *type;
    SizeList sizes;
} TypeName;

typedef struct {
    Type *type; /* NULL when an initializer is to decide it */
    SizeList sizes;
    unsigned storage; /* SPECIFIER_ bits */
    unsigned qualifiers;
    int alignment;
    AttributeList attributes;
    const Token *first;

    /* The words of an arithmetic type, while they are being read. */
    int base_word, sign_word, shorts, longs;
    bool is_complex;

    Tag *record;         /* when they declare members */
    Stmt *last_declared; /* when they declare anything else */
} Specifiers;

/* One step from a declarator's name towards its specifiers: pointer to, array of, or function returning. */
typedef struct {
    TypeKind kind;
    Location location;
    unsigned qualifiers;
    Expr *size;
    bool is_unspecified; /* [*] */
    SymbolList parameters;
    Scope *scope; /* that of a prototype, which a definition opens again */
    bool has_prototype, is_variadic;
} Derivation;

typedef struct {
    const Token *name; /* NULL in an abstract one */
    LIST(Derivation) derivations;
} Declarator;

/* A name that is declared, while its initializer is read. */
typedef struct {
    Specifiers *specifiers;
    const Token *name;
    Symbol *symbol;   /* NULL when there is nothing to add to the tree */
    Type *type;       /* as this declaration has it */
    bool is_inferred; /* its type is to come from the initializer */
    AttributeList attributes;
} Declaration;

typedef struct {
    const Token *member;
    Expr *first, *last;
} Designator;
typedef LIST(Designator) DesignatorList;

/* A value, or a braced list of items. */
typedef struct WrittenInitializer {
    Location location;
    DesignatorList designators;
    Expr *value;
    LIST(struct WrittenInitializer *) items;
} WrittenInitializer;

/* Of _Generic; the type is NULL for `default`. */
typedef struct {
    Type *type;
    Expr *value;
    Location location;
} Association;
typedef LIST(Association) AssociationList;

typedef LIST(AsmOperand) AsmOperandList;

#endif
