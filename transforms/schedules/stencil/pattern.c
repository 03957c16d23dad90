/* Finds the grids and offsets of a kernel in its access summary. */
#include "transforms/schedules/stencil/pattern.h"

#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/dependence/dependence.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/conditions.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/schedules/stencil/prepare.h"

enum {
    LONGEST_SHORT_LOOP = 27,
    FARTHEST_OFFSET = 64,
    QUICK_DIVISION_COST = 4,
    DIVISION_COST = 20,
    CALL_COST = 40
};

/* ---- Loops */

int short_loop_count(const LoopShape *shape)
{
    int64_t first = 0;
    int64_t count = 0;
    bool is_constant = shape->constant_step != 0 && constant_integer(shape->first, &first) &&
                       constant_integer(loop_trip_count(shape), &count);
    return is_constant && count <= LONGEST_SHORT_LOOP && llabs(first) <= FARTHEST_OFFSET &&
                   llabs(shape->constant_step) <= FARTHEST_OFFSET
               ? (int)count
               : 0;
}

static int axis_of(const Pattern *pattern, const NestLoop *loop)
{
    for (int axis = 0; axis < pattern->rank; axis++)
        if (pattern->axes[axis] == loop)
            return axis;
    return -1;
}

static bool is_in_band(const Band *band, const NestLoop *loop)
{
    list_each (axis, band->axes)
        if (axis->loop == loop)
            return true;
    return false;
}

static bool loops_suit(const Band *band)
{
    list_each (loop, band->nest->loops) {
        bool suits = is_in_band(band, loop)
                         ? llabs(loop->shape.constant_step) == 1 && type_is_integer(loop->shape.index->type)
                         : !loop->not_counted && short_loop_count(&loop->shape) > 0;
        if (!suits)
            return false;
    }
    return band->is_box && band->axes.count <= MOST_AXES;
}

/* The order of the axes is that of the subscripts, whatever the order of the loops. */
static bool find_axes(Pattern *pattern, const Access *write, int64_t *centre)
{
    list_each (dimension, write->dimensions) {
        if (!dimension.subscript.is_known || dimension.subscript.terms.count > 1)
            return false;
        if (dimension.subscript.terms.count == 0)
            continue;
        NestLoop *loop = dimension.subscript.terms.items[0].loop;
        if (!is_in_band(pattern->band, loop) || axis_of(pattern, loop) >= 0)
            return false;
        centre[pattern->rank] = dimension.subscript.constant;
        pattern->axes[pattern->rank++] = loop;
    }
    return pattern->rank == pattern->band->axes.count;
}

/* ---- Accesses */

static Expr *as_long(Expr *expr)
{
    return expr_cast(expr, type_basic(TYPE_LONG));
}

/* Adds a loop over offsets to a tap. */
static bool add_term(Tap *tap, int axis, AffineTerm term)
{
    const LoopShape *shape = &term.loop->shape;
    int64_t first = 0;
    if (llabs(term.coefficient) > FARTHEST_OFFSET || !constant_integer(shape->first, &first))
        return false;
    int one_end = (int)(term.coefficient * first);
    int other_end = (int)(term.coefficient * (first + (short_loop_count(shape) - 1) * shape->constant_step));
    tap->low[axis] += one_end < other_end ? one_end : other_end;
    tap->high[axis] += one_end < other_end ? other_end : one_end;
    Expr *index = expr_cast(expr_name(shape->index), type_basic(TYPE_INT));
    Expr *distance = expr_folded(OP_MULTIPLY, expr_int(llabs(term.coefficient)), index);
    tap->offsets[axis] =
        expr_folded(term.coefficient < 0 ? OP_SUBTRACT : OP_ADD, tap->offsets[axis], distance);
    return true;
}

