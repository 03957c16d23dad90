#include "transforms/optimise/rehearsal/rehearsal.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"

enum {
    ITERATIONS = 7,
    MOST_CUES = 2048,
    /* In statements: for a function that launches nothing, and for each that does. */
    HELPER_FUEL = 200,
    FUNCTION_FUEL = 20000,
};

typedef enum { GOES_ON, BREAKS, CONTINUES, RETURNS } Ending;

typedef struct {
    const Program *program;
    Guesses *guesses;
    Map flows;    /* the statements and functions that lead to the device -> HostFlow */
    Map skipped;  /* Stmt -> the SymbolList of what it sets */
    Map too_long; /* loops that have had their turn, and functions that have used up their fuel */
    SymbolList stack;
    SymbolSet entered;
    RehearsedLoopList loops;
    CueList cues;
    int open_loops, fuel;
    int deferrals; /* the regions, and the brackets of defer-waits, that are open */
    Guess result;
} Rehearsal;

static Ending run(Rehearsal *rehearsal, const Stmt *stmt);

/* ---- What leads to the device */

static void note_flows(Rehearsal *rehearsal, HostFlowList flows, SymbolSet *callees)
{
    list_each (flow, flows) {
        if (flow->kind == FLOW_CALL)
            set_add(callees, (Symbol *)flow->function);
        else if (flow->kind != FLOW_LAUNCH)
            map_put(&rehearsal->flows,
                    flow->kind == FLOW_FUNCTION ? (const void *)flow->function : flow->stmt, flow);
        note_flows(rehearsal, flow->inner, callees);
    }
}

static void interrupt(Rehearsal *rehearsal, Location location)
{
    list_add(&rehearsal->cues, (Cue){.location = location});
}

static void end_deferral(Rehearsal *rehearsal, Location location)
{
    rehearsal->deferrals -= rehearsal->deferrals > 0;
    if (rehearsal->deferrals == 0)
        interrupt(rehearsal, location);
}

/* The sizes that it sets become unknown. A pointer that it sets more likely keeps its part than changes it.
 */
static void skip(Rehearsal *rehearsal, const Stmt *stmt)
{
    SymbolList *written = map_get(&rehearsal->skipped, stmt);
    if (!written) {
        written = NEW(SymbolList);
        *written = effects_of_stmt((Stmt *)stmt).written;
        map_put(&rehearsal->skipped, stmt, written);
    }
    list_each (variable, *written)
        if (type_is_integer(variable->type))
            guess_forget(rehearsal->guesses, guess_address(rehearsal->guesses, expr_name(variable)),
                         variable->type);
}

/* ---- Calls */

static Guess enter(Rehearsal *rehearsal, Symbol *function, GuessList arguments)
{
    Guesses *guesses = rehearsal->guesses;
    bool launches = map_get(&rehearsal->flows, function);
    int fuel = rehearsal->fuel, given = launches || fuel < HELPER_FUEL ? fuel : HELPER_FUEL;
    set_add(&rehearsal->entered, function);
    list_each (parameter, function->parameters)
        guess_bind(guesses, parameter,
                   parameter_index < arguments.count ? arguments.items[parameter_index]
                                                     : guess_unknown(guesses, parameter->type));
    list_add(&rehearsal->stack, function);
    rehearsal->fuel = given;
    bool has_result = run(rehearsal, function->body) == RETURNS && rehearsal->fuel > 0;
    rehearsal->stack.count--;
    if (!launches && rehearsal->fuel <= 0)
        map_put(&rehearsal->too_long, function, function);
    rehearsal->fuel = fuel - (given - rehearsal->fuel);
    return has_result ? rehearsal->result : guess_unknown(guesses, function->type->base);
}

