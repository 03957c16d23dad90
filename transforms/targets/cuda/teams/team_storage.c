/* Where variables live when a thread's own stack will not do: in the block's shared memory, in scratch memory
 * that the launcher provides, or, when only the device knows the size, on the heap for work arrays. */
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/loops/settle.h"
#include "transforms/schedules/band/estimate.h"
#include "transforms/schedules/general/storage.h"
#include "transforms/targets/cuda/teams/team.h"
#include "transforms/targets/runtime/alignment.h"

enum {
    LARGEST_REPLICATED = 128, /* broadcast a word at a time */

    SHARED_BUDGET = 32 * 1024,
    MOST_SHARED_ALIGNMENT = 1024,
};

static bool note_written_side_by_side(Stmt *stmt, void *context)
{
    SymbolSet *shared = context;
    /* A team runs each iteration of a plain gang loop together. */
    if (!stmt_is_parallel_loop(stmt) || stmt->plan->levels == LEVEL_GANG)
        return false;
    Effects effects = effects_of_stmt(stmt);
    /* Only the total of a number reaches every thread's copy. */
    list_each (variable, effects.written)
        if (!loop_reduces(stmt, variable) || !type_is_arithmetic(variable->type))
            set_add(shared, variable);
    return false;
}

void note_shared_variables(SymbolSet *shared, Stmt *code)
{
    SymbolList escaping = effects_of_stmt(code).escaping;
    SymbolSet atomic = variables_updated_atomically(code);
    set_add_all(shared, escaping);
    set_add_all(shared, atomic.list);
    stmt_any(code, note_written_side_by_side, shared);
}

bool variable_can_be_replicated(const Symbol *variable, const SymbolSet *shared)
{
    return variable->type->kind == TYPE_FOREIGN ||
           (!type_is_larger_than(variable->type, LARGEST_REPLICATED) && !set_has(*shared, variable));
}

Stmt *with_share_for_the_team(Stmt *code, Symbol *share)
{
    SymbolSet shared = {0};
    note_shared_variables(&shared, code);
    if (!set_has(shared, share))
        return code;
    Symbol *own = private_variable_like(share);
    replace_variable(code, share, own);
    return stmt_block(STMTS(stmt_define(own, expr_name(share)), loop_iteration(&(Stmt){.body = code}),
                            stmt_expression(expr_assign(expr_name(share), expr_name(own)))));
}

/* The size in terms of the kernel's parameters, or NULL. */
static Expr *size_for_launcher(const TeamSpace *space, Type *type)
{
    if (!space->kernel)
        return NULL;
    if (!type_has_variable_size(type))
        return expr_sizeof(type);
    Expr *length = array_length(type, space->kernel->parameters);
    Expr *element = size_for_launcher(space, type->base);
    return element && launcher_may_evaluate(space->kernel, length) ? expr_folded(OP_MULTIPLY, length, element)
                                                                   : NULL;
}

static Expr *allocate(const Team *team, const Symbol *variable, StmtList *out)
{
    TeamSpace *space = team->space;
    Type *type = type_unqualified(variable->type);
    if (space->gang_is_block && team->width == WIDTH_GANG &&
        variable_alignment(variable) <= MOST_SHARED_ALIGNMENT &&
        !type_is_larger_than(type, SHARED_BUDGET - space->shared_bytes)) {
        Symbol *storage = symbol_variable(string_format("%s_storage", variable->name), type);
        storage->storage = STORAGE_SHARED;
        storage->alignment = variable->alignment;
        space->shared_bytes += type_size(type) + variable_alignment(variable);
        list_add(out, stmt_define(storage, NULL));
        return expr_reference_to(expr_name(storage));
    }
    Type *address = type_pointer_to(type_basic(TYPE_VOID));
    Expr *owner = team->variable ? expr_name(team->variable) : solo_team();
    Expr *bytes = size_for_launcher(space, type);
    if (bytes) {
        bytes = room_to_align(variable, bytes);
        Scratch *scratch = NEW(Scratch);
        *scratch = (Scratch){symbol_parameter(string_format("%s_scratch", variable->name), address), bytes,
                             team->width};
        list_add(&space->scratch, scratch);
        return aligned_start(variable,
                             expr_method_call(owner, "share_of", address,
                                              EXPRS(expr_name(scratch->parameter), expr_copy(bytes))));
    }
    unit_include(space->unit, "acc2cuda/work_array.cuh");
    Symbol *buffer = symbol_variable(string_format("%s_buffer", variable->name), type_auto());
    list_add(out,
             stmt_define(buffer, expr_foreign_call("acc2cuda::WorkArray", NULL,
                                                   EXPRS(owner, room_to_align(variable, expr_sizeof(type)),
                                                         expr_string(variable->name)))));
    return aligned_start(variable, expr_foreign_member(expr_name(buffer), "address", address));
}

