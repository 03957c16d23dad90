/* Nothing stores to what a table serves while the kernel runs, so any of its reads may go to the copy and the
 * rest to the array. A copy may hold more than is read, so the launcher tests that all of it exists. */
#include "transforms/schedules/band/shared_tables.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/band/estimate.h"

enum {
    ROOM = 32 << 10, /* in bytes: more would leave a multiprocessor too few blocks */
    TILES_ROOM = 16 << 10,
    SHORTEST_TILE = 16,
    LONGEST_TILE = 512,
    LONGEST_UNTILED = 64,
    MOST_TABLES = 12,
    FEWEST_READS = 16, /* by a thread, to pay for the copy and its barrier */
};

/* ---- The accesses that a copy can serve */

static bool is_the_same_for_all(const Band *band, const Access *access)
{
    list_each (axis, band->axes)
        if (!access_has_stride(access, axis->loop, 0))
            return false;
    return true;
}

static bool is_read_often(const Band *band, const Access *access)
{
    int64_t reads = 1;
    for (const NestLoop *loop = access->loop; loop_is_inner(band, loop) && reads < FEWEST_READS;
         loop = loop->parent) {
        int64_t count = 0;
        bool is_short = constant_integer(loop_trip_count(&loop->shape), &count) && count < FEWEST_READS;
        reads *= access_has_stride(access, loop, 0) ? 1 : is_short ? count : FEWEST_READS;
    }
    return !access->is_write && !access->is_atomic && reads >= FEWEST_READS;
}

/* A copy is aligned only as the array's own elements are. */
static bool keeps_alignment(const Type *cast, const Symbol *array)
{
    return cast->kind == TYPE_POINTER &&
           (!type_is_complete(cast->base) || type_alignment(cast->base) <= type_alignment(array->type->base));
}

/* It leads from the array to the element by subscripts, members and additions alone. */
static bool starts_from(Expr *expr, const Symbol *array)
{
    if (expr->kind == EXPR_NAME)
        return expr->symbol == array;
    bool is_step = expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
                   (expr->kind == EXPR_CAST && keeps_alignment(expr->type, array)) ||
                   (expr->kind == EXPR_UNARY && (expr->op == OP_DEREFERENCE || expr->op == OP_ADDRESS)) ||
                   (expr->kind == EXPR_BINARY && expr->op == OP_ADD && expr->type->kind == TYPE_POINTER);
    return is_step && !(expr->right && expr_mentions(expr->right, array)) && starts_from(expr->left, array);
}

/* NULL unless it names nothing but parameters and the indices of the loops around it. */
static Expr *plain_lvalue(const Band *band, const Access *access)
{
    Expr *lvalue = band_spelled_out(band, access->expr);
    SymbolList variables = expr_free_variables(lvalue);
    list_each (variable, variables) {
        bool is_known = list_has(band->kernel->parameters, variable);
        for (const NestLoop *loop = access->loop; loop; loop = loop->parent)
            is_known |= loop->shape.index == variable;
        if (!is_known)
            return NULL;
    }
    bool is_plain =
        starts_from(lvalue, access->variable) && expr_is_pure(lvalue) && !lvalue_is_found_in_memory(lvalue);
    return is_plain && access_is_in(access, band->innermost->stmt) ? lvalue : NULL;
}