static Guess call(Guesses *guesses, const Expr *expr, GuessList arguments)
{
    Rehearsal *rehearsal = guesses->context;
    Symbol *callee = expr_callee(expr);
    Kernel *kernel = program_launched_kernel(rehearsal->program, expr);
    if (kernel) {
        GuessList own = {arguments.items + 1, kernel->parameters.count, kernel->parameters.count};
        list_add(&rehearsal->cues, (Cue){kernel, own, kernel->location});

        return (Guess){0};
    }
    Intrinsic intrinsic = expr_called_intrinsic(expr);
    rehearsal->deferrals += intrinsic == INTRINSIC_DEFER_BEGIN;
    if (intrinsic == INTRINSIC_DEFER_END)
        end_deferral(rehearsal, expr->location);
    if (!callee)
        return guess_unknown(guesses, expr->type);
    if (callee->body && !list_has(rehearsal->stack, callee) && !map_get(&rehearsal->too_long, callee))
        return enter(rehearsal, callee, arguments);
    if (map_get(&rehearsal->flows, callee))
        interrupt(rehearsal, expr->location);
    list_each (argument, expr->arguments) {
        const Expr *pointer = expr_unconverted(argument);
        if (pointer->kind == EXPR_UNARY && pointer->op == OP_ADDRESS)
            guess_forget(guesses, arguments.items[argument_index].number, pointer->left->type);
    }
    return guess_unknown(guesses, expr->type);
}

/* ---- Statements */

static bool may_go_on(Rehearsal *rehearsal, const Stmt *loop, bool *is_counted)
{
    Guess condition = loop->value ? guess_value(rehearsal->guesses, loop->value) : (Guess){1, true};
    *is_counted &= condition.is_known;
    return !condition.is_known || condition.number;
}

/* A loop that ends within the iterations at hand is a part of the one around it. */
static Ending run_loop(Rehearsal *rehearsal, const Stmt *loop)
{
    RehearsedLoop *rehearsed = NEW(RehearsedLoop);
    int first = rehearsal->cues.count;
    bool is_counted = true, has_ended = false;
    Ending ending = GOES_ON;
    run(rehearsal, loop->init);
    rehearsal->open_loops++;
    list_add(&rehearsed->starts, 0);
    for (int i = 0; !has_ended && rehearsal->cues.count - first < MOST_CUES; i++) {
        has_ended = (i > 0 || loop->kind != STMT_DO) && !may_go_on(rehearsal, loop, &is_counted);
        if (has_ended || i == ITERATIONS)
            break;
        ending = run(rehearsal, loop->body);
        has_ended = ending == BREAKS || ending == RETURNS;
        if (loop->step && !has_ended)
            guess_value(rehearsal->guesses, loop->step);
        list_add(&rehearsed->starts, rehearsal->cues.count - first);
    }
    rehearsal->open_loops--;
    if (!has_ended || !is_counted || rehearsal->open_loops == 0) {
        rehearsed->loop = loop;
        for (int i = first; i < rehearsal->cues.count; i++)
            list_add(&rehearsed->cues, rehearsal->cues.items[i]);
        list_add(&rehearsal->loops, rehearsed);
        map_put(&rehearsal->too_long, loop, rehearsed);
        rehearsal->cues.count = first;
        interrupt(rehearsal, loop->location);
    }
    return ending == RETURNS ? RETURNS : GOES_ON;
}

/* As in `if (t % 5 == 0)`, which would hide that the steps between repeat. */
static bool is_long_cycle(Expr *expr, void *unused)
{
    (void)unused;
    enum { LONGEST_PERIOD = 3 };
    int64_t period = 0;
    return expr->kind == EXPR_BINARY && expr->op == OP_REMAINDER &&
           (!constant_integer(expr->right, &period) || period > LONGEST_PERIOD);
}

static bool is_interruption(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_DIRECTIVE && !stmt->body;
}

/* Within a loop, an unknown `if` without an `else` is taken to be rare, and of two arms, the one that leaves
 * more to fuse is taken. Outside, either may hold a time loop. */
static Ending run_if(Rehearsal *rehearsal, const Stmt *stmt)
{
    Guess condition = guess_value(rehearsal->guesses, stmt->value);
    bool is_rare =
        rehearsal->open_loops > 0 && !stmt->otherwise && expr_any(stmt->value, is_long_cycle, NULL);
    if (condition.is_known && !is_rare)
        return run(rehearsal, condition.number ? stmt->body : stmt->otherwise);
    if (!map_get(&rehearsal->flows, stmt)) {
        skip(rehearsal, stmt);
    } else if (rehearsal->open_loops == 0) {
        run(rehearsal, stmt->body);
        run(rehearsal, stmt->otherwise);
    } else if (stmt->otherwise) {
        bool body_interrupts = stmt_any(stmt->body, is_interruption, NULL);
        bool takes_body = body_interrupts == stmt_any(stmt->otherwise, is_interruption, NULL)
                              ? condition.number
                              : !body_interrupts;
        return run(rehearsal, takes_body ? stmt->body : stmt->otherwise);
    }
    return GOES_ON;
}

