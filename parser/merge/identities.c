/* Types across files (C17 6.2.7). Two tags are taken to be the same while their members are compared, which
 * ends the recursion through pointers. Sameness is stricter than C's compatibility, since the output is C++.
 */
#include "parser/merge/identities.h"

#include "ast/query.h"
#include "support/names.h"

#include <string.h>

void *survivor_of(const Identities *identities, void *entity)
{
    for (void *next; entity && (next = map_get(&identities->successors, entity));)
        entity = next;
    return entity;
}

void identify(Identities *identities, void *entity, void *survivor)
{
    map_put(&identities->successors, entity, survivor);
    list_add(&identities->replaced, entity);
}

/* ---- Comparing */

static bool same_type(Identities *identities, const Type *a, const Type *b);

static bool same_attributes(AttributeList a, AttributeList b)
{
    if (a.count != b.count)
        return false;
    list_each (attribute, a)
        if (!has_attribute(b, attribute.name))
            return false;
    return true;
}

static bool same_member(Identities *identities, Member *a, Member *b)
{
    identify(identities, b, a);
    return string_equal(a->name, b->name) && a->offset == b->offset && a->is_bit_field == b->is_bit_field &&
           a->bit_offset == b->bit_offset && a->bit_width == b->bit_width && a->alignment == b->alignment &&
           same_type(identities, a->type, b->type);
}

static bool same_enumerator(Identities *identities, Symbol *a, Symbol *b)
{
    identify(identities, b, a);
    return string_equal(a->name, b->name) && a->value == b->value;
}

static bool same_tag(Identities *identities, Tag *a, Tag *b)
{
    a = survivor_of(identities, a);
    b = survivor_of(identities, b);
    if (a == b)
        return true;
    if (!string_equal(a->name, b->name))
        return false;
    if (!a->is_complete) {
        identify(identities, a, b);
        return true;
    }
    identify(identities, b, a);
    if (!b->is_complete)
        return true;
    if (a->size != b->size || a->alignment != b->alignment || a->members.count != b->members.count ||
        a->enumerators.count != b->enumerators.count || !same_attributes(a->attributes, b->attributes) ||
        (a->kind == TYPE_ENUM && a->integer_type->kind != b->integer_type->kind))
        return false;
    list_each (member, a->members)
        if (!same_member(identities, member, b->members.items[member_index]))
            return false;
    list_each (enumerator, a->enumerators)
        if (!same_enumerator(identities, enumerator, b->enumerators.items[enumerator_index]))
            return false;
    return true;
}

static bool same_signature(Identities *identities, const Type *a, const Type *b)
{
    if (a->has_prototype != b->has_prototype || a->is_variadic != b->is_variadic ||
        a->parameters.count != b->parameters.count)
        return false;
    list_each (parameter, a->parameters)
        if (!same_type(identities, type_unqualified(parameter),
                       type_unqualified(b->parameters.items[parameter_index])))
            return false;
    return true;
}

static bool same_type(Identities *identities, const Type *a, const Type *b)
{
    if (a->kind != b->kind)
        return type_compatible(a, b); /* an enum and its integer type */
    if (a->qualifiers != b->qualifiers || a->alignment != b->alignment || a->length != b->length ||
        !a->extent != !b->extent || (a->kind == TYPE_FUNCTION && !same_signature(identities, a, b)))
        return false;
    if (a->base)
        return same_type(identities, a->base, b->base);
    return !a->tag || same_tag(identities, a->tag, b->tag);
}

bool unify_types(Identities *identities, const Type *survivor, const Type *other)
{
    int settled = identities->replaced.count;
    if (same_type(identities, survivor, other))
        return true;
    while (identities->replaced.count > settled)
        map_put(&identities->successors, identities->replaced.items[--identities->replaced.count], NULL);
    return false;
}

/* ---- Finding what to compare */

/* NULL unless the statement defines a type that another file's definition can be found for. A struct without
 * a name is reached through its typedef or its variable. */
static const char *type_key(const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_TYPEDEF)
        return stmt->symbol->name;
    if (stmt->kind != STMT_TAG)
        return NULL;
    const Tag *tag = stmt->tag;
    if (tag->name)
        return string_format("tag %s", tag->name);
    return tag->enumerators.count ? string_format("enum of %s", tag->enumerators.items[0]->name) : NULL;
}

static bool unify_definitions(Identities *identities, const Stmt *earlier, const Stmt *later)
{
    if (later->kind == STMT_TAG)
        return earlier->tag->kind == later->tag->kind &&
               unify_types(identities, &(Type){.kind = earlier->tag->kind, .tag = earlier->tag},
                           &(Type){.kind = later->tag->kind, .tag = later->tag});
    if (!same_attributes(earlier->symbol->attributes, later->symbol->attributes) ||
        !unify_types(identities, earlier->symbol->type, later->symbol->type))
        return false;
    identify(identities, later->symbol, earlier->symbol);
    return true;
}

static void unify_or_add(Identities *identities, NameMap *known, const char *key, Stmt *stmt)
{
    StmtList *namesakes = names_get(known, key, strlen(key));
    if (!namesakes)
        names_put(known, key, namesakes = NEW(StmtList));
    list_each (earlier, *namesakes)
        if (unify_definitions(identities, earlier, stmt))
            return;
    list_add(namesakes, stmt);
}

void unify_named_types(Identities *identities, const Unit *unit)
{
    NameMap known = {0};
    list_each (file, unit->files)
        list_each (stmt, file->root->statements) {
            const char *key = type_key(stmt);
            if (key)
                unify_or_add(identities, &known, key, stmt);
        }
}