static bool read_offset(const Pattern *pattern, Tap *tap, int axis, const Affine *subscript, int64_t centre)
{
    int64_t constant = subscript->constant - centre;
    if (affine_coefficient(subscript, pattern->axes[axis]) != 1 || llabs(constant) > FARTHEST_OFFSET)
        return false;
    tap->low[axis] = tap->high[axis] = (int)constant;
    tap->offsets[axis] = expr_int(constant);
    list_each (term, subscript->terms)
        if (term.loop != pattern->axes[axis] &&
            (axis_of(pattern, term.loop) >= 0 || !add_term(tap, axis, term)))
            return false;
    return true;
}

/* Describes the access as the only tap of `grid`. */
static bool read_access(const Pattern *pattern, const Access *access, const int64_t *centre, Field *grid)
{
    Tap *tap = NEW(Tap);
    tap->access = access;
    *grid = (Field){.base = access->base, .start = expr_int(0), .type = type_unqualified(access->type)};
    list_add(&grid->taps, tap);
    int axis = 0;
    if (!access->base || access->is_through_table || access->is_atomic || !type_is_arithmetic(access->type))
        return false;
    list_each (dimension, access->dimensions) {
        const Affine *subscript = &dimension.subscript;
        int64_t constant = subscript->constant;
        if (!subscript->is_known || !dimension.stride)
            return false;
        if (subscript->terms.count > 0) {
            if (axis == pattern->rank || !read_offset(pattern, tap, axis, subscript, centre[axis]))
                return false;
            constant = centre[axis];
            grid->strides[axis++] = dimension.stride;
        }
        Expr *fixed = expr_int(constant);
        if (subscript->invariant)
            fixed = expr_folded(OP_ADD, as_long(expr_copy(subscript->invariant)), fixed);
        grid->start =
            expr_folded(OP_ADD, grid->start, expr_folded(OP_MULTIPLY, fixed, expr_copy(dimension.stride)));
    }
    int64_t last_stride = 0;
    return axis == pattern->rank && constant_integer(grid->strides[axis - 1], &last_stride) &&
           last_stride == 1;
}

static bool grids_are_same(const Pattern *pattern, const Field *a, const Field *b)
{
    for (int axis = 0; axis < pattern->rank; axis++)
        if (!expr_equal(a->strides[axis], b->strides[axis]))
            return false;
    return a->base == b->base && a->type->kind == b->type->kind && expr_equal(a->start, b->start);
}

/* The pattern's grid that is the same as this one, with its tap added. */
static Field *known_grid(Pattern *pattern, Field *grid)
{
    uint64_t hash = hash_with((uintptr_t)grid->base, expr_hash(grid->start));
    for (const Filed *filed = map_filed_under(&pattern->filed_grids, hash); filed; filed = filed->next) {
        Field *known = filed->item;
        if (grids_are_same(pattern, known, grid)) {
            list_add(&known->taps, grid->taps.items[0]);
            return known;
        }
    }
    map_file(&pattern->filed_grids, hash, grid);
    list_add(&pattern->grids, grid);
    return grid;
}

static bool add_access(Pattern *pattern, Access *access, const int64_t *centre)
{
    Field *grid = NEW(Field);
    if (access->is_part || !read_access(pattern, access, centre, grid)) {
        list_add(&pattern->others, access);
        return !access->is_write && !access->is_atomic;
    }
    grid = known_grid(pattern, grid);
    grid->is_read |= access->is_read;
    grid->is_written |= access->is_write;
    return true;
}

static bool indexes_every_write(const Nest *nest, const NestLoop *loop)
{
    list_each (access, nest->accesses) {
        bool is_indexed = false;
        list_each (dimension, access->dimensions)
            is_indexed |= affine_coefficient(&dimension.subscript, loop) == 1;
        if (access->is_write && !is_indexed)
            return false;
    }
    return true;
}

/* A serial loop along a grid, as in a sweep that was tuned by hand, is an axis like the others if its
 * iterations are independent. Returns what the launcher must check for that. */
