#include "transforms/optimise/rehearsal/guesses.h"

#include "ast/query.h"
#include "transforms/analysis/syntax/lvalues.h"

enum {
    ARRAY_BITS = 46, /* each array lies in the middle of that much room */
    MOST_ARRAYS = 1 << 16,
    LARGEST_COPIED = 2048,
};

/* ---- Memory */

static const void *key_of(int64_t number)
{
    return (const void *)(uintptr_t)number; // NOLINT(performance-no-int-to-ptr)
}

const void *guessed_array(int64_t address)
{
    return key_of((int64_t)((uint64_t)address >> ARRAY_BITS) + 1);
}

int64_t guessed_offset(int64_t address)
{
    return (address & ((INT64_C(1) << ARRAY_BITS) - 1)) - (INT64_C(1) << (ARRAY_BITS - 1));
}

static int64_t new_array(Guesses *guesses)
{
    return ((2 + guesses->arrays++ % MOST_ARRAYS) << ARRAY_BITS) + (INT64_C(1) << (ARRAY_BITS - 1));
}

static bool is_small(const Type *type)
{
    return type_is_complete(type) && !type_has_variable_size(type) && type_size(type) <= LARGEST_COPIED;
}

static int64_t new_place(Guesses *guesses, const Type *type)
{
    if (type->kind == TYPE_ARRAY || !is_small(type))
        return new_array(guesses);
    guesses->scalar_bytes += type_size(type) + 1;
    return (INT64_C(1) << ARRAY_BITS) + guesses->scalar_bytes - type_size(type);
}

Guess guess_unknown(Guesses *guesses, const Type *type)
{
    /* No two sizes are so close that one could pass for the other and a rim. */
    enum { LEAST_SIZE = 600, SPACING = 38, SIZES = 61 };
    if (type->kind == TYPE_POINTER)
        return (Guess){.number = new_array(guesses)};
    if (type_is_record(type))
        return (Guess){.number = new_place(guesses, type)};
    return (Guess){.number = type_is_integer(type) ? LEAST_SIZE + SPACING * (guesses->sizes++ % SIZES) : 0};
}

static bool is_followed(const Type *type)
{
    return type_is_integer(type) || type->kind == TYPE_POINTER;
}

static void put(Guesses *guesses, int64_t address, Guess value)
{
    map_put(&guesses->cells, key_of(address), arena_copy(&value, sizeof value));
}

static Guess load(Guesses *guesses, int64_t address, const Type *type)
{
    if (!type_is_arithmetic(type) && type->kind != TYPE_POINTER)
        return (Guess){.number = address};
    const Guess *cell = is_followed(type) ? map_get(&guesses->cells, key_of(address)) : NULL;
    /* A null pointer is most likely set by code that was skipped. */
    if (cell && (cell->number || type->kind != TYPE_POINTER))
        return *cell;
    Guess value = guess_unknown(guesses, type);
    if (is_followed(type))
        put(guesses, address, value);
    return value;
}

static void store(Guesses *guesses, int64_t address, const Type *type, Guess value)
{
    if (is_followed(type)) {
        put(guesses, address, value);
    } else if (type->kind == TYPE_STRUCT && is_small(type)) {
        list_each (member, type->tag->members)
            store(guesses, address + member->offset, member->type,
                  load(guesses, value.number + member->offset, member->type));
    } else if (type->kind == TYPE_ARRAY && is_small(type) && !type_is_floating(type->base)) {
        for (int64_t i = 0, size = type_size(type->base); i < type->length; i++)
            store(guesses, address + i * size, type->base,
                  load(guesses, value.number + i * size, type->base));
    }
}

void guess_forget(Guesses *guesses, int64_t address, const Type *type)
{
    if (is_followed(type))
        put(guesses, address, guess_unknown(guesses, type));
}

/* ---- Variables */

static void initialise(Guesses *guesses, int64_t address, const Initializer *initializer)
{
    const Type *type = initializer->type;
    if (initializer->value)
        store(guesses, address, type, guess_value(guesses, initializer->value));
    if (!is_small(type))
        return;
    list_each (entry, initializer->entries)
        for (int64_t i = entry.first; i == entry.first || i <= entry.last; i++)
            initialise(guesses, address + (entry.member ? entry.member->offset : i * type_size(type->base)),
                       entry.value);
}

static int64_t new_home(Guesses *guesses, const Symbol *variable)
{
    int64_t address = new_place(guesses, variable->type);
    map_put(&guesses->homes, variable, (void *)key_of(address));
    return address;
}

void guess_declaration(Guesses *guesses, const Symbol *variable)
{
    int64_t address = new_home(guesses, variable);
    if (variable->initializer)
        initialise(guesses, address, variable->initializer);
}

