/* Works backwards through the tree: each function is given the variables that are live after its node, and
 * turns them into those that are live before it. Loops and labels keep their sets from one pass to the next,
 * until none grows; without `goto` that takes two. A variable has two bits, the second for when it is read at
 * the end. */
#include "transforms/analysis/flow.h"

#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/loop.h"

#include <string.h>

typedef uint64_t Word;
enum { VARIABLES_IN_WORD = 32 };
static const Word read_at_end = 0xAAAAAAAAAAAAAAAAU;

typedef struct {
    int word;
    Word bits;
} Place;

struct Flow {
    FlowQuestion question;
    size_t words;
    Map places;
    Word *shared, *read_unseen; /* what other functions can name, and what one without a body may read */
    bool has_shared;
    bool has_cleanup;   /* a function that runs unseen, wherever a block is left */
    Word *after_setjmp; /* where any call may lead; NULL until there is one */
    Word *at_start;
    Map after;   /* Stmt or call -> its set */
    Map entries; /* of a loop, a label or a function -> its set */
};

/* A pass through the scope or a function. */
typedef struct {
    Flow *flow;
    const Word *at_break, *at_continue, *at_exit; /* the sets where these jumps lead */
    Word *at_some_case;                           /* of the innermost switch */
    const Word *copied_out;                       /* by the data constructs around, and read afterwards */
    bool has_default;
    bool is_in_region;
    bool has_grown;
} Pass;

static void through_stmt(Pass *pass, Stmt *stmt, Word *live);
static void through_expr(Pass *pass, Expr *expr, Word *live);
static Word *solve(Flow *flow, Stmt *stmt, const Word *at_end, const Word *at_exit);

static Word *new_set(const Flow *flow)
{
    return NEW_ARRAY(Word, flow->words);
}

static Word *set_for(const Flow *flow, Map *sets, const void *key)
{
    if (!map_get(sets, key))
        map_put(sets, key, new_set(flow));
    return map_get(sets, key);
}

static void copy(const Pass *pass, Word *to, const Word *from)
{
    memcpy(to, from, sizeof(Word) * pass->flow->words);
}

/* Returns whether it grew. */
static bool unite(const Pass *pass, Word *to, const Word *from)
{
    Word added = 0;
    for (size_t i = 0; i < pass->flow->words; i++) {
        added |= from[i] & ~to[i];
        to[i] |= from[i];
    }
    return added != 0;
}

static Place place_of(const Flow *flow, const Symbol *variable)
{
    const Place *place = map_get(&flow->places, variable);
    return place ? *place : (Place){0};
}

static void overwrite(const Pass *pass, const Symbol *variable, Word *live)
{
    Place place = place_of(pass->flow, variable);
    /* An assignment on the host leaves the device's copy as it is. */
    live[place.word] &= ~place.bits | (pass->copied_out ? pass->copied_out[place.word] : 0) |
                        (pass->flow->has_cleanup ? pass->flow->read_unseen[place.word] : 0);
}

typedef struct {
    const Flow *flow;
    Word *live;
} Reader;

static bool read_if_named(Expr *expr, void *context)
{
    const Reader *reader = context;
    if (expr->kind == EXPR_NAME && !reader->flow->question.asks_for_writes) {
        Place place = place_of(reader->flow, expr->symbol);
        reader->live[place.word] |= place.bits;
    }
    return false;
}

static void read_all(const Pass *pass, Expr *expr, Word *live)
{
    expr_any(expr, read_if_named, &(Reader){pass->flow, live});
}

/* Of a clause's variable, as n in w[0:n]. */
static void read_bounds(const Pass *pass, const Expr *variable, Word *live)
{
    for (; variable; variable = variable->left) {
        read_all(pass, variable->right, live);
        read_all(pass, variable->length, live);
    }
}

/* ---- Expressions */

bool call_may_call_back(const Expr *call)
{
    const Symbol *callee = expr_callee(call);
    list_each (argument, call->arguments)
        if (argument->type->kind == TYPE_POINTER && argument->type->base->kind == TYPE_FUNCTION)
            return true;
    /* Even the system's functions run handlers, jump, and let other threads go on. */
    return !callee || string_equal(callee->name, "exit") || !library_runs_on_device(callee);
}

