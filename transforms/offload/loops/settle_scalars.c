/* Decides what becomes of each outer variable that one loop changes: private, reduced, stored by the last
 * iteration, shared, or the reason why the loop stays serial. */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/scratch.h"
#include "transforms/analysis/flow/scalars.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/analysis/values/reductions.h"
#include "transforms/offload/loops/aliased_scalars.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/loops/settler.h"
#include "transforms/offload/reductions/reduction_rules.h"

/* Beyond these, a loop that the user has not marked independent is not analysed. Scalars that are plainly
 * private do not count. */
enum { DEEPEST_NEST = 32, MOST_SCALARS = 500 };
/* The arrays and structs of one loop whose parts are followed, at the cost of a walk each. */
enum { MOST_FOLLOWED = 64 };

/* ---- Reductions */

typedef struct {
    Stmt *outer;
    const Effects *effects;
    SymbolList free;
} Adoption;

/* A clause on an inner loop alone, when that loop is all that touches the variable. */
static bool adopt_inner_reductions(Stmt **slot, void *context)
{
    const Adoption *adoption = context;
    Stmt *inner = *slot;
    if (!inner->plan)
        return true;
    list_each (reduction, inner->plan->reductions) {
        Symbol *root = clause_variable_root(reduction.variable);
        bool is_same_throughout =
            root && stmt_mention_count(inner, root) == stmt_mention_count(adoption->outer->body, root);
        SymbolList needed = expr_free_variables(reduction.variable);
        list_each (variable, needed)
            if (!list_has(adoption->free, variable) ||
                variable == loop_initialised_variable(adoption->outer) ||
                (variable != root && (list_has(adoption->effects->written, variable) ||
                                      list_has(adoption->effects->escaping, variable))))
                is_same_throughout = false;
        if (is_same_throughout)
            loop_add_reduction(adoption->outer, reduction);
    }
    return true;
}

static bool recognise_reduction(Settler *settler, Stmt *loop, Symbol *variable)
{
    if (!type_is_arithmetic(variable->type))
        return false;
    Reducing reducing = reducing_of(loop->body, expr_name(variable));
    if (!reducing_is_possible(&reducing))
        return false;
    loop_add_reduction(loop, (Reduction){reducing.op, expr_name(variable), true});
    unit_report(settler->code->program->unit, loop->location, "%s: recognised reduction(%s:%s)",
                loop_title(loop), reduction_spelling(reducing.op), variable->name);
    return true;
}

/* ---- Other scalars */

static Symbol *declare_in_body(Stmt *loop, Symbol *variable, bool keeps_value)
{
    Symbol *own = private_variable_like(variable);
    replace_variable(loop->body, variable, own);
    prepend_statements(&loop->body, STMTS(stmt_define(own, keeps_value ? expr_name(variable) : NULL)));
    return own;
}

static Expr *is_last_iteration(const LoopShape *shape)
{
    Expr *last = loop_index_at(shape, expr_folded(OP_SUBTRACT, loop_trip_count(shape), expr_int(1)));
    return expr_binary(OP_EQUAL, expr_name(shape->index), last);
}

/* The loop that is all of this one's body, apart from the declarations of other private variables. */
static Stmt *loop_after_declarations(const Stmt *loop)
{
    StmtList statements = loop->body->kind == STMT_BLOCK ? loop->body->statements : STMTS(loop->body);
    list_each (stmt, statements)
        if (stmt->kind != STMT_DECLARATION || stmt->symbol->initializer)
            return stmt_index == statements.count - 1 && stmt->plan ? stmt : NULL;
    return NULL;
}