static Expr *free_serial_axes(Kernel *kernel)
{
    Expr *condition = NULL;
    const Nest *nest = nest_analyse_assuming(kernel->body, kernel->assumptions);
    list_each (loop, nest->loops) {
        if (loop->not_counted || !loop->stmt->plan || loop_is_parallel(loop) ||
            short_loop_count(&loop->shape) || !indexes_every_write(nest, loop))
            continue;
        Dependence dependence = dependence_if_outermost(nest, loop);
        if (dependence.verdict != DEPENDENCE_NONE || dependence.assumes_distinct_rows ||
            (dependence.condition && !kernel_host_can_evaluate(kernel, dependence.condition)))
            continue;
        loop->stmt->plan->mode = LOOP_PARALLEL;
        condition = condition_and(condition, expr_copy(dependence.condition));
    }
    return condition;
}

Pattern *pattern_find(Kernel *kernel)
{
    /* No stencil has so many axes and offsets, and preparing a body costs the square of its depth. */
    enum { DEEPEST = 16 };
    list_each (loop, kernel->nest->loops)
        if (loop->depth > DEEPEST)
            return NULL;
    Pattern *pattern = NEW(Pattern);
    pattern->kernel = kernel;
    Kernel *prepared = kernel_prepared(kernel);
    Expr *is_independent = free_serial_axes(prepared);
    pattern->band = band_find(prepared);
    pattern->band->condition = condition_and(pattern->band->condition, is_independent);
    const Nest *nest = pattern->band->nest;
    if (nest->opaque || !loops_suit(pattern->band))
        return NULL;
    int64_t centre[MOST_AXES] = {0};
    list_each (access, nest->accesses)
        if (access->is_write && pattern->rank == 0 && !find_axes(pattern, access, centre))
            return NULL;
    list_each (access, nest->accesses)
        if (pattern->rank == 0 || !add_access(pattern, access, centre))
            return NULL;
    return pattern->rank > 0 ? pattern : NULL;
}

/* ---- Questions about grids */

bool tap_is_centred(const Tap *tap)
{
    for (int axis = 0; axis < MOST_AXES; axis++)
        if (tap->low[axis] != 0 || tap->high[axis] != 0)
            return false;
    return true;
}

static bool tap_reads(const Tap *tap, const int *point)
{
    for (int axis = 0; axis < MOST_AXES; axis++)
        if (point[axis] < tap->low[axis] || point[axis] > tap->high[axis])
            return false;
    return tap->access->is_read;
}

static bool is_read_by_earlier_tap(const Field *grid, int tap, const int *point)
{
    for (int earlier = 0; earlier < tap; earlier++)
        if (tap_reads(grid->taps.items[earlier], point))
            return true;
    return false;
}

int grid_points(const Field *grid)
{
    int count = 0;
    list_each (tap, grid->taps) {
        int at[MOST_AXES];
        for (at[0] = tap->low[0]; at[0] <= tap->high[0]; at[0]++)
            for (at[1] = tap->low[1]; at[1] <= tap->high[1]; at[1]++)
                for (at[2] = tap->low[2]; at[2] <= tap->high[2]; at[2]++)
                    count += tap->access->is_read && !is_read_by_earlier_tap(grid, tap_index, at);
    }
    return count;
}

int grid_radius(const Field *grid, int axis)
{
    int radius = 0;
    list_each (tap, grid->taps) {
        int farthest = -tap->low[axis] > tap->high[axis] ? -tap->low[axis] : tap->high[axis];
        radius = farthest > radius ? farthest : radius;
    }
    return radius;
}

int grid_largest_radius(const Field *grid)
{
    int radius = 0;
    for (int axis = 0; axis < MOST_AXES; axis++)
        radius = grid_radius(grid, axis) > radius ? grid_radius(grid, axis) : radius;
    return radius;
}

const char *grid_name(const Field *grid)
{
    return expr_spelling(grid->base);
}

/* ---- For the launcher */

Expr *stencil_call(const char *name, ExprList template_arguments, Type *result, ExprList arguments)
{
    Expr *callee = expr_foreign(string_format("acc2cuda::stencil::%s", name), NULL);
    return expr_invoke(template_arguments.count ? expr_instantiate(callee, template_arguments) : callee,
                       result, arguments);
}

