/* Where arithmetic wraps around. The polynomial of a signed or a narrow value is that value. That of any
 * other only agrees with it modulo the size of the type, which is enough to add and multiply. Whatever needs
 * more (a wider type, a comparison, a quotient, a subscript) gets it here: by a proof, by a test before the
 * nest, or as an atom of its own.
 *
 * An unsigned long is held as the long with the same bits, so SIZE_MAX is -1, as it is in an address. */
#include "ast/query.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/trace/assumptions.h"
#include "transforms/analysis/trace/trace.h"

enum { WRAP = -3 }; /* the key of its atom */

bool integer_is_modular(const Type *type)
{
    return type_is_unsigned(type) && (type_size(type) == 4 || type_size(type) == 8);
}

bool is_wide_bit_field(Expr *expr, void *context)
{
    (void)context;
    return expr_is_bit_field(expr) && expr->member->bit_width > 32 && type_is_unsigned(expr->type);
}

static bool ranges_of(Trace *trace, Poly value, RangeList *ranges)
{
    return range_of(&trace->summary->atoms, value, domain_defining(trace->path.domain, value), NULL, ranges);
}

/* It stops looking once the answer lies within `enough`. */
Interval integer_span(Trace *trace, Poly value, Interval enough)
{
    Interval span = poly_interval(value);
    if (interval_within(span, enough) || value.has_overflowed)
        return span;
    if (span.low < 0 && domain_proves(trace->path.domain, value))
        span.low = 0;
    RangeList ranges = {0};
    if (interval_within(span, enough) || poly_is_invariant(value) || !ranges_of(trace, value, &ranges))
        return span;
    Interval found = ranges.count > 0 ? range_interval(&ranges.items[0]) : interval_point(0);
    list_each (range, ranges)
        found = interval_unite(found, range_interval(&range));
    return interval_intersect(span, found);
}

bool integer_fits(Trace *trace, Poly value, Interval wanted)
{
    return interval_within(integer_span(trace, value, wanted), wanted);
}

bool integer_assume(Trace *trace, Poly value, Interval wanted)
{
    Interval known = integer_span(trace, value, wanted);
    if (interval_within(known, wanted))
        return true;
    trace->nest->may_wrap = true;
    RangeList ranges = {0};
    return trace->nest->assumptions && ranges_of(trace, value, &ranges) &&
           assume_within(trace->nest->assumptions, &trace->summary->atoms, ranges, known, wanted,
                         trace->path.is_optional);
}

bool integer_is_eager(Trace *trace)
{
    trace->nest->may_wrap = true;
    return trace->nest->assumptions && trace->nest->assumptions->is_eager;
}

bool integer_is_value(Trace *trace, Poly value, Type *type)
{
    if (!integer_is_modular(type))
        return type_size(type) <= 8;
    Interval plain = interval_intersect(interval_of_type(type), interval_as_held(type));
    return integer_fits(trace, value, plain) ||
           (integer_is_eager(trace) && integer_assume(trace, value, plain));
}

Poly integer_exact(Trace *trace, Poly value, Type *type)
{
    Interval held = interval_as_held(type);
    if (integer_fits(trace, value, held))
        return value;
    if (poly_is_invariant(value))
        return integer_invariant(trace, poly_expr_as(value, type));
    if (integer_is_eager(trace) && type_size(type) >= 4 && integer_assume(trace, value, held))
        return value;
    AtomKey key = {WRAP, type_plain(type), {0}};
    list_add(&key.operands, value);
    bool is_new;
    Atom *atom = atom_for(&trace->summary->atoms, key, &is_new);
    atom_set_type(atom, type);
    atom->wrapped = arena_copy(&value, sizeof value);
    atom->wrapped_size = (int)type_size(type);
    return poly_atom(atom);
}

/* Narrow types are mostly meant to wrap, so nothing is assumed about them. */
Poly integer_unwrapped(Trace *trace, Poly value, int modulus_size)
{
    Poly result = value;
    for (int i = 0; i < value.count; i++)
        for (int f = 0; f < value.terms[i].degree; f++) {
            const Atom *atom = value.terms[i].factors[f];
            if (!atom->wrapped || atom->wrapped_size < 4 || !poly_mentions(result, atom))
                continue;
            Poly inner = *atom->wrapped;
            if (trace->unwrapping < MOST_NESTED_WRAPS) {
                trace->unwrapping++;
                inner = integer_unwrapped(trace, inner, atom->wrapped_size);
                trace->unwrapping--;
            }
            Poly simpler = poly_substitute(result, atom, inner);
            if (!simpler.has_overflowed &&
                (atom->wrapped_size >= modulus_size || integer_assume(trace, inner, atom->values)))
                result = simpler;
        }
    return result;
}

Poly integer_offset(Trace *trace, Poly value, Type *type)
{
    enum { ADDRESS_SIZE = 8 };
    if (integer_is_modular(type) && type_size(type) < ADDRESS_SIZE)
        value = integer_exact(trace, value, type);
    Poly offset = integer_unwrapped(trace, value, ADDRESS_SIZE);
    Assumptions *precautions = trace->nest->assumptions ? trace->nest->assumptions->precautions : NULL;
    if (precautions && type_size(type) == ADDRESS_SIZE &&
        (type_is_unsigned(type) || !poly_equal(offset, value))) {
        Interval known = poly_interval(offset);
        RangeList ranges = {0};
        if (!interval_within(known, interval_as_held(type)) && ranges_of(trace, offset, &ranges))
            assume_within(precautions, &trace->summary->atoms, ranges, known, interval_as_held(type),
                          trace->path.is_optional);
    }
    return offset;
}

static void add_lap(LapList *laps, Poly value, Interval span, Interval part, int64_t shift, int rank)
{
    Interval shared = interval_intersect(span, part);
    if (shared.low > shared.high)
        return;
    Lap lap = {poly_plus(value, shift), interval_add(shared, interval_point(shift)), rank, {0}};
    if (span.low < part.low)
        list_add(&lap.where, poly_plus(value, (int64_t)-part.low));
    if (span.high > part.high)
        list_add(&lap.where, poly_subtract(poly_constant((int64_t)part.high), value));
    list_add(laps, lap);
}

LapList integer_laps(Trace *trace, Poly value, Type *type)
{
    LapList laps = {0};
    if (!integer_is_modular(type)) {
        if (type_size(type) <= 8)
            list_add(&laps, (Lap){value, interval_everything(), 0, {0}});
        return laps;
    }
    const int64_t size = INT64_C(1) << 32;
    bool is_wide = type_size(type) == 8;
    Interval plain = {0, is_wide ? INT64_MAX : size - 1};
    Interval span = integer_span(trace, value, plain);
    if (!interval_within(span, plain) && integer_is_eager(trace) && integer_assume(trace, value, plain))
        span = plain;
    if (!interval_within(span, is_wide ? interval_as_held(type) : (Interval){-size, 2 * (Wide)size - 1}))
        return poly_is_invariant(value) ? integer_laps(trace, integer_exact(trace, value, type), type) : laps;
    if (span.low > span.high)
        span = plain; /* it is never reached */
    add_lap(&laps, value, span, plain, 0, 0);
    add_lap(&laps, value, span, (Interval){is_wide ? INT64_MIN : -size, -1}, is_wide ? 0 : size, is_wide);
    if (!is_wide)
        add_lap(&laps, value, span, (Interval){size, 2 * (Wide)size - 1}, -size, 0);
    return laps;
}
