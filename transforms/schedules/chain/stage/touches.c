/* A pass runs an iteration on wrong values where a tile or a rim ends. So each value has a taint, and one
 * that may be wrong must decide nothing that could go astray: no address, divisor or length of a loop. */
#include "transforms/schedules/chain/stage/touches.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/algebra/interval.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/syntax/widening.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/schedules/chain/stage/separable.h"
#include "transforms/schedules/chain/stage/tame.h"
#include "transforms/schedules/stencil/pattern.h"

enum { FROM_INPUT = 1, FROM_OUTPUT = 2 }; /* arrays that the time loop only reads, and those that it writes */
enum { UNDECIDED = -1 };

/* What is known of an expression. */
typedef struct {
    Expr *spelled; /* in terms of the indices and parameters, or NULL. Of an lvalue in memory: that lvalue */
    Symbol *pointer; /* the parameter that an address comes from */
    Symbol *local;   /* or the variable */
    unsigned taint;
} Value;

typedef struct {
    const Symbol *variable;
    Value value;
} Binding;

typedef struct {
    bool is_in_core;
    bool is_certain; /* nothing but tests of ends decides whether this runs */
    unsigned taint;  /* of the conditions that do */
} Control;

typedef struct {
    const Scene *scene;
    const Map *written;
    bool is_sweep;
    Reading *reading;
    LIST(Binding) bindings; /* the latest last */
    Map taints;             /* Symbol -> the taint of all that it has been given */
    Control control;
    Control continued; /* what the `continue`s so far mean for the rest of their loop's body */
    const char *why_not;
} Reader;

static Value read_value(Reader *reader, Expr **slot);
static void read_stmt(Reader *reader, Stmt **slot);

static Value decline(Reader *reader, const char *why)
{
    reader->why_not = reader->why_not ? reader->why_not : why;
    return (Value){0};
}

#define NOT_UNDERSTOOD "its body has a statement, pointer or call that a pass cannot follow"

/* ---- Variables */

static unsigned taint_of(const Reader *reader, const Symbol *variable)
{
    const unsigned *taint = map_get(&reader->taints, variable);
    return taint ? *taint : 0;
}

static void add_taint(Reader *reader, const Symbol *variable, unsigned taint)
{
    taint |= taint_of(reader, variable) | reader->control.taint | reader->continued.taint;
    map_put(&reader->taints, variable, arena_copy(&taint, sizeof taint));
}

static bool is_spelled_out(const Type *type)
{
    return type_is_integer(type) || type->kind == TYPE_POINTER;
}

static void bind(Reader *reader, const Symbol *variable, Value value)
{
    add_taint(reader, variable, value.taint);
    if (value.spelled && expr_is_larger(value.spelled, LONGEST_EXPANSION))
        value.spelled = NULL;
    if (is_spelled_out(variable->type))
        list_add(&reader->bindings, (Binding){variable, value});
}

static bool is_given(const Reader *reader, const Symbol *variable)
{
    for (int loop = 0; loop < reader->scene->peeled->count; loop++)
        if (reader->scene->peeled->shapes[loop].index == variable)
            return true;
    return list_has(reader->scene->form->parameters, variable);
}

static Value value_of(const Reader *reader, Symbol *variable)
{
    Value value = {0};
    if (is_given(reader, variable))
        return (Value){.spelled = expr_name(variable),
                       .pointer = variable->type->kind == TYPE_POINTER ? variable : NULL};
    for (int i = reader->bindings.count - 1; i >= 0; i--) {
        if (reader->bindings.items[i].variable == variable) {
            value = reader->bindings.items[i].value;
            break;
        }
    }
    value.taint = taint_of(reader, variable);
    return value;
}

/* ---- What could go astray */

static void must_be_true(Reader *reader, unsigned taint)
{
    if (!reader->is_sweep || !reader->control.is_in_core || !reader->continued.is_in_core)
        return;
    taint |= reader->control.taint | reader->continued.taint;
    if (taint & FROM_OUTPUT)
        decline(reader, "a subscript, a divisor or a loop's length depends on what the steps compute");
    reader->reading->needs_true_inputs |= taint & FROM_INPUT;
}

/* ---- Branches */

typedef void Arm(Reader *reader, void *code);

typedef LIST(Binding) BindingList;

