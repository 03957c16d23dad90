/* ---- Declarations (C17 6.7) and external definitions (6.9)
 *
 * Specifiers hold no type yet, or one type that stands alone, or words that combine. Once they hold a type,
 * a typedef name can only be the name being declared. */

no_specifiers
    : %empty %prec WITHOUT_TYPE         { $$ = NEW(Specifiers); }
    ;

untyped
    : modifier                          { $$ = $1; }
    | untyped modifier                  { $$ = merge_specifiers(parser, $1, $2, @2.first); }
    ;

named_type
    : whole_type                        { $$ = add_type(NEW(Specifiers), $1); }
    | untyped whole_type                { $$ = add_type($1, $2); }
    | named_type modifier               { $$ = merge_specifiers(parser, $1, $2, @2.first); }
    ;

worded_type
    : TYPE_WORD                         { $$ = add_type_word(parser, NEW(Specifiers), @1.first); }
    | untyped TYPE_WORD                 { $$ = add_type_word(parser, $1, @2.first); }
    | worded_type TYPE_WORD             { $$ = add_type_word(parser, $1, @2.first); }
    | worded_type modifier              { $$ = merge_specifiers(parser, $1, $2, @2.first); }
    ;

specifiers
    : untyped %prec WITHOUT_TYPE        { $$ = finish_specifiers(parser, $1, @1); }
    | named_type                        { $$ = finish_specifiers(parser, $1, @1); }
    | worded_type                       { $$ = finish_specifiers(parser, $1, @1); }
    ;

modifier
    : STORAGE                           { $$ = NEW(Specifiers); $$->storage = (unsigned)@1.first->detail; }
    | QUALIFIER                         { $$ = NEW(Specifiers); $$->qualifiers = (unsigned)@1.first->detail; }
    | ALIGNAS '(' conditional ')'       { $$ = NEW(Specifiers); $$->alignment = check_alignment(parser, $3); }
    | ALIGNAS '(' type_name ')'         { $$ = NEW(Specifiers); $$->alignment = type_alignment($3->type); }
    ;

whole_type
    : TYPE_NAME                         { $$ = plain_type_name(type_of_typedef(parser, @1.first)); }
    | RECORD name                       { $$ = plain_type_name(refer_to_tag(parser, @1.first, $2)); }
    | ENUM name                         { $$ = plain_type_name(refer_to_tag(parser, @1.first, $2)); }
    | members '}'                       { NEST(@$); $$ = plain_type_name(finish_record(parser, $1, @$)); }
    | member_declarators '}'
        { NEST(@$); $$ = plain_type_name(finish_record(parser, $1->record, @$)); }
    | enumerators optional_comma '}'    { $$ = plain_type_name(finish_enum(parser, $1, @$)); }
    | TYPEOF '(' expression ')'         { $$ = typeof_value(parser, $3, @1.first); }
    | TYPEOF '(' type_name ')'          { $$ = typeof_type($3, @1.first); }
    | ATOMIC '(' type_name ')'          { $$ = $3; $$->type = type_qualified($3->type, QUALIFIER_ATOMIC); }
    ;

type_name
    : specifiers                        { $$ = check_type_name(parser, $1, NEW(Declarator), @$); }
    | specifiers abstract_declarator    { $$ = check_type_name(parser, $1, $2, @$); }
    ;

record_head
    : RECORD optional_name '{'          { $$ = begin_tag(parser, @1.first, $2); }
    ;

members
    : record_head
    | members ';'                       { $$ = $1; }
    | members static_assertion          { $$ = $1; }
    | members specifiers ';'            { $$ = $1; add_anonymous_member(parser, $1, $2); }
    | member_declarators ';'            { $$ = $1->record; }
    | members error                     { $$ = $1; mark_faulty(parser, $1); RECOVER(@2); }
    ;

member_head
    : members specifiers                { $$ = $2; $$->record = $1; }
    | member_declarators ','            { $$ = $1; }
    ;

