/* Decides whether a loop carries a dependence: between references with one base (conflict.h), then between
 * bases (overlap.h). */
#include "transforms/analysis/dependence/dependence.h"

#include "ast/edit/build.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/dependence/conflict.h"
#include "transforms/analysis/dependence/families.h"
#include "transforms/analysis/dependence/overlap.h"
#include "transforms/analysis/values/reductions.h"

/* Calls of the solver for one loop; and the undecided pairs after which a proof is no longer sought. */
enum { SOLVER_CALLS = 1500, MAX_UNDECIDED = 12 };
/* Of one base: more references than these are compared by families first. */
enum { FEW_REFERENCES = 24, MOST_OPPOSED = 64, MOST_IN_PARTS = 48 };

typedef struct {
    Inquiry inquiry;
    Dependence result;
    int undecided;
} Search;

/* Whether an earlier one does the same at the same points. If not, it is filed among those. */
static bool is_repeated(Map *earlier, Reference *reference)
{
    /* Two plain stores may differ in what they store. */
    if (!reference->access.is_read)
        return false;
    uint64_t hash = hash_with(address_hash(&reference->address), (uintptr_t)reference->domain.pieces.items);
    for (const Filed *filed = map_filed_under(earlier, hash); filed; filed = filed->next) {
        const Reference *other = filed->item;
        if (reference->domain.pieces.items == other->domain.pieces.items &&
            references_act_alike(reference, other) && addresses_equal(&reference->address, &other->address))
            return true;
    }
    map_file(earlier, hash, reference);
    return false;
}

static ReferenceList shared_references(ReferenceList references, const NestLoop *loop)
{
    ReferenceList shared = {0};
    Map earlier = {0};
    list_each (reference, references)
        if (reference->domain.pieces.count > 0 && !(reference->private_in & loop_bit(loop)) &&
            !is_repeated(&earlier, reference))
            list_add(&shared, reference);
    return shared;
}

