/* The allocation must stand before the region in a block around it, and neither the pointer nor its size may
 * change on the way. */
#include "transforms/offload/data/allocations.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/changes.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/lvalues.h"

typedef struct {
    const ComputeRegion *region;
    Symbol *pointer;
    Expr *bytes;
} Search;

static Expr *value_given(const Stmt *stmt, const Symbol *pointer)
{
    if (stmt->kind == STMT_DECLARATION && stmt->symbol == pointer)
        return pointer->initializer ? pointer->initializer->value : NULL;
    const Expr *expr = stmt->kind == STMT_EXPRESSION ? stmt->value : NULL;
    bool assigns =
        expr && expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && expr_variable(expr->left) == pointer;
    return assigns ? expr->right : NULL;
}

static Expr *bytes_behind(const Expr *value)
{
    while (value->kind == EXPR_CAST && value->left->type->kind == TYPE_POINTER)
        value = value->left;
    const Expr *array = expr_decayed_array(value);
    if (array && array->kind == EXPR_NAME && type_is_complete(array->type) &&
        !type_is_variably_modified(array->type))
        return expr_int(type_size(array->type));
    const Symbol *callee = expr_callee(value);
    ExprList arguments = value->arguments;
    if (library_function_is(callee, "calloc") && arguments.count == 2)
        return expr_binary(OP_MULTIPLY, expr_copy(arguments.items[0]), expr_copy(arguments.items[1]));
    bool ends_with_size = library_function_is(callee, "malloc") || library_function_is(callee, "realloc") ||
                          library_function_is(callee, "aligned_alloc");
    return ends_with_size && arguments.count ? expr_copy(list_last(arguments)) : NULL;
}

/* A way in that passes by the allocation, or an OpenMP clause that may stand for another variable. */
static bool is_obstacle(Stmt *stmt, void *unused)
{
    (void)unused;
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE || stmt->kind == STMT_PRAGMA;
}

static bool keeps_value(const ComputeRegion *region, const Changes *changes, const Symbol *variable)
{
    const Exposures *exposures = region->function->facts->exposures;
    return variable->storage == STORAGE_AUTOMATIC && !set_has(changes->variables, variable) &&
           !list_has(region->function->written_by_regions, variable) &&
           !variable_has_alias(exposures, variable) && !variable_may_have_foreign_alias(exposures, variable);
}

static bool still_holds(const Search *search, Expr *bytes, Stmt *since)
{
    if (!expr_is_pure(bytes) || effects_of_expr(bytes).reads_memory ||
        expr_mentions(bytes, search->pointer) || stmt_any(since, is_obstacle, NULL))
        return false;
    Changes changes = changes_of(since);
    SymbolList variables = expr_free_variables(bytes);
    list_each (variable, variables)
        if (!type_is_integer(variable->type) || !keeps_value(search->region, &changes, variable) ||
            list_has(search->region->function->mapped, variable))
            return false;
    return keeps_value(search->region, &changes, search->pointer);
}

static bool is_construct(Stmt *stmt, void *directive)
{
    return stmt->directive == directive;
}

/* Adds the block's statements up to the one that holds the region, and returns whether there is such a one.
 */
static bool add_up_to_region(StmtList *list, const Stmt *block, const ComputeRegion *region)
{
    list_each (stmt, block->statements) {
        if (stmt->kind != STMT_SEQUENCE)
            list_add(list, stmt);
        if (stmt->kind == STMT_SEQUENCE ? add_up_to_region(list, stmt, region)
                                        : stmt_any(stmt, is_construct, region->directive))
            return true;
    }
    return false;
}

static bool allocates(Stmt *block, void *context)
{
    Search *search = context;
    StmtList way = {0};
    if (block->kind != STMT_BLOCK || !add_up_to_region(&way, block, search->region))
        return false;
    for (int i = way.count - 2; i >= 0; i--) {
        const Expr *value = value_given(way.items[i], search->pointer);
        if (value) {
            search->bytes = bytes_behind(value);
            return search->bytes &&
                   still_holds(search, search->bytes,
                               stmt_sequence(stmt_list(way.items + i + 1, way.count - i - 1)));
        }
    }
    return false;
}

Expr *allocated_elements(const ComputeRegion *region, Symbol *pointer)
{
    Type *element = pointer->type->base;
    Search search = {region, pointer, NULL};
    if (!type_is_complete(element) || type_is_variably_modified(element) || type_size(element) == 0 ||
        !stmt_any(region->function->symbol->body, allocates, &search))
        return NULL;
    /* A last element may be there in part. */
    Expr *rounded =
        expr_folded(OP_ADD, expr_cast(search.bytes, type_basic(TYPE_LONG)), expr_int(type_size(element) - 1));
    return expr_folded(OP_DIVIDE, rounded, expr_int(type_size(element)));
}
