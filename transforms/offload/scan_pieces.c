/* A scan's kernel reads each scalar that it changes once and writes it once, whichever variant runs. A
 * pointer that moves becomes an offset from a pointer that does not, whose array the launcher can test:
 *
 *     for (...) { k++; *p++ = x; }     ->     long p_offset = 0;
 *                                             launch { int own = k; ... for (...) ...; k = own; ... }
 *                                             p += p_offset;
 */
#include "transforms/offload/scan_pieces.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/trace/assumptions.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/offload/data/variables.h"
#include "transforms/offload/loops/privates.h"
#include "transforms/offload/outline.h"
#include "transforms/offload/scans/peeling.h"
#include "transforms/offload/scans/scan.h"

typedef struct {
    Symbol *pointer, *offset;
} Cursor;
typedef LIST(Cursor) CursorList;

/* ---- Pointers */

static bool steps(const Expr *expr, const Symbol *pointer)
{
    return expr_modified(expr) && expr_variable(expr_modified(expr)) == pointer && expr->op != OP_NONE &&
           !(expr->right && expr_mentions(expr->right, pointer));
}

static bool changes_otherwise(Expr *expr, void *pointer)
{
    return expr_modified(expr) && expr_variable(expr_modified(expr)) == pointer && !steps(expr, pointer);
}

static Expr *step_of_offset(const Cursor *cursor, const Expr *step)
{
    Expr *offset = expr_name(cursor->offset);
    Expr *same =
        step->kind == EXPR_UNARY ? expr_unary(step->op, offset) : expr_update(step->op, offset, step->right);
    same->location = step->location;
    return same;
}

static bool use_offset_in_stmt(Stmt **slot, void *context)
{
    const Cursor *cursor = context;
    if ((*slot)->kind == STMT_EXPRESSION && steps((*slot)->value, cursor->pointer))
        (*slot)->value = step_of_offset(cursor, (*slot)->value);
    return true;
}

static bool use_offset(Expr **slot, void *context)
{
    const Cursor *cursor = context;
    bool is_step = steps(*slot, cursor->pointer);
    if (!is_step && ((*slot)->kind != EXPR_NAME || (*slot)->symbol != cursor->pointer))
        return true;
    *slot = expr_binary(OP_ADD, expr_name(cursor->pointer),
                        is_step ? step_of_offset(cursor, *slot) : expr_name(cursor->offset));
    return false;
}

static CursorList replace_moving_pointers(const ComputeRegion *region, Stmt *loop)
{
    CursorList cursors = {0};
    SymbolList carried = scan_carried_variables(loop);
    list_each (pointer, carried) {
        if (pointer->type->kind != TYPE_POINTER || pointer->offload ||
            region_maps_pointer_itself(region, pointer) ||
            list_has(effects_of_stmt(loop).escaping, pointer) ||
            stmt_any_expr(loop, changes_otherwise, pointer))
            continue;
        Cursor cursor = {pointer,
                         symbol_variable(string_format("%s_offset", pointer->name), type_basic(TYPE_LONG))};
        walk_stmt(&loop, &(Visitor){.stmt = use_offset_in_stmt, .expr = use_offset, .context = &cursor});
        list_add(&cursors, cursor);
    }
    return cursors;
}

/* ---- Inner loops that could have kernels of their own */

/* A launch takes about as long as one thread does for LAUNCH_ITERATIONS. */
enum { SHORT_LOOP = 32, FEWEST_NESTS = 512, LAUNCH_ITERATIONS = 64 };

typedef struct {
    const ComputeRegion *region;
    SymbolSet changed; /* by the outer loop */
    bool has_known_length, has_unknown_length;
} InnerLoops;

static bool note_inner_loop(Stmt *stmt, void *context)
{
    InnerLoops *inner = context;
    LoopShape shape;
    int64_t trips = 0;
    if (!stmt->plan || loop_recognise(stmt, &shape) ||
        (constant_integer(loop_trip_count(&shape), &trips) && trips < SHORT_LOOP &&
         !stmt_holds_loop(stmt->body)))
        return false;
    bool may_be_parallel = stmt->plan->mode != LOOP_SERIAL;
    if (loop_is_counted_beforehand(stmt, &inner->changed, false))
        inner->has_known_length =
            inner->has_known_length || may_be_parallel || !why_no_scan(inner->region, stmt);
    else
        inner->has_unknown_length |= may_be_parallel;
    return false;
}

static Expr *trips_of(const Stmt *loop)
{
    LoopShape shape;
    loop_recognise(loop, &shape);
    return loop_trip_count(&shape);
}

/* A double: the iterations of the loops in it, as far as they can be told beforehand. NULL for none. */
static Expr *inner_iterations(const Stmt *stmt, const SymbolSet *changed)
{
    Expr *sum = NULL;
    StmtList parts = stmt->statements.count ? stmt->statements : STMTS(stmt->body, stmt->otherwise);
    list_each (part, parts) {
        Expr *own = inner_iterations(part, changed);
        sum = sum && own ? expr_binary(OP_ADD, sum, own) : sum ? sum : own;
    }
    if (stmt->kind != STMT_FOR || !loop_is_counted_beforehand(stmt, changed, false))
        return sum;
    Expr *trips = expr_cast(trips_of(stmt), type_basic(TYPE_DOUBLE));
    return sum ? expr_binary(OP_MULTIPLY, trips, sum) : trips;
}