static const char *certain_reason(const Access *write, const Access *other, Conflict conflict)
{
    const char *written = expr_spelling(write->expr);
    const char *used = expr_spelling(other->expr);
    if (expr_equal(write->expr, other->expr))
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
    if (expr_equal(write->expr, other->expr))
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

static bool atomics_commute(const Inquiry *inquiry, const Access *a, const Access *b)
{
    const NestLoop *loop = &inquiry->loop->nest_loop;
    bool is_in_any_order = loop->stmt->plan && loop->stmt->plan->mode == LOOP_PARALLEL &&
                           !(inquiry->differing & (loop_bit(loop) - 1));
    return a->is_atomic && b->is_atomic &&
           (is_in_any_order ||
            (a->atomic_operator != ORDER_SHOWS && a->atomic_operator == b->atomic_operator));
}

/* The updates of a reduction do too. */
static bool commute(const Inquiry *inquiry, const Reference *write, const Reference *other)
{
    return atomics_commute(inquiry, &write->access, &other->access) ||
           (write->reduced_in & other->reduced_in & loop_bit(&inquiry->loop->nest_loop));
}

/* As flag[0] = 1 does, in any order. */
static bool stores_one_value(const Inquiry *inquiry, const Reference *write)
{
    return !write->access.is_read && !write->address.is_cast && write->address.base->expr &&
           !(write->stored_varies & inquiry->differing);
}

/* Each write among `writes` with each of `others`, which may be the same list. */
static void compare_pairs(Search *search, ReferenceList writes, ReferenceList others)
{
    list_each (write, writes)
        for (int i = 0; write->access.is_write && i < others.count && !is_settled(search); i++) {
            const Reference *other = others.items[i];
            bool is_done = writes.items == others.items && other->access.is_write && i < write_index;
            if (!is_done && !commute(&search->inquiry, write, other) &&
                !(write == other && stores_one_value(&search->inquiry, write)))
                compare(search, write, other);
        }
}

static bool families_are_apart(Search *search, const Family *writes, const Family *others)
{
    if (commute(&search->inquiry, writes->members.items[0], others->members.items[0]))
        return true;
    Inquiry trial = search->inquiry;
    if (!writes->widest || !others->widest || (writes->members.count == 1 && others->members.count == 1) ||
        conflict_between(&trial, writes->widest, others->widest) != CONFLICT_NONE)
        return false;
    search->inquiry = trial;
    return true;
}

static void compare_families(Search *search, ReferenceList references)
{
    FamilyList families =
        reference_families(search->inquiry.summary, &search->inquiry.loop->nest_loop, references);
    list_each (writes, families)
        for (int i = 0;
             writes->members.items[0]->access.is_write && i < families.count && !is_settled(search); i++) {
            const Family *others = families.items[i];
            bool is_done = others->members.items[0]->access.is_write && i < writes_index;
            if (!is_done && !families_are_apart(search, writes, others))
                compare_pairs(search, writes->members, others->members);
        }
}

static void compare_all(Search *search, ReferenceList references)
{
    bool is_written = false;
    list_each (reference, references)
        is_written |= reference->access.is_write;
    /* A family's widest member stands for the others in a whole iteration of one loop, not of two. */
    if (is_written && references.count > MOST_OPPOSED && search->inquiry.opposed)
        search->result = (Dependence){DEPENDENCE_UNKNOWN, .reason = "it has too many accesses to one array"};
    else if (is_written && references.count > FEW_REFERENCES && !search->inquiry.opposed)
        compare_families(search, references);
    else
        compare_pairs(search, references, references);
}

static Dependence unknown(const char *reason)
{
    return (Dependence){DEPENDENCE_UNKNOWN, .reason = reason};
}

typedef struct {
    StmtList all;
    Map of_expr;
    SymbolList pointers;
} Parts;

static void compare_parts(Search *search, const Parts *parts, ReferenceList references)
{
    ReferenceList *of_part = NEW_ARRAY(ReferenceList, parts->all.count);
    list_each (reference, references) {
        int part = list_index(parts->all, map_get(&parts->of_expr, reference->access.expr));
        if (part < 0 || references.count > MOST_IN_PARTS) {
            compare_all(search, shared_references(references, &search->inquiry.loop->nest_loop));
            return;
        }
        list_add(&of_part[part], reference);
    }
    for (int i = 0; i < parts->all.count; i++)
        of_part[i] = shared_references(of_part[i], &search->inquiry.loop->nest_loop);
    for (int i = 0; i < parts->all.count; i++)
        for (int j = 0; j < parts->all.count; j++)
            if (i != j)
                compare_pairs(search, of_part[i], of_part[j]);
}

static Inquiry inquiry_about(const Nest *nest, const NestLoop *loop, LoopSet differing)
{
    return (Inquiry){nest->summary, (const Loop *)loop, differing, .solver_calls_left = SOLVER_CALLS};
}

static Dependence dependence(Inquiry inquiry, const Parts *parts)
{
    const Loop *counted = inquiry.loop;
    const NestLoop *loop = &counted->nest_loop;
    if (loop->not_counted)
        return unknown(loop->not_counted);
    if (!counted->index)
        return unknown(string_format("the address of its index '%s' is taken", loop->shape.index->name));
    Search search = {.inquiry = inquiry};
    ReferenceGroups groups = {0};
    list_each (group, counted->groups) {
        const Symbol *variable = group.items[0]->address.base->variable;
        if (parts && variable && !list_has(parts->pointers, variable))
            continue;
        ReferenceList references = shared_references(group, loop);
        if (references.count > 0)
            list_add(&groups, references);
        if (parts)
            compare_parts(&search, parts, group);
        else
            compare_all(&search, references);
    }
    if (counted->unseen && search.result.verdict != DEPENDENCE_PROVED)
        return unknown(counted->unseen);
    if (search.result.verdict != DEPENDENCE_NONE)
        return search.result;
    if (inquiry.opposed && search.inquiry.constraints.count && constraints_keep_loops_short(&search.inquiry))
        return unknown("its rows run into each other unless they are short");
    Separation separation = separate_bases(inquiry.summary, groups);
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
    return dependence(inquiry_about(nest, loop, ~(loop_bit(loop) - 1)), NULL);
}

static bool note_part(Expr *expr, void *context)
{
    Parts *parts = context;
    map_put(&parts->of_expr, expr, list_last(parts->all));
    return false;
}

Dependence dependence_among(const Nest *nest, const NestLoop *loop, StmtList parts, SymbolList pointers)
{
    Parts known = {.pointers = pointers};
    list_each (part, parts) {
        list_add(&known.all, part);
        stmt_any_expr(part, note_part, &known);
    }
    return dependence(inquiry_about(nest, loop, ~(loop_bit(loop) - 1)), &known);
}

Dependence dependence_if_outermost(const Nest *nest, const NestLoop *loop)
{
    return dependence(inquiry_about(nest, loop, ~(LoopSet)0), NULL);
}

Dependence dependence_if_outside(const Nest *nest, const NestLoop *loop, const NestLoop *outer)
{
    return dependence(inquiry_about(nest, loop, ~(loop_bit(outer) - 1)), NULL);
}

Dependence dependence_against(const Nest *nest, const NestLoop *outer, const NestLoop *inner, bool is_slanted)
{
    Inquiry inquiry = inquiry_about(nest, outer, ~(loop_bit(outer) - 1));
    inquiry.opposed = (const Loop *)inner;
    inquiry.is_slanted = is_slanted;
    if (!inquiry.opposed->index || inquiry.opposed->may_wrap || inquiry.loop->may_wrap)
        return unknown("an index may wrap around");
    return dependence(inquiry, NULL);
}
