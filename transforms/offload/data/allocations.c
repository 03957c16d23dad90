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
#include "transforms/analysis/memory/pointer_use.h"
#include "transforms/analysis/syntax/lvalues.h"

typedef struct {
    const ComputeRegion *region;
    Symbol *pointer;
    Expr *value;     /* the last that it is given before the region */
    Changes changes; /* from there on */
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

static bool keeps_value(const Search *search, const Symbol *variable)
{
    const ComputeRegion *region = search->region;
    const Exposures *exposures = region->function->facts->exposures;
    return variable->storage == STORAGE_AUTOMATIC && !set_has(search->changes.variables, variable) &&
           !list_has(region->function->written_by_regions, variable) &&
           !variable_has_alias(exposures, variable) && !variable_may_have_foreign_alias(exposures, variable);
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

static bool gives_last_value(Stmt *block, void *context)
{
    Search *search = context;
    StmtList way = {0};
    if (block->kind != STMT_BLOCK || !add_up_to_region(&way, block, search->region))
        return false;
    for (int i = way.count - 2; i >= 0; i--) {
        search->value = value_given(way.items[i], search->pointer);
        if (search->value) {
            Stmt *since = stmt_sequence(stmt_list(way.items + i + 1, way.count - i - 1));
            search->changes = changes_of(since);
            return !stmt_any(since, is_obstacle, NULL) && keeps_value(search, search->pointer);
        }
    }
    return false;
}

static bool find_last_value(Search *search)
{
    return stmt_any(search->region->function->symbol->body, gives_last_value, search);
}

static Expr *allocated_bytes(const ComputeRegion *region, Symbol *pointer)
{
    Search search = {.region = region, .pointer = pointer};
    Expr *bytes = find_last_value(&search) ? bytes_behind(search.value) : NULL;
    if (!bytes || !expr_is_pure(bytes) || effects_of_expr(bytes).reads_memory ||
        expr_mentions(bytes, pointer))
        return NULL;
    SymbolList variables = expr_free_variables(bytes);
    list_each (variable, variables)
        if (!type_is_integer(variable->type) || !keeps_value(&search, variable) ||
            list_has(region->function->mapped, variable))
            return NULL;
    return bytes;
}

Expr *allocated_elements(const ComputeRegion *region, Symbol *pointer, Type *element)
{
    bool has_size =
        type_is_complete(element) && !type_is_variably_modified(element) && type_size(element) != 0;
    Expr *bytes = has_size ? allocated_bytes(region, pointer) : NULL;
    if (!bytes)
        return NULL;
    /* A last element may be there in part. */
    Expr *rounded =
        expr_folded(OP_ADD, expr_cast(bytes, type_basic(TYPE_LONG)), expr_int(type_size(element) - 1));
    return expr_folded(OP_DIVIDE, rounded, expr_int(type_size(element)));
}

Expr *test_for_end_of_allocation(const ComputeRegion *region, Symbol *pointer)
{
    Search search = {.region = region, .pointer = pointer};
    if (!find_last_value(&search) || expr_variable(search.value))
        return NULL;
    Expr *start = pointer_start(search.value);
    Symbol *base = expr_decayed_array(start) ? NULL : expr_variable(start);
    Expr *bytes = expr_decayed_array(start)                               ? bytes_behind(start)
                  : base && base != pointer && keeps_value(&search, base) ? allocated_bytes(region, base)
                                                                          : NULL;
    if (!bytes)
        return NULL;
    Type *address = type_basic(TYPE_LONG);
    Expr *distance = expr_binary(OP_SUBTRACT, expr_cast(expr_name(pointer), address),
                                 expr_cast(expr_copy(start), address));
    return expr_binary(OP_EQUAL, distance, expr_cast(bytes, address));
}
