/* C's integer operations on polynomials. Sums and products stay polynomials, since signed ones do not
 * overflow and unsigned ones are only held modulo their type (wraps.c). Those that look like hashes become
 * atoms, as all other operations do, and everything in 128 bits. */
#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/trace/trace.h"
#include "transforms/analysis/values/temporaries.h"

enum {
    MAX_TERMS = 32,
    MAX_VALUE_DEGREE = 4,
    MAX_SHIFT = 30,
    /* What is known so far down a chain is too loose to be worth the proofs that a remainder takes. */
    MAX_DIVIDEND_DEPTH = 32,
    /* The keys of atoms that are not made by one of C's operators. */
    CONVERSION = -1,
    FLOOR_QUOTIENT = -2,
};

Type *type_plain(Type *type)
{
    return type_basic(type->kind == TYPE_ENUM ? type->tag->integer_type->kind : type->kind);
}

static bool has_coefficient_above(Poly poly, int bits)
{
    for (int i = 0; i < poly.count; i++)
        if (poly.terms[i].degree > 0 && llabs(poly.terms[i].coefficient) >> bits)
            return true;
    return false;
}

static Atom *computed(Trace *trace, int operation, Type *type, Poly left, Poly right, bool *is_new)
{
    AtomKey key = {operation, type_plain(type), {0}};
    list_add(&key.operands, left);
    list_add(&key.operands, right);
    Atom *atom = atom_for(&trace->summary->atoms, key, is_new);
    if (*is_new && operation != FLOOR_QUOTIENT)
        atom_set_type(atom, type);
    return atom;
}

Poly integer_invariant(Trace *trace, Expr *expr)
{
    int64_t value;
    bool is_constant = constant_integer(expr, &value) && type_size(expr->type) <= 8;
    if (is_constant && !poly_constant(value).has_overflowed)
        return poly_constant(value);
    if (expr_is_larger(expr, LONGEST_EXPANSION))
        return unknown_value(trace, expr->type, 0).number;
    Atom *atom = atom_invariant(&trace->summary->atoms, expr);
    if (is_constant)
        atom->values = interval_point(value);
    return poly_atom(atom);
}

/* A division is guarded, since the nest might never have reached it. It traps on 0, and on the most negative
 * value over -1. */
static Poly invariant_operation(Trace *trace, Operator op, Type *type, Poly left, Poly right)
{
    Expr *expr = expr_binary(op, poly_expr_as(left, type), poly_expr_as(right, type));
    if (op != OP_DIVIDE && op != OP_REMAINDER)
        return integer_invariant(trace, expr);
    int64_t value;
    bool is_constant = poly_is_constant(right, &value);
    Expr *is_safe = is_constant && value != 0 ? NULL : poly_expr_as(right, type);
    if (!type_is_unsigned(type) && (!is_constant || value == -1)) {
        if (type_size(type) > 8)
            return unknown_value(trace, type, 0).number;
        Expr *lowest = expr_int((int64_t)-interval_of_type(type).high);
        Expr *fits = expr_binary(OP_OR, expr_binary(OP_NOT_EQUAL, poly_expr_as(right, type), expr_int(-1)),
                                 expr_binary(OP_GREATER_EQUAL, poly_expr_as(left, type), lowest));
        is_safe = is_safe ? expr_binary(OP_AND, is_safe, fits) : fits;
    }
    return integer_invariant(trace, is_safe ? expr_conditional(is_safe, expr, expr_int(0)) : expr);
}

static Domain between(Domain domain, Poly low, Poly value, Poly high)
{
    return domain_where(domain_where(domain, poly_subtract(value, low)), poly_subtract(high, value));
}

