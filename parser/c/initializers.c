/* Initializers (C17 6.7.9). Within each pair of braces, a path leads from the object to the part that comes
 * next; designators set the path, and elided braces lengthen it. Memory follows the text, not the object. */
#include "parser/c/expressions.h"

#include "ast/edit/clone.h"
#include "ast/inspect/spell.h"
#include "ast/library.h"
#include "ast/query.h"
#include "parser/c/declarations.h"

#include <string.h>

/* Within `aggregate`: the member of that number, or the elements first..last. */
typedef struct {
    Type *aggregate;
    int64_t first, last;
} Designation;
typedef LIST(Designation) Path;

WrittenInitializer *written_initializer(Expr *value, Location location)
{
    WrittenInitializer *written = NEW(WrittenInitializer);
    written->value = value;
    written->location = location;
    return written;
}

static Initializer *new_initializer(Type *type, Expr *value)
{
    Initializer *initializer = NEW(Initializer);
    initializer->type = type;
    initializer->value = value;
    return initializer;
}

static bool is_aggregate(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR || type_is_record(type);
}

static Member *member_at(Designation designation)
{
    return designation.aggregate->tag ? designation.aggregate->tag->members.items[designation.first] : NULL;
}

static Type *type_at(Designation designation)
{
    return designation.aggregate->tag ? member_at(designation)->type : designation.aggregate->base;
}

static bool is_string_for(const Expr *value, const Type *type)
{
    return value->kind == EXPR_STRING && type->kind == TYPE_ARRAY && type_is_integer(type->base) &&
           type->base->kind != TYPE_BOOL && type_size(type->base) == type_size(value->type->base);
}

/* ---- Placing a value. While they are built, the entries of a record hold its member's number in `first`. */

static bool holds_side_effects(const Initializer *initializer)
{
    list_each (entry, initializer->entries)
        if (holds_side_effects(entry.value))
            return true;
    return initializer->value && has_side_effects(initializer->value);
}

static Initializer *duplicate(Parser *parser, const Initializer *initializer)
{
    Initializer *copy = new_initializer(initializer->type, NULL);
    if (initializer->value && holds_side_effects(initializer))
        copy->value = fault(parser, initializer->value->location,
                            "a range whose value has side effects, partly overridden, is not supported");
    else if (initializer->value)
        copy->value = expr_copy(initializer->value);
    if (++parser->duplicated_initializers == MOST_DUPLICATED_INITIALIZERS)
        fault(parser, parser->initializer_location,
              "the overlapping ranges in this initializer are beyond the limit of %d parts",
              MOST_DUPLICATED_INITIALIZERS);
    for (int i = 0;
         i < initializer->entries.count && parser->duplicated_initializers < MOST_DUPLICATED_INITIALIZERS;
         i++) {
        InitializerEntry entry = initializer->entries.items[i];
        entry.value = duplicate(parser, entry.value);
        list_add(&copy->entries, entry);
    }
    return copy;
}

/* Makes sure that no entry straddles `index`, and returns the number of entries before it. */
static int split_at(Parser *parser, Initializer *parent, int64_t index)
{
    int low = 0;
    for (int high = parent->entries.count; low < high;) {
        int middle = low + ((high - low) / 2);
        if (parent->entries.items[middle].last < index)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == parent->entries.count || parent->entries.items[low].first >= index)
        return low;
    InitializerEntry *entry = &parent->entries.items[low];
    InitializerEntry rest = {NULL, index, entry->last, duplicate(parser, entry->value)};
    entry->last = index - 1;
    list_insert(&parent->entries, low + 1, rest);
    return low + 1;
}

/* Setting a part forgets a value given to the whole, as in gcc, except that a string keeps its other
 * characters. */
static void open_up(Initializer *initializer)
{
    const Expr *string = initializer->value;
    initializer->value = NULL;
    if (!string || !is_string_for(string, initializer->type))
        return;
    Type *element = initializer->type->base;
    size_t size = (size_t)type_size(element);
    for (int64_t i = 0; i < string->type->length && i < initializer->type->length; i++) {
        uint32_t bits = 0;
        memcpy(&bits, string->text + ((size_t)i * size), size);
        Expr *character = converted(integer_at(bits, TYPE_UNSIGNED_INT, string->location), element);
        list_add(&initializer->entries, (InitializerEntry){NULL, i, i, new_initializer(element, character)});
    }
}

