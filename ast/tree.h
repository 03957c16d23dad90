/* Symbols, expressions and statements. Every expression has a type, every implicit conversion (array and
 * function decay too, but not reading an lvalue) is a node, and a node has one parent.
 *
 * Names bind by Symbol, never by spelling: a pass may reuse or invent any name, and the lowering to C++
 * renames whatever would collide or hide. */
#ifndef AST_TREE_H
#define AST_TREE_H

#include "ast/operator.h"
#include "ast/type.h"

typedef enum { SYMBOL_VARIABLE, SYMBOL_FUNCTION, SYMBOL_TYPEDEF, SYMBOL_ENUMERATOR, SYMBOL_LABEL } SymbolKind;
typedef enum { LINKAGE_NONE, LINKAGE_INTERNAL, LINKAGE_EXTERNAL } Linkage;
typedef enum {
    STORAGE_AUTOMATIC,
    STORAGE_STATIC,
    STORAGE_THREAD,
    STORAGE_SHARED, /* generated: __shared__ */
} Storage;
typedef enum {
    SPACE_HOST,
    SPACE_DEVICE, /* generated: a __device__ function or variable */
    SPACE_KERNEL, /* generated: a __global__ function */
} Space;

/* One object for all the declarations of an entity. */
struct Symbol {
    SymbolKind kind;
    const char *name;
    Type *type; /* the composite of all its declarations */
    Location location;
    Linkage linkage;
    Storage storage;
    Space space;
    bool is_parameter;
    bool is_defined;   /* here, tentatively too */
    bool is_generated; /* not the user's: gives way when names collide, and is printed only if used */
    bool is_inline;
    bool is_inline_only; /* its body is no external definition (C99 `inline`, GNU `extern inline`) */
    bool is_builtin;     /* known to the compiler without a declaration */
    bool is_implicit;    /* a function that was called without one */
    bool is_unused;      /* a label of the user's that nothing names */
    const char *assembler_name;
    const char *label_macro; /* generated: what takes that name, in the place of __asm__ */
    int alignment;           /* when asked for, else 0 */
    AttributeList attributes;
    Type *declared_array; /* of a parameter written as an array: the type before it became a pointer */
    int64_t value;        /* of an enumerator */
    Initializer *initializer;

    SymbolList parameters; /* of a function definition */
    Stmt *body;
    SymbolList template_parameters; /* generated: constants of a template, or types (SYMBOL_TYPEDEF) */
    ExprList launch_bounds;         /* of a kernel */

    Directive *offload; /* the `routine` or file-scope `declare` that names it */
    Symbol *twin;       /* its counterpart in the other space: a host symbol's device one, and the reverse */
};

typedef enum {
    EXPR_INTEGER,          /* integer; text is the user's spelling, if any. Character constants too */
    EXPR_FLOATING,         /* floating, text; imaginary when its type is complex */
    EXPR_STRING,           /* text: the elements' bytes, terminator included; its type gives their count */
    EXPR_NAME,             /* symbol<template_arguments> */
    EXPR_UNARY,            /* op left */
    EXPR_BINARY,           /* left op right */
    EXPR_ASSIGN,           /* left op= right; OP_NONE for `=`. `operand_type` is the one computed in */
    EXPR_CONDITIONAL,      /* condition ? left : right; left is NULL for GNU `?:` */
    EXPR_CAST,             /* (type)left */
    EXPR_CALL,             /* left(arguments) */
    EXPR_INDEX,            /* left[right], with the pointer (or vector) on the left */
    EXPR_MEMBER,           /* left.member; `p->m` is (*p).m, and an anonymous member is a step of its own */
    EXPR_SIZEOF,           /* of operand_type; left, if any, is evaluated only when that size varies */
    EXPR_COMPOUND_LITERAL, /* (type){initializer} */
    EXPR_STATEMENT,        /* ({body}) */
    EXPR_VA_ARG,           /* va_arg(left, type) */
    EXPR_LABEL_ADDRESS,    /* &&symbol */
    EXPR_SECTION, /* in clauses only: left[right:length], of the element's type; either may be NULL */

    /* Generated code only. A call of one of these passes its arguments as they are. */
    EXPR_FOREIGN, /* text<template_arguments>, a C++ name; or left.text<template_arguments> */
    EXPR_TYPE,    /* `type`, as a template argument */
    EXPR_LAMBDA,  /* [&](parameters) { body } of the function `symbol`; a TYPE_FOREIGN result is deduced */
} ExprKind;