Expr *as_mark(const Expr *value)
{
    Interval values = interval_of_expr(value);
    if (interval_within(values, (Interval){-MOST_TRIPS, MOST_TRIPS}) &&
        interval_within(interval_of_expr(expr_unconverted(value)), values))
        return expr_copy(value);
    Expr *mark = expr_instantiate(expr_intrinsic(INTRINSIC_MARK, NULL),
                                  EXPRS(expr_type(type_unqualified(value->type))));
    return expr_invoke(mark, type_basic(TYPE_LONG), EXPRS(expr_copy(value)));
}

static void add_bounds(ExprList *bounds, const LoopShape *shape)
{
    int64_t first = 0;
    bool is_plain =
        !type_is_unsigned(shape->bound->type) || (constant_integer(shape->first, &first) && first >= 0);
    if (shape->constant_step > 0 && is_plain && type_size(shape->bound->type) <= 8) {
        list_add(bounds, expr_copy(shape->first));
        list_add(bounds, shape->comparison == OP_LESS ? expr_copy(shape->bound)
                                                      : expr_folded(OP_ADD, expr_copy(shape->bound),
                                                                    expr_integer(1, type_basic(TYPE_LONG))));
        return;
    }
    bool is_up = shape->constant_step > 0;
    Expr *start = expr_folded(OP_ADD, as_long(as_mark(shape->first)), expr_int(!is_up));
    Expr *finish = expr_folded(is_up ? OP_ADD : OP_SUBTRACT, expr_copy(start), loop_trip_count(shape));
    list_add(bounds, is_up ? start : finish);
    list_add(bounds, is_up ? finish : start);
}

Stmt *pattern_define_box(const Pattern *pattern)
{
    ExprList bounds = {0};
    for (int axis = 0; axis < pattern->rank; axis++)
        add_bounds(&bounds, &pattern->axes[axis]->shape);
    Symbol *box = symbol_variable("points", type_auto());
    return stmt_define(box, stencil_call("box", NO_EXPRS, box->type, bounds));
}

bool host_can_always_evaluate(const Pattern *pattern, Expr *expr)
{
    return kernel_host_can_evaluate(pattern->kernel, expr) && !expr_may_trap(expr);
}

Expr *base_address(const Pattern *pattern, const Expr *base)
{
    Expr *address = base ? expr_decayed(expr_copy(base)) : NULL;
    bool is_known =
        address && address->type->kind == TYPE_POINTER && kernel_host_can_evaluate(pattern->kernel, address);
    return is_known ? address : NULL;
}

bool grid_is_known_to_host(const Pattern *pattern, const Field *grid)
{
    for (int axis = 0; axis < pattern->rank; axis++)
        if (!kernel_host_can_evaluate(pattern->kernel, grid->strides[axis]))
            return false;
    return base_address(pattern, grid->base) && kernel_host_can_evaluate(pattern->kernel, grid->start);
}

Expr *grid_origin(const Pattern *pattern, const Field *grid)
{
    int64_t start = 0;
    bool is_zero = constant_integer(grid->start, &start) && start == 0;
    return stencil_call("origin", EXPRS(expr_type(grid->type)), type_pointer_to(grid->type),
                        EXPRS(base_address(pattern, grid->base), is_zero ? NULL : expr_copy(grid->start)));
}

ExprList with_strides(ExprList arguments, const Pattern *pattern, const Field *grid)
{
    for (int axis = 0; axis < pattern->rank - 1; axis++)
        list_add(&arguments, expr_copy(grid->strides[axis]));
    return arguments;
}

/* ---- For a kernel */

static bool unroll(Stmt **slot, void *done)
{
    if ((*slot)->kind != STMT_FOR || list_has(*(StmtList *)done, *slot))
        return true;
    list_add((StmtList *)done, *slot);
    Stmt *pragma = stmt_new(STMT_PRAGMA, (*slot)->location);
    pragma->text = "unroll";
    pragma->body = *slot;
    *slot = pragma;
    return true;
}

