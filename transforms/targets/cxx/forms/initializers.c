/* C++ has no designators, so initializers are printed item by item. This pass rewrites those for which that
 * would not do: strings that C++ would reject, flexible array members, and the very sparse ones.
 *
 *     int a[100000000] = {[99999999] = 1};      ->      int a[100000000];    and, before main:  a[99999999] =
 * 1;
 */
#include <string.h>

#include "ast/edit/build.h"
#include "ast/edit/clone.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

enum {
    FREE_ITEMS = 2048,    /* that may be printed beyond those that the user wrote */
    MOST_ITEMS = 1 << 22, /* where there is no other way */
    FIRST_PRIORITY = 101, /* of a constructor */
};

/* ---- As statements */

static bool covers_all(const Initializer *initializer)
{
    const Type *type = initializer->type;
    if (initializer->value)
        return initializer->value->kind != EXPR_STRING;
    int64_t count = 0;
    list_each (entry, initializer->entries)
        count += !covers_all(entry.value) ? 0 : entry.member ? 1 : entry.last - entry.first + 1;
    return type->kind == TYPE_ARRAY ? count == type->length
                                    : type->kind == TYPE_STRUCT && count == type->tag->members.count;
}

static Expr *untyped_address(Expr *target)
{
    return expr_forced_cast(expr_unary(OP_ADDRESS, target), type_pointer_to(type_basic(TYPE_VOID)));
}

static void assign_parts(Expr *target, Initializer *initializer, StmtList *out);

static void stabilise_values(Initializer *initializer, StmtList *out)
{
    if (initializer->value)
        initializer->value = stable_value(initializer->value, out);
    list_each (entry, initializer->entries)
        stabilise_values(entry.value, out);
}

static void assign_range(Expr *array, const InitializerEntry *entry, StmtList *out)
{
    stabilise_values(entry->value, out);
    Symbol *index = symbol_variable("i", type_basic(TYPE_LONG));
    StmtList body = {0};
    assign_parts(expr_index(array, expr_name(index)), entry->value, &body);
    list_add(out, stmt_for(stmt_define(index, expr_int(entry->first)),
                           expr_binary(OP_LESS_EQUAL, expr_name(index), expr_int(entry->last)),
                           expr_unary(OP_POST_INCREMENT, expr_name(index)), stmt_block(body)));
}

static void assign_parts(Expr *target, Initializer *initializer, StmtList *out)
{
    Expr *value = initializer->value;
    if (value && value->kind == EXPR_STRING) {
        bool is_cut = type_is_complete(target->type) && type_size(target->type) < type_size(value->type);
        int64_t size = type_size(is_cut ? target->type : value->type);
        list_add(out, stmt_foreign_call("memcpy", EXPRS(untyped_address(target), value, expr_int(size))));
    } else if (value) {
        list_add(out, stmt_expression(expr_assign(target, value)));
    }
    list_each (entry, initializer->entries) {
        Expr *whole = expr_copy(target);
        Initializer *part = entry.value;
        if (entry.member) {
            Expr *member = expr_member(whole, entry.member);
            member->type = type_without(member->type, QUALIFIER_CONST);
            assign_parts(member, part, out);
        } else if (whole->type->kind == TYPE_VECTOR) {
            Expr *element = expr_new(EXPR_INDEX, whole->type->base, whole->location);
            element->left = whole;
            element->right = expr_int(entry.first);
            assign_parts(element, part, out);
        } else if (entry.first == entry.last) {
            assign_parts(expr_index(whole, expr_int(entry.first)), part, out);
        } else {
            assign_range(whole, &entry, out);
        }
    }
}

StmtList initializer_statements(Expr *target, Initializer *initializer, bool is_zero_already)
{
    StmtList statements = {0};
    if (!is_zero_already && !covers_all(initializer))
        list_add(&statements, stmt_foreign_call("memset", EXPRS(untyped_address(expr_copy(target)),
                                                                expr_int(0), expr_sizeof(target->type))));
    assign_parts(target, initializer, &statements);
    return statements;
}

/* ---- Strings */

static void spell_out_string(Initializer *initializer)
{
    const Expr *string = initializer->value;
    Type *element = type_unqualified(initializer->type->base);
    size_t size = (size_t)type_size(element);
    int64_t length = initializer->type->length;
    initializer->value = NULL;
    for (int64_t i = 0; i < string->type->length && (i < length || length == LENGTH_UNKNOWN); i++) {
        uint32_t code = 0;
        memcpy(&code, string->text + (size_t)i * size, size);
        Expr *character = expr_int((int32_t)code);
        if (code >= ' ' && code <= '~')
            character->text = string_format(code == '\'' || code == '\\' ? "'\\%c'" : "'%c'", code);
        Initializer *item = NEW(Initializer);
        item->type = element;
        item->value = expr_convert(character, element);
        list_add(&initializer->entries, (InitializerEntry){.first = i, .last = i, .value = item});
    }
}

