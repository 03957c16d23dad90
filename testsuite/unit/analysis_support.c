/* A parser's wrapper, and a plain interpreter that shares no reasoning with the analyses. */
#include "analysis_support.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "parser/parser.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/values/loop.h"

#include <string.h>

Fragment fragment_parse(const char *source)
{
    Unit *unit = unit_new(&(Options){.input = "fragment.c"}, stderr);
    parse_text(unit, source, strlen(source));
    if (diagnostics_error_count(unit->diagnostics) > 0)
        internal_error("cannot parse: %s", source);
    Symbol *function = list_last(unit->root->statements)->symbol;
    return (Fragment){unit, function, list_last(function->body->statements)};
}

typedef struct {
    const char *name;
    Symbol *found;
} Lookup;

static bool has_name(Expr *expr, void *context)
{
    Lookup *lookup = context;
    if (expr->kind == EXPR_NAME && string_equal(expr->symbol->name, lookup->name))
        lookup->found = expr->symbol;
    return lookup->found != NULL;
}

Symbol *fragment_variable(const Fragment *fragment, const char *name)
{
    list_each (parameter, fragment->function->parameters)
        if (string_equal(parameter->name, name))
            return parameter;
    Lookup lookup = {.name = name};
    if (!stmt_any_expr(fragment->function->body, has_name, &lookup))
        internal_error("no variable '%s'", name);
    return lookup.found;
}

static int64_t wrapped(int64_t value, const Type *type);

void machine_set(Machine *machine, const Symbol *variable, int64_t value)
{
    if (!map_get(&machine->values, variable))
        map_put(&machine->values, variable, NEW(int64_t));
    *(int64_t *)map_get(&machine->values, variable) = wrapped(value, variable->type);
}

static int64_t value_of(const Machine *machine, const Symbol *variable)
{
    const int64_t *value = map_get(&machine->values, variable);
    if (!value)
        internal_error("'%s' has no value", variable->name);
    return *value;
}

static int64_t size_of(const Machine *machine, const Type *type)
{
    if (type->kind != TYPE_ARRAY)
        return type_size(type);
    return (type->extent ? value_of(machine, type->extent) : type->length) * size_of(machine, type->base);
}

static int64_t wrapped(int64_t value, const Type *type)
{
    if (!type_is_integer(type) || type_size(type) == 8)
        return value;
    uint64_t modulus = UINT64_C(1) << 8 * type_size(type);
    uint64_t bits = (uint64_t)value & (modulus - 1);
    return !type_is_unsigned(type) && bits >= modulus / 2 ? (int64_t)(bits - modulus) : (int64_t)bits;
}

static int64_t moved(Machine *machine, int64_t pointer, int64_t elements, int64_t size)
{
    const int64_t largest_array = INT64_C(1) << 36;
    machine->has_failed |= elements > largest_array || elements < -largest_array;
    return machine->has_failed ? pointer : pointer + elements * size;
}

static int64_t address_of(Machine *machine, const Expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER)
        return address_of(machine, lvalue->left) + lvalue->member->offset;
    machine->subscript_depth++;
    int64_t pointer = machine_evaluate(machine, lvalue->left);
    int64_t elements = lvalue->right ? machine_evaluate(machine, lvalue->right) : 0;
    machine->subscript_depth--;
    return moved(machine, pointer, elements, size_of(machine, lvalue->type));
}

static int64_t touch(Machine *machine, const Expr *lvalue, bool is_write)
{
    int64_t address = address_of(machine, lvalue);
    Touch made = machine->position;
    made.lvalue = lvalue;
    made.address = address;
    made.size = type_size(lvalue->type);
    made.is_write = is_write;
    made.is_read = true;
    list_add(&machine->touches, made);
    return (int64_t)(((uint64_t)address * 2654435761U >> 13) % 5);
}

static int64_t compare(Operator op, int64_t a, int64_t b, bool is_unsigned)
{
    bool is_less = is_unsigned ? (uint64_t)a < (uint64_t)b : a < b;
    if (op == OP_EQUAL || op == OP_NOT_EQUAL)
        return (a == b) == (op == OP_EQUAL);
    if (op == OP_LESS || op == OP_GREATER_EQUAL)
        return is_less == (op == OP_LESS);
    return (is_less || a == b) == (op == OP_LESS_EQUAL);
}

