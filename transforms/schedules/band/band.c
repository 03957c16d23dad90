/* Finds a kernel's band, from the outside in. A parallel loop joins it when nothing follows the loop and all
 * that leads to it can be repeated by every thread:
 *
 *     for (i ...) {                          i = ...;  j = ...;
 *         double scale = s[i];               double scale = s[i];
 *         for (k ...)  // serial      ->     for (k ...)
 *             for (j ...)                        c[i][j] += scale * b[k][j];
 *                 c[i][j] += ...
 */
#include "transforms/schedules/band/band.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/bounds.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/schedules/band/aliasing.h"
#include "transforms/schedules/band/estimate.h"

/* ---- Small questions */

bool loop_is_parallel(const NestLoop *loop)
{
    return loop->stmt->plan && loop->stmt->plan->mode == LOOP_PARALLEL && !loop->not_counted;
}

bool loop_contains(const NestLoop *outer, const NestLoop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

Type *loop_count_type(const LoopShape *shape)
{
    const Type *index = shape->index->type;
    return type_basic(type_is_integer(index) && type_size(index) <= 4 ? TYPE_UNSIGNED_INT : TYPE_LONG);
}

Stmt *loop_iteration(const Stmt *loop)
{
    if (!effects_of_stmt(loop->body).continues)
        return loop->body;
    Stmt *once = stmt_new(STMT_DO, loop->location);
    once->body = loop->body;
    once->value = expr_int(0);
    return once;
}

bool stmt_is_repeatable(const Kernel *kernel, Stmt *stmt)
{
    Effects effects = effects_of_stmt(stmt);
    list_each (variable, effects.written)
        if (kernel_has_result(kernel, variable))
            return false;
    /* What happens to a variable through a pointer is not among the accesses. */
    return effects.escaping.count == 0 && !effects.writes_memory && !effects.has_atomics &&
           !effects.has_unknown_effects && !effects.jumps;
}

bool stmt_always_reaches(Stmt *stmt, const Stmt *loop)
{
    if (stmt == loop)
        return true;
    if (stmt->kind == STMT_FOR)
        return stmt_contains(stmt->body, loop) && stmt_always_reaches(stmt->body, loop);
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_SEQUENCE)
        return false;
    list_each (inner, stmt->statements) {
        if (stmt_contains(inner, loop))
            return stmt_always_reaches(inner, loop);
        Effects effects = effects_of_stmt(inner);
        if (effects.breaks || effects.continues || effects.jumps || effects.has_unknown_effects)
            return false;
    }
    return false;
}

bool loop_is_inner(const Band *band, const NestLoop *loop)
{
    return loop != band->innermost && loop_contains(band->innermost, loop);
}

bool lvalue_is_found_in_memory(const Expr *lvalue)
{
    return effects_of_expr(expr_unary(OP_ADDRESS, expr_copy(lvalue))).reads_memory;
}

/* ---- Which loops join */

typedef struct {
    const Kernel *kernel;
    const Stmt *target;
    bool is_straight, passes_serial_loop, reads_memory, finds_pointers;
} Path;

static bool is_long_loop(Stmt *stmt, void *unused)
{
    (void)unused;
    LoopShape shape;
    return stmt_is_loop(stmt) && (loop_recognise(stmt, &shape) || !shape_is_short(&shape));
}

static bool calls_long_loop(Expr *expr, void *unused)
{
    const Symbol *callee = expr_callee(expr);
    return callee && callee->body && stmt_any(callee->body, is_long_loop, unused);
}

/* Every thread of the inner loop would pay for it. */
static bool is_costly(Stmt *stmt)
{
    return stmt_any(stmt, is_long_loop, NULL) || stmt_any_expr(stmt, calls_long_loop, NULL);
}

static bool can_repeat(Path *path, Stmt *stmt)
{
    if (!stmt)
        return true;
    Effects effects = effects_of_stmt(stmt);
    path->reads_memory |= effects.reads_memory;
    path->finds_pointers |= effects.finds_pointers;
    return stmt_is_repeatable(path->kernel, stmt) && !is_costly(stmt);
}

static bool can_repeat_expr(Path *path, Expr *expr)
{
    return !expr || can_repeat(path, stmt_expression(expr));
}

static bool follow(Path *path, Stmt *stmt);

static bool follow_block(Path *path, StmtList statements)
{
    int last = statements.count - 1;
    while (last > 0 && statements.items[last]->kind == STMT_EMPTY)
        last--;
    for (int i = 0; i < last; i++) {
        Effects effects = effects_of_stmt(statements.items[i]);
        if (effects.continues || effects.breaks)
            path->is_straight = false;
        if (!can_repeat(path, statements.items[i]))
            return false;
    }
    return last >= 0 && follow(path, statements.items[last]);
}