static void store_initializer(Expr *object, const Initializer *initializer, StmtList *out)
{
    if (initializer->value && object->type->kind == TYPE_ARRAY) {
        int64_t text = type_size(initializer->value->type);
        int64_t room = type_size(object->type);
        list_add(out, stmt_foreign_call("__builtin_memcpy", EXPRS(expr_decayed(object), initializer->value,
                                                                  expr_int(text < room ? text : room))));
    } else if (initializer->value) {
        list_add(out, stmt_expression(expr_assign(object, initializer->value)));
    }
    list_each (entry, initializer->entries) {
        if (entry.member || entry.first == entry.last) {
            Expr *whole = expr_copy(object);
            store_initializer(entry.member ? expr_member(whole, entry.member)
                                           : expr_index(whole, expr_int(entry.first)),
                              entry.value, out);
            continue;
        }
        Symbol *index = symbol_variable("k", type_basic(TYPE_LONG));
        StmtList body = {0};
        store_initializer(expr_index(expr_copy(object), expr_name(index)), entry.value, &body);
        list_add(out, stmt_for(stmt_define(index, expr_int(entry.first)),
                               expr_binary(OP_LESS_EQUAL, expr_name(index), expr_int(entry.last)),
                               expr_unary(OP_POST_INCREMENT, expr_name(index)), stmt_block(body)));
    }
}

Stmt *share_variable(const Team *team, Stmt *declaration, Stmt *scope, StmtList *out)
{
    Symbol *variable = declaration->symbol;
    variable->type = type_unqualified(variable->type);
    unit_include(team->space->unit, "acc2cuda/team.cuh");
    Symbol *pointer = symbol_variable(variable->name, type_reference_to(variable->type));
    Expr *address = allocate(team, variable, out);
    list_add(out, stmt_define(pointer, expr_cast(address, pointer->type)));
    replace_by_reference(scope, variable, pointer);
    if (!variable->initializer)
        return NULL;
    StmtList stores = {0};
    if (!variable->initializer->value || variable->type->kind == TYPE_ARRAY)
        list_add(&stores, stmt_foreign_call("__builtin_memset", EXPRS(expr_name(pointer), expr_int(0),
                                                                      expr_sizeof(variable->type))));
    store_initializer(expr_name(variable), variable->initializer, &stores);
    Stmt *initialisation = stmt_block(stores);
    replace_by_reference(initialisation, variable, pointer);
    return initialisation;
}

typedef struct {
    Team thread;
    Stmt *scope;
    int64_t frame_room;
    bool has_jump_targets;
    /* The outermost block or `switch` around the walk that no jump enters, and what is to come before it. */
    Stmt *sealed;
    StmtList before_sealed;
} Placement;

static bool is_jump_target(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
}

/* A thread must not hold a work array while it waits for a thread that may be waiting for room. */
static bool is_barrier(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_FOREIGN && expr->left && expr->left->type->kind == TYPE_FOREIGN &&
           string_equal(expr->text, "sync");
}

static bool place_if_large(Stmt **slot, void *context)
{
    Placement *placement = context;
    Stmt *stmt = *slot;
    if (placement->has_jump_targets && !placement->sealed &&
        (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SWITCH) && !stmt_any_expr(stmt, is_barrier, NULL))
        placement->sealed = stmt;
    if (!is_large_declaration(stmt, &placement->frame_room))
        return true;
    /* A jump may pass an array of constant size, but not the code that finds it its storage. */
    bool moves_up = placement->sealed && !type_has_variable_size(stmt->symbol->type);
    StmtList code = {0};
    *slot = stmt_sequence(NO_STMTS);
    Stmt *initialisation = share_variable(&placement->thread, stmt, placement->scope,
                                          moves_up ? &placement->before_sealed : &code);
    (*slot)->statements = STMTS(stmt_sequence(code), initialisation);
    return false;
}

static void leave_sealed(Stmt **slot, void *context)
{
    Placement *placement = context;
    Stmt *sealed = placement->sealed;
    if (*slot != sealed)
        return;
    if (placement->before_sealed.count && sealed->kind == STMT_SWITCH) {
        Stmt *moved = NEW(Stmt);
        *moved = *sealed;
        *sealed = *stmt_block(STMTS(moved));
    }
    if (placement->before_sealed.count)
        list_insert(&sealed->statements, 0, stmt_sequence(placement->before_sealed));
    placement->sealed = NULL;
    placement->before_sealed = NO_STMTS;
}

static void place_storage(TeamSpace *space, Stmt *stmt, int64_t frame_room)
{
    Placement placement = {.thread = {space, NULL, WIDTH_THREAD, NULL},
                           .scope = stmt,
                           .frame_room = frame_room,
                           .has_jump_targets = stmt_any(stmt, is_large_declaration, &(int64_t){frame_room}) &&
                                               stmt_any(stmt, is_jump_target, NULL)};
    walk_stmt(&stmt, &(Visitor){.stmt = place_if_large, .after_stmt = leave_sealed, .context = &placement});
}

void place_large_storage(TeamSpace *space, Stmt *stmt)
{
    place_storage(space, stmt, LARGEST_FRAME);
}

void place_storage_of_recursion(Unit *unit, Symbol *routine)
{
    place_storage(&(TeamSpace){.unit = unit}, routine->body, 0);
}
