#include "transforms/offload/gangs/gang_loops.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/directives/routine.h"

GangCode routine_gang_code(const Symbol *twin)
{
    return (GangCode){twin->body, twin->parameters, twin->offload, .keeps_levels = true};
}

/* ---- Whose data a loop writes */

enum {
    WRITES_SHARED = 1,
    WRITES_OWN = 2,
    FILLS_OWN = 4, /* without reading what was there */
    REDUCES_OWN = 8,
    REDUCES_SHARED = 16,
};

typedef struct {
    const GangCode *code;
    SymbolList outer;
} Ownership;

static Ownership ownership_in(const GangCode *code)
{
    return (Ownership){code, stmt_free_variables(code->body)};
}

static bool is_own(const Ownership *ownership, const Symbol *variable)
{
    return list_has(ownership->code->also_owned, variable) ||
           (variable->storage == STORAGE_AUTOMATIC && !list_has(ownership->outer, variable));
}

static bool exposes_own(Expr *expr, void *ownership)
{
    const Expr *object =
        expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? expr->left : expr_decayed_array(expr);
    const Symbol *variable = object ? lvalue_variable(object) : NULL;
    return variable && is_own(ownership, variable);
}

static bool changes_variable(Expr *expr, void *variable)
{
    const Expr *object =
        expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS ? expr->left : expr_modified(expr);
    return object && lvalue_variable(object) == variable;
}

/* Where an address may lead: WRITES_OWN, WRITES_SHARED or both. */
static unsigned target_of(const Ownership *ownership, Expr *address)
{
    const Expr *object = address->kind == EXPR_UNARY && address->op == OP_ADDRESS
                             ? address->left
                             : expr_decayed_array(address);
    if (object && lvalue_variable(object))
        return is_own(ownership, lvalue_variable(object)) ? WRITES_OWN : WRITES_SHARED;
    if (object &&
        (object->kind == EXPR_INDEX || (object->kind == EXPR_UNARY && object->op == OP_DEREFERENCE)))
        return target_of(ownership, object->left);
    bool is_offset = address->kind == EXPR_BINARY && (address->op == OP_ADD || address->op == OP_SUBTRACT);
    if ((is_offset || address->kind == EXPR_CAST) && address->left->type->kind == TYPE_POINTER)
        return target_of(ownership, address->left);
    Symbol *pointer = expr_variable(address);
    Stmt *body = ownership->code->body;
    if (pointer && pointer->type->kind == TYPE_POINTER && !stmt_any_expr(body, changes_variable, pointer)) {
        Expr *value = pointer->initializer ? pointer->initializer->value : NULL;
        if (list_has(ownership->outer, pointer))
            return WRITES_SHARED;
        if (value && !expr_mentions(value, pointer))
            return target_of(ownership, value);
    }
    return WRITES_SHARED | (stmt_any_expr(body, exposes_own, (void *)ownership) ? WRITES_OWN : 0);
}

static unsigned writes_through(const Ownership *ownership, Stmt *stmt, const Effects *effects,
                               Symbol *variable)
{
    bool is_pointer = variable->type->kind == TYPE_POINTER;
    bool is_exposed = list_has(effects->escaping, variable);
    if (!effects->writes_memory || !(is_exposed || type_holds_pointer(variable->type)) ||
        !stmt_may_write_through(stmt, variable))
        return 0;
    if (!is_own(ownership, variable))
        return WRITES_SHARED;
    unsigned writes = is_exposed ? WRITES_OWN : 0;
    if (type_holds_pointer(variable->type))
        writes |= target_of(ownership, expr_name(variable));
    if (is_pointer && type_holds_pointer(variable->type->base))
        writes |= WRITES_SHARED;
    return writes & WRITES_OWN ? writes | FILLS_OWN : writes;
}

