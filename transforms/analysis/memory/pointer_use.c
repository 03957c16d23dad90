/* See pointer_use.h. Derived values are found without regard to the order of statements. The direction of a
 * step is that of the signs in its source: p[-1 - k] goes back, and p[k - n] may go either way. */
#include "transforms/analysis/memory/pointer_use.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"

/* Where a value may lie, from the pointer. None of them: it is not derived from it. */
enum { SAME = 1, AFTER = 2, BEFORE = 4, TURNED = 8 };

typedef struct {
    const Expr *pointer;
    Map places;           /* of derived variables and members, and of what callees return */
    Map arguments;        /* a callee's parameter -> what the last call passed */
    bool follows_members; /* by their names alone, whichever struct holds them */
    SymbolSet callees;
    Symbol *function; /* whose body is being read */
    bool has_grown;
    PointerUse use;
} Search;

static unsigned places_of_symbol(const Search *search, const void *symbol)
{
    const unsigned *places = map_get(&search->places, symbol);
    return places ? *places : 0;
}

static void derive(Search *search, const void *symbol, unsigned places)
{
    unsigned known = places_of_symbol(search, symbol);
    if (!(places & ~known))
        return;
    places |= known;
    map_put(&search->places, symbol, arena_copy(&places, sizeof places));
    search->has_grown = true;
}

static unsigned reversed(unsigned places)
{
    return (places & SAME) | (places & AFTER ? BEFORE : 0) | (places & BEFORE ? AFTER : 0);
}

/* A lone -1 beside other terms is that of a subscript that counts from one. */
static unsigned direction_of(const Expr *offset)
{
    int64_t value = 0;
    if (constant_integer(offset, &value))
        return value == 0 ? SAME : value > 0 ? AFTER : BEFORE;
    if (offset->kind == EXPR_CAST && type_is_integer(offset->left->type))
        return !offset->is_implicit && type_is_unsigned(offset->type) ? AFTER : direction_of(offset->left);
    if (offset->kind == EXPR_UNARY && offset->op == OP_NEGATE)
        return reversed(direction_of(offset->left));
    if (offset->kind != EXPR_BINARY || !type_is_integer(offset->left->type))
        return AFTER;
    unsigned left = direction_of(offset->left);
    unsigned right = direction_of(offset->right);
    if (offset->op == OP_SUBTRACT && constant_integer(offset->right, &value) && value == 1)
        return left;
    if (offset->op == OP_ADD || offset->op == OP_SUBTRACT)
        return (left | (offset->op == OP_ADD ? right : reversed(right))) & (AFTER | BEFORE);
    return offset->op == OP_MULTIPLY && (left == BEFORE) != (right == BEFORE) ? BEFORE : AFTER;
}

/* What has gone back from an end counts as before it, but (p - n)[i] has turned, and may pass it again. */
static unsigned stepped(unsigned places, unsigned direction)
{
    return (places & ~SAME) | (places & SAME ? (direction ? direction : SAME) : 0) |
           ((places & BEFORE) && (direction & AFTER) ? TURNED : 0);
}

static unsigned places_of(const Search *search, const Expr *expr);

static unsigned places_of_address(const Search *search, const Expr *lvalue)
{
    if (lvalue->kind == EXPR_INDEX) {
        unsigned places = places_of(search, lvalue->left);
        /* A subscript stays within its row or member. */
        unsigned possible = expr_unconverted(lvalue->left)->type->kind == TYPE_ARRAY ? places | ~TURNED : ~0U;
        return places ? stepped(places, direction_of(lvalue->right)) & possible : 0;
    }
    if (lvalue->kind == EXPR_UNARY && lvalue->op == OP_DEREFERENCE)
        return places_of(search, lvalue->left);
    if (lvalue->kind == EXPR_MEMBER)
        return places_of_address(search, lvalue->left);
    return lvalue->type->kind == TYPE_ARRAY && expr_equal(lvalue, search->pointer) ? SAME : 0;
}

static unsigned places_of_sum(const Search *search, const Expr *sum)
{
    bool is_swapped = sum->left->type->kind != TYPE_POINTER;
    unsigned places = places_of(search, is_swapped ? sum->right : sum->left);
    unsigned direction = places ? direction_of(is_swapped ? sum->left : sum->right) : 0;
    return stepped(places, sum->op == OP_SUBTRACT ? reversed(direction) : direction);
}

static unsigned step_direction(Operator op)
{
    return op == OP_PRE_INCREMENT || op == OP_POST_INCREMENT ? AFTER : BEFORE;
}

