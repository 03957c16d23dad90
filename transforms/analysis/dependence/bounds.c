/* Turns the ranges of a variable's references into one section. */
#include "transforms/analysis/dependence/bounds.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/wrapping.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/dependence/conflict.h"
#include "transforms/analysis/dependence/overlap.h"
#include "transforms/analysis/trace/assumptions.h"

enum { MAX_ENDS = 16, LONGEST_CHOICE = 3000 /* nodes */ };

/* The cases that may hold the lowest element, and those that may hold the highest. */
typedef struct {
    RangeList ends[2];
} Extent;

static Poly end_of(const Range *range, int side)
{
    return side ? range->high : range->low;
}

/* At least 0 when `a` reaches as far as `b`. */
static Poly lead(const Range *a, const Range *b, int side)
{
    return side ? poly_subtract(a->high, b->high) : poly_subtract(b->low, a->low);
}

static bool covers(const Range *a, const Range *b, int side)
{
    list_each (constraint, a->when)
        if (!facts_prove(b->when, constraint))
            return false;
    return facts_prove(b->when, lead(a, b, side));
}

static void add_end(RangeList *ends, const Range *range, int side)
{
    list_each (other, *ends)
        if ((other.is_exact || !range->is_exact) && covers(&other, range, side))
            return;
    int kept = 0;
    list_each (other, *ends)
        if (!covers(range, &other, side))
            ends->items[kept++] = other;
    ends->count = kept;
    list_add(ends, *range);
}

/* Adds the elements from `first` to first + size - 1. */
static bool extend(Summary *summary, Extent *extent, const Reference *reference, Poly first, Poly size)
{
    RangeList ranges = {0};
    if (!poly_is_invariant(size) || !range_of(&summary->atoms, first, reference->domain, NULL, &ranges))
        return false;
    list_each (range, ranges) {
        range.high = poly_plus(poly_add(range.high, size), -1);
        for (int side = 0; side < 2; side++)
            add_end(&extent->ends[side], &range, side);
    }
    return extent->ends[0].count <= MAX_ENDS && extent->ends[1].count <= MAX_ENDS;
}

static Expr *when_expr(const Range *range, PolyList known)
{
    PolyList open = {0};
    list_each (constraint, range->when)
        if (!facts_prove(known, constraint))
            list_add(&open, constraint);
    return open.count > 0 ? constraints_test(open) : expr_int(1);
}

/* The same as below, with each end written once. A case that does not hold loses to any other. */
static Expr *farthest_of_long_ends(RangeList ends, int side)
{
    Type *type = type_basic(TYPE_LONG);
    Expr *result = NULL, *any_holds = NULL;
    list_each (range, ends) {
        Expr *holds = when_expr(&range, (PolyList){0});
        any_holds = expr_folded(OP_OR, any_holds, expr_copy(holds));
        Expr *end = expr_conditional(holds, expr_cast(poly_expr(end_of(&range, side)), type),
                                     expr_integer(side ? -INT64_MAX : INT64_MAX, type));
        result = result ? expr_intrinsic_call(side ? INTRINSIC_GREATEST : INTRINSIC_LEAST, type,
                                              EXPRS(result, end))
                        : end;
    }
    return expr_conditional(any_holds, result, expr_integer(0, type));
}

/* The first case that holds and that no later one outreaches. */
static Expr *farthest(RangeList ends, int side)
{
    Expr *result = poly_expr(end_of(&list_last(ends), side));
    for (int i = ends.count - 2; i >= 0; i--) {
        const Range *range = &ends.items[i];
        Expr *is_farthest = when_expr(range, (PolyList){0});
        for (int j = i + 1; j < ends.count; j++) {
            Expr *is_void = expr_unary(OP_NOT, when_expr(&ends.items[j], range->when));
            is_farthest =
                expr_folded(OP_AND, is_farthest,
                            expr_folded(OP_OR, is_void, poly_test(lead(range, &ends.items[j], side))));
        }
        result = expr_conditional(is_farthest, poly_expr(end_of(range, side)), result);
        if (expr_is_larger(result, LONGEST_CHOICE))
            return farthest_of_long_ends(ends, side);
    }
    return result;
}

static bool may_overflow(RangeList ends, int side)
{
    list_each (range, ends)
        if (poly_may_overflow(end_of(&range, side)))
            return true;
    return false;
}

