/* ---- Expressions (C17 6.5) and initializers (6.7.9) */

string_tokens
    : STRING
    | string_tokens STRING
    ;

strings
    : string_tokens                     { $$ = string_literal(parser, @1); }
    ;

primary
    : IDENTIFIER                        { $$ = check_name(parser, @1.first); }
    | NUMBER                            { $$ = number_literal(parser, @1.first); }
    | CHARACTER                         { $$ = character_literal(parser, @1.first); }
    | NAMED_CONSTANT                    { $$ = named_constant(@1.first); }
    | strings
    | '(' expression ')'                { NEST(@$); $$ = $2; $$->is_parenthesised = true; }
    | '(' block ')'                     { NEST(@$); $$ = check_statement_expression(parser, $2, AT(@1)); }
    | GENERIC '(' assignment ',' associations ')'
                                        { NEST(@$); $$ = check_generic(parser, $3, $5); }
    | VA_ARG '(' assignment ',' type_name ')'
                                        { NEST(@$); $$ = check_va_arg(parser, $3, $5, AT(@1)); }
    | OFFSETOF '(' type_name ',' member_path ')'
                                        { NEST(@$); $$ = check_offsetof(parser, $3, $5, AT(@1)); }
    | TYPES_COMPATIBLE '(' type_name ',' type_name ')'
                                        { $$ = check_types_compatible($3, $5, AT(@1)); }
    | CONVERT_VECTOR '(' assignment ',' type_name ')'
                                        { NEST(@$); $$ = check_convert_vector(parser, $3, $5, AT(@1)); }
    ;

association
    : type_name ':' assignment          { $$ = (Association){$1->type, $3, AT(@1)}; }
    | DEFAULT ':' assignment            { $$ = (Association){NULL, $3, AT(@1)}; }
    ;

associations
    : association                       { $$ = (AssociationList){0}; list_add(&$$, $1); }
    | associations ',' association      { $$ = $1; list_add(&$$, $3); }
    ;

member_path
    : name
        { $$ = (DesignatorList){0}; list_add(&$$, (Designator){.member = $1}); }
    | member_path designator            { NEST(@$); $$ = $1; list_add(&$$, $2); }
    ;

postfix
    : primary
    | postfix '[' expression ']'        { NEST(@$); $$ = check_index(parser, $1, $3, AT(@2)); }
    | postfix '(' arguments ')'         { NEST(@$); $$ = check_call(parser, $1, $3); }
    | postfix '.' name                  { NEST(@$); $$ = check_member(parser, $1, $3); }
    | postfix ARROW name                { NEST(@$); $$ = check_arrow(parser, $1, $3); }
    | postfix INCREMENT                 { NEST(@$); $$ = check_unary(parser, OP_POST_INCREMENT, $1, AT(@2)); }
    | postfix DECREMENT                 { NEST(@$); $$ = check_unary(parser, OP_POST_DECREMENT, $1, AT(@2)); }
    | '(' type_name ')' braced_initializer
                                        { NEST(@$); $$ = check_compound_literal(parser, $2, $4, AT(@1)); }
    ;

arguments
    : %empty                            { $$ = (ExprList){0}; }
    | expressions
    ;

expressions
    : assignment                        { $$ = (ExprList){0}; list_add(&$$, $1); }
    | expressions ',' assignment        { $$ = $1; list_add(&$$, $3); }
    ;

prefix_operator
    : '&'                               { $$ = OP_ADDRESS; }
    | '*'                               { $$ = OP_DEREFERENCE; }
    | '+'                               { $$ = OP_PLUS; }
    | '-'                               { $$ = OP_NEGATE; }
    | '~'                               { $$ = OP_COMPLEMENT; }
    | '!'                               { $$ = OP_NOT; }
    | INCREMENT                         { $$ = OP_PRE_INCREMENT; }
    | DECREMENT                         { $$ = OP_PRE_DECREMENT; }
    | COMPLEX_PART                      { $$ = (Operator)@1.first->detail; }
    ;

unary
    : postfix
    | prefix_operator cast              { NEST(@$); $$ = check_unary(parser, $1, $2, AT(@1)); }
    | AND name                          { $$ = check_label_address(parser, $2); }
    | SIZEOF unary                      { NEST(@$); $$ = check_sizeof_value(parser, $2, AT(@1)); }
    | SIZEOF '(' type_name ')'          { NEST(@$); $$ = check_sizeof_type(parser, $3, AT(@1)); }
    | ALIGNOF unary                     { $$ = check_alignof_value(parser, $2, AT(@1)); }
    | ALIGNOF '(' type_name ')'         { $$ = check_alignof_type(parser, $3->type, AT(@1)); }
    ;

cast
    : unary
    | '(' type_name ')' cast            { NEST(@$); $$ = check_cast(parser, $2, $4, AT(@1)); }
    ;

