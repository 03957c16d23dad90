#include "transforms/targets/cuda/loops/choices.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/offload/reductions/shares.h"
#include "transforms/targets/runtime/operators.h"

Expr *call_template(const char *name, ExprList parameters, ExprList arguments)
{
    return expr_invoke(expr_instantiate(expr_foreign(name, NULL), parameters), NULL, arguments);
}

Expr *home_of(const Scan *scan, const Symbol *variable)
{
    return expr_copy(map_get(&scan->homes, variable));
}

Stmt *store_at_home(const Scan *scan, Symbol *variable, Expr *value)
{
    return stmt_expression(expr_assign(home_of(scan, variable), value));
}

Expr *action_of(StmtList statements)
{
    return expr_lambda((SymbolList){0}, NULL, stmt_block(statements));
}

StmtList define_scan_variables(const Scan *scan)
{
    StmtList definitions = {0};
    list_each (running, scan->running)
        list_add(&definitions,
                 stmt_define(running.variable, reduction_identity(running.op, running.variable->type)));
    list_each (choice, scan->choices) {
        list_add(&definitions, stmt_define(choice.chosen, expr_int(-1)));
        bool is_greatest = choice.comparison == OP_GREATER || choice.comparison == OP_GREATER_EQUAL;
        if (choice.key)
            list_add(&definitions,
                     stmt_define(choice.key, reduction_identity(is_greatest ? COMBINE_MAX : COMBINE_MIN,
                                                                choice.key->type)));
        list_each (variable, choice.variables)
            if (variable != choice.key)
                list_add(&definitions, stmt_define(variable, expr_int(0)));
    }
    return definitions;
}

static Expr *gathered(Type *op, ExprList variables)
{
    return call_template("acc2cuda::gathered", EXPRS(expr_type(op)), variables);
}

static Expr *gathered_choice(const Choice *choice)
{
    static const char *const rules[] = {[OP_NONE] = "acc2cuda::Latest",
                                        [OP_GREATER] = "acc2cuda::FirstGreatest",
                                        [OP_GREATER_EQUAL] = "acc2cuda::LastGreatest",
                                        [OP_LESS] = "acc2cuda::FirstLeast",
                                        [OP_LESS_EQUAL] = "acc2cuda::LastLeast"};
    ExprList variables = EXPRS(expr_name(choice->chosen), choice->key ? expr_name(choice->key) : NULL);
    list_each (variable, choice->variables)
        if (variable != choice->key)
            list_add(&variables, expr_name(variable));
    return gathered(type_foreign(rules[choice->comparison], NO_EXPRS), variables);
}

/* The best of all must still pass the loop's own test against the value from before it. */
static Stmt *store_choice(const Scan *scan, const Choice *choice)
{
    Substitution before = {0};
    StmtList stores = {0};
    list_each (variable, choice->variables) {
        map_put(&before.values, variable, home_of(scan, variable));
        list_add(&stores, store_at_home(scan, variable, expr_name(variable)));
    }
    Expr *wins = expr_binary(OP_GREATER_EQUAL, expr_name(choice->chosen), expr_int(0));
    if (choice->key)
        wins = expr_binary(
            OP_AND, wins,
            expr_binary(choice->comparison, expr_name(choice->key), clone_expr(choice->first_key, &before)));
    return stmt_if(wins, stmt_block(stores), NULL);
}

Stmt *gather_choices(const Scan *scan, const char *function, ExprList arguments)
{
    StmtList stores = {0};
    int leading = arguments.count;
    list_each (choice, scan->choices) {
        list_add(&arguments, gathered_choice(&choice));
        list_add(&stores, store_choice(scan, &choice));
    }
    for (int i = 0; !scan->slice && i < scan->running.count; i++) {
        Symbol *share = scan->running.items[i].variable;
        Combiner op = scan->running.items[i].op;
        Type *rule = type_foreign("acc2cuda::Reduced", EXPRS(expr_type(reduction_operator_type(op))));
        list_add(&arguments, gathered(rule, EXPRS(expr_name(share))));
        list_add(&stores,
                 store_at_home(scan, share, reduction_apply(op, home_of(scan, share), expr_name(share))));
    }
    list_insert(&arguments, leading, action_of(stores));
    return stmt_foreign_call(function, arguments);
}

Expr *workspace_for_choices(const Scan *scan, const Kernel *kernel, Expr *blocks)
{
    int variables = scan_gathered_count(scan) + scan->choices.count;
    return expr_foreign_call("acc2cuda::gathering_workspace", type_pointer_to(type_basic(TYPE_VOID)),
                             EXPRS(expr_name(kernel->region), blocks, expr_labelled("variables", variables)));
}