static void place(Parser *parser, Initializer *parent, const Designation *designations, int count,
                  Initializer *value)
{
    Designation designation = designations[0];
    open_up(parent);
    if (parent->type->kind == TYPE_UNION && parent->entries.count > 0 &&
        parent->entries.items[0].first != designation.first)
        parent->entries.count = 0;
    int begin = split_at(parser, parent, designation.first);
    if (count == 1) {
        int end = split_at(parser, parent, designation.last + 1);
        if (begin == end)
            list_insert(&parent->entries, end++, (InitializerEntry){0});
        InitializerEntry *entries = parent->entries.items;
        entries[begin] =
            (InitializerEntry){member_at(designation), designation.first, designation.last, value};
        if (end > begin + 1)
            memmove(entries + begin + 1, entries + end,
                    (size_t)(parent->entries.count - end) * sizeof *entries);
        parent->entries.count -= end - begin - 1;
        return;
    }
    split_at(parser, parent, designation.last + 1);
    for (int64_t next = designation.first;
         next <= designation.last && parser->duplicated_initializers < MOST_DUPLICATED_INITIALIZERS;
         begin++) {
        int64_t taken = begin < parent->entries.count ? parent->entries.items[begin].first : INT64_MAX;
        if (taken > next)
            list_insert(&parent->entries, begin,
                        (InitializerEntry){member_at(designation), next,
                                           taken <= designation.last ? taken - 1 : designation.last,
                                           new_initializer(type_at(designation), NULL)});
        InitializerEntry entry = parent->entries.items[begin];
        next = entry.last + 1;
        place(parser, entry.value, designations + 1, count - 1,
              next > designation.last ? value : duplicate(parser, value));
    }
}

/* ---- Following the path */

static bool is_past_end(Designation designation)
{
    const Type *type = designation.aggregate;
    if (type->tag)
        return designation.first >= type->tag->members.count;
    return type->length != LENGTH_UNKNOWN && designation.first >= type->length;
}

static Designation skipping_padding(Designation designation)
{
    while (designation.aggregate->tag && !is_past_end(designation) && member_at(designation)->is_bit_field &&
           !member_at(designation)->name)
        designation.last = ++designation.first;
    return designation;
}

static void advance(Path *path)
{
    for (;; path->count--) {
        Designation *designation = &list_last(*path);
        designation->first = designation->aggregate->kind == TYPE_UNION
                                 ? designation->aggregate->tag->members.count
                                 : designation->last + 1;
        designation->last = designation->first;
        *designation = skipping_padding(*designation);
        if (path->count == 1 || !is_past_end(*designation))
            return;
    }
}

static bool designate_member(Parser *parser, Path *path, Type *type, const Token *name)
{
    if (!type_is_record(type)) {
        fault(parser, name->location, "'%s' has no members", type_spelling(type));
        return false;
    }
    MemberList members = find_member(parser, type, name);
    list_each (member, members) {
        int number = member_number(parser, member);
        list_add(path, (Designation){type, number, number});
        type = member->type;
    }
    return members.count > 0;
}

static bool designate_elements(Parser *parser, Path *path, Type *type, Designator range)
{
    Designation designation = {type, 0, 0};
    if (!require_constant(parser, range.first, "an index in an initializer", &designation.first) ||
        !require_constant(parser, range.last ? range.last : range.first, "an index in an initializer",
                          &designation.last))
        return false;
    int64_t bytes = 0;
    if (type->kind != TYPE_ARRAY || designation.first < 0 || designation.last < designation.first ||
        is_past_end((Designation){type, designation.last, designation.last}) ||
        designation.last > INT64_MAX / 2 ||
        __builtin_mul_overflow(2 * designation.last, type_size(type->base), &bytes)) {
        fault(parser, range.first->location, "this is not an index of '%s'", type_spelling(type));
        return false;
    }
    list_add(path, designation);
    return true;
}