/* Makes the variable private to the innermost of a rectangular nest, whose last iteration stores it. */
static bool keep_last_value(Settler *settler, Stmt *loop, Symbol *variable)
{
    Expr *is_last = NULL;
    SymbolList indices = {0};
    for (;; loop = loop_after_declarations(loop)) {
        LoopShape shape;
        if (!loop || loop_recognise(loop, &shape))
            return false;
        list_each (index, indices)
            if (!loop_ignores(loop, index))
                return false;
        list_add(&indices, shape.index);
        is_last = expr_folded(OP_AND, is_last, is_last_iteration(&shape));
        if (scalar_is_always_written(loop->body, variable))
            break;
    }
    if (effects_of_stmt(loop->body).continues || effects_of_expr(is_last).reads_memory)
        return false;
    Symbol *own = declare_in_body(loop, variable, false);
    Stmt *store = stmt_expression(expr_assign(expr_name(variable), expr_name(own)));
    list_add(&loop->body->statements, stmt_if(is_last, store, NULL));
    list_add(&settler->last_values, variable);
    return true;
}

static bool computes_from_itself(Expr *expr, void *variable)
{
    const Expr *target = expr_modified(expr);
    return target && expr_variable(target) == variable &&
           (expr->op != OP_NONE || expr_mentions(expr->right, variable));
}

static bool stores_a_varying_value(Expr *expr, void *variable)
{
    const Expr *target = expr_modified(expr);
    long double value = 0;
    return target && expr_variable(target) == variable &&
           (expr->op != OP_NONE || !constant_real(expr->right, &value));
}

/* `if (...) found = 1;` gives the same whichever iterations come to it first. */
static bool is_only_raised(Stmt *loop, Symbol *variable, const Effects *effects)
{
    return !list_has(effects->read, variable) &&
           (!list_has(effects->written, variable) || only_constant_stored(loop->body, variable));
}

static bool uses_value(Expr *expr, void *variable)
{
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)
        return false;
    list_each (argument, expr->arguments)
        if (argument->kind == EXPR_NAME && argument->symbol == variable)
            return true;
    return expr_variable(expr->left) == variable || expr_variable(expr->right) == variable ||
           expr_variable(expr->condition) == variable;
}

/* Iterations store different values in it, directly or through its address, and read them. */
static bool is_raced_for(Stmt *loop, Symbol *variable, const Effects *effects)
{
    if (list_has(effects->escaping, variable) && stmt_may_write_through(loop->body, variable) &&
        stmt_any_expr(loop->body, uses_value, variable))
        return true;
    return list_has(effects->read, variable) && stmt_any_expr(loop->body, stores_a_varying_value, variable);
}

static bool is_gang_state(const Offloaded *code, const Stmt *loop, Symbol *variable)
{
    return loop->plan->mode == LOOP_PARALLEL && loop->plan->levels == LEVEL_GANG && code->is_gang_state &&
           code->is_gang_state(variable, code->context);
}

/* Through its address, or by name in a routine. */
static bool is_seen_elsewhere(const Symbol *variable, const Effects *effects)
{
    return list_has(effects->escaping, variable) || variable->offload;
}

/* The program's exposures do not know the variables that settling has made. */
static bool is_aliased_record(const Offloaded *code, Stmt *loop, Symbol *variable)
{
    return type_is_record(variable->type) &&
           (record_is_aliased_in(loop, variable, code->program->facts.exposures) ||
            record_is_aliased_in(loop, variable, exposures_in(code->body)));
}