static bool can_be_copied(const Symbol *array)
{
    Type *type = array->type->kind == TYPE_POINTER ? array->type->base : NULL;
    return type && type_is_complete(type) && !type_is_variably_modified(type) && !type_holds_pointer(type) &&
           type_size(type) > 0 && type_size(type) <= ROOM && type_alignment(type) <= 16 &&
           !(type_qualifiers(type) & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
}

/* With the accesses in `within`; NULL if there are none, or if they may be stored to. */
static SharedTable *table_in(const Band *band, Symbol *array, const NestLoop *within)
{
    SharedTable *table = NEW(SharedTable);
    table->array = array;
    AccessList accesses = can_be_copied(array) ? loop_accesses(within) : (AccessList){0};
    list_each (access, accesses) {
        bool is_shared = access_pointer_parameter(band, access) == array &&
                         is_the_same_for_all(band, access) && is_read_often(band, access);
        Expr *lvalue = is_shared ? plain_lvalue(band, access) : NULL;
        if (lvalue) {
            list_add(&table->accesses, access);
            list_add(&table->lvalues, lvalue);
        }
    }
    return table->accesses.count && accesses_apart(band, table->accesses, band->nest->accesses) ? table
                                                                                                : NULL;
}

static void add_table(const Band *band, SharedTables *found, SharedTable *table, Expr *is_present)
{
    list_add(&found->tables, table);
    found->are_present = condition_and(found->are_present, is_present);
    found->are_unchanged =
        condition_and(found->are_unchanged, accesses_apart(band, table->accesses, band->nest->accesses));
}

/* ---- Whole tables */

static bool has_bounds(const Band *band, SharedTable *table)
{
    /* They cover all its accesses, and there are more threads than a table has elements. */
    list_each (access, band->nest->accesses)
        if (access->variable == table->array && !is_the_same_for_all(band, access))
            return false;
    Bounds *bounds = &table->bounds;
    return !bounds_of(band->nest, table->array, bounds) &&
           launcher_may_evaluate(band->kernel, bounds->first) &&
           launcher_may_evaluate(band->kernel, bounds->count);
}

/* `*are_small` tells whether they are known to fit. */
static SharedTables whole_tables(const Band *band, bool *are_small)
{
    SharedTables found = {0};
    Expr *bytes = expr_long(0);
    int64_t known_bytes = 0;
    *are_small = true;
    list_each (array, band->kernel->parameters) {
        SharedTable *table = found.tables.count < MOST_TABLES ? table_in(band, array, band->innermost) : NULL;
        if (!table)
            continue;
        /* A count is zero when the loops are empty, so it is seldom a mere constant. */
        const Expr *count = has_bounds(band, table) ? table->bounds.count : NULL;
        int64_t size = type_size(array->type->base), most = 0;
        bool is_known =
            count && constant_integer(count->kind == EXPR_CONDITIONAL ? count->left : count, &most);
        bool is_large = is_known && most > (ROOM - known_bytes) / size;
        *are_small &= is_known && !is_large;
        if (!count || is_large)
            continue;
        known_bytes += is_known ? most * size : 0;
        bytes = expr_folded(OP_ADD, bytes, expr_folded(OP_MULTIPLY, expr_copy(count), expr_long(size)));
        add_table(band, &found, table, bounds_on_device(band->nest, array));
    }
    found.fit = expr_folded(OP_LESS_EQUAL, bytes, expr_long(ROOM));
    return found;
}

/* ---- SharedTables in tiles */

static bool is_small(int64_t value)
{
    return value >= 0 && value <= TILES_ROOM;
}

static bool is_small_constant(const Expr *expr, int64_t *value)
{
    return expr && constant_integer(expr, value) && is_small(*value);
}

/* The bytes of the slice that it keeps to in each iteration of the loop; 0 if there is none. */
static int64_t slice_of(const Access *access, const NestLoop *loop)
{
    int64_t slice = 0, farthest = 0;
    list_each (dimension, access->dimensions) {
        int64_t stride = 0;
        if (!dimension.subscript.is_known || dimension.subscript.invariant ||
            !is_small(dimension.subscript.constant) || !is_small_constant(dimension.stride, &stride))
            return 0;
        farthest += dimension.subscript.constant * stride;
        list_each (term, dimension.subscript.terms) {
            const LoopShape *shape = &term.loop->shape;
            int64_t first = 0, count = 0;
            if (!is_small(term.coefficient))
                return 0;
            if (term.loop == loop)
                slice += term.coefficient * stride;
            else if (shape->constant_step == 1 && is_small_constant(shape->first, &first) &&
                     is_small_constant(loop_trip_count(shape), &count) && count > 0)
                farthest += term.coefficient * stride * (first + count - 1);
            else
                return 0;
        }
    }
    return farthest < slice && is_small(slice) ? slice * type_size(access->type) : 0;
}

static bool keeps_to_slices(SharedTable *table, const NestLoop *loop)
{
    int64_t bytes = slice_of(table->accesses.items[0], loop);
    list_each (access, table->accesses)
        if (slice_of(access, loop) != bytes)
            return false;
    table->slice_bytes = is_small(bytes) ? (int)bytes : 0;
    return table->slice_bytes > 0 && bytes % type_alignment(table->array->type->base) == 0;
}

/* A tile is loaded between barriers, which every thread must reach equally often. */
static bool can_be_tiled(const Band *band, const NestLoop *loop)
{
    const LoopShape *shape = &loop->shape;
    SymbolList outer = stmt_free_variables(loop->stmt);
    int64_t count = 0;
    return band->axes.count == 1 && shape->constant_step == 1 && type_is_integer(shape->index->type) &&
           type_size(shape->index->type) >= 4 && !list_has(outer, shape->index) &&
           stmt_always_reaches(band->innermost->stmt->body, loop->stmt) &&
           !(constant_integer(loop_trip_count(shape), &count) && count <= LONGEST_UNTILED);
}

static SharedTables tables_in_tiles(const Band *band, NestLoop *loop)
{
    SharedTables found = {.tiled = loop};
    int bytes = 0;
    list_each (array, band->kernel->parameters) {
        SharedTable *table = found.tables.count < MOST_TABLES ? table_in(band, array, loop) : NULL;
        if (!table || !keeps_to_slices(table, loop) ||
            bytes + table->slice_bytes > TILES_ROOM / SHORTEST_TILE)
            continue;
        bytes += table->slice_bytes;
        ExprList slices =
            EXPRS(expr_name(band->kernel->region), expr_name(array), shape_first_index(&loop->shape),
                  loop_trip_count(&loop->shape), expr_int(table->slice_bytes));
        add_table(band, &found, table,
                  expr_intrinsic_call(INTRINSIC_ALLOCATION_HOLDS, type_basic(TYPE_BOOL), slices));
    }
    found.tile_length = LONGEST_TILE;
    while (found.tile_length * bytes > TILES_ROOM)
        found.tile_length /= 2;
    return found;
}

/* ---- Either */

SharedTables shared_tables_find(const Band *band)
{
    bool are_small = false;
    SharedTables whole = whole_tables(band, &are_small);
    list_each (loop, band->innermost->children) {
        SharedTables tiles =
            !are_small && can_be_tiled(band, loop) ? tables_in_tiles(band, loop) : (SharedTables){0};
        if (tiles.tables.count > 0)
            return tiles;
    }
    return whole;
}

bool shared_tables_serve(const SharedTables *tables, const Access *access)
{
    list_each (table, tables->tables)
        if (list_has(table->accesses, access))
            return true;
    return false;
}
