/* The checker of expressions. Each function types one construct and adds its implicit conversions. Where an
 * operand is faulty, so is the result, and nothing more is reported. */
#ifndef PARSER_C_EXPRESSIONS_H
#define PARSER_C_EXPRESSIONS_H

#include "parser/state/context.h"

/* literals.c */
Expr *number_literal(Parser *parser, const Token *token);
Expr *character_literal(Parser *parser, const Token *token);
Expr *string_literal(Parser *parser, Span span);
Expr *named_constant(const Token *token);
Expr *integer_at(int64_t value, TypeKind kind, Location location);

/* conversions.c */
Expr *decayed(Expr *expr);
/* Makes a conversion that is known to be allowed. */
Expr *converted(Expr *expr, Type *type);
/* The type that an operand brings to arithmetic: a narrow bit-field's is `int`. */
Type *operand_type(const Expr *expr);
Expr *promoted(Expr *expr);
/* `purpose` is for messages: "assignment", "argument 2 of 'f'". */
Expr *converted_by_assignment(Parser *parser, Expr *value, Type *type, const char *purpose);
Expr *check_cast(Parser *parser, const TypeName *target, Expr *operand, Location location);
Expr *check_condition(Parser *parser, Expr *condition);
/* The union that holds the value in the first member that can, or NULL. */
Expr *union_holding(Expr *value, Type *type);
/* The expression, after the assignments that set the extents of the type that it names. */
Expr *after_sizes(Parser *parser, const TypeName *name, Expr *expr);
bool is_null_pointer(const Expr *expr);
bool is_lvalue(const Expr *expr);
bool has_side_effects(Expr *expr);
/* Reports it unless it is one. `purpose` is for the message: "the width of a bit-field". */
bool require_constant(Parser *parser, const Expr *expr, const char *purpose, int64_t *value);

/* operators.c */
Expr *check_unary(Parser *parser, Operator op, Expr *operand, Location location);
Expr *check_binary(Parser *parser, Operator op, Expr *left, Expr *right, Location location);
Expr *check_assignment(Parser *parser, Operator op, Expr *target, Expr *value, Location location);
Expr *check_conditional(Parser *parser, Expr *condition, Expr *then, Expr *otherwise, Location location);

/* expressions.c */
Expr *name_at(Symbol *symbol, Location location);
Expr *check_name(Parser *parser, const Token *name);
Expr *check_index(Parser *parser, Expr *array, Expr *index, Location location);
Expr *check_member(Parser *parser, Expr *record, const Token *name);
Expr *check_arrow(Parser *parser, Expr *pointer, const Token *name);
Expr *check_sizeof_value(Parser *parser, Expr *operand, Location location);
Expr *check_sizeof_type(Parser *parser, const TypeName *name, Location location);
Expr *check_alignof_value(Parser *parser, const Expr *operand, Location location);
Expr *check_alignof_type(Parser *parser, const Type *type, Location location);
Expr *check_generic(Parser *parser, Expr *selector, AssociationList associations);
Expr *check_compound_literal(Parser *parser, const TypeName *name, WrittenInitializer *written,
                             Location location);
Expr *check_statement_expression(Parser *parser, Stmt *block, Location location);
Expr *check_va_arg(Parser *parser, Expr *list, const TypeName *name, Location location);
Expr *check_offsetof(Parser *parser, const TypeName *name, DesignatorList path, Location location);
Expr *check_types_compatible(const TypeName *a, const TypeName *b, Location location);
Expr *check_convert_vector(Parser *parser, Expr *vector, const TypeName *name, Location location);

/* calls.c */
Expr *check_call(Parser *parser, Expr *callee, ExprList arguments);
/* The function that a call of an undeclared name means, or NULL. */
Symbol *declare_implicitly(Parser *parser, const Token *name);
/* Remembers a call or an address of a function whose prototype may still come. */
void note_unprototyped_use(Parser *parser, Expr *use);
void revise_unprototyped_uses(ExprList uses);

/* builtins.c */
/* The type of a function that the compiler knows, by its name with or without `__builtin_`; else NULL. */
Type *known_function_type(Parser *parser, const char *name);
/* The built-in function of that name, or NULL. */
Symbol *builtin_function(Parser *parser, const char *name, Location location);

/* generic_builtins.c */
bool is_generic_builtin(const char *name);
Expr *check_generic_builtin(Parser *parser, Expr *callee, ExprList arguments);

/* initializers.c */
WrittenInitializer *written_initializer(Expr *value, Location location);
/* An array of unknown length gets one: see the result's type. */
Initializer *check_initializer(Parser *parser, Type *type, WrittenInitializer *written);
/* Reports what a static object cannot start with. */
void require_static_initializer(Parser *parser, const Initializer *initializer);

#endif