/* Returns NULL, or why the variable ties the iterations together. */
static const char *settle_scalar(Settler *settler, Stmt *loop, Symbol *variable, const Effects *effects)
{
    bool is_asserted = loop->plan->mode == LOOP_PARALLEL;
    bool escapes = is_seen_elsewhere(variable, effects);
    bool is_read_first = escapes || scalar_is_read_first(loop->body, variable);
    if (is_read_first && !escapes && recognise_reduction(settler, loop, variable))
        return NULL;
    bool is_live = settler_finds_live_after(settler, loop, variable, false);
    if (settler->code->tells_gangs_apart && (is_live || !escapes) &&
        is_gang_state(settler->code, loop, variable))
        return NULL;
    if (!is_read_first && !is_aliased_record(settler->code, loop, variable) &&
        keep_last_value(settler, loop, variable))
        return NULL;
    if (type_is_record(variable->type))
        return NULL; /* its members are memory, for the dependence analysis */
    if (is_only_raised(loop, variable, effects))
        return NULL;
    const char *carried = string_format("each iteration needs the '%s' of the one before", variable->name);
    if (!is_asserted)
        return is_read_first ? carried : string_format("'%s' is read after it", variable->name);
    if (stmt_any_expr(loop->body, computes_from_itself, variable))
        return is_gang_state(settler->code, loop, variable) ? NULL : carried;
    if (escapes && effects->has_atomics && stmt_writes_only_atomically_through(loop->body, variable))
        return NULL;
    if (!is_live)
        declare_in_body(loop, variable, true);
    else if (is_raced_for(loop, variable, effects))
        return string_format("its iterations share '%s', which is read after it", variable->name);
    return NULL;
}

static bool may_be_a_kernel(Stmt *stmt, void *unused)
{
    enum { SHORTEST_KERNEL = 33 };
    (void)unused;
    LoopShape shape;
    int64_t count = 0;
    return stmt->plan && stmt->plan->mode != LOOP_SERIAL && !loop_recognise(stmt, &shape) &&
           !(constant_integer(loop_trip_count(&shape), &count) && count < SHORTEST_KERNEL);
}

static bool is_written_first(Stmt *loop, const Symbol *variable, const Effects *effects)
{
    /* A struct that is assigned whole is settled as a scalar is. */
    if (type_is_record(variable->type) && !list_has(effects->escaping, variable) &&
        !scalar_is_read_first(loop->body, variable))
        return false;
    /* Structs that belonged to a loop that turns out serial would hold the kernels within it together. */
    if (type_is_record(type_element(variable->type)) && loop->plan->mode == LOOP_AUTO &&
        stmt_any(loop->body, may_be_a_kernel, NULL))
        return array_is_private(loop, variable);
    return object_is_private(loop, variable);
}

static bool may_be_scratch(const Stmt *loop, const Symbol *variable)
{
    return !type_is_scalar(variable->type) && variable->linkage == LINKAGE_NONE && !variable->offload &&
           !loop_reduces_part_of(loop, variable);
}

/* The local work arrays and structs that every iteration fills before it reads them, and nothing else reads.
 */
static void declare_scratch(const Offloaded *code, Stmt *loop, const Effects *effects)
{
    SymbolSet changed = {0};
    set_add_all(&changed, effects->written);
    set_add_all(&changed, effects->escaping);
    int followed = 0;
    list_each (variable, changed.list) {
        if (!may_be_scratch(loop, variable) ||
            !(followed++ < MOST_FOLLOWED
                  ? is_written_first(loop, variable, effects)
                  : variable->type->kind == TYPE_ARRAY && array_is_private(loop, variable)))
            continue;
        Stmt *scope = stmt_mentions(code->function_body, variable) ? code->function_body : code->body;
        if (!object_is_only_scratch(scope, loop, variable, &code->program->scratch_proofs))
            continue;
        declare_in_body(loop, variable, false);
        unit_report(code->program->unit, loop->location, "%s: each iteration gets its own '%s'",
                    loop_title(loop), variable->name);
    }
}

/* Of the variables that the body does not declare, those that it changes and that are not settled yet. */
static SymbolList changed_scalars(const Settler *settler, Stmt *loop, SymbolList free, const Effects *effects)
{
    SymbolSet atomic = variables_updated_atomically(loop->body);
    SymbolSet touched = {0};
    set_add_all(&touched, effects->written);
    set_add_all(&touched, effects->escaping);
    SymbolList changed = {0};
    list_each (variable, free)
        if (set_has(touched, variable) && variable != loop_initialised_variable(loop) &&
            variable->type->kind != TYPE_ARRAY && !type_is_const(variable->type) &&
            !loop_reduces_part_of(loop, variable) && !list_has(settler->last_values, variable) &&
            !set_has(atomic, variable))
            list_add(&changed, variable);
    return changed;
}