/* Whether `stmt` ends in the target loop, after nothing but repeatable code. */
static bool follow(Path *path, Stmt *stmt)
{
    if (stmt == path->target)
        return true;
    if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE)
        return follow_block(path, stmt->statements);
    if ((stmt->kind != STMT_IF && stmt->kind != STMT_FOR) || stmt->otherwise)
        return false;
    path->is_straight = false;
    path->passes_serial_loop |= stmt->kind == STMT_FOR;
    return can_repeat(path, stmt->init) && can_repeat_expr(path, stmt->value) &&
           can_repeat_expr(path, stmt->step) && follow(path, stmt->body);
}

/* Each thread has its own copy of the variables around the loop, so the loop may neither change them nor
 * reach them through a pointer. Nor may it reduce into memory, which its threads would share. */
static bool keeps_to_its_own_variables(const Band *band, const NestLoop *loop, const Path *path)
{
    SymbolList outer = stmt_free_variables(loop->stmt);
    if (list_has(outer, loop->shape.index) || !kernel_has_results_of(band->kernel, loop->stmt))
        return false;
    Effects effects = effects_of_stmt(loop->stmt->body);
    list_each (variable, effects.written)
        if (!kernel_has_result(band->kernel, variable))
            return false;
    /* Otherwise nothing reads what an iteration leaves there. */
    bool passes_values_on = effects.has_atomics || path->passes_serial_loop;
    list_each (variable, effects.escaping)
        if (passes_values_on && !kernel_has_result(band->kernel, variable) &&
            stmt_may_write_through(loop->stmt->body, variable))
            return false;
    return true;
}

/* One thread may repeat a read on the way to the loop after another thread has run an iteration. */
static Expr *repeated_reads_hold(const Band *band, const NestLoop *loop, const Path *path)
{
    AccessList before = {0};
    AccessList within = {0};
    list_each (access, band->nest->accesses) {
        if (loop_contains(loop, access->loop))
            list_add(&within, access);
        else
            list_add(&before, access);
    }
    /* Neither list has what routines access, nor the loads of pointers. */
    Effects effects = effects_of_stmt(loop->stmt);
    if ((band->nest->opaque && (before.count > 0 || path->reads_memory) && effects.writes_memory) ||
        (path->finds_pointers && effects.writes_pointers))
        return NULL;
    return accesses_apart(band, before, within);
}

/* The analysis's tests may ask the region about its allocations. */
static bool launcher_can_test(const Kernel *kernel, Expr *test)
{
    Kernel launcher = *kernel;
    launcher.parameters = (SymbolList){0};
    list_add(&launcher.parameters, kernel->region);
    list_each (parameter, kernel->parameters)
        list_add(&launcher.parameters, parameter);
    return kernel_host_can_evaluate(&launcher, test);
}

Expr *test_of_independence(const Kernel *kernel, const Dependence *dependence)
{
    if (dependence->verdict != DEPENDENCE_NONE || dependence->assumes_distinct_rows)
        return NULL;
    if (!dependence->condition)
        return expr_int(1);
    return launcher_can_test(kernel, dependence->condition) ? expr_copy(dependence->condition) : NULL;
}

static Axis *axis_of(const Band *band, const NestLoop *loop)
{
    list_each (axis, band->axes)
        if (axis->loop == loop)
            return axis;
    return NULL;
}

/* The axes around it are independent already, even if only by the user's word. */
static const NestLoop *outermost_serial_loop(const Band *band, const NestLoop *loop)
{
    const NestLoop *outermost = loop;
    for (; loop; loop = loop->parent)
        outermost = axis_of(band, loop) ? outermost : loop;
    return outermost;
}

static Expr *can_move_outermost(const Band *band, const NestLoop *loop)
{
    if (!unit_allows(band->kernel->unit, OPTIMISATION_INTERCHANGE) || !loop_is_fixed(band->kernel, loop))
        return NULL;
    Dependence dependence = dependence_if_outermost(band->nest, loop);
    Expr *test = test_of_independence(band->kernel, &dependence);
    if (test)
        return test;
    dependence = dependence_if_outside(band->nest, loop, outermost_serial_loop(band, loop));
    return test_of_independence(band->kernel, &dependence);
}

static bool all_fixed(const Band *band)
{
    list_each (axis, band->axes)
        if (!axis->is_fixed)
            return false;
    return true;
}

static void add_axis(Band *band, NestLoop *loop)
{
    Axis *axis = NEW(Axis);
    axis->loop = loop;
    axis->shape = &loop->shape;
    axis->is_fixed = loop_is_fixed(band->kernel, loop);
    if (axis->is_fixed) {
        const char *name = string_format("%s_count", loop->shape.index->name);
        axis->count = symbol_parameter(name, loop_count_type(axis->shape));
        axis->launcher_count = symbol_variable(name, type_basic(TYPE_LONG));
    }
    list_insert(&band->axes, 0, axis);
    band->innermost = loop;
    band->is_box &= axis->is_fixed;
}