static Ending run_directive(Rehearsal *rehearsal, const Stmt *stmt)
{
    const HostFlow *flow = map_get(&rehearsal->flows, stmt);
    if (flow && flow->region) {
        list_each (before, flow->region->before)
            run(rehearsal, before);
        rehearsal->deferrals++;
        Ending ending = run(rehearsal, flow->region->device_version);
        end_deferral(rehearsal, stmt->directive->location);
        return ending;
    }
    if (!stmt->body)
        interrupt(rehearsal, stmt->directive->location);
    return run(rehearsal, stmt->body);
}

static Ending run_other(Rehearsal *rehearsal, const Stmt *stmt)
{
    bool leads_to_device = map_get(&rehearsal->flows, stmt);
    if (stmt_is_loop(stmt) && leads_to_device && !map_get(&rehearsal->too_long, stmt))
        return run_loop(rehearsal, stmt);
    if (stmt->kind == STMT_DO && !leads_to_device && !guess_value(rehearsal->guesses, stmt->value).number)
        return run(rehearsal, stmt->body) == RETURNS ? RETURNS : GOES_ON;
    if (leads_to_device)
        interrupt(rehearsal, stmt->location);
    else
        skip(rehearsal, stmt);
    return GOES_ON;
}

static Ending run_block(Rehearsal *rehearsal, const Stmt *block)
{
    Ending ending = GOES_ON;
    bool defers = false;
    for (int i = 0; ending == GOES_ON && i < block->statements.count; i++) {
        const Stmt *stmt = block->statements.items[i];
        if (stmt->kind == STMT_DECLARATION && stmt->symbol->type->intrinsic == INTRINSIC_DEFERRAL) {
            defers = true;
            rehearsal->deferrals++;
        }
        ending = run(rehearsal, stmt);
    }
    if (defers)
        end_deferral(rehearsal, block->location);
    return ending;
}

static Ending run(Rehearsal *rehearsal, const Stmt *stmt)
{
    if (!stmt)
        return GOES_ON;
    if (rehearsal->fuel-- <= 0)
        return RETURNS;
    switch (stmt->kind) {
    case STMT_EXPRESSION:
        guess_value(rehearsal->guesses, stmt->value);
        return GOES_ON;
    case STMT_DECLARATION:
        if (stmt->symbol->kind == SYMBOL_VARIABLE && stmt->symbol->storage == STORAGE_AUTOMATIC)
            guess_declaration(rehearsal->guesses, stmt->symbol);
        return GOES_ON;
    case STMT_BLOCK:
    case STMT_SEQUENCE:
        return run_block(rehearsal, stmt);
    case STMT_IF:
        return run_if(rehearsal, stmt);
    case STMT_BREAK:
        return BREAKS;
    case STMT_CONTINUE:
        return CONTINUES;
    case STMT_RETURN:
        rehearsal->result = stmt->value ? guess_value(rehearsal->guesses, stmt->value) : (Guess){0};
        return RETURNS;
    case STMT_LABEL:
    case STMT_PRAGMA:
        return run(rehearsal, stmt->body);
    case STMT_DIRECTIVE:
        return run_directive(rehearsal, stmt);
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
    case STMT_SWITCH:
        return run_other(rehearsal, stmt);
    default:
        return GOES_ON;
    }
}

RehearsedLoopList rehearse_program(const Program *program, Guesses *guesses)
{
    Rehearsal rehearsal = {.program = program, .guesses = guesses};
    SymbolSet callees = {0};
    guesses->call = call;
    guesses->context = &rehearsal;
    note_flows(&rehearsal, program->flows, &callees);
    /* Callers come first, since they know how the arguments are related. */
    for (int takes_callees = 0; takes_callees < 2; takes_callees++) {
        list_each (flow, program->flows) {
            Symbol *function = (Symbol *)flow->function;
            if (set_has(rehearsal.entered, function) || (!takes_callees && set_has(callees, function)))
                continue;
            rehearsal.fuel = FUNCTION_FUEL;
            rehearsal.cues.count = rehearsal.deferrals = 0;
            enter(&rehearsal, function, (GuessList){0});
        }
    }
    guesses->call = NULL;
    guesses->context = NULL;
    return rehearsal.loops;
}