/* The plainly private ones may be thousands, so they are replaced together. */
static const char *settle_changed(Settler *settler, Stmt *loop, SymbolList changed, const Effects *effects)
{
    SymbolSet read_first = scalars_read_first(loop->body, changed);
    Map privates = {0};
    StmtList declarations = {0};
    SymbolList others = {0};
    list_each (variable, changed) {
        if (is_seen_elsewhere(variable, effects) || set_has(read_first, variable) ||
            settler_finds_live_after(settler, loop, variable, false)) {
            list_add(&others, variable);
            continue;
        }
        Symbol *own = private_variable_like(variable);
        map_put(&privates, variable, own);
        list_insert(&declarations, 0, stmt_define(own, NULL));
    }
    replace_variables(loop->body, privates);
    prepend_statements(&loop->body, declarations);
    if (loop->plan->mode == LOOP_AUTO && others.count > MOST_SCALARS)
        return "it writes too many outer variables to analyse; declare them inside it";
    const char *why_not = NULL;
    list_each (variable, others) {
        const char *obstacle = settle_scalar(settler, loop, variable, effects);
        why_not = why_not ? why_not : obstacle;
    }
    return why_not;
}

typedef struct {
    Symbol *variable;
    int op, mentions; /* of the atomics on it so far */
} AtomicUses;

static bool shows_order(Stmt *stmt, void *context)
{
    AtomicUses *uses = context;
    Atomic atomic;
    if (!stmt_is_directive(stmt, DIRECTIVE_ATOMIC) || !atomic_recognise(stmt, &atomic) ||
        expr_variable(atomic.target) != uses->variable)
        return false;
    int op = atomic_reduction_operator(stmt);
    bool differs = uses->mentions > 0 && op != uses->op;
    uses->op = op;
    uses->mentions += stmt_mention_count(stmt, uses->variable);
    return differs || op == ORDER_SHOWS;
}

/* Only a loop that is marked independent may take its atomics in any order. */
static const char *atomics_in_order(Stmt *loop, const Effects *effects)
{
    if (loop->plan->mode != LOOP_AUTO || !effects->has_atomics)
        return NULL;
    SymbolSet atomic = variables_updated_atomically(loop->body);
    list_each (variable, effects->written) {
        AtomicUses uses = {.variable = variable};
        if (set_has(atomic, variable) && !is_only_raised(loop, variable, effects) &&
            (stmt_any(loop->body, shows_order, &uses) ||
             uses.mentions != stmt_mention_count(loop->body, variable)))
            return string_format("the order of its atomics on '%s' matters", variable->name);
    }
    return NULL;
}

const char *settle_scalars(Settler *settler, Stmt *loop)
{
    if (loop->plan->mode == LOOP_AUTO && nest_depth(loop) > DEEPEST_NEST)
        return "its loops are nested too deeply to analyse";
    LoopShape shape;
    const char *why_not = loop_recognise(loop, &shape);
    if (why_not)
        return why_not;
    const Stmt *init = stmt_unbraced(loop->init);
    if (!init || init->kind != STMT_DECLARATION)
        return loop_initialised_variable(loop) ? string_format("'%s' is read after it", shape.index->name)
                                               : "it sets more than its index at the start";
    Effects effects = effects_of_stmt(loop->body);
    Adoption adoption = {loop, &effects, stmt_free_variables(loop->body)};
    walk_stmt(&loop->body, &(Visitor){.stmt = adopt_inner_reductions, .context = &adoption});

    declare_scratch(settler->code, loop, &effects);
    why_not = settle_changed(
        settler, loop, changed_scalars(settler, loop, stmt_free_variables(loop->body), &effects), &effects);
    why_not = why_not ? why_not : atomics_in_order(loop, &effects);
    return why_not ? why_not : judge_reductions(settler->code->program, loop, &effects);
}
