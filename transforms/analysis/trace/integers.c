/* C's integer operations on polynomials. Sums and products are taken not to wrap around, since a subscript
 * that did would leave its array; those that look like hashes become atoms, as all other operations do. */
#include "transforms/analysis/trace/trace.h"

#include "ast/build.h"
#include "ast/constant.h"

#include <stdlib.h>

enum {
    MAX_TERMS = 32,
    MAX_VALUE_DEGREE = 4,
    MAX_SHIFT = 30,
    /* The keys of atoms that are not made by one of C's operators. */
    CONVERSION = -1,
    FLOOR_QUOTIENT = -2,
};

static Type *plain_type(Type *type)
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

bool integer_is_unwrapped(const Trace *trace, Poly value, Type *type)
{
    return !type_is_unsigned(type) || domain_proves(trace->path.domain, value);
}

static Atom *computed(Trace *trace, int operation, Type *type, Poly left, Poly right, bool *is_new)
{
    AtomKey key = {operation, plain_type(type), {0}};
    list_add(&key.operands, left);
    list_add(&key.operands, right);
    Atom *atom = atom_for(&trace->summary->atoms, key, is_new);
    atom->is_nonnegative |= operation != FLOOR_QUOTIENT && type_is_unsigned(type);
    return atom;
}

/* A division is guarded, since the nest might never have reached it. */
static Poly invariant_operation(Trace *trace, Operator op, Type *type, Poly left, Poly right)
{
    Expr *expr = expr_binary(op, poly_expr_as(left, type), poly_expr_as(right, type));
    int64_t value;
    if (constant_integer(expr, &value) && !poly_constant(value).has_overflowed)
        return poly_constant(value);
    if ((op == OP_DIVIDE || op == OP_REMAINDER) && (!poly_is_constant(right, &value) || value == 0))
        expr = expr_conditional(poly_expr_as(right, type), expr, expr_int(0));
    return poly_atom(atom_invariant(&trace->summary->atoms, expr));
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
    if (is_new && op == OP_REMAINDER && type_is_unsigned(type))
        atom->definition = remainder_values(result, left, right, true);
    if (is_new && op == OP_BIT_AND)
        atom->definition = domain_unite(between(all, (Poly){0}, result, right),
                                        domain_where(all, poly_subtract(poly_constant(-1), right)));
    if (is_new && operator_is_comparison(op))
        atom->definition = between(all, (Poly){0}, result, poly_constant(1));
    return result;
}

static bool is_manageable(Poly result, Type *type)
{
    int64_t value;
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
    if (is_manageable(result, type))
        return result;
    int64_t constant;
    bool is_constant = poly_is_constant(right, &constant) && constant >= 0;
    bool divides = op == OP_DIVIDE || op == OP_REMAINDER ||
                   (op == OP_SHIFT_RIGHT && is_constant && constant <= MAX_SHIFT) ||
                   (op == OP_BIT_AND && is_constant && (constant & (constant + 1)) == 0);
    if (!divides || (poly_is_invariant(left) && poly_is_invariant(right)) ||
        !integer_is_unwrapped(trace, left, type) || !integer_is_unwrapped(trace, right, type))
        return opaque_operation(trace, op, type, left, right);
    /* Of what is never negative, the two kinds of quotient agree, and this one has a simpler definition. */
    int division = domain_proves(trace->path.domain, left) ? FLOOR_QUOTIENT : OP_DIVIDE;
    if (op == OP_DIVIDE)
        return quotient(trace, division, type, left, right);
    if (op == OP_REMAINDER)
        return remainder_of(trace, division, type, left, right);
    if (op == OP_SHIFT_RIGHT)
        return quotient(trace, FLOOR_QUOTIENT, type, left, poly_constant(INT64_C(1) << constant));
    return remainder_of(trace, FLOOR_QUOTIENT, type, left, poly_plus(right, 1));
}

static bool keeps_value(const Trace *trace, Poly value, Type *from, Type *to)
{
    int64_t constant;
    if (to->kind == TYPE_BOOL || poly_is_constant(value, &constant))
        return false;
    if (type_size(to) < 4)
        return type_size(to) >= type_size(from) && type_is_unsigned(to) == type_is_unsigned(from);
    if (type_size(to) < type_size(from))
        return !has_coefficient_above(value, 20) && llabs(poly_constant_term(value)) <= INT32_MAX;
    /* The users of an unsigned value check for themselves whether it wrapped. */
    return type_size(to) == type_size(from) || type_size(from) < 4 || type_is_unsigned(to) ||
           integer_is_unwrapped(trace, value, from);
}

Poly integer_conversion(Trace *trace, Poly value, Type *from, Type *to)
{
    if (plain_type(from) == plain_type(to) || keeps_value(trace, value, from, to))
        return value;
    if (poly_is_invariant(value)) {
        Expr *expr = expr_cast(poly_expr_as(value, from), to);
        int64_t constant;
        if (constant_integer(expr, &constant))
            return integer_constant(trace, constant, to);
        return poly_atom(atom_invariant(&trace->summary->atoms, expr));
    }
    bool is_new;
    Atom *atom = computed(trace, CONVERSION, to, value, poly_constant(plain_type(from)->kind), &is_new);
    return poly_atom(atom);
}

/* A large unsigned int stands for the negative number that it acts as in a sum, as in i + -1u. */
Poly integer_constant(Trace *trace, int64_t value, Type *type)
{
    Poly poly = poly_constant(type_size(type) == 4 ? (int32_t)(uint32_t)value : value);
    if (!poly.has_overflowed)
        return poly;
    return poly_atom(atom_new(&trace->summary->atoms, 0));
}
