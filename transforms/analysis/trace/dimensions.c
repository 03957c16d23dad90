/* Recovers dimensions from flat subscripts: a[(i + 1) * n + j] has the levels [i + 1][j], with strides n
 * and 1. Any split that sums to the subscript is sound, since nothing relies on one without checking that the
 * later levels stay within a row. The guesses here only decide whether that check can succeed. */
#include "transforms/analysis/algebra/range.h"
#include "transforms/analysis/trace/summary.h"

typedef struct {
    Poly shape; /* without a common factor, and with a positive leading term */
    int64_t factor;
    bool is_beside_others; /* in some subscript, and so not just the step along a diagonal */
    int oldest;            /* the id of the outermost atom that it multiplies */
} Stride;
typedef LIST(Stride) StrideList;

static bool has_only_indices(const Address *address)
{
    list_each (step, address->steps)
        if (step.kind != STEP_INDEX)
            return false;
    return address->steps.count > 0;
}

static bool have_same_strides(const Address *a, const Address *b)
{
    if (a->steps.count != b->steps.count)
        return false;
    list_each (step, a->steps)
        if (!poly_equal(step.stride, b->steps.items[step_index].stride))
            return false;
    return true;
}

/* Where the declared dimensions disagree or may be overrun, all become one flat subscript. */
static void flatten(Base *base)
{
    const Address *model = &base->references.items[0]->address;
    bool is_needed = false;
    list_each (reference, base->references) {
        if (!has_only_indices(&reference->address))
            return;
        is_needed |= reference->address.is_loose || !have_same_strides(model, &reference->address);
    }
    if (!is_needed)
        return;
    list_each (reference, base->references) {
        Address *address = &reference->address;
        AddressStep flat = {.kind = STEP_INDEX, .stride = list_last(address->steps).stride};
        Poly rest;
        flat.subscript = poly_divide(address_offset(address, 0), flat.stride, &rest);
        address->is_loose = address->is_cast = !poly_is_zero(rest);
        if (!address->is_cast) {
            reference->is_flattened = address->steps.count > 1;
            address->steps.items[0] = flat;
            address->steps.count = 1;
        }
    }
}

/* The one factor that is not invariant; else NULL. */
static Atom *sole_variable(const Monomial *term)
{
    Atom *variable = NULL;
    for (int f = 0; f < term->degree; f++) {
        if (!term->factors[f]->expr && variable)
            return NULL;
        variable = term->factors[f]->expr ? variable : term->factors[f];
    }
    return variable;
}

static int64_t whole_content(Poly poly)
{
    return greatest_common_divisor(poly_content(poly), poly_constant_term(poly));
}

static bool is_symbolic(Stride stride)
{
    return stride.shape.terms[0].degree > 0;
}

static Poly stride_value(Stride stride)
{
    return poly_scaled(stride.shape, stride.factor);
}

static void add_stride(StrideList *strides, Poly coefficient, int oldest, bool is_beside_others)
{
    Stride stride = {
        .factor = whole_content(coefficient), .is_beside_others = is_beside_others, .oldest = oldest};
    Poly unused;
    stride.shape = poly_divide(
        coefficient, poly_constant(coefficient.terms[0].coefficient > 0 ? stride.factor : -stride.factor),
        &unused);
    for (int i = 0; i < strides->count; i++) {
        Stride *known = &strides->items[i];
        if (poly_equal(known->shape, stride.shape) &&
            (is_symbolic(stride) || known->factor == stride.factor)) {
            known->factor = greatest_common_divisor(known->factor, stride.factor);
            known->is_beside_others |= is_beside_others;
            return;
        }
    }
    list_add(strides, stride);
}

/* A constant is a stride only beside a finer term: 100 in a[100 * i + j], but not 2 in a[2 * i]. */
static void collect_strides(StrideList *strides, Poly subscript)
{
    StrideList own = {0};
    for (int i = 0; i < subscript.count; i++) {
        const Atom *atom = sole_variable(&subscript.terms[i]);
        Poly rest;
        Poly coefficient = atom ? poly_coefficient(subscript, atom, &rest) : (Poly){0};
        if (coefficient.count > 0 && poly_is_invariant(coefficient))
            add_stride(&own, coefficient, atom->id, false);
    }
    int64_t finest = INT64_MAX;
    list_each (stride, own)
        if (!is_symbolic(stride) && stride.factor < finest)
            finest = stride.factor;
    list_each (stride, own)
        if (is_symbolic(stride) || stride.factor > finest)
            add_stride(strides, stride_value(stride), stride.oldest, own.count > 1);
}

/* Unrelated strides, as in k * plane + j * pitch, are taken to fall from the outermost loop inwards. */
static bool is_coarser(Stride a, Stride b)
{
    int a_degree = a.shape.terms[0].degree;
    int b_degree = b.shape.terms[0].degree;
    if (a_degree != b_degree)
        return a_degree > b_degree;
    return a_degree == 0 ? a.factor > b.factor : a.oldest < b.oldest;
}

/* Beside a[i * n + j], a[i * n + i] has rows of n too. */
static bool is_diagonal(Stride stride, StrideList strides)
{
    list_each (other, strides)
        if (!stride.is_beside_others && other.is_beside_others && is_symbolic(other) &&
            monomial_compare(&stride.shape.terms[0], &other.shape.terms[0]) == 0)
            return true;
    return false;
}

static StrideList sorted(StrideList strides)
{
    StrideList result = {0};
    list_each (stride, strides) {
        int place = 0;
        while (place < result.count && !is_coarser(stride, result.items[place]))
            place++;
        if (!is_diagonal(stride, strides))
            list_insert(&result, place, stride);
    }
    return result;
}