/* Returns what the arm has bound, and takes that back. */
static BindingList read_arm(Reader *reader, Arm *arm, void *code, int truth, bool is_taken_if, unsigned taint)
{
    Control outer = reader->control;
    int first = reader->bindings.count;
    reader->control.is_in_core &= truth == UNDECIDED || truth == is_taken_if;
    reader->control.is_certain &= truth != UNDECIDED;
    reader->control.taint |= taint;
    if (code)
        arm(reader, code);
    BindingList own = {0};
    for (int i = first; i < reader->bindings.count; i++)
        list_add(&own, reader->bindings.items[i]);
    reader->bindings.count = first;
    reader->control = outer;
    return own;
}

static Value value_after(const Reader *reader, BindingList arm, const Symbol *variable)
{
    for (int i = arm.count - 1; i >= 0; i--)
        if (arm.items[i].variable == variable)
            return arm.items[i].value;
    return value_of(reader, (Symbol *)variable);
}

static Value chosen(Value condition, Value then, Value otherwise)
{
    Value value = {.pointer = then.pointer == otherwise.pointer ? then.pointer : NULL,
                   .local = then.local == otherwise.local ? then.local : NULL,
                   .taint = condition.taint | then.taint | otherwise.taint};
    if (condition.spelled && then.spelled && otherwise.spelled)
        value.spelled = expr_conditional(expr_copy(condition.spelled), expr_copy(then.spelled),
                                         expr_copy(otherwise.spelled));
    return value;
}

static void read_arms(Reader *reader, Value condition, int truth, Arm *arm, void *then, void *otherwise)
{
    BindingList arms[] = {read_arm(reader, arm, then, truth, true, condition.taint),
                          read_arm(reader, arm, otherwise, truth, false, condition.taint)};
    SymbolSet changed = {0};
    for (int side = 0; side < 2; side++)
        list_each (binding, arms[side])
            set_add(&changed, (Symbol *)binding.variable);
    list_each (variable, changed.list)
        bind(reader, variable,
             chosen(condition, value_after(reader, arms[0], variable),
                    value_after(reader, arms[1], variable)));
}

/* ---- Conditions */

typedef struct {
    Expr **slot;
    Value value;
    int truth; /* in the core */
} Operand;

static void read_operand(Reader *reader, void *operand)
{
    ((Operand *)operand)->value = read_value(reader, ((Operand *)operand)->slot);
}

static const EndTest *known_test(const Reader *reader, const Expr *spelled)
{
    for (int i = 0; i < reader->reading->tests.count; i++)
        if (expr_equal(reader->reading->tests.items[i].spelled, spelled))
            return &reader->reading->tests.items[i];
    return NULL;
}

static void add_test(Reader *reader, const Expr *spelled, bool truth)
{
    const EndTest *known = known_test(reader, spelled);
    if (!known || known->truth != truth)
        list_add(&reader->reading->tests, (EndTest){expr_copy(spelled), truth});
}

static int decide(Reader *reader, const Expr *spelled)
{
    int64_t constant = 0;
    bool truth = false;
    if (spelled && constant_integer(spelled, &constant))
        return constant != 0;
    if (!spelled || !reader->is_sweep || reader->scene->peeled->count == 1 || !type_is_integer(spelled->type))
        return UNDECIDED;
    const EndTest *known = known_test(reader, spelled);
    if (known)
        return known->truth;
    unsigned loops = separation_of(reader->scene->peeled, spelled).loops;
    if (__builtin_popcount(loops) != 1 ||
        !scene_test_marks_ends(reader->scene, spelled, __builtin_ctz(loops), &truth))
        return UNDECIDED;
    add_test(reader, spelled, truth);
    return truth;
}

/* A variable that holds several tests is decided by what it stands for. */
static int decide_parts(Reader *reader, const Expr *spelled)
{
    const Expr *test = spelled ? expr_unwidened(spelled) : NULL;
    if (test && test->kind == EXPR_CAST && test->type->kind == TYPE_BOOL)
        return decide_parts(reader, test->left);
    if (test && test->kind == EXPR_UNARY && test->op == OP_NOT) {
        int truth = decide_parts(reader, test->left);
        return truth == UNDECIDED ? UNDECIDED : !truth;
    }
    if (!test || test->kind != EXPR_BINARY || (test->op != OP_AND && test->op != OP_OR))
        return decide(reader, test);
    int decisive = test->op == OP_OR, left = decide_parts(reader, test->left);
    int right = left == decisive ? left : decide_parts(reader, test->right);
    return right == decisive || left == right ? right : UNDECIDED;
}

