/* y[i] = a * x[i] + y[i]; becomes, with the index defined afresh wherever it is used,
 *
 *     auto run = acc2cuda::run<4>(i_run, i_count);
 *     run.align(&x[i], &y[i]);
 *     if (run.is_whole()) {
 *         auto x_run = run.load(&x[i]), y_run = run.load(&y[i]);
 *         for (int k = 0; k < 4; k++)
 *             y_run[k] = a * x_run[k] + y_run[k];
 *         run.store(&y[i], y_run);
 *     } else
 *         for (int k = 0; k < run.length(); k++)
 *             y[i] = a * x[i] + y[i];
 */
#include "transforms/targets/cuda/loops/runs.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"

typedef struct {
    const Runs *runs;
    const Axis *axis;
    Symbol *run;
} Builder;

static Expr *ask(const Builder *builder, const char *method, Type *type, ExprList arguments)
{
    return expr_method_call(expr_name(builder->run), method, type, arguments);
}

static Expr *index_at(const Builder *builder, Expr *position)
{
    const Axis *axis = builder->axis;
    Expr *number = ask(builder, "at", axis->count->type, EXPRS(position));
    if (axis_counts_down(axis))
        number =
            expr_binary(OP_SUBTRACT, expr_binary(OP_SUBTRACT, expr_name(axis->count), expr_int(1)), number);
    return loop_index_at(axis->shape, number);
}

static Expr *address_at(const Builder *builder, const Element *element, Symbol *index)
{
    Substitution substitution = {0};
    map_put(&substitution.symbols, builder->axis->shape->index, index);
    return expr_unary(OP_ADDRESS, clone_expr(element->lvalue, &substitution));
}

static Symbol *new_index(const Builder *builder, const char *role)
{
    const Symbol *index = builder->axis->shape->index;
    return symbol_variable(string_format("%s_%s", index->name, role), type_unqualified(index->type));
}

/* A loop over the first `length` iterations of the run, around a copy of the body. */
static Stmt *each_iteration(const Builder *builder, Symbol *position, Expr *length, Stmt *body)
{
    Stmt *index = stmt_define(builder->axis->shape->index, index_at(builder, expr_name(position)));
    return clone_stmt(stmt_counting(position, expr_int(0), length, NULL, stmt_block(STMTS(index, body))),
                      NULL);
}

static Stmt *align(const Builder *builder)
{
    Symbol *index = new_index(builder, "probe");
    ExprList addresses = {0};
    list_each (element, builder->runs->elements)
        list_add(&addresses, address_at(builder, element, index));
    return stmt_sequence(STMTS(stmt_define(index, index_at(builder, expr_int(0))),
                               stmt_expression(ask(builder, "align", type_basic(TYPE_VOID), addresses))));
}

static Stmt *whole_run(const Builder *builder, Symbol *position, Stmt *body)
{
    Symbol *index = new_index(builder, "first");
    StmtList loads = STMTS(stmt_define(index, index_at(builder, expr_int(0))));
    StmtList stores = {0};
    list_each (element, builder->runs->elements) {
        Type *type =
            type_foreign("acc2cuda::Pack", EXPRS(expr_type(element->type), expr_int(builder->runs->width)));
        Symbol *pack = symbol_variable(string_format("%s_run", element->name), type);
        Expr *loaded = ask(builder, "load", type, EXPRS(address_at(builder, element, index)));
        list_add(&loads, stmt_define(pack, element->is_loaded ? loaded : NULL));
        if (element->is_stored) {
            ExprList arguments = EXPRS(address_at(builder, element, index), expr_name(pack));
            list_add(&stores, stmt_expression(ask(builder, "store", type_basic(TYPE_VOID), arguments)));
        }
        Expr *values = expr_foreign_member(expr_name(pack), "at", type_pointer_to(element->type));
        element_replace(element, expr_index(values, expr_name(position)));
    }
    Stmt *loop = each_iteration(builder, position, expr_int(builder->runs->width), body);
    return stmt_block(STMTS(stmt_sequence(loads), stmt_pragma("unroll", loop), stmt_sequence(stores)));
}

void runs_apply(const Runs *runs, Spread *spread)
{
    const Axis *axis = spread->band->axes.items[0];
    unit_include(spread->band->kernel->unit, "acc2cuda/runs.cuh");
    /* There are at most half as many runs as iterations, which leaves room for a stride. */
    spread->run = symbol_variable(string_format("%s_run", axis->shape->index->name), axis->count->type);
    spread->width = runs->width;
    Builder builder = {runs, axis, symbol_variable("run", type_auto())};
    Expr *make =
        expr_instantiate(expr_foreign("acc2cuda::run", NULL), EXPRS(expr_labelled("width", runs->width)));
    Stmt *run = stmt_define(builder.run,
                            expr_invoke(make, NULL, EXPRS(expr_name(spread->run), expr_name(axis->count))));

    Symbol *position = symbol_variable("position", type_basic(TYPE_INT));
    Expr *length = ask(&builder, "length", position->type, NO_EXPRS);
    /* The edge comes first, since the whole run rewrites the body. */
    Stmt *edge = stmt_pragma("unroll 1", each_iteration(&builder, position, length, spread->function.body));
    Stmt *whole = whole_run(&builder, position, spread->function.body);
    Expr *is_whole = ask(&builder, "is_whole", type_basic(TYPE_BOOL), NO_EXPRS);
    spread->function.body =
        stmt_sequence(STMTS(run, align(&builder), stmt_if(is_whole, whole, stmt_block(STMTS(edge)))));
}
