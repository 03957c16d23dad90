/*     for (int z = tile.first; z < tile.end; z++) {
 *         u.advance(z);
 *         for (int round = 0; round < DEPTH && round < pass.rounds; round++) {
 *             u_0.push(round, u(0));
 *             { auto west = tile.beside<-1>(u_0(round, 1)); ... for each cell, a link's body ...;
 * u_1.push(round, next); } u(0) = u_1(round, 0);
 *         }
 *         u.store(z - pass.rounds * LAG);
 *     }
 */
#include "transforms/targets/cuda/chain/pass.h"

#include <stdlib.h>

#include "ast/edit/build.h"
#include "transforms/targets/cuda/chain/words.h"
#include "transforms/targets/cuda/code/launch.h"

typedef struct {
    const Chain *chain;
    Type *tiling;
    Symbol *pass, *tile, *z, *round;
    Map objects; /* each ChainField and Version -> its variable */
} Writer;

static Expr *member_of(Symbol *object, const char *name)
{
    return expr_foreign_member(expr_name(object), name, type_basic(TYPE_INT));
}

static Expr *element_of(const Writer *writer, const char *array, Expr *index)
{
    return expr_index(expr_foreign_member(expr_name(writer->pass), array, type_pointer_to(type_auto())),
                      index);
}

static Expr *tile_call(const Writer *writer, const char *method, Expr *template_argument, ExprList arguments)
{
    Expr *callee = expr_foreign_member(expr_name(writer->tile), method, NULL);
    return expr_invoke(template_argument ? expr_instantiate(callee, EXPRS(template_argument)) : callee,
                       type_auto(), arguments);
}

static Symbol *object_of(const Writer *writer, const void *part)
{
    return map_get(&writer->objects, part);
}

static Expr *less(Expr *value, int lag)
{
    return expr_folded(OP_SUBTRACT, value, expr_int(lag));
}

/* The plane that this round makes at that lag. */
static Expr *plane_at(const Writer *writer, int lag)
{
    Expr *behind = expr_folded(OP_MULTIPLY, expr_name(writer->round), expr_int(writer->chain->lag));
    return less(expr_folded(OP_SUBTRACT, expr_name(writer->z), behind), lag);
}

static Expr *plane_of(const Writer *writer, const Version *version, int age)
{
    return expr_invoke(expr_name(object_of(writer, version)), type_auto(),
                       EXPRS(expr_name(writer->round), expr_int(age)));
}

static Expr *component_of(const Writer *writer, const ChainField *field, int component)
{
    return expr_invoke(expr_name(object_of(writer, field)), type_auto(), EXPRS(expr_int(component)));
}

static Stmt *push(const Writer *writer, const Version *version, Expr *cells)
{
    return stmt_method_call(object_of(writer, version), "push", EXPRS(expr_name(writer->round), cells));
}

static Stmt *unrolled(Symbol *counter, int count, StmtList body)
{
    return stmt_pragma("unroll",
                       stmt_counting(counter, expr_int(0), expr_int(count), NULL, stmt_block(body)));
}

/* ---- A link */

/* As in u_zm1_xp1. */
static const char *name_of(const Port *port)
{
    Text text = {0};
    text_append(&text, port->array);
    if (port->field->components > 1)
        text_printf(&text, "_%d", port->component);
    for (int axis = 0; axis < ACC2CUDA_AXES; axis++)
        if (port->offset[axis])
            text_printf(&text, "_%c%c%d", "zyx"[axis], port -> offset[axis] < 0 ? 'm' : 'p',
                        abs(port->offset[axis]));
    return text_string(&text);
}