static Expr *trips_of_nest(StmtList loops)
{
    Expr *count = expr_integer(1, type_basic(TYPE_LONG));
    list_each (loop, loops)
        count = expr_folded(OP_MULTIPLY, count, trips_of(loop));
    return count;
}

Expr *scan_is_worthwhile(const ComputeRegion *region, Stmt *loop)
{
    StmtList loops = scan_loops(loop);
    Stmt *body = list_last(loops)->body;
    InnerLoops inner = {region, .changed = changes_of(loop).variables};
    stmt_any(body, note_inner_loop, &inner);
    Expr *count = trips_of_nest(loops);
    Expr *test = inner.has_unknown_length
                     ? expr_binary(OP_GREATER_EQUAL, expr_copy(count), expr_int(FEWEST_NESTS))
                     : NULL;
    if (!inner.has_known_length)
        return test;
    Expr *launches =
        expr_binary(OP_DIVIDE, inner_iterations(body, &inner.changed), expr_int(LAUNCH_ITERATIONS));
    return expr_folded(OP_AND, test, expr_binary(OP_LESS_EQUAL, launches, count));
}

Expr *scan_is_short(Stmt *loop, const SymbolSet *changed)
{
    StmtList loops = scan_loops(loop);
    list_each (scanned, loops)
        if (!loop_is_counted_beforehand(scanned, changed, false))
            return NULL;
    return stmt_holds_loop(list_last(loops)->body)
               ? NULL
               : expr_binary(OP_LESS, trips_of_nest(loops), expr_int(LAUNCH_ITERATIONS));
}

/* ---- The piece */

bool scalars_can_be_taken(const ComputeRegion *region, Stmt *loop)
{
    if (region->directive->kind == DIRECTIVE_SERIAL || scan_is_too_long(loop))
        return false;
    SymbolList carried = scan_carried_variables(loop);
    list_each (variable, carried) {
        const Clause *clause = region_clause_for(region, variable);
        if (clause && clause->kind == CLAUSE_NO_CREATE)
            return false;
    }
    return true;
}

static const char *why_not_as_it_is(const ComputeRegion *region, Stmt *copy)
{
    replace_moving_pointers(region, copy);
    Scan scan;
    const char *why_not = scan_find(copy, region->handle, NEW(Assumptions), &scan);
    if (why_not)
        return scan.running.count || scan_carried_variables(copy).count ? why_not : "";
    if (scan.condition && effects_of_expr(scan.condition).reads_memory)
        return "only the device could test that its accesses do not overlap";
    return NULL;
}

const char *why_no_scan(const ComputeRegion *region, Stmt *loop)
{
    if (!unit_allows(region->unit, OPTIMISATION_SCAN) || !scalars_can_be_taken(region, loop))
        return "";
    const char *why_not = why_not_as_it_is(region, clone_stmt(loop, NULL));
    Stmt *rest = why_not ? clone_stmt(loop, NULL) : NULL;
    return rest && peel_first_iteration(rest) && !why_not_as_it_is(region, rest) ? NULL : why_not;
}

Stmt *outline_with_own_scalars(ComputeRegion *region, Stmt *copy, Stmt *loop)
{
    SymbolList carried = scan_carried_variables(copy);
    StmtList code = {0}, stores = {0};
    list_each (variable, carried) {
        Symbol *own = private_variable_like(variable);
        replace_variable(copy, variable, own);
        list_add(&code, stmt_define(own, expr_name(variable)));
        list_add(&stores, stmt_expression(expr_assign(expr_name(variable), expr_name(own))));
    }
    list_add(&code, copy);
    list_each (store, stores)
        list_add(&code, store);
    Stmt *piece = stmt_block(code);
    piece->location = loop->location;

    return outline_scan_kernel(region, piece, loop);
}

Stmt *loop_with_own_scalars(Stmt *body)
{
    list_each (stmt, body->statements)
        if (stmt->plan)
            return stmt;
    return body;
}

void add_scalars_homes(Map *homes, const Stmt *body)
{
    list_each (stmt, body->statements)
        if (stmt->kind == STMT_DECLARATION)
            map_put(homes, stmt->symbol, stmt->symbol->initializer->value);
}

Stmt *outline_scan(ComputeRegion *region, Stmt *loop)
{
    Stmt *copy = clone_stmt(loop, NULL);
    Stmt *first = why_not_as_it_is(region, clone_stmt(loop, NULL)) ? peel_first_iteration(copy) : NULL;
    first = first ? outline_kernel(region, first, NULL) : NULL;
    CursorList cursors = replace_moving_pointers(region, copy);
    StmtList host = STMTS(first, outline_with_own_scalars(region, copy, loop));
    list_each (cursor, cursors) {
        list_insert(&host, 0, stmt_define(cursor.offset, expr_int(0)));
        list_add(&host,
                 stmt_expression(expr_update(OP_ADD, expr_name(cursor.pointer), expr_name(cursor.offset))));
    }
    return host.count > 1 ? stmt_block(host) : host.items[0];
}