/* C's quotient rounds towards 0; that of a shift rounds down. */
static Poly quotient(Trace *trace, int operation, Type *type, Poly dividend, Poly divisor)
{
    bool is_new;
    Atom *atom = computed(trace, operation, type, dividend, divisor, &is_new);
    int64_t constant;
    if (is_new && poly_is_constant(divisor, &constant) && constant > 0) {
        Poly left_over = poly_subtract(dividend, poly_scaled(poly_atom(atom), constant));
        Poly most = poly_constant(constant - 1);
        Domain all = domain_everything();
        Domain negative = domain_where(all, poly_subtract(poly_constant(-1), dividend));
        atom->definition =
            operation == FLOOR_QUOTIENT
                ? between(all, (Poly){0}, left_over, most)
                : domain_unite(between(domain_where(all, dividend), (Poly){0}, left_over, most),
                               between(negative, poly_scaled(most, -1), left_over, (Poly){0}));
        atom->is_determined = poly_is_determined(dividend);
    } else if (is_new) {
        atom_set_type(atom, type);
    }
    return poly_atom(atom);
}

/* The values of a remainder, going only by signs. */
static Domain remainder_values(Poly remainder, Poly dividend, Poly divisor, bool is_unsigned)
{
    Domain all = domain_everything();
    Poly most = poly_plus(divisor, -1);
    Domain values = between(is_unsigned ? all : domain_where(all, dividend), (Poly){0}, remainder, most);
    if (!is_unsigned)
        values = domain_unite(values, between(domain_where(all, poly_subtract(poly_constant(-1), dividend)),
                                              poly_scaled(most, -1), remainder, (Poly){0}));
    return domain_unite(values, domain_where(all, poly_scaled(divisor, -1)));
}

static Poly remainder_of(Trace *trace, int quotient_operation, Type *type, Poly dividend, Poly divisor)
{
    Poly whole = quotient(trace, quotient_operation, type, dividend, divisor);
    Poly identity = poly_subtract(dividend, poly_multiply(whole, divisor));
    int64_t constant;
    if (poly_is_constant(divisor, &constant) && constant > 0)
        return identity;
    bool is_new;
    Atom *atom = computed(trace, OP_REMAINDER, type, dividend, divisor, &is_new);
    if (is_new) {
        atom->identity = arena_copy(&identity, sizeof identity);
        atom->definition = remainder_values(poly_atom(atom), dividend, divisor, type_is_unsigned(type));
    }
    return poly_atom(atom);
}

static Poly opaque_operation(Trace *trace, Operator op, Type *type, Poly left, Poly right)
{
    if (poly_is_invariant(left) && poly_is_invariant(right))
        return invariant_operation(trace, op, type, left, right);
    /* The offset keeps these apart from quotients and remainders that have a definition. */
    enum { OPAQUE = 1000 };
    bool is_new;
    Atom *atom = computed(trace, OPAQUE + (int)op, type, left, right, &is_new);
    Poly result = poly_atom(atom);
    Domain all = domain_everything();
    if (is_new && op == OP_REMAINDER && integer_is_modular(type))
        atom->definition = remainder_values(result, left, right, true);
    if (is_new && op == OP_BIT_AND && type_size(type) <= 8)
        atom->definition = domain_unite(between(all, (Poly){0}, result, right),
                                        domain_where(all, poly_subtract(poly_constant(-1), right)));
    if (is_new && operator_is_comparison(op))
        atom->definition = between(all, (Poly){0}, result, poly_constant(1));
    return result;
}

static bool is_manageable(Poly result, Type *type)
{
    int64_t value;
    if (type_size(type) > 8)
        return false;
    if (poly_is_constant(result, &value))
        return type_size(type) > 4 || (value >= INT32_MIN && value <= INT32_MAX);
    bool may_wrap = type_is_unsigned(type) && type_size(type) == 4;
    return !result.has_overflowed && result.count <= MAX_TERMS &&
           result.terms[0].degree <= MAX_VALUE_DEGREE && !has_coefficient_above(result, may_wrap ? 20 : 40);
}

