/* A pointer to numbers takes arrays from its sources, one way. Structs, and pointers to them, are merged with
 * whatever they are assigned to or from, since a store through one name shows under all. */
#include "transforms/program/arrays.h"

#include "ast/constant.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/lvalues.h"

typedef LIST(ArrayPlace *) PlaceList;

/* A member, or the element at a fixed index. */
typedef struct {
    const Member *member;
    int64_t index;
    ArrayPlace *place;
} Component;

struct ArrayPlace {
    ArrayPlace *merged_into;
    const char *spelling; /* for dumps; NULL for what the user did not name */
    LIST(Component *) components;
    Map by_step; /* the components, filed by member and index */
    PlaceList sources;
    bool is_record; /* or leads to one */
    int visit;      /* the last search that came to it */
};

/* One `void *` takes the value of another. */
typedef struct {
    ArrayPlace *from, *to;
} UntypedCopy;

struct Arrays {
    Map variables;          /* Symbol -> ArrayPlace */
    const Symbol *function; /* being visited */
    LIST(UntypedCopy) untyped_copies;
    int visits;
};

/* ---- Places */

static ArrayPlace *standing_for(ArrayPlace *place)
{
    while (place->merged_into) {
        if (place->merged_into->merged_into)
            place->merged_into = place->merged_into->merged_into;
        place = place->merged_into;
    }
    return place;
}

static ArrayPlace *place_of_variable(Arrays *arrays, const Symbol *variable)
{
    ArrayPlace *place = map_get(&arrays->variables, variable);
    if (!place) {
        place = NEW(ArrayPlace);
        place->spelling =
            variable->is_generated ? NULL : string_format("%s@%d", variable->name, variable->location.line);
        map_put(&arrays->variables, variable, place);
    }
    return standing_for(place);
}

static ArrayPlace *known_component(const ArrayPlace *whole, const Member *member, int64_t index)
{
    for (const Filed *filed = map_filed_under(&whole->by_step, hash_with((uintptr_t)member, index)); filed;
         filed = filed->next) {
        const Component *component = filed->item;
        if (component->member == member && component->index == index)
            return standing_for(component->place);
    }
    return NULL;
}

static void add_component(ArrayPlace *whole, Component *component)
{
    list_add(&whole->components, component);
    map_file(&whole->by_step, hash_with((uintptr_t)component->member, component->index), component);
}

static ArrayPlace *component_of(ArrayPlace *whole, const Member *member, int64_t index)
{
    ArrayPlace *place = known_component(whole, member, index);
    if (place)
        return place;
    place = NEW(ArrayPlace);
    if (whole->spelling)
        place->spelling = !member        ? string_format("%s[%ld]", whole->spelling, (long)index)
                          : member->name ? string_format("%s.%s", whole->spelling, member->name)
                                         : whole->spelling;
    add_component(whole, arena_copy(&(Component){member, index, place}, sizeof(Component)));
    /* fields[0] and fields[1] are different pointers; fields[i] may be either. */
    if (!member)
        list_add(&whole->sources, place);
    return place;
}

static int weight_of(const ArrayPlace *place)
{
    return place->sources.count + place->components.count;
}

/* It makes no new place, so it ends even where a struct leads to itself, as in `p = p->next`. */
static void merge(ArrayPlace *first, ArrayPlace *second)
{
    first = standing_for(first);
    second = standing_for(second);
    if (first == second)
        return;
    ArrayPlace *kept = weight_of(first) >= weight_of(second) ? first : second;
    ArrayPlace *other = kept == first ? second : first;
    other->merged_into = kept;
    kept->spelling = first->spelling ? first->spelling : second->spelling;
    kept->is_record |= other->is_record;
    list_each (source, other->sources)
        list_add(&kept->sources, source);
    list_each (component, other->components) {
        ArrayPlace *known = known_component(standing_for(kept), component->member, component->index);
        if (!known)
            add_component(standing_for(kept), component);
        else if (kept == first)
            merge(known, component->place);
        else
            merge(component->place, known);
    }
}

static bool leads_to_record(const Type *type)
{
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = type->base;
    return type_is_record(type);
}

