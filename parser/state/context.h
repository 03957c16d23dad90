/* The state of one parse: scopes, the function being defined, and what waits for the end of the unit. */
#ifndef PARSER_STATE_CONTEXT_H
#define PARSER_STATE_CONTEXT_H

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/unit.h"
#include "parser/state/syntax.h"
#include "support/map.h"
#include "support/names.h"

/* See docs/limits.md. */
enum {
    MOST_NESTING = 5000,
    MOST_TYPE_NESTING = 256,
    MOST_TYPE_PARTS = 10000,
    MOST_DUPLICATED_INITIALIZERS = 1000000
};

typedef enum { NAMES_ORDINARY, NAMES_TAGS, NAMES_LABELS, NAME_SPACE_COUNT } NameSpace;

typedef struct Binding {
    const char *name;
    NameSpace space;
    void *meaning; /* a Tag or a Symbol */
    Scope *scope;
    struct Binding *hidden;
} Binding;

/* What no jump may enter: the scope of a variably modified name. Each lies within its parent. */
typedef struct Fence {
    const struct Fence *parent;
    const Symbol *symbol;
} Fence;

typedef struct {
    Expr *value;
    const Fence *fence;
    StmtList cases;
    Stmt *default_case;
} Switch;

typedef struct {
    Symbol *label;
    Location location;
    const Fence *fence;
    bool is_goto; /* rather than the taking of an address */
} Jump;

typedef struct {
    Symbol *symbol;
    Stmt *definition;
    SymbolList parameters;
    SizeList sizes;
    NameMap labels;
    LIST(Jump) jumps;
    Type *type;      /* as the definition has it */
    Type *prototype; /* the one that an old-style definition amounts to */
    Location body_start;
} Function;

struct Scope {
    Scope *parent;
    LIST(Binding *) bindings;
    bool is_closed;

    Scope *block;             /* the nearest one with braces, or the file's */
    StmtList statements;      /* of a block; or the declarations that open a `for` */
    bool takes_declarations;  /* while those are read */
    SymbolList loose_extents; /* that expressions assign, to be declared before the next statement */
    SizeList sizes;           /* of the parameters in a prototype's scope */
    bool takes_old_parameters;

    /* Inherited by inner scopes. */
    Function *function;
    Switch *selection;
    const Fence *fence;
    bool in_loop;
};

/* A phrase that was parsed by itself: an attribute's argument, a builtin's type, a directive's clauses. */
typedef struct {
    bool is_right; /* its syntax */
    Expr *expression;
    Type *type;
} Fragment;

struct Parser {
    /* The checkers' one way back into the grammar, which calls them. `start` is a TOKEN_START_ kind. */
    Fragment (*parse_fragment)(Parser *parser, int start, const Token *tokens, int count);
    Unit *unit;
    Diagnostics *diagnostics;
    Dialect dialect;
    Scope *scope, *file_scope;
    NameMap visible[NAME_SPACE_COUNT]; /* name -> Binding */
    NameMap linked;                    /* name -> the Symbol with linkage, whether visible or not */
    NameMap signatures;                /* of the built-in functions */
    Map entities;                      /* Symbol -> Entity */
    Map records;                       /* Tag -> Record */
    Map member_numbers;                /* Member -> int */
    Map label_fences;                  /* Symbol -> Fence */
    Map sized_casts;                   /* the Expr of a cast with sizes -> its TypeName */
    Map claimed;                       /* the lists of attributes that have found their owner */
    Location initializer_location;
    int duplicated_initializers;
    int suggestions;
    SymbolList tentative;
    LIST(Function *) old_functions; /* defined without a prototype, which they get at the end */
    ExprList unprototyped_uses;
    LIST(const Token *) weak_names;

    Directive *directive; /* the one being read, and its clause */
    Clause *clause;
    const Token *clause_word;
    Directive *waiting_routine; /* it applies to the next declaration */
    bool in_accelerator_directive, has_accelerator_directives;
};

Scope *scope_open(Parser *parser);
Scope *scope_open_block(Parser *parser);
/* Closes any within it too. Closing twice is harmless. */
void scope_close(Parser *parser, Scope *scope);
bool at_file_scope(const Parser *parser);

void bind_name(Parser *parser, NameSpace space, const char *name, void *meaning);
void *look_up(const Parser *parser, NameSpace space, const char *name);
void *look_up_here(const Parser *parser, NameSpace space, const char *name);
/* "; did you mean ...?" for an ordinary name, or nothing. */
const char *suggest_name(Parser *parser, const char *name, bool wants_type);

/* Adds to the innermost block, and so before the statement that is being read. */
void emit(Parser *parser, Stmt *stmt);
void emit_declaration(Parser *parser, Stmt *stmt);

/* Reports an error, and returns an expression that draws no further ones. */
Expr *fault(Parser *parser, Location location, const char *format, ...) PRINTF_LIKE(3);
Expr *faulty_expr(Location location);
/* A warning, unless it is about a system header. */
void caution(Parser *parser, Location location, const char *format, ...) PRINTF_LIKE(3);
void refuse_nesting(Parser *parser, Location location);

static inline bool is_faulty(const Expr *expr)
{
    return expr->type->kind == TYPE_ERROR;
}

#endif