static int64_t compute(Machine *machine, Operator op, int64_t a, int64_t b, const Type *type)
{
    bool is_unsigned = type_is_integer(type) && type_is_unsigned(type);
    if (operator_is_comparison(op))
        return compare(op, a, b, is_unsigned);
    if (op == OP_SHIFT_LEFT)
        return wrapped((int64_t)((uint64_t)a << b), type);
    if (op == OP_BIT_AND || op == OP_BIT_XOR)
        return op == OP_BIT_AND ? a & b : a ^ b;
    __int128 x = is_unsigned ? (__int128)(uint64_t)a : a;
    __int128 y = is_unsigned ? (__int128)(uint64_t)b : b;
    __int128 exact;
    if (op == OP_SHIFT_RIGHT)
        exact = x >> b;
    else if (op == OP_ADD || op == OP_SUBTRACT)
        exact = op == OP_ADD ? x + y : x - y;
    else if (op == OP_MULTIPLY)
        exact = (__int128)a * b;
    else if ((op == OP_DIVIDE || op == OP_REMAINDER) && b != 0)
        exact = op == OP_DIVIDE ? x / y : x % y;
    else
        internal_error("cannot run '%s'", operator_spelling(op));
    int64_t result = wrapped((int64_t)exact, type);
    machine->has_failed |= !is_unsigned && result != exact;
    if (machine->subscript_depth > 0 && type_size(type) == 8 && op != OP_SHIFT_RIGHT && op != OP_DIVIDE &&
        op != OP_REMAINDER)
        machine->has_overflowed_subscript |= result != (op == OP_MULTIPLY ? exact
                                                        : op == OP_ADD    ? (__int128)a + b
                                                                          : (__int128)a - b);
    return result;
}

static bool is_wide(const Type *type)
{
    return type_is_floating(type) || (type_is_integer(type) && type_size(type) > 8);
}

static bool is_extreme(const Expr *expr)
{
    return expr_called_intrinsic(expr) == INTRINSIC_LEAST ||
           expr_called_intrinsic(expr) == INTRINSIC_GREATEST;
}

/* A part of a test that is made in a type wider than long, or the least or greatest of two. */
static __int128 wide_value(Machine *machine, const Expr *expr)
{
    if (is_extreme(expr)) {
        __int128 a = wide_value(machine, expr->arguments.items[0]),
                 b = wide_value(machine, expr->arguments.items[1]);
        bool is_less =
            is_wide(expr->type) ? a < b : compute(machine, OP_LESS, (int64_t)a, (int64_t)b, expr->type);
        return is_less == (expr_called_intrinsic(expr) == INTRINSIC_LEAST) ? a : b;
    }
    if (!is_wide(expr->type))
        return machine_evaluate(machine, expr);
    if (expr->kind == EXPR_CONDITIONAL)
        return wide_value(machine, machine_evaluate(machine, expr->condition) ? expr->left : expr->right);
    __int128 left = wide_value(machine, expr->left);
    if (expr->kind != EXPR_BINARY)
        return expr->op == OP_NEGATE ? -left : left;
    __int128 right = wide_value(machine, expr->right);
    if (expr->op == OP_DIVIDE || expr->op == OP_SHIFT_RIGHT)
        return expr->op == OP_DIVIDE ? left / right : left >> right;
    if (expr->op != OP_MULTIPLY)
        return expr->op == OP_ADD ? left + right : left - right;
    const __int128 huge = (__int128)1 << 120;
    __int128 product;
    if (__builtin_mul_overflow(left, right, &product) || product > huge || product < -huge)
        return (left < 0) == (right < 0) ? huge : -huge;
    return product;
}

static int64_t binary(Machine *machine, const Expr *expr)
{
    const Type *type = expr->left->type;
    if (is_wide(type)) {
        __int128 lead = wide_value(machine, expr->left) - wide_value(machine, expr->right);
        return compare(expr->op, (lead > 0) - (lead < 0), 0, false);
    }
    int64_t left = machine_evaluate(machine, expr->left);
    if (expr->op == OP_AND || expr->op == OP_OR)
        return (left != 0) == (expr->op == OP_AND) ? machine_evaluate(machine, expr->right) != 0 : left != 0;
    int64_t right = machine_evaluate(machine, expr->right);
    if (expr->type->kind == TYPE_POINTER)
        return moved(machine, left, right,
                     (expr->op == OP_ADD ? 1 : -1) * size_of(machine, expr->type->base));
    return compute(machine, expr->op, left, right, type);
}

/* What acc2cuda/count.cuh gives, step by step. */
static int64_t count_call(Machine *machine, const Expr *call)
{
    static const Intrinsic counts[] = {INTRINSIC_COUNT_BELOW, INTRINSIC_COUNT_UP_TO, INTRINSIC_COUNT_ABOVE,
                                       INTRINSIC_COUNT_DOWN_TO, INTRINSIC_COUNT_UNTIL};
    static const Operator tests[] = {OP_LESS, OP_LESS_EQUAL, OP_GREATER, OP_GREATER_EQUAL, OP_NOT_EQUAL};
    int which = 0;
    while (expr_called_intrinsic(call) != counts[which])
        which++;
    const Type *index_type = call->left->template_arguments.items[0]->type;
    const Type *bound_type = call->left->template_arguments.items[1]->type;
    int64_t index = wrapped(machine_evaluate(machine, call->arguments.items[0]), index_type);
    int64_t bound = wrapped(machine_evaluate(machine, call->arguments.items[1]), bound_type);
    uint64_t step = (uint64_t)machine_evaluate(machine, call->arguments.items[2]);
    int64_t count = 0;
    for (; count < INT16_MAX && compute(machine, tests[which], wrapped(index, bound_type), bound, bound_type);
         count++)
        index = wrapped((int64_t)((uint64_t)index + step), index_type);
    return count;
}