/* What an intrinsic gives the device's counterpart or the current value of; else NULL. */
static const Expr *passed_through(const Expr *call)
{
    switch (expr_called_intrinsic(call)) {
    case INTRINSIC_CURRENT_VALUE:
    case INTRINSIC_DEVICE_POINTER_IF_PRESENT:
    case INTRINSIC_DEVICE_POINTER_BESIDE:
    case INTRINSIC_DEVICE_RESULT:
    case INTRINSIC_DEVICE_SCALAR:
    case INTRINSIC_HOST_POINTER:
        return call->arguments.items[1];
    case INTRINSIC_DEVICE_POINTER:
        return call->arguments.items[2];
    default:
        return NULL;
    }
}

static const Expr *without_conversions(const Expr *expr)
{
    while (expr->kind == EXPR_CAST || passed_through(expr))
        expr = expr->kind == EXPR_CAST ? expr->left : passed_through(expr);
    return expr;
}

static const Expr *leading_operand(const Expr *expr)
{
    bool is_right = expr->kind == EXPR_BINARY &&
                    (expr->op == OP_COMMA || (expr->op == OP_ADD && expr->right->type->kind == TYPE_POINTER));
    return is_right ? expr->right : expr->left;
}

ArrayPlace *array_place_of(Arrays *arrays, const Expr *expr)
{
    expr = without_conversions(expr);
    while (expr->kind == EXPR_INDEX || expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY)
        expr = without_conversions(leading_operand(expr));
    const Symbol *callee = expr_callee(expr);
    if (callee && callee->body && leads_to_record(expr->type))
        return place_of_variable(arrays, callee);
    if (expr->kind == EXPR_MEMBER)
        return component_of(array_place_of(arrays, expr->left), expr->member, 0);
    return expr->kind == EXPR_NAME ? place_of_variable(arrays, expr->symbol) : NEW(ArrayPlace);
}

static ArrayPlace *place_of_pointer(Arrays *arrays, const Expr *expr)
{
    ArrayPlace *place = array_place_of(arrays, expr);
    int64_t index = 0;
    return expr->kind == EXPR_INDEX && constant_integer(expr->right, &index)
               ? component_of(place, NULL, index)
               : place;
}

/* ---- Following them */

static bool is_untyped(const Type *type)
{
    return type->kind == TYPE_POINTER && type->base->kind == TYPE_VOID;
}

static bool is_cyclic(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_BINARY && (expr->op == OP_REMAINDER || expr->op == OP_BIT_AND);
}

static void note_initializer(Arrays *arrays, ArrayPlace *to, const Initializer *initializer);

/* `type` is that of the place which takes the value. */
static void note_value(Arrays *arrays, ArrayPlace *to, const Type *type, const Expr *value)
{
    if (!value || (type->kind != TYPE_POINTER && !type_is_record(type)))
        return;
    value = without_conversions(value);
    if (value->kind == EXPR_CONDITIONAL) {
        note_value(arrays, to, type, value->left);
        note_value(arrays, to, type, value->right);
    } else if (value->kind == EXPR_ASSIGN) {
        note_value(arrays, to, type, value->left);
    } else if (value->kind == EXPR_COMPOUND_LITERAL) {
        note_initializer(arrays, to, value->initializer);
    } else if (leads_to_record(type) || leads_to_record(value->type)) {
        merge(array_place_of(arrays, value), to);
        standing_for(to)->is_record = true;
    } else if (value->kind != EXPR_BINARY || expr_any((Expr *)value, is_cyclic, NULL)) {
        /* Arrays that are carved from one block are not thereby the same. */
        ArrayPlace *from = place_of_pointer(arrays, value);
        list_add(&standing_for(to)->sources, from);
        if (is_untyped(type) && is_untyped(value->type))
            list_add(&arrays->untyped_copies, (UntypedCopy){from, to});
        if (value->kind == EXPR_UNARY && value->op == OP_ADDRESS && value->left->type->kind == TYPE_POINTER)
            list_add(&from->sources, to);
    }
}

static void note_initializer(Arrays *arrays, ArrayPlace *to, const Initializer *initializer)
{
    note_value(arrays, to, initializer->type, initializer->value);
    list_each (entry, initializer->entries) {
        bool has_own_place = entry.member || !leads_to_record(initializer->type);
        if (type_holds_pointer(entry.value->type))
            note_initializer(
                arrays,
                has_own_place ? component_of(standing_for(to), entry.member, entry.member ? 0 : entry.first)
                              : to,
                entry.value);
    }
}