static unsigned writes_of(const Ownership *ownership, Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    unsigned writes = effects.has_unknown_effects ? WRITES_SHARED : 0, through_pointers = 0;
    SymbolList variables = stmt_free_variables(stmt);
    list_each (variable, effects.written)
        list_add_once(&variables, variable);
    list_each (variable, variables) {
        unsigned through = writes_through(ownership, stmt, &effects, variable);
        through_pointers |= through;
        if (stmt->plan && loop_reduces_part_of(stmt, variable)) {
            bool is_mine = is_own(ownership, variable) && !(through & WRITES_SHARED);
            writes |= is_mine ? REDUCES_OWN : REDUCES_SHARED | WRITES_SHARED;
            continue;
        }
        writes |= through;
        if (list_has(effects.written, variable) && !is_own(ownership, variable))
            writes |= WRITES_SHARED;
        else if (list_has(effects.written, variable))
            writes |= WRITES_OWN | (list_has(effects.read, variable) ? 0 : FILLS_OWN);
    }
    return writes | (effects.writes_memory && !through_pointers && !writes ? WRITES_SHARED : 0);
}

bool writes_shared_data(const GangCode *code, Stmt *stmt)
{
    Ownership ownership = ownership_in(code);
    return writes_of(&ownership, stmt) & WRITES_SHARED;
}

/* ---- Finding the gang loops */

typedef struct {
    const Ownership *ownership;
    GangLoopList *found;
    const GangLoop *around; /* the innermost gang loop, which leaves some dimension free */
    unsigned free;          /* a bit for each such dimension, from bit 1 */
} Search;

/* Whether the user meant each iteration to run once, even if the loop has been made serial since. */
static bool is_meant_to_be_shared(const Stmt *stmt)
{
    const Directive *directive = stmt->plan ? stmt->plan->directive : NULL;
    return directive && !directive_clause(directive, CLAUSE_SEQ);
}

static bool has_gang_level(Stmt *stmt, void *context)
{
    (void)context;
    return stmt->plan && (stmt->plan->levels & LEVEL_GANG);
}

static bool calls_gang_routine(Expr *expr, void *context)
{
    (void)context;
    return expr_callee(expr) && routine_level(expr_callee(expr)) == LEVEL_GANG;
}

bool stmt_calls_gang_routine(Stmt *stmt)
{
    return stmt_any_expr(stmt, calls_gang_routine, NULL);
}

bool stmt_holds_gang_work(Stmt *stmt)
{
    return stmt_any(stmt, has_gang_level, NULL) || stmt_calls_gang_routine(stmt);
}

static bool has_chunk(Stmt *stmt, void *context)
{
    (void)context;
    return stmt->plan && stmt->plan->gang_chunk;
}

bool stmt_has_static_schedule(Stmt *stmt)
{
    return stmt_any(stmt, has_chunk, NULL);
}

bool stmt_only_prints(const Stmt *stmt)
{
    return stmt->kind == STMT_EXPRESSION && expr_callee(stmt->value) && library_only_prints(stmt->value);
}

/* Whether it uses a variable of its gang that an earlier gang loop may have changed. */
static bool uses_gang_state(const Search *search, Stmt *loop)
{
    SymbolList variables = stmt_free_variables(loop);
    list_each (earlier, *search->found) {
        if (earlier.loop == loop || !earlier.writes_own)
            continue;
        Effects effects = effects_of_stmt(earlier.loop);
        list_each (variable, variables)
            if (is_own(search->ownership, variable) && !type_is_const(variable->type) &&
                (list_has(effects.written, variable) ||
                 (effects.writes_memory &&
                  (list_has(effects.escaping, variable) || !type_is_arithmetic(variable->type)))))
                return true;
    }
    return false;
}

/* OpenACC 2.9.2 gives `gang` to an outermost loop that has no level, but one that only fills its gang's own
 * data is no use unless every gang runs it whole. A `worker` or `vector` loop is gang-redundant, unless it is
 * part of a combined construct. */