static void read_condition(Reader *reader, void *context)
{
    Operand *operand = context;
    operand->value = read_value(reader, operand->slot);
    operand->truth = decide_parts(reader, operand->value.spelled);
    if (operand->truth != UNDECIDED && reader->is_sweep && expr_is_pure(*operand->slot))
        *operand->slot = expr_int(operand->truth);
}

static Value read_logical(Reader *reader, Expr *expr)
{
    Operand left = {.slot = &expr->left}, right = {.slot = &expr->right};
    read_condition(reader, &left);
    read_arms(reader, left.value, left.truth, read_condition, expr->op == OP_AND ? &right : NULL,
              expr->op == OP_OR ? &right : NULL);
    Value value = {.taint = left.value.taint | right.value.taint};
    if (left.value.spelled && right.value.spelled)
        value.spelled = expr_binary(expr->op, expr_copy(left.value.spelled), expr_copy(right.value.spelled));
    else if (left.truth == (expr->op == OP_OR))
        value.taint = left.value.taint;
    return value;
}

static Value read_choice(Reader *reader, Expr *expr)
{
    Operand condition = {.slot = &expr->condition}, then = {.slot = &expr->left},
            otherwise = {.slot = &expr->right};
    if (!expr->left)
        return decline(reader, NOT_UNDERSTOOD);
    read_condition(reader, &condition);
    read_arms(reader, condition.value, condition.truth, read_operand, &then, &otherwise);
    return chosen(condition.value, then.value, otherwise.value);
}

/* ---- Places */

static Expr *rebuilt(const Expr *expr, const Expr *left, const Expr *right)
{
    if (!left || (expr->right && !right))
        return NULL;
    Expr *copy = arena_copy(expr, sizeof *expr);
    copy->left = expr_copy(left);
    copy->right = right ? expr_copy(right) : NULL;
    return copy;
}

/* Where an lvalue lies. The taint is that of its address. */
static Value read_place(Reader *reader, Expr *expr)
{
    if (expr->kind == EXPR_NAME)
        return (Value){.spelled = is_given(reader, expr->symbol) ? expr : NULL, .local = expr->symbol};
    if (expr->kind == EXPR_MEMBER && !expr->member->is_bit_field) {
        Value place = read_place(reader, expr->left);
        place.spelled = rebuilt(expr, place.spelled, NULL);
        return place;
    }
    if (!expr_is_indirection(expr) || expr->left->type->kind != TYPE_POINTER) {
        /* A struct that a call returns, or a literal, is nowhere that anything else could reach. */
        if (expr->kind != EXPR_CALL && expr->kind != EXPR_COMPOUND_LITERAL)
            return decline(reader, NOT_UNDERSTOOD);
        Value temporary = {.local = symbol_variable("temporary", expr->type)};
        Expr *whole = expr;
        add_taint(reader, temporary.local, read_value(reader, &whole).taint);
        return temporary;
    }
    Value place = read_value(reader, &expr->left);
    Value subscript = expr->right ? read_value(reader, &expr->right) : (Value){0};
    place.spelled = rebuilt(expr, place.spelled, subscript.spelled);
    place.taint |= subscript.taint;
    int64_t constant = 0;
    bool is_fixed =
        expr_decayed_array(expr->left) && subscript.spelled && constant_integer(subscript.spelled, &constant);
    if (place.local && !is_fixed) {
        must_be_true(reader, place.taint);
        place.spelled = NULL;
    }
    return place;
}

