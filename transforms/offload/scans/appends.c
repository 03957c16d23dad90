/* A counter that moves only one way gives each run of a block of statements a window of values to itself:
 *
 *     if (keep) { out[k] = x; out[k + 1] = y; k += 2; }
 *
 * So if every use of an array lies in its block's window, no two iterations share an element. The windows
 * may all be shifted by one amount, as they are for `out[++k]`. */
#include <stdlib.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/updates.h"
#include "transforms/offload/scans/parts.h"

/* Of factors and offsets, so that none overflows. */
enum { LARGEST_CONSTANT = 1 << 12 };

/* array + factor * (the counter at the top of the block) + offset; the array may be absent. */
typedef struct {
    Symbol *array;
    int64_t factor, offset;
} Place;

typedef struct {
    Symbol *array;
    int64_t factor;
    int64_t least_shift, greatest_shift; /* with which all its uses so far lie in their windows */
    bool has_other_factor;
    LIST(Expr **) uses;
} Appended;

typedef struct {
    Symbol *counter;
    Stmt *body;
    SymbolSet changed; /* by the loop */
    LIST(Appended *) arrays;
    int64_t direction, longest;
    int steps; /* that are understood */

    /* In the block that is being read. */
    int64_t position, length;
    Map copies; /* a temporary -> its Place */
} Appends;

static bool read_place(const Appends *appends, const Expr *expr, Place *place);

static bool read_operation(const Appends *appends, Operator op, const Expr *left, const Expr *right,
                           Place *place)
{
    Place a, b;
    if (!read_place(appends, left, &a) || !read_place(appends, right, &b) ||
        (b.array && (a.array || op != OP_ADD)))
        return false;
    int sign = op == OP_SUBTRACT ? -1 : 1;
    if (op == OP_ADD || op == OP_SUBTRACT)
        *place = (Place){a.array ? a.array : b.array, a.factor + sign * b.factor, a.offset + sign * b.offset};
    else if (op == OP_MULTIPLY && !a.array && !(a.factor && b.factor))
        *place = (Place){NULL, a.factor * b.offset + b.factor * a.offset, a.offset * b.offset};
    else
        return false;
    return llabs(place->factor) <= LARGEST_CONSTANT && llabs(place->offset) <= LARGEST_CONSTANT;
}

static bool read_place(const Appends *appends, const Expr *expr, Place *place)
{
    *place = (Place){0};
    if (type_is_integer(expr->type) && constant_integer(expr, &place->offset))
        return place->offset >= -LARGEST_CONSTANT && place->offset <= LARGEST_CONSTANT;
    expr = expr_decayed_array(expr) ? expr_decayed_array(expr) : expr_unwidened(expr);
    if (expr->kind == EXPR_BINARY)
        return read_operation(appends, expr->op, expr->left, expr->right, place);
    if (expr->kind != EXPR_NAME)
        return false;
    const Place *copy = map_get(&appends->copies, expr->symbol);
    if (expr->symbol == appends->counter)
        *place = (Place){NULL, 1, appends->position};
    else if (copy)
        *place = *copy;
    else if (expr->type->kind == TYPE_ARRAY || !set_has(appends->changed, expr->symbol))
        place->array = expr->symbol;
    else
        return false;
    return !place->array || expr->type->kind == TYPE_POINTER || expr->type->kind == TYPE_ARRAY;
}

static Appended *appended_for(Appends *appends, Place place)
{
    list_each (appended, appends->arrays)
        if (appended->array == place.array)
            return appended;
    list_add(&appends->arrays, NEW(Appended));
    *list_last(appends->arrays) =
        (Appended){place.array, place.factor, .least_shift = INT64_MIN, .greatest_shift = INT64_MAX};
    return list_last(appends->arrays);
}

static bool note_use(Expr **slot, void *context)
{
    Appends *appends = context;
    const Expr *expr = *slot;
    Place place = {0};
    /* An address may lead anywhere. */
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)
        return false;
    bool is_read = expr->kind == EXPR_INDEX ? read_operation(appends, OP_ADD, expr->left, expr->right, &place)
                                            : expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE &&
                                                  read_place(appends, expr->left, &place);
    if (!is_read || !place.array || !place.factor || type_is_variably_modified(expr->type) ||
        type_holds_pointer(expr->type))
        return true;
    Appended *appended = appended_for(appends, place);
    int64_t width = place.factor * appends->length, offset = width < 0 ? -place.offset : place.offset;
    appends->longest = llabs(width) > appends->longest ? llabs(width) : appends->longest;
    int64_t least = offset - llabs(width) + 1;
    appended->has_other_factor |= place.factor != appended->factor;
    appended->least_shift = least > appended->least_shift ? least : appended->least_shift;
    appended->greatest_shift = offset < appended->greatest_shift ? offset : appended->greatest_shift;
    list_add(&appended->uses, slot);
    return true;
}