/* NULL if no end is a multiple or a sum of longs. */
static Expr *ends_fit(const Extent *extent)
{
    Expr *test = NULL;
    for (int side = 0; side < 2; side++)
        list_each (range, extent->ends[side]) {
            Poly end = end_of(&range, side);
            if (poly_may_overflow(poly_plus(end, -poly_constant_term(end))))
                test = expr_folded(OP_AND, test,
                                   expr_binary(OP_EQUAL,
                                               expr_cast(poly_expr_unwrapped(end), type_basic(TYPE_LONG)),
                                               poly_expr_unwrapped(end)));
        }
    return test;
}

static Expr *wrapping(Expr *bound)
{
    Stmt *holder = stmt_expression(expr_copy(bound));
    make_signed_arithmetic_wrap(holder);
    return holder->value;
}

/* `unit` is the size of an element where the extent is in bytes; else 1. */
static Bounds bounds_from(const Extent *extent, Poly unit)
{
    const RangeList *ends = extent->ends;
    Bounds bounds = {.first = poly_expr((Poly){0}), .count = poly_expr((Poly){0}), .is_exact = true};
    if (ends[0].count == 0)
        return bounds;
    Expr *is_touched = NULL;
    for (int side = 0; side < 2; side++)
        list_each (range, ends[side]) {
            bounds.is_exact &= range.is_exact;
            if (side == 0)
                is_touched = expr_folded(OP_OR, is_touched, when_expr(&range, (PolyList){0}));
        }
    bounds.first = farthest(ends[0], 0);
    Expr *last = farthest(ends[1], 1);
    bool is_in_bytes = !poly_equal(unit, poly_constant(1));
    if (is_in_bytes) {
        bounds.first = floor_quotient_expr(bounds.first, poly_expr(unit));
        last = floor_quotient_expr(last, poly_expr(unit));
    }
    Expr *count =
        ends[0].count == 1 && ends[1].count == 1 && !is_in_bytes
            ? poly_expr(poly_plus(poly_subtract(ends[1].items[0].high, ends[0].items[0].low), 1))
            : expr_folded(OP_ADD, expr_folded(OP_SUBTRACT, last, expr_copy(bounds.first)), expr_int(1));
    /* The subscript of an access that never runs may be beyond any number. */
    if (!bounds.is_exact && (may_overflow(ends[0], 0) || may_overflow(ends[1], 1))) {
        bounds.first = wrapping(bounds.first);
        count = wrapping(count);
        bounds.fit = ends_fit(extent);
    }
    bool is_always_touched = !is_touched || is_touched->kind == EXPR_INTEGER;
    if (bounds.is_exact && !is_always_touched && may_overflow(ends[0], 0))
        bounds.first = expr_conditional(expr_copy(is_touched), bounds.first, poly_expr((Poly){0}));
    bounds.count = is_always_touched ? count : expr_conditional(is_touched, count, bounds.count);
    return bounds;
}

typedef struct {
    const Symbol *variable;
    int loose_uses;
} Uses;

static bool count_loose_use(Expr *expr, void *context)
{
    Uses *uses = context;
    uses->loose_uses += expr->kind == EXPR_NAME && expr->symbol == uses->variable;
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && expr->left->kind != EXPR_NAME)
        uses->loose_uses += expr_mentions(expr->left, uses->variable);
    if (expr->kind == EXPR_CAST && expr->left->kind != EXPR_NAME && expr->left->type->kind == TYPE_ARRAY)
        uses->loose_uses += expr_mentions(expr->left, uses->variable);
    if (expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE)) {
        Expr *pointer = expr_unconverted(expr->left);
        if (pointer->kind == EXPR_NAME || pointer->type->kind == TYPE_ARRAY)
            uses->loose_uses -= expr_mentions(pointer, uses->variable);
    }
    return false;
}

static bool may_stem_from(const Base *base, const Symbol *variable)
{
    if (!base->expr)
        return !base->is_object;
    return base->expr->kind == EXPR_CONDITIONAL && expr_mentions(base->expr, variable);
}

