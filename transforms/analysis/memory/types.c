/* Only numbers of different kinds or sizes, and a number and a pointer, are told apart by type. */
#include "transforms/analysis/memory/types.h"

#include <string.h>

#include "ast/query.h"
#include "ast/walk.h"
#include "transforms/analysis/syntax/lvalues.h"

/* Like the arena, it belongs to the one compilation under way. */
static bool ignores_types;

static bool lifts_rules(AttributeList attributes)
{
    list_each (attribute, attributes)
        if (string_equal(attribute.name, "may_alias") || string_equal(attribute.name, "optimize"))
            return true;
    return false;
}

/* One such request frees the whole unit. The system's are for vector types, which alias anything already. */
static bool asks_for_freedom(Stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt->location.file && stmt->location.file->is_system)
        return false;
    return (stmt->kind == STMT_DECLARATION && lifts_rules(stmt->symbol->attributes)) ||
           (stmt->kind == STMT_TAG && lifts_rules(stmt->tag->attributes)) ||
           (stmt->kind == STMT_PRAGMA && strstr(stmt->text, "no-strict-aliasing"));
}

void aliasing_rules_from(const Unit *unit)
{
    ignores_types = false;
    list_each (flag, unit->options.preprocessor)
        if (string_equal(flag, "-fno-strict-aliasing") || string_equal(flag, "-fstrict-aliasing"))
            ignores_types = string_starts_with(flag, "-fno-");
    ignores_types = ignores_types || stmt_any(unit->root, asks_for_freedom, NULL);
}

bool types_are_trusted(void)
{
    return !ignores_types;
}

static bool aliases_anything(const Type *type)
{
    return ignores_types || !type_is_scalar(type) || (type_is_integer(type) && type_size(type) == 1);
}

bool types_may_alias(Type *a, Type *b)
{
    a = a->kind == TYPE_COMPLEX ? a->base : a;
    b = b->kind == TYPE_COMPLEX ? b->base : b;
    if (aliases_anything(a) || aliases_anything(b))
        return true;
    return type_is_integer(a) && type_is_integer(b) ? type_size(a) == type_size(b) : a->kind == b->kind;
}

bool lvalue_is_in_union(const Expr *lvalue)
{
    for (; lvalue; lvalue = lvalue_container(lvalue))
        if (lvalue->kind == EXPR_MEMBER && lvalue->left->type->kind == TYPE_UNION)
            return true;
    return false;
}

static bool member_is_aligned(const Tag *record, const Member *member)
{
    int alignment = type_alignment(member->type);
    return member->is_bit_field || (member->offset % alignment == 0 && record->alignment % alignment == 0);
}

bool lvalue_is_aligned(const Expr *lvalue)
{
    for (; lvalue; lvalue = lvalue_container(lvalue))
        if (type_is_underaligned(lvalue->type) ||
            (lvalue->kind == EXPR_MEMBER && !member_is_aligned(lvalue->left->type->tag, lvalue->member)))
            return false;
    return true;
}

bool type_is_aligned_throughout(Type *type)
{
    const Type *element = type_element(type);
    if (type_is_record(element))
        list_each (member, element->tag->members)
            if (!member_is_aligned(element->tag, member) || !type_is_aligned_throughout(member->type))
                return false;
    return !type_is_underaligned(type);
}

static bool are_different_members(const Expr *a, const Expr *b)
{
    return !ignores_types && a->kind == EXPR_MEMBER && b->kind == EXPR_MEMBER && a->member != b->member &&
           a->left->type->tag == b->left->type->tag;
}

bool lvalues_may_alias(const Expr *a, const Expr *b)
{
    if (lvalue_is_in_union(a) || lvalue_is_in_union(b))
        return true;
    /* A store to a bit-field rewrites its neighbours. */
    bool are_bit_fields = expr_is_bit_field(a) && expr_is_bit_field(b);
    return are_bit_fields || (!are_different_members(a, b) && types_may_alias(a->type, b->type));
}

bool type_may_alias_pointer(Type *type)
{
    type = type_element(type);
    if (type_is_record(type) && !ignores_types)
        return type_holds_pointer(type);
    return aliases_anything(type) || type->kind == TYPE_POINTER;
}