Stmt *pattern_bind_indices(const Pattern *pattern, Stmt *iteration, SymbolList *parameters)
{
    Substitution substitution = {0};
    StmtList statements = {0};
    for (int axis = 0; axis < pattern->rank; axis++) {
        Symbol *index = clone_variable(pattern->axes[axis]->shape.index, &substitution);
        if (index->type->kind == TYPE_INT) {
            index->is_parameter = true;
            list_add(parameters, index);
            continue;
        }
        list_add(parameters, symbol_parameter(string_format("%s_as_int", index->name), type_basic(TYPE_INT)));
        list_add(&statements, stmt_define(index, expr_cast(expr_name(list_last(*parameters)), index->type)));
    }
    list_add(&statements, clone_stmt(iteration, &substitution));
    Stmt *body = stmt_block(statements);
    walk_stmt(&body, &(Visitor){.stmt = unroll, .context = &(StmtList){0}});
    return body;
}

typedef struct {
    int total, repeats;
    SymbolSet unrolled; /* the indices of the loops so far */
} Tally;

bool is_power_of_two(const Expr *expr)
{
    long double value = 0;
    if (!constant_real(expr, &value) || value < 1 || value > INT32_MAX)
        return false;
    int64_t whole = (int64_t)value;
    return whole == value && (whole & (whole - 1)) == 0;
}

static bool is_product(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY;
}

/* It shares an instruction with a multiplication. */
static bool is_fused_sum(const Expr *expr)
{
    return (expr->op == OP_ADD || expr->op == OP_SUBTRACT) &&
           (is_product(expr->left) || is_product(expr->right));
}

static bool names_other_variable(Expr *expr, void *tally)
{
    return expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
           !set_has(((const Tally *)tally)->unrolled, expr->symbol);
}

/* The right side first: it is the short one in a long chain. */
static bool folds_away(Tally *tally, Expr *expr)
{
    return !expr_any(expr->right, names_other_variable, tally) &&
           !expr_any(expr, names_other_variable, tally);
}

static bool count_operation(Expr **slot, void *context)
{
    Tally *tally = context;
    Expr *expr = *slot;
    if (folds_away(tally, expr))
        return false;
    bool is_arithmetic = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) && expr->op != OP_NONE;
    if (expr->kind == EXPR_CALL && expr_callee(expr) && !string_starts_with(expr_callee(expr)->name, "fabs"))
        tally->total += tally->repeats * (string_starts_with(expr_callee(expr)->name, "fm") ? 2 : CALL_COST);
    else if (expr->kind == EXPR_CALL && expr->left->kind == EXPR_FOREIGN)
        tally->total += tally->repeats * QUICK_DIVISION_COST;
    else if (is_arithmetic && type_is_floating(expr->type) && !is_fused_sum(expr))
        tally->total +=
            tally->repeats * (expr->op == OP_DIVIDE && !is_power_of_two(expr->right) ? DIVISION_COST : 1);
    return true;
}

static int repeats_of(const Stmt *stmt)
{
    LoopShape shape;
    int count = stmt->kind == STMT_FOR && !loop_recognise(stmt, &shape) ? short_loop_count(&shape) : 1;
    return count > 0 ? count : 1;
}

static bool enter_loop(Stmt **slot, void *context)
{
    enum { HOPELESS = 10000 };
    Tally *tally = context;
    if (tally->repeats > HOPELESS) {
        tally->total = tally->repeats;
        return false;
    }
    if ((*slot)->kind == STMT_FOR)
        set_add(&tally->unrolled, loop_initialised_variable(*slot));
    tally->repeats *= repeats_of(*slot);
    return true;
}

static void leave_loop(Stmt **slot, void *tally)
{
    ((Tally *)tally)->repeats /= repeats_of(*slot);
}

int pattern_operations(Stmt *iteration)
{
    Tally tally = {.total = 0, .repeats = 1};
    walk_stmt(
        &iteration,
        &(Visitor){.stmt = enter_loop, .after_stmt = leave_loop, .expr = count_operation, .context = &tally});
    return tally.total;
}
