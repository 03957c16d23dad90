/* Decides which of C's conversions must be written. An implicit cast stays implicit, and is not printed, only
 * where C++ is sure to make the same conversion by itself.
 *
 * Types that C finds compatible can differ in C++ (`int (*)()` and `int (*)(int)`), and earlier passes have
 * changed those of symbols. So each node first takes the type that C++ will give it, from its operands, and
 * then each use converts it again as needed. */
#include "ast/edit/build.h"
#include "ast/library.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

typedef LIST(Type *) ResultStack;

static bool is_foreign(const Type *type)
{
    return type->kind == TYPE_FOREIGN;
}

static bool is_pointer(const Expr *expr)
{
    return expr->type->kind == TYPE_POINTER;
}

static bool is_implicit_cast(const Expr *expr)
{
    return expr && expr->kind == EXPR_CAST && expr->is_implicit;
}

static bool decays(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION;
}

/* 2L and 2.0 read better than (long)2 and (double)2. */
static void absorb_into_literal(Expr *cast)
{
    const Expr *literal = cast->left;
    TypeKind kind = cast->type->kind;
    bool is_floating = kind == TYPE_FLOAT || kind == TYPE_DOUBLE;
    if (literal->kind != EXPR_INTEGER || literal->integer > UINT16_MAX ||
        (!is_floating && (kind < TYPE_INT || kind >= TYPE_INT128)))
        return;
    *cast = (Expr){.kind = is_floating ? EXPR_FLOATING : EXPR_INTEGER,
                   .location = literal->location,
                   .type = cast->type,
                   .integer = literal->integer,
                   .floating = (long double)literal->integer};
}

static void show(Expr *expr)
{
    if (!is_implicit_cast(expr) || decays(expr->left->type) ||
        (cxx_same_type(expr->left->type, expr->type) && !bit_field_of(expr->left)))
        return;
    expr->is_implicit = false;
    absorb_into_literal(expr);
}

/* ---- Where the context imposes a type */

static bool is_zero(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && expr->integer == 0 && expr->type->kind != TYPE_BOOL &&
           (!expr->text || expr->text[0] == '0');
}

/* (void *)0, under any implicit conversions. */
static bool is_null(const Expr *expr)
{
    expr = expr_unconverted(expr);
    return expr->kind == EXPR_CAST && is_pointer(expr) && expr->type->base->kind == TYPE_VOID &&
           is_zero(expr->left);
}

static bool pointer_converts(const Type *from, const Type *to)
{
    unsigned lost = type_qualifiers(from->base) & ~type_qualifiers(to->base);
    if (lost || is_foreign(from->base) != is_foreign(to->base))
        return !lost && to->base->kind == TYPE_VOID;
    return cxx_same_type(from->base, to->base) ||
           (to->base->kind == TYPE_VOID && from->base->kind != TYPE_FUNCTION);
}

static bool converts_by_itself(const Expr *value, const Type *to)
{
    const Type *from = value->type;
    if (decays(from) || cxx_same_type(from, to))
        return true;
    if (to->kind == TYPE_POINTER)
        return from->kind == TYPE_POINTER ? pointer_converts(from, to) : is_zero(value);
    if (from->kind == TYPE_POINTER)
        return to->kind == TYPE_BOOL;
    return type_is_arithmetic(from) && from->kind != TYPE_COMPLEX && type_is_arithmetic(to);
}

/* A volatile struct cannot be copied in C++. */
static void shed_volatile(Expr **slot)
{
    Expr *record = *slot;
    if (!record || !type_is_record(record->type) || !(record->type->qualifiers & QUALIFIER_VOLATILE))
        return;
    Type *plain = type_pointer_to(type_without(record->type, QUALIFIER_VOLATILE));
    *slot = expr_unary(OP_DEREFERENCE, expr_forced_cast(expr_unary(OP_ADDRESS, record), plain));
}

static void lower_cast(Expr *cast);