void guess_bind(Guesses *guesses, const Symbol *variable, Guess value)
{
    store(guesses, new_home(guesses, variable), variable->type, value);
}

static int64_t home_of(Guesses *guesses, const Symbol *variable)
{
    if (!map_get(&guesses->homes, variable))
        guess_declaration(guesses, variable);
    return (int64_t)(uintptr_t)map_get(&guesses->homes, variable);
}

static int64_t size_of(Guesses *guesses, const Type *type)
{
    if (type->kind == TYPE_ARRAY && type_has_variable_size(type)) {
        int64_t length = type->extent
                             ? load(guesses, home_of(guesses, type->extent), type->extent->type).number
                             : type->length;
        return (int64_t)((uint64_t)length * (uint64_t)size_of(guesses, type->base));
    }
    return type_is_complete(type) && type->kind != TYPE_FUNCTION && type->kind != TYPE_FOREIGN
               ? type_size(type)
               : 1;
}

/* ---- Expressions. Numbers have 64 bits, whatever their types. */

static int64_t moved_by(Guesses *guesses, int64_t address, int64_t count, const Type *element)
{
    return (int64_t)((uint64_t)address + (uint64_t)count * (uint64_t)size_of(guesses, element));
}

int64_t guess_address(Guesses *guesses, const Expr *lvalue)
{
    if (lvalue->kind == EXPR_NAME && lvalue->symbol->kind == SYMBOL_VARIABLE)
        return home_of(guesses, lvalue->symbol);
    if (lvalue->kind == EXPR_MEMBER)
        return (int64_t)((uint64_t)guess_value(guesses, lvalue->left).number +
                         (uint64_t)lvalue->member->offset);
    if (expr_is_indirection(lvalue)) {
        int64_t base = guess_value(guesses, lvalue->left).number;
        return lvalue->right
                   ? moved_by(guesses, base, guess_value(guesses, lvalue->right).number, lvalue->type)
                   : base;
    }
    int64_t place = new_place(guesses, lvalue->type);
    if (lvalue->kind == EXPR_COMPOUND_LITERAL)
        initialise(guesses, place, lvalue->initializer);
    return place;
}

static int64_t quotient_of(Operator op, int64_t a, int64_t b)
{
    if (b == 0 || b == -1)
        return 0;
    return op == OP_DIVIDE ? a / b : a % b;
}

static int64_t computed(Operator op, int64_t a, int64_t b)
{
    switch (op) {
    case OP_ADD:
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case OP_SUBTRACT:
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case OP_MULTIPLY:
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case OP_DIVIDE:
    case OP_REMAINDER:
        return quotient_of(op, a, b);
    case OP_SHIFT_LEFT:
        return (int64_t)((uint64_t)a << (b & 63));
    case OP_SHIFT_RIGHT:
        return a >> (b & 63);
    case OP_BIT_AND:
        return a & b;
    case OP_BIT_OR:
        return a | b;
    case OP_BIT_XOR:
        return a ^ b;
    case OP_EQUAL:
        return a == b;
    case OP_NOT_EQUAL:
        return a != b;
    case OP_LESS:
        return a < b;
    case OP_LESS_EQUAL:
        return a <= b;
    case OP_GREATER:
        return a > b;
    case OP_GREATER_EQUAL:
        return a >= b;
    default:
        return b;
    }
}

static Guess combined(Guesses *guesses, Operator op, const Expr *operands, Guess left, Guess right)
{
    const Type *type = operands->left->type, *other = operands->right ? operands->right->type : NULL;
    /* A made-up size is too large for an exponent. */
    if ((op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) && !right.is_known && right.number > 40)
        right.number = (op == OP_SHIFT_LEFT ? 9 : 0) + right.number % 3;
    Guess result = {computed(op, left.number, right.number), left.is_known && right.is_known};
    bool moves = op == OP_ADD || op == OP_SUBTRACT;
    if (moves && type->kind == TYPE_POINTER && other && other->kind == TYPE_POINTER)
        result.number = quotient_of(OP_DIVIDE, result.number, size_of(guesses, type->base));
    else if (moves && type->kind == TYPE_POINTER)
        result.number = moved_by(guesses, left.number, computed(op, 0, right.number), type->base);
    else if (moves && other && other->kind == TYPE_POINTER)
        result.number = moved_by(guesses, right.number, left.number, other->base);
    else if (op == OP_BIT_AND && !right.is_known && right.number > 0 && right.number < INT32_MAX)
        /* A size that makes a mask is a power of two in a real run. */
        result.number = (left.number % (right.number + 1) + right.number + 1) % (right.number + 1);
    return result;
}

