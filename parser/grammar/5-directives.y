/* ---- The clauses of an OpenACC (3.3, 2.1) or Mint directive
 *
 * Each pragma is parsed on its own, once directives.c has read its name and marked each clause's word with
 * the shape of its arguments. Actions fill in parser->clause. */

clauses
    : %empty
    | clauses ','
    | clauses clause                    { finish_clause(parser); }
    ;

clause
    : plain_clause
    | values_clause
    | values_clause '(' values ')'
    | variables_clause '(' variables ')'                    { parser->clause->arguments = $3; }
    | variables_clause '(' modifiers ':' variables ')'      { parser->clause->arguments = $5; }
    | words_clause '(' words ')'
    | reduction_clause '(' reduction_operator ':' variables ')'
                                                            { parser->clause->arguments = $5; }
    | wait_clause
    | wait_clause '(' wait_device wait_queues ')'
    | transfer_clause '(' variable ',' WORD extents ')'     { set_transfer(parser, $3, @5.first); }
    ;

plain_clause:       PLAIN_CLAUSE        { begin_clause(parser, @1.first); } ;
values_clause:      VALUES_CLAUSE       { begin_clause(parser, @1.first); } ;
variables_clause:   VARIABLES_CLAUSE    { begin_clause(parser, @1.first); } ;
words_clause:       WORDS_CLAUSE        { begin_clause(parser, @1.first); } ;
reduction_clause:   REDUCTION_CLAUSE    { begin_clause(parser, @1.first); } ;
wait_clause:        WAIT_CLAUSE         { begin_clause(parser, @1.first); } ;
transfer_clause:    TRANSFER_CLAUSE     { begin_clause(parser, @1.first); } ;

values
    : value
    | values ',' value
    ;

/* A word alone is Mint's `all`. */
value
    : assignment                        { add_clause_value(parser, NULL, $1); }
    | '*'                               { add_clause_star(parser, NULL, AT(@1)); }
    | WORD ':' assignment               { add_clause_value(parser, @1.first, $3); }
    | WORD ':' '*'                      { add_clause_star(parser, @1.first, AT(@3)); }
    | WORD                              { add_clause_word(parser, @1.first); }
    ;

modifiers
    : WORD                              { add_clause_modifier(parser, @1.first); }
    | modifiers ',' WORD                { add_clause_modifier(parser, @3.first); }
    ;

words
    : word
    | words ',' word
    ;

word
    : WORD                              { add_clause_word(parser, @1.first); }
    | '*'                               { add_clause_word(parser, @1.first); }
    | strings                           { add_clause_string(parser, $1); }
    ;

reduction_operator
    : WORD                              { set_reduction(parser, @1.first); }
    ;

wait_device
    : %empty
    | DEVNUM ':' assignment ':'         { parser->clause->device_number = $3; }
    ;

wait_queues
    : expressions                       { parser->clause->arguments = $1; }
    | QUEUES ':' expressions            { parser->clause->arguments = $3; }
    ;

extents
    : %empty
    | ',' expressions                   { parser->clause->arguments = $2; }
    ;

variables
    : variable                          { $$ = (ExprList){0}; list_add(&$$, $1); }
    | variables ',' variable            { $$ = $1; list_add(&$$, $3); }
    ;

variable
    : subobject
    | '*' variable
        { NEST(@$); $$ = check_unary(parser, OP_DEREFERENCE, whole_object(parser, $2), AT(@1)); }
    ;

subobject
    : IDENTIFIER                        { $$ = check_name(parser, @1.first); }
    | '(' variable ')'                  { $$ = $2; }
    | subobject '.' name                { NEST(@$); $$ = check_member(parser, whole_object(parser, $1), $3); }
    | subobject ARROW name              { NEST(@$); $$ = check_arrow(parser, whole_object(parser, $1), $3); }
    | subobject '[' expression ']'      { NEST(@$); $$ = check_clause_element(parser, $1, $3, AT(@2)); }
    | subobject '[' optional_expression ':' optional_expression ']'
                                        { NEST(@$); $$ = check_section(parser, $1, $3, $5, AT(@2)); }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Feed *feed, Parser *parser)
{
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    StringList names = {0};
    for (int i = 0; i < count; i++)
        list_add(&names, yysymbol_name(expected[i]));
    (void)parser;
    feed_report(feed, yypcontext_location(context)->first, names);
    return 0;
}