/* Where overloading or deduction sees the type itself. */
static void make_exact(Expr **slot)
{
    Expr *value = *slot;
    show(value);
    bool is_enumerator = value->kind == EXPR_NAME && value->symbol->kind == SYMBOL_ENUMERATOR;
    if (is_enumerator || (value->kind == EXPR_INTEGER && value->text && value->text[0] == '\''))
        *slot = expr_forced_cast(value, value->type);
}

static void convert_to(Expr **slot, Type *target)
{
    if (is_foreign(target)) {
        make_exact(slot);
        return;
    }
    shed_volatile(slot);
    Expr *value = *slot;
    if (is_foreign(value->type) || !(type_is_scalar(target) || target->kind == TYPE_VECTOR))
        return;
    if (target->kind == TYPE_POINTER && is_null(value)) {
        *slot = expr_foreign("NULL", target);
        (*slot)->location = value->location;
        return;
    }
    if (!cxx_same_type(value->type, target)) {
        *slot = expr_forced_cast(value, target);
        (*slot)->is_implicit = true;
        lower_cast(*slot);
    }
    if (is_implicit_cast(*slot) && !converts_by_itself((*slot)->left, target))
        show(*slot);
}

/* A value that is only tested. */
static void convert_condition(Expr *condition)
{
    if (is_implicit_cast(condition) && condition->type->kind != TYPE_BOOL)
        show(condition);
}

/* ---- Braces, in which C++ forbids narrowing */

static bool constant_fits(const Expr *value, const Type *to)
{
    bool is_negated = value->kind == EXPR_UNARY && value->op == OP_NEGATE;
    const Expr *literal = is_negated ? value->left : value;
    if (literal->kind == EXPR_FLOATING)
        return to->kind == TYPE_FLOAT && literal->floating < 1e38 &&
               (literal->floating > 1e-37 || literal->floating == 0);
    int64_t number = (int64_t)literal->integer;
    if (literal->kind == EXPR_NAME && literal->symbol->kind == SYMBOL_ENUMERATOR)
        number = literal->symbol->value;
    else if (literal->kind != EXPR_INTEGER)
        return false;
    if (number < 0 || (is_negated && (type_is_unsigned(to) || type_is_unsigned(literal->type))))
        return false;
    int bits = type_is_floating(to)    ? 11
               : to->kind == TYPE_BOOL ? 1
                                       : 8 * (int)type_size(to) - !type_is_unsigned(to);
    return number >> (to->kind >= TYPE_FLOAT ? 24 : bits < 63 ? bits : 63) == 0;
}

static bool narrows(const Expr *value, const Type *to)
{
    const Type *from = value->type;
    if (to->kind == TYPE_POINTER || to->kind == TYPE_COMPLEX || constant_fits(value, to))
        return false;
    if (type_is_floating(from) || type_is_floating(to))
        return !type_is_floating(from) || to->kind < from->kind;
    return from->kind == TYPE_POINTER || type_size(to) <= type_size(from) ||
           (type_is_unsigned(to) && !type_is_unsigned(from));
}

static void convert_initializer(Initializer *initializer, Type *type, bool is_braced)
{
    if (initializer->value && type->kind != TYPE_ARRAY) {
        convert_to(&initializer->value, type);
        Expr *value = initializer->value;
        if (is_braced && is_implicit_cast(value) && narrows(value->left, value->type))
            show(value);
    }
    list_each (entry, initializer->entries)
        convert_initializer(entry.value, entry.member ? entry.member->type : type->base, true);
}

/* ---- Arithmetic, where the operands decide the type */