/* Returns the taint of what is there. */
static unsigned touch(Reader *reader, Expr **slot, Value place, bool is_written)
{
    const Type *type = (*slot)->type;
    bool is_number = (type_is_integer(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE) &&
                     type_size(type) <= 8;
    if (!place.pointer || !is_number) {
        decline(reader, "it reaches memory other than as numbers, through its own pointers");
        return 0;
    }
    Touch *made = NEW(Touch);
    *made = (Touch){slot,
                    place.spelled,
                    place.pointer,
                    is_written,
                    reader->control.is_in_core && reader->continued.is_in_core,
                    (reader->control.taint | reader->continued.taint) != 0};
    if (made->spelled && !separation_of(reader->scene->peeled, made->spelled).is_separable)
        made->spelled = NULL;
    if (!made->spelled)
        must_be_true(reader, place.taint);
    list_add(&reader->reading->touches, made);
    return place.taint |
           (map_get(reader->written, scene_array(reader->scene, place.pointer)) ? FROM_OUTPUT : FROM_INPUT);
}

/* A routine names it, so the runtime would not see that the stage reads it. */
static bool is_changeable_global(const Symbol *variable)
{
    return variable->storage != STORAGE_AUTOMATIC && !type_is_const(variable->type);
}

static Value read_lvalue(Reader *reader, Expr **slot)
{
    Expr *expr = *slot;
    if (expr->kind == EXPR_NAME && is_spelled_out(expr->type))
        return is_changeable_global(expr->symbol) && !is_given(reader, expr->symbol)
                   ? decline(reader, NOT_UNDERSTOOD)
                   : value_of(reader, expr->symbol);
    Value place = read_place(reader, expr);
    if (!place.local)
        return (Value){.taint = touch(reader, slot, place, false)};
    if (type_holds_pointer(expr->type) || is_changeable_global(place.local))
        return decline(reader, NOT_UNDERSTOOD);
    /* A by-value table's entry is one more parameter. */
    return (Value){.spelled = type_is_integer(expr->type) && place.spelled && !expr_may_trap(place.spelled)
                                  ? place.spelled
                                  : NULL,
                   .taint = place.taint | taint_of(reader, place.local)};
}

static Value read_address(Reader *reader, Expr *expr)
{
    Value place = read_place(reader, expr->left);
    if (place.local && expr->left->kind == EXPR_NAME && is_spelled_out(expr->left->type))
        return decline(reader, NOT_UNDERSTOOD);
    place.spelled = rebuilt(expr, place.spelled, NULL);
    return place;
}

/* ---- Expressions */

static Expr *updated(const Expr *change, const Expr *before, const Expr *operand)
{
    bool adds = change->op == OP_PRE_INCREMENT || change->op == OP_POST_INCREMENT;
    Operator op = change->kind == EXPR_ASSIGN ? change->op : adds ? OP_ADD : OP_SUBTRACT;
    if (!operand || (op != OP_NONE && !before))
        return NULL;
    Expr *value = op == OP_NONE ? expr_copy(operand) : expr_binary(op, expr_copy(before), expr_copy(operand));
    return expr_cast(expr_standing_alone(value), type_unqualified(change->left->type));
}

static Value read_change(Reader *reader, Expr *expr)
{
    Value value =
        expr->kind == EXPR_ASSIGN ? read_value(reader, &expr->right) : (Value){.spelled = expr_int(1)};
    if (expr_divides_by_variable(expr))
        must_be_true(reader, FROM_OUTPUT);
    Value place = read_place(reader, expr->left);
    bool is_whole = expr->left->kind == EXPR_NAME;
    if (!place.local) {
        unsigned before = touch(reader, &expr->left, place, true);
        return (Value){.taint = value.taint | before};
    }
    if (place.local->storage != STORAGE_AUTOMATIC || is_given(reader, place.local) ||
        (!is_whole && type_holds_pointer(expr->type)))
        return decline(reader, NOT_UNDERSTOOD);
    Value before = value_of(reader, place.local);
    bool is_plain = expr->kind == EXPR_ASSIGN && expr->op == OP_NONE;
    value.spelled =
        is_whole && is_spelled_out(expr->type) ? updated(expr, before.spelled, value.spelled) : NULL;
    value.pointer = is_plain ? value.pointer : before.pointer;
    value.local = is_plain ? value.local : before.local;
    value.taint |= place.taint;
    bind(reader, place.local, value);
    return (Value){.pointer = value.pointer, .local = value.local, .taint = taint_of(reader, place.local)};
}

static Value read_call(Reader *reader, Expr *call)
{
    const Symbol *callee = expr_callee(call);
    Intrinsic intrinsic = expr_called_intrinsic(call);
    if (callee ? !routine_is_tame(callee)
               : intrinsic != INTRINSIC_SHARE_APPLY && intrinsic != INTRINSIC_SHARE_IDENTITY)
        return decline(reader, NOT_UNDERSTOOD);
    Value result = {0};
    SymbolList lent = {0};
    for (int i = 0; i < call->arguments.count; i++) {
        Value argument = read_value(reader, &call->arguments.items[i]);
        result.taint |= argument.taint | (argument.local ? taint_of(reader, argument.local) : 0);
        if (call->arguments.items[i]->type->kind == TYPE_POINTER &&
            (!argument.local || is_given(reader, argument.local)))
            return decline(reader, NOT_UNDERSTOOD);
        if (argument.local)
            list_add(&lent, argument.local);
    }
    list_each (variable, lent)
        add_taint(reader, variable, result.taint);
    return type_holds_pointer(call->type) ? decline(reader, NOT_UNDERSTOOD) : result;
}

static unsigned read_initializer(Reader *reader, Initializer *initializer)
{
    unsigned taint = initializer->value ? read_value(reader, &initializer->value).taint : 0;
    list_each (entry, initializer->entries)
        taint |= read_initializer(reader, entry.value);
    return taint;
}

/* The least integer over -1 traps too. A test of the divisor has the runtime rule that out. */
static void read_division(Reader *reader, const Expr *division, Value dividend, Value divisor)
{
    if (!divisor.spelled || reader->control.taint || reader->continued.taint)
        must_be_true(reader, divisor.taint);
    if (!dividend.taint || type_is_unsigned(division->type) ||
        interval_of_expr(division->left).low > interval_of_type(division->type).low ||
        !interval_within(interval_point(-1), interval_of_expr(division->right)))
        return;
    if (!divisor.spelled ||
        __builtin_popcount(separation_of(reader->scene->peeled, divisor.spelled).loops) > 1)
        must_be_true(reader, dividend.taint);
    else if (reader->is_sweep && reader->control.is_in_core && reader->continued.is_in_core)
        add_test(reader, expr_binary(OP_NOT_EQUAL, expr_copy(divisor.spelled), expr_int(-1)), true);
}

static bool is_constant_address(const Expr *expr)
{
    int64_t address = 0;
    return expr->kind == EXPR_CAST ? is_constant_address(expr->left) : constant_integer(expr, &address);
}

/* Of a number made from pointers. The arrays move, and a pointer that leads to no touch stays behind. */
static bool tells_place(const Expr *expr, Value left, Value right)
{
    if (!expr->right)
        return expr->kind == EXPR_CAST && type_is_integer(expr->type) && expr->type->kind != TYPE_BOOL;
    return !(left.pointer && left.pointer == right.pointer) && !(left.local && right.local) &&
           !is_constant_address(expr->left) && !is_constant_address(expr->right);
}

static Value read_operation(Reader *reader, Expr *expr)
{
    Value left = read_value(reader, &expr->left),
          right = expr->right ? read_value(reader, &expr->right) : (Value){0};
    if (expr->op == OP_COMMA)
        return right;
    if (expr_divides_by_variable(expr))
        read_division(reader, expr, left, right);
    Value value = {.taint = left.taint | right.taint};
    bool makes_pointer = expr->type->kind == TYPE_POINTER;
    if (makes_pointer) {
        value.pointer = left.pointer ? left.pointer : right.pointer;
        value.local = left.local ? left.local : right.local;
    } else if (expr->left->type->kind == TYPE_POINTER) {
        return tells_place(expr, left, right) ? decline(reader, "it computes with where its arrays lie")
                                              : value;
    }
    if (makes_pointer && value.local && expr->kind != EXPR_CAST)
        must_be_true(reader, value.taint);
    bool is_exact = is_spelled_out(expr->type) && is_spelled_out(expr->left->type) &&
                    (!expr->right || is_spelled_out(expr->right->type));
    value.spelled = is_exact ? rebuilt(expr, left.spelled, right.spelled) : NULL;
    return value;
}

static Value read_value(Reader *reader, Expr **slot)
{
    Expr *expr = *slot;
    if (expr_modified(expr))
        return read_change(reader, expr);
    if (expr_decayed_array(expr) || (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS))
        return read_address(reader, expr);
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_ENUMERATOR)
        return (Value){.spelled = expr};
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_MEMBER || expr_is_indirection(expr))
        return read_lvalue(reader, slot);
    switch (expr->kind) {
    case EXPR_INTEGER:
        return (Value){.spelled = expr};
    case EXPR_FLOATING:
        return (Value){0};
    case EXPR_SIZEOF:
        return type_has_variable_size(expr->operand_type) ? decline(reader, NOT_UNDERSTOOD)
                                                          : (Value){.spelled = expr};
    case EXPR_BINARY:
        return expr->op == OP_AND || expr->op == OP_OR ? read_logical(reader, expr)
                                                       : read_operation(reader, expr);
    case EXPR_UNARY:
    case EXPR_CAST:
        return read_operation(reader, expr);
    case EXPR_CONDITIONAL:
        return read_choice(reader, expr);
    case EXPR_CALL:
        return read_call(reader, expr);
    case EXPR_COMPOUND_LITERAL:
        return type_holds_pointer(expr->type) ? decline(reader, NOT_UNDERSTOOD)
                                              : (Value){.taint = read_initializer(reader, expr->initializer)};
    default:
        return decline(reader, NOT_UNDERSTOOD);
    }
}