static bool try_to_join(Band *band, NestLoop *loop)
{
    /* Only fixed axes can share a dimension of the grid. */
    if (band->axes.count >= GRID_DIMENSIONS && !(all_fixed(band) && loop_is_fixed(band->kernel, loop)))
        return false;
    Path path = {.kernel = band->kernel, .target = loop->stmt, .is_straight = true};
    if (!follow(&path, band->innermost->stmt->body) || !keeps_to_its_own_variables(band, loop, &path))
        return false;
    Expr *reads_hold = repeated_reads_hold(band, loop, &path);
    Expr *can_move = path.passes_serial_loop ? can_move_outermost(band, loop) : expr_int(1);
    if (!reads_hold || !can_move)
        return false;
    band->condition = condition_and(band->condition, condition_and(reads_hold, can_move));
    band->is_box &= path.is_straight;
    add_axis(band, loop);
    return true;
}

static NestLoop *next_parallel_loop(const NestLoop *outer)
{
    NestLoop *loop = outer->children.count > 0 ? list_last(outer->children) : NULL;
    return !loop || loop_is_parallel(loop) ? loop : next_parallel_loop(loop);
}

/* An insertion sort, so that of two equal loops the inner one stays first. */
static void order_by_cost(Band *band)
{
    Axis **axes = band->axes.items;
    const NestLoop *root = band->nest->loops.items[0];
    for (int i = 1; i < band->axes.count; i++) {
        for (int j = i; j > 0; j--) {
            if (loop_lane_cost(band, axes[j]->loop, root) >= loop_lane_cost(band, axes[j - 1]->loop, root))
                break;
            Axis *cheaper = axes[j];
            axes[j] = axes[j - 1];
            axes[j - 1] = cheaper;
        }
    }
}

Band *band_find(Kernel *kernel)
{
    Band *band = NEW(Band);
    band->kernel = kernel;
    band->nest = nest_analyse_assuming(clone_stmt(stmt_unbraced(kernel->body), NULL), kernel->assumptions);
    nest_use_device_extents(band->nest, kernel->region);
    band->temporaries = temporaries_in(band->nest->stmt);
    band->is_box = true;
    Expr *disjoint = bounds_disjoint(band->nest);
    band->disjoint = disjoint && launcher_can_test(kernel, disjoint) ? disjoint : NULL;
    if (band->disjoint && !condition_beyond(band->disjoint, kernel->tested))
        band->disjoint = expr_int(1);

    add_axis(band, band->nest->loops.items[0]);
    NestLoop *loop = next_parallel_loop(band->innermost);
    while (loop && try_to_join(band, loop))
        loop = next_parallel_loop(loop);
    if (unit_allows(kernel->unit, OPTIMISATION_INTERCHANGE))
        order_by_cost(band);
    return band;
}

Band *band_shared(Kernel *kernel)
{
    if (!kernel->band)
        kernel->band = band_find(kernel);
    return kernel->band;
}

/* ---- Building code from it */

Stmt *band_unwrap(Band *band)
{
    for (NestLoop *loop = band->innermost; loop; loop = loop->parent) {
        const Axis *axis = axis_of(band, loop);
        if (!axis || !axis->is_fixed)
            continue;
        Stmt *iteration = loop_iteration(loop->stmt);
        bool is_block = iteration->kind == STMT_BLOCK;
        Stmt *replacement = stmt_sequence(is_block ? iteration->statements : STMTS(iteration));
        replacement->comments = loop->stmt->comments;
        /* The body of an `if` or of a serial loop needs its braces. */
        if (loop->parent && !band->is_box)
            replacement->kind = STMT_BLOCK;
        *loop->stmt = *replacement;
    }
    return band->nest->loops.items[0]->stmt;
}

static bool may_address(const Symbol *variable, void *unused)
{
    (void)unused;
    return type_is_integer(variable->type) || variable->type->kind == TYPE_POINTER;
}

Expr *band_spelled_out(const Band *band, const Expr *expr)
{
    return without_temporaries(band->temporaries, expr, may_address, NULL);
}

const char *band_spelling(const Band *band)
{
    const char *names = NULL;
    for (const NestLoop *loop = band->innermost; loop; loop = loop->parent)
        if (axis_of(band, loop))
            names = names ? string_format("%s, %s", loop->shape.index->name, names) : loop->shape.index->name;
    return names;
}

const char *band_grid_spelling(const Band *band)
{
    Text text = {0};
    list_each (axis, band->axes) {
        bool is_last_of_dimension = axis_index < GRID_DIMENSIONS - 1 || axis_index == band->axes.count - 1;
        text_append(&text, axis_index == 0 ? "" : axis_index < GRID_DIMENSIONS ? ", " : " and ");
        text_append(&text, axis->shape->index->name);
        if (is_last_of_dimension)
            text_printf(&text, " along %c",
                        'x' + (axis_index < GRID_DIMENSIONS ? axis_index : GRID_DIMENSIONS - 1));
    }
    return text_string(&text);
}