/* The operand's type after C++'s promotions, if its cast is left out; NULL where that is not certain. */
static Type *promoted_by_itself(const Expr *operand)
{
    const Expr *value = is_implicit_cast(operand) ? operand->left : operand;
    if (!type_is_arithmetic(value->type) || value->type->kind == TYPE_COMPLEX ||
        operand->type->kind == TYPE_COMPLEX)
        return NULL;
    const Member *field = bit_field_of(value);
    if (!field || value == operand)
        return type_promoted(value->type);
    if (value->kind != EXPR_MEMBER || type_size(value->type) > (int64_t)sizeof(int))
        return NULL;
    return field->bit_width < 8 * (int)sizeof(int) ? type_basic(TYPE_INT) : value->type;
}

static void convert_promoted(Expr *operand)
{
    const Type *own = promoted_by_itself(operand);
    if (!own || own->kind != operand->type->kind)
        show(operand);
}

static bool meet_by_themselves(const Expr *left, const Expr *right, const Type *common)
{
    Type *a = promoted_by_itself(left);
    Type *b = promoted_by_itself(right);
    return a && b && type_common(a, b)->kind == common->kind;
}

static void convert_arithmetic(Expr *left, Expr *right, const Type *common)
{
    /* The real operand of a complex operation is converted to its parameter's type. */
    if (left->type->kind == TYPE_COMPLEX || right->type->kind == TYPE_COMPLEX) {
        show(left->type->kind == TYPE_COMPLEX ? left : NULL);
        show(right->type->kind == TYPE_COMPLEX ? right : NULL);
        return;
    }
    if (!meet_by_themselves(left, right, common))
        show(left);
    if (!meet_by_themselves(left, right, common))
        show(right);
}

static void convert_offset(Expr *offset)
{
    if (is_implicit_cast(offset) &&
        (type_size(offset->type) != sizeof(long) || !type_is_integer(offset->left->type)))
        convert_promoted(offset);
}

static void convert_pointers(Expr **left, Expr **right, Operator op)
{
    bool is_equality = op == OP_EQUAL || op == OP_NOT_EQUAL;
    if (!is_pointer(*left) || (is_pointer(*right) && (is_null(*left) || is_zero(expr_unconverted(*left))))) {
        Expr **other = left;
        left = right;
        right = other;
    }
    show(*left);
    if (is_foreign((*right)->type))
        return;
    if (is_equality || !is_null(*right))
        convert_to(right,
                   type_pointer_to(type_qualified(
                       (*left)->type->base, is_pointer(*right) ? type_qualifiers((*right)->type->base) : 0)));
    else
        *right = expr_forced_cast(*right, (*left)->type);
    if (!is_equality)
        show(*right);
}

static void lower_binary(Expr *expr)
{
    Precedence precedence = operator_precedence(expr->op);
    if (expr->op == OP_COMMA) {
        show(expr->left);
        show(expr->right);
        shed_volatile(&expr->left);
        shed_volatile(&expr->right);
        expr->type = expr->right->type;
    } else if (precedence <= PRECEDENCE_AND) {
        convert_condition(expr->left);
        convert_condition(expr->right);
    } else if (precedence == PRECEDENCE_SHIFT) {
        convert_promoted(expr->left);
        convert_promoted(expr->right);
    } else if (is_pointer(expr)) {
        Expr *pointer = is_pointer(expr->left) ? expr->left : expr->right;
        show(pointer);
        convert_offset(pointer == expr->left ? expr->right : expr->left);
        expr->type = is_pointer(pointer) ? pointer->type : expr->type;
    } else if (is_pointer(expr->left) || is_pointer(expr->right)) {
        convert_pointers(&expr->left, &expr->right, expr->op);
    } else {
        convert_arithmetic(expr->left, expr->right,
                           operator_is_comparison(expr->op) ? expr->left->type : expr->type);
    }
}

static void lower_unary(Expr *expr)
{
    if (expr->op == OP_NOT)
        convert_condition(expr->left);
    else
        convert_promoted(expr->left);
    if (expr->op == OP_ADDRESS)
        expr->type = type_pointer_to(expr->left->type);
    else if (expr->op == OP_DEREFERENCE && is_pointer(expr->left))
        expr->type = expr->left->type->base;
    else if (operator_is_step(expr->op) && is_pointer(expr->left))
        expr->type = type_unqualified(expr->left->type);
}

