/* ---- Statements (C17 6.8) */

block_scope
    : %empty                            { $$ = scope_open_block(parser); }
    ;

loop_scope
    : %empty                            { $$ = scope_open_block(parser); $$->in_loop = true; }
    ;

loop_body
    : loop_scope statement              { $$ = finish_loop_body(parser, $1, $2, @2); CLOSE($1); }
    ;

block
    : '{' block_scope items '}'         { $$ = finish_block($2, @$); CLOSE($2); }
    ;

items
    : %empty
    | items item
    ;

item
    : declaration
    | statement                         { emit(parser, $1); }
    | LABEL local_labels ';'
    | nested_function_head function_body
                                        { finish_function(parser, $1, @2); CLOSE($1); }
    | error                             { RECOVER(@1); }
    ;

local_labels
    : name                              { declare_local_label(parser, $1); }
    | local_labels ',' name             { declare_local_label(parser, $3); }
    ;

statement
    : block                             { NEST(@$); $$ = $1; }
    | optional_expression ';'           { $$ = check_expression_statement(parser, $1, @$); }
    | label statement                   { NEST(@$); $$ = attach_body($1, $2); }
    | construct statement               { NEST(@$); $$ = finish_construct(parser, $1, $2); }
    | PRAGMA                            { $$ = check_pragma(parser, @1.first); }
    | IF scope '(' expression ')' statement %prec WITHOUT_ELSE
                                        { NEST(@$); $$ = check_if(parser, $4, $6, NULL, @$); CLOSE($2); }
    | IF scope '(' expression ')' statement ELSE statement
                                        { NEST(@$); $$ = check_if(parser, $4, $6, $8, @$); CLOSE($2); }
    | switch_head statement             { NEST(@$); $$ = finish_switch(parser, $1, $2, @$); CLOSE($1); }
    | WHILE scope '(' expression ')' loop_body
        { NEST(@$); $$ = check_loop(parser, STMT_WHILE, $4, $6, @$); CLOSE($2); }
    | DO loop_body WHILE '(' expression ')' ';'
                                        { NEST(@$); $$ = check_loop(parser, STMT_DO, $5, $2, @$); }
    | FOR scope '(' for_start optional_expression ';' optional_expression ')' loop_body
                                        { NEST(@$); $$ = check_for(parser, $4, $5, $7, $9, @$); CLOSE($2); }
    | BREAK ';'                         { $$ = check_jump(parser, STMT_BREAK, @$); }
    | CONTINUE ';'                      { $$ = check_jump(parser, STMT_CONTINUE, @$); }
    | RETURN optional_expression ';'    { $$ = check_return(parser, $2, @$); }
    | GOTO name ';'                     { $$ = check_goto(parser, $2, @$); }
    | GOTO '*' expression ';'           { $$ = check_computed_goto(parser, $3, @$); }
    | ASM asm_qualifiers '(' assembly ')' ';'
                                        { $$ = check_asm(parser, $4, @$); }
    ;

/* These reduce without reading ahead, so the feed can still put an empty statement before a declaration. */
label
    : name ':'                          { $$ = check_label(parser, $1); feed->wants_statement = true; }
    | CASE conditional ':'
        { $$ = check_case(parser, $2, NULL, @$); feed->wants_statement = true; }
    | CASE conditional ELLIPSIS conditional ':'
                                        { $$ = check_case(parser, $2, $4, @$); feed->wants_statement = true; }
    | DEFAULT ':'
        { $$ = check_case(parser, NULL, NULL, @$); feed->wants_statement = true; }
    ;

construct
    : CONSTRUCT                         { $$ = check_pragma(parser, @1.first); feed->wants_statement = true; }
    ;

switch_head
    : SWITCH scope '(' expression ')'   { $$ = $2; begin_switch(parser, $4); }
    ;

for_start
    : optional_expression ';'           { $$ = $1 ? check_expression_statement(parser, $1, @$) : NULL; }
    | for_declarations declaration      { $$ = finish_for_declarations(parser, @2); }
    ;

for_declarations
    : %empty                            { parser->scope->takes_declarations = true; }
    ;

asm_qualifiers
    : %empty
    | asm_qualifiers QUALIFIER
    | asm_qualifiers STORAGE
    | asm_qualifiers GOTO
    ;

assembly
    : asm_code
    | asm_outputs
    | asm_inputs
    | asm_clobbers
    | asm_labels
    ;

asm_code
    : strings                           { $$ = new_assembly($1); }
    ;

asm_outputs
    : asm_code ':' asm_operands
        { $$ = $1; $$->is_extended = true; list_each (operand, $3) list_add(&$$->outputs, operand); }
    ;

asm_inputs
    : asm_outputs ':' asm_operands      { $$ = $1; list_each (operand, $3) list_add(&$$->inputs, operand); }
    ;

asm_clobbers
    : asm_inputs ':'                    { $$ = $1; }
    | some_asm_clobbers
    ;

some_asm_clobbers
    : asm_inputs ':' strings            { $$ = $1; list_add(&$$->clobbers, $3->text); }
    | some_asm_clobbers ',' strings     { $$ = $1; list_add(&$$->clobbers, $3->text); }
    ;

asm_labels
    : asm_clobbers ':' name             { $$ = $1; list_add(&$$->labels, use_label(parser, $3)); }
    | asm_labels ',' name               { $$ = $1; list_add(&$$->labels, use_label(parser, $3)); }
    ;

asm_operands
    : %empty                            { $$ = (AsmOperandList){0}; }
    | some_asm_operands
    ;

some_asm_operands
    : asm_operand                       { $$ = (AsmOperandList){0}; list_add(&$$, $1); }
    | some_asm_operands ',' asm_operand { $$ = $1; list_add(&$$, $3); }
    ;

asm_operand
    : strings '(' expression ')'        { $$ = (AsmOperand){NULL, $1->text, $3}; }
    | '[' name ']' strings '(' expression ')'
                                        { $$ = (AsmOperand){$2->text, $4->text, $6}; }
    ;