static bool follow_expr(Expr **slot, void *context)
{
    Arrays *arrays = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && type_holds_pointer(expr->type))
        note_value(arrays,
                   leads_to_record(expr->type) ? array_place_of(arrays, expr->left)
                                               : place_of_pointer(arrays, expr->left),
                   expr->type, expr->right);
    const Symbol *callee = expr_callee(expr);
    for (int i = 0; callee && i < callee->parameters.count && i < expr->arguments.count; i++) {
        const Symbol *parameter = callee->parameters.items[i];
        note_value(arrays, place_of_variable(arrays, parameter), parameter->type, expr->arguments.items[i]);
    }
    return true;
}

static bool follow_stmt(Stmt **slot, void *context)
{
    Arrays *arrays = context;
    const Stmt *stmt = *slot;
    if (stmt_is_function_definition(stmt))
        arrays->function = stmt->symbol;
    else if (stmt->kind == STMT_DECLARATION && stmt->symbol->initializer &&
             type_holds_pointer(stmt->symbol->type))
        note_initializer(arrays, place_of_variable(arrays, stmt->symbol), stmt->symbol->initializer);
    /* Only of structs: all that one allocator returns would otherwise be one array. */
    else if (stmt->kind == STMT_RETURN && arrays->function && leads_to_record(arrays->function->type->base))
        note_value(arrays, place_of_variable(arrays, arrays->function), arrays->function->type->base,
                   stmt->value);
    return !stmt_is_compute_region(stmt);
}

/* A `void *` counts as a struct's pointer if it is next to one. Callees may stand before or after callers. */
static void merge_untyped_records(Arrays *arrays)
{
    int count = arrays->untyped_copies.count;
    for (int i = 0; i < 2 * count; i++) {
        UntypedCopy copy = arrays->untyped_copies.items[i < count ? i : 2 * count - 1 - i];
        if (standing_for(copy.from)->is_record || standing_for(copy.to)->is_record)
            merge(copy.from, copy.to);
    }
}

Arrays *follow_arrays(const Program *program)
{
    Arrays *arrays = NEW(Arrays);

    Visitor visitor = {.stmt = follow_stmt, .expr = follow_expr, .context = arrays};
    walk_stmt(&program->unit->root, &visitor);
    arrays->function = NULL;
    list_each (kernel, program->kernels) {
        list_each (parameter, kernel->parameters)
            map_put(&arrays->variables, parameter, NEW(ArrayPlace));
        walk_stmt(&kernel->body, &visitor);
    }
    list_each (region, program->regions) {
        list_each (stmt, region->before)
            walk_stmt(&stmt, &visitor);
        walk_stmt(&region->device_version, &visitor);
    }
    merge_untyped_records(arrays);
    return arrays;
}

void arrays_note_same(Arrays *arrays, const Symbol *variable, const Symbol *original)
{
    map_put(&arrays->variables, variable, place_of_variable(arrays, original));
}

/* ---- Asking */

/* The place and all that it may take arrays from. They are left marked with the number of this visit. */
static PlaceList visit_sources(Arrays *arrays, ArrayPlace *place)
{
    PlaceList found = {0};
    list_add(&found, standing_for(place));
    found.items[0]->visit = ++arrays->visits;
    list_each (known, found) {
        list_each (source, known->sources) {
            ArrayPlace *next = standing_for(source);
            if (next->visit != arrays->visits)
                list_add(&found, next);
            next->visit = arrays->visits;
        }
    }
    return found;
}

bool places_may_meet(Arrays *arrays, ArrayPlace *a, ArrayPlace *b)
{
    ArenaMark mark = arena_mark();
    PlaceList of_a = visit_sources(arrays, a);
    visit_sources(arrays, b);
    bool meet = false;
    list_each (place, of_a)
        meet |= place->visit == arrays->visits;
    arena_rewind(mark);
    return meet;
}

const char *array_origins_spelling(Arrays *arrays, const Symbol *parameter)
{
    if (parameter->type->kind != TYPE_POINTER)
        return NULL;
    Text text = {0};
    PlaceList origins = visit_sources(arrays, place_of_variable(arrays, parameter));
    list_each (place, origins)
        if (place->spelling)
            text_printf(&text, "%s%s", text.length ? " or " : "", place->spelling);
    return text.length ? text_string(&text) : NULL;
}
