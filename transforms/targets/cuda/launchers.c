/* Tells the runtime which of the things that it knows about device memory the kernel may make untrue. */
#include "transforms/targets/cuda/launchers.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/memory/types.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/targets/cuda/code/launch.h"

#define EMITTER_ROW(id, name, optimisation) emit_##name,
static Emitter *const emitters[] = {SCHEDULES(EMITTER_ROW) TESTED_FORMS(EMITTER_ROW)};

/* The launcher's code for the variants from that one on. */
static Stmt *emit_variants(const Kernel *kernel, int first)
{
    const Variant *variant = kernel->variants.items[first];
    StmtList parts = {0};
    list_each (part, variant->parts)
        list_add(&parts, emit_variants(part, 0));
    Launch launch = emitters[variant->schedule](variant, parts);
    Stmt *code = launch.code;
    if (variant->when.count) {
        Expr *test = launch.test ? launch.test : expr_copy(variant->guard);
        Stmt *rest = emit_variants(kernel, first + 1);
        if (!code)
            code = stmt_if(expr_unary(OP_NOT, test), stmt_block(STMTS(rest)), NULL);
        else if (launch.is_bare)
            code = stmt_if(test, code, rest);
        else
            code = stmt_if(test, stmt_block(STMTS(code)), stmt_block(STMTS(rest)));
    }
    return launch.setup || launch.is_bare ? stmt_sequence(STMTS(launch.setup, code)) : code;
}

static StmtList announce_effects(const Kernel *kernel)
{
    Effects effects = effects_of_stmt(kernel->body);
    Expr *region = expr_name(kernel->region);
    if (effects.writes_pointers)
        return STMTS(stmt_foreign_call("acc2cuda_distrust_tables", EXPRS(region)));
    StmtList calls = {0};
    if (effects.keeps_addresses)
        list_add(&calls, stmt_foreign_call("acc2cuda_keep_addresses", EXPRS(expr_copy(region))));
    list_each (parameter, kernel->parameters) {
        Type *target = parameter->type->kind == TYPE_POINTER ? parameter->type->base : NULL;
        if (target && !type_holds_pointer(target) && type_may_alias_pointer(target) &&
            stmt_may_write_through(kernel->body, parameter))
            list_add(&calls, stmt_foreign_call("acc2cuda_distrust_table_at",
                                               EXPRS(expr_copy(region), expr_name(parameter))));
    }
    return calls;
}

void emit_launcher(const Kernel *kernel)
{
    StmtList code = announce_effects(kernel);
    list_add(&code, emit_variants(kernel, 0));
    list_add(&code, stmt_foreign_call("acc2cuda_finish", EXPRS(expr_name(kernel->region))));
    kernel->launcher->body = stmt_block(code);
    kernel_add_definition(kernel, stmt_define(kernel->launcher, NULL));
}