static bool designate(Parser *parser, Path *path, Type *type, DesignatorList designators)
{
    path->count = 0;
    list_each (designator, designators) {
        if (type->kind == TYPE_ERROR ||
            !(designator.member ? designate_member(parser, path, type, designator.member)
                                : designate_elements(parser, path, type, designator)))
            return false;
        type = type_at(list_last(*path));
    }
    return true;
}

static bool fills_whole(const Expr *value, Type *type)
{
    return !is_aggregate(type) || is_faulty(value) || is_string_for(value, type) ||
           (type->kind == TYPE_VECTOR &&
            (value->type->kind == TYPE_VECTOR || value->type->kind == TYPE_FOREIGN)) ||
           (type_is_record(type) && value->type->tag == type->tag) ||
           (type->kind == TYPE_ARRAY && value->kind == EXPR_COMPOUND_LITERAL &&
            type_compatible(type_unqualified(type), type_unqualified(value->type)));
}

/* Goes in through elided braces to the part that the value is for. Returns false at a part with no room. */
static bool descend(Path *path, const Expr *value)
{
    while (!is_past_end(list_last(*path))) {
        Type *type = type_at(list_last(*path));
        if (!value || fills_whole(value, type))
            return true;
        Designation inner = skipping_padding((Designation){type, 0, 0});
        if (is_past_end(inner))
            return false;
        list_add(path, inner);
    }
    return false;
}

/* ---- Whole initializers */

static Initializer *resolve(Parser *parser, Type *type, WrittenInitializer *written);

static Initializer *resolve_value(Parser *parser, Type *type, Expr *value)
{
    if (is_string_for(value, type)) {
        if (type->length != LENGTH_UNKNOWN && value->type->length - 1 > type->length)
            caution(parser, value->location, "this string is longer than its array");
        return new_initializer(type, value);
    }
    if (type->kind != TYPE_ARRAY || is_faulty(value))
        return new_initializer(type, converted_by_assignment(parser, value, type, "this initializer"));
    if (fills_whole(value, type)) {
        value->initializer->type = type;
        return value->initializer;
    }
    return new_initializer(type,
                           fault(parser, value->location, "an array is initialised with a list in braces"));
}

static Initializer *resolve_aggregate(Parser *parser, Type *type, WrittenInitializer *written)
{
    Initializer *initializer = new_initializer(type, NULL);
    Path path = {0};
    list_add(&path, skipping_padding((Designation){type, 0, 0}));
    bool has_warned = false;
    list_each (item, written->items) {
        if (item->designators.count > 0 && !designate(parser, &path, type, item->designators))
            break;
        if (descend(&path, item->value)) {
            place(parser, initializer, path.items, path.count,
                  resolve(parser, type_at(list_last(path)), item));
        } else if (!has_warned) {
            caution(parser, item->location, "'%s' has no room for this initializer, which is ignored",
                    type_spelling(type));
            has_warned = true;
        }
        advance(&path);
    }
    return initializer;
}

static Initializer *resolve(Parser *parser, Type *type, WrittenInitializer *written)
{
    if (written->value)
        return resolve_value(parser, type, written->value);
    WrittenInitializer *first = written->items.count > 0 ? written->items.items[0] : NULL;
    bool is_braced_string =
        first && first->value && first->designators.count == 0 && is_string_for(first->value, type);
    if (is_aggregate(type) && !is_braced_string)
        return resolve_aggregate(parser, type, written);
    if (!first)
        return resolve_value(parser, type, integer_at(0, TYPE_INT, written->location));
    if (first->designators.count > 0 && type->kind != TYPE_ERROR)
        fault(parser, first->location, "'%s' has no parts to designate", type_spelling(type));
    else if (written->items.count > 1 && type->kind != TYPE_ERROR)
        caution(parser, written->items.items[1]->location,
                "'%s' has no room for this initializer, which is ignored", type_spelling(type));
    return resolve(parser, type, first);
}

/* Gives open arrays their lengths, flexible members too, and forgets the members' numbers. */
static void close_up(Initializer *initializer)
{
    Type *type = initializer->type;
    if (type->kind == TYPE_ARRAY && type->length == LENGTH_UNKNOWN && !type->extent) {
        int64_t length = initializer->entries.count > 0 ? list_last(initializer->entries).last + 1 : 0;
        initializer->type =
            type_array_of(type->base, initializer->value ? initializer->value->type->length : length);
    }
    for (int i = 0; i < initializer->entries.count; i++) {
        InitializerEntry *entry = &initializer->entries.items[i];
        if (entry->member)
            entry->first = entry->last = 0;
        close_up(entry->value);
    }
}