/* ---- Statements */

static void read_declaration(Reader *reader, Symbol *variable)
{
    Initializer *initializer = variable->initializer;
    if (variable->kind != SYMBOL_VARIABLE || variable->storage != STORAGE_AUTOMATIC)
        return;
    if (type_is_variably_modified(variable->type) || variable->attributes.count) {
        decline(reader, NOT_UNDERSTOOD);
    } else if (initializer && initializer->value) {
        Value value = read_value(reader, &initializer->value);
        if (value.spelled && is_spelled_out(variable->type))
            value.spelled = expr_cast(expr_standing_alone(value.spelled), type_unqualified(variable->type));
        bind(reader, variable, value);
    } else {
        bind(reader, variable, (Value){.taint = initializer ? read_initializer(reader, initializer) : 0});
    }
}

static void read_stmt_arm(Reader *reader, void *slot)
{
    read_stmt(reader, slot);
}

/* A `continue` in it skips only the rest of it. What it sets is not known afterwards. */
static void read_loop_body(Reader *reader, Stmt **body, bool repeats)
{
    Control continued = reader->continued;
    SymbolList written = effects_of_stmt(*body).written;
    Value unknown = {0};
    if (repeats) {
        /* All that it reads may reach all that it sets. */
        SymbolList read = stmt_free_variables(*body);
        list_each (variable, read)
            unknown.taint |= taint_of(reader, variable) |
                             (variable->type->kind == TYPE_POINTER ? FROM_INPUT | FROM_OUTPUT : 0);
        list_each (variable, written)
            bind(reader, variable, unknown);
        list_each (variable, read)
            if (value_of(reader, variable).local)
                add_taint(reader, value_of(reader, variable).local, unknown.taint);
    }

    read_stmt(reader, body);
    list_each (variable, written)
        bind(reader, variable, unknown);
    reader->continued = continued;
}

