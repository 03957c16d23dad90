/* Pointer tables as arrays. When the runtime laid a table's rows out evenly, a[z][y][x] needs no loads of
 * pointers, and the analyses and schedules see what they would for a true array:
 *
 *     double ***a   ->   long a_rows, a_columns; double (*a)[a_rows][a_columns] */
#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/planning/schedule.h"

enum { HIGHEST_RANK = 4 };

typedef struct {
    Symbol *table, *array;
    int rank;
    int rows_reached; /* the mentions that go all the way to a row */
} Table;

/* a[z][y], which is a pointer to elements. */
static bool is_row(const Expr *expr, const Table *table)
{
    for (int level = 1; level < table->rank; level++, expr = expr_unconverted(expr->left))
        if (expr->kind != EXPR_INDEX)
            return false;
    return expr_variable(expr) == table->table;
}

static bool count_rows(Expr *expr, void *context)
{
    Table *table = context;
    table->rows_reached += is_row(expr, table);
    bool needs_the_pointer =
        expr->kind == EXPR_SIZEOF || (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS);
    return needs_the_pointer && expr->left && is_row(expr->left, table);
}

static Expr *flat_row(const Expr *row, int levels, Symbol *array)
{
    Expr *flat = levels ? expr_index(flat_row(expr_unconverted(row->left), levels - 1, array), row->right)
                        : expr_name(array);
    flat->location = row->location;
    return flat;
}

static void flatten_row(Expr **slot, void *context)
{
    const Table *table = context;
    if (is_row(*slot, table))
        *slot = expr_decayed(flat_row(*slot, table->rank - 1, table->array));
}

static void view_as_array(FlatVariant *flat, Table *table, Type *element)
{
    static const char *const extent_names[] = {"columns", "rows", "planes"};
    Kernel *kernel = flat->kernel;
    const char *name = table->table->name;
    Symbol *view =
        symbol_variable(string_format("%s_view", name), type_foreign("acc2cuda_table_view", NO_EXPRS));
    list_add(&flat->before_test, stmt_define(view, NULL));
    ExprList arguments = EXPRS(expr_name(kernel->region), expr_name(table->table), expr_int(table->rank),
                               expr_sizeof(element), expr_unary(OP_ADDRESS, expr_name(view)));
    flat->test = expr_folded(OP_AND, flat->test,
                             expr_foreign_call("acc2cuda_view_table", type_basic(TYPE_INT), arguments));

    Type *type = element;
    Type *length = type_basic(TYPE_LONG);
    for (int level = table->rank - 2; level >= 0; level--) {
        Symbol *extent =
            symbol_variable(string_format("%s_%s", name, extent_names[table->rank - 2 - level]), length);
        Expr *extents = expr_foreign_member(expr_name(view), "extent", type_pointer_to(length));
        list_add(&flat->before_launch, stmt_define(extent, expr_index(extents, expr_int(level))));
        list_add(&kernel->parameters, extent);
        type = type_variable_array_of(type, extent);
    }
    table->array = symbol_variable(name, type_pointer_to(type));
    table->array->is_generated = false;
    Expr *origin = expr_foreign_member(expr_name(view), "origin", type_pointer_to(type_basic(TYPE_VOID)));
    list_add(&flat->before_launch, stmt_define(table->array, expr_cast(origin, table->array->type)));
    list_add(&kernel->parameters, table->array);
    walk_stmt(&kernel->body, &(Visitor){.after_expr = flatten_row, .context = table});
    unit_report(kernel->unit, kernel->location, "table '%s' is indexed as one array when its rows lie evenly",
                name);
}

FlatVariant *flatten_tables(const Kernel *kernel)
{
    if (!kernel->body->plan || effects_of_stmt(kernel->body).writes_pointers)
        return NULL;
    FlatVariant *flat = NEW(FlatVariant);
    flat->kernel = kernel_variant(kernel, NULL);
    flat->kernel->parameters = (SymbolList){0};
    list_each (parameter, kernel->parameters) {
        Table table = {.table = parameter};
        Type *element = parameter->type;
        for (; element->kind == TYPE_POINTER; element = element->base)
            table.rank++;
        if (table.rank >= 2 && table.rank <= HIGHEST_RANK && type_is_complete(element) &&
            element->kind != TYPE_ARRAY && !stmt_any_expr(kernel->body, count_rows, &table) &&
            table.rows_reached == stmt_mention_count(kernel->body, parameter))
            view_as_array(flat, &table, element);
        else
            list_add(&flat->kernel->parameters, parameter);
    }
    return flat->test ? flat : NULL;
}
