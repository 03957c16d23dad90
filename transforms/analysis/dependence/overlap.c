/* Run-time tests that two bases do not overlap:  (long)y + 4 * n <= (long)x || (long)x + 4 * n <= (long)y */
#include "transforms/analysis/dependence/overlap.h"

#include "ast/edit/build.h"
#include "ast/inspect/spell.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/algebra/range.h"
#include "transforms/analysis/dependence/conflict.h"
#include "transforms/analysis/memory/types.h"

enum { MAX_ENDS = 6 };

/* The bytes from the base that some references may touch. */
typedef struct {
    bool is_measured, is_known, is_empty;
    Poly low, end;
} Span;

typedef struct {
    const Base *base;
    ReferenceList references;
    bool is_written, has_rows, has_plain_rows;
    bool has_only_pointers;
    Span spans[2]; /* of all the references, and of the writes */
} Group;

typedef struct {
    Summary *summary;
    PolyList assumptions;
    Separation result;
} Work;

Poly reference_span(Summary *summary, const Reference *reference, Poly *size)
{
    const Address *address = &reference->address;
    if (address->steps.count == 0 || (address->is_loose && address_last_row(address) == 0)) {
        *size = invariant_size(&summary->atoms, reference->access.type);
        return address_offset(address, 0);
    }
    *size = address->steps.items[0].stride;
    return poly_multiply(address->steps.items[0].subscript, *size);
}

/* Keeps the least of the ends. One that is passed wherever its own case holds can be left out. */
static void add_end(RangeList *ends, PolyList when, Poly end)
{
    list_each (other, *ends)
        if (facts_prove(when, poly_subtract(end, other.low)))
            return;
    int kept = 0;
    list_each (other, *ends)
        if (!facts_prove((PolyList){0}, poly_subtract(other.low, end)))
            ends->items[kept++] = other;
    ends->count = kept;
    list_add(ends, (Range){.low = end});
}

static Span measure(Work *work, const Group *group, bool writes_only)
{
    Span span = {.is_measured = true};
    Atoms *atoms = &work->summary->atoms;
    PolyList assumptions = constraints_copy(work->assumptions);
    RangeList ends[2] = {0};
    list_each (reference, group->references) {
        if (writes_only && !reference->access.is_write)
            continue;
        Poly size;
        Poly start = reference_span(work->summary, reference, &size);
        RangeList ranges = {0};
        if (!poly_is_invariant(size) || !range_of(atoms, start, reference->domain, &assumptions, &ranges))
            return span;
        list_each (range, ranges) {
            add_end(&ends[0], range.when, range.low);
            add_end(&ends[1], range.when, poly_scaled(poly_add(range.high, size), -1));
        }
        if (ends[0].count > MAX_ENDS || ends[1].count > MAX_ENDS)
            return span;
    }
    list_each (end, ends[0])
        span.low = end_index ? poly_minimum(atoms, assumptions, span.low, end.low) : end.low;
    list_each (end, ends[1]) {
        Poly high = poly_scaled(end.low, -1);
        span.end = end_index ? poly_maximum(atoms, assumptions, span.end, high) : high;
    }
    span.is_empty = ends[0].count == 0;
    span.is_known = !span.low.has_overflowed && !span.end.has_overflowed;
    work->assumptions = assumptions;
    return span;
}

static const Span *span_of(Work *work, Group *group, bool writes_only)
{
    Span *span = &group->spans[writes_only];
    if (span->is_measured)
        return span;
    *span = measure(work, group, writes_only);
    Type *type = group->base->expr->type;
    if (!span->is_known && group->base->is_object && type_is_complete(type))
        *span = (Span){true, true, false, {0}, invariant_size(&work->summary->atoms, type)};
    return span;
}

/* An access that never runs may lie farther out than any address. */
static Expr *address_expr(const Base *base, Poly offset)
{
    Expr *start = expr_cast(base_pointer(base), type_basic(TYPE_LONG));
    bool is_negative = offset.count > 0 && offset.terms[0].coefficient < 0;
    offset = poly_scaled(offset, is_negative ? -1 : 1);
    /* Adding the base may be what overflows. */
    Expr *distance = poly_may_overflow(poly_scaled(offset, 2)) ? poly_expr_in(offset, type_basic(TYPE_INT128))
                                                               : poly_expr(offset);
    return expr_folded(is_negative ? OP_SUBTRACT : OP_ADD, start, distance);
}

