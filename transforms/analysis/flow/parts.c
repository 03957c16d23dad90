/* Runs an iteration in the abstract, keeping the bytes that every path has written so far. It enters the
 * functions that get the object's address, and unrolls the loops whose indices choose its elements. A pointer
 * into the object is understood only where pointer_into says so; any other use of one ends the proof. */
#include "transforms/analysis/flow/parts.h"

#include <string.h>

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/analysis/values/loop.h"
#include "transforms/analysis/values/temporaries.h"

enum {
    LARGEST_OBJECT = 2048,
    DEEPEST_CALL = 6,
    /* The nodes that may be visited within calls and unrolled loops. The rest are visited once. */
    MOST_REPEATED_NODES = 40000,
};

typedef struct {
    uint64_t words[LARGEST_OBJECT / 64];
} Bytes;

/* Where an lvalue lies, or a pointer leads. */
typedef struct {
    bool is_in_object;
    bool is_exact; /* otherwise it may be anywhere from `low` to `high` */
    int64_t offset;
    int64_t low, high; /* the member or whole object that an unknown subscript stays within */
} Spot;

typedef struct {
    const Symbol *variable;
    int64_t size;
    Stmt *scope;

    Bytes written;
    Bytes *at_break, *at_return; /* what all such jumps so far have written */
    const Bytes *at_case;        /* NULL outside a switch, and in a loop within one */
    Map pointers;                /* Symbol -> Spot */
    Substitution numbers;        /* of unrolled indices and constant arguments */
    Map constants;
    SymbolSet in_subscripts; /* the variables that have left a subscript unknown */
    SymbolList calls;
    Map effects;           /* of the functions that have been entered */
    int repeats, switches; /* that are around the place */
    int nodes_left;
    bool is_read, is_read_first, is_lost;
} Run;

static void run_expr(Run *run, Expr *expr);
static void run_stmt(Run *run, Stmt *stmt);

/* ---- Sets of bytes */

/* What holds where control cannot get. */
static Bytes all_bytes(void)
{
    Bytes bytes;
    memset(&bytes, 0xff, sizeof bytes);
    return bytes;
}

static void keep_common(Bytes *bytes, const Bytes *other)
{
    for (int i = 0; i < LARGEST_OBJECT / 64; i++)
        bytes->words[i] &= other->words[i];
}

static void add_all(Bytes *bytes, const Bytes *other)
{
    for (int i = 0; i < LARGEST_OBJECT / 64; i++)
        bytes->words[i] |= other->words[i];
}

static void read_bytes(Run *run, int64_t low, int64_t high)
{
    run->is_read_first |= low < 0 || high > run->size;
    for (int64_t byte = low; byte < high && !run->is_read_first; byte++)
        run->is_read_first = !(run->written.words[byte / 64] >> byte % 64 & 1);
}

/* A struct's padding has no value to miss. */
static void read_value(Run *run, const Type *type, int64_t offset)
{
    if (!type_is_complete(type) || type_has_variable_size(type)) {
        run->is_lost = true;
    } else if (type->kind == TYPE_STRUCT) {
        list_each (member, type->tag->members)
            if (member->is_bit_field)
                read_bytes(run, offset, offset + type_size(type));
            else
                read_value(run, member->type, offset + member->offset);
    } else if (type->kind == TYPE_ARRAY && type_size(type) <= run->size && type_size(type->base) > 0) {
        for (int64_t i = 0; i < type->length; i++)
            read_value(run, type->base, offset + i * type_size(type->base));
    } else {
        read_bytes(run, offset, offset + type_size(type));
    }
}

static void write_bytes(Run *run, Spot spot, int64_t count)
{
    for (int64_t byte = spot.offset; spot.is_exact && byte < spot.offset + count && byte < run->size; byte++)
        if (byte >= 0)
            run->written.words[byte / 64] |= UINT64_C(1) << byte % 64;
}

/* ---- Places */