static void lower_assignment(Expr *expr)
{
    shed_volatile(&expr->left);
    if (is_pointer(expr->left))
        expr->type = type_unqualified(expr->left->type);
    if (expr->op == OP_NONE)
        convert_to(&expr->right, expr->left->type);
    else if (is_pointer(expr->left))
        convert_offset(expr->right);
    else if (operator_precedence(expr->op) == PRECEDENCE_SHIFT)
        convert_promoted(expr->right);
    else
        convert_arithmetic(expr->left, expr->right, expr->right->type);
}

static void lower_conditional(Expr *expr)
{
    Expr **first = expr->left ? &expr->left : &expr->condition;
    if (expr->left)
        convert_condition(expr->condition);
    if (!is_pointer(expr)) {
        shed_volatile(first);
        shed_volatile(&expr->right);
        if (expr->type->kind == TYPE_COMPLEX || bit_field_of(expr_unconverted(*first)) ||
            bit_field_of(expr_unconverted(expr->right))) {
            *first = is_implicit_cast(*first) || expr->type->kind == TYPE_COMPLEX
                         ? *first
                         : expr_forced_cast(*first, expr->type);
            show(*first);
            show(expr->right);
        }
        convert_arithmetic(*first, expr->right, expr->type);
        expr->type = type_unqualified(expr->type);
        return;
    }
    /* Two string literals stay constant, so that a use which wants them so needs no cast. */
    if (is_pointer(*first) && cxx_same_type((*first)->type, expr->right->type))
        expr->type = type_unqualified(expr->right->type);
    bool are_both_null = is_null(*first) || is_zero(expr_unconverted(*first));
    are_both_null &= is_null(expr->right) || is_zero(expr_unconverted(expr->right));
    if (are_both_null || !expr->left)
        *first = expr_forced_cast(*first, expr->type);
    convert_to(first, expr->type);
    convert_to(&expr->right, expr->type);
    if (is_implicit_cast(*first) && is_implicit_cast(expr->right))
        show(*first);
}

/* ---- Casts and calls */

static void lower_cast(Expr *cast)
{
    Expr *value = cast->left;
    cast->type = is_foreign(cast->type) ? cast->type : type_unqualified(cast->type);
    if (decays(value->type) && is_pointer(cast)) {
        Expr *decayed = expr_decayed(value);
        const Type *element = decayed->type->base;
        bool is_wide_string = value->kind == EXPR_STRING && type_size(element) > 1;
        bool gains_volatile =
            type_qualifiers(cast->type->base) & ~type_qualifiers(element) & QUALIFIER_VOLATILE;
        if (cast->is_implicit && cxx_same_type(element, cast->type->base) && !gains_volatile &&
            !is_wide_string) {
            cast->type = decayed->type;
            return;
        }
        cast->is_implicit &= !is_wide_string && !gains_volatile;
        cast->left = value = decayed;
    }
    /* A conversion that loses nothing makes no difference to the next. */
    bool is_promotion = is_implicit_cast(value) && type_is_integer(value->left->type) &&
                        type_is_integer(value->type) && type_is_arithmetic(cast->type) &&
                        type_size(value->left->type) < type_size(value->type) &&
                        !type_is_unsigned(value->type);
    bool is_detour =
        is_implicit_cast(value) && is_pointer(cast) && is_pointer(value) && is_pointer(value->left);
    if (is_promotion || is_detour)
        cast->left = value = value->left;
    show(value);
    shed_volatile(&cast->left);
    /* C++ converts between pointers and integers only of their own size. */
    const Type *integer = is_pointer(cast) ? value->type : is_pointer(value) ? cast->type : NULL;
    if (integer && type_is_integer(integer) && type_size(integer) != sizeof(long) &&
        cast->type->kind != TYPE_BOOL && value->kind != EXPR_INTEGER)
        cast->left = expr_forced_cast(value, type_basic(TYPE_LONG));
}

