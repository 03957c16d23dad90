/* A tile stores only what its cells are sure to store. It loads only what they are sure to touch, or
 * neighbours of those elements in the same allocation. */
#include "transforms/schedules/wavefront/tables.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/walk.h"
#include "runtime/include/acc2cuda/constants.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/trace/summary.h"

enum { MOST_TABLES = 12 };

typedef struct {
    const Kernel *kernel;
    const Wavefront *wavefront;
    Map own; /* the expressions of the nest itself, as opposed to its callees' */
} Finder;

static bool note_own(Expr *expr, void *own)
{
    map_put(own, expr, expr);
    return false;
}

static bool can_be_replaced(const Finder *finder, const Reference *reference)
{
    const Access *access = &reference->access;
    return reference->is_listed && map_get(&finder->own, access->expr) && access->expr->kind != EXPR_MEMBER &&
           !access->is_part && !access->is_through_table && !reference->address.base->is_local &&
           (type_is_integer(access->type) || access->type->kind == TYPE_FLOAT ||
            access->type->kind == TYPE_DOUBLE) &&
           expr_is_pure(access->expr);
}

static bool references_have_one_type(const Reference *a, const Reference *b)
{
    return a->access.type->kind == b->access.type->kind && a->access.type->tag == b->access.type->tag;
}

static bool is_sure(const Finder *finder, const Reference *reference)
{
    const Access *access = &reference->access;
    return !access->is_conditional && !reference->is_optional &&
           (access->loop == finder->wavefront->inner || access->loop == finder->wavefront->outer);
}

static bool is_zero(const Expr *expr)
{
    int64_t value = 0;
    return constant_integer(expr, &value) && !value;
}

/* Around that reference, with no uses yet. NULL if the launcher cannot tell where it lies. */
static Table *new_table(const Finder *finder, const Reference *reference)
{
    const Access *access = &reference->access;
    if (!can_be_replaced(finder, reference))
        return NULL;
    Expr *first = access_first_address(access);
    Expr *down = access_stride(access, finder->wavefront->outer);
    Expr *across = access_stride(access, finder->wavefront->inner);
    if (!first || !down || !across || (is_zero(down) && is_zero(across)) ||
        !kernel_host_can_evaluate(finder->kernel, first) || !kernel_host_can_evaluate(finder->kernel, down) ||
        !kernel_host_can_evaluate(finder->kernel, across))
        return NULL;
    int64_t down_value = 0, across_value = 0;
    Table *table = NEW(Table);
    *table = (Table){.name = access->variable ? access->variable->name : "array",
                     .type = type_unqualified(access->type),
                     .first = first,
                     .down_step = is_zero(down) ? NULL : down,
                     .across_step = is_zero(across) ? NULL : across};
    table->is_transposed =
        constant_integer(down, &down_value) && down_value &&
        (!constant_integer(across, &across_value) || llabs(down_value) < llabs(across_value));
    return table;
}

/* The bytes by which an offset moves from one iteration to the next. */
static Poly step_along(Poly offset, const NestLoop *loop)
{
    const Loop *counted = (const Loop *)loop;
    Poly rest;
    return poly_multiply(poly_coefficient(offset, counted->index, &rest), counted->step);
}

/* Finds the neighbour of the cell whose own element, that of `store`, the reference touches. */
static bool find_neighbour(const Wavefront *wavefront, const Reference *store, const Reference *reference,
                           TableUse *use)
{
    Poly own = address_offset(&store->address, 0);
    Poly gap = poly_subtract(address_offset(&reference->address, 0), own);
    Poly down = step_along(own, wavefront->outer), across = step_along(own, wavefront->inner);
    for (use->down = -1; use->down <= 1; use->down++)
        for (use->across = -1; use->across <= 1; use->across++) {
            Poly moved = poly_add(poly_scaled(down, use->down), poly_scaled(across, use->across));
            if ((wavefront->is_slanted || use->down * use->across >= 0) && !gap.has_overflowed &&
                poly_equal(gap, moved))
                return true;
        }
    return false;
}

/* A tile has one place for each cell and neighbour, so no two may be the same element. NULL if that cannot be
 * tested. */
static Expr *test_of_distinct_cells(const Table *table, const Wavefront *wavefront)
{
    int64_t close = 0;
    if (!constant_integer(table->is_transposed ? table->down_step : table->across_step, &close) ||
        llabs(close) > LONGEST_SHORT_STEP)
        return NULL;
    bool before = false, after = false;
    list_each (use, table->uses) {
        before |= (table->is_transposed ? use.down : use.across) < 0;
        after |= (table->is_transposed ? use.down : use.across) > 0;
    }
    Expr *count = loop_trip_count(&(table->is_transposed ? wavefront->outer : wavefront->inner)->shape);
    Expr *line = expr_folded(OP_MULTIPLY, expr_folded(OP_ADD, count, expr_int(before + after)),
                             expr_int(llabs(close)));
    const Expr *far = table->is_transposed ? table->across_step : table->down_step;
    Expr *backwards =
        expr_folded(OP_LESS_EQUAL, expr_folded(OP_ADD, expr_copy(far), expr_copy(line)), expr_int(0));
    return expr_folded(OP_OR, expr_folded(OP_GREATER_EQUAL, expr_copy(far), line), backwards);
}

