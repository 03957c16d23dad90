/* Each point at which a read runs must be covered by some write of the same element: one earlier in the text,
 * in the same iterations of the loops around both, or one in an earlier iteration of an inner loop. */
#include "transforms/analysis/dependence/scratch.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/domain.h"
#include "transforms/analysis/algebra/solver.h"
#include "transforms/analysis/flow/parts.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/trace/summary.h"

static const NestLoop *loop_around_both(const Reference *a, const Reference *b)
{
    const NestLoop *loop = a->access.loop;
    while (loop && !reference_is_in(b, loop))
        loop = loop->parent;
    return loop;
}

/* The write, in the twins of the `differing` loops, runs and sets what the read takes. */
static void add_source(SystemList *sources, const Reference *write, const Reference *read, LoopSet differing,
                       Domain order)
{
    System source = {0};
    if (write->address.steps.count > read->address.steps.count)
        return;
    list_each (step, write->address.steps) {
        const AddressStep *other = &read->address.steps.items[step_index];
        if (step.kind != other->kind || step.member != other->member ||
            !poly_equal(step.stride, other->stride) || !poly_is_determined(step.subscript) ||
            !poly_is_linear(step.subscript))
            return;
        list_add(&source.equations, poly_subtract(poly_twin(step.subscript, differing), other->subscript));
        int64_t gap;
        if (poly_is_constant(list_last(source.equations), &gap) && gap != 0)
            return;
    }
    list_add(&source.domains, domain_twin(write->domain, differing));
    list_add(&source.domains, order);
    list_add(sources, source);
}

static void add_sources(SystemList *sources, const Reference *write, const Reference *read, bool is_earlier)
{
    const NestLoop *loop = loop_around_both(write, read);
    if (!loop || !write->access.is_write || !domain_is_exact(write->domain) ||
        !domain_is_linear(write->domain))
        return;
    if (is_earlier)
        add_source(sources, write, read, ~(2 * loop_bit(loop) - 1), domain_everything());
    for (; loop->parent; loop = loop->parent) {
        const Loop *counted = (const Loop *)loop;
        int64_t step;
        if (!counted->index || !poly_is_constant(counted->step, &step))
            continue;
        LoopSet differing = ~(loop_bit(loop) - 1);
        Poly index = poly_atom(counted->index);
        Poly since = poly_scaled(poly_subtract(index, poly_twin(index, differing)), step > 0 ? 1 : -1);
        add_source(sources, write, read, differing, domain_where(domain_everything(), poly_plus(since, -1)));
    }
}

static bool is_covered(ReferenceList references, int position)
{
    const Reference *read = references.items[position];
    SystemList sources = {0};
    list_each (write, references)
        add_sources(&sources, write, read, write_index < position);
    System runs = {0};
    list_add(&runs.domains, read->domain);
    return system_is_covered(&runs, sources);
}

/* The common case needs no solver: the same subscripts, in a loop that is around the read too. */
static bool follows_same_write(const Map *writes, const Reference *read)
{
    for (const Filed *filed = map_filed_under(writes, address_hash(&read->address)); filed;
         filed = filed->next) {
        const Reference *write = filed->item;
        if (addresses_equal(&write->address, &read->address) && reference_is_in(read, write->access.loop))
            return true;
    }
    return false;
}

static bool holds_in(const Base *base)
{
    Map writes = {0}; /* so far, that each iteration of their loops makes */
    list_each (reference, base->references) {
        const Address *address = &reference->address;
        const Access *access = &reference->access;
        Poly offset = address_offset(address, 0);
        if (!access->loop || access->is_atomic || address->is_loose || address_last_row(address) > 0 ||
            offset.has_overflowed || (poly_varies(offset) & 1) ||
            (access->is_read && !follows_same_write(&writes, reference) &&
             !is_covered(base->references, reference_index)))
            return false;
        if (!access->is_read && !access->is_conditional && domain_is_exact(reference->domain) &&
            poly_is_determined(offset))
            map_file(&writes, address_hash(address), reference);
    }
    return true;
}

typedef struct {
    const Summary *summary;
    const Base *array;
} Scratch;

/* The analysis takes a load to stay the same, and leaves stores through other bases to a test for overlap.
 * No such test stands before a private copy. */