static void through_callee(const Pass *pass, const Expr *call, Word *live)
{
    Flow *flow = pass->flow;
    const Symbol *callee = expr_callee(call);
    if (!callee || !callee->body) {
        if (call_may_call_back(call))
            unite(pass, live, flow->read_unseen);
        return;
    }
    if (!map_get(&flow->entries, callee)) {
        /* A recursive call finds this answer. */
        map_put(&flow->entries, callee, flow->shared);
        Word *read = solve(flow, callee->body, new_set(flow), new_set(flow));
        for (size_t i = 0; i < flow->words; i++)
            read[i] &= flow->shared[i];
        map_put(&flow->entries, callee, read);
    }
    unite(pass, live, map_get(&flow->entries, callee));
}

static void through_call(Pass *pass, const Expr *call, Word *live)
{
    Flow *flow = pass->flow;
    if (expr_callee(call) && strstr(expr_callee(call)->name, "setjmp")) {
        flow->after_setjmp = flow->after_setjmp ? flow->after_setjmp : new_set(flow);
        pass->has_grown |= unite(pass, flow->after_setjmp, live);
    }
    /* The values of automatic variables do not outlast a longjmp. */
    for (size_t i = 0; flow->after_setjmp && i < flow->words; i++)
        live[i] |= flow->after_setjmp[i] & flow->shared[i];
    if (flow->question.probes_calls)
        unite(pass, set_for(flow, &flow->after, call), live);
    if (flow->has_shared && !flow->question.asks_for_writes)
        through_callee(pass, call, live);
}

static void through_initializer(Pass *pass, const Initializer *initializer, Word *live)
{
    if (!initializer)
        return;
    for (int i = initializer->entries.count - 1; i >= 0; i--)
        through_initializer(pass, initializer->entries.items[i].value, live);
    through_expr(pass, initializer->value, live);
}

/* Either may be NULL. */
static void through_either(Pass *pass, Expr *first, Expr *second, Word *live)
{
    Word other[pass->flow->words];
    copy(pass, other, live);
    through_expr(pass, first, live);
    through_expr(pass, second, other);
    unite(pass, live, other);
}

static void through_expr(Pass *pass, Expr *expr, Word *live)
{
    if (!expr || expr->kind == EXPR_SIZEOF || (pass->flow->question.is_about_device && !pass->is_in_region))
        return;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_LAMBDA) {
        read_all(pass, expr, live);
    } else if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && expr_variable(expr->left)) {
        overwrite(pass, expr_variable(expr->left), live);
        through_expr(pass, expr->right, live);
    } else if (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR)) {
        through_either(pass, expr->right, NULL, live);
        through_expr(pass, expr->left, live);
    } else if (expr->kind == EXPR_CONDITIONAL) {
        through_either(pass, expr->left, expr->right, live);
        through_expr(pass, expr->condition, live);
    } else {
        if (expr->kind == EXPR_CALL)
            through_call(pass, expr, live);
        for (int i = expr->arguments.count - 1; i >= 0; i--)
            through_expr(pass, expr->arguments.items[i], live);
        through_stmt(pass, expr->body, live);
        through_initializer(pass, expr->initializer, live);
        through_expr(pass, expr->right, live);
        through_expr(pass, expr->left, live);
    }
}

/* ---- Statements */

/* Gives the loop's own variables the bits that they have in `from`; without that, none. */
static void copy_privates(const Pass *pass, const Stmt *loop, Word *to, const Word *from)
{
    SymbolList privates = loop_private_variables(loop);
    list_each (variable, privates) {
        Place place = place_of(pass->flow, variable);
        to[place.word] = (to[place.word] & ~place.bits) | (from ? from[place.word] & place.bits : 0);
    }
}

static void through_loop(Pass *pass, Stmt *loop, Word *live)
{
    Flow *flow = pass->flow;
    Word outside[flow->words];
    Word after[flow->words];
    Word at_continue[flow->words];
    copy(pass, outside, live);
    copy_privates(pass, loop, live, NULL);
    copy(pass, after, live);
    /* What a test may leave for is known to be live in the next round, a pass sooner. */
    Word *next_round = set_for(flow, &flow->entries, loop);
    bool tests_first = loop->kind != STMT_DO && loop->value;
    if (tests_first)
        unite(pass, next_round, after);
    copy(pass, live, next_round);
    if (loop->kind == STMT_DO)
        unite(pass, live, after);
    through_expr(pass, loop->kind == STMT_DO ? loop->value : loop->step, live);
    copy(pass, at_continue, live);

    Pass outer = *pass;
    pass->at_break = after;
    pass->at_continue = at_continue;
    through_stmt(pass, loop->body, live);
    pass->at_break = outer.at_break;
    pass->at_continue = outer.at_continue;

    if (tests_first) {
        unite(pass, live, after);
        through_expr(pass, loop->value, live);
    }
    pass->has_grown |= unite(pass, next_round, live);
    through_stmt(pass, loop->init, live);
    copy_privates(pass, loop, live, outside);
    if (!loop->plan)
        return;
    list_each (variable, loop->plan->privates)
        read_bounds(pass, variable, live);
    list_each (reduction, loop->plan->reductions)
        read_bounds(pass, reduction.variable, live);
    read_all(pass, loop->plan->gang_chunk, live);
}

