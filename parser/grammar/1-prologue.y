/* The grammar of C and of directives is the files of this folder, joined in order. Actions only call the
 * checker, which builds the typed tree. This file declares the tokens and the entry points.
 *
 * Three things are settled before the grammar sees a token (see parser/grammar/feed.c): whether a name is a type,
 * attributes (see Token.attributes), and which words of a directive are its clauses. */
%require "3.6"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%expect 0
%param {Feed *feed}
%parse-param {Parser *parser}

%code requires {
#include "parser/state/syntax.h"
}

%code {
#include "parser/c/declarations.h"
#include "parser/directives/directives.h"
#include "parser/c/expressions.h"
#include "parser/grammar/feed.h"
#include "parser/c/statements.h"

#define YYMAXDEPTH (8 * MOST_NESTING)
#define YYLLOC_DEFAULT(span, parts, count)                                                                   \
    do {                                                                                                     \
        (span) = (Span){YYRHSLOC(parts, 0).last + 1, YYRHSLOC(parts, count).last, 0};                        \
        for (int part = (count); part > 0; part--)                                                           \
            (span) = span_joined(YYRHSLOC(parts, part), span);                                               \
    } while (0)

#define AT(span) ((span).first->location)

/* Every rule that makes the tree deeper says so, and no later recursion can then exhaust the stack. */
#define NEST(span)                                                                                           \
    do {                                                                                                     \
        if (++(span).height > MOST_NESTING) {                                                                \
            refuse_nesting(parser, (span).last->location);                                                   \
            YYABORT;                                                                                         \
        }                                                                                                    \
    } while (0)

/* A name that was read ahead may mean something else once the scope has gone. */
#define CLOSE(scope)                                                                                         \
    do {                                                                                                     \
        scope_close(parser, scope);                                                                          \
        if (yychar == TOKEN_IDENTIFIER || yychar == TOKEN_TYPE_NAME)                                         \
            yychar = classify_name(parser, feed->next - 1);                                                  \
    } while (0)

#define RECOVER(span)                                                                                        \
    do {                                                                                                     \
        if (!feed_recover(feed, (span).first))                                                               \
            YYABORT;                                                                                         \
        yyclearin;                                                                                           \
        yyerrok;                                                                                             \
    } while (0)

static int grammar_lex(GRAMMAR_STYPE *value, Span *span, Feed *feed)
{
    (void)value;
    return feed_token(feed, span);
}

/* Bison calls this only when its stack is full. */
static void grammar_error(const Span *span, Feed *feed, Parser *parser, const char *message)
{
    (void)feed;
    (void)message;
    refuse_nesting(parser, AT(*span));
}
}

%initial-action { @$ = (Span){feed->next, feed->next, 0}; }

%token END 0 "the end"
%token START_UNIT START_EXPRESSION START_TYPE START_CLAUSES
%token IDENTIFIER "a name" TYPE_NAME "a type" NUMBER "a number" CHARACTER STRING "a string" NAMED_CONSTANT
%token ASSIGN ELLIPSIS "'...'" ARROW INCREMENT DECREMENT COMPLEX_PART
%token STORAGE QUALIFIER TYPE_WORD RECORD ENUM ENUM_COLON TYPEOF ATOMIC ALIGNAS STATIC_ASSERT
%token IF ELSE SWITCH CASE DEFAULT WHILE "'while'" DO FOR GOTO BREAK CONTINUE RETURN ASM LABEL
%token SIZEOF ALIGNOF GENERIC VA_ARG OFFSETOF TYPES_COMPATIBLE CONVERT_VECTOR
%token ATTRIBUTE EXTENSION
%token PRAGMA CONSTRUCT
%token PLAIN_CLAUSE VARIABLES_CLAUSE VALUES_CLAUSE WORDS_CLAUSE REDUCTION_CLAUSE WAIT_CLAUSE TRANSFER_CLAUSE
%token WORD "a word" DEVNUM QUEUES

/* After `const`, a typedef name is the type and not the name being declared; an `else` takes the nearest `if`. */
%precedence WITHOUT_TYPE
%precedence TYPE_NAME
%precedence WITHOUT_ELSE
%precedence ELSE

%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUAL NOT_EQUAL
%left '<' '>' LESS_EQUAL GREATER_EQUAL
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'

%type <Expr *> primary postfix unary cast binary conditional assignment expression optional_expression
%type <Expr *> strings enumerator_value variable subobject
%type <ExprList> arguments expressions variables
%type <Operator> prefix_operator
%type <Association> association
%type <AssociationList> associations
%type <Designator> designator
%type <DesignatorList> designators designation member_path
%type <WrittenInitializer *> initializer braced_initializer initializer_items initializer_item

%type <Specifiers *> no_specifiers modifier untyped named_type worded_type specifiers
%type <Specifiers *> declaration_head declarators outer_head outer_declarators member_head member_declarators
%type <TypeName *> type_name whole_type
%type <Tag *> record_head members enum_head enumerators
%type <const Token *> name optional_name
%type <Declarator *> declarator direct_declarator parameter_declarator nested_parameter direct_parameter
%type <Declarator *> typedef_parameter abstract_declarator direct_abstract
%type <Derivation> pointer suffix parameters identifiers
%type <unsigned> qualifiers
%type <Symbol *> parameter
%type <Type *> enum_base
%type <const char *> assembler_name
%type <Declaration *> declared outer_declared

%type <Scope *> scope block_scope loop_scope switch_head function_head nested_function_head
%type <Stmt *> statement block loop_body label construct for_start
%type <Assembly *> assembly asm_code asm_outputs asm_inputs asm_clobbers some_asm_clobbers asm_labels
%type <AsmOperand> asm_operand
%type <AsmOperandList> asm_operands some_asm_operands

%destructor { scope_close(parser, $$); } <Scope *>

%%

start
    : START_UNIT unit
    | START_EXPRESSION expression   { feed->fragment.expression = $2; }
    | START_TYPE type_name          { feed->fragment.type = $2->type; }
    | START_CLAUSES clauses
    ;

name
    : IDENTIFIER    { $$ = @1.first; }
    | TYPE_NAME     { $$ = @1.first; }
    ;

optional_name
    : %empty        { $$ = NULL; }
    | name
    ;

optional_comma
    : %empty
    | ','
    ;

scope
    : %empty        { $$ = scope_open(parser); }
    ;

