/* Decides whether a loop carries a dependence: between references with one base (conflict.h), then between
 * bases (overlap.h). */
#include "transforms/analysis/dependence.h"

#include "ast/build.h"
#include "ast/spell.h"
#include "transforms/analysis/conflict.h"
#include "transforms/analysis/overlap.h"

/* Calls of the solver for one loop; and the undecided pairs after which a proof is no longer sought. */
enum { SOLVER_CALLS = 1500, MAX_UNDECIDED = 12 };

typedef struct {
    Inquiry inquiry;
    Dependence result;
    int undecided;
} Search;

static bool repeats(const Reference *a, const Reference *b)
{
    const Address *x = &a->address;
    const Address *y = &b->address;
    /* Two plain stores may differ in what they store. */
    if (!a->access.is_read || a->reduced_in != b->reduced_in || a->access.is_write != b->access.is_write ||
        a->access.is_read != b->access.is_read || a->access.is_atomic != b->access.is_atomic ||
        a->access.type->kind != b->access.type->kind || a->domain.pieces.items != b->domain.pieces.items ||
        x->steps.count != y->steps.count || x->is_cast != y->is_cast || x->is_loose != y->is_loose)
        return false;
    list_each (step, x->steps) {
        const Step *other = &y->steps.items[step_index];
        if (step.kind != other->kind || step.member != other->member ||
            !poly_equal(step.subscript, other->subscript) || !poly_equal(step.stride, other->stride))
            return false;
    }
    return true;
}

static ReferenceList shared_references(const Base *base, const NestLoop *loop)
{
    ReferenceList shared = {0};
    list_each (reference, base->references) {
        bool is_wanted = reference_is_in(reference, loop) && reference->domain.pieces.count > 0 &&
                         !(reference->private_in & loop_bit(loop));
        for (int i = 0; is_wanted && i < shared.count; i++)
            is_wanted = !repeats(reference, shared.items[i]);
        if (is_wanted)
            list_add(&shared, reference);
    }
    return shared;
}

static const char *certain_reason(const Access *write, const Access *other, Conflict conflict)
{
    const char *written = expr_spelling(write->expr);
    const char *used = expr_spelling(other->expr);
    if (string_equal(written, used))
        return string_format("more than one iteration %s %s", other->is_read ? "updates" : "writes", written);
    if (!other->is_read)
        return string_format("different iterations write the same element as %s and as %s", written, used);
    if (conflict == CONFLICT_FORWARDS)
        return string_format("%s needs %s", written, used);
    return string_format("%s overwrites %s, which an earlier iteration reads", written, used);
}

static const char *possible_reason(const Access *write, const Access *other)
{
    const char *written = expr_spelling(write->expr);
    const char *used = expr_spelling(other->expr);
    if (string_equal(written, used))
        return string_format("%s may be the same element in different iterations", written);
    return string_format("%s may be the element that another iteration uses as %s", written, used);
}

static void compare(Search *search, const Reference *write, const Reference *other)
{
    Conflict conflict = conflict_between(&search->inquiry, write, other);
    const Access *first = &write->access;
    const Access *second = &other->access;
    if (conflict == CONFLICT_POSSIBLE) {
        if (search->undecided++ == 0)
            search->result = (Dependence){DEPENDENCE_UNKNOWN, .reason = possible_reason(first, second)};
    } else if (conflict != CONFLICT_NONE) {
        search->result = (Dependence){DEPENDENCE_PROVED, .reason = certain_reason(first, second, conflict)};
        search->result.source = conflict == CONFLICT_FORWARDS ? first : second;
        search->result.sink = conflict == CONFLICT_FORWARDS ? second : first;
    }
}

static bool is_settled(const Search *search)
{
    return search->result.verdict == DEPENDENCE_PROVED || search->undecided >= MAX_UNDECIDED;
}

/* Atomics commute, and so do the updates of a reduction, and the stores of one value: flag[0] = 1. */
static bool commute(const Inquiry *inquiry, const Reference *write, const Reference *other)
{
    if (write == other && !write->access.is_read && !write->address.is_cast && write->address.base->expr &&
        !(write->stored_varies & inquiry->differing))
        return true;
    return (write->access.is_atomic && other->access.is_atomic) ||
           (write->reduced_in & other->reduced_in & loop_bit(&inquiry->loop->nest_loop));
}

static void compare_all(Search *search, ReferenceList references)
{
    list_each (write, references) {
        if (!write->access.is_write)
            continue;
        list_each (other, references)
            if (!is_settled(search) && !(other->access.is_write && other_index < write_index) &&
                !commute(&search->inquiry, write, other))
                compare(search, write, other);
    }
}

static Dependence unknown(const char *reason)
{
    return (Dependence){DEPENDENCE_UNKNOWN, .reason = reason};
}

static Dependence dependence(const Nest *nest, const NestLoop *loop, LoopSet differing)
{
    const Loop *counted = (const Loop *)loop;
    if (loop->not_counted)
        return unknown(loop->not_counted);
    if (!counted->index)
        return unknown(string_format("the address of its index '%s' is taken", loop->shape.index->name));
    Search search = {.inquiry = {nest->summary, counted, differing, .solver_calls_left = SOLVER_CALLS}};
    ReferenceGroups groups = {0};
    list_each (base, nest->summary->bases) {
        ReferenceList references = shared_references(base, loop);
        if (references.count > 0)
            list_add(&groups, references);
        compare_all(&search, references);
    }
    if (counted->unseen && search.result.verdict != DEPENDENCE_PROVED)
        return unknown(counted->unseen);
    if (search.result.verdict != DEPENDENCE_NONE)
        return search.result;
    Separation separation = separate_bases(nest->summary, groups);
    if (separation.reason)
        return unknown(separation.reason);
    Expr *condition = constraints_test(search.inquiry.constraints);
    list_each (test, search.inquiry.tests)
        condition = expr_folded(OP_AND, condition, test);
    search.result.condition = expr_folded(OP_AND, condition, separation.test);
    search.result.assumes_distinct_rows =
        search.inquiry.assumes_distinct_rows || separation.assumes_distinct_rows;
    return search.result;
}

Dependence dependence_carried_by(const Nest *nest, const NestLoop *loop)
{
    return dependence(nest, loop, ~(loop_bit(loop) - 1));
}

Dependence dependence_if_outermost(const Nest *nest, const NestLoop *loop)
{
    return dependence(nest, loop, ~(LoopSet)0);
}