static int64_t modify(Machine *machine, const Expr *expr)
{
    int64_t value = expr->right ? machine_evaluate(machine, expr->right) : 1;
    if (expr->left->kind != EXPR_NAME) {
        touch(machine, expr->left, true);
        list_last(machine->touches).is_read = expr->op != OP_NONE;
        list_last(machine->touches).stored = value;
        return value;
    }
    Operator op = expr->op;
    if (operator_is_step(op))
        op = op == OP_PRE_INCREMENT || op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT;
    int64_t old = op == OP_NONE ? 0 : value_of(machine, expr->left->symbol);
    if (op != OP_NONE) {
        const Type *type = expr->right ? expr->operand_type : type_promoted(expr->type);
        value = wrapped(compute(machine, op, wrapped(old, type), wrapped(value, type), type), expr->type);
    }
    machine_set(machine, expr->left->symbol, value);
    return operator_precedence(expr->op) == PRECEDENCE_POSTFIX ? old : value;
}

int64_t machine_evaluate(Machine *machine, const Expr *expr)
{
    if (expr_modified(expr))
        return modify(machine, expr);
    if (expr->kind == EXPR_INTEGER)
        return wrapped((int64_t)expr->integer, expr->type);
    if (expr->kind == EXPR_NAME)
        return value_of(machine, expr->symbol);
    if (expr->kind == EXPR_BINARY)
        return binary(machine, expr);
    if (expr->kind == EXPR_CONDITIONAL)
        return machine_evaluate(machine,
                                machine_evaluate(machine, expr->condition) ? expr->left : expr->right);
    if (expr->op == OP_ADDRESS || (expr->kind == EXPR_CAST && expr->left->type->kind == TYPE_ARRAY))
        return address_of(machine, expr->left);
    if (expr->kind == EXPR_CAST)
        return wrapped((int64_t)wide_value(machine, expr->left), expr->type);
    if (expr->op == OP_NOT)
        return !machine_evaluate(machine, expr->left);
    if (expr->op == OP_NEGATE)
        return compute(machine, OP_SUBTRACT, 0, machine_evaluate(machine, expr->left), expr->type);
    if (expr->op == OP_COMPLEMENT)
        return wrapped(~machine_evaluate(machine, expr->left), expr->type);
    if (expr->kind == EXPR_CALL)
        return is_extreme(expr) ? (int64_t)wide_value(machine, expr) : count_call(machine, expr);
    return touch(machine, expr, false);
}

typedef enum { GOES_ON, CONTINUES, BREAKS } Outcome;

static Outcome run(Machine *machine, const Stmt *stmt);

static void run_loop(Machine *machine, const Stmt *loop)
{
    run(machine, loop->init);
    RunningLoop *running = &machine->position.loops[machine->position.depth++];
    *running = (RunningLoop){.loop = loop, .run = ++machine->runs};
    for (;; machine_evaluate(machine, loop->step)) {
        running->iteration = value_of(machine, loop_initialised_variable(loop));
        machine->has_failed |= ++machine->iterations == machine->most_iterations;
        if (!machine_evaluate(machine, loop->value) || machine->has_failed)
            break;
        if (machine->position.depth == 1)
            list_add(&machine->outer_indices, running->iteration);
        if (run(machine, loop->body) == BREAKS)
            break;
    }
    machine->position.depth--;
}

static Outcome run(Machine *machine, const Stmt *stmt)
{
    if (!stmt)
        return GOES_ON;
    if (stmt->kind == STMT_CONTINUE || stmt->kind == STMT_BREAK)
        return stmt->kind == STMT_CONTINUE ? CONTINUES : BREAKS;
    if (stmt->kind == STMT_IF)
        return run(machine, machine_evaluate(machine, stmt->value) ? stmt->body : stmt->otherwise);
    if (stmt->kind == STMT_FOR)
        run_loop(machine, stmt);
    if (stmt->kind == STMT_EXPRESSION)
        machine_evaluate(machine, stmt->value);
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer)
        machine_set(machine, stmt->symbol, machine_evaluate(machine, stmt->symbol->initializer->value));
    list_each (child, stmt->statements) {
        Outcome outcome = run(machine, child);
        if (outcome != GOES_ON)
            return outcome;
    }
    return GOES_ON;
}

void machine_run(Machine *machine, const Stmt *stmt)
{
    run(machine, stmt);
}