Poly subscript_offset(Poly poly)
{
    Poly part = {0};
    for (int i = 0; i < poly.count; i++)
        if (monomial_is_invariant(&poly.terms[i]))
            part = poly_add(part, poly_term(&poly.terms[i]));
    return part;
}

/* In a[(2 * i + 1) * n + j] the rows are n long, not 2 * n. */
static void refine_strides(StrideList strides, Poly subscript)
{
    Poly offset = subscript_offset(subscript);
    for (int i = 0; i < strides.count && is_symbolic(strides.items[i]); i++) {
        Poly rows = poly_divide(offset, strides.items[i].shape, &offset);
        strides.items[i].factor = greatest_common_divisor(strides.items[i].factor, whole_content(rows));
    }
}

/* The whole rows in the coefficient of each atom. */
static Poly varying_rows(Poly varying, Poly stride)
{
    Poly rows = {0};
    for (int i = 0; i < varying.count; i++) {
        Atom *atom = sole_variable(&varying.terms[i]);
        if (!atom || poly_mentions(rows, atom))
            continue;
        Poly rest;
        Poly count = poly_divide(poly_coefficient(varying, atom, &rest), stride, &rest);
        if (poly_is_invariant(count))
            rows = poly_add(rows, poly_multiply(count, poly_atom(atom)));
    }
    return rows;
}

/* Leaves out leading terms that have nothing to do with the strides, such as the start of a second grid. */
static Poly related_part(Poly offset, StrideList strides)
{
    for (; offset.count > 0 && offset.terms[0].degree > 0; offset.terms++, offset.count--)
        list_each (stride, strides)
            for (int f = 0; f < offset.terms[0].degree; f++)
                if (poly_mentions(stride.shape, offset.terms[0].factors[f]))
                    return offset;
    return offset;
}

/* How many whole rows the invariant `offset` stands for, beside the finer terms `varying`. */
static Poly offset_rows(Summary *summary, const Reference *reference, Poly offset, Poly varying, Poly stride,
                        StrideList strides)
{
    bool runs_backwards = varying.count > 0 && varying.terms[0].coefficient < 0;
    if (poly_is_zero(offset) && !runs_backwards)
        return offset;
    int64_t length;
    bool is_constant = poly_is_constant(stride, &length);
    RangeList ranges = {0};
    PolyList assumptions = {0};
    Range range = {0};
    if ((is_constant || runs_backwards) &&
        range_of(&summary->atoms, varying, reference->domain, &assumptions, &ranges) && ranges.count > 0)
        range = ranges.items[0];
    Poly rest;
    if (is_constant) {
        int64_t low = 0;
        int64_t high = 0;
        bool is_bounded = poly_is_constant(range.low, &low) && poly_is_constant(range.high, &high);
        int64_t middle = is_bounded && ranges.count > 0 ? (low + high) / 2 : length / 2;
        int64_t constant = poly_constant_term(offset);
        return poly_plus(poly_divide(poly_plus(offset, -constant), stride, &rest),
                         floor_divide(constant + middle, length));
    }
    /* A column that runs backwards from the end of the row, or stands near it, is still in that row. */
    Poly rows = poly_divide(runs_backwards ? poly_add(offset, range.low) : offset, stride, &rest);
    rest = related_part(rest, strides);
    bool is_before_row = rest.count > 0 && rest.terms[0].coefficient < 0 &&
                         (varying.count == 0 || varying.terms[0].degree <= rest.terms[0].degree);
    return poly_plus(rows, is_before_row && rows.count > 0 && rows.terms[0].coefficient > 0 ? -1 : 0);
}

static void split(Summary *summary, const Reference *reference, AddressStep *step, StrideList strides)
{
    if (strides.count == 0) {
        list_add(&step->levels, (Level){step->subscript, poly_constant(1)});
        return;
    }
    Poly offset = subscript_offset(step->subscript);
    Poly varying = poly_subtract(step->subscript, offset);

    list_each (item, strides) {
        Poly stride = stride_value(item);
        Poly rows = varying_rows(varying, stride);
        varying = poly_subtract(varying, poly_multiply(rows, stride));
        Poly more = offset_rows(summary, reference, offset, varying, stride, strides);
        offset = poly_subtract(offset, poly_multiply(more, stride));
        list_add(&step->levels, (Level){poly_add(rows, more), stride});
    }
    list_add(&step->levels, (Level){poly_add(varying, offset), poly_constant(1)});
}

static AddressStep *index_at(const Reference *reference, int position)
{
    const Address *address = &reference->address;
    bool is_index = position < address->steps.count && address->steps.items[position].kind == STEP_INDEX;
    return is_index ? &address->steps.items[position] : NULL;
}

void recover_dimensions(Summary *summary, Base *base)
{
    flatten(base);
    int longest = 0;
    list_each (reference, base->references)
        longest = reference->address.steps.count > longest ? reference->address.steps.count : longest;
    for (int position = 0; position < longest; position++) {
        StrideList strides = {0};
        list_each (reference, base->references)
            if (index_at(reference, position))
                collect_strides(&strides, index_at(reference, position)->subscript);
        strides = sorted(strides);
        list_each (reference, base->references)
            if (strides.count > 0 && index_at(reference, position))
                refine_strides(strides, index_at(reference, position)->subscript);
        list_each (reference, base->references)
            if (index_at(reference, position))
                split(summary, reference, index_at(reference, position), strides);
    }
}