static unsigned places_of(const Search *search, const Expr *expr)
{
    if (!expr || !expr->type || expr->type->kind != TYPE_POINTER)
        return 0;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_MEMBER)
        return (expr_equal(expr, search->pointer) ? SAME : 0) |
               places_of_symbol(search, expr->kind == EXPR_NAME ? (void *)expr->symbol : expr->member);
    if (expr->kind == EXPR_CAST)
        return expr->left->type->kind == TYPE_ARRAY ? places_of_address(search, expr->left)
                                                    : places_of(search, expr->left);
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS)
        return places_of_address(search, expr->left);
    if (expr->kind == EXPR_UNARY && (expr->op == OP_POST_INCREMENT || expr->op == OP_POST_DECREMENT))
        return places_of(search, expr->left);
    if (expr->kind == EXPR_UNARY && operator_is_step(expr->op))
        return stepped(places_of(search, expr->left), step_direction(expr->op));
    if (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN)
        return expr->op == OP_ADD || expr->op == OP_SUBTRACT ? places_of_sum(search, expr)
                                                             : places_of(search, expr->right);
    if (expr->kind == EXPR_CONDITIONAL)
        return places_of(search, expr->left ? expr->left : expr->condition) | places_of(search, expr->right);
    return expr->kind == EXPR_CALL && expr_callee(expr) ? places_of_symbol(search, expr_callee(expr)) : 0;
}

/* ---- Uses */

static void note_access(Search *search, unsigned places)
{
    search->use.goes_back |= (places & BEFORE) != 0;
    /* A variable that walks down from an end starts there. */
    search->use.goes_forward |= (places & AFTER) || places == SAME;
    search->use.turns |= (places & TURNED) != 0;
}

static void note_steps_back(Search *search, Expr *offset, bool is_subtracted)
{
    int64_t value = 0;
    if (constant_integer(offset, &value)) {
        if (is_subtracted ? value > 1 : value < -1 && value > INT64_MIN)
            list_add(&search->use.steps_back, expr_int(is_subtracted ? value : -value));
    } else if (offset->kind == EXPR_CAST && type_is_integer(offset->left->type)) {
        note_steps_back(search, offset->left, is_subtracted);
    } else if (offset->kind == EXPR_UNARY && offset->op == OP_NEGATE) {
        note_steps_back(search, offset->left, !is_subtracted);
    } else if (offset->kind == EXPR_BINARY && (offset->op == OP_ADD || offset->op == OP_SUBTRACT) &&
               type_is_integer(offset->left->type)) {
        note_steps_back(search, offset->left, is_subtracted);
        note_steps_back(search, offset->right, is_subtracted != (offset->op == OP_SUBTRACT));
    } else if (is_subtracted) {
        Expr *argument = offset->kind == EXPR_NAME ? map_get(&search->arguments, offset->symbol) : NULL;
        list_add(&search->use.steps_back, argument ? argument : offset);
    }
}

/* p[k], p + k, p -= k */
static void note_step(Search *search, const Expr *expr)
{
    bool is_sum = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) &&
                  (expr->op == OP_ADD || expr->op == OP_SUBTRACT);
    if ((is_sum || expr->kind == EXPR_INDEX) && type_is_integer(expr->right->type) &&
        places_of(search, expr->left))
        note_steps_back(search, expr->right, is_sum && expr->op == OP_SUBTRACT);
}

static Expr *as_pointer(Expr *operand)
{
    while (operand->kind == EXPR_CAST && type_is_integer(operand->type) && type_size(operand->type) >= 8)
        operand = operand->left;
    return operand->type->kind == TYPE_POINTER ? operand : NULL;
}

static bool is_null(const Expr *pointer)
{
    while (pointer->kind == EXPR_CAST)
        pointer = pointer->left;
    return pointer->kind == EXPR_INTEGER;
}

static void note_assignment(Search *search, const Symbol *variable, unsigned places)
{
    if (variable && places)
        list_add(&search->use.holders, (Symbol *)variable);
    if (variable && variable->type->kind == TYPE_POINTER && variable->storage == STORAGE_AUTOMATIC)
        derive(search, variable, places);
    else
        search->use.escapes |= places != 0;
}

static void note_member(Search *search, const Member *member, const Expr *value)
{
    if (search->follows_members && member)
        derive(search, member, places_of(search, value));
}

static void note_initializer(Search *search, const Symbol *variable, const Initializer *initializer)
{
    note_assignment(search, variable, places_of(search, initializer->value));
    list_each (entry, initializer->entries) {
        note_member(search, entry.member, entry.value->value);
        note_initializer(search, NULL, entry.value);
    }
}

static void note_argument(Search *search, const Symbol *parameter, Expr *argument)
{
    Expr *passed_on = expr_variable(argument) ? map_get(&search->arguments, expr_variable(argument)) : NULL;
    map_put(&search->arguments, parameter, passed_on ? passed_on : argument);
}

static void note_call(Search *search, const Expr *call)
{
    Symbol *callee = expr_callee(call);
    if (search->follows_members && callee && callee->body)
        set_add(&search->callees, callee);
    list_each (argument, call->arguments) {
        unsigned places = places_of(search, argument);
        bool has_parameter = callee && callee->body && argument_index < callee->parameters.count;
        if (has_parameter && type_is_integer(argument->type))
            note_argument(search, callee->parameters.items[argument_index], argument);
        if (places && has_parameter) {
            set_add(&search->callees, callee);
            note_assignment(search, callee->parameters.items[argument_index], places);
        } else {
            search->use.escapes |= places != 0;
        }
    }
}