member_declarators
    : member_head declarator            { $$ = $1; add_member(parser, $1, $2, NULL, @2); }
    | member_head declarator ':' conditional
                                        { $$ = $1; add_member(parser, $1, $2, $4, span_joined(@2, @4)); }
    | member_head ':' conditional
        { $$ = $1; add_member(parser, $1, NEW(Declarator), $3, span_joined(@2, @3)); }
    ;

enum_head
    : ENUM optional_name '{'            { $$ = begin_tag(parser, @1.first, $2); }
    | ENUM optional_name ENUM_COLON enum_base '{'
        { $$ = begin_tag(parser, @1.first, $2); fix_enum_type(parser, $$, $4); }
    ;

opaque_enum
    : ENUM optional_name ENUM_COLON enum_base ';'
                                        { declare_opaque_enum(parser, $2, $4, @$); }
    ;

enum_base
    : worded_type                       { $$ = finish_specifiers(parser, $1, @1)->type; }
    | TYPE_NAME                         { $$ = type_of_typedef(parser, @1.first); }
    ;

enumerators
    : enum_head name enumerator_value   { $$ = $1; add_enumerator(parser, $1, $2, $3); }
    | enumerators ',' name enumerator_value
                                        { $$ = $1; add_enumerator(parser, $1, $3, $4); }
    ;

enumerator_value
    : %empty                            { $$ = NULL; }
    | '=' conditional                   { $$ = $2; }
    ;

static_assertion
    : STATIC_ASSERT '(' conditional ',' strings ')' ';'
        { check_static_assertion(parser, $3, $5, AT(@1)); }
    | STATIC_ASSERT '(' conditional ')' ';'
        { check_static_assertion(parser, $3, NULL, AT(@1)); }
    ;

/* ---- Declarators */

qualifiers
    : %empty                            { $$ = 0; }
    | qualifiers QUALIFIER              { $$ = $1 | (unsigned)@2.first->detail; }
    ;

pointer
    : '*' qualifiers
        { $$ = (Derivation){.kind = TYPE_POINTER, .qualifiers = $2, .location = AT(@1)}; }
    ;

suffix
    : '[' qualifiers ']'                { $$ = array_derivation($2, NULL, AT(@1)); }
    | '[' qualifiers assignment ']'     { $$ = array_derivation($2, $3, AT(@1)); }
    | '[' qualifiers STORAGE qualifiers assignment ']'
                                        { $$ = array_derivation($2 | $4, $5, AT(@1)); }
    | '[' qualifiers '*' ']'            { $$ = array_derivation($2, NULL, AT(@1)); $$.is_unspecified = true; }
    | '(' ')'                           { $$ = (Derivation){.kind = TYPE_FUNCTION, .location = AT(@1)}; }
    | '(' scope parameters ')'
        { NEST(@$); $$ = finish_parameters(parser, $3, $2, AT(@1)); CLOSE($2); }
    | '(' scope parameters ',' ELLIPSIS ')'
        { NEST(@$); $3.is_variadic = true; $$ = finish_parameters(parser, $3, $2, AT(@1)); CLOSE($2); }
    | '(' ELLIPSIS ')'
        { $$ = (Derivation){.kind = TYPE_FUNCTION, .has_prototype = true, .is_variadic = true, .location = AT(@1)}; }
    ;

parameters
    : parameter
        { $$ = (Derivation){.kind = TYPE_FUNCTION}; list_add(&$$.parameters, $1); }
    | parameters ',' parameter          { $$ = $1; list_add(&$$.parameters, $3); }
    ;

parameter
    : specifiers                        { $$ = declare_parameter(parser, $1, NEW(Declarator), @1); }
    | specifiers parameter_declarator   { $$ = declare_parameter(parser, $1, $2, @2); }
    | specifiers abstract_declarator    { $$ = declare_parameter(parser, $1, $2, @2); }
    ;

identifiers
    : IDENTIFIER
        { $$ = (Derivation){.kind = TYPE_FUNCTION, .location = AT(@1)}; list_add(&$$.parameters, old_parameter(@1.first)); }
    | identifiers ',' IDENTIFIER        { $$ = $1; list_add(&$$.parameters, old_parameter(@3.first)); }
    ;