/* Why the variable's references may not be all that touches its memory; else NULL. */
static const char *hidden_uses(const Nest *nest, const Symbol *variable)
{
    const Summary *summary = nest->summary;
    if (variable->type->kind == TYPE_POINTER && list_has(summary->changed, variable))
        return string_format("'%s' is changed", variable->name);
    Uses uses = {.variable = variable};
    stmt_any_expr(nest->stmt, count_loose_use, &uses);
    if (uses.loose_uses == 0 && (variable->linkage == LINKAGE_NONE || !summary->has_calls))
        return summary->has_unseen_jumps ? summary->unseen : NULL;
    list_each (base, summary->bases)
        if (may_stem_from(base, variable))
            return string_format("%s may lie in it", expr_spelling(base->references.items[0]->access.expr));
    return summary->unseen;
}

static const Base *base_of(const Nest *nest, const Symbol *variable)
{
    list_each (base, nest->summary->bases)
        if (base->variable == variable)
            return base;
    return NULL;
}

/* `unit` is set as bounds_from takes it. */
static const char *find_extent(const Nest *nest, const Symbol *variable, Extent *extent, Poly *unit)
{
    const char *why = hidden_uses(nest, variable);
    const Base *base = base_of(nest, variable);
    if (why || !base)
        return why ? why : "none of its elements is used";
    if (variable->type->kind != TYPE_POINTER && variable->type->kind != TYPE_ARRAY)
        return "it is neither a pointer nor an array";
    Poly element = invariant_size(&nest->summary->atoms, variable->type->base);
    bool is_in_bytes = false;
    list_each (reference, base->references) {
        const Address *address = &reference->address;
        is_in_bytes |= (address->is_loose && address_last_row(address) == 0) ||
                       !poly_equal(address->steps.items[0].stride, element);
    }
    list_each (reference, base->references) {
        Poly size = poly_constant(1);
        Poly first = is_in_bytes ? reference_span(nest->summary, reference, &size)
                                 : reference->address.steps.items[0].subscript;
        if (!extend(nest->summary, extent, reference, first, size))
            return string_format("the range of %s is not known", expr_spelling(reference->access.expr));
    }
    *unit = is_in_bytes ? element : poly_constant(1);
    return NULL;
}

const char *bounds_of(const Nest *nest, const Symbol *variable, Bounds *bounds)
{
    Extent extent = {0};
    Poly unit = {0};
    const char *why_not = find_extent(nest, variable, &extent, &unit);
    if (why_not)
        return why_not;
    *bounds = bounds_from(&extent, unit);
    if (variable->type->kind == TYPE_POINTER && !poly_equal(unit, poly_constant(1))) {
        Bounds bytes = bounds_from(&extent, poly_constant(1));
        bounds->bytes = arena_copy(&bytes, sizeof bytes);
    }
    const Base *base = base_of(nest, variable);
    list_each (reference, base->references)
        bounds->is_written |= reference->access.is_write;
    return NULL;
}

Expr *bounds_section(const Bounds *bounds, Symbol *variable)
{
    const Bounds *copied = bounds->bytes ? bounds->bytes : bounds;
    Expr *section = expr_section(expr_name(variable), copied->first, copied->count);
    section->is_in_bytes = bounds->bytes != NULL;
    return section;
}

bool bounds_end_before(Stmt *code, const Symbol *variable, const Expr *limit)
{
    /* As a subscript of the same nest, the limit comes in the same terms. */
    Symbol *probe = symbol_variable("probe", type_pointer_to(type_basic(TYPE_INT)));
    Expr *store = expr_assign(expr_index(expr_name(probe), expr_copy(limit)), expr_int(0));
    const Nest *nest = nest_analyse(stmt_block(STMTS(stmt_expression(store), code)));
    const Base *base = base_of(nest, probe);
    Extent extent = {0};
    Poly unit = {0};
    if (!base || find_extent(nest, variable, &extent, &unit))
        return false;
    Poly end = poly_multiply(base->references.items[0]->address.steps.items[0].subscript, unit);
    list_each (range, extent.ends[1])
        if (!facts_prove(range.when, poly_plus(poly_subtract(end, range.high), -1)))
            return false;
    return true;
}

