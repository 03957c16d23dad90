/* A compound literal is an object that lives as long as its block, but in C++ a temporary. One that is used
 * only for its value stays; any other gets a variable.
 *
 *     p = (int[]){n, 2};      ->      int literal[2];  ...  p = (literal[0] = n, literal[1] = 2, literal);
 */
#include "ast/edit/build.h"
#include "transforms/targets/cxx/support/lowering.h"

enum { MOST_COMMAS = 16 };

typedef struct {
    Stmt *stmt;
    StmtList variables;
} Scope;

typedef struct {
    Map places; /* the literals that are used as objects */
    LIST(Scope) scopes;
    int static_depth; /* within the initializer of a static variable */
} Literals;

static void note_place(Expr *operand, void *places)
{
    if (operand->kind == EXPR_COMPOUND_LITERAL)
        map_put(places, operand, operand);
}

/* GNU C casts a value to a union that has a member of its type. */
static void lower_cast_to_union(Expr *cast)
{
    Initializer *value = NEW(Initializer);
    value->type = cast->left->type;
    value->value = cast->left;
    cast->kind = EXPR_COMPOUND_LITERAL;
    cast->left = NULL;
    cast->initializer = NEW(Initializer);
    cast->initializer->type = cast->type;
    Member *chosen = cast->type->tag->members.items[0];
    for (int i = cast->type->tag->members.count - 1; i >= 0; i--) {
        Member *member = cast->type->tag->members.items[i];
        if (type_compatible(type_unqualified(member->type), type_unqualified(value->type)))
            chosen = member;
    }
    value->type = chosen->type;
    list_add(&cast->initializer->entries, (InitializerEntry){.member = chosen, .value = value});
}

static bool enter_expr(Expr **slot, void *context)
{
    Literals *literals = ((Lowering *)context)->state;
    Expr *expr = *slot;
    if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_UNION &&
        expr->left->type->tag != expr->type->tag && expr->left->type->kind != TYPE_FOREIGN)
        lower_cast_to_union(expr);
    each_place_operand(expr, note_place, &literals->places);
    return true;
}

static Expr *as_static_object(Lowering *lowering, const Expr *literal)
{
    Symbol *object = symbol_variable("literal", literal->type);
    object->linkage = LINKAGE_INTERNAL;
    object->storage = STORAGE_STATIC;
    object->space = lowering->on_device ? SPACE_DEVICE : SPACE_HOST;
    object->initializer = literal->initializer;
    add_to_file_scope(lowering, stmt_define(object, NULL));
    return expr_name(object);
}

static Expr *as_automatic_object(Scope *scope, Expr *literal)
{
    Symbol *object = symbol_variable("literal", type_without(literal->type, QUALIFIER_CONST));
    list_add(&scope->variables, stmt_define(object, NULL));
    if (literal->type->kind != TYPE_ARRAY) {
        Expr *value = literal->initializer->value ? literal->initializer->value : literal;
        return expr_binary(OP_COMMA, expr_assign(expr_name(object), value), expr_name(object));
    }
    StmtList steps = initializer_statements(expr_name(object), literal->initializer, false);
    bool fits_commas = steps.count <= MOST_COMMAS;
    list_each (step, steps)
        fits_commas &= step->kind == STMT_EXPRESSION;
    if (!fits_commas)
        return expr_unary(OP_DEREFERENCE, expr_after(steps, expr_unary(OP_ADDRESS, expr_name(object))));
    Expr *sequence = NULL;
    list_each (step, steps)
        sequence = sequence ? expr_binary(OP_COMMA, sequence, step->value) : step->value;
    if (!sequence)
        return expr_name(object);
    Expr *array = expr_binary(OP_COMMA, sequence, expr_name(object));
    array->right = expr_name(object);
    array->type = object->type;
    return array;
}

static void leave_expr(Expr **slot, void *context)
{
    Lowering *lowering = context;
    Literals *literals = lowering->state;
    Expr *literal = *slot;
    if (literal->kind != EXPR_COMPOUND_LITERAL)
        return;
    if (!map_get(&literals->places, literal) && literal->type->kind != TYPE_ARRAY) {
        Expr *value = literal->initializer->value;
        literal->type = type_unqualified(literal->type);
        if (value || type_is_scalar(literal->type))
            *slot = expr_cast(value ? value : expr_int(0), literal->type);
    } else if (literals->static_depth || !literals->scopes.count) {
        *slot = as_static_object(lowering, literal);
    } else {
        *slot = as_automatic_object(&list_last(literals->scopes), literal);
    }
}

static bool is_static_variable(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE &&
           stmt->symbol->storage != STORAGE_AUTOMATIC;
}

/* The body of a loop is a block even without braces, which matters when threads share out the loop. */
static bool is_scope(const Literals *literals, const Stmt *stmt)
{
    const Stmt *around = literals->scopes.count ? list_last(literals->scopes).stmt : NULL;
    return stmt->kind == STMT_BLOCK || stmt->kind == STMT_FOR ||
           (around && around->kind == STMT_FOR && around->body == stmt);
}

static bool enter_stmt(Stmt **slot, void *context)
{
    Literals *literals = ((Lowering *)context)->state;
    literals->static_depth += is_static_variable(*slot);
    if (is_scope(literals, *slot))
        list_add(&literals->scopes, (Scope){.stmt = *slot});
    return true;
}

static void leave_stmt(Stmt **slot, void *context)
{
    Literals *literals = ((Lowering *)context)->state;
    Stmt *stmt = *slot;
    literals->static_depth -= is_static_variable(stmt);
    if (!literals->scopes.count || list_last(literals->scopes).stmt != stmt)
        return;
    StmtList variables = literals->scopes.items[--literals->scopes.count].variables;
    list_each (variable, variables) {
        if (stmt->kind == STMT_FOR)
            list_add(&list_last(literals->scopes).variables, variable);
        else if (stmt->kind == STMT_BLOCK)
            list_insert(&stmt->statements, variable_index, variable);
    }
    if (variables.count && stmt->kind != STMT_FOR && stmt->kind != STMT_BLOCK) {
        list_add(&variables, stmt);
        *slot = stmt_block(variables);
    }
}

void lower_compound_literals(Lowering *lowering)
{
    Literals literals = {0};
    rewrite_unit(
        lowering,
        (Visitor){.stmt = enter_stmt, .expr = enter_expr, .after_stmt = leave_stmt, .after_expr = leave_expr},
        &literals);
}
