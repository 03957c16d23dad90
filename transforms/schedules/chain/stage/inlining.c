#include "transforms/schedules/chain/stage/inlining.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/expansion.h"
#include "transforms/analysis/values/temporaries.h"
#include "transforms/schedules/chain/stage/lifting.h"
#include "transforms/schedules/chain/stage/switches.h"
#include "transforms/schedules/chain/stage/tame.h"

typedef struct {
    SymbolList stack;
    int nodes_left;
    StmtList *before;
    InlineChoice *choose; /* NULL for those that a pass cannot call as they are */
    void *context;
} Inliner;

static void inline_in_statement(Stmt **slot, void *context);

/* ---- Returns become assignments */

static bool is_return(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_RETURN;
}

static bool may_return(Stmt *stmt)
{
    return stmt && stmt_any(stmt, is_return, NULL);
}

static bool always_returns(const Stmt *stmt)
{
    if (stmt && (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE))
        return stmt->statements.count && always_returns(list_last(stmt->statements));
    return stmt && (stmt->kind == STMT_RETURN ||
                    (stmt->kind == STMT_IF && always_returns(stmt->body) && always_returns(stmt->otherwise)));
}

/* Nothing follows the statement. Returns whether each return in it could be replaced. */
static bool replace_returns(Stmt **slot, Symbol *result)
{
    Stmt *stmt = *slot;
    if (!may_return(stmt))
        return true;
    if (stmt->kind == STMT_RETURN) {
        Expr *value = stmt->value && result ? expr_assign(expr_name(result), stmt->value) : stmt->value;
        *slot = stmt_block(STMTS(value ? stmt_expression(value) : NULL));
        return !may_return(*slot);
    }
    if (stmt->kind == STMT_IF)
        return !may_return(stmt_expression(stmt->value)) && replace_returns(&stmt->body, result) &&
               replace_returns(&stmt->otherwise, result);
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_SEQUENCE)
        return false;
    StmtList *statements = &stmt->statements, rest = {0};
    int first = 0;
    while (!may_return(statements->items[first]))
        first++;
    Stmt *test = statements->items[first];
    for (int i = first + 1; i < statements->count; i++)
        list_add(&rest, statements->items[i]);
    if (rest.count && (test->kind != STMT_IF || test->otherwise || !always_returns(test->body)))
        return false;
    if (rest.count)
        test->otherwise = stmt_block(rest);
    statements->count = first + 1;
    return replace_returns(&statements->items[first], result);
}

/* ---- One call */

static bool can_be_assigned(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return can_be_assigned(type->base);
    for (int i = 0; type_is_record(type) && i < type->tag->members.count; i++)
        if (!can_be_assigned(type->tag->members.items[i]->type))
            return false;
    return !type_is_const(type);
}

/* It stands for one of the user's, so it may go if nothing reads it. */
static Symbol *new_variable(const char *name, Type *type)
{
    Symbol *variable = symbol_variable(name, type_unqualified(type));
    variable->is_generated = false;
    return variable;
}

static bool is_worth_inlining(const Inliner *inliner, const Expr *call)
{
    const Symbol *callee = expr_callee(call);
    if (!callee || !routine_shows_its_body(callee) || callee->parameters.count != call->arguments.count ||
        list_has(inliner->stack, callee) || inliner->nodes_left <= 0)
        return false;
    bool takes_pointer = false;
    list_each (parameter, callee->parameters) {
        if (type_is_variably_modified(parameter->type) || parameter->attributes.count)
            return false;
        takes_pointer |= parameter->type->kind == TYPE_POINTER;
    }
    return can_be_assigned(type_unqualified(call->type)) &&
           (inliner->choose || takes_pointer || !routine_is_tame(callee));
}