static bool is_derived(Expr *expr, void *search)
{
    return places_of(search, expr) != 0;
}

static void search_in(Search *search, Stmt *code, Expr *expr);

static bool search_comparison(Search *search, const Expr *expr)
{
    if (expr->kind != EXPR_BINARY || (expr->op != OP_SUBTRACT && !operator_is_comparison(expr->op)))
        return false;
    Expr *sides[] = {as_pointer(expr->left), as_pointer(expr->right)};
    if (!sides[0] || !sides[1])
        return false;
    for (int i = 0; i < 2; i++) {
        if (places_of(search, sides[i]) && !is_null(sides[!i])) {
            list_add(&search->use.compared, sides[i]);
            list_add(&search->use.others, sides[!i]);
        }
        search_in(search, NULL, sides[i]);
    }
    return true;
}

static bool search_expr(Expr **slot, void *context)
{
    Search *search = context;
    Expr *expr = *slot;
    if (search_comparison(search, expr))
        return false;
    note_step(search, expr);
    const Expr *changed = expr_modified(expr);
    bool takes_address = expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS;
    if (takes_address && expr->left->kind == EXPR_INDEX) {
        note_step(search, expr->left);
        search_in(search, NULL, expr->left->left);
        search_in(search, NULL, expr->left->right);
        return false;
    }
    if (expr->kind == EXPR_INDEX || (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE)) {
        note_access(search, places_of_address(search, expr));
    } else if (changed) {
        unsigned places = expr->kind == EXPR_UNARY
                              ? stepped(places_of(search, changed), step_direction(expr->op))
                              : places_of(search, expr);
        note_assignment(search, changed->kind == EXPR_NAME ? changed->symbol : NULL, places);
        note_member(search, changed->kind == EXPR_MEMBER ? changed->member : NULL, expr);
    } else if (expr->kind == EXPR_CALL) {
        note_call(search, expr);
    } else if (takes_address || (expr->kind == EXPR_CAST && expr->type->kind != TYPE_POINTER &&
                                 expr->type->kind != TYPE_BOOL && expr->type->kind != TYPE_VOID)) {
        search->use.escapes |= places_of(search, expr->left) != 0;
    } else if (expr->kind == EXPR_COMPOUND_LITERAL ||
               (expr->kind == EXPR_STATEMENT && expr->type->kind == TYPE_POINTER)) {
        search->use.escapes |= expr_any(expr, is_derived, search);
        if (expr->kind == EXPR_COMPOUND_LITERAL)
            note_initializer(search, NULL, expr->initializer);
    }
    return true;
}

static bool search_stmt(Stmt **slot, void *context)
{
    Search *search = context;
    const Stmt *stmt = *slot;
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer)
        note_initializer(search, stmt->symbol, stmt->symbol->initializer);
    if (stmt->kind == STMT_ASM)
        search->use.escapes |= stmt_any_expr(*slot, is_derived, search);
    if (stmt->kind == STMT_RETURN && search->function)
        derive(search, search->function, places_of(search, stmt->value));
    return true;
}

static void search_in(Search *search, Stmt *code, Expr *expr)
{
    Visitor visitor = {.stmt = search_stmt, .expr = search_expr, .context = search};
    walk_stmt(&code, &visitor);
    walk_expr(&expr, &visitor);
}

static PointerUse search_all(Stmt *code, const Expr *pointer, bool follows_members)
{
    Search search = {.pointer = pointer, .follows_members = follows_members};
    do {
        search.has_grown = false;
        search.use = (PointerUse){0};
        search.function = NULL;
        search_in(&search, code, NULL);
        list_each (callee, search.callees.list) {
            search.function = callee;
            search_in(&search, callee->body, NULL);
        }
    } while (search.has_grown);
    return search.use;
}

PointerUse pointer_use(Stmt *code, const Expr *pointer)
{
    PointerUse use = search_all(code, pointer, false);
    /* for (q = end - n; q < end; q++) */
    list_each (other, use.others)
        use.turns &= !expr_equal(other, pointer);
    if (use.escapes && !use.goes_forward) {
        /* One member may hold a beginning in one struct and an end in another, but then they are compared. */
        PointerUse through_members = search_all(code, pointer, true);
        use.goes_forward = through_members.goes_forward && !through_members.compared.count;
    }
    return use;
}

Expr *pointer_start(Expr *pointer)
{
    if (pointer->kind == EXPR_UNARY && pointer->op == OP_ADDRESS && pointer->left->kind == EXPR_INDEX)
        return pointer_start(pointer->left->left);
    bool is_sum = pointer->kind == EXPR_BINARY && (pointer->op == OP_ADD || pointer->op == OP_SUBTRACT);
    bool keeps_start = (is_sum || pointer->kind == EXPR_CAST) && pointer->left->type->kind == TYPE_POINTER;
    return keeps_start ? pointer_start(pointer->left) : pointer;
}