static bool takes_gangs(const Search *search, Stmt *loop, unsigned writes)
{
    const GangCode *code = search->ownership->code;
    const LoopPlan *plan = loop->plan;
    if (plan->levels & LEVEL_GANG)
        return true;
    if (stmt_calls_gang_routine(loop) || (code->keeps_levels && stmt_holds_gang_work(loop->body)))
        return false;
    if (stmt_holds_gang_work(loop->body) || (writes & REDUCES_SHARED) ||
        plan->directive->text == code->owner->text)
        return true;
    if (!code->keeps_levels)
        return (writes & WRITES_SHARED) &&
               (!plan->levels || (!(writes & (WRITES_OWN | REDUCES_OWN)) && !uses_gang_state(search, loop)));
    bool sums_own =
        code->owner->kind == DIRECTIVE_PARALLEL && plan->mode == LOOP_PARALLEL && !(writes & FILLS_OWN);
    return !plan->levels && ((writes & WRITES_SHARED) || sums_own);
}

/* The dimension that the loop is shared along; 0 for all of them at once. */
static int dimension_of(const Search *search, const Stmt *loop)
{
    if (!search->free || (!search->around && !(loop->plan->levels & LEVEL_GANG)))
        return 0;
    return loop->plan->gang_dimension ? loop->plan->gang_dimension : 1;
}

static bool find_gang_loop(Stmt **slot, void *context)
{
    const Search *search = context;
    Stmt *loop = *slot;
    if (!is_meant_to_be_shared(loop) ||
        (search->around && search->around->loop->plan->directive == loop->plan->directive))
        return true;
    unsigned writes = writes_of(search->ownership, loop);
    if (!takes_gangs(search, loop, writes))
        return stmt_holds_gang_work(loop->body);
    int dimension = dimension_of(search, loop);
    unsigned left = dimension ? search->free & ~(1U << dimension) : 0;
    GangLoop found = {loop, dimension, writes & WRITES_OWN, !left};
    list_add(search->found, found);
    if (left && dimension > 1)
        walk_stmt(&loop->body,
                  &(Visitor){.stmt = find_gang_loop,
                             .context = &(Search){search->ownership, search->found, &found, left}});
    return false;
}

/* The dimensions in which there may be several gangs, where that can show. A routine knows only how many
 * gangs there are in all. */
static unsigned gang_dimensions(const GangCode *code)
{
    const Clause *clause = code->keeps_levels ? directive_clause(code->owner, CLAUSE_NUM_GANGS) : NULL;
    unsigned dimensions = 0;
    for (int i = 0; clause && i < clause->arguments.count; i++) {
        int64_t extent = 0;
        if (!constant_integer(clause->arguments.items[i], &extent) || extent != 1)
            dimensions |= 2U << i;
    }
    return dimensions;
}

static GangLoopList find_gang_loops(const Ownership *ownership)
{
    GangLoopList found = {0};
    Stmt *body = ownership->code->body;
    walk_stmt(&body,
              &(Visitor){.stmt = find_gang_loop,
                         .context = &(Search){ownership, &found, NULL, gang_dimensions(ownership->code)}});
    return found;
}

GangLoopList gang_loops_of(const GangCode *code)
{
    Ownership ownership = ownership_in(code);
    return find_gang_loops(&ownership);
}

typedef struct {
    Ownership ownership;
    GangLoopList shared;
    bool is_found;
} Redundancy;

static bool find_redundant_writes(Stmt **slot, void *context)
{
    Redundancy *redundancy = context;
    if (!(*slot)->plan)
        return true;
    bool holds_shared_loop = stmt_calls_gang_routine(*slot);
    list_each (shared, redundancy->shared) {
        if (shared.loop == *slot)
            return false;
        holds_shared_loop = holds_shared_loop || stmt_contains(*slot, shared.loop);
    }
    if (holds_shared_loop)
        return true;
    redundancy->is_found |= writes_of(&redundancy->ownership, *slot) & WRITES_SHARED;
    return false;
}