/* A constant takes the place of a parameter that keeps it, so that loops up to it can be unrolled. */
static StmtList pass_arguments(const Expr *call, const Symbol *callee, Substitution *substitution)
{
    Effects effects = effects_of_stmt(callee->body);
    StmtList code = {0};
    list_each (parameter, callee->parameters) {
        Type *type = type_unqualified(parameter->type);
        Expr *argument = expr_convert(expr_copy(call->arguments.items[parameter_index]), type);
        int64_t constant = 0;
        if (type_is_integer(type) && constant_integer(argument, &constant) &&
            !list_has(effects.written, parameter) && !list_has(effects.escaping, parameter)) {
            map_put(&substitution->values, parameter, expr_standing_alone(argument));
            continue;
        }
        Symbol *variable = new_variable(parameter->name, type);
        map_put(&substitution->symbols, parameter, variable);
        list_add(&code, stmt_define(variable, argument));
    }
    return code;
}

static bool count_node(Expr *expr, void *inliner)
{
    (void)expr;
    ((Inliner *)inliner)->nodes_left--;
    return false;
}

static void lift_call(Expr **slot, void *context)
{
    Inliner *inliner = context;
    const Expr *call = *slot;
    if (call->kind != EXPR_CALL || !is_worth_inlining(inliner, call))
        return;
    Symbol *callee = expr_callee(call);
    const Symbol *function = inliner->choose ? inliner->choose(callee, inliner->context) : callee;
    if (!function)
        return;
    Symbol *result = call->type->kind == TYPE_VOID
                         ? NULL
                         : new_variable(string_format("%s_result", callee->name), call->type);
    Substitution substitution = {0};
    StmtList code = pass_arguments(call, function, &substitution), *before = inliner->before;
    Stmt *body = clone_stmt(function->body, &substitution);
    stmt_any_expr(body, count_node, inliner);
    turn_switches_into_ifs(body);
    if (effects_of_stmt(body).jumps || !replace_returns(&body, result))
        return;
    if (!inliner->choose)
        expand_calls(body);
    list_add(&inliner->stack, callee);
    rewrite_statements(body, inline_in_statement, inliner);
    inliner->stack.count--;
    inliner->before = before;
    list_add(&code, body);
    if (result)
        list_add(before, stmt_define(result, NULL));
    list_add(before, stmt_block(code));
    *slot = result ? expr_name(result) : expr_cast(expr_int(0), call->type);
}

static bool may_lift_from(Expr **slot, void *unused)
{
    (void)unused;
    return !holds_operands_in_place(*slot);
}

/* A declaration's calls may not name the variable itself, which comes after them. */
static void inline_in_statement(Stmt **slot, void *context)
{
    Inliner *inliner = context;
    Stmt *stmt = *slot;
    StmtList code = {0};
    Visitor lifter = {.expr = may_lift_from, .after_expr = lift_call, .context = inliner};
    inliner->before = &code;
    bool is_call = stmt->kind == STMT_EXPRESSION && stmt->value->kind == EXPR_CALL;
    if (stmt->kind == STMT_EXPRESSION || stmt->kind == STMT_IF)
        walk_expr(&stmt->value, &lifter);
    else if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer &&
             stmt->symbol->storage == STORAGE_AUTOMATIC && !stmt_mentions(stmt, stmt->symbol))
        walk_initializer(stmt->symbol->initializer, &lifter);
    inliner->before = NULL;
    if (code.count && (!is_call || stmt->value->kind == EXPR_CALL))
        list_add(&code, stmt);
    if (code.count)
        *slot = stmt->kind == STMT_DECLARATION ? stmt_sequence(code) : stmt_block(code);
}

void inline_routines(Stmt *code, int most_nodes)
{
    inline_chosen_routines(code, most_nodes, NULL, NULL);
}

void inline_chosen_routines(Stmt *code, int most_nodes, InlineChoice *choose, void *context)
{
    rewrite_statements(code, inline_in_statement,
                       &(Inliner){.nodes_left = most_nodes, .choose = choose, .context = context});
}
