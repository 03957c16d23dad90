/* The checker of declarations: types from specifiers and declarators, tags, symbols and functions. */
#ifndef PARSER_C_DECLARATIONS_H
#define PARSER_C_DECLARATIONS_H

#include "parser/state/context.h"

/* attributes.c */
/* The attributes within the span and just after it, except those that an inner construct has taken. */
AttributeList claim_attributes(Parser *parser, Span span);
const Attribute *find_attribute(AttributeList attributes, const char *name);
void add_attributes(AttributeList *list, AttributeList more);
/* The type as `mode` and `vector_size` change it. */
Type *with_type_attributes(Parser *parser, Type *type, AttributeList attributes, Location location);
/* The greatest of `alignment` and what `aligned` asks for. */
int requested_alignment(Parser *parser, AttributeList attributes, int alignment);
int check_alignment(Parser *parser, const Expr *alignment);
Type *integer_of_size(int64_t size, bool is_unsigned);
Type *vector_of(Type *element, int64_t length);

/* specifiers.c */
Specifiers *merge_specifiers(Parser *parser, Specifiers *specifiers, const Specifiers *more,
                             const Token *token);
Specifiers *add_type_word(Parser *parser, Specifiers *specifiers, const Token *word);
Specifiers *add_type(Specifiers *specifiers, const TypeName *name);
Specifiers *finish_specifiers(Parser *parser, Specifiers *specifiers, Span span);
TypeName *plain_type_name(Type *type);
Type *type_of_typedef(Parser *parser, const Token *name);
TypeName *typeof_value(Parser *parser, const Expr *value, const Token *keyword);
TypeName *typeof_type(TypeName *name, const Token *keyword);
void declare_builtin_types(Parser *parser);

/* declarators.c */
Declarator *named_declarator(const Token *name);
Declarator *derive(Declarator *declarator, Derivation derivation);
Derivation array_derivation(unsigned qualifiers, Expr *size, Location location);
/* The declared type. Adds to `sizes`, and gives the attributes of both specifiers and declarator. */
Type *declared_type(Parser *parser, Specifiers *specifiers, const Declarator *declarator, Span span,
                    SizeList *sizes, AttributeList *attributes);
TypeName *check_type_name(Parser *parser, Specifiers *specifiers, const Declarator *declarator, Span span);
Symbol *declare_parameter(Parser *parser, Specifiers *specifiers, const Declarator *declarator, Span span);
/* Gives a parameter the type that it was written with, adjusted (6.7.6.3p7). */
void set_parameter_type(Symbol *parameter, Type *type, const Declarator *declarator);
Symbol *old_parameter(const Token *name);
Derivation finish_parameters(Parser *parser, Derivation function, Scope *scope, Location location);
/* Of two compatible types (6.2.7). */
Type *composite_type(Type *a, Type *b);
/* Declares the extents, each with its value. */
void emit_sizes(Parser *parser, SizeList sizes);

/* tags.c */
Type *refer_to_tag(Parser *parser, const Token *keyword, const Token *name);
Tag *begin_tag(Parser *parser, const Token *keyword, const Token *name);
void add_member(Parser *parser, Specifiers *specifiers, const Declarator *declarator, const Expr *width,
                Span span);
void add_anonymous_member(Parser *parser, Tag *tag, const Specifiers *specifiers);
/* Notes that a member may be missing through a syntax error. */
void mark_faulty(Parser *parser, const Tag *tag);
Type *finish_record(Parser *parser, Tag *tag, Span span);
void fix_enum_type(Parser *parser, Tag *tag, Type *type);
/* C23's `enum name : type;` */
void declare_opaque_enum(Parser *parser, const Token *name, Type *type, Span span);
void add_enumerator(Parser *parser, Tag *tag, const Token *name, const Expr *value);
Type *finish_enum(Parser *parser, Tag *tag, Span span);
/* The way to a member, through any anonymous ones. Empty, with an error, if there is none. */
MemberList find_member(Parser *parser, const Type *type, const Token *name);
/* Its position in its record. */
int member_number(Parser *parser, const Member *member);
bool has_const_member(Parser *parser, const Tag *tag);
/* How deep pointers, arrays and records are nested in it. */
int type_nesting(Parser *parser, const Type *type);

/* layout.c */
/* Places the members, and sets the size and alignment. Returns false if the record is too large. */
bool lay_out(Tag *tag, int requested_alignment);
int member_alignment(const Tag *tag, const Member *member);

/* declarations.c */
/* What the parser remembers about a symbol's declarations. */
typedef struct {
    Stmt *definition;
    bool has_value;             /* an initializer or a body */
    bool has_plain_declaration; /* one that makes an inline function's body an external definition */
    bool is_replaceable;        /* the body is GNU's `extern inline` */
    Expr *constant;             /* the value of a `constexpr` number */
    Symbol *earlier_overload;
} Entity;

Entity *entity_of(Parser *parser, const Symbol *symbol);
Declaration *declare(Parser *parser, Specifiers *specifiers, const Declarator *declarator,
                     const char *assembler_name, Span span);
Specifiers *finish_declarator(Parser *parser, const Declaration *declaration, WrittenInitializer *written,
                              Span span);
void end_declaration(const Specifiers *specifiers, const Token *semicolon);
/* Binds a name without linkage, unless this scope has it already. */
void bind_new_name(Parser *parser, Symbol *symbol);
void check_static_assertion(Parser *parser, const Expr *condition, const Expr *message, Location location);
void finish_unit(Parser *parser);

/* functions.c */
Scope *begin_function(Parser *parser, Specifiers *specifiers, const Declarator *declarator, Span span);
void declare_old_parameter(Parser *parser, const Declarator *declarator, Type *type);
void begin_body(Parser *parser, Location location);
void finish_function(Parser *parser, Scope *scope, Span body);

#endif