bool has_redundant_loop_on_shared_data(const GangCode *code)
{
    Redundancy redundancy = {.ownership = ownership_in(code)};
    redundancy.shared = find_gang_loops(&redundancy.ownership);
    Stmt *body = code->body;
    walk_stmt(&body, &(Visitor){.stmt = find_redundant_writes, .context = &redundancy});
    return redundancy.is_found;
}

/* ---- Recording them */

static bool forget_clause(Stmt **slot, void *context)
{
    (void)context;
    LoopPlan *plan = (*slot)->plan;
    if (plan) {
        plan->levels &= ~(unsigned)LEVEL_GANG;
        plan->gang_dimension = 0;
        plan->gang_chunk = NULL;
    }
    return true;
}

void forget_gang_clauses(Stmt *body)
{
    walk_stmt(&body, &(Visitor){.stmt = forget_clause});
}

/* `gang` alone promises nothing about a gang's own data, whose iterations the gang takes in order. */
void leave_to_one_gang(const GangCode *code)
{
    GangLoopList loops = gang_loops_of(code);
    list_each (shared, loops) {
        LoopPlan *plan = shared.loop->plan;
        if (!shared.writes_own || plan->levels != LEVEL_GANG || plan->mode != LOOP_PARALLEL)
            continue;
        plan->mode = LOOP_AUTO;
        SymbolList written = effects_of_stmt(shared.loop->body).written;
        list_each (variable, written)
            if (type_is_scalar(variable->type) && !loop_reduces(shared.loop, variable))
                plan->mode = LOOP_SERIAL;
    }
    forget_gang_clauses(code->body);
}

/* Each gang runs a loop around gang loops whole, and meets them in order. */
static bool keep_redundant(Stmt **slot, void *context)
{
    (void)context;
    LoopPlan *plan = (*slot)->plan;
    if (plan && !has_gang_level(*slot, NULL) && stmt_holds_gang_work(*slot))
        plan->mode = LOOP_SERIAL;
    return true;
}

/* The first gang runs a serial loop alone, so the others' private data takes no part in it. */
static void warn_of_lost_state(Unit *unit, const Search *search)
{
    list_each (shared, *search->found) {
        if (!shared.loop->plan->why_serial)
            continue;
        Search from_this = {search->ownership, &(GangLoopList){.items = &shared, .count = 1}, NULL, 0};
        bool is_tied = uses_gang_state(search, shared.loop);
        list_each (other, *search->found)
            is_tied |= uses_gang_state(&from_this, other.loop);
        if (is_tied)
            warning_at(
                unit->diagnostics, shared.loop->location,
                "the first gang runs %s alone, so results are wrong if gangs pass private values between "
                "it and another gang loop",
                loop_title(shared.loop));
    }
}

void mark_gang_loops(Unit *unit, const GangCode *code)
{
    Ownership ownership = ownership_in(code);
    GangLoopList loops = find_gang_loops(&ownership);
    ExprList chunks = {0};
    bool has_state = false;
    list_each (shared, loops)
        has_state |= uses_gang_state(&(Search){.ownership = &ownership, .found = &loops}, shared.loop);
    if (has_state && code->keeps_levels)
        warn_of_lost_state(unit, &(Search){.ownership = &ownership, .found = &loops});
    list_each (shared, loops) {
        /* Programs count on equal loops going to the same gangs, though only `static` promises it. */
        Expr *chunk = shared.loop->plan->gang_chunk;
        list_add(&chunks, !code->keeps_levels ? NULL : chunk || !has_state ? chunk : expr_int(1));
    }
    forget_gang_clauses(code->body);
    list_each (shared, loops) {
        LoopPlan *plan = shared.loop->plan;
        plan->levels = LEVEL_GANG | (shared.writes_own ? 0 : LEVEL_VECTOR);
        plan->gang_dimension =
            shared.dimension == 1 && shared.is_whole && gang_dimensions(code) == 2 ? 0 : shared.dimension;
        plan->gang_chunk = chunks.items[shared_index];
    }
    Stmt *body = code->body;
    walk_stmt(&body, &(Visitor){.stmt = keep_redundant});
}