static void lower_strings(Initializer *initializer)
{
    const Type *type = initializer->type;
    if (initializer->value && type->kind == TYPE_ARRAY) {
        initializer->value = expr_unconverted(initializer->value);
        const Expr *string = initializer->value;
        if (string->kind == EXPR_COMPOUND_LITERAL)
            *initializer = *string->initializer;
        else if (string->kind == EXPR_STRING &&
                 (string->type->length > type->length || type_size(type->base) > 1))
            spell_out_string(initializer);
    }
    list_each (entry, initializer->entries)
        lower_strings(entry.value);
}

/* ---- Flexible array members: the object becomes a union of its type and one with a long enough array. */

static InitializerEntry *flexible_entry(const Initializer *initializer)
{
    if (initializer->type->kind != TYPE_STRUCT || !initializer->entries.count)
        return NULL;
    InitializerEntry *last = &list_last(initializer->entries);
    const Type *type = last->member->type;
    return type->kind == TYPE_ARRAY && type->length == LENGTH_UNKNOWN &&
                   last->value->entries.count + !!last->value->value
               ? last
               : NULL;
}

/* One within a union, whose other members make the room. */
static bool fills_inner_flexible(const Initializer *initializer)
{
    list_each (entry, initializer->entries)
        if (flexible_entry(entry.value) || fills_inner_flexible(entry.value))
            return true;
    return false;
}

static Type *define_record(Lowering *lowering, Tag *tag)
{
    Stmt *definition = stmt_new(STMT_TAG, (Location){0});
    definition->tag = tag;
    definition->is_definition = true;
    add_to_file_scope(lowering, definition);
    Type *type = type_copy(type_basic(tag->kind));
    type->tag = tag;
    return type;
}

static Member *add_member(Tag *tag, const char *name, Type *type)
{
    Member *member = NEW(Member);
    member->name = name;
    member->type = type;
    list_add(&tag->members, member);
    return member;
}

static void make_room_for_flexible(Lowering *lowering, Symbol *object, InitializerEntry *flexible)
{
    Initializer *array = flexible->value;
    int64_t length = array->value ? array->value->type->length : list_last(array->entries).last + 1;
    array->type = type_array_of(flexible->member->type->base, length);

    Tag *sized = arena_copy(object->type->tag, sizeof(Tag));
    sized->name = string_format("%s_sized", object->name);
    sized->members = (MemberList){0};
    list_each (member, object->type->tag->members)
        if (member != flexible->member)
            list_add(&sized->members, member);
    flexible->member = add_member(sized, flexible->member->name, array->type);
    object->initializer->type = define_record(lowering, sized);

    Tag *both = NEW(Tag);
    *both = (Tag){.kind = TYPE_UNION,
                  .name = string_format("%s_storage", object->name),
                  .is_complete = true,
                  .size = 1};
    Initializer *initializer = NEW(Initializer);
    list_add(&initializer->entries,
             (InitializerEntry){.member = add_member(both, "sized", object->initializer->type),
                                .value = object->initializer});
    map_put(lowering->state, object, add_member(both, "object", object->type));
    object->type = initializer->type =
        type_qualified(define_record(lowering, both), object->type->qualifiers);
    object->initializer = initializer;
}

static void use_flexible_object(Expr **slot, void *context)
{
    const Lowering *lowering = context;
    Member *member = (*slot)->kind == EXPR_NAME ? map_get(lowering->state, (*slot)->symbol) : NULL;
    if (member)
        *slot = expr_member(expr_name((*slot)->symbol), member);
}

/* ---- Sparse initializers */

/* How many more items than the user wrote would be printed; more than MOST_ITEMS if a side effect repeats. */
static double extra_items(Initializer *initializer, double repeats)
{
    if (initializer->value)
        return repeats > 1 && has_effects(initializer->value) ? MOST_ITEMS + 1 : repeats - 1;
    double extra = 0;
    int64_t position = 0;
    list_each (entry, initializer->entries) {
        double count = entry.member ? 1 : (double)(entry.last - entry.first + 1);
        extra += extra_items(entry.value, repeats * count) +
                 (entry.member ? 0 : repeats * (double)(entry.first - position));
        position = entry.last + 1;
    }
    return extra + (initializer->entries.count ? 0 : repeats - 1);
}

