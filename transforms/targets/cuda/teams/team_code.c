/* The code between parallel loops, rewritten for a team to run as one thread would; team.h has the rules.
 *
 *     k = next[i]++;      ->      team.sync();
 *                                 if (team.leads()) k = next[i]++;
 *                                 team.sync();
 *                                 team.share(k);
 */
#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/schedules/general/storage.h"
#include "transforms/targets/cuda/teams/team.h"

Type *team_type(void)
{
    return type_foreign("acc2cuda::Team", NO_EXPRS);
}

Expr *team_call(const Team *team, const char *method, Type *result, ExprList arguments)
{
    return expr_method_call(expr_name(team->variable), method, result, arguments);
}

Stmt *team_sync(const Team *team)
{
    return stmt_expression(team_call(team, "sync", type_basic(TYPE_VOID), NO_EXPRS));
}

static SymbolList changed_variables(const Effects *effects)
{
    SymbolList changed = {0};
    list_each (variable, effects->written)
        list_add(&changed, variable);
    list_each (variable, effects->escaping)
        list_add_once(&changed, variable);
    return changed;
}

static bool is_replicated(const Symbol *variable)
{
    return variable->storage == STORAGE_AUTOMATIC;
}

/* Whether all threads can run it side by side: it changes only their own copies of variables. */
static bool is_harmless(Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    list_each (variable, effects.written)
        if (!is_replicated(variable))
            return false;
    return !effects.writes_memory && !effects.has_atomics && !effects.has_unknown_effects &&
           !stmt_lacks_team(stmt);
}

static bool holds_case_label(const Stmt *stmt)
{
    if (!stmt || stmt->kind == STMT_SWITCH)
        return false;
    list_each (inner, stmt->statements)
        if (holds_case_label(inner))
            return true;
    return stmt->kind == STMT_CASE || holds_case_label(stmt->body) || holds_case_label(stmt->otherwise);
}

static bool is_team_call(Stmt *stmt, void *context)
{
    (void)context;
    return team_call_slot(stmt) != NULL;
}

static bool holds_team_work(Stmt *stmt)
{
    return stmt->kind != STMT_DIRECTIVE &&
           (stmt_holds_parallel_loop(stmt) || stmt_any(stmt, is_team_call, NULL));
}

/* Whether the leader can run all of it alone, with the others waiting at its end. */
static bool is_for_the_leader(Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    return stmt->kind != STMT_DECLARATION && stmt->kind != STMT_SEQUENCE && !holds_team_work(stmt) &&
           (!is_harmless(stmt) || stmt_declares_large_storage(stmt)) && !effects.breaks &&
           !effects.continues && !effects.returns && !effects.jumps && !holds_case_label(stmt);
}

static Stmt *by_leader(const Team *team, Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    pass_team_throughout(stmt, team_call(team, "alone", team_type(), NO_EXPRS));
    place_large_storage(team->space, stmt);
    Expr *leads = team_call(team, "leads", type_basic(TYPE_BOOL), NO_EXPRS);
    StmtList code = STMTS(team_sync(team), stmt_if(leads, stmt_unbraced(stmt), NULL), team_sync(team));
    /* A large one is a reduction's copy, of which only the leader's counts. */
    SymbolList changed = changed_variables(&effects);
    list_each (variable, changed)
        if (is_replicated(variable) && !type_is_const(variable->type) && !variable_is_large(variable))
            list_add(&code, stmt_expression(
                                team_call(team, "share", type_basic(TYPE_VOID), EXPRS(expr_name(variable)))));
    return stmt_sequence(code);
}

static Expr *team_expression(const Team *team, Expr *expr, bool is_used)
{
    if (!expr || is_harmless(stmt_expression(expr)))
        return expr;
    Expr *whole = expr_new(EXPR_STATEMENT, is_used ? type_unqualified(expr->type) : type_basic(TYPE_VOID),
                           expr->location);
    if (whole->type->kind == TYPE_VOID) {
        whole->body = stmt_block(STMTS(by_leader(team, stmt_expression(expr))));
        return whole;
    }
    Symbol *value = symbol_variable("value", whole->type);
    whole->body = stmt_block(STMTS(stmt_define(value, NULL),
                                   by_leader(team, stmt_expression(expr_assign(expr_name(value), expr))),
                                   stmt_expression(expr_name(value))));
    return whole;
}

/* Makes the whole team call the routine, and returns what is left of the statement, if anything. */
static Stmt *hoist_team_call(const Team *team, Stmt *stmt, StmtList *out)
{
    Expr **slot = team_call_slot(stmt);
    if (!slot)
        return stmt;
    Expr *call = *slot;
    pass_team(call, expr_name(team->variable));
    if (call->type->kind == TYPE_VOID || (stmt->kind == STMT_EXPRESSION && stmt->value == call)) {
        list_add(out, stmt_expression(call));
        return stmt->kind == STMT_RETURN ? stmt_return(NULL) : NULL;
    }
    Symbol *result = symbol_variable("result", type_unqualified(call->type));
    list_add(out, stmt_define(result, call));
    *slot = expr_name(result);
    return stmt;
}

