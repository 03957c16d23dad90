/* Cuts preprocessed text into C's preprocessing tokens. lexer.c tracks places and reads the # lines. */
%option reentrant never-interactive nodefault noyywrap noinput nounput 8bit warn
%option extra-type="Token *"

%{
#include "ast/operator.h"
#include "lexer/lexer.h"
#include "lexer/token_kinds.h"

#define ASSIGNMENT(op) (yyextra->detail = (op), TOKEN_ASSIGN)
%}

BLANK   [ \t\f\v\r\0]
HEX4    [0-9A-Fa-f]{4}
LETTER  [A-Za-z_$\x80-\xff]|\\u{HEX4}|\\U{HEX4}{HEX4}
PREFIX  (u8|[uUL])?

%%

^[ \t]*"#".*                                        return LEXEME_HASH_LINE;
\n                                                  return LEXEME_NEWLINE;
{BLANK}+|"//".*                                     ;
"/*"([^*]|\*+[^*/])*\*+"/"                          return LEXEME_COMMENT;
"/*"([^*]|\*+[^*/])*\**                             return LEXEME_OPEN_QUOTE;

{LETTER}({LETTER}|[0-9])*                           return TOKEN_IDENTIFIER;
\.?[0-9]('?[0-9A-Za-z_]|[eEpP][-+]|\.)*             return TOKEN_NUMBER;
{PREFIX}'([^'\\\n]|\\.)*'                           return TOKEN_CHARACTER;
{PREFIX}\"([^"\\\n]|\\.)*\"                         return TOKEN_STRING;
{PREFIX}('([^'\\\n]|\\.)*|\"([^"\\\n]|\\.)*)        return LEXEME_OPEN_QUOTE;

"="                                                 return '=';
"+="                                                return ASSIGNMENT(OP_ADD);
"-="                                                return ASSIGNMENT(OP_SUBTRACT);
"*="                                                return ASSIGNMENT(OP_MULTIPLY);
"/="                                                return ASSIGNMENT(OP_DIVIDE);
"%="                                                return ASSIGNMENT(OP_REMAINDER);
"&="                                                return ASSIGNMENT(OP_BIT_AND);
"|="                                                return ASSIGNMENT(OP_BIT_OR);
"^="                                                return ASSIGNMENT(OP_BIT_XOR);
"<<="                                               return ASSIGNMENT(OP_SHIFT_LEFT);
">>="                                               return ASSIGNMENT(OP_SHIFT_RIGHT);
"..."                                               return TOKEN_ELLIPSIS;
"->"                                                return TOKEN_ARROW;
"++"                                                return TOKEN_INCREMENT;
"--"                                                return TOKEN_DECREMENT;
"<<"                                                return TOKEN_SHIFT_LEFT;
">>"                                                return TOKEN_SHIFT_RIGHT;
"<="                                                return TOKEN_LESS_EQUAL;
">="                                                return TOKEN_GREATER_EQUAL;
"=="                                                return TOKEN_EQUAL;
"!="                                                return TOKEN_NOT_EQUAL;
"&&"                                                return TOKEN_AND;
"||"                                                return TOKEN_OR;
"<%"                                                return '{';
"%>"                                                return '}';
"<:"                                                return '[';
":>"                                                return ']';
[][(){}.&*+~!/%<>^|?:;,-]                           return yytext[0];
.                                                   return LEXEME_STRAY;

%%

void *scanner_open(const char *text, size_t length, const char **copy)
{
    yyscan_t scanner = NULL;
    char *buffer = arena_allocate(length + 2);
    if (length > 0)
        memcpy(buffer, text, length);
    if (yylex_init(&scanner) != 0 || !yy_scan_buffer(buffer, length + 2, scanner))
        internal_error("cannot start the scanner");
    *copy = buffer;
    return scanner;
}

size_t scanner_next(void *scanner, Token *token)
{
    *token = (Token){0};
    yyset_extra(token, scanner);
    token->kind = (short)yylex(scanner);
    token->text = yyget_text(scanner);
    return token->kind == TOKEN_END ? 0 : (size_t)yyget_leng(scanner);
}

void scanner_close(void *scanner)
{
    yylex_destroy(scanner);
}
