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
 * Work that an outer loop does before or after its part of the product becomes a kernel before or after. */
#include "transforms/schedules/contraction.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/aliasing.h"
#include "transforms/schedules/contraction_match.h"
#include "transforms/schedules/spread.h"

/* The lambda's parameters. */
typedef struct {
    Symbol *batch, *row, *column, *total;
} Element;

static bool holds_element(const Contraction *found, int depth)
{
    return found->term == list_last(found->chain) && depth == found->term->depth - 1;
}

static Stmt *define_index(const Contraction *found, const Element *element, const NestLoop *loop)
{
    Symbol *number = loop == found->left.axis    ? element->row
                     : loop == found->right.axis ? element->column
                                                 : element->batch;

    return stmt_define(loop->shape.index, loop_index_at(&loop->shape, expr_name(number)));
}

/* Drops the temporaries that only the terms used. */
static StmtList without_unused(StmtList statements)
{
    StmtList kept = {0};
    for (int i = statements.count - 1; i >= 0; i--) {
        Stmt *stmt = statements.items[i];
        bool is_needed = stmt->kind != STMT_DECLARATION || stmt->symbol->kind != SYMBOL_VARIABLE ||
                         (stmt->symbol->initializer && (!stmt->symbol->initializer->value ||
                                                        !expr_is_pure(stmt->symbol->initializer->value))) ||
                         type_is_variably_modified(stmt->symbol->type);
        SymbolList used = is_needed ? (SymbolList){0} : stmt_free_variables(stmt_sequence(kept));
        if (is_needed || list_has(used, stmt->symbol))
            list_insert(&kept, 0, stmt);
    }
    return kept;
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

static void add_element_code(const Contraction *found, const Element *element, int depth, StmtList *code)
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
        else if (holds_element(found, depth) || contraction_can_repeat(found->kernel, stmt))
            list_add(code, stmt);
}

static Expr *element_lambda(const Contraction *found)
{
    Type *wide = type_basic(TYPE_LONG);
    Element element = {symbol_parameter("batch", wide), symbol_parameter("row", wide),
                       symbol_parameter("column", wide), symbol_parameter("total", found->type)};
    SymbolList parameters = {0};
    Symbol *symbols[] = {element.batch, element.row, element.column, element.total};
    for (int i = 0; i < COUNT_OF(symbols); i++)
        list_add(&parameters, symbols[i]);
    StmtList code = {0};
    add_element_code(found, &element, 0, &code);
    return expr_lambda(parameters, NULL, stmt_block(without_unused(code)));
}

/* The outer loops with only their work before, or only that after, the product; NULL if they have none. */
static Stmt *outer_work(const Contraction *found, int depth, bool is_after)
{
    if (depth == found->term->depth || holds_element(found, depth))
        return NULL;
    const NestLoop *loop = found->chain.items[depth];
    StmtList statements = contraction_statements(loop);
    int next = list_index(statements, found->chain.items[depth + 1]->stmt);
    StmtList kept = {0};
    bool has_work = false;
    list_each (stmt, statements) {
        bool is_repeated = stmt_index != next && contraction_can_repeat(found->kernel, stmt);
        Stmt *part = stmt_index == next                               ? outer_work(found, depth + 1, is_after)
                     : is_repeated || (stmt_index > next) == is_after ? stmt
                                                                      : NULL;
        if (part)
            list_add(&kept, part);
        has_work |= part && !is_repeated;
    }
    if (!has_work)
        return NULL;
    Stmt *copy = arena_copy(loop->stmt, sizeof *copy);
    copy->body = stmt_block(without_unused(kept));
    return copy;
}

static Stmt *launch_outer_work(const Contraction *found, bool is_after)
{
    Stmt *work = outer_work(found, 0, is_after);
    if (!work)
        return NULL;
    Kernel part = *found->kernel;
    part.name = string_format("%s_%s", part.name, is_after ? "after" : "before");
    part.body = clone_stmt(work, NULL);
    part.nest = nest_analyse_assuming(part.body, part.assumptions);
    return stmt_block(STMTS(kernel_schedule_part(&part)));
}

