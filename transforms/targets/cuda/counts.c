#include "transforms/targets/cuda/counts.h"

#include "ast/constant.h"
#include "ast/edit/build.h"
#include "ast/edit/rewrite.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/values/traps.h"
#include "transforms/schedules/band/band.h"

typedef struct {
    Location index; /* where the loop's index is declared, which all the copies of a loop agree on */
    Expr *value;
    Symbol *variable;
    Symbol *first; /* the first variable that has the same value */
} Count;

typedef struct {
    const Kernel *kernel;
    LIST(Count *) counts;
    Map by_value;     /* the counts, filed by the hash of their values */
    Map replacements; /* an axis's own variable -> the shared one */
} Counts;

/* ---- Finding them */

/* NULL if it must stay behind its guard. */
static Symbol *count_of(Counts *all, const LoopShape *shape)
{
    Expr *value = loop_trip_count(shape);
    if (!kernel_host_can_evaluate(all->kernel, value) || expr_may_trap(value))
        return NULL;
    Location index = shape->index->location;
    const char *name = string_format("%s_count", shape->index->name);
    Symbol *first = NULL;
    for (const Filed *filed = map_filed_under(&all->by_value, expr_hash(value)); filed; filed = filed->next) {
        const Count *known = filed->item;
        if (!expr_equal(known->value, value))
            continue;
        if (location_equal(known->index, index) && (index.file || string_equal(known->variable->name, name)))
            return known->variable;
        first = known->first;
    }
    Symbol *variable = symbol_variable(name, type_basic(TYPE_LONG));
    Count *count = NEW(Count);
    *count = (Count){index, value, variable, first ? first : variable};
    list_add(&all->counts, count);
    map_file(&all->by_value, expr_hash(value), count);
    return variable;
}

static void find_counts(Counts *all, const Kernel *kernel)
{
    list_each (variant, kernel->variants) {
        if (variant->kernel->nest)
            list_each (loop, variant->kernel->nest->loops)
                if (!loop->not_counted)
                    count_of(all, &loop->shape);
        if (variant->band)
            list_each (axis, variant->band->axes)
                if (axis->is_fixed)
                    map_put(&all->replacements, axis->launcher_count, count_of(all, axis->shape));
        if (!variant->has_spare_parts)
            list_each (part, variant->parts)
                find_counts(all, part);
    }
}

/* ---- Using them */

static bool is_worth_a_name(const Expr *value)
{
    int64_t constant = 0;
    return !constant_integer(value, &constant) && !expr_variable(value);
}

static bool drop_own_definition(Stmt **slot, void *context)
{
    Counts *all = context;
    if ((*slot)->kind == STMT_DECLARATION && map_get(&all->replacements, (*slot)->symbol))
        *slot = stmt_sequence(NO_STMTS);
    return true;
}

static bool note_location(Expr *expr, void *location)
{
    *(Location *)location = expr->location;
    return expr->kind == EXPR_NAME && expr->location.file;
}

/* Where its first variable is written, which tells the equal counts of two loops apart. */
static Location origin_of(Expr *value)
{
    Location location = {0};
    expr_any(value, note_location, &location);
    return location;
}

static bool use_count(Expr **slot, void *context)
{
    const Counts *all = context;
    Expr *expr = *slot;
    Symbol *variable = NULL;
    for (const Filed *filed = expr->type->kind == TYPE_LONG ? map_filed_under(&all->by_value, expr_hash(expr))
                                                            : NULL;
         filed; filed = filed->next) {
        const Count *count = filed->item;
        if (!expr_equal(count->value, expr) || !is_worth_a_name(expr))
            continue;
        variable = location_equal(origin_of(expr), origin_of(count->value)) ? count->variable
                   : variable                                               ? variable
                                                                            : count->first;
    }
    if (variable)
        *slot = expr_name(variable);
    return !variable;
}

Stmt *with_shared_counts(const Kernel *kernel, Stmt *code)
{
    Counts all = {.kernel = kernel};
    find_counts(&all, kernel);
    walk_stmt(&code, &(Visitor){.stmt = drop_own_definition, .expr = use_count, .context = &all});
    replace_variables(code, all.replacements);

    SymbolSet used = {0};
    SymbolList variables = stmt_free_variables(code);
    set_add_all(&used, variables);
    StmtList statements = STMTS(code);
    for (int i = all.counts.count - 1; i >= 0; i--) {
        const Count *count = all.counts.items[i];
        if (!set_has(used, count->variable))
            continue;
        bool is_repeat = count->first != count->variable && is_worth_a_name(count->value);
        if (is_repeat)
            set_add(&used, count->first);
        list_insert(&statements, 0,
                    stmt_define(count->variable, is_repeat ? expr_name(count->first) : count->value));
    }
    return stmt_sequence(statements);
}