static void through_switch(Pass *pass, Stmt *stmt, Word *live)
{
    Word after[pass->flow->words];
    Word at_some_case[pass->flow->words];
    copy(pass, after, live);
    memset(at_some_case, 0, sizeof at_some_case);
    Pass outer = *pass;
    pass->at_break = after;
    pass->at_some_case = at_some_case;
    pass->has_default = false;
    through_stmt(pass, stmt->body, live);
    copy(pass, live, at_some_case);
    if (!pass->has_default)
        unite(pass, live, after);
    outer.has_grown = pass->has_grown;
    *pass = outer;
    through_expr(pass, stmt->value, live);
}

static void through_if(Pass *pass, Stmt *stmt, Word *live)
{
    Word otherwise[pass->flow->words];
    copy(pass, otherwise, live);
    through_stmt(pass, stmt->body, live);
    through_stmt(pass, stmt->otherwise, otherwise);
    unite(pass, live, otherwise);
    through_expr(pass, stmt->value, live);
}

static void through_jump(Pass *pass, const Stmt *stmt, Word *live)
{
    const Word *at_label = stmt->kind == STMT_GOTO ? map_get(&pass->flow->entries, stmt->symbol) : NULL;
    if (stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE)
        copy(pass, live, stmt->kind == STMT_BREAK ? pass->at_break : pass->at_continue);
    else if (stmt->kind == STMT_GOTO && stmt->value)
        memset(live, ~0, sizeof(Word) * pass->flow->words);
    else
        copy(pass, live, at_label ? at_label : pass->at_exit);
    through_expr(pass, stmt->value, live);
}

static const Word *copied_out_by(const Pass *pass, const Directive *data, const Word *live)
{
    Word *copied = new_set(pass->flow);
    if (pass->copied_out)
        copy(pass, copied, pass->copied_out);
    list_each (clause, data->clauses)
        if (clause->kind == CLAUSE_COPY || clause->kind == CLAUSE_COPYOUT)
            list_each (argument, clause->arguments) {
                Place place = place_of(pass->flow, expr_variable(argument));
                copied[place.word] |= live[place.word] & place.bits;
            }
    return copied;
}

/* Its assignments may go to private copies, or to the other of the host's and the device's. */
static bool may_assign_copies(const Stmt *stmt)
{
    if (stmt->kind == STMT_PRAGMA)
        return string_starts_with(stmt->text, "omp");
    return stmt_is_compute_region(stmt) &&
           (stmt->directive->kind != DIRECTIVE_KERNELS || directive_clause(stmt->directive, CLAUSE_IF) ||
            directive_clause(stmt->directive, CLAUSE_SELF));
}

static void through_clauses(const Pass *pass, const Stmt *stmt, Word *live)
{
    list_each (mention, stmt->mentions)
        if (!mention->is_implicit)
            read_all(pass, mention, live);
    if (!stmt->directive)
        return;
    list_each (clause, stmt->directive->clauses) {
        read_all(pass, clause->device_number, live);
        list_each (argument, clause->arguments)
            if (clause->kind == CLAUSE_PRIVATE)
                read_bounds(pass, argument, live);
            else
                read_all(pass, argument, live);
    }
}

static void through_directive(Pass *pass, Stmt *stmt, Word *live)
{
    Word after[pass->flow->words];
    copy(pass, after, live);
    const Word *outer = pass->copied_out;
    if (stmt_is_directive(stmt, DIRECTIVE_DATA))
        pass->copied_out = copied_out_by(pass, stmt->directive, live);
    else if (stmt_is_compute_region(stmt))
        pass->copied_out = NULL;
    bool was_in_region = pass->is_in_region;
    pass->is_in_region |= stmt_is_compute_region(stmt);
    through_stmt(pass, stmt->body, live);
    pass->is_in_region = was_in_region;
    pass->copied_out = outer;
    if (may_assign_copies(stmt))
        unite(pass, live, after);
    through_clauses(pass, stmt, live);
}

static bool is_automatic(const Symbol *variable)
{
    return variable->storage == STORAGE_AUTOMATIC && variable->linkage == LINKAGE_NONE;
}