static bool has_fixed_size(const Type *type)
{
    return type->kind != TYPE_FOREIGN && type->kind != TYPE_FUNCTION && type_is_complete(type) &&
           !type_has_variable_size(type);
}

static bool names_object(Expr *expr, void *context)
{
    const Run *run = context;
    return expr->kind == EXPR_NAME &&
           (expr->symbol == run->variable || map_get(&run->pointers, expr->symbol));
}

static bool is_known_number(Run *run, Expr *expr, int64_t *value)
{
    if (!type_is_integer(expr->type) || expr_is_larger(expr, LONGEST_EXPANSION))
        return false;
    Stmt *copy = stmt_expression(clone_expr(expr, &run->numbers));
    fold_constant_variables(&run->constants, copy);
    return expr_is_pure(copy->value) && constant_integer(copy->value, value);
}

/* Operands that C evaluates in any order: none can count on what another writes. */
static void run_beside(Run *run, Expr *expr, const Bytes *before)
{
    Bytes others = run->written;
    run->written = *before;
    run_expr(run, expr);
    add_all(&run->written, &others);
}

static Spot moved(Run *run, Spot spot, const Type *element, Expr *count, int sign)
{
    int64_t number = 0;
    if (is_known_number(run, count, &number) && has_fixed_size(element) && number >= -LARGEST_OBJECT &&
        number <= LARGEST_OBJECT) {
        spot.offset += sign * number * type_size(element);
        return spot;
    }
    /* What it writes is not counted, since its neighbours may come first. */
    Bytes before = run->written;
    run_expr(run, count);
    run->written = before;
    SymbolList variables = expr_free_variables(count);
    set_add_all(&run->in_subscripts, variables);
    spot.is_exact = false;
    return spot;
}

static Spot pointer_into(Run *run, Expr *pointer);

/* If it does not lie in the object, nothing of it has been run. The same goes for pointer_into. */
static Spot place_of_lvalue(Run *run, Expr *lvalue)
{
    if (lvalue->kind == EXPR_NAME && lvalue->symbol == run->variable)
        return (Spot){.is_in_object = true, .is_exact = true, .high = run->size};
    if (lvalue->kind == EXPR_UNARY && lvalue->op == OP_DEREFERENCE)
        return pointer_into(run, lvalue->left);
    if (lvalue->kind == EXPR_INDEX) {
        Spot spot = pointer_into(run, lvalue->left);
        return spot.is_in_object ? moved(run, spot, lvalue->type, lvalue->right, 1) : spot;
    }
    if (lvalue->kind != EXPR_MEMBER)
        return (Spot){0};
    Spot spot = place_of_lvalue(run, lvalue->left);
    spot.offset += lvalue->member->offset;
    spot.is_exact &= !lvalue->member->is_bit_field;
    if (spot.is_exact && lvalue->type->kind == TYPE_ARRAY && has_fixed_size(lvalue->type) &&
        lvalue->type->length > 1) {
        spot.low = spot.offset;
        spot.high = spot.offset + type_size(lvalue->type);
    }
    return spot;
}

/* Such a pointer may be used to reach the neighbours of a member. */
static Spot loosened(const Run *run, Spot spot)
{
    spot.low = 0;
    spot.high = run->size;
    return spot;
}

static Spot pointer_into(Run *run, Expr *pointer)
{
    if (pointer->type->kind != TYPE_POINTER)
        return (Spot){0};
    if (expr_decayed_array(pointer))
        return place_of_lvalue(run, pointer->left);
    if (pointer->kind == EXPR_NAME && map_get(&run->pointers, pointer->symbol))
        return *(const Spot *)map_get(&run->pointers, pointer->symbol);
    if (pointer->kind == EXPR_UNARY && pointer->op == OP_ADDRESS)
        return loosened(run, place_of_lvalue(run, pointer->left));
    if (pointer->kind == EXPR_CAST)
        return loosened(run, pointer_into(run, pointer->left));
    if (pointer->kind != EXPR_BINARY || (pointer->op != OP_ADD && pointer->op != OP_SUBTRACT))
        return (Spot){0};
    Spot spot = pointer_into(run, pointer->left);
    return spot.is_in_object
               ? moved(run, spot, pointer->type->base, pointer->right, pointer->op == OP_ADD ? 1 : -1)
               : spot;
}