static bool uses_tensor_cores(const Contraction *found)
{
    return found->type->kind == TYPE_DOUBLE && unit_allows(found->kernel->unit, OPTIMISATION_TENSOR_CORES);
}

static const char *product_class(const Contraction *found)
{
    return string_format(
        "acc2cuda::MatrixProduct<%s, %s, acc2cuda::%s, acc2cuda::%s, %s>", type_spelling(found->factor_type),
        type_spelling(found->type), found->left.is_along ? "along" : "across",
        found->right.is_along ? "along" : "across", uses_tensor_cores(found) ? "true" : "false");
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

static Expr *product_expr(const Contraction *found)
{
    return expr_foreign_call(product_class(found), NULL,
                             EXPRS(operand_expr(&found->left), operand_expr(&found->right),
                                   loop_trip_count(&found->left.axis->shape),
                                   loop_trip_count(&found->right.axis->shape),
                                   loop_trip_count(&found->term->shape),
                                   found->batch ? loop_trip_count(&found->batch->shape) : expr_int(1)));
}

static Stmt *launch_tiles(const Contraction *found, Symbol *product)
{
    Kernel *kernel = found->kernel;
    Symbol *own = symbol_parameter("product", type_foreign(product_class(found), NO_EXPRS));
    Stmt *run = stmt_expression(expr_method_call(expr_name(own), "for_each_total", type_basic(TYPE_VOID),
                                                 EXPRS(element_lambda(found))));
    SymbolList used = stmt_free_variables(run);
    SymbolList parameters = {0};
    list_add(&parameters, own);
    list_each (parameter, kernel->parameters)
        if (list_has(used, parameter))
            list_add(&parameters, parameter);
    Symbol *function = kernel_define(kernel, "product", parameters, stmt_block(STMTS(run)));
    function->launch_bounds = EXPRS(launch_bound(found, "acc2cuda::product_threads"),
                                    launch_bound(found, "acc2cuda::product_blocks"));
    ExprList arguments = EXPRS(expr_name(kernel->region), expr_name(function));
    for (int i = 1; i < parameters.count; i++)
        list_add(&arguments, expr_name(parameters.items[i]));
    return stmt_expression(expr_method_call(expr_name(product), "launch", type_basic(TYPE_VOID), arguments));
}

Stmt *schedule_contraction(Kernel *kernel)
{
    /* Defining an index anew changes its symbol, so the match is made again on a copy. */
    Contraction found;
    if (!contraction_match(kernel, &found))
        return NULL;
    Kernel copy = *kernel;
    copy.body = clone_stmt(kernel->body, NULL);
    copy.nest = nest_analyse_assuming(copy.body, copy.assumptions);
    if (!contraction_match(&copy, &found))
        return NULL;
    unit_include(kernel->unit, "acc2cuda/contraction.cuh");
    unit_report(kernel->unit, kernel->location,
                "contraction: %s times %s, summed over %s, on register tiles%s (behind a check at launch)",
                expr_spelling(found.left.access->expr), expr_spelling(found.right.access->expr),
                found.term->shape.index->name, uses_tensor_cores(&found) ? " with FP64 tensor cores" : "");

    Symbol *product = symbol_variable("product", type_auto());
    Stmt *before = launch_outer_work(&found, false);
    Stmt *after = launch_outer_work(&found, true);
    Stmt *launches = stmt_sequence(STMTS(before, launch_tiles(&found, product), after));
    Expr *suits = expr_method_call(expr_name(product), "suits_tiles", type_basic(TYPE_BOOL),
                                   EXPRS(expr_name(kernel->region)));
    Stmt *definition = stmt_define(product, product_expr(&found));
    return stmt_sequence(
        STMTS(definition, launch_if(kernel, condition_and(suits, found.condition), launches)));
}
