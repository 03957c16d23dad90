/* Conversions, implicit and written (C17 6.3, 6.5.4, 6.5.16.1). As gcc 12 does, this lets pointers and
 * integers mix with a warning. */
#include "parser/c/expressions.h"

#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"

static Expr *implicit_cast(Expr *operand, Type *type)
{
    Expr *cast = expr_new(EXPR_CAST, type, operand->location);
    cast->left = operand;
    cast->is_implicit = true;
    return cast;
}

Expr *decayed(Expr *expr)
{
    if (expr->type->kind == TYPE_ARRAY)
        return implicit_cast(expr, type_pointer_to(expr->type->base));
    return expr->type->kind == TYPE_FUNCTION ? implicit_cast(expr, type_pointer_to(expr->type)) : expr;
}

/* Stricter than compatibility, and blind to the outermost qualifiers. */
static bool is_same_type(const Type *a, const Type *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind || a->tag != b->tag || a->length != b->length || a->extent != b->extent ||
        a->has_prototype != b->has_prototype || a->is_variadic != b->is_variadic ||
        a->parameters.count != b->parameters.count)
        return false;
    list_each (parameter, a->parameters)
        if (!is_same_type(parameter, b->parameters.items[parameter_index]))
            return false;
    return !a->base || (a->base->qualifiers == b->base->qualifiers && is_same_type(a->base, b->base));
}

Expr *converted(Expr *expr, Type *type)
{
    expr = decayed(expr);
    return is_faulty(expr) || is_same_type(expr->type, type) ? expr
                                                             : implicit_cast(expr, type_unqualified(type));
}

Type *operand_type(const Expr *expr)
{
    enum { INT_BITS = 32 };
    const Member *field = bit_field_of(expr);
    if (!field || field->bit_width > INT_BITS)
        return type_promoted(expr->type);
    return type_basic(field->bit_width == INT_BITS && type_is_unsigned(expr->type) ? TYPE_UNSIGNED_INT
                                                                                   : TYPE_INT);
}

Expr *promoted(Expr *expr)
{
    return type_is_integer(expr->type) ? converted(expr, operand_type(expr)) : decayed(expr);
}

bool is_null_pointer(const Expr *expr)
{
    const Type *type = expr->type;
    if (expr->kind == EXPR_CAST && type->kind == TYPE_POINTER && type->base->kind == TYPE_VOID &&
        !type->base->qualifiers)
        expr = expr->left;
    int64_t value = 0;
    return constant_integer(expr, &value) && value == 0;
}

bool is_lvalue(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NAME:
        return expr->symbol->kind == SYMBOL_VARIABLE;
    case EXPR_STRING:
    case EXPR_COMPOUND_LITERAL:
        return true;
    case EXPR_INDEX:
        return expr->left->type->kind == TYPE_POINTER || is_lvalue(expr->left);
    case EXPR_MEMBER:
        return is_lvalue(expr->left);
    case EXPR_UNARY:
        return expr->op == OP_DEREFERENCE ||
               ((expr->op == OP_REAL || expr->op == OP_IMAGINARY) && is_lvalue(expr->left));
    default:
        return false;
    }
}