static void read_inner_loop(Reader *reader, Stmt *loop)
{
    LoopShape shape;
    if (loop_recognise(loop, &shape) || !type_is_integer(shape.index->type) ||
        effects_of_stmt(loop).escaping.count) {
        decline(reader, NOT_UNDERSTOOD);
        return;
    }
    read_stmt(reader, &loop->init);
    bind(reader, shape.index, (Value){0});
    unsigned taint = read_value(reader, &loop->value).taint | read_value(reader, &loop->step).taint;
    add_taint(reader, shape.index, taint);
    if (!short_loop_count(&shape))
        must_be_true(reader, taint);
    Control outer = reader->control;
    reader->control.is_certain = false;
    reader->control.taint |= taint;
    read_loop_body(reader, &loop->body, true);
    reader->control = outer;
}

static void read_stmt(Reader *reader, Stmt **slot)
{
    Stmt *stmt = *slot;
    Operand condition = {.slot = &stmt->value};
    int64_t repeats = 1;
    if (stmt->kind == STMT_EXPRESSION) {
        read_value(reader, &stmt->value);
    } else if (stmt->kind == STMT_DECLARATION) {
        read_declaration(reader, stmt->symbol);
    } else if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE) {
        for (int i = 0; !reader->why_not && i < stmt->statements.count; i++)
            read_stmt(reader, &stmt->statements.items[i]);
    } else if (stmt->kind == STMT_IF) {
        read_condition(reader, &condition);
        read_arms(reader, condition.value, condition.truth, read_stmt_arm, &stmt->body,
                  stmt->otherwise ? &stmt->otherwise : NULL);
    } else if (stmt->kind == STMT_CONTINUE) {
        bool is_reached = reader->control.is_in_core && reader->continued.is_in_core;
        reader->continued.taint |= is_reached ? reader->control.taint : 0;
        reader->continued.is_in_core &= !(is_reached && reader->control.is_certain);
    } else if (stmt->kind == STMT_DO && constant_integer(stmt->value, &repeats) && !repeats) {
        read_loop_body(reader, &stmt->body, false);
    } else if (stmt->kind == STMT_FOR) {
        read_inner_loop(reader, stmt);
    } else if (stmt->kind != STMT_EMPTY) {
        decline(reader, NOT_UNDERSTOOD);
    }
}

const char *read_iteration(const Scene *scene, const Map *written, bool is_sweep, Reading *reading)
{
    Control always = {.is_in_core = true, .is_certain = true};
    Reader reader = {scene, written, is_sweep, reading, .control = always, .continued = always};
    Stmt *iteration = scene->peeled->iteration;
    read_stmt(&reader, &iteration);
    return reader.why_not;
}
