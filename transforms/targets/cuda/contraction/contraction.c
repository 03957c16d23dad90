/* The tiles of acc2cuda/contraction.cuh add up the terms, and the rest of an iteration runs once for each
 * element, with the total in place of the term's loop:
 *
 *     for (i ...) for (j ...) {              product.for_each_total([&](batch, row, column, total) {
 *         c[i][j] *= beta;                       int i = row, j = column;
 *         for (k ...)                    ->      c[i][j] *= beta;
 *             c[i][j] += alpha * ...;            if (acc2cuda::can_scale(total, alpha))
 *     }                                              c[i][j] += alpha * total;
 *                                                else
 *                                                    for (k ...) c[i][j] += alpha * ...;
 *                                            });
 *
 * */
#include "transforms/schedules/contraction/contraction.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/targets/cuda/code/launch.h"

/* The lambda's parameters. */
typedef struct {
    Symbol *batch, *row, *column, *total;
} ElementNames;

static Stmt *define_index(const Contraction *found, const ElementNames *element, const NestLoop *loop)
{
    Symbol *number = loop == found->left.axis    ? element->row
                     : loop == found->right.axis ? element->column
                                                 : element->batch;

    return stmt_define(loop->shape.index, loop_index_at(&loop->shape, expr_name(number)));
}

/* The term's loop as it was written, for one element. */
static Stmt *own_terms(const Contraction *found)
{
    StmtList body = {0};
    for (int depth = found->term->depth; depth < found->chain.count; depth++) {
        StmtList statements = contraction_statements(found->chain.items[depth]);
        list_each (stmt, statements)
            if (stmt->kind != STMT_FOR)
                list_add(&body, stmt);
    }
    const Stmt *loop = found->term->stmt;
    return stmt_pragma("unroll 1", stmt_for(loop->init, loop->value, loop->step, stmt_block(body)));
}

static Stmt *add_total(const Contraction *found, Symbol *total)
{
    /* Integers wrap, since a part of the sum may overflow where the whole does not. */
    bool is_integer = type_is_integer(found->type);
    Type *wrapping = type_basic(TYPE_UNSIGNED_INT);
    Expr *amount = is_integer ? expr_cast(expr_name(total), wrapping) : expr_name(total);
    Expr *scale = NULL;
    ExprList arguments = EXPRS(expr_name(total));
    list_each (factor, found->scales) {
        Expr *copy = is_integer ? expr_cast(expr_copy(factor), wrapping) : expr_copy(factor);
        scale = scale ? expr_binary(OP_MULTIPLY, scale, copy) : copy;
        list_add(&arguments, expr_copy(factor));
    }
    amount = scale ? expr_binary(OP_MULTIPLY, scale, amount) : amount;
    Stmt *update = stmt_expression(
        expr_update(found->subtracts ? OP_SUBTRACT : OP_ADD, expr_copy(found->target), amount));
    if (!scale || is_integer)
        return update;
    return stmt_if(expr_foreign_call("acc2cuda::can_scale", type_basic(TYPE_BOOL), arguments), update,
                   stmt_block(STMTS(own_terms(found))));
}

static void add_element_code(const Contraction *found, const ElementNames *element, int depth, StmtList *code)
{
    if (depth == found->chain.count) {
        list_add(code, add_total(found, element->total));
        return;
    }
    const NestLoop *loop = found->chain.items[depth];
    if (loop != found->term)
        list_add(code, define_index(found, element, loop));
    if (depth >= found->term->depth) {
        add_element_code(found, element, depth + 1, code);
        return;
    }
    StmtList statements = contraction_statements(loop);
    list_each (stmt, statements)
        if (stmt == found->chain.items[depth + 1]->stmt)
            add_element_code(found, element, depth + 1, code);
        else if (contraction_holds_element(found, depth) || contraction_can_repeat(found->kernel, stmt))
            list_add(code, stmt);
}

static Expr *element_lambda(const Contraction *found)
{
    Type *wide = type_basic(TYPE_LONG);
    ElementNames element = {symbol_parameter("batch", wide), symbol_parameter("row", wide),
                            symbol_parameter("column", wide), symbol_parameter("total", found->type)};
    SymbolList parameters = {0};
    Symbol *symbols[] = {element.batch, element.row, element.column, element.total};
    for (int i = 0; i < COUNT_OF(symbols); i++)
        list_add(&parameters, symbols[i]);
    StmtList code = {0};
    add_element_code(found, &element, 0, &code);
    return expr_lambda(parameters, NULL, stmt_block(without_unused_temporaries(code)));
}

