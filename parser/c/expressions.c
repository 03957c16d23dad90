/* Names, subscripts, members, sizes, and the other expressions that are not operators or calls. */
#include "parser/c/expressions.h"

#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "lexer/token_kinds.h"
#include "parser/c/declarations.h"

#include <string.h>

Expr *name_at(Symbol *symbol, Location location)
{
    Expr *expr = expr_new(EXPR_NAME, symbol->type, location);
    expr->symbol = symbol;
    return expr;
}

static Expr *function_name(const Parser *parser, const Token *name)
{
    if (!string_equal(name->text, "__func__") && !string_equal(name->text, "__FUNCTION__") &&
        !string_equal(name->text, "__PRETTY_FUNCTION__"))
        return NULL;
    const char *text = parser->scope->function ? parser->scope->function->symbol->name : "";
    Type *character = type_qualified(type_basic(TYPE_CHAR), QUALIFIER_CONST);
    Expr *expr = expr_new(EXPR_STRING, type_array_of(character, (int64_t)strlen(text) + 1), name->location);
    expr->text = text;
    return expr;
}

/* Whether an `&` stands before it that is not plainly the binary one. */
static bool has_address_taken(const Token *name)
{
    return name[-1].kind == '&' && name[-2].kind != TOKEN_IDENTIFIER && name[-2].kind != TOKEN_NUMBER;
}

Expr *check_name(Parser *parser, const Token *name)
{
    Symbol *symbol = look_up(parser, NAMES_ORDINARY, name->text);
    Expr *expr = symbol ? NULL : function_name(parser, name);
    if (expr)
        return expr;
    if (!symbol)
        symbol = builtin_function(parser, name->text, name->location);
    if (!symbol && name[1].kind == '(')
        symbol = declare_implicitly(parser, name);
    if (!symbol && string_starts_with(name->text, "__builtin_"))
        return fault(parser, name->location, "the built-in function '%s' is not supported", name->text);
    if (!symbol) {
        fault(parser, name->location, "'%s' is not declared%s", name->text,
              suggest_name(parser, name->text, false));
        bind_name(parser, NAMES_ORDINARY, name->text, symbol_variable(name->text, type_basic(TYPE_ERROR)));
        return faulty_expr(name->location);
    }
    if (symbol->initializer && type_is_const(symbol->type) && !has_address_taken(name) &&
        entity_of(parser, symbol)->constant) {
        expr = expr_copy(entity_of(parser, symbol)->constant);
        expr->location = name->location;
        return expr;
    }
    if (symbol->kind == SYMBOL_FUNCTION && symbol->is_builtin && name[1].kind != '(' && name[1].kind != ')')
        return fault(parser, name->location, "the built-in function '%s' can only be called", name->text);
    expr = name_at(symbol, name->location);
    if (symbol->kind == SYMBOL_FUNCTION && !symbol->is_builtin && !symbol->type->has_prototype)
        note_unprototyped_use(parser, expr);
    return expr;
}

Expr *check_index(Parser *parser, Expr *array, Expr *index, Location location)
{
    if (is_faulty(array) || is_faulty(index))
        return faulty_expr(location);
    bool is_reversed = type_is_integer(array->type) && decayed(index)->type->kind == TYPE_POINTER;
    Expr *base = decayed(is_reversed ? index : array);
    index = is_reversed ? array : index;
    if (base->type->kind != TYPE_POINTER && base->type->kind != TYPE_VECTOR)
        return fault(parser, location, "'%s' has type '%s', and cannot be subscripted", expr_spelling(base),
                     type_spelling(base->type));
    if (!type_is_integer(index->type))
        return fault(parser, index->location, "a subscript must be an integer, not '%s'",
                     type_spelling(index->type));
    Type *element = base->type->kind == TYPE_VECTOR ? type_qualified(base->type->base, base->type->qualifiers)
                                                    : base->type->base;
    if (!type_is_complete(element) && element->kind != TYPE_VOID)
        return fault(parser, location, "the elements of '%s' have the incomplete type '%s'",
                     expr_spelling(base), type_spelling(element));
    Expr *expr = expr_new(EXPR_INDEX, element, array->location);
    expr->left = base;
    expr->right = index;
    return expr;
}

Expr *check_member(Parser *parser, Expr *record, const Token *name)
{
    if (is_faulty(record))
        return record;
    if (!type_is_record(record->type))
        return fault(parser, name->location, "'%s' has type '%s', which has no members%s",
                     expr_spelling(record), type_spelling(record->type),
                     record->type->kind == TYPE_POINTER ? "; did you mean '->'?" : "");
    MemberList path = find_member(parser, record->type, name);
    list_each (member, path) {
        Expr *step =
            expr_new(EXPR_MEMBER, type_qualified(member->type, record->type->qualifiers & ~QUALIFIER_ATOMIC),
                     record->location);
        step->left = record;
        step->member = member;
        record = step;
    }
    return path.count > 0 ? record : faulty_expr(name->location);
}

