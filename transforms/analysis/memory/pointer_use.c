/* See pointer_use.h. Derived values are found without regard to the order of statements. The direction of a
 * step is that of the signs in its source: p[-1 - k] goes back, and p[k - n] may go either way. */
#include "transforms/analysis/memory/pointer_use.h"

#include "ast/constant.h"
#include "ast/query.h"
#include "ast/walk.h"

/* Where a value may lie, from the pointer. None of them: it is not derived from it. */
enum { SAME = 1, AFTER = 2, BEFORE = 4 };

typedef struct {
    const Expr *pointer;
    Map places;         /* of derived variables, and of what callees return */
    SymbolList holders; /* its keys */
    SymbolSet callees;
    Symbol *function; /* whose body is being read */
    bool has_grown;
    PointerUse use;
} Search;

static unsigned places_of_symbol(const Search *search, const Symbol *symbol)
{
    const unsigned *places = map_get(&search->places, symbol);
    return places ? *places : 0;
}

static void derive(Search *search, const Symbol *symbol, unsigned places)
{
    unsigned known = places_of_symbol(search, symbol);
    if (!(places & ~known))
        return;
    if (!known)
        list_add(&search->holders, (Symbol *)symbol);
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

/* What has gone back from an end is taken to stay before it, as in (end - n)[i]. */
static unsigned stepped(unsigned places, unsigned direction)
{
    return (places & ~SAME) | (places & SAME ? (direction ? direction : SAME) : 0);
}

static unsigned places_of(const Search *search, const Expr *expr);

static unsigned places_of_address(const Search *search, const Expr *lvalue)
{
    if (lvalue->kind == EXPR_INDEX) {
        unsigned places = places_of(search, lvalue->left);
        return places ? stepped(places, direction_of(lvalue->right)) : 0;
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
               (expr->kind == EXPR_NAME ? places_of_symbol(search, expr->symbol) : 0);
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
    if (variable && variable->type->kind == TYPE_POINTER && variable->storage == STORAGE_AUTOMATIC)
        derive(search, variable, places);
    else
        search->use.escapes |= places != 0;
}

static void note_call(Search *search, const Expr *call)
{
    Symbol *callee = expr_callee(call);
    list_each (argument, call->arguments) {
        unsigned places = places_of(search, argument);
        if (places && callee && callee->body && argument_index < callee->parameters.count) {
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
    const Expr *changed = expr_modified(expr);
    bool takes_address = expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS;
    if (takes_address && expr->left->kind == EXPR_INDEX) {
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
    } else if (expr->kind == EXPR_CALL) {
        note_call(search, expr);
    } else if (takes_address || (expr->kind == EXPR_CAST && expr->type->kind != TYPE_POINTER &&
                                 expr->type->kind != TYPE_BOOL && expr->type->kind != TYPE_VOID)) {
        search->use.escapes |= places_of(search, expr->left) != 0;
    } else if (expr->kind == EXPR_COMPOUND_LITERAL ||
               (expr->kind == EXPR_STATEMENT && expr->type->kind == TYPE_POINTER)) {
        search->use.escapes |= expr_any(expr, is_derived, search);
    }
    return true;
}

static void note_initializer(Search *search, const Symbol *variable, const Initializer *initializer)
{
    note_assignment(search, variable, places_of(search, initializer->value));
    list_each (entry, initializer->entries)
        note_initializer(search, NULL, entry.value);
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

PointerUse pointer_use(Stmt *code, const Expr *pointer)
{
    Search search = {.pointer = pointer};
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
    search.use.holders = search.holders;
    return search.use;
}

Expr *pointer_start(Expr *pointer)
{
    if (pointer->kind == EXPR_UNARY && pointer->op == OP_ADDRESS && pointer->left->kind == EXPR_INDEX)
        return pointer_start(pointer->left->left);
    bool is_sum = pointer->kind == EXPR_BINARY && (pointer->op == OP_ADD || pointer->op == OP_SUBTRACT);
    bool keeps_start = (is_sum || pointer->kind == EXPR_CAST) && pointer->left->type->kind == TYPE_POINTER;
    return keeps_start ? pointer_start(pointer->left) : pointer;
}