static bool make_initializer_harmless(Expr **slot, void *team)
{
    *slot = team_expression(team, *slot, true);
    return false;
}

/* Returns the statement for the leader that remains of it, if any. */
static Stmt *team_declaration(const Team *team, Stmt *declaration, Stmt *scope, const SymbolSet *shared,
                              StmtList *out)
{
    Symbol *variable = declaration->symbol;
    if (variable->kind == SYMBOL_VARIABLE && is_replicated(variable) &&
        !variable_can_be_replicated(variable, shared)) {
        /* A jump may pass a variable of constant size, but not the code that finds it its storage. */
        bool may_be_passed = !type_is_variably_modified(variable->type) &&
                             (holds_case_label(scope) || stmt_holds_label(scope));
        return share_variable(team, declaration, scope, may_be_passed ? team->before_jumps : out);
    }
    if (variable->kind == SYMBOL_VARIABLE && is_replicated(variable))
        walk_initializer(variable->initializer,
                         &(Visitor){.expr = make_initializer_harmless, .context = (void *)team});
    list_add(out, declaration);
    return NULL;
}

static void flush_leader(const Team *team, StmtList *pending, StmtList *out)
{
    if (pending->count)
        list_add(out, by_leader(team, stmt_block(*pending)));
    *pending = NO_STMTS;
}

static StmtList spliced(StmtList statements)
{
    StmtList flat = {0};
    list_each (stmt, statements) {
        StmtList parts = stmt->kind == STMT_SEQUENCE ? spliced(stmt->statements) : STMTS(stmt);
        list_each (part, parts)
            list_add(&flat, part);
    }
    return flat;
}

/* Each statement by itself, so that what the others declare counts as outer. */
static SymbolSet shared_variables(StmtList statements, Stmt *following)
{
    SymbolSet shared = {0};
    bool is_in_scope = false;
    list_each (stmt, statements) {
        is_in_scope |= stmt->kind == STMT_DECLARATION;
        if (is_in_scope)
            note_shared_variables(&shared, stmt);
    }
    if (is_in_scope)
        note_shared_variables(&shared, following);
    return shared;
}

/* `following` is any more code in the scope of the list's declarations. */
static StmtList team_list(const Team *team, StmtList statements, Stmt *following)
{
    statements = spliced(statements);
    SymbolSet shared = shared_variables(statements, following);
    StmtList out = {0};
    StmtList pending = {0}; /* neighbours share one pair of barriers */
    list_each (item, statements) {
        if (!is_for_the_leader(item))
            flush_leader(team, &pending, &out);
        Stmt *stmt = hoist_team_call(team, item, &out);
        if (stmt && stmt->kind == STMT_DECLARATION) {
            stmt = team_declaration(team, stmt,
                                    stmt_block(STMTS(statements_after(statements, item_index), following)),
                                    &shared, &out);
            if (stmt)
                list_add(&pending, stmt);
        } else if (stmt && is_for_the_leader(stmt)) {
            list_add(&pending, stmt);
        } else if (stmt) {
            list_add(&out, team_statement(team, stmt));
        }
    }
    flush_leader(team, &pending, &out);
    return out;
}

static Stmt *team_control(const Team *team, Stmt *stmt)
{
    StmtList before = {0};
    if (stmt->init) {
        Stmt *init = stmt->init;
        stmt->init = NULL;
        before = team_list(team, STMTS(init), stmt);
        if (before.count == 1 && before.items[0] == init) {
            stmt->init = init;
            before = NO_STMTS;
        }
    }
    if (stmt->kind != STMT_CASE)
        stmt->value = team_expression(team, stmt->value, true);
    stmt->step = team_expression(team, stmt->step, false);
    stmt->body = stmt->body ? team_statement(team, stmt->body) : NULL;
    stmt->otherwise = stmt->otherwise ? team_statement(team, stmt->otherwise) : NULL;
    prepend_statements(&stmt, before);
    return stmt;
}

/* All of a kernel, a routine or an iteration, which no jump enters. */
static Stmt *team_whole(Team team, Stmt *stmt)
{
    StmtList first = {0};
    team.before_jumps = &first;
    stmt = team_statement(&team, stmt);
    return first.count ? stmt_block(STMTS(stmt_sequence(first), stmt)) : stmt;
}

Stmt *team_statement(const Team *team, Stmt *stmt)
{
    if (stmt_is_parallel_loop(stmt))
        return team_loop(&(Team){team->space, team->variable, team->width, NULL}, stmt);
    if (!team->before_jumps)
        return team_whole(*team, stmt);
    if (is_for_the_leader(stmt) || team_call_slot(stmt))
        return stmt_block(team_list(team, STMTS(stmt), NULL));
    if (!holds_team_work(stmt) && is_harmless(stmt) && !stmt_declares_large_storage(stmt))
        return stmt;
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_SEQUENCE)
        return team_control(team, stmt);
    stmt->statements = team_list(team, stmt->statements, NULL);
    return stmt;
}

Expr *solo_team(void)
{
    return expr_foreign_call("acc2cuda::Team::solo", team_type(), NO_EXPRS);
}