static bool is_load_in_danger(Expr *expr, void *context)
{
    const Scratch *scratch = context;
    bool is_load = expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
                   (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
    if (!is_load || !type_is_scalar(expr->type))
        return false;
    list_each (base, scratch->summary->bases) {
        if (base == scratch->array || base->is_local || base->is_restrict ||
            (base->is_object && lvalue_variable(expr)))
            continue;
        list_each (reference, base->references)
            if (reference->access.is_write && lvalues_may_alias(reference->access.expr, expr))
                return true;
    }
    return false;
}

static bool may_be_changed(Scratch *scratch, Poly poly)
{
    for (int i = 0; i < poly.count; i++)
        for (int j = 0; j < poly.terms[i].degree; j++) {
            Expr *value = poly.terms[i].factors[j]->expr;
            if (value && expr_any(value, is_load_in_danger, scratch))
                return true;
        }
    return false;
}

/* Whether the loop may change a value that decides which of the array's elements it uses. */
static bool has_shifting_limits(const Summary *summary, const Base *array)
{
    Scratch scratch = {summary, array};
    list_each (reference, array->references) {
        if (may_be_changed(&scratch, address_offset(&reference->address, 0)))
            return true;
        list_each (piece, reference->domain.pieces)
            list_each (constraint, piece)
                if (may_be_changed(&scratch, constraint))
                    return true;
    }
    return false;
}

typedef struct {
    const Symbol *array, *index;
} Subscripted;

static bool is_subscripted_by_index(Expr *expr, void *context)
{
    const Subscripted *wanted = context;
    return expr->kind == EXPR_INDEX && lvalue_variable(expr) == wanted->array && wanted->index &&
           expr_mentions(expr->right, wanted->index);
}

static bool is_proved_private(Stmt *loop, const Symbol *array)
{
    /* This settles it for most arrays, at a fraction of the cost. */
    if (stmt_any_expr(loop, is_subscripted_by_index, &(Subscripted){array, loop_initialised_variable(loop)}))
        return false;
    Effects effects = effects_of_stmt(loop);
    if (array->type->kind != TYPE_ARRAY || !list_has(effects.written, array) ||
        list_has(effects.escaping, array))
        return false;
    const Summary *summary = nest_analyse(loop)->summary;
    if (summary->has_unseen_jumps || (summary->has_calls && array->storage != STORAGE_AUTOMATIC))
        return false;
    /* A loop that is marked independent cannot count on what another iteration left. */
    bool is_asserted = loop->plan && loop->plan->mode == LOOP_PARALLEL;
    list_each (base, summary->bases)
        if (base->variable == array)
            return holds_in(base) && (is_asserted || !has_shifting_limits(summary, base));
    return false;
}

bool array_is_private(Stmt *loop, const Symbol *array)
{
    ArenaMark mark = arena_mark();
    bool is_private = is_proved_private(loop, array);
    arena_rewind(mark);
    return is_private;
}

static bool is_private_in_scope(Stmt *loop, const Symbol *variable, Stmt *scope)
{
    ArenaMark mark = arena_mark();
    bool is_written_first = parts_are_written_first(loop, variable, scope);
    arena_rewind(mark);
    return is_written_first || array_is_private(loop, variable);
}

bool object_is_private(Stmt *loop, const Symbol *variable)
{
    return is_private_in_scope(loop, variable, NULL);
}

typedef struct {
    const Symbol *array;
    const Stmt *loop;
    Stmt *scope;
    Map *private_in; /* the loops that are known to write the variable first */
    bool has_other_use;
} Search;

static bool stands_for_loop(Stmt *stmt, void *context)
{
    Location place = ((const Search *)context)->loop->location;
    return stmt->kind == STMT_FOR && stmt->location.file == place.file && stmt->location.line == place.line &&
           stmt->location.column == place.column;
}

/* A clause that only names the array, or a section of it, does not look at its elements. */
static bool clause_reads(const Clause *clause, const Symbol *array)
{
    list_each (argument, clause->arguments) {
        Expr *part = argument;
        for (; part->kind == EXPR_SECTION; part = part->left)
            if (expr_mentions(part->right, array) || expr_mentions(part->length, array))
                return true;
        if (expr_variable(expr_decayed_array(part) ? part->left : part) != array &&
            expr_mentions(part, array))
            return true;
    }
    return expr_mentions(clause->device_number, array);
}

static bool search_expr(Expr **slot, void *context)
{
    Search *search = context;
    search->has_other_use |= (*slot)->kind == EXPR_NAME && (*slot)->symbol == search->array;
    return true;
}

static bool is_other_private_loop(Search *search, Stmt *stmt)
{
    if (stmt->kind != STMT_FOR || stmt_any(stmt->body, stands_for_loop, search))
        return false;
    if (!map_get(search->private_in, stmt) && is_private_in_scope(stmt, search->array, search->scope))
        map_put(search->private_in, stmt, stmt);
    return map_get(search->private_in, stmt);
}

static bool search_stmt(Stmt **slot, void *context)
{
    Search *search = context;
    Stmt *stmt = *slot;
    if (search->has_other_use || !stmt_mentions(stmt, search->array) || is_other_private_loop(search, stmt))
        return false;
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    search->has_other_use = stmt->directive->kind == DIRECTIVE_HOST_DATA;
    walk_stmt(&stmt->body, &(Visitor){.stmt = search_stmt, .expr = search_expr, .context = search});
    list_each (clause, stmt->directive->clauses)
        search->has_other_use |= clause_reads(clause, search->array);
    return false;
}

bool object_is_only_scratch(Stmt *scope, const Stmt *loop, const Symbol *variable, Map *proved)
{
    if (!map_get(proved, variable))
        map_put(proved, variable, NEW(Map));
    Search search = {
        .array = variable, .loop = loop, .scope = scope, .private_in = map_get(proved, variable)};
    walk_stmt(&scope, &(Visitor){.stmt = search_stmt, .expr = search_expr, .context = &search});
    return !search.has_other_use && !has_attribute(variable->attributes, "cleanup");
}
