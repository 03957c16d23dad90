#include "transforms/targets/cuda/stencil/boxes.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/walk.h"

Expr *stencil_call(const char *name, ExprList template_arguments, Type *result, ExprList arguments)
{
    Expr *callee = expr_foreign(string_format("acc2cuda::stencil::%s", name), NULL);
    return expr_invoke(template_arguments.count ? expr_instantiate(callee, template_arguments) : callee,
                       result, arguments);
}

static void add_bounds(ExprList *bounds, const LoopShape *shape)
{
    int64_t first = 0;
    bool is_plain =
        !type_is_unsigned(shape->bound->type) || (constant_integer(shape->first, &first) && first >= 0);
    if (shape->constant_step > 0 && is_plain && type_size(shape->bound->type) <= 8) {
        list_add(bounds, expr_copy(shape->first));
        list_add(bounds, shape->comparison == OP_LESS ? expr_copy(shape->bound)
                                                      : expr_folded(OP_ADD, expr_copy(shape->bound),
                                                                    expr_integer(1, type_basic(TYPE_LONG))));
        return;
    }
    bool is_up = shape->constant_step > 0;
    Expr *start =
        expr_folded(OP_ADD, expr_cast(as_mark(shape->first), type_basic(TYPE_LONG)), expr_int(!is_up));
    Expr *finish = expr_folded(is_up ? OP_ADD : OP_SUBTRACT, expr_copy(start), loop_trip_count(shape));
    list_add(bounds, is_up ? start : finish);
    list_add(bounds, is_up ? finish : start);
}

Stmt *pattern_define_box(const Pattern *pattern)
{
    ExprList bounds = {0};
    for (int axis = 0; axis < pattern->rank; axis++)
        add_bounds(&bounds, &pattern->axes[axis]->shape);
    Symbol *box = symbol_variable("points", type_auto());
    return stmt_define(box, stencil_call("box", NO_EXPRS, box->type, bounds));
}

Expr *field_origin(const Pattern *pattern, const Field *field)
{
    int64_t start = 0;
    bool is_zero = constant_integer(field->start, &start) && start == 0;
    return stencil_call("origin", EXPRS(expr_type(field->type)), type_pointer_to(field->type),
                        EXPRS(base_address(pattern, field->base), is_zero ? NULL : expr_copy(field->start)));
}

ExprList with_strides(ExprList arguments, const Pattern *pattern, const Field *field)
{
    for (int axis = 0; axis < pattern->rank - 1; axis++)
        list_add(&arguments, expr_copy(field->strides[axis]));
    return arguments;
}

static bool unroll(Stmt **slot, void *done)
{
    if ((*slot)->kind != STMT_FOR || list_has(*(StmtList *)done, *slot))
        return true;
    list_add((StmtList *)done, *slot);
    *slot = stmt_pragma("unroll", *slot);
    (*slot)->location = (*slot)->body->location;
    return true;
}

Stmt *pattern_bind_indices(const Pattern *pattern, Stmt *iteration, SymbolList *parameters)
{
    Substitution substitution = {0};
    StmtList statements = {0};
    for (int axis = 0; axis < pattern->rank; axis++) {
        Symbol *index = clone_variable(pattern->axes[axis]->shape.index, &substitution);
        if (index->type->kind == TYPE_INT) {
            index->is_parameter = true;
            list_add(parameters, index);
            continue;
        }
        list_add(parameters, symbol_parameter(string_format("%s_as_int", index->name), type_basic(TYPE_INT)));
        list_add(&statements, stmt_define(index, expr_cast(expr_name(list_last(*parameters)), index->type)));
    }
    list_add(&statements, clone_stmt(iteration, &substitution));
    Stmt *body = stmt_block(statements);
    walk_stmt(&body, &(Visitor){.stmt = unroll, .context = &(StmtList){0}});
    return body;
}

Type *stencil_type(const char *name, ExprList template_arguments)
{
    return type_foreign(string_format("acc2cuda::stencil::%s", name), template_arguments);
}

Symbol *restricted_copy(const Symbol *parameter, Substitution *substitution)
{
    Symbol *copy = clone_variable(parameter, substitution);
    if (copy->type->kind == TYPE_POINTER && copy->type->base->kind != TYPE_FUNCTION)
        copy->type = type_qualified(copy->type, QUALIFIER_RESTRICT);
    return copy;
}
