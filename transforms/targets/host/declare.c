#include "transforms/targets/host/declare.h"

#include "ast/edit/build.h"
#include "runtime/include/acc2cuda/constants.h"
#include "transforms/offload/twins.h"

static const char *declaration_kind(const Symbol *variable)
{
    if (!variable->offload)
        return "ACC2CUDA_DECLARE_COPYIN";
    ClauseKind kind = declaring_clause(variable)->kind;
    if (kind == CLAUSE_LINK || kind == CLAUSE_DEVICEPTR)
        return kind == CLAUSE_LINK ? "ACC2CUDA_DECLARE_LINK" : "ACC2CUDA_DECLARE_DEVICEPTR";
    /* Programs count on a created variable starting with its initializer's value. */
    if (kind == CLAUSE_COPYIN || variable->initializer)
        return "ACC2CUDA_DECLARE_COPYIN";
    return kind == CLAUSE_CREATE ? "ACC2CUDA_DECLARE_CREATE" : "ACC2CUDA_DECLARE_DEVICE_RESIDENT";
}

Stmt *declared_variable_registration(Symbol *variable)
{
    Location at = variable->offload ? variable->offload->location : variable->location;
    Type *type = type_basic(TYPE_INT);
    ExprList arguments =
        EXPRS(expr_foreign(declaration_kind(variable), type), expr_string(variable->name),
              expr_name(variable), expr_name(variable->twin), expr_string(at.file->name), expr_int(at.line));
    Symbol *function = symbol_function(string_format("declare_%s", variable->name), SPACE_HOST,
                                       type_basic(TYPE_VOID), (SymbolList){0},
                                       stmt_block(STMTS(stmt_foreign_call("acc2cuda::declare", arguments))));
    list_add(&function->attributes, (Attribute){"constructor", EXPRS(expr_int(ACC2CUDA_AFTER_LOADING))});
    return stmt_commented(stmt_define(function, NULL),
                          variable->offload ? string_format("#pragma %s", variable->offload->text)
                                            : "Regions and routines share one copy.");
}