static bool changes(Expr *expr, void *variable)
{
    return variable_changed_by(expr) == variable;
}

/* 0 unless the statement moves the counter by a constant. */
static int64_t step_of(const Appends *appends, const Stmt *stmt)
{
    Update update;
    int64_t step = 0;
    if (stmt->kind != STMT_EXPRESSION || !changes(stmt->value, appends->counter) ||
        !update_of_expr(stmt->value, &update) || update.steps.count != 1)
        return 0;
    UpdateStep only = update.steps.items[0];
    if (!constant_integer(only.operand, &step) || step > LARGEST_CONSTANT || step < -LARGEST_CONSTANT)
        return 0;
    return only.op == OP_ADD ? step : only.op == OP_SUBTRACT ? -step : 0;
}

/* How far the block moves the counter; 0 unless it always gets to its last step, and nests none. */
static int64_t length_of(Appends *appends, const Stmt *block, int *first, int *end)
{
    int64_t length = 0;
    *first = 0;
    *end = block->statements.count;
    list_each (stmt, block->statements) {
        int64_t step = step_of(appends, stmt);
        Effects effects = effects_of_stmt(stmt);
        if (step && step * appends->direction >= 0) {
            appends->direction = step;
            appends->steps++;
            length += step;
        } else if (effects.breaks || effects.continues || list_has(effects.written, appends->counter)) {
            if (length) {
                *end = stmt_index;
                break;
            }
            *first = stmt_index + 1;
        }
    }
    return length;
}

static bool read_block(Stmt *block, void *context)
{
    Appends *appends = context;
    int first = 0, end = 0;
    appends->length = block->kind == STMT_BLOCK ? length_of(appends, block, &first, &end) : 0;
    appends->position = 0;
    appends->copies = (Map){0};
    for (int i = first; appends->length && i < end; i++) {
        Stmt *stmt = block->statements.items[i];
        walk_parts(stmt, &(Visitor){.expr = note_use, .context = appends});
        appends->position += step_of(appends, stmt);
        Symbol *copy = stmt->kind == STMT_DECLARATION ? stmt->symbol : NULL;
        Place place;
        if (copy && type_is_integer(copy->type) && copy->initializer && copy->initializer->value &&
            !stmt_any_expr(appends->body, changes, copy) &&
            read_place(appends, copy->initializer->value, &place))
            map_put(&appends->copies, copy, arena_copy(&place, sizeof place));
    }
    return false;
}

static bool count_change(Expr *expr, void *context)
{
    Appends *appends = context;
    appends->steps -= changes(expr, appends->counter);
    return false;
}

static void note_counter_of_held(Scan *scan, const Appended *appended, const Running *counter)
{
    for (int i = 0; i < scan->held.count; i++) {
        Held *held = &scan->held.items[i];
        if (held->array != appended->array || appended->factor != 1 || !counter->counts_by_one)
            continue;
        held->counter = counter->variable;
        held->shift = appended->least_shift;
    }
}

int64_t hide_appended_elements(Scan *scan, Stmt *loop, Stmt **body, const Running *counter)
{
    Appends appends = {.counter = counter->variable, .body = *body, .changed = changes_of(loop).variables};
    stmt_any(*body, read_block, &appends);
    stmt_any_expr(*body, count_change, &appends);
    StmtList stand_ins = {0};
    list_each (appended, appends.arrays) {
        if (appends.steps != 0 || appended->has_other_factor || appended->array->offload ||
            appended->least_shift > appended->greatest_shift ||
            appended->uses.count != stmt_mention_count(loop, appended->array))
            continue;
        /* A row that is used as a pointer may lead beyond itself. */
        Symbol *element = symbol_variable("element", (*appended->uses.items[0])->type);
        Stmt *saved = stmt_block(NO_STMTS);
        list_each (use, appended->uses) {
            list_add(&saved->statements, stmt_expression(*use));
            *use = expr_name(element);
        }
        if (!list_has(effects_of_stmt(*body).escaping, element)) {
            list_add(&stand_ins, stmt_define(element, NULL));
            note_counter_of_held(scan, appended, counter);
            continue;
        }
        list_each (use, appended->uses)
            *use = saved->statements.items[use_index]->value;
    }
    prepend_statements(body, stand_ins);
    return stand_ins.count ? appends.longest : 0;
}
