/* The checker of statements (C17 6.8). */
#ifndef PARSER_C_STATEMENTS_H
#define PARSER_C_STATEMENTS_H

#include "parser/state/context.h"

Stmt *finish_block(const Scope *scope, Span span);
Stmt *check_expression_statement(Parser *parser, Expr *value, Span span);
Stmt *check_if(Parser *parser, Expr *condition, Stmt *then, Stmt *otherwise, Span span);
Stmt *check_loop(Parser *parser, StmtKind kind, Expr *condition, Stmt *body, Span span);
/* Adds braces if the body needs declarations, which belong to each iteration. */
Stmt *finish_loop_body(Parser *parser, const Scope *scope, Stmt *body, Span span);
Stmt *finish_for_declarations(Parser *parser, Span span);
Stmt *check_for(Parser *parser, Stmt *init, Expr *condition, Expr *step, Stmt *body, Span span);
/* The body of a statement or construct, which a standalone pragma cannot be. */
Stmt *check_body(Parser *parser, Stmt *body);

void begin_switch(Parser *parser, Expr *value);
Stmt *check_case(Parser *parser, Expr *first, Expr *last, Span span);
Stmt *finish_switch(Parser *parser, const Scope *scope, Stmt *body, Span span);

void declare_local_label(Parser *parser, const Token *name);
Symbol *use_label(Parser *parser, const Token *name);
Stmt *check_label(Parser *parser, const Token *name);
Expr *check_label_address(Parser *parser, const Token *name);
/* Completes a label, a case or a construct. */
Stmt *attach_body(Stmt *stmt, Stmt *body);
Stmt *check_goto(Parser *parser, const Token *name, Span span);
Stmt *check_computed_goto(Parser *parser, Expr *target, Span span);
/* break or continue. */
Stmt *check_jump(Parser *parser, StmtKind kind, Span span);
Stmt *check_return(Parser *parser, Expr *value, Span span);
/* Once all its labels are known. */
void check_jumps(Parser *parser, const Function *function);

Assembly *new_assembly(const Expr *code);
Stmt *check_asm(Parser *parser, Assembly *assembly, Span span);

#endif