static void note_use(Run *run, const Type *type)
{
    run->is_lost |= !has_fixed_size(type) || (type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
}

static void read_spot(Run *run, Spot spot, const Type *type)
{
    note_use(run, type);
    run->is_read = true;
    if (spot.is_exact)
        read_value(run, type, spot.offset);
    else
        read_bytes(run, spot.low, spot.high);
}

/* ---- Calls */

static bool may_change(const Effects *effects, const Symbol *variable)
{
    return list_has(effects->written, variable) || list_has(effects->escaping, variable);
}

static void enter(Run *run, Symbol *callee, ExprList arguments, const Spot *spots)
{
    if (!map_get(&run->effects, callee)) {
        Effects found = effects_of_stmt(callee->body);
        map_put(&run->effects, callee, arena_copy(&found, sizeof found));
    }
    const Effects *effects = map_get(&run->effects, callee);
    list_each (parameter, callee->parameters) {
        int64_t number = 0;
        Expr *argument = arguments.items[parameter_index];
        if (spots[parameter_index].is_in_object)
            map_put(&run->pointers, parameter, arena_copy(&spots[parameter_index], sizeof(Spot)));
        else if (type_is_integer(parameter->type) && parameter->type->kind == argument->type->kind &&
                 !may_change(effects, parameter) && is_known_number(run, argument, &number))
            map_put(&run->numbers.values, parameter, expr_integer(number, type_unqualified(parameter->type)));
    }
    Bytes at_return = all_bytes(), *outer_return = run->at_return;
    Stmt *outer_scope = run->scope;
    run->at_return = &at_return;
    run->scope = callee->body;
    list_add(&run->calls, callee);
    run->repeats++;
    run_stmt(run, callee->body);
    run->repeats--;
    run->calls.count--;
    run->scope = outer_scope;
    run->at_return = outer_return;
    keep_common(&run->written, &at_return);
    list_each (parameter, callee->parameters) {
        map_put(&run->pointers, parameter, NULL);
        map_put(&run->numbers.values, parameter, NULL);
        if (set_has(run->in_subscripts, parameter)) {
            SymbolList variables = expr_free_variables(arguments.items[parameter_index]);
            set_add_all(&run->in_subscripts, variables);
        }
    }
}

static bool can_enter(const Run *run, const Symbol *callee, const Expr *call, const Spot *spots)
{
    if (!callee || !callee->body || (callee->offload && directive_clause(callee->offload, CLAUSE_BIND)) ||
        callee->parameters.count != call->arguments.count || list_has(run->calls, callee) ||
        run->calls.count == DEEPEST_CALL ||
        (!map_get(&run->effects, callee) && stmt_mentions(callee->body, run->variable)))
        return false;
    list_each (parameter, callee->parameters)
        if (spots[parameter_index].is_in_object && parameter->type->kind != TYPE_POINTER)
            return false;
    return true;
}

/* memset and memcpy. Their result is the address, so it must be unused. */
static bool run_block_operation(Run *run, const Expr *call, const Spot *spots)
{
    const Symbol *callee = expr_callee(call);
    bool copies = callee && library_function_is(callee, "memcpy");
    int64_t count = 0;
    if (!callee || (!copies && !library_function_is(callee, "memset")) || call->arguments.count != 3 ||
        !is_known_number(run, call->arguments.items[2], &count) || count < 0 || count > run->size)
        return false;
    if (spots[1].is_in_object) {
        run->is_read = true;
        read_bytes(run, spots[1].is_exact ? spots[1].offset : 0,
                   spots[1].is_exact ? spots[1].offset + count : run->size);
    }
    if (spots[0].is_in_object)
        write_bytes(run, spots[0], count);
    return true;
}

static void run_call(Run *run, Expr *call, bool is_used)
{
    Bytes before = run->written, after = before;
    Spot *spots = NEW_ARRAY(Spot, call->arguments.count + 1);
    bool lends = false;
    run_expr(run, call->left);
    list_each (argument, call->arguments) {
        run->written = before;
        spots[argument_index] = pointer_into(run, argument);
        if (!spots[argument_index].is_in_object)
            run_expr(run, argument);
        lends |= spots[argument_index].is_in_object;
        add_all(&after, &run->written);
    }
    run->written = after;
    if (!lends || (!is_used && run_block_operation(run, call, spots)))
        return;
    if (can_enter(run, expr_callee(call), call, spots))
        enter(run, expr_callee(call), call->arguments, spots);
    else
        run->is_lost = true;
}

/* ---- Expressions */

static bool may_go_on(Run *run)
{
    run->is_lost |= run->repeats > 0 && --run->nodes_left < 0;
    return !run->is_lost;
}

static void run_initializer(Run *run, const Initializer *initializer, const Bytes *before)
{
    if (initializer->value)
        run_beside(run, initializer->value, before);
    list_each (entry, initializer->entries)
        run_initializer(run, entry.value, before);
}

static bool run_store(Run *run, Expr *expr)
{
    Expr *target = expr_modified(expr);
    Spot spot = place_of_lvalue(run, target);
    if (!spot.is_in_object)
        return false;
    if (expr->kind != EXPR_ASSIGN || expr->op != OP_NONE)
        read_spot(run, spot, target->type);
    run_expr(run, expr->right);
    note_use(run, target->type);
    if (!run->is_lost)
        write_bytes(run, spot, type_size(target->type));
    return true;
}

/* One of the two is run. Either may be NULL. */
static void run_either(Run *run, Expr *condition, Stmt *one, Stmt *other)
{
    int64_t holds = 0;
    run_expr(run, condition);
    /* Within a switch, the one that is not taken may hold a case. */
    if (run->repeats > 0 && run->switches == 0 && is_known_number(run, condition, &holds)) {
        run_stmt(run, holds ? one : other);
        return;
    }
    Bytes before = run->written;
    run_stmt(run, one);
    Bytes after_one = run->written;
    run->written = before;
    run_stmt(run, other);
    keep_common(&run->written, &after_one);
}

static void run_operands(Run *run, Expr *expr)
{
    Bytes before = run->written;
    run_beside(run, expr->left, &before);
    run_beside(run, expr->right, &before);
    if (expr->initializer)
        run_initializer(run, expr->initializer, &before);
}

static void run_expr(Run *run, Expr *expr)
{
    if (!expr || !may_go_on(run) || (expr->kind == EXPR_SIZEOF && has_fixed_size(expr->operand_type)) ||
        (expr_modified(expr) && run_store(run, expr)))
        return;
    Spot spot = place_of_lvalue(run, expr);
    if (spot.is_in_object) {
        read_spot(run, spot, expr->type);
    } else if (pointer_into(run, expr).is_in_object) {
        run->is_lost = true;
    } else if (expr->kind == EXPR_CALL) {
        run_call(run, expr, true);
    } else if (expr->kind == EXPR_CONDITIONAL) {
        run_either(run, expr->condition, expr->left ? stmt_expression(expr->left) : NULL,
                   stmt_expression(expr->right));
    } else if (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR)) {
        Stmt *right = stmt_expression(expr->right);
        run_either(run, expr->left, expr->op == OP_AND ? right : NULL, expr->op == OP_AND ? NULL : right);
    } else if (expr->kind == EXPR_BINARY && expr->op == OP_COMMA) {
        run_expr(run, expr->left);
        run_expr(run, expr->right);
    } else if (expr->kind == EXPR_STATEMENT) {
        /* Its last value is used, and its neighbours may run although it jumps away. */
        run->is_lost |= expr->type->kind == TYPE_POINTER && stmt_any_expr(expr->body, names_object, run);
        Bytes before = run->written;
        run_stmt(run, expr->body);
        run->written = before;
    } else {
        run->is_lost |= expr->kind == EXPR_LAMBDA;
        run_operands(run, expr);
    }
}