Expr *check_arrow(Parser *parser, Expr *pointer, const Token *name)
{
    pointer = decayed(pointer);
    if (!is_faulty(pointer) && pointer->type->kind != TYPE_POINTER)
        return fault(parser, name->location, "'->' needs a pointer, and '%s' has type '%s'%s",
                     expr_spelling(pointer), type_spelling(pointer->type),
                     type_is_record(pointer->type) ? "; did you mean '.'?" : "");
    return check_member(parser, check_unary(parser, OP_DEREFERENCE, pointer, pointer->location), name);
}

/* ---- Sizes and alignments */

static bool check_measurable(Parser *parser, const Type *type, Location location)
{
    if (type->kind == TYPE_FOREIGN ||
        (!type_is_complete(type) && type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION)) {
        fault(parser, location, "the size of the incomplete type '%s' is not known", type_spelling(type));
        return false;
    }
    return type->kind != TYPE_ERROR;
}

static Expr *size_of(Parser *parser, Type *type, Location location)
{
    if (!check_measurable(parser, type, location))
        return faulty_expr(location);
    if (!type_is_complete(type))
        return integer_at(1, TYPE_UNSIGNED_LONG, location);
    if (type_is_variably_modified(type) && !type_has_variable_size(type))
        return integer_at(type_size(type), TYPE_UNSIGNED_LONG, location);
    Expr *expr = expr_new(EXPR_SIZEOF, type_basic(TYPE_UNSIGNED_LONG), location);
    expr->operand_type = type;
    return expr;
}

Expr *check_sizeof_value(Parser *parser, Expr *operand, Location location)
{
    if (expr_is_bit_field(operand))
        return fault(parser, location, "'sizeof' cannot be applied to a bit-field");
    Expr *expr = size_of(parser, operand->type, location);
    if (expr->kind == EXPR_SIZEOF && type_has_variable_size(operand->type) && has_side_effects(operand))
        return check_binary(parser, OP_COMMA, operand, expr, location);
    return expr;
}

static const Size *size_of_extent(const TypeName *name, const Symbol *extent)
{
    for (int i = 0; i < name->sizes.count; i++)
        if (name->sizes.items[i].extent == extent)
            return &name->sizes.items[i];
    return NULL;
}

/* sizeof(double[n][m]) is n * m * sizeof(double), and needs no variables for its extents. */
Expr *check_sizeof_type(Parser *parser, const TypeName *name, Location location)
{
    if (name->sizes.count == 0 || !type_is_complete(name->type))
        return size_of(parser, name->type, location);
    Expr *product = NULL;
    Type *type = name->type;
    for (; type_has_variable_size(type); type = type->base) {
        const Size *size = type->extent ? size_of_extent(name, type->extent) : NULL;
        Expr *factor = integer_at(type->length, TYPE_LONG, location);
        if (type->extent)
            factor = size ? expr_copy(size->value) : name_at(type->extent, location);
        factor = converted(factor, type_basic(TYPE_UNSIGNED_LONG));
        product = product ? check_binary(parser, OP_MULTIPLY, product, factor, location) : factor;
    }
    Expr *element = size_of(parser, type, location);
    return product ? check_binary(parser, OP_MULTIPLY, product, element, location) : element;
}

Expr *check_alignof_type(Parser *parser, const Type *type, Location location)
{
    if (!check_measurable(parser, type_element((Type *)type), location))
        return faulty_expr(location);
    return integer_at(type_alignment(type), TYPE_UNSIGNED_LONG, location);
}

Expr *check_alignof_value(Parser *parser, const Expr *operand, Location location)
{
    if (operand->kind == EXPR_NAME && operand->symbol->alignment)
        return integer_at(operand->symbol->alignment, TYPE_UNSIGNED_LONG, location);
    if (operand->kind == EXPR_MEMBER)
        return integer_at(member_alignment(operand->left->type->tag, operand->member), TYPE_UNSIGNED_LONG,
                          location);
    return check_alignof_type(parser, operand->type, location);
}