binary
    : cast
    | binary '*' binary                 { NEST(@$); $$ = check_binary(parser, OP_MULTIPLY, $1, $3, AT(@2)); }
    | binary '/' binary                 { NEST(@$); $$ = check_binary(parser, OP_DIVIDE, $1, $3, AT(@2)); }
    | binary '%' binary                 { NEST(@$); $$ = check_binary(parser, OP_REMAINDER, $1, $3, AT(@2)); }
    | binary '+' binary                 { NEST(@$); $$ = check_binary(parser, OP_ADD, $1, $3, AT(@2)); }
    | binary '-' binary                 { NEST(@$); $$ = check_binary(parser, OP_SUBTRACT, $1, $3, AT(@2)); }
    | binary SHIFT_LEFT binary
        { NEST(@$); $$ = check_binary(parser, OP_SHIFT_LEFT, $1, $3, AT(@2)); }
    | binary SHIFT_RIGHT binary
        { NEST(@$); $$ = check_binary(parser, OP_SHIFT_RIGHT, $1, $3, AT(@2)); }
    | binary '<' binary                 { NEST(@$); $$ = check_binary(parser, OP_LESS, $1, $3, AT(@2)); }
    | binary '>' binary                 { NEST(@$); $$ = check_binary(parser, OP_GREATER, $1, $3, AT(@2)); }
    | binary LESS_EQUAL binary
        { NEST(@$); $$ = check_binary(parser, OP_LESS_EQUAL, $1, $3, AT(@2)); }
    | binary GREATER_EQUAL binary
        { NEST(@$); $$ = check_binary(parser, OP_GREATER_EQUAL, $1, $3, AT(@2)); }
    | binary EQUAL binary               { NEST(@$); $$ = check_binary(parser, OP_EQUAL, $1, $3, AT(@2)); }
    | binary NOT_EQUAL binary           { NEST(@$); $$ = check_binary(parser, OP_NOT_EQUAL, $1, $3, AT(@2)); }
    | binary '&' binary                 { NEST(@$); $$ = check_binary(parser, OP_BIT_AND, $1, $3, AT(@2)); }
    | binary '^' binary                 { NEST(@$); $$ = check_binary(parser, OP_BIT_XOR, $1, $3, AT(@2)); }
    | binary '|' binary                 { NEST(@$); $$ = check_binary(parser, OP_BIT_OR, $1, $3, AT(@2)); }
    | binary AND binary                 { NEST(@$); $$ = check_binary(parser, OP_AND, $1, $3, AT(@2)); }
    | binary OR binary                  { NEST(@$); $$ = check_binary(parser, OP_OR, $1, $3, AT(@2)); }
    ;

conditional
    : binary
    | binary '?' optional_expression ':' conditional
                                        { NEST(@$); $$ = check_conditional(parser, $1, $3, $5, AT(@2)); }
    ;

assignment
    : conditional
    | conditional '=' assignment        { NEST(@$); $$ = check_assignment(parser, OP_NONE, $1, $3, AT(@2)); }
    | conditional ASSIGN assignment
        { NEST(@$); $$ = check_assignment(parser, (Operator)@2.first->detail, $1, $3, AT(@2)); }
    ;

expression
    : assignment
    | expression ',' assignment         { NEST(@$); $$ = check_binary(parser, OP_COMMA, $1, $3, AT(@2)); }
    ;

optional_expression
    : %empty                            { $$ = NULL; }
    | expression
    ;

initializer
    : assignment                        { $$ = written_initializer($1, AT(@1)); }
    | braced_initializer
    ;

braced_initializer
    : '{' '}'                           { $$ = written_initializer(NULL, AT(@1)); }
    | '{' initializer_items optional_comma '}'
                                        { NEST(@$); $$ = $2; $$->location = AT(@1); }
    ;

initializer_items
    : initializer_item                  { $$ = written_initializer(NULL, AT(@1)); list_add(&$$->items, $1); }
    | initializer_items ',' initializer_item
                                        { $$ = $1; list_add(&$$->items, $3); }
    ;

initializer_item
    : initializer
    | designation initializer           { $$ = $2; $$->designators = $1; }
    ;

/* The last two are GNU's old forms. */
designation
    : designators '='                   { $$ = $1; }
    | designators
    | name ':'
        { $$ = (DesignatorList){0}; list_add(&$$, (Designator){.member = $1}); }
    ;

designators
    : designator                        { $$ = (DesignatorList){0}; list_add(&$$, $1); }
    | designators designator            { $$ = $1; list_add(&$$, $2); }
    ;

designator
    : '.' name                          { $$ = (Designator){.member = $2}; }
    | '[' conditional ']'               { $$ = (Designator){.first = $2}; }
    | '[' conditional ELLIPSIS conditional ']'
                                        { $$ = (Designator){.first = $2, .last = $4}; }
    ;