/* Lets the warps see each other's rows. `places` gets where in the buffer each port's are. */
static void exchange_rows(const Writer *writer, const Link *link, int *places, StmtList *code)
{
    int used = 0;
    list_each (port, link->ports) {
        const Port *first = NULL;
        int reach = 0;
        if (!port->offset[ACC2CUDA_Y])
            continue;
        list_each (other, link->ports) {
            if (!ports_share_rows(port, other))
                continue;
            first = first ? first : other;
            reach = abs(other->offset[ACC2CUDA_Y]) > reach ? abs(other->offset[ACC2CUDA_Y]) : reach;
        }
        places[port_index] = first == port ? used : places[list_index(link->ports, first)];
        if (first != port)
            continue;
        if (!used)
            list_add(code, stmt_method_call(writer->tile, "begin_exchange", NO_EXPRS));
        list_add(code, stmt_expression(tile_call(
                           writer, "publish", expr_int(reach),
                           EXPRS(expr_int(used), plane_of(writer, port->source, port_age(link, port))))));
        used += exchanged_bytes(&writer->chain->tiling, port->variable->type);
    }
    if (used)
        list_add(code, stmt_foreign_call("__syncthreads", NO_EXPRS));
}

static Expr *cells_read_by(const Writer *writer, const Link *link, const Port *port, int place)
{
    Expr *cells = plane_of(writer, port->source, port_age(link, port));
    if (port->offset[ACC2CUDA_Y])
        cells =
            tile_call(writer, "across", expr_int(port->offset[ACC2CUDA_Y]), EXPRS(expr_int(place), cells));
    return port->offset[ACC2CUDA_X]
               ? tile_call(writer, "beside", expr_int(port->offset[ACC2CUDA_X]), EXPRS(cells))
               : cells;
}

/* A cell that another tile, or the rim, counts leaves the shares as they were. */
static Stmt *counted_once(const Writer *writer, const Link *link, Symbol *cell, Stmt *body, StmtList *before)
{
    Symbol *counted = symbol_variable("counted", type_basic(TYPE_UNSIGNED_INT));
    StmtList code = {0}, undoing = {0};
    list_add(before, stmt_define(counted, expr_method_call(expr_name(writer->tile), "counted", counted->type,
                                                           EXPRS(plane_at(writer, link->lag)))));
    list_each (result, link->stage->form->results) {
        Symbol *kept =
            symbol_variable(string_format("%s_before", result.variable->name), result.variable->type);
        list_add(&code, stmt_define(kept, expr_name(result.variable)));
        list_add(&undoing, stmt_expression(expr_assign(expr_name(result.variable), expr_name(kept))));
    }
    Expr *bit = expr_binary(OP_BIT_AND, expr_binary(OP_SHIFT_RIGHT, expr_name(counted), expr_name(cell)),
                            expr_int(1));
    list_add(&code, body);
    list_add(&code, stmt_if(expr_unary(OP_NOT, bit), stmt_block(undoing), NULL));
    return stmt_sequence(code);
}

static Stmt *link_code(const Writer *writer, const Link *link, int number, Expr *words)
{
    const ChainTiling *tiling = &writer->chain->tiling;
    Symbol *cell = symbol_variable("cell", type_basic(TYPE_INT));
    StmtList code = {0}, entry = {0}, exit = {0}, pushes = {0};
    Substitution substitution = {0};
    int *places = NEW_ARRAY(int, link->ports.count);
    exchange_rows(writer, link, places, &code);
    list_each (port, link->ports) {
        Type *type = port->variable->type;
        Symbol *value = symbol_variable(name_of(port), type);
        Symbol *cells = symbol_variable(
            string_format("%s_cells", value->name),
            port->source ? type_auto()
                         : chain_type("Cells", EXPRS(expr_type(writer->tiling), expr_type(type))));
        Expr *own = expr_invoke(expr_name(cells), type, EXPRS(expr_name(cell)));
        map_put(&substitution.symbols, port->variable, value);
        list_add(
            &code,
            stmt_define(cells, port->source ? cells_read_by(writer, link, port, places[port_index]) : NULL));
        list_add(&entry, stmt_define(value, port->source ? expr_copy(own) : NULL));
        if (!port->result)
            continue;
        list_add(&exit, stmt_method_call(cells, "set", EXPRS(expr_name(cell), expr_name(value))));
        if (port->result->planes)
            list_add(&pushes, push(writer, port->result, expr_name(cells)));
    }
    Expr *indices = tile_call(writer, "at", NULL,
                              EXPRS(element_of(writer, "placements", expr_int(number)),
                                    plane_at(writer, link->lag), expr_name(cell)));
    Stmt *body = with_indices(link->stage, indices, clone_stmt(link->body, &substitution));
    if (link_reduces(link))
        body = counted_once(writer, link, cell, body, &code);
    list_add(&code, unrolled(cell, tiling->width * tiling->rows,
                             STMTS(stmt_sequence(entry), body, stmt_sequence(exit))));
    list_add(&code, stmt_sequence(pushes));
    Stmt *block = stmt_block(STMTS(with_arguments(link->stage, words, stmt_sequence(code), NULL)));
    return stmt_commented(block, string_format("From line %d.", link->location.line));
}

