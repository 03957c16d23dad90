/* The checker of pragmas: which directive each is, which clauses it takes, and their arguments' types. */
#ifndef PARSER_DIRECTIVES_DIRECTIVES_H
#define PARSER_DIRECTIVES_DIRECTIVES_H

#include "parser/state/context.h"

/* vocabulary.c */
typedef struct {
    const char *name; /* the words after #pragma */
    DirectiveKind kind;
    bool is_accelerator; /* a spelling from PGI Accelerator */
} DirectiveSpelling;

typedef struct {
    const char *word;
    ClauseKind kind;
    int shape;       /* the token that its word becomes */
    int least, most; /* arguments */
} ClauseSpelling;

/* The longest directive name that the words start with, and the number of its words; or NULL. */
const DirectiveSpelling *find_directive(TokenList words, int *length);
const char *suggest_directive(TokenList words);
bool directive_takes_statement(DirectiveKind kind);
/* What the word means on the directive being read, or NULL. */
const ClauseSpelling *find_clause(const Parser *parser, const char *word);
const char *suggest_clause(const Parser *parser, const char *word);
bool is_clause_word(const char *word);
/* Whether it can name a directive, a clause, a modifier or a reduction. */
bool is_directive_word(const char *word);

/* directives.c */
bool pragma_takes_statement(const Token *pragma);
Stmt *check_pragma(Parser *parser, const Token *pragma);
Stmt *finish_construct(Parser *parser, Stmt *construct, Stmt *body);
void refuse_outer_construct(Parser *parser, const Token *pragma);

/* foreign_pragmas.c */
bool foreign_pragma_takes_statement(const Token *pragma);
Stmt *check_foreign_pragma(Parser *parser, const Token *pragma);
/* Gives `omp declare simd` and `omp declare variant` the function that they stand before. */
void bind_pragmas_to_functions(Stmt *root);

/* clauses.c */
void begin_clause(Parser *parser, const Token *word);
/* `label` is the word before a colon, or NULL. */
void add_clause_value(Parser *parser, const Token *label, Expr *value);
void add_clause_star(Parser *parser, const Token *label, Location location);
void add_clause_word(Parser *parser, const Token *word);
void add_clause_string(Parser *parser, const Expr *string);
void add_clause_modifier(Parser *parser, const Token *word);
void set_reduction(Parser *parser, const Token *op);
void set_transfer(Parser *parser, Expr *array, const Token *direction);
void finish_clause(Parser *parser);
Expr *check_section(Parser *parser, Expr *base, Expr *start, Expr *length, Location location);
Expr *check_clause_element(Parser *parser, Expr *base, Expr *index, Location location);
/* Refuses a section where one object is needed. */
Expr *whole_object(Parser *parser, Expr *variable);

#endif