/* ---- Loops */

static bool takes_address(Expr *expr, void *variable)
{
    return expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && expr_variable(expr->left) == variable;
}

/* How often it runs its whole body, and with which first index; 0 if that is not known. */
static int64_t known_trips(Run *run, Stmt *loop, LoopShape *shape, int64_t *first)
{
    int64_t trips = 0;
    if (loop->kind != STMT_FOR || !loop->init || !stmt_any_expr(loop->body, names_object, run) ||
        loop_recognise(loop, shape) || !shape->constant_step || !is_known_number(run, shape->first, first) ||
        !is_known_number(run, loop_trip_count(shape), &trips))
        return 0;
    Effects effects = effects_of_stmt(loop->body);
    Stmt *scope = stmt_unbraced(loop->init)->kind == STMT_DECLARATION ? loop : run->scope;
    bool is_own = scope && shape->index->storage == STORAGE_AUTOMATIC &&
                  !stmt_any_expr(scope, takes_address, shape->index);
    return is_own && !effects.continues && !effects.breaks ? trips : 0;
}

/* The header of a counted loop writes nothing but its index. */
static void run_counted(Run *run, Stmt *loop, const LoopShape *shape, int64_t first, int64_t trips)
{
    Bytes before = run->written;
    bool was_read_first = run->is_read_first;
    if (!set_has(run->in_subscripts, shape->index))
        run_stmt(run, loop->body);
    if (!set_has(run->in_subscripts, shape->index))
        return;
    run->written = before;
    run->is_read_first = was_read_first;
    run->repeats++;
    for (int64_t trip = 0; trip < trips && may_go_on(run); trip++) {
        map_put(&run->numbers.values, shape->index,
                expr_integer(first + trip * shape->constant_step, type_unqualified(shape->index->type)));
        run_stmt(run, loop->body);
    }
    run->repeats--;
    map_put(&run->numbers.values, shape->index, NULL);
}