/* ---- A round */

/* The field takes what the round leaves of it. */
static Stmt *take_outputs(const Writer *writer, const ChainField *field)
{
    StmtList code = {0};
    for (int component = 0; component < field->components; component++) {
        const Version *output = field->outputs[component];
        if (output)
            list_add(&code,
                     stmt_method_call(object_of(writer, field), "set",
                                      EXPRS(expr_int(component),
                                            plane_of(writer, output, field->store_lag - output->lag))));
    }
    return stmt_sequence(code);
}

static Stmt *store_temporaries(const Writer *writer, const Link *link)
{
    StmtList code = {0};
    list_each (field, writer->chain->fields) {
        if (field->is_loaded || field->last_writer != link)
            continue;
        list_add(&code, take_outputs(writer, field));
        list_add(&code, stmt_method_call(object_of(writer, field), "store",
                                         EXPRS(plane_at(writer, field->store_lag))));
    }
    if (!code.count || !writer->chain->recurs)
        return stmt_sequence(code);
    return stmt_if(tile_call(writer, "stores_temporaries", NULL, EXPRS(expr_name(writer->round))),
                   stmt_block(code), NULL);
}

static Expr *words_of(const Writer *writer, Expr *round, int first)
{
    Expr *before = round ? expr_folded(OP_MULTIPLY, round, expr_int(writer->chain->words)) : expr_int(0);
    return expr_unary(OP_ADDRESS,
                      element_of(writer, "arguments", expr_folded(OP_ADD, before, expr_int(first))));
}

static Stmt *rounds_code(const Writer *writer)
{
    const Chain *chain = writer->chain;
    StmtList code = {0};
    int word = 0;
    list_each (field, chain->fields)
        for (int component = 0; component < field->components; component++)
            if (field->inputs[component])
                list_add(&code,
                         push(writer, field->inputs[component], component_of(writer, field, component)));
    list_each (link, chain->links) {
        if (link->stage->sweeps) {
            list_add(&code,
                     link_code(writer, link, link_index, words_of(writer, expr_name(writer->round), word)));
            list_add(&code, store_temporaries(writer, link));
        }
        word += stage_word(link->stage, NULL);
    }
    list_each (field, chain->fields)
        if (field->is_loaded)
            list_add(&code, take_outputs(writer, field));
    Expr *is_made = tile_call(writer, "makes", NULL, EXPRS(expr_name(writer->round)));
    return unrolled(writer->round, chain->tiling.depth, STMTS(stmt_if(is_made, stmt_block(code), NULL)));
}

/* ---- The kernel */

static Stmt *define_object(Writer *writer, const void *part, const char *name, Type *type, ExprList arguments)
{
    Symbol *object = symbol_variable(name, arguments.count ? type_auto() : type);
    map_put(&writer->objects, part, object);
    return stmt_define(object, arguments.count ? expr_invoke(expr_type(type), type_auto(), arguments) : NULL);
}