static void through_stmt(Pass *pass, Stmt *stmt, Word *live)
{
    if (!stmt)
        return;
    Flow *flow = pass->flow;
    if (stmt == flow->question.probe || stmt_is_loop(stmt) || stmt->kind == STMT_DIRECTIVE)
        unite(pass, set_for(flow, &flow->after, stmt), live);
    switch (stmt->kind) {
    case STMT_EMPTY:
    case STMT_TAG:
        break;
    case STMT_EXPRESSION:
        through_expr(pass, stmt->value, live);
        break;
    case STMT_DECLARATION:
        if (is_automatic(stmt->symbol)) {
            overwrite(pass, stmt->symbol, live);
            through_initializer(pass, stmt->symbol->initializer, live);
        }
        break;
    case STMT_BLOCK:
    case STMT_SEQUENCE:
        for (int i = stmt->statements.count - 1; i >= 0; i--)
            through_stmt(pass, stmt->statements.items[i], live);
        break;
    case STMT_IF:
        through_if(pass, stmt, live);
        break;
    case STMT_SWITCH:
        through_switch(pass, stmt, live);
        break;
    case STMT_CASE:
        through_stmt(pass, stmt->body, live);
        if (pass->at_some_case)
            unite(pass, pass->at_some_case, live);
        pass->has_default |= !stmt->value;
        break;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
        through_loop(pass, stmt, live);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
    case STMT_GOTO:
        through_jump(pass, stmt, live);
        break;
    case STMT_LABEL:
        through_stmt(pass, stmt->body, live);
        pass->has_grown |= unite(pass, set_for(flow, &flow->entries, stmt->symbol), live);
        break;
    case STMT_ASM:
        stmt_any_expr(stmt, read_if_named, &(Reader){flow, live});
        break;
    case STMT_PRAGMA:
    case STMT_DIRECTIVE:
        through_directive(pass, stmt, live);
        break;
    }
}

static bool survey(Stmt *stmt, void *context)
{
    Flow *flow = context;
    if (stmt->kind == STMT_LABEL)
        set_for(flow, &flow->entries, stmt->symbol);
    flow->has_cleanup |= stmt->kind == STMT_DECLARATION && has_attribute(stmt->symbol->attributes, "cleanup");
    return false;
}

static Word *solve(Flow *flow, Stmt *stmt, const Word *at_end, const Word *at_exit)
{
    stmt_any(stmt, survey, flow);
    Word *live = new_set(flow);
    Pass pass = {flow, .at_break = at_exit, .at_continue = at_end, .at_exit = at_exit};
    do {
        pass.has_grown = false;
        copy(&pass, live, at_end);
        through_stmt(&pass, stmt, live);
    } while (pass.has_grown);
    return live;
}

Flow *flow_solve(FlowQuestion question)
{
    Flow *flow = NEW(Flow);
    flow->question = question;
    flow->words = (size_t)question.variables.count / VARIABLES_IN_WORD + 1;
    flow->shared = new_set(flow);
    flow->read_unseen = new_set(flow);
    Word *at_end = new_set(flow);
    list_each (variable, question.variables) {
        Place place = {variable_index / VARIABLES_IN_WORD,
                       (Word)3 << 2 * (variable_index % VARIABLES_IN_WORD)};
        map_put(&flow->places, variable, arena_copy(&place, sizeof place));
        at_end[place.word] = read_at_end;
        if (!is_automatic(variable)) {
            flow->has_shared = true;
            flow->shared[place.word] |= place.bits;
            flow->read_unseen[place.word] |= variable->offload ? place.bits : place.bits & read_at_end;
        }
    }
    flow->at_start = solve(flow, question.scope, at_end, question.asks_for_writes ? new_set(flow) : at_end);
    return flow;
}

bool flow_is_kept_after(const Flow *flow, const Stmt *stmt)
{
    return map_get(&flow->after, stmt) != NULL;
}

static bool holds(const Flow *flow, const Word *set, const Symbol *variable, bool is_read_at_end)
{
    Place place = place_of(flow, variable);
    return set && (set[place.word] & place.bits & (is_read_at_end ? read_at_end : ~read_at_end));
}

bool flow_is_live_before(const Flow *flow, const Symbol *variable, bool is_read_at_end)
{
    return holds(flow, flow->at_start, variable, is_read_at_end);
}

bool flow_is_live_after(const Flow *flow, const Stmt *stmt, const Symbol *variable, bool is_read_at_end)
{
    return holds(flow, map_get(&flow->after, stmt), variable, is_read_at_end);
}

bool flow_is_live_after_call(const Flow *flow, const Expr *call, const Symbol *variable)
{
    return holds(flow, map_get(&flow->after, call), variable, false);
}