Expr *check_offsetof(Parser *parser, const TypeName *name, DesignatorList path, Location location)
{
    /* The path is checked as that of an object at address 0, and is then added up. */
    Expr *origin = converted(integer_at(0, TYPE_INT, location), type_pointer_to(name->type));
    Expr *part = check_unary(parser, OP_DEREFERENCE, origin, location);
    list_each (step, path)
        part = step.member ? check_member(parser, part, step.member)
                           : check_index(parser, part, step.first, location);
    if (is_faulty(part) || bit_field_of(part))
        return check_unary(parser, OP_ADDRESS, part, location);

    Expr *sum = integer_at(0, TYPE_UNSIGNED_LONG, location);
    Expr *fixed = sum;
    for (; part != origin; part = part->left) {
        int64_t index = 0;
        if (part->kind == EXPR_MEMBER)
            fixed->integer += (uint64_t)part->member->offset;
        else if (part->kind == EXPR_INDEX && constant_integer(part->right, &index))
            fixed->integer += (uint64_t)index * (uint64_t)type_size(part->type);
        else if (part->kind == EXPR_INDEX)
            sum = check_binary(parser, OP_ADD, sum,
                               check_binary(parser, OP_MULTIPLY, part->right,
                                            size_of(parser, part->type, location), location),
                               location);
    }
    return sum;
}

/* ---- The rest */

Expr *check_generic(Parser *parser, Expr *selector, AssociationList associations)
{
    if (is_faulty(selector))
        return selector;
    Type *type = type_unqualified(decayed(selector)->type);
    Expr *fallback = NULL;
    list_each (association, associations) {
        if (!association.type && fallback)
            return fault(parser, association.location, "this '_Generic' already has a 'default'");
        if (!association.type)
            fallback = association.value;
        else if (type_compatible(type, association.type))
            return association.value;
    }
    return fallback ? fallback
                    : fault(parser, selector->location, "this '_Generic' has no case for '%s'",
                            type_spelling(type));
}

Expr *check_compound_literal(Parser *parser, const TypeName *name, WrittenInitializer *written,
                             Location location)
{
    Initializer *initializer = check_initializer(parser, name->type, written);
    Expr *expr = expr_new(EXPR_COMPOUND_LITERAL, initializer->type, location);
    expr->initializer = initializer;
    return after_sizes(parser, name, expr);
}

Expr *check_statement_expression(Parser *parser, Stmt *block, Location location)
{
    if (!parser->scope->function)
        return fault(parser, location, "a statement expression can only stand inside a function");
    while (block->statements.count > 0 && list_last(block->statements)->kind == STMT_EMPTY)
        block->statements.count--;
    const Stmt *last = block->statements.count > 0 ? list_last(block->statements) : block;
    while (last->kind == STMT_LABEL)
        last = last->body;
    Type *type = last->kind == STMT_EXPRESSION ? type_unqualified(last->value->type) : type_basic(TYPE_VOID);
    for (const Type *part = type; part; part = part->base)
        list_each (stmt, block->statements)
            if (part->extent && stmt->symbol == part->extent)
                return fault(parser, location,
                             "a statement expression whose value has a variable-length array type declared "
                             "inside it is not supported");
    Expr *expr = expr_new(EXPR_STATEMENT, type, location);
    expr->body = block;
    return expr;
}

Expr *check_va_arg(Parser *parser, Expr *list, const TypeName *name, Location location)
{
    if (is_faulty(list) || !check_measurable(parser, name->type, location))
        return faulty_expr(location);
    if (list->type->kind != TYPE_VA_LIST)
        return fault(parser, list->location, "'va_arg' needs a 'va_list', not '%s'",
                     type_spelling(list->type));
    Expr *expr = expr_new(EXPR_VA_ARG, type_unqualified(name->type), location);
    expr->left = list;
    return after_sizes(parser, name, expr);
}

Expr *check_types_compatible(const TypeName *a, const TypeName *b, Location location)
{
    return integer_at(type_compatible(type_unqualified(a->type), type_unqualified(b->type)), TYPE_INT,
                      location);
}

/* Element by element: (T){v[0], v[1], ...}. */
Expr *check_convert_vector(Parser *parser, Expr *vector, const TypeName *name, Location location)
{
    if (is_faulty(vector))
        return vector;
    if (vector->type->kind != TYPE_VECTOR || name->type->kind != TYPE_VECTOR ||
        vector->type->length != name->type->length)
        return fault(parser, location, "'__builtin_convertvector' needs two vector types of the same length");
    Symbol *source = symbol_variable("source", type_unqualified(vector->type));
    WrittenInitializer *elements = written_initializer(NULL, location);
    for (int i = 0; i < name->type->length; i++) {
        Expr *element =
            check_index(parser, name_at(source, location), integer_at(i, TYPE_INT, location), location);
        list_add(&elements->items, written_initializer(element, location));
    }
    Expr *result = check_compound_literal(parser, name, elements, location);
    return check_statement_expression(
        parser, stmt_block(STMTS(stmt_define(source, vector), stmt_expression(result))), location);
}