static bool is_local_address(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_LABEL_ADDRESS || expr->kind == EXPR_COMPOUND_LITERAL ||
           (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
            expr->symbol->linkage == LINKAGE_NONE);
}

static void initialise_at_start(Lowering *lowering, Stmt **slot, StmtList assignments)
{
    Symbol *object = (*slot)->symbol;
    if (object->linkage == LINKAGE_NONE) {
        object->linkage = LINKAGE_INTERNAL;
        add_to_file_scope(lowering, *slot);
        *slot = stmt_sequence(NO_STMTS);
    }
    Symbol *function = symbol_function(string_format("initialise_%s", object->name), SPACE_HOST,
                                       type_basic(TYPE_VOID), (SymbolList){0}, stmt_block(assignments));
    list_add(&function->attributes, (Attribute){"constructor", EXPRS(expr_int(FIRST_PRIORITY))});
    add_to_file_scope(lowering, stmt_define(function, NULL));
}

static void refuse_if_too_long(Lowering *lowering, Initializer *initializer, Location location)
{
    if (extra_items(initializer, 1) > MOST_ITEMS)
        error_at(lowering->unit->diagnostics, location,
                 "this initializer is not supported here: spelled out, it would have more than %d items; "
                 "assign the elements instead",
                 MOST_ITEMS);
}

static void lower_sparse(Lowering *lowering, Stmt **slot)
{
    Symbol *object = (*slot)->symbol;
    bool is_automatic = object->storage == STORAGE_AUTOMATIC && object->linkage == LINKAGE_NONE;
    if (!is_automatic && (lowering->on_device || object->storage == STORAGE_THREAD ||
                          stmt_any_expr(*slot, is_local_address, NULL))) {
        refuse_if_too_long(lowering, object->initializer, (*slot)->location);
        return;
    }
    object->type = type_without(object->type, QUALIFIER_CONST);
    StmtList assignments = initializer_statements(expr_name(object), object->initializer, !is_automatic);
    object->initializer = NULL;
    if (is_automatic)
        *slot = stmt_sequence(STMTS(*slot, stmt_block(assignments)));
    else
        initialise_at_start(lowering, slot, assignments);
}

/* nvcc fails on such an initializer in device code. */
static bool sets_bit_field_of_union(const Initializer *initializer)
{
    list_each (entry, initializer->entries)
        if ((initializer->type->kind == TYPE_UNION && entry.member->is_bit_field) ||
            sets_bit_field_of_union(entry.value))
            return true;
    return false;
}

static bool device_rejects(const Lowering *lowering, const Initializer *initializer)
{
    return lowering->on_device && sets_bit_field_of_union(initializer);
}

static void refuse_on_device(const Lowering *lowering, Location location)
{
    error_at(lowering->unit->diagnostics, location,
             "in device code, only an automatic variable can initialise a bit-field of a union");
}

static void lower_declaration(Stmt **slot, void *lowering)
{
    Symbol *object = (*slot)->symbol;
    if ((*slot)->kind != STMT_DECLARATION || !(*slot)->is_definition || !object->initializer)
        return;
    InitializerEntry *flexible = flexible_entry(object->initializer);
    if (flexible)
        make_room_for_flexible(lowering, object, flexible);
    lower_strings(object->initializer);
    if (device_rejects(lowering, object->initializer)) {
        if (object->storage == STORAGE_AUTOMATIC)
            lower_sparse(lowering, slot);
        else
            refuse_on_device(lowering, (*slot)->location);
        return;
    }
    if (extra_items(object->initializer, 1) <= FREE_ITEMS && !fills_inner_flexible(object->initializer))
        return;
    if (flexible)
        refuse_if_too_long(lowering, object->initializer, (*slot)->location);
    else
        lower_sparse(lowering, slot);
}

static void lower_literal(Expr **slot, void *lowering)
{
    if ((*slot)->kind != EXPR_COMPOUND_LITERAL)
        return;
    lower_strings((*slot)->initializer);
    if (device_rejects(lowering, (*slot)->initializer))
        refuse_on_device(lowering, (*slot)->location);
    refuse_if_too_long(lowering, (*slot)->initializer, (*slot)->location);
}

void lower_initializers(Lowering *lowering)
{
    Map flexible_objects = {0}; /* Symbol -> the Member that now holds it */
    rewrite_unit(lowering, (Visitor){.after_stmt = lower_declaration, .after_expr = lower_literal},
                 &flexible_objects);
    if (flexible_objects.entries)
        rewrite_unit(lowering, (Visitor){.after_expr = use_flexible_object}, &flexible_objects);
}
