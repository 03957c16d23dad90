/* The parts of the printer, for each other. */
#ifndef CODEGEN_SYNTAX_H
#define CODEGEN_SYNTAX_H

#include "codegen/writer.h"

/* types.c. A declaration is the specifier, then the declarator's two sides with the name between them. */
const Type *type_specifier(const Type *type);
void print_specifier(Writer *writer, const Type *type);
/* `parameters` names those of a function, and may be NULL. */
void print_declarator(Writer *writer, const Type *type, const char *name, const SymbolList *parameters);
void print_typed_name(Writer *writer, const Type *type, const char *name);
void print_type(Writer *writer, const Type *type);
void print_parameters(Writer *writer, const Type *function, const SymbolList *parameters);

/* literals.c */
const char *literal_spelling(const Expr *literal);

/* expressions.c. An expression that binds less tightly than `context` gets parentheses. */
void print_expr(Writer *writer, const Expr *expr, Precedence context);
void print_template_arguments(Writer *writer, ExprList arguments);
void print_initializer(Writer *writer, const Initializer *initializer);

/* declarations.c */
void print_tag(Writer *writer, const Stmt *stmt);
/* Without the semicolon or the function's body. */
void print_declaration(Writer *writer, const Stmt *stmt);
/* Whether `next` can follow `first` after a comma, and how it then looks. */
bool declarations_can_merge(const Stmt *first, const Stmt *next);
void print_merged_declaration(Writer *writer, const Stmt *stmt);

/* statements.c. From the opening brace to the closing one. */
void print_braced(Writer *writer, const Stmt *stmt);

#endif