Initializer *check_initializer(Parser *parser, Type *type, WrittenInitializer *written)
{
    if (type_has_variable_size(type))
        type = fault(parser, written->location, "a variable-length array cannot have an initializer")->type;
    else if (!type_is_complete(type) && type->kind != TYPE_ARRAY)
        type = fault(parser, written->location, "the incomplete type '%s' cannot be initialised",
                     type_spelling(type))
                   ->type;
    parser->initializer_location = written->location;
    Initializer *initializer = resolve(parser, type, written);
    close_up(initializer);
    int64_t bytes = 0;
    if (type->kind == TYPE_ARRAY &&
        __builtin_mul_overflow(initializer->type->length, type_size(type->base), &bytes))
        fault(parser, written->location, "this array is too large");
    return initializer;
}

/* ---- Static objects. Like gcc, this also takes const variables and the library's pure functions. */

static bool is_static_value(const Expr *expr);

static const Expr *first_dynamic_value(const Initializer *initializer)
{
    const Expr *found =
        initializer->value && !is_static_value(initializer->value) ? initializer->value : NULL;
    for (int i = 0; !found && i < initializer->entries.count; i++)
        found = first_dynamic_value(initializer->entries.items[i].value);
    return found;
}

static bool has_static_address(const Expr *expr)
{
    if (expr->kind == EXPR_NAME)
        return expr->symbol->kind == SYMBOL_FUNCTION || expr->symbol->storage == STORAGE_STATIC;
    if (expr->kind == EXPR_MEMBER || (expr->kind == EXPR_UNARY && expr->op != OP_DEREFERENCE))
        return has_static_address(expr->left);
    if (expr->kind == EXPR_INDEX || expr->kind == EXPR_UNARY)
        return is_static_value(expr->left) && is_static_value(expr->right);
    return is_static_value(expr);
}

static bool is_static_call(const Expr *call)
{
    const Symbol *function = expr_callee(call);
    list_each (argument, call->arguments)
        if (!is_static_value(argument))
            return false;
    return function &&
           (function->is_builtin || library_is_pure(function) || string_equal(function->name, "strlen"));
}

static bool is_static_value(const Expr *expr)
{
    long double value = 0;
    if (!expr || is_faulty(expr))
        return true;
    switch (expr->kind) {
    case EXPR_NAME:
        return expr->symbol->kind != SYMBOL_VARIABLE ||
               (type_is_const(expr->type) && expr->symbol->initializer);
    case EXPR_CAST:
        return expr->left->type->kind == TYPE_ARRAY ? has_static_address(expr->left)
                                                    : is_static_value(expr->left);
    case EXPR_UNARY:
        return expr->op == OP_ADDRESS ? has_static_address(expr->left)
                                      : !operator_is_step(expr->op) && is_static_value(expr->left);
    case EXPR_CONDITIONAL:
        if (constant_real(expr->condition, &value))
            return is_static_value(value != 0 ? expr->left : expr->right);
        return is_static_value(expr->condition) && is_static_value(expr->left) &&
               is_static_value(expr->right);
    case EXPR_BINARY:
    case EXPR_INDEX:
    case EXPR_MEMBER:
        return (is_static_value(expr->left) && is_static_value(expr->right)) ||
               ((expr->op == OP_AND || expr->op == OP_OR) && constant_real(expr, &value));
    case EXPR_CALL:
        return is_static_call(expr);
    case EXPR_COMPOUND_LITERAL:
        return !first_dynamic_value(expr->initializer);
    case EXPR_SIZEOF:
        return !type_has_variable_size(expr->operand_type);
    default:
        return expr->kind != EXPR_ASSIGN && expr->kind != EXPR_STATEMENT && expr->kind != EXPR_VA_ARG;
    }
}

void require_static_initializer(Parser *parser, const Initializer *initializer)
{
    const Expr *value = first_dynamic_value(initializer);
    if (value)
        fault(parser, value->location,
              "a static or global variable must start with a constant, and this is none");
}