/* Whether every path through code without jumps assigns one of those lvalues. */
static bool always_assigns(const Stmt *stmt, const Map *lvalues)
{
    if (!stmt)
        return false;
    if (stmt->kind == STMT_IF)
        return always_assigns(stmt->body, lvalues) && always_assigns(stmt->otherwise, lvalues);
    if (stmt->kind == STMT_EXPRESSION)
        return stmt->value->kind == EXPR_ASSIGN && map_get(lvalues, stmt->value->left);
    list_each (inner, stmt->statements)
        if (always_assigns(inner, lvalues))
            return true;
    return false;
}

static bool is_goto(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_GOTO;
}

/* One of the stores, if every cell makes some; else NULL. */
static const Reference *sure_store(const Finder *finder, ReferenceList references)
{
    const Reference *store = NULL;
    Map lvalues = {0};
    list_each (reference, references) {
        if (!reference->access.is_write)
            continue;
        if (is_sure(finder, reference))
            return reference;
        store = reference;
        map_put(&lvalues, reference->access.expr, reference);
    }
    Stmt *cell = finder->wavefront->inner->stmt->body;
    if (!store || !always_assigns(cell, &lvalues))
        return NULL;
    return effects_of_stmt(cell).continues || stmt_any(cell, is_goto, NULL) ? NULL : store;
}

static Table *written_table(const Finder *finder, ReferenceList references)
{
    const Reference *store = sure_store(finder, references);
    Table *table = store ? new_table(finder, store) : NULL;
    if (!table || !table->down_step || !table->across_step)
        return NULL;
    unsigned touched = ACC2CUDA_NEIGHBOUR_BIT(0, 0);
    list_each (reference, references) {
        TableUse use = {.lvalue = reference->access.expr};
        if (!can_be_replaced(finder, reference) || !references_have_one_type(store, reference) ||
            !find_neighbour(finder->wavefront, store, reference, &use) ||
            (reference->access.is_write && (use.down || use.across)))
            return NULL;
        unsigned bit = ACC2CUDA_NEIGHBOUR_BIT(use.down, use.across);
        table->reads |= reference->access.is_read ? bit : 0;
        touched |= is_sure(finder, reference) ? bit : 0;
        list_add(&table->uses, use);
    }
    table->is_written = true;
    table->is_read_in_doubt = table->reads & ~touched;
    table->condition = test_of_distinct_cells(table, finder->wavefront);
    int64_t holds = 1;
    bool never_holds = !table->condition || (constant_integer(table->condition, &holds) && !holds);
    return never_holds ? NULL : table;
}

static void add_read_tables(const Finder *finder, ReferenceList references, TableList *tables)
{
    Map taken = {0};
    list_each (first, references) {
        Table *table = tables->count < MOST_TABLES && !map_get(&taken, first) && is_sure(finder, first)
                           ? new_table(finder, first)
                           : NULL;
        if (!table)
            continue;
        table->reads = ACC2CUDA_NEIGHBOUR_BIT(0, 0);
        list_each (reference, references)
            if (addresses_equal(&first->address, &reference->address) &&
                references_have_one_type(first, reference) && can_be_replaced(finder, reference)) {
                list_add(&table->uses, (TableUse){.lvalue = reference->access.expr});
                map_put(&taken, reference, reference);
            }
        list_add(tables, table);
    }
}

static bool holds_write(ReferenceList references)
{
    list_each (reference, references)
        if (reference->access.is_write)
            return true;
    return false;
}

TableList wavefront_tables(const Kernel *kernel, const Wavefront *wavefront)
{
    TableList tables = {0};
    if (wavefront->nest->opaque)
        return tables;
    Finder finder = {.kernel = kernel, .wavefront = wavefront};
    stmt_any_expr(wavefront->outer->stmt, note_own, &finder.own);
    ReferenceGroups groups = ((const Loop *)wavefront->outer)->groups;
    list_each (group, groups) {
        Table *table = tables.count < MOST_TABLES ? written_table(&finder, group) : NULL;
        if (table)
            list_add(&tables, table);
    }
    list_each (group, groups)
        if (!holds_write(group))
            add_read_tables(&finder, group, &tables);
    return tables;
}

static int pitch_of(TileShape tile)
{
    return tile.side + (tile.is_slanted ? 4 : 2);
}

int table_cells(const Table *table, TileShape tile)
{
    if (table->down_step && table->across_step)
        return (tile.side + 2) * pitch_of(tile);
    return table->across_step && tile.is_slanted ? 2 * tile.side : tile.side;
}

int table_use_distance(TableUse use, TileShape tile)
{
    return use.down * (pitch_of(tile) + tile.is_slanted) + use.across;
}