/* The result where it is a polynomial in the operands; else an overflowed one. */
static Poly ring_operation(Operator op, Poly left, Poly right)
{
    int64_t bits;
    if (op == OP_ADD || op == OP_SUBTRACT)
        return op == OP_ADD ? poly_add(left, right) : poly_subtract(left, right);
    if (op == OP_MULTIPLY)
        return poly_multiply(left, right);
    if (op == OP_SHIFT_LEFT && poly_is_constant(right, &bits) && bits >= 0 && bits <= MAX_SHIFT)
        return poly_scaled(left, INT64_C(1) << bits);
    return (Poly){.has_overflowed = true};
}

Poly integer_operation(Trace *trace, Operator op, Type *type, Poly left, Poly right)
{
    Poly result = ring_operation(op, left, right);
    /* gcc lets a signed shift wrap, and programs rely on it to extend a sign. */
    if (is_manageable(result, type))
        return op == OP_SHIFT_LEFT && !type_is_unsigned(type) ? integer_exact(trace, result, type) : result;
    int64_t constant;
    bool is_constant = poly_is_constant(right, &constant) && constant >= 0;
    if (op == OP_REMAINDER && type_is_unsigned(type) && is_constant && constant > 0 &&
        (constant & (constant - 1)) == 0 && !poly_is_invariant(left))
        return integer_operation(trace, OP_BIT_AND, type, left, poly_plus(right, -1));
    /* The low bits are the same however often it has wrapped. */
    bool masks = op == OP_BIT_AND && is_constant && (constant & (constant + 1)) == 0 &&
                 type_size(type) <= 8 && constant <= interval_of_type(type).high;
    bool is_followed = is_constant || poly_depth(left) <= MAX_DIVIDEND_DEPTH;
    bool divides = ((op == OP_DIVIDE || op == OP_REMAINDER) && is_followed) ||
                   (op == OP_SHIFT_RIGHT && is_constant && constant <= MAX_SHIFT);
    if ((poly_is_invariant(left) && poly_is_invariant(right)) ||
        !(masks || (divides && integer_is_value(trace, left, type) && integer_is_value(trace, right, type))))
        return opaque_operation(trace, op, type, left, right);
    /* Of what is never negative, the two kinds of quotient agree, and this one has a simpler definition. */
    int division =
        type_is_unsigned(type) || domain_proves(trace->path.domain, left) ? FLOOR_QUOTIENT : OP_DIVIDE;
    if (op == OP_DIVIDE)
        return quotient(trace, division, type, left, right);
    if (op == OP_REMAINDER)
        return remainder_of(trace, division, type, left, right);
    if (op == OP_SHIFT_RIGHT)
        return quotient(trace, FLOOR_QUOTIENT, type, left, poly_constant(INT64_C(1) << constant));
    return remainder_of(trace, FLOOR_QUOTIENT, type, left, poly_plus(right, 1));
}

Poly integer_conversion(Trace *trace, Poly value, Type *from, Type *to)
{
    if (type_plain(from) == type_plain(to))
        return value;
    if (to->kind == TYPE_BOOL || type_size(from) > 8 || type_size(to) > 8) {
        if (poly_is_invariant(value))
            return integer_invariant(trace, expr_cast(poly_expr_as(value, from), to));
        bool is_new;
        return poly_atom(
            computed(trace, CONVERSION, to, value, poly_constant(type_plain(from)->kind), &is_new));
    }
    if (integer_is_modular(from) && type_size(to) > type_size(from))
        value = integer_exact(trace, value, from);
    if (integer_is_modular(to) || type_holds_values_of(to, from))
        return value;
    return integer_exact(trace, value, to);
}

/* A large unsigned int stands for the negative number that it acts as in a sum, as in i + -1u. */
Poly integer_constant(Trace *trace, int64_t value, Type *type)
{
    if (type_size(type) == 4)
        return poly_constant((int32_t)(uint32_t)value);
    return integer_invariant(trace, expr_integer(value, type_plain(type)));
}
