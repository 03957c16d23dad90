#include "transforms/targets/cuda/chain/chain.h"

#include "ast/edit/build.h"
#include "transforms/targets/cuda/chain/pass.h"
#include "transforms/targets/cuda/chain/words.h"
#include "transforms/targets/cuda/code/launch.h"

Symbol *declare_chain(const Stage *stage)
{
    SymbolList parameters = {0};
    list_add(&parameters,
             symbol_parameter("chain", type_pointer_to(type_foreign("acc2cuda_chain", NO_EXPRS))));
    Symbol *describer = symbol_function(string_format("%s_chain", stage->form->name), SPACE_HOST,
                                        type_basic(TYPE_VOID), parameters, stmt_block(NO_STMTS));
    Stmt *declaration = stmt_define(describer, NULL);
    declaration->is_definition = false;
    kernel_add_definition(stage->form, declaration);
    list_add(&stage->form->program->emitted->chains, (DeclaredChain){stage->chain, describer});
    return describer;
}

static Expr *halo_of(const ChainTiling *tiling, int axis, const char *label)
{
    Expr *halo = expr_type(
        chain_type("Halo", EXPRS(expr_int(tiling->halo_low[axis]), expr_int(tiling->halo_high[axis]))));
    halo->label = label;
    return halo;
}

static Type *tiling_type(const Chain *chain)
{
    const ChainTiling *tiling = &chain->tiling;
    bool has_small_stage = false;
    list_each (link, chain->links)
        has_small_stage |= !link->stage->sweeps;
    return chain_type("Tiling",
                      EXPRS(expr_labelled("rank", chain->rank), expr_labelled("depth", tiling->depth),
                            expr_labelled("width", tiling->width), expr_labelled("rows", tiling->rows),
                            expr_labelled("warps", tiling->warps), halo_of(tiling, ACC2CUDA_Z, "z"),
                            halo_of(tiling, ACC2CUDA_Y, "y"), halo_of(tiling, ACC2CUDA_X, "x"),
                            expr_labelled("lag", chain->lag), expr_labelled("trail", chain->trail),
                            expr_labelled("holes", has_small_stage ? ACC2CUDA_CHAIN_HOLES : 0),
                            expr_labelled("staging", tiling->staging),
                            expr_labelled("exchange", tiling->exchange)));
}

static void describe_link(const Chain *chain, const Link *link, Symbol *handle, StmtList *code)
{
    list_add(code,
             stmt_expression(expr_invoke(chain_name("add_stage", EXPRS(expr_name(link->stage->describer))),
                                         NULL, EXPRS(expr_name(handle)))));
    list_each (tap, link->taps) {
        const Port *port = link->ports.items[tap];
        list_add(code, stmt_foreign_call(
                           "acc2cuda_chain_tap",
                           EXPRS(expr_name(handle),
                                 expr_labelled(port->field->name, list_index(chain->fields, port->field)),
                                 expr_int(port->component), expr_int(port->offset[ACC2CUDA_Z]),
                                 expr_int(port->offset[ACC2CUDA_Y]), expr_int(port->offset[ACC2CUDA_X]))));
    }
}

/* Whether a kernel for full passes would differ from the other. */
static bool has_full_pass(const Chain *chain)
{
    bool has_temporaries = false;
    list_each (field, chain->fields)
        has_temporaries |= !field->is_loaded;
    return chain->recurs && (has_temporaries || chain->tiling.depth > 1);
}

static Expr *instance_of(Symbol *pass, bool is_full)
{
    return expr_instantiate(expr_name(pass), EXPRS(expr_labelled("is_full", is_full)));
}

static void define_chain(const Chain *chain, Symbol *describer)
{
    const Kernel *first = chain->links.items[0]->stage->form;
    Symbol *handle = describer->parameters.items[0];
    Type *tiling = kernel_define_type(first, "chain_tiling", tiling_type(chain));
    Symbol *pass = define_pass(chain, tiling);
    Expr *add_code = chain_name("add_code", EXPRS(expr_type(tiling), instance_of(pass, false),
                                                  instance_of(pass, has_full_pass(chain))));
    StmtList code =
        STMTS(stmt_expression(expr_invoke(add_code, NULL,
                                          EXPRS(expr_name(handle), expr_labelled("recurs", chain->recurs)))),
              stmt_foreign_call("acc2cuda_chain_costs",
                                EXPRS(expr_name(handle), expr_labelled("bytes", chain->plain_bytes),
                                      expr_labelled("single", chain->single_work),
                                      expr_labelled("double", chain->double_work),
                                      expr_labelled("overhead", chain->tiling.overhead))));
    list_each (field, chain->fields) {
        Expr *use = expr_flags("ACC2CUDA_FIELD", (const char *[]){"LOADED", "STORED"},
                               field->is_loaded | field->is_stored << 1);
        list_add(&code, stmt_foreign_call("acc2cuda_chain_field",
                                          EXPRS(expr_name(handle), use, expr_sizeof(field->type),
                                                expr_int(field->components))));
    }
    list_each (link, chain->links)
        describe_link(chain, link, handle, &code);
    describer->body = stmt_block(code);
    kernel_add_definition(first, stmt_define(describer, NULL));
}

void define_chains(Program *program)
{
    list_each (declared, program->emitted->chains)
        define_chain(declared.chain, declared.describer);
}