static bool is_effect(Expr *expr, void *context)
{
    (void)context;
    return expr_modified(expr) || expr->kind == EXPR_CALL || expr->kind == EXPR_STATEMENT ||
           expr->kind == EXPR_VA_ARG || (expr->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
}

bool has_side_effects(Expr *expr)
{
    return expr_any(expr, is_effect, NULL);
}

bool require_constant(Parser *parser, const Expr *expr, const char *purpose, int64_t *value)
{
    if (constant_integer(expr, value))
        return true;
    if (!is_faulty(expr))
        fault(parser, expr->location, "%s must be an integer constant", purpose);
    return false;
}

Expr *check_condition(Parser *parser, Expr *condition)
{
    condition = decayed(condition);
    if (is_faulty(condition) || type_is_scalar(condition->type) || condition->type->kind == TYPE_FOREIGN)
        return condition;
    return fault(parser, condition->location, "a condition must be a number or a pointer, not '%s'",
                 type_spelling(condition->type));
}

/* ---- Casts to variably modified types */

Expr *after_sizes(Parser *parser, const TypeName *name, Expr *expr)
{
    if (name->sizes.count == 0 || is_faulty(expr))
        return expr;
    if (!parser->scope->function)
        return fault(parser, expr->location,
                     "a variable-length array type cannot be used outside a function");
    Expr *assignments = NULL;
    list_each (size, name->sizes) {
        Location location = size.value->location;
        list_add(&parser->scope->block->loose_extents, size.extent);
        Expr *assignment =
            check_assignment(parser, OP_NONE, name_at(size.extent, location), size.value, location);
        assignments =
            assignments ? check_binary(parser, OP_COMMA, assignments, assignment, location) : assignment;
    }
    return check_binary(parser, OP_COMMA, assignments, expr, expr->location);
}

/* In `double (*a)[n] = (double (*)[n])p` the cast's own extents are never read, so it can go without them. */
static Expr *without_idle_sizes(Parser *parser, Expr *value, Type *target)
{
    const TypeName *name = value->kind == EXPR_BINARY ? map_get(&parser->sized_casts, value) : NULL;
    if (!name || target->kind != TYPE_POINTER)
        return value;
    list_each (size, name->sizes)
        for (const Type *part = target; part; part = part->base)
            if (part->extent == size.extent)
                return value;
    SymbolList *loose = &parser->scope->block->loose_extents;
    int kept = 0;
    list_each (extent, *loose) {
        bool is_idle = false;
        list_each (size, name->sizes)
            is_idle = is_idle || size.extent == extent;
        if (!is_idle)
            loose->items[kept++] = extent;
    }
    loose->count = kept;
    value->right->type = type_unqualified(target);
    return value->right;
}

/* ---- Assignment */

static bool are_alike(Type *a, Type *b)
{
    if (a->kind == TYPE_POINTER && b->kind == TYPE_POINTER)
        return are_alike(a->base, b->base);
    return type_compatible(type_unqualified(a), type_unqualified(b)) || a->kind == TYPE_VOID ||
           b->kind == TYPE_VOID || (type_is_integer(a) && type_is_integer(b) && type_size(a) == type_size(b));
}

static bool is_convertible(Type *from, Type *to)
{
    if (from->kind == TYPE_FOREIGN || (type_is_arithmetic(from) && type_is_arithmetic(to)))
        return true;
    if (from->kind == TYPE_POINTER || to->kind == TYPE_POINTER)
        return (from->kind == TYPE_POINTER || type_is_integer(from)) &&
               (to->kind == TYPE_POINTER || type_is_integer(to));
    if (from->kind == TYPE_VECTOR && to->kind == TYPE_VECTOR)
        return type_size(from) == type_size(to);
    return from->kind != TYPE_VOID && type_compatible(type_unqualified(from), type_unqualified(to));
}

static bool is_doubtful(const Expr *value, Type *to)
{
    Type *from = value->type;
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER)
        return !are_alike(from->base, to->base);
    if (to->kind == TYPE_POINTER)
        return type_is_integer(from) && !is_null_pointer(value);
    return from->kind == TYPE_POINTER && to->kind != TYPE_BOOL;
}

Expr *converted_by_assignment(Parser *parser, Expr *value, Type *type, const char *purpose)
{
    value = without_idle_sizes(parser, decayed(value), type);
    if (is_faulty(value) || type->kind == TYPE_ERROR)
        return faulty_expr(value->location);
    if (!is_convertible(value->type, type))
        return fault(parser, value->location, "cannot convert '%s' to '%s' in %s", type_spelling(value->type),
                     type_spelling(type), purpose);
    if (is_doubtful(value, type))
        caution(parser, value->location, "'%s' is converted to '%s' without a cast in %s",
                type_spelling(value->type), type_spelling(type), purpose);
    return converted(value, type);
}

/* ---- Casts */

Expr *union_holding(Expr *value, Type *type)
{
    value = decayed(value);
    list_each (member, type->tag->members) {
        bool fits_pointer = member->type->kind == TYPE_POINTER && is_null_pointer(value);
        if (!fits_pointer &&
            !type_compatible(type_unqualified(member->type), type_unqualified(value->type)) &&
            !(member->type->kind == TYPE_POINTER && value->type->kind == TYPE_POINTER &&
              are_alike(member->type, value->type)))
            continue;
        Expr *literal = expr_new(EXPR_COMPOUND_LITERAL, type, value->location);
        Initializer *held = NEW(Initializer);
        *held = (Initializer){.type = member->type, .value = converted(value, member->type)};
        literal->initializer = NEW(Initializer);
        literal->initializer->type = type;
        list_add(&literal->initializer->entries, (InitializerEntry){.member = member, .value = held});
        return literal;
    }
    return NULL;
}

static bool is_castable(Type *from, Type *to)
{
    if (to->kind == TYPE_ARRAY || to->kind == TYPE_FUNCTION)
        return false;
    if ((from->kind == TYPE_VECTOR && type_is_integer(to)) ||
        (to->kind == TYPE_VECTOR && type_is_integer(from)))
        return type_size(from) == type_size(to);
    return to->kind == TYPE_VOID || is_convertible(from, to);
}

Expr *check_cast(Parser *parser, const TypeName *target, Expr *operand, Location location)
{
    Type *type = type_unqualified(target->type);
    operand = decayed(operand);
    if (is_faulty(operand) || type->kind == TYPE_ERROR)
        return faulty_expr(location);
    if (!is_castable(operand->type, type)) {
        Expr *holder = type->kind == TYPE_UNION ? union_holding(operand, type) : NULL;
        return holder ? holder
                      : fault(parser, location, "cannot cast '%s' to '%s'", type_spelling(operand->type),
                              type_spelling(type));
    }
    Expr *cast = expr_new(EXPR_CAST, type, location);
    cast->left = operand;
    Expr *whole = after_sizes(parser, target, cast);
    if (whole->kind == EXPR_BINARY) {
        bool is_plain = true;
        list_each (size, target->sizes)
            is_plain = is_plain && !has_side_effects(size.value);
        if (is_plain)
            map_put(&parser->sized_casts, whole, (void *)target);
    }
    return whole;
}
