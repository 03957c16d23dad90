/* A family's subscripts differ only in their invariant parts, and in which of the inner loops they stand. One
 * with free atoms takes the place of them all:
 *
 *     y[i], y[3 * n + i], y[9 * n + i]     ->     y[3 * k * n + i], for any k from 0 to 3
 */
#include "transforms/analysis/dependence/families.h"

#include "transforms/analysis/algebra/domain.h"

enum { MOST_DIRECTIONS = 4, DEPTHS = 64 };

typedef struct {
    Summary *summary;
    const NestLoop *loop;
    Atom *indices[DEPTHS]; /* each stands for the index of any loop at its depth */
    Map filed;
    FamilyList families;
} Sorter;

static Poly with_common_indices(Sorter *sorter, const Reference *reference, Poly poly)
{
    for (const NestLoop *inner = reference->access.loop; inner != sorter->loop; inner = inner->parent) {
        const Atom *index = ((const Loop *)inner)->index;
        if (index && poly_mentions(poly, index))
            poly = poly_substitute(poly, index, poly_atom(sorter->indices[inner->depth]));
    }
    return poly;
}

static Domain common_domain(Sorter *sorter, const Reference *reference)
{
    Domain domain = {.is_approximate = true};
    list_each (piece, reference->domain.pieces) {
        PolyList renamed = {0};
        list_each (constraint, piece)
            list_add(&renamed, with_common_indices(sorter, reference, constraint));
        list_add(&domain.pieces, renamed);
    }
    return domain;
}

/* A copy without the invariant parts of its subscripts, which may or may not run wherever it is. */
static Reference *shape_of(Sorter *sorter, const Reference *reference)
{
    Reference *shape = arena_copy(reference, sizeof *reference);
    shape->address.steps.count = shape->address.steps.capacity = 0;
    list_each (step, reference->address.steps) {
        if (step.kind == STEP_INDEX)
            step.subscript = with_common_indices(
                sorter, reference, poly_subtract(step.subscript, subscript_offset(step.subscript)));
        step.levels.count = step.levels.capacity = 0;
        list_add(&shape->address.steps, step);
    }
    shape->access.loop = (NestLoop *)sorter->loop;
    shape->access.is_conditional = shape->is_optional = true;
    shape->domain = (Domain){0};
    return shape;
}

static bool are_kin(const Reference *a, const Reference *b)
{
    return addresses_equal(&a->address, &b->address) && references_act_alike(a, b);
}

static Family *family_for(Sorter *sorter, const Reference *reference)
{
    Reference *shape = shape_of(sorter, reference);
    uint64_t hash = address_hash(&shape->address);
    for (const Filed *filed = map_filed_under(&sorter->filed, hash); filed; filed = filed->next)
        if (are_kin(((Family *)filed->item)->widest, shape))
            return filed->item;
    Family *family = NEW(Family);
    family->widest = shape;
    map_file(&sorter->filed, hash, family);
    list_add(&sorter->families, family);
    return family;
}

static int64_t times_in(Poly offset, Poly direction, Poly *rest)
{
    int64_t times = poly_constant_term(poly_divide(offset, direction, rest));
    *rest = poly_subtract(offset, poly_scaled(direction, times));
    return times;
}

/* What all the offsets are multiples of; failing that, the leading term of one. 0 if they all are. */
static Poly direction_of(PolyList offsets)
{
    Poly first = {0};
    list_each (offset, offsets)
        if (offset.count > 0 && (first.count == 0 || monomial_compare(offset.terms, first.terms) < 0))
            first = offset;
    if (first.count == 0)
        return first;
    Poly rest;
    int64_t content = greatest_common_divisor(poly_content(first), poly_constant_term(first));
    Poly direction =
        poly_divide(first, poly_constant(first.terms[0].coefficient > 0 ? content : -content), &rest);
    list_each (offset, offsets) {
        times_in(offset, direction, &rest);
        if (!poly_is_zero(rest)) {
            Monomial lead = first.terms[0];
            lead.coefficient = 1;
            return poly_term(&lead);
        }
    }
    return direction;
}

/* Takes their multiples of `direction` from the offsets, one of which is 0. Returns what may be any of those.
 */
static Poly take_multiples(Sorter *sorter, Reference *widest, PolyList offsets, Poly direction)
{
    int64_t least = 0;
    int64_t most = 0;
    int64_t spacing = 0;
    list_each (offset, offsets) {
        int64_t times = times_in(offset, direction, &offsets.items[offset_index]);
        least = times < least ? times : least;
        most = times > most ? times : most;
        spacing = greatest_common_divisor(spacing, times);
    }
    Poly any = poly_atom(atom_new(&sorter->summary->atoms, loop_bit(sorter->loop)));
    Poly last = poly_constant(spacing ? (most - least) / spacing : 0);
    widest->domain = domain_where(domain_where(widest->domain, any), poly_subtract(last, any));
    return poly_multiply(direction, poly_plus(poly_scaled(any, spacing), least));
}

static bool widen_step(Sorter *sorter, const Family *family, int position)
{
    AddressStep *step = &family->widest->address.steps.items[position];
    Poly first = subscript_offset(family->members.items[0]->address.steps.items[position].subscript);
    PolyList offsets = {0};
    list_each (member, family->members)
        list_add(&offsets,
                 poly_subtract(subscript_offset(member->address.steps.items[position].subscript), first));
    step->subscript = poly_add(step->subscript, first);
    for (int round = 0; round < MOST_DIRECTIONS && direction_of(offsets).count > 0; round++)
        step->subscript =
            poly_add(step->subscript, take_multiples(sorter, family->widest, offsets, direction_of(offsets)));
    list_each (offset, offsets)
        if (!poly_is_zero(offset))
            return false;
    return !step->subscript.has_overflowed;
}

static bool widen(Sorter *sorter, const Family *family)
{
    Reference *widest = family->widest;
    const void *seen = NULL;
    list_each (member, family->members) {
        if (member->domain.pieces.items != seen)
            widest->domain = domain_hull(domain_unite(widest->domain, common_domain(sorter, member)));
        seen = member->domain.pieces.items;
    }
    list_each (step, widest->address.steps)
        if (step.kind == STEP_INDEX && !widen_step(sorter, family, step_index))
            return false;
    return true;
}

FamilyList reference_families(Summary *summary, const NestLoop *loop, ReferenceList references)
{
    Sorter sorter = {.summary = summary, .loop = loop};
    for (int depth = loop->depth + 1; depth < DEPTHS; depth++)
        sorter.indices[depth] = atom_new(&summary->atoms, loop_bit(loop) | (LoopSet)1 << depth);
    list_each (reference, references) {
        Family *family = family_for(&sorter, reference);
        list_add(&family->members, reference);
    }
    Base widened = {0};
    list_each (family, sorter.families) {
        if (widen(&sorter, family))
            list_add(&widened.references, family->widest);
        else
            family->widest = NULL;
    }
    if (widened.references.count > 0)
        recover_dimensions(summary, &widened);
    return sorter.families;
}