static bool prototype_accepts(const Type *function, ExprList arguments)
{
    if (arguments.count < function->parameters.count ||
        (arguments.count > function->parameters.count && !function->is_variadic))
        return false;
    list_each (parameter, function->parameters) {
        const Type *given = arguments.items[parameter_index]->type;
        if (is_foreign(given) || is_foreign(parameter))
            continue;
        if (type_is_record(parameter) || type_is_record(given)
                ? parameter->tag != given->tag
                : (parameter->kind == TYPE_POINTER && type_is_floating(given)) ||
                      (given->kind == TYPE_POINTER && type_is_floating(parameter)))
            return false;
    }
    return true;
}

/* A call that was made without the prototype goes on passing what it passed. */
static void call_as_written(Expr *call)
{
    Type *function = type_function(call->left->type->base->base, (TypeList){0});
    list_each (argument, call->arguments)
        list_add(&function->parameters, type_unqualified(argument->type));
    call->left = expr_forced_cast(call->left, type_pointer_to(function));
}

/* The functions of abi.h are C, with prototypes that the tree does not hold. */
static bool is_runtime_call(const Expr *call)
{
    return call->left->kind == EXPR_FOREIGN && string_starts_with(call->left->text, "acc2cuda_");
}

static void lower_call(Expr *call)
{
    const Symbol *callee = expr_callee(call);
    show(call->left);
    bool has_signature = is_pointer(call->left) && call->left->type->base->kind == TYPE_FUNCTION;
    bool is_intrinsic = callee && library_is_intrinsic(callee);
    if (has_signature && !is_intrinsic && !prototype_accepts(call->left->type->base, call->arguments))
        call_as_written(call);
    const Type *function = has_signature ? call->left->type->base : NULL;
    list_each (argument, call->arguments) {
        Expr **slot = &call->arguments.items[argument_index];
        /* The type of a va_list would bring the global function of the same name into overloading. */
        if (callee && !is_intrinsic && argument->type->kind == TYPE_VA_LIST)
            expr_unconverted(call->left)->is_parenthesised = true;
        if (is_runtime_call(call) && argument->type->kind == TYPE_LONG) {
            convert_offset(argument);
        } else if (!function || (callee && callee->template_parameters.count)) {
            make_exact(slot);
        } else if (argument_index < function->parameters.count) {
            convert_to(slot, function->parameters.items[argument_index]);
        } else {
            shed_volatile(slot);
            if (!is_implicit_cast(argument) || argument->left->type->kind != TYPE_FLOAT ||
                argument->type->kind != TYPE_DOUBLE || (is_intrinsic && !function->parameters.count))
                convert_promoted(argument);
        }
    }
    if (function && !is_intrinsic && is_pointer(call) && function->base->kind == TYPE_POINTER)
        call->type = function->base;
}

static void lower_member(Expr **slot)
{
    Expr *expr = *slot;
    bool is_volatile = type_qualifiers(expr->type) & QUALIFIER_VOLATILE;
    expr->type = type_qualified(expr->member->type,
                                expr->left->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE));
    const Expr *whole = expr->left;
    while (whole->kind == EXPR_MEMBER)
        whole = whole->left;
    bool is_lvalue = whole->kind == EXPR_NAME || whole->kind == EXPR_INDEX || whole->kind == EXPR_UNARY;
    if (is_volatile && is_lvalue && type_is_record(expr->type) &&
        !(expr->type->qualifiers & QUALIFIER_VOLATILE)) {
        Type *pointer = type_pointer_to(type_qualified(expr->type, QUALIFIER_VOLATILE));
        *slot = expr_unary(OP_DEREFERENCE, expr_forced_cast(expr_unary(OP_ADDRESS, expr), pointer));
    }
}

