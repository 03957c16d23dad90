/* The emitters that launch no loops of their own, but put a test or an order around their parts. */
#include "ast/edit/build.h"
#include "ast/walk.h"
#include "transforms/schedules/tables/flat_tables.h"
#include "transforms/targets/cuda/code/launch.h"

/* For a test that follows pointers: a kernel of one thread makes it. */
static Expr *test_on_device(Kernel *kernel, Expr *test, StmtList *out)
{
    Type *truth = type_basic(TYPE_INT);
    Symbol *answer = symbol_variable("independent", type_pointer_to(truth));
    Expr *place = expr_foreign_call("acc2cuda_scratch", type_pointer_to(type_basic(TYPE_VOID)),
                                    EXPRS(expr_name(kernel->region), expr_sizeof(truth)));
    list_add(out, stmt_define(answer, expr_cast(place, answer->type)));
    Stmt *body = stmt_expression(expr_assign(expr_unary(OP_DEREFERENCE, expr_name(answer)), test));
    SymbolList parameters = stmt_free_variables(body);
    Symbol *tester = kernel_define(kernel, "test", parameters, body);
    list_add(out, kernel_launch(kernel, expr_name(tester), expr_int(1), expr_int(1), NULL,
                                kernel_arguments(parameters)));
    return expr_intrinsic_call(
        INTRINSIC_CURRENT_VALUE, truth,
        EXPRS(expr_name(kernel->region), expr_unary(OP_DEREFERENCE, expr_name(answer))));
}

Launch emit_checked(const Variant *variant, StmtList parts)
{

    StmtList setup = {0};
    Expr *on_device =
        variant->device_guard ? test_on_device(variant->kernel, variant->device_guard, &setup) : NULL;
    return (Launch){setup.count ? stmt_sequence(setup) : NULL, expr_folded(OP_AND, variant->guard, on_device),
                    parts.items[0]};
}

Launch emit_flat_tables(const Variant *variant, StmtList parts)
{
    const FlatTableList *tables = variant->parameters;
    StmtList views = {0}, arrays = {0};
    Expr *test = NULL;
    list_each (flat, *tables) {
        Symbol *view = symbol_variable(string_format("%s_view", flat.table->name),
                                       type_foreign("acc2cuda_table_view", NO_EXPRS));
        list_add(&views, stmt_define(view, NULL));
        ExprList arguments =
            EXPRS(expr_name(variant->kernel->region), expr_name(flat.table), expr_int(flat.extents.count + 1),
                  expr_sizeof(flat.element), expr_unary(OP_ADDRESS, expr_name(view)));
        test = expr_folded(OP_AND, test,
                           expr_foreign_call("acc2cuda_view_table", type_basic(TYPE_INT), arguments));
        list_each (extent, flat.extents) {
            Expr *extents = expr_foreign_member(expr_name(view), "extent", type_pointer_to(extent->type));
            list_add(&arrays, stmt_define(extent, expr_index(extents, expr_int(flat.extents.count - 1 -
                                                                               extent_index))));
        }
        Expr *origin = expr_foreign_member(expr_name(view), "origin", type_pointer_to(type_basic(TYPE_VOID)));
        list_add(&arrays, stmt_define(flat.array, expr_cast(origin, flat.array->type)));
    }
    list_add(&arrays, parts.items[0]);
    return (Launch){stmt_sequence(views), test, stmt_sequence(arrays)};
}

Launch emit_unflatten(const Variant *variant, StmtList parts)
{
    (void)variant;
    return (Launch){.code = parts.items[0]};
}

Launch emit_inner_loops(const Variant *variant, StmtList parts)
{
    return emit_unflatten(variant, parts);
}

Launch emit_item_threads(const Variant *variant, StmtList parts)
{
    return emit_unflatten(variant, parts);
}

Launch emit_distribute(const Variant *variant, StmtList parts)
{
    (void)variant;
    StmtList launches = {0};
    list_each (part, parts)
        list_add(&launches, stmt_block(STMTS(part)));
    return (Launch){.code = stmt_sequence(launches)};
}

Launch emit_split_terms(const Variant *variant, StmtList parts)
{
    return emit_distribute(variant, parts);
}