/* No iteration has less written than the first, so one visit stands for all. */
static void run_loop(Run *run, Stmt *loop)
{
    Bytes unused = all_bytes(), *outer_break = run->at_break;
    const Bytes *outer_case = run->at_case;
    run->at_break = &unused;
    run->at_case = NULL;
    if (loop->plan) {
        list_each (variable, loop->plan->privates)
            run->is_lost |= expr_any(variable, names_object, run);
        list_each (reduction, loop->plan->reductions)
            run->is_lost |= expr_any(reduction.variable, names_object, run);
    }
    run_stmt(run, loop->init);
    if (loop->kind != STMT_DO)
        run_expr(run, loop->value);
    Bytes before = run->written;
    run_expr(run, loop->kind == STMT_DO ? loop->value : loop->step);
    run->written = before;

    LoopShape shape;
    int64_t first = 0, trips = known_trips(run, loop, &shape, &first);
    if (trips > 0 && trips <= LARGEST_OBJECT) {
        run_counted(run, loop, &shape, first, trips);
    } else {
        run_stmt(run, loop->body);
        /* As in a macro's `do { ... } while (0)`. */
        Effects effects = loop->kind == STMT_DO ? effects_of_stmt(loop->body) : (Effects){.breaks = true};
        if (effects.breaks || effects.continues)
            run->written = before;
    }
    run->at_break = outer_break;
    run->at_case = outer_case;
}

/* ---- Other statements */

