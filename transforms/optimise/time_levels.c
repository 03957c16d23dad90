/* Gathers how elements pass from array to array in the kernels. */
#include "transforms/optimise/time_levels.h"

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/lvalues.h"
#include "transforms/passes.h"
#include "transforms/program/arrays.h"

typedef struct {
    ArrayPlace *from, *to;
    int reads; /* of all arrays, in a sweep */
} Passage;
typedef LIST(Passage) PassageList;

struct TimeLevels {
    Arrays *arrays;
    PassageList copies, sweeps;
};

/* ---- Gathering */

/* What the loops since the last one with a store have done with one array. */
typedef struct {
    ArrayPlace *place;
    const Type *type;
    const Expr *first_read;
    bool reads_neighbours, is_written;
} ArrayUse;

typedef struct {
    TimeLevels *levels;
    LIST(ArrayUse) uses;
    Map stores; /* the elements that are assigned */
    int reads;
    LIST(int) reads_before; /* each open loop */
} Gatherer;

bool type_suits_levels(const Type *type)
{
    return type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE ||
           (type_is_integer(type) && type_size(type) <= 8);
}

static bool is_element(const Expr *expr)
{
    return expr_is_indirection(expr) && type_suits_levels(expr->type);
}

/* Integers beside a grid of another type are masks and subscripts. */
static bool may_pass(const ArrayUse *source, const ArrayUse *target)
{
    return source->type->kind == target->type->kind ||
           (type_is_floating(source->type) && type_is_floating(target->type));
}

static ArrayUse *use_of(Gatherer *gatherer, const Expr *element)
{
    ArrayPlace *place = array_place_of(gatherer->levels->arrays, element);
    list_each (use, gatherer->uses)
        if (use.place == place)
            return &gatherer->uses.items[use_index];
    list_add(&gatherer->uses, (ArrayUse){.place = place, .type = element->type});
    return &list_last(gatherer->uses);
}

/* Those of one kernel stand together, so a repeat can only be among the last. */
static void add_passage(PassageList *passages, Passage passage)
{
    enum { RECENT = 64 };
    for (int i = passages->count - 1; i >= 0 && i >= passages->count - RECENT; i--) {
        Passage known = passages->items[i];
        if (known.from == passage.from && known.to == passage.to && known.reads == passage.reads)
            return;
    }
    list_add(passages, passage);
}

static bool visit_expr(Expr **slot, void *context)
{
    Gatherer *gatherer = context;
    Expr *expr = *slot;
    if (expr->kind == EXPR_ASSIGN && is_element(expr->left)) {
        ArrayUse *target = use_of(gatherer, expr->left);
        target->is_written = true;
        map_put(&gatherer->stores, expr->left, expr);
        if (expr->op == OP_NONE && is_element(expr->right))
            add_passage(&gatherer->levels->copies,
                        (Passage){array_place_of(gatherer->levels->arrays, expr->right), target->place, 1});
    }
    if (is_element(expr) && !map_get(&gatherer->stores, expr)) {
        ArrayUse *use = use_of(gatherer, expr);
        use->first_read = use->first_read ? use->first_read : expr;
        use->reads_neighbours |= !expr_equal(use->first_read, expr);
        gatherer->reads++;
    }
    return true;
}

static bool enter_stmt(Stmt **slot, void *context)
{
    Gatherer *gatherer = context;
    if (stmt_is_loop(*slot))
        list_add(&gatherer->reads_before, gatherer->reads);
    return true;
}

static void leave_stmt(Stmt **slot, void *context)
{
    Gatherer *gatherer = context;
    if (!stmt_is_loop(*slot))
        return;
    int reads = gatherer->reads - gatherer->reads_before.items[--gatherer->reads_before.count];
    bool writes = false;
    list_each (target, gatherer->uses) {
        writes |= target.is_written;
        list_each (source, gatherer->uses)
            if (target.is_written && source.reads_neighbours && may_pass(&source, &target))
                add_passage(&gatherer->levels->sweeps, (Passage){source.place, target.place, reads});
    }
    /* A loop over offsets writes no element, so what it reads counts for the loop around it. */
    for (int i = 0; i < gatherer->uses.count; i++)
        gatherer->uses.items[i].reads_neighbours = true;
    if (writes)
        gatherer->uses.count = 0;
}

void find_time_levels(Program *program)
{
    TimeLevels *levels = program->time_levels = NEW(TimeLevels);
    levels->arrays = program->arrays = follow_arrays(program);
    list_each (kernel, program->kernels)
        walk_stmt(&kernel->body, &(Visitor){.stmt = enter_stmt,
                                            .expr = visit_expr,
                                            .after_stmt = leave_stmt,
                                            .context = &(Gatherer){.levels = levels}});
}

/* ---- Asking */

static ArrayPlace *place_of_base(const TimeLevels *levels, const Expr *base)
{
    return base ? array_place_of(levels->arrays, base) : NULL;
}

/* NULL stands for any. */
static bool leads(const TimeLevels *levels, Passage passage, ArrayPlace *from, ArrayPlace *to)
{
    return (!from || places_may_meet(levels->arrays, passage.from, from)) &&
           (!to || places_may_meet(levels->arrays, passage.to, to));
}

static bool any_leads(const TimeLevels *levels, PassageList passages, const Expr *from, const Expr *to)
{
    ArrayPlace *source = place_of_base(levels, from), *target = place_of_base(levels, to);
    list_each (passage, passages)
        if (leads(levels, passage, source, target))
            return true;
    return false;
}

bool may_trade_places(const TimeLevels *levels, const Expr *a, const Expr *b)
{
    return a == b || places_may_meet(levels->arrays, place_of_base(levels, a), place_of_base(levels, b));
}

bool is_copied_to(const TimeLevels *levels, const Expr *from, const Expr *to)
{
    return any_leads(levels, levels->copies, from, to);
}

bool is_swept_into(const TimeLevels *levels, const Expr *from, const Expr *to)
{
    return any_leads(levels, levels->sweeps, from, to);
}

bool is_swept_alike(const TimeLevels *levels, const Expr *first, const Expr *second)
{
    ArrayPlace *source = place_of_base(levels, first), *middle = place_of_base(levels, second);
    list_each (one, levels->sweeps) {
        if (!leads(levels, one, source, middle))
            continue;
        list_each (other, levels->sweeps)
            if (one.reads == other.reads && leads(levels, other, middle, NULL))
                return true;
    }
    return false;
}
