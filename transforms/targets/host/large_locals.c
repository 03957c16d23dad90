/* Moves very large local arrays from the host's stack to its heap. Programs declare their device work arrays
 * as locals, which the host never touches, and a region's host version makes private copies of any size; both
 * would otherwise need `ulimit -s`. */
#include "transforms/targets/host/large_locals.h"

#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/passes.h"
#include "transforms/targets/runtime/alignment.h"

/* Half of the usual stack. A thread may have only 2 MB. */
enum { LARGEST_ON_STACK = 4 << 20, LARGEST_ON_THREAD_STACK = 256 << 10 };

typedef struct {
    Unit *unit;
    Stmt *scope;
    bool is_for_threads;
    StmtList at_entry;
} Mover;

static bool is_named_by_pragma(Stmt *stmt, void *array)
{
    list_each (mention, stmt->mentions)
        if (mention->symbol == array)
            return true;
    return false;
}

static bool maps(Expr *expr, void *array)
{
    return expr->kind == EXPR_CALL && expr->left->kind == EXPR_FOREIGN &&
           string_equal(expr->left->text, "acc2cuda_map") && expr_mentions(expr, array);
}

/* Of the variable-length ones, only those that are device data or private copies. */
static bool may_be_too_large(const Mover *mover, Symbol *variable)
{
    if (variable->kind != SYMBOL_VARIABLE || variable->storage != STORAGE_AUTOMATIC ||
        variable->type->kind != TYPE_ARRAY || variable->initializer)
        return false;
    if (!type_has_variable_size(variable->type))
        return type_size(variable->type) >
               (mover->is_for_threads ? LARGEST_ON_THREAD_STACK : LARGEST_ON_STACK);
    return variable->is_generated || mover->is_for_threads ||
           list_has(mover->unit->clause_arrays, variable) || stmt_any_expr(mover->scope, maps, variable);
}

Expr *scoped_memory(const char *name, Expr *bytes, StmtList *out)
{
    Symbol *memory =
        symbol_variable(string_format("%s_memory", name), type_pointer_to(type_basic(TYPE_VOID)));
    list_add(&memory->attributes,
             (Attribute){"cleanup", EXPRS(expr_foreign("acc2cuda_release_memory", NULL))});
    list_add(out, stmt_define(memory, expr_foreign_call("acc2cuda_allocate", memory->type,
                                                        EXPRS(bytes, expr_string(name)))));
    return expr_name(memory);
}

static Expr *buffer_for(Unit *unit, const Symbol *array, StmtList *out)
{
    Expr *bytes = room_to_align(array, expr_sizeof(array->type));
    if (unit->options.omits_gpu)
        return scoped_memory(array->name, bytes, out);
    Symbol *buffer = symbol_variable(string_format("%s_buffer", array->name), type_auto());
    ExprList arguments = EXPRS(bytes, expr_string(array->name));
    list_add(out, stmt_define(buffer, expr_foreign_call("acc2cuda::HostBuffer", NULL, arguments)));
    unit_include(unit, "acc2cuda/host_buffer.cuh");
    return expr_foreign_member(expr_name(buffer), "address", type_pointer_to(type_basic(TYPE_VOID)));
}

static bool move_if_large(Stmt **slot, void *context)
{
    Mover *mover = context;
    Symbol *array = (*slot)->kind == STMT_DECLARATION ? (*slot)->symbol : NULL;
    /* OpenMP makes a copy for each thread of what its constructs declare or name. */
    if ((*slot)->kind == STMT_PRAGMA)
        return false;
    if (!array || !may_be_too_large(mover, array) || stmt_any(mover->scope, is_named_by_pragma, array))
        return true;
    Symbol *pointer = symbol_variable(array->name, type_reference_to(array->type));
    pointer->is_generated = array->is_generated;
    Stmt *definitions = stmt_sequence(NO_STMTS);
    Expr *address = aligned_start(array, buffer_for(mover->unit, array, &definitions->statements));
    list_add(&definitions->statements, stmt_define(pointer, expr_cast(address, pointer->type)));
    if (type_has_variable_size(array->type)) {
        *slot = definitions;
    } else {
        /* At the top, where no jump can pass it. */
        if (!mover->is_for_threads)
            unit_report(mover->unit, array->location,
                        "'%s' is too large for the stack, and is kept on the heap", array->name);
        list_add(&mover->at_entry, definitions);
        *slot = stmt_sequence(NO_STMTS);
    }
    replace_by_reference(mover->scope, array, pointer);
    return false;
}

static void move_within(Unit *unit, Stmt **block, bool is_for_threads)
{
    Mover mover = {unit, *block, is_for_threads, {0}};
    walk_stmt(&mover.scope, &(Visitor){.stmt = move_if_large, .context = &mover});
    prepend_statements(block, mover.at_entry);
}

void keep_off_thread_stacks(Unit *unit, Stmt **block)
{
    move_within(unit, block, true);
}

void move_large_locals(Unit *unit)
{
    list_each (stmt, unit->root->statements) {
        if (!stmt_is_function_definition(stmt) || stmt->symbol->space != SPACE_HOST || !stmt->location.file ||
            stmt->location.file->is_system)
            continue;
        move_within(unit, &stmt->symbol->body, false);
    }
}
