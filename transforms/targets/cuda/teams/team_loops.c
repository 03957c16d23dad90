/* Spreads a parallel loop, with those collapsed into it, and combines its reductions.
 *
 *     for (int j = a; j < b; j++)           long count = b - a; double sum_part = 0;
 *         sum += x[j];               ->     for (long k = team.rank; k < count; k += team.size) {
 *                                               int j = a + k; sum_part += x[j];
 *                                           }
 *                                           sum = team.reduce<Sum>(sum, sum_part);
 */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/reductions/shares.h"
#include "transforms/targets/cuda/teams/team.h"
#include "transforms/targets/runtime/operators.h"

typedef struct {
    const Team *team;
    Team runner; /* who runs one iteration */
    unsigned levels;
    Stmt *body;
    StmtList before, after;
} SharedLoop;

/* ---- Reductions */

/* What is done with each run of numbers in a partial result, and with its counterpart in the total. */
typedef Stmt *RunAction(const SharedLoop *spread, Combiner op, Expr *total, Expr *part, Expr *count);

static Stmt *for_each_run(const SharedLoop *spread, Combiner op, Expr *total, Expr *part, Expr *count,
                          RunAction *action)
{
    Type *type = part->type->base;
    if (type->kind == TYPE_ARRAY) {
        Expr *length = type->extent ? expr_name(type->extent) : expr_int(type->length);
        return for_each_run(spread, op, expr_decayed(expr_unary(OP_DEREFERENCE, total)),
                            expr_decayed(expr_unary(OP_DEREFERENCE, part)),
                            expr_folded(OP_MULTIPLY, count, length), action);
    }
    if (type_is_arithmetic(type))
        return action(spread, op, total, part, count);
    Symbol *index = symbol_variable("element", type_basic(TYPE_LONG));
    StmtList members = {0};
    bool has_only_numbers = type->kind == TYPE_STRUCT;
    for (int m = 0; has_only_numbers && m < type->tag->members.count; m++) {
        Member *member = type->tag->members.items[m];
        has_only_numbers = !member->is_bit_field;
        Expr *of_total = expr_member(expr_index(expr_copy(total), expr_name(index)), member);
        Expr *of_part = expr_member(expr_index(expr_copy(part), expr_name(index)), member);
        list_add(&members, for_each_run(spread, op, expr_unary(OP_ADDRESS, of_total),
                                        expr_unary(OP_ADDRESS, of_part), expr_int(1), action));
    }
    if (!has_only_numbers)
        error_at(spread->team->space->unit->diagnostics, spread->body->location,
                 "cannot reduce '%s': a reduction takes numbers, and arrays and structs of them without "
                 "bit-fields",
                 type_spelling(type));
    return stmt_for(stmt_define(index, expr_int(0)), expr_binary(OP_LESS, expr_name(index), count),
                    expr_unary(OP_POST_INCREMENT, expr_name(index)), stmt_block(members));
}

static Expr *with_operator(Expr *function, Combiner op)
{
    return expr_instantiate(function, EXPRS(expr_type(reduction_operator_type(op))));
}

static Stmt *start_run(const SharedLoop *spread, Combiner op, Expr *total, Expr *part, Expr *count)
{
    (void)spread;
    (void)total;
    Expr *fill = with_operator(expr_foreign("acc2cuda::fill_identity", NULL), op);
    return stmt_expression(expr_invoke(fill, type_basic(TYPE_VOID), EXPRS(part, count)));
}

static Stmt *finish_run(const SharedLoop *spread, Combiner op, Expr *total, Expr *part, Expr *count)
{
    const char *method = spread->levels & LEVEL_GANG ? "reduce_across_gangs" : "reduce_into";
    Expr *reduce = with_operator(expr_foreign_member(expr_name(spread->team->variable), method, NULL), op);
    return stmt_expression(expr_invoke(reduce, type_basic(TYPE_VOID), EXPRS(total, part, count)));
}

/* The threads of one runner hold the same partial result, which must count once. */
static void keep_leaders_part(SharedLoop *spread, Stmt *reset)
{
    if (spread->runner.variable) {
        Expr *leads = team_call(&spread->runner, "leads", type_basic(TYPE_BOOL), NO_EXPRS);
        list_add(&spread->after, stmt_if(expr_unary(OP_NOT, leads), reset, NULL));
    }
}

static void reduce_replicated(SharedLoop *spread, ReductionOperator clause, Symbol *variable)
{

    if (spread->levels == LEVEL_GANG) { /* the team updates its copies together */
        spread->body = with_share_for_the_team(spread->body, variable);
        return;
    }
    Symbol *part =
        symbol_variable(string_format("%s_part", variable->name), type_unqualified(variable->type));
    replace_variable(spread->body, variable, part);
    Combiner op = share_prepare(spread->body, expr_name(part), clause);
    if (spread->runner.variable)
        spread->body = with_share_for_the_team(spread->body, part);
    list_add(&spread->before, stmt_define(part, reduction_identity(op, part->type)));
    keep_leaders_part(spread,
                      stmt_expression(expr_assign(expr_name(part), reduction_identity(op, part->type))));
    Expr *reduce = with_operator(expr_foreign_member(expr_name(spread->team->variable), "reduce", NULL), op);
    Expr *total = expr_invoke(reduce, part->type, EXPRS(expr_name(part)));
    list_add(&spread->after, stmt_expression(expr_assign(expr_name(variable),
                                                         reduction_apply(op, expr_name(variable), total))));
}