static bool has_default(const Stmt *body)
{
    list_each (stmt, body->statements)
        for (const Stmt *label = stmt; label->kind == STMT_CASE; label = label->body)
            if (!label->value)
                return true;
    return false;
}

static void run_switch(Run *run, Stmt *stmt)
{
    run_expr(run, stmt->value);
    Bytes before = run->written, at_break = has_default(stmt->body) ? all_bytes() : before;
    Bytes *outer_break = run->at_break;
    const Bytes *outer_case = run->at_case;
    run->at_break = &at_break;
    run->at_case = &before;
    run->switches++;
    run_stmt(run, stmt->body);
    run->switches--;
    keep_common(&run->written, &at_break);
    run->at_break = outer_break;
    run->at_case = outer_case;
}

static void run_declaration(Run *run, Symbol *declared)
{
    if (declared->kind != SYMBOL_VARIABLE || !declared->initializer)
        return;
    Expr *value = declared->initializer->value;
    Spot spot = value && declared->storage == STORAGE_AUTOMATIC ? pointer_into(run, value) : (Spot){0};
    Bytes before = run->written;
    if (!spot.is_in_object)
        run_initializer(run, declared->initializer, &before);
    run->is_lost |= spot.is_in_object && declared->attributes.count;
    if (declared->type->kind == TYPE_POINTER)
        map_put(&run->pointers, declared, spot.is_in_object ? arena_copy(&spot, sizeof spot) : NULL);
}

static void jump(Run *run, Bytes *target)
{
    if (target)
        keep_common(target, &run->written);
    run->written = all_bytes();
}

static void run_stmt(Run *run, Stmt *stmt)
{
    if (!stmt || !may_go_on(run))
        return;
    switch (stmt->kind) {
    case STMT_EMPTY:
    case STMT_TAG:
        return;
    case STMT_EXPRESSION:
        if (stmt->value->kind == EXPR_CALL)
            run_call(run, stmt->value, false);
        else
            run_expr(run, stmt->value);
        return;
    case STMT_DECLARATION:
        run_declaration(run, stmt->symbol);
        return;
    case STMT_BLOCK:
    case STMT_SEQUENCE:
        list_each (inner, stmt->statements)
            run_stmt(run, inner);
        return;
    case STMT_IF:
        run_either(run, stmt->value, stmt->body, stmt->otherwise);
        return;
    case STMT_SWITCH:
        run_switch(run, stmt);
        return;
    case STMT_CASE:
        run->is_lost |= !run->at_case;
        if (run->at_case)
            run->written = *run->at_case;
        run_stmt(run, stmt->body);
        return;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
        run_loop(run, stmt);
        return;
    case STMT_BREAK:
    case STMT_CONTINUE:
        jump(run, stmt->kind == STMT_BREAK ? run->at_break : NULL);
        return;
    case STMT_RETURN:
        run_expr(run, stmt->value);
        jump(run, run->at_return);
        return;
    case STMT_DIRECTIVE:
    case STMT_PRAGMA:
        /* An atomic needs memory that is not a thread's own, and a region may have a copy of its own. */
        run->is_lost |= stmt_any_expr(stmt, names_object, run);
        run_stmt(run, stmt->body);
        return;
    case STMT_GOTO:
    case STMT_LABEL:
    case STMT_ASM:
        break;
    }
    run->is_lost = true;
}

bool parts_are_written_first(Stmt *loop, const Symbol *variable, Stmt *scope)
{
    if (variable->storage != STORAGE_AUTOMATIC || !has_fixed_size(variable->type) ||
        type_size(variable->type) > LARGEST_OBJECT || stmt_mentions(loop->init, variable) ||
        expr_mentions(loop->value, variable) || expr_mentions(loop->step, variable))
        return false;
    Run run = {.variable = variable,
               .size = type_size(variable->type),
               .scope = scope,
               .nodes_left = MOST_REPEATED_NODES};
    run_stmt(&run, loop->body);
    return run.is_read && !run.is_read_first && !run.is_lost;
}