static Expr *triangle_lambda(const Contraction *found)
{
    Type *wide = type_basic(TYPE_LONG);
    ElementNames element = {.row = symbol_parameter("row", wide), .column = symbol_parameter("column", wide)};
    SymbolList parameters = {0};
    list_add(&parameters, element.row);
    list_add(&parameters, element.column);
    Stmt *body =
        stmt_block(STMTS(define_index(found, &element, found->left.axis),
                         define_index(found, &element, found->right.axis), stmt_return(found->in_triangle)));
    return expr_copy(expr_lambda(parameters, type_basic(TYPE_BOOL), body));
}

static Expr *layout_of(const Factor *factor)
{
    return expr_foreign(factor->is_along ? "acc2cuda::along" : "acc2cuda::across", NULL);
}

static Type *define_product_type(const Contraction *found)
{
    Expr *factors = expr_type(found->factor_type), *sums = expr_type(found->type);
    Expr *left = layout_of(&found->left), *right = layout_of(&found->right);
    Expr *cores = expr_integer(found->uses_tensor_cores, type_basic(TYPE_BOOL));
    factors->label = "factors";
    sums->label = "sums";
    left->label = "left";
    right->label = "right";
    cores->label = "tensor cores";
    return kernel_define_type(
        found->kernel, "product",
        type_foreign("acc2cuda::MatrixProduct", EXPRS(factors, sums, left, right, cores)));
}

static Expr *launch_bound(const Contraction *found, const char *name)
{
    return expr_instantiate(expr_foreign(name, type_basic(TYPE_INT)), EXPRS(expr_type(found->type)));
}

static Expr *operand_expr(const Factor *factor)
{
    return expr_foreign_call("acc2cuda::operand", NULL,
                             EXPRS(factor->origin, factor->stride, factor->batch_stride));
}

static Expr *product_expr(const Contraction *found, Type *type)
{
    return expr_invoke(
        expr_type(type), type,
        EXPRS(operand_expr(&found->left), operand_expr(&found->right),
              loop_trip_count(&found->left.axis->shape), loop_trip_count(&found->right.axis->shape),
              loop_trip_count(&found->term->shape),
              found->batch ? loop_trip_count(&found->batch->shape) : expr_labelled("batches", 1)));
}

static Stmt *launch_tiles(const Contraction *found, Symbol *product)
{
    Kernel *kernel = found->kernel;
    Symbol *own = symbol_parameter("product", product->type);
    Expr *wanted = found->in_triangle ? triangle_lambda(found) : NULL;
    Stmt *run =
        stmt_expression(expr_method_call(expr_name(own), wanted ? "for_each_total_where" : "for_each_total",
                                         type_basic(TYPE_VOID), EXPRS(wanted, element_lambda(found))));
    SymbolList used = stmt_free_variables(run);
    SymbolList parameters = {0};
    list_add(&parameters, own);
    list_each (parameter, kernel->parameters)
        if (list_has(used, parameter))
            list_add(&parameters, parameter);
    Symbol *function =
        kernel_define(kernel, schedule_name(SCHEDULE_CONTRACTION), parameters, stmt_block(STMTS(run)));
    function->launch_bounds = EXPRS(launch_bound(found, "acc2cuda::product_threads"),
                                    launch_bound(found, "acc2cuda::product_blocks"));
    ExprList arguments = EXPRS(expr_name(kernel->region), expr_name(function));
    for (int i = 1; i < parameters.count; i++)
        list_add(&arguments, expr_name(parameters.items[i]));
    return stmt_expression(expr_method_call(expr_name(product), "launch", type_basic(TYPE_VOID), arguments));
}

Launch emit_contraction(const Variant *variant, StmtList parts)
{
    const Contraction *found = variant->parameters;
    unit_include(found->kernel->unit, "acc2cuda/contraction.cuh");
    Symbol *product = symbol_variable("product", define_product_type(found));
    StmtList launches = {0};
    list_each (part, parts)
        list_add(&launches, stmt_block(STMTS(part)));
    list_insert(&launches, found->has_work_before, launch_tiles(found, product));
    Expr *suits = expr_method_call(expr_name(product), "suits_tiles", type_basic(TYPE_BOOL),
                                   EXPRS(expr_name(found->kernel->region)));
    return (Launch){.setup = stmt_define(product, product_expr(found, product->type)),
                    .test = condition_and(suits, expr_copy(variant->guard)),
                    .code = stmt_sequence(launches)};
}