static Guess guess_logical(Guesses *guesses, const Expr *expr)
{
    bool decisive = expr->op == OP_OR;
    Guess left = guess_value(guesses, expr->left);
    if (left.is_known && (left.number != 0) == decisive)
        return (Guess){decisive, true};
    Guess right = guess_value(guesses, expr->right);
    bool right_decides = (right.number != 0) == decisive;
    return (Guess){right_decides || (left.number != 0) == decisive ? decisive : !decisive,
                   right.is_known && (left.is_known || right_decides)};
}

static Guess guess_change(Guesses *guesses, const Expr *expr)
{
    bool is_step = expr->kind == EXPR_UNARY;
    bool adds = expr->op == OP_PRE_INCREMENT || expr->op == OP_POST_INCREMENT;
    Operator op = !is_step ? expr->op : adds ? OP_ADD : OP_SUBTRACT;
    Guess value = is_step ? (Guess){1, true} : guess_value(guesses, expr->right);
    int64_t address = guess_address(guesses, expr->left);
    Guess before = op == OP_NONE ? value : load(guesses, address, expr->left->type);
    if (op != OP_NONE)
        value = combined(guesses, op, expr, before, value);
    store(guesses, address, expr->left->type, value);
    return expr->op == OP_POST_INCREMENT || expr->op == OP_POST_DECREMENT ? before : value;
}

static Guess guess_unary(Guesses *guesses, const Expr *expr)
{
    if (expr->op == OP_ADDRESS)
        return (Guess){.number = guess_address(guesses, expr->left)};
    Guess value = guess_value(guesses, expr->left);
    value.number = expr->op == OP_NOT          ? !value.number
                   : expr->op == OP_NEGATE     ? computed(OP_SUBTRACT, 0, value.number)
                   : expr->op == OP_COMPLEMENT ? ~value.number
                                               : value.number;
    return value;
}

/* A size is often a choice between an argument and a default, so an unknown choice gives a size of its own.
 */
static Guess guess_choice(Guesses *guesses, const Expr *expr)
{
    Guess condition = guess_value(guesses, expr->condition);
    Guess value = !condition.number ? guess_value(guesses, expr->right)
                  : expr->left      ? guess_value(guesses, expr->left)
                                    : condition;
    return !condition.is_known && value.is_known && guesses->call
               ? guess_unknown(guesses, expr->type)
               : (Guess){value.number, value.is_known && condition.is_known};
}

static Guess guess_call(Guesses *guesses, const Expr *call)
{
    GuessList arguments = {0};
    list_each (argument, call->arguments)
        list_add(&arguments, guess_value(guesses, argument));
    switch (arguments.count > 1 ? expr_called_intrinsic(call) : INTRINSIC_NONE) {
    case INTRINSIC_DEVICE_POINTER:
    case INTRINSIC_DEVICE_POINTER_IF_PRESENT:
    case INTRINSIC_CURRENT_VALUE:
        return list_last(arguments);
    case INTRINSIC_DEVICE_POINTER_BESIDE:
    case INTRINSIC_DEVICE_RESULT:
    case INTRINSIC_DEVICE_SCALAR:
    case INTRINSIC_HOST_POINTER:
        return arguments.items[1];
    default:
        return guesses->call ? guesses->call(guesses, call, arguments) : guess_unknown(guesses, call->type);
    }
}

Guess guess_value(Guesses *guesses, const Expr *expr)
{
    if (expr_modified(expr))
        return guess_change(guesses, expr);
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_ENUMERATOR)
        return (Guess){expr->symbol->value, true};
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_MEMBER || expr->kind == EXPR_COMPOUND_LITERAL ||
        expr_is_indirection(expr))
        return load(guesses, guess_address(guesses, expr), expr->type);
    Guess left = {0};
    switch (expr->kind) {
    case EXPR_INTEGER:
        return (Guess){(int64_t)expr->integer, true};
    case EXPR_SIZEOF:
        return (Guess){size_of(guesses, expr->operand_type), !type_has_variable_size(expr->operand_type)};
    case EXPR_CAST:
        left = guess_value(guesses, expr->left);
        if (type_is_floating(expr->left->type) || type_is_floating(expr->type))
            return guess_unknown(guesses, expr->type);
        return expr->type->kind == TYPE_BOOL ? (Guess){left.number != 0, left.is_known} : left;
    case EXPR_UNARY:
        return guess_unary(guesses, expr);
    case EXPR_BINARY:
        if (expr->op == OP_AND || expr->op == OP_OR)
            return guess_logical(guesses, expr);
        left = guess_value(guesses, expr->left);
        return combined(guesses, expr->op, expr, left, guess_value(guesses, expr->right));
    case EXPR_CONDITIONAL:
        return guess_choice(guesses, expr);
    case EXPR_CALL:
        return guess_call(guesses, expr);
    default:
        return guess_unknown(guesses, expr->type);
    }
}
