#include "transforms/targets/runtime/operators.h"

#include "ast/edit/build.h"
#include "transforms/offload/reductions/shares.h"

static const struct {
    const char *name;
    bool has_own_apply; /* otherwise a total is applied by combining */
    bool short_circuits;
} operators[] = {
    [COMBINE_SUM] = {.name = "Sum"},
    [COMBINE_PRODUCT] = {.name = "Product"},
    [COMBINE_BIT_AND] = {.name = "BitAnd"},
    [COMBINE_BIT_OR] = {.name = "BitOr"},
    [COMBINE_BIT_XOR] = {.name = "BitXor"},
    [COMBINE_AND] = {.name = "And", .short_circuits = true},
    [COMBINE_OR] = {.name = "Or", .short_circuits = true},
    [COMBINE_MAX] = {.name = "Max"},
    [COMBINE_MAX_OF_NUMBERS] = {.name = "MaxOfNumbers"},
    [COMBINE_MAX_OR_NAN] = {.name = "MaxOrNan"},
    [COMBINE_MAX_OR_NEW_NAN] = {.name = "MaxOrNewNan", .has_own_apply = true},
    [COMBINE_MIN] = {.name = "Min"},
    [COMBINE_MIN_OF_NUMBERS] = {.name = "MinOfNumbers"},
    [COMBINE_MIN_OR_NAN] = {.name = "MinOrNan"},
    [COMBINE_MIN_OR_NEW_NAN] = {.name = "MinOrNewNan", .has_own_apply = true},
    [COMBINE_ALL] = {.name = "All", .short_circuits = true},
    [COMBINE_NONE] = {.name = "None", .has_own_apply = true, .short_circuits = true},
    [COMBINE_CLEARED_FLAG] = {.name = "ClearedFlag"},
    [COMBINE_RAISED_FLAG] = {.name = "RaisedFlag"},
};

Type *reduction_operator_type(Combiner op)
{
    return type_foreign(string_format("acc2cuda::%s", operators[op].name), NO_EXPRS);
}

Expr *reduction_start(Unit *unit, Combiner op, Expr *value)
{
    if (!operators[op].short_circuits)
        return reduction_identity(op, value->type);
    unit_include(unit, "acc2cuda/operators.cuh");
    Expr *start = expr_instantiate(expr_foreign("acc2cuda::share_after", NULL),
                                   EXPRS(expr_type(reduction_operator_type(op))));
    return expr_invoke(start, type_unqualified(value->type), EXPRS(value));
}

const char *operator_function_name(Unit *unit, Intrinsic intrinsic, Combiner op)
{
    unit_include(unit, "acc2cuda/operators.cuh");
    const char *function = intrinsic == INTRINSIC_SHARE_IDENTITY ? "identity"
                           : operators[op].has_own_apply         ? "apply"
                                                                 : "combine";
    return string_format("acc2cuda::%s::%s", operators[op].name, function);
}