Expr *bounds_on_device(const Nest *nest, Symbol *variable)
{
    Bounds bounds = {0};
    Summary *summary = nest->summary;
    if (!summary->region || bounds_of(nest, variable, &bounds))
        return NULL;
    Expr *holds = expr_intrinsic_call(INTRINSIC_ALLOCATION_HOLDS, type_basic(TYPE_BOOL),
                                      EXPRS(expr_name(summary->region), expr_decayed(expr_name(variable)),
                                            bounds.first, bounds.count, expr_sizeof(variable->type->base)));
    return expr_folded(OP_AND, bounds.fit, holds);
}

/* Rows of different lengths, as in a triangle, have no one section. */
static bool fits_a_section(const Reference *reference)
{
    for (const NestLoop *loop = reference->access.loop; loop; loop = loop->parent)
        if (!loop->is_rectangular && (poly_varies(address_offset(&reference->address, 0)) & loop_bit(loop)))
            return false;
    return !reference->address.is_cast && address_has_plain_rows(&reference->address) &&
           !(reference->access.is_write && reference->access.type->kind == TYPE_POINTER);
}

/* The step that indexes a row at that level, if the reference goes so deep. */
static const AddressStep *level_step(const Reference *reference, int level)
{
    int position = 2 * level;
    const Address *address = &reference->address;
    bool reaches = position < address->steps.count && position <= address_last_row(address);
    return reaches ? &address->steps.items[position] : NULL;
}

static Expr *table_section_in(const Nest *nest, Symbol *table)
{
    const Base *base = base_of(nest, table);
    if (!base || hidden_uses(nest, table) || nest->summary->unseen)
        return NULL;
    list_each (other, nest->summary->bases)
        if (may_stem_from(other, table))
            return NULL;
    Expr *section = expr_name(table);
    for (int level = 0; level == 0 || section->type->kind == TYPE_POINTER; level++) {
        Poly element = invariant_size(&nest->summary->atoms, section->type->base);
        Extent extent = {0};
        list_each (reference, base->references) {
            const AddressStep *step = level_step(reference, level);
            if (!fits_a_section(reference) ||
                (step && (step->kind != STEP_INDEX || !poly_equal(step->stride, element) ||
                          !extend(nest->summary, &extent, reference, step->subscript, poly_constant(1)))))
                return NULL;
        }
        Bounds bounds = bounds_from(&extent, poly_constant(1));
        if (!bounds.is_exact)
            return NULL;
        section = expr_section(section, bounds.first, bounds.count);
    }
    return section;
}

/* The nest itself, and then with more and more assumed; NULL when there is no more to try. */
static const Nest *attempt(const Nest *nest, int number)
{
    Summary *summary = nest->summary;
    if (number == 0)
        return nest;
    if (!nest->may_wrap || number > COUNT_OF(summary->assuming))
        return NULL;
    Nest **again = &summary->assuming[number - 1];
    if (!*again) {
        Assumptions *assumptions = NEW(Assumptions);
        assumptions->is_eager = number > 1;
        *again = nest_analyse_assuming(nest->stmt, assumptions);
    }
    return *again;
}

const char *bounds_assuming(const Nest *nest, const Symbol *variable, Bounds *bounds, Expr **condition)
{
    *condition = NULL;
    const char *why_not = bounds_of(nest, variable, bounds);
    for (int number = 1; (why_not || !bounds->is_exact) && attempt(nest, number); number++) {
        Bounds assumed = {0};
        if (!bounds_of(attempt(nest, number), variable, &assumed) && assumed.is_exact) {
            *bounds = assumed;
            *condition = assumptions_test(attempt(nest, number)->assumptions);
            return NULL;
        }
    }
    return why_not;
}

Expr *bounds_of_table(const Nest *nest, Symbol *table, Expr **condition)
{
    *condition = NULL;
    for (int number = 0; attempt(nest, number); number++) {
        Expr *section = table_section_in(attempt(nest, number), table);
        if (section && number > 0)
            *condition = assumptions_test(attempt(nest, number)->assumptions);
        if (section)
            return section;
    }
    return NULL;
}

Expr *bounds_disjoint(const Nest *nest)
{
    if (nest->summary->unseen)
        return NULL;
    ReferenceGroups groups = {0};
    list_each (base, nest->summary->bases)
        list_add(&groups, base->references);
    Separation separation = separate_bases(nest->summary, groups);
    if (separation.reason || separation.assumes_distinct_rows)
        return NULL;
    return separation.test ? separation.test : expr_int(1);
}