/* What a walk reads of the commonest kinds comes first, and nothing is padded: a large tree's time goes to
 * the cache. */
struct Expr {
    ExprKind kind;
    Operator op;
    Intrinsic intrinsic; /* of an EXPR_FOREIGN that the target is yet to name */
    bool is_implicit; /* a cast, a section's bounds or a call through a pointer that the user did not write */
    bool is_parenthesised; /* by the user */
    bool is_in_bytes;      /* an inferred section, whose bounds count bytes rather than elements */
    Expr *left, *right;
    Type *type;
    Symbol *symbol;
    ExprList template_arguments, arguments;
    Expr *condition, *length;
    Location location;
    Member *member;
    Type *operand_type;
    Initializer *initializer;
    Stmt *body;
    const char *text;
    const char *label; /* generated: what this argument is, for a comment before it */
    uint64_t integer;
    long double floating;
};

/* A member, or the elements first..last of an array, which all get one value. */
typedef struct {
    Member *member;
    int64_t first, last;
    Initializer *value;
} InitializerEntry;

/* Designators and elided braces are resolved: either `value` (converted to `type`, or a string for a
 * character array), or entries in ascending order without overlap. What no entry names is zero. */
struct Initializer {
    Type *type;
    Expr *value;
    LIST(InitializerEntry) entries;
};

typedef enum {
    STMT_EMPTY,
    STMT_EXPRESSION,  /* value; */
    STMT_DECLARATION, /* of one symbol; `is_definition` on the one that carries its initializer or body */
    STMT_TAG,         /* the definition of `tag`, before the declaration or statement that held it */
    STMT_BLOCK,       /* { statements } */
    STMT_SEQUENCE,    /* statements, with no scope of their own */
    STMT_IF,          /* if (value) body else otherwise */
    STMT_SWITCH,      /* switch (value) body */
    STMT_CASE,        /* case value ... last: body; `default` when value is NULL */
    STMT_WHILE,       /* while (value) body */
    STMT_DO,          /* do body while (value) */
    STMT_FOR,         /* for (init; value; step) body, each of the three optional; `plan` in offloaded code */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,    /* return value */
    STMT_GOTO,      /* goto symbol, or goto *value */
    STMT_LABEL,     /* symbol: body */
    STMT_ASM,       /* assembly */
    STMT_PRAGMA,    /* someone else's #pragma text, before `body` if it has one; `mentions` are its names */
    STMT_DIRECTIVE, /* one of ours: directive, with `body` when it is a construct */
} StmtKind;

typedef struct {
    const char *name, *constraint;
    Expr *value;
} AsmOperand;

typedef struct {
    const char *code; /* the string's contents */
    bool is_volatile, is_extended;
    LIST(AsmOperand) outputs, inputs;
    StringList clobbers;
    SymbolList labels;
} Assembly;

struct Stmt {
    StmtKind kind;
    bool is_definition;
    Location location;
    Location end; /* of its last token */
    Expr *value, *step, *last;
    Stmt *init, *body, *otherwise;
    StmtList statements;
    Symbol *symbol;
    Tag *tag;
    Assembly *assembly;
    const char *text;
    /* An EXPR_NAME for each variable in `text`, whose own text is the original name. It is implicit where a
     * clause only lists the variable, as private does. A pragma about a function has that in `symbol`. */
    ExprList mentions;
    Directive *directive;
    LoopPlan *plan;
    StringList comments;          /* whole comments, delimiters included, to print before it */
    const char *trailing_comment; /* and one for the end of its line */
};

#endif