/* One end of a span as an address, or of the whole allocation when the span is not known. */
static Expr *end_expr(const Work *work, const Base *base, const Span *span, bool is_end)
{
    if (span->is_known)
        return address_expr(base, is_end ? span->end : span->low);
    return expr_intrinsic_call(is_end ? INTRINSIC_ALLOCATION_END : INTRINSIC_ALLOCATION_BEGIN,
                               type_basic(TYPE_LONG),
                               EXPRS(expr_name(work->summary->region), base_pointer(base)));
}

static bool types_rule_out(const Group *writer, const Group *other)
{
    list_each (write, writer->references)
        if (write->access.is_write)
            list_each (reference, other->references)
                if (lvalues_may_alias(write->access.expr, reference->access.expr))
                    return false;
    return true;
}

static bool differ_in_type(const Group *a, const Group *b)
{
    return types_rule_out(a, b) && types_rule_out(b, a);
}

static bool is_constant(const Base *base)
{
    return base->is_object && base->variable && type_is_const(base->variable->type);
}

static bool are_distinct(const Base *a, const Base *b)
{
    if (a->is_object && b->is_object)
        return true;
    if (is_constant(a) || is_constant(b))
        return true;
    /* Nothing from before the nest leads to what it declares. */
    if (a->is_local || b->is_local)
        return a->expr || b->expr;
    /* A plain pointer may have been derived from a restricted one, so one `restrict` is not enough. And s->p
     * and t->p may be the very same pointer. */
    return a->source != b->source && (a->is_restrict || a->is_object) && (b->is_restrict || b->is_object);
}

static const char *group_name(const Group *group)
{
    return expr_spelling(group->base->expr ? group->base->expr : group->references.items[0]->access.expr);
}

static bool build_test(Work *work, Group *a, Group *b)
{
    if (!a->base->expr || !b->base->expr)
        return false;
    const Span *first = span_of(work, a, !b->is_written);
    const Span *second = span_of(work, b, !a->is_written);
    if (first->is_empty || second->is_empty)
        return true;
    if ((!first->is_known || !second->is_known) && !work->summary->region)
        return false;
    Expr *before = expr_binary(OP_LESS_EQUAL, end_expr(work, a->base, first, true),
                               end_expr(work, b->base, second, false));
    Expr *after = expr_binary(OP_LESS_EQUAL, end_expr(work, b->base, second, true),
                              end_expr(work, a->base, first, false));
    work->result.test = expr_folded(OP_AND, work->result.test, expr_binary(OP_OR, before, after));
    return true;
}

/* Memory from malloc may change its type, so types only decide where addresses cannot be compared. */
static bool separate(Work *work, Group *a, Group *b)
{
    if (a->has_rows || b->has_rows) {
        if (differ_in_type(a, b) || a->base->is_local || b->base->is_local)
            return true;
        if (!a->has_plain_rows || !b->has_plain_rows || !a->base->expr || !b->base->expr)
            return false;
        work->result.assumes_distinct_rows = true;
        if (!a->has_rows || !b->has_rows)
            return true;
    }
    if (are_distinct(a->base, b->base) ||
        ((a->has_only_pointers || b->has_only_pointers) && differ_in_type(a, b)))
        return true;
    return build_test(work, a, b) || differ_in_type(a, b);
}

static Group group_of(ReferenceList references)
{
    Group group = {.base = references.items[0]->address.base, .references = references};
    group.has_plain_rows = group.has_only_pointers = true;
    list_each (reference, references) {
        group.is_written |= reference->access.is_write;
        group.has_rows |= address_last_row(&reference->address) > 0;
        group.has_plain_rows &= address_has_plain_rows(&reference->address);
        group.has_only_pointers &= reference->access.type->kind == TYPE_POINTER;
    }
    return group;
}

/* The tests grow as the square of the number of pointers. */
enum { MOST_TESTED_PAIRS = 1000 };

Separation separate_bases(Summary *summary, ReferenceGroups references)
{
    Work work = {.summary = summary};
    int tested_pairs = 0;
    Group *groups = NEW_ARRAY(Group, references.count);
    list_each (group, references)
        groups[group_index] = group_of(group);
    for (int i = 0; i < references.count; i++)
        for (int j = 0; j < references.count; j++) {
            Group *a = &groups[i];
            Group *b = &groups[j];
            const Expr *test = work.result.test;
            if (i != j && a->is_written && (!b->is_written || i < j) && !separate(&work, a, b))
                return (Separation){.reason =
                                        string_format("%s may overlap %s", group_name(a), group_name(b))};
            tested_pairs += work.result.test != test;
            if (tested_pairs > MOST_TESTED_PAIRS)
                return (Separation){
                    .reason = "too many of its pointers may overlap to test them all; declare them restrict"};
        }
    if (work.result.test)
        work.result.test = expr_folded(OP_AND, constraints_test(work.assumptions), work.result.test);
    return work.result;
}