static void define_objects(Writer *writer, StmtList *code)
{
    const Chain *chain = writer->chain;
    list_each (field, chain->fields) {
        ExprList kind = EXPRS(expr_type(writer->tiling), expr_type(field->type), expr_int(field->components));
        list_add(code,
                 define_object(
                     writer, field, string_format("%s_field", field->name), chain_type("Field", kind),
                     EXPRS(expr_name(writer->tile), element_of(writer, "fields", expr_int(field_index)))));
    }
    list_each (version, chain->versions) {
        ExprList kind =
            EXPRS(expr_type(writer->tiling), expr_type(version->field->type), expr_int(version->planes));
        if (version->planes)
            list_add(code, define_object(writer, version,
                                         string_format("%s_planes_%d", version->field->name, version_index),
                                         chain_type("Window", kind), NO_EXPRS));
    }
}

static void stream_planes(const Writer *writer, StmtList *code)
{
    StmtList step = {0};
    if (writer->chain->rank == 2)
        list_add(&step, stmt_method_call(writer->tile, "keep_in_step", NO_EXPRS));
    list_each (field, writer->chain->fields) {
        if (!field->is_loaded)
            continue;
        list_add(code, stmt_method_call(object_of(writer, field), "request",
                                        EXPRS(less(member_of(writer->tile, "first"), field->load_lag))));
        list_add(&step, stmt_method_call(object_of(writer, field), "advance",
                                         EXPRS(less(expr_name(writer->z), field->load_lag))));
    }
    list_add(&step, rounds_code(writer));
    list_each (field, writer->chain->fields) {
        Expr *plane = expr_method_call(expr_name(writer->tile), "after_rounds", type_basic(TYPE_INT),
                                       EXPRS(expr_name(writer->z)));
        if (field->is_loaded && field->is_stored)
            list_add(&step, stmt_method_call(object_of(writer, field), "store",
                                             EXPRS(less(plane, field->load_lag))));
    }
    Stmt *loop = stmt_counting(writer->z, member_of(writer->tile, "first"), member_of(writer->tile, "end"),
                               NULL, stmt_block(step));
    list_add(code, stmt_pragma("unroll 1", loop));
}

Symbol *define_pass(const Chain *chain, Type *tiling)
{
    const Stage *last = list_last(chain->links)->stage;
    Type *tile = chain_type("Tile", EXPRS(expr_type(tiling)));
    Writer writer = {chain,
                     tiling,
                     kernel_constant("pass", "Pass",
                                     EXPRS(expr_labelled("fields", chain->fields.count),
                                           expr_labelled("stages", chain->links.count),
                                           expr_labelled("words", chain->words * chain->tiling.depth))),
                     symbol_variable("tile", type_auto()),
                     symbol_variable("z", type_basic(TYPE_INT)),
                     symbol_variable("round", type_basic(TYPE_INT)),
                     {0}};
    Symbol *is_full = symbol_variable("IS_FULL", type_basic(TYPE_INT));
    Results results = results_in_place(last->form);
    Expr *workspace =
        expr_foreign_member(expr_name(writer.pass), "workspace", type_pointer_to(type_basic(TYPE_VOID)));
    StmtList code =
        STMTS(stmt_define(writer.tile, expr_invoke(expr_type(tile), type_auto(),
                                                   EXPRS(expr_name(writer.pass), expr_name(is_full)))),
              results_in(last, &results, words_of(&writer, NULL, chain->words - stage_word(last, NULL)),
                         workspace));
    define_objects(&writer, &code);
    stream_planes(&writer, &code);
    if (results.workspace)
        list_add(&code, stmt_if(expr_name(results.workspace), results_finish(&results), NULL));
    SymbolList parameters = {0};
    list_add(&parameters, writer.pass);
    Symbol *kernel = kernel_define(chain->links.items[0]->stage->form, "pass", parameters, stmt_block(code));
    list_add(&kernel->template_parameters, is_full);
    kernel->launch_bounds = EXPRS(expr_int(32 * chain->tiling.warps), expr_int(chain->tiling.blocks));
    return kernel;
}