declarator
    : direct_declarator
    | pointer declarator                { $$ = derive($2, $1); }
    ;

direct_declarator
    : name                              { $$ = named_declarator($1); }
    | '(' declarator ')'                { $$ = $2; }
    | direct_declarator suffix          { $$ = derive($1, $2); }
    | direct_declarator '(' identifiers ')'
                                        { $$ = derive($1, $3); }
    ;

/* As a declarator, except that in `int (T)` a typedef name T is a parameter's type (6.7.6.3p11). */
parameter_declarator
    : nested_parameter
    | typedef_parameter
    ;

typedef_parameter
    : TYPE_NAME                         { $$ = named_declarator(@1.first); }
    | typedef_parameter suffix          { $$ = derive($1, $2); }
    ;

nested_parameter
    : direct_parameter
    | pointer parameter_declarator      { $$ = derive($2, $1); }
    ;

direct_parameter
    : IDENTIFIER                        { $$ = named_declarator(@1.first); }
    | '(' nested_parameter ')'          { $$ = $2; }
    | direct_parameter suffix           { $$ = derive($1, $2); }
    ;

abstract_declarator
    : direct_abstract
    | pointer                           { $$ = derive(NEW(Declarator), $1); }
    | pointer abstract_declarator       { $$ = derive($2, $1); }
    ;

direct_abstract
    : suffix                            { $$ = derive(NEW(Declarator), $1); }
    | '(' abstract_declarator ')'       { $$ = $2; }
    | direct_abstract suffix            { $$ = derive($1, $2); }
    ;

/* ---- Declarations in a block. A name takes effect before its initializer. */

assembler_name
    : %empty                            { $$ = NULL; }
    | ASM '(' strings ')'               { $$ = $3->text; }
    ;

declaration
    : specifiers ';'
    | declarators ';'                   { end_declaration($1, @2.first); }
    | static_assertion
    | opaque_enum
    ;

declaration_head
    : specifiers
    | declarators ','                   { $$ = $1; }
    ;

declared
    : declaration_head declarator assembler_name
                                        { $$ = declare(parser, $1, $2, $3, span_joined(@2, @3)); }
    ;

declarators
    : declared                          { $$ = finish_declarator(parser, $1, NULL, @$); }
    | declared '=' initializer          { $$ = finish_declarator(parser, $1, $3, @$); }
    ;

nested_function_head
    : declaration_head declarator       { $$ = begin_function(parser, $1, $2, @2); }
    ;

/* ---- The same at file scope, where old code may leave out the specifiers */

unit
    : %empty
    | unit external
    ;

external
    : ';'
    | specifiers ';'
    | outer_declarators ';'             { end_declaration($1, @2.first); }
    | static_assertion
    | opaque_enum
    | function_head function_body       { finish_function(parser, $1, @2); CLOSE($1); }
    | ASM '(' strings ')' ';'           { emit(parser, check_asm(parser, new_assembly($3), @$)); }
    | PRAGMA                            { emit(parser, check_pragma(parser, @1.first)); }
    | CONSTRUCT                         { refuse_outer_construct(parser, @1.first); }
    | error                             { RECOVER(@1); }
    ;

outer_head
    : specifiers
    | no_specifiers                     { $$ = finish_specifiers(parser, $1, @1); }
    | outer_declarators ','             { $$ = $1; }
    ;

outer_declared
    : outer_head declarator assembler_name
                                        { $$ = declare(parser, $1, $2, $3, span_joined(@2, @3)); }
    ;

outer_declarators
    : outer_declared                    { $$ = finish_declarator(parser, $1, NULL, @$); }
    | outer_declared '=' initializer    { $$ = finish_declarator(parser, $1, $3, @$); }
    ;

function_head
    : outer_head declarator             { $$ = begin_function(parser, $1, $2, @2); }
    ;

function_body
    : old_parameters body_start items '}'
    ;

old_parameters
    : %empty
    | old_parameters declaration
    ;

body_start
    : '{'                               { begin_body(parser, AT(@1)); }
    ;