/* The copy that was declared last, or the pointer to it that a section with a later start is reached by. */
static Expr *private_copy_in_use(StmtList declarations)
{
    return expr_name(list_last(declarations)->symbol);
}

static void reduce_in_memory(SharedLoop *spread, ReductionOperator clause, Expr *span)
{
    bool is_section = span->kind == EXPR_SECTION;
    Expr *count = is_section ? span->length : expr_int(1);
    Expr *total = is_section ? expr_folded(OP_ADD, expr_copy(span->left), expr_copy(span->right))
                             : expr_unary(OP_ADDRESS, expr_copy(span));
    Symbol *copy = declare_private_copy(span, spread->body, &spread->before);
    Expr *part = expr_reference_to(expr_name(copy));
    Combiner op = share_prepare(spread->body, private_copy_in_use(spread->before), clause);
    Stmt *start = for_each_run(spread, op, expr_copy(total), expr_copy(part), expr_copy(count), start_run);
    list_add(&spread->before, start);
    keep_leaders_part(spread, clone_stmt(start, NULL));
    if (spread->runner.variable && type_is_arithmetic(copy->type))
        spread->body = with_share_for_the_team(spread->body, copy);
    else if (spread->runner.variable) /* only the leader's array counts */
        pass_team_throughout(spread->body, team_call(&spread->runner, "alone", team_type(), NO_EXPRS));
    list_add(&spread->after, for_each_run(spread, op, total, part, expr_copy(count), finish_run));
}

/* ---- Iterations */

static const char *spread_name(unsigned levels)
{
    if (levels & LEVEL_GANG)
        return levels & LEVEL_VECTOR ? "grid_thread" : "gang";
    return levels & LEVEL_WORKER ? "worker" : "lane";
}

static Stmt *take_in_turn(const SharedLoop *spread, const Stmt *loop, Symbol *iteration, Expr *count,
                          Stmt *body)
{
    const char *name = spread_name(spread->levels);
    Expr *team = team_sharing(spread->team, loop);
    Expr *first = expr_method_call(expr_copy(team), name, iteration->type, NO_EXPRS);
    Expr *stride = expr_method_call(team, string_format("%ss", name), iteration->type, NO_EXPRS);
    return stmt_for(stmt_define(iteration, first), expr_binary(OP_LESS, expr_name(iteration), count),
                    expr_update(OP_ADD, expr_name(iteration), stride), body);
}

/* gang(static:): a gang takes the same iterations whether its threads share them or run each together. */
static Stmt *deal_chunks(SharedLoop *spread, const Stmt *loop, Symbol *iteration, Expr *count, Stmt *body)
{
    Expr *size = loop->plan->gang_chunk;
    size = value_before_loop(loop, "chunk", expr_is_pure(size) ? size : expr_int(1), &spread->before);
    Symbol *turn = symbol_variable("turn", iteration->type);
    Expr *dealt =
        expr_method_call(team_sharing(spread->team, loop), "dealt", turn->type, EXPRS(expr_name(turn), size));
    bool has_lanes = spread->levels & LEVEL_VECTOR;
    Expr *first = has_lanes ? team_call(spread->team, "lane", turn->type, NO_EXPRS) : expr_int(0);
    Expr *stride = has_lanes ? team_call(spread->team, "lanes", turn->type, NO_EXPRS) : expr_int(1);
    prepend_statements(&body, STMTS(stmt_define(iteration, expr_copy(dealt))));
    return stmt_for(stmt_define(turn, first), expr_binary(OP_LESS, dealt, count),
                    expr_update(OP_ADD, expr_name(turn), stride), body);
}

Stmt *team_loop(const Team *team, Stmt *loop)
{
    StmtList loops = collapsed_loops(loop);
    SharedLoop spread = {
        team, {team->space, NULL, WIDTH_THREAD, NULL}, loop->plan->levels, list_last(loops)->body, {0}, {0}};
    if (spread.levels == LEVEL_GANG) {
        spread.runner = *team;
    } else if (spread.levels == LEVEL_WORKER) {
        spread.runner = (Team){team->space, symbol_variable("warp", team_type()), WIDTH_WORKER, NULL};
        list_add(&spread.before,
                 stmt_define(spread.runner.variable, team_call(team, "warp", team_type(), NO_EXPRS)));
    }

    Symbol *iteration = symbol_variable("iteration", type_basic(TYPE_LONG));
    StmtList indices = {0};
    Expr *count = loops_define_indices(loops, iteration, &spread.before, &indices);
    spread.body = spread.body->kind == STMT_BLOCK ? spread.body : stmt_block(STMTS(spread.body));
    prepend_statements(&spread.body, indices);
    list_each (reduction, loop->plan->reductions) {
        const Expr *variable = reduction.variable;
        if (variable->kind == EXPR_NAME && type_is_arithmetic(variable->type) &&
            variable->symbol->storage == STORAGE_AUTOMATIC)
            reduce_replicated(&spread, reduction.op, variable->symbol);
        else
            reduce_in_memory(&spread, reduction.op, reduction.variable);
    }

    Stmt *body = spread.runner.variable ? team_statement(&spread.runner, spread.body) : spread.body;
    Stmt *spread_loop = loop->plan->gang_chunk ? deal_chunks(&spread, loop, iteration, count, body)
                                               : take_in_turn(&spread, loop, iteration, count, body);
    spread_loop->location = loop->location;
    Stmt *whole = stmt_block(STMTS(stmt_sequence(spread.before), team_sync(team), spread_loop,
                                   team_sync(team), stmt_sequence(spread.after)));
    whole->comments = loop->comments;
    place_large_storage(team->space, whole);
    return whole;
}
