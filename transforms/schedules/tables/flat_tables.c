/* Pointer tables as arrays. When the runtime laid a table's rows out evenly, a[z][y][x] needs no loads of
 * pointers, and the analyses and schedules see what they would for a true array:
 *
 *     double ***a   ->   long a_rows, a_columns; double (*a)[a_rows][a_columns] */
#include "transforms/schedules/tables/flat_tables.h"

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/program/arrays.h"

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

static FlatTable view_as_array(Variant *variant, Kernel *form, Table *table, Type *element)
{
    static const char *const extent_names[] = {"columns", "rows", "planes"};
    const char *name = table->table->name;
    FlatTable flat = {.table = table->table, .element = element};
    Type *type = element;
    for (int level = 0; level < table->rank - 1 && level < COUNT_OF(extent_names); level++) {
        Symbol *extent =
            symbol_variable(string_format("%s_%s", name, extent_names[level]), type_basic(TYPE_LONG));
        list_add(&flat.extents, extent);
        list_add(&form->parameters, extent);
        type = type_variable_array_of(type, extent);
    }
    flat.array = table->array = symbol_variable(name, type_pointer_to(type));
    flat.array->is_generated = false;
    list_add(&form->parameters, flat.array);
    arrays_note_same(form->program->arrays, flat.array, flat.table);
    walk_stmt(&form->body, &(Visitor){.after_expr = flatten_row, .context = table});
    report_add(&variant->notes, form->location, "table '%s' is indexed as one array when its rows lie evenly",
               name);
    return flat;
}

Variant *flat_tables_variant(Kernel *kernel)
{
    if (!unit_allows(kernel->unit, OPTIMISATION_FLAT_TABLES) ||
        !(kernel->body->plan || kernel->is_wavefront) || effects_of_stmt(kernel->body).writes_pointers)
        return NULL;
    FlatTableList *tables = NEW(FlatTableList);
    Variant *variant = NEW(Variant);
    *variant = (Variant){.schedule = SCHEDULE_FLAT_TABLES,
                         .kernel = kernel,
                         .parameters = tables,
                         .reason = "its pointer tables as arrays"};
    Kernel *form = kernel_with_body(kernel, NULL, NULL);
    form->parameters = (SymbolList){0};
    list_each (parameter, kernel->parameters) {
        Table table = {.table = parameter};
        Type *element = parameter->type;
        for (; element->kind == TYPE_POINTER; element = element->base)
            table.rank++;
        if (table.rank < 2 || table.rank > HIGHEST_RANK || !type_is_complete(element) ||
            element->kind == TYPE_ARRAY || stmt_any_expr(kernel->body, count_rows, &table) ||
            table.rows_reached != stmt_mention_count(kernel->body, parameter)) {
            list_add(&form->parameters, parameter);
            continue;
        }
        form->body = form->body ? form->body : clone_stmt(kernel->body, NULL);
        list_add(tables, view_as_array(variant, form, &table, element));
    }
    variant_depends_on(variant, "the rows of its tables lie evenly");
    list_add(&variant->parts, form);
    return tables->count ? variant : NULL;
}
