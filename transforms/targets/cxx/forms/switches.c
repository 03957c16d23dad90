/* Makes each case label a C++ constant of its switch's type. On the device nvcc matches only the first value
 * of a range, so a short range becomes labels, and a long one is folded onto its first value:
 *
 *     switch (c) { case 10 ... 99: }      ->      switch (c >= 10 && c <= 99 ? 10 : c) { case 10: }
 */
#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

enum { MOST_LABELS = 8 };

typedef struct {
    Stmt *stmt;
    StmtList long_ranges;
} Switch;
typedef LIST(Switch) SwitchList;

static bool needs_folding(Expr *expr, void *unused)
{
    (void)unused;
    return !type_is_integer(expr->type) || expr->kind == EXPR_CALL || expr->kind == EXPR_CONDITIONAL ||
           expr->op == OP_SHIFT_LEFT || expr->op == OP_MULTIPLY || expr->op == OP_AND || expr->op == OP_OR ||
           (expr->kind == EXPR_NAME && expr->symbol->kind != SYMBOL_ENUMERATOR);
}

/* `value` gets the label's value in the switch's type. */
static Expr *label_for(Expr *label, Type *type, int64_t *value)
{
    int64_t written = 0;
    label = expr_unconverted(label);
    Expr *converted = expr_convert(label, type);
    if (!constant_integer(label, &written) || !constant_integer(converted, value))
        return expr_cast(label, type);
    if (expr_any(label, needs_folding, NULL))
        return expr_integer(*value, type);
    bool is_narrowed =
        written != *value || (written < 0 && type_is_unsigned(type) != type_is_unsigned(label->type));
    return is_narrowed ? expr_forced_cast(label, type) : label;
}

static void lower_case(Lowering *lowering, Stmt *label, Switch *owner)
{
    Type *type = type_promoted(owner->stmt->value->type);
    int64_t first = 0;
    int64_t last = 0;
    label->value = label_for(label->value, type, &first);
    if (!label->last)
        return;
    label->last = label_for(label->last, type, &last);
    if (type_is_unsigned(type) ? (uint64_t)last < (uint64_t)first : last < first) {
        *label = *stmt_sequence(STMTS(label->body));
    } else if (lowering->on_device && (uint64_t)last - (uint64_t)first >= MOST_LABELS) {
        list_add(&owner->long_ranges, label);
    } else if (lowering->on_device) {
        for (; last != first; last = (int64_t)((uint64_t)last - 1)) {
            Stmt *next = stmt_new(STMT_CASE, (Location){0});
            next->value = expr_integer(last, type);
            next->body = label->body;
            label->body = next;
        }
        label->last = NULL;
    }
}

static void fold_long_ranges(const Switch *owner)
{
    StmtList before = {0};
    Expr *value = stable_value(owner->stmt->value, &before);
    Expr *folded = value;
    list_each (label, owner->long_ranges) {
        Expr *from = expr_binary(OP_GREATER_EQUAL, expr_copy(value), expr_copy(label->value));
        Expr *to = expr_binary(OP_LESS_EQUAL, expr_copy(value), label->last);
        folded = expr_conditional(expr_binary(OP_AND, from, to), expr_copy(label->value), folded);
        label->last = NULL;
    }
    owner->stmt->value = expr_after(before, folded);
}

static bool enter_stmt(Stmt **slot, void *context)
{
    SwitchList *switches = ((Lowering *)context)->state;
    if ((*slot)->kind == STMT_SWITCH)
        list_add(switches, (Switch){.stmt = *slot});
    return true;
}

static void leave_stmt(Stmt **slot, void *context)
{
    SwitchList *switches = ((Lowering *)context)->state;
    if ((*slot)->kind == STMT_CASE && (*slot)->value &&
        type_is_integer(list_last(*switches).stmt->value->type))
        lower_case(context, *slot, &list_last(*switches));
    else if ((*slot)->kind == STMT_SWITCH && switches->items[--switches->count].long_ranges.count)
        fold_long_ranges(&switches->items[switches->count]);
}

void lower_switches(Lowering *lowering)
{
    SwitchList switches = {0};
    rewrite_unit(lowering, (Visitor){.stmt = enter_stmt, .after_stmt = leave_stmt}, &switches);
}