static void lower_name(Expr **slot)
{
    Expr *name = *slot;
    Type *used_as = name->type;
    name->type = name->symbol->type;
    if (name->symbol->kind == SYMBOL_ENUMERATOR &&
        (used_as->kind != TYPE_INT || name->type->kind != TYPE_INT))
        *slot = expr_forced_cast(name, used_as);
}

static void lower_statement_value(Expr *expr)
{
    Stmt *last = expr->body;
    while (last->kind == STMT_LABEL || last->statements.count)
        last = last->kind == STMT_LABEL ? last->body : list_last(last->statements);
    if (expr->type->kind != TYPE_VOID && last->kind == STMT_EXPRESSION && is_pointer(last->value))
        expr->type = last->value->type;
}

static bool enter_expr(Expr **slot, void *context)
{
    ResultStack *results = ((Lowering *)context)->state;
    if ((*slot)->kind == EXPR_LAMBDA)
        list_add(results, (*slot)->symbol->type->base);
    return true;
}

static void leave_expr(Expr **slot, void *context)
{
    Expr *expr = *slot;
    list_each (argument, expr->template_arguments)
        show(argument);
    if (expr->kind == EXPR_NAME) {
        lower_name(slot);
    } else if (expr->kind == EXPR_STRING) {
        expr->type = type_qualified(expr->type, type_size(expr->type->base) == 1 ? QUALIFIER_CONST : 0);
    } else if (expr->kind == EXPR_UNARY) {
        lower_unary(expr);
    } else if (expr->kind == EXPR_BINARY) {
        lower_binary(expr);
    } else if (expr->kind == EXPR_ASSIGN) {
        lower_assignment(expr);
    } else if (expr->kind == EXPR_CONDITIONAL) {
        lower_conditional(expr);
    } else if (expr->kind == EXPR_CAST) {
        lower_cast(expr);
    } else if (expr->kind == EXPR_CALL) {
        lower_call(expr);
    } else if (expr->kind == EXPR_INDEX) {
        show(expr->left);
        convert_offset(expr->right);
        expr->type = is_pointer(expr->left) ? expr->left->type->base : expr->type;
    } else if (expr->kind == EXPR_MEMBER) {
        lower_member(slot);
    } else if (expr->kind == EXPR_COMPOUND_LITERAL) {
        convert_initializer(expr->initializer, expr->type, true);
    } else if (expr->kind == EXPR_STATEMENT) {
        lower_statement_value(expr);
    } else if (expr->kind == EXPR_LAMBDA) {
        ((ResultStack *)((Lowering *)context)->state)->count--;
    } else {
        show(expr->left);
    }
}

static void leave_stmt(Stmt **slot, void *context)
{
    const Lowering *lowering = context;
    const ResultStack *results = lowering->state;
    Stmt *stmt = *slot;
    if (stmt->kind == STMT_DECLARATION && stmt->is_definition && stmt->symbol->initializer) {
        convert_initializer(stmt->symbol->initializer, stmt->symbol->type, false);
    } else if (stmt->kind == STMT_RETURN && stmt->value) {
        convert_to(&stmt->value, results->count ? list_last(*results) : lowering->function->type->base);
    } else if (stmt->kind == STMT_SWITCH) {
        convert_promoted(stmt->value);
    } else if (stmt->kind == STMT_EXPRESSION || stmt->kind == STMT_GOTO) {
        show(stmt->value);
        shed_volatile(&stmt->value);
    } else if (stmt->kind == STMT_ASM) {
        list_each (input, stmt->assembly->inputs)
            show(input.value);
    } else if (stmt->kind != STMT_CASE) {
        convert_condition(stmt->value);
    }
}

void lower_conversions(Lowering *lowering)
{
    ResultStack results = {0}; /* of the lambdas around */
    rewrite_unit(lowering, (Visitor){.expr = enter_expr, .after_expr = leave_expr, .after_stmt = leave_stmt},
                 &results);
}
