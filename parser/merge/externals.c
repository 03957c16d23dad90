/* Of the symbols for one external, the one that says most survives: a definition, if there is one. A function
 * that is declared with another type keeps a symbol of its own, and its calls meet the definition at the link
 * as they always did. That is not safe for a variable, whose stores the analyses would miss. */
#include "parser/merge/externals.h"

#include "ast/inspect/spell.h"
#include "ast/query.h"
#include "support/names.h"

#include <string.h>

typedef struct {
    Symbol *symbol;
    const Census *file;
} Claim;
typedef LIST(Claim) Claims;

typedef enum {
    RANK_UNUSED,
    RANK_GUESSED, /* called without a declaration, or without a prototype */
    RANK_DECLARED,
    RANK_OFFERED,     /* the body that a system header offers for inlining */
    RANK_REPLACEABLE, /* a weak or a tentative definition */
    RANK_DEFINED,
} Rank;

static Rank rank_of(Claim claim)
{
    const Symbol *symbol = claim.symbol;
    if (symbol->is_defined && !symbol->is_inline_only)
        return has_attribute(symbol->attributes, "weak") || (!symbol->body && !symbol->initializer)
                   ? RANK_REPLACEABLE
                   : RANK_DEFINED;
    if (!set_has(claim.file->used, symbol))
        return RANK_UNUSED;
    if (symbol->body)
        return RANK_OFFERED;
    bool is_guessed =
        symbol->is_implicit || (symbol->kind == SYMBOL_FUNCTION && !symbol->type->has_prototype);
    return is_guessed ? RANK_GUESSED : RANK_DECLARED;
}

static void refuse(Unit *unit, Claim survivor, Claim other, const char *fault)
{
    error_at(unit->diagnostics, other.symbol->location, "'%s' %s", other.symbol->name, fault);
    note_at(unit->diagnostics, survivor.symbol->location, "'%s' has it here, as '%s'",
            survivor.file->file->options.input, type_spelling(survivor.symbol->type));
}

/* One of the two may leave out an array's length or a function's parameters. */
static bool unify_declared_types(Identities *identities, const Type *a, const Type *b)
{
    bool is_vague = a->kind == TYPE_ARRAY ? a->length == LENGTH_UNKNOWN || b->length == LENGTH_UNKNOWN
                                          : a->kind == TYPE_FUNCTION && a->has_prototype && !b->has_prototype;
    return a->kind == b->kind && is_vague ? unify_types(identities, a->base, b->base)
                                          : unify_types(identities, a, b);
}

static const char *bound_name(const Symbol *function)
{
    const Clause *bind = function->offload ? directive_clause(function->offload, CLAUSE_BIND) : NULL;
    return bind ? bind->words.items[0] : NULL;
}

static bool differ_in(const Symbol *a, const Symbol *b, ClauseKind kind)
{
    return a->offload && b->offload &&
           !directive_clause(a->offload, kind) != !directive_clause(b->offload, kind);
}

/* A region reads the device's copy of a scalar or pointer that it knows to be declared, and else the host's.
 */
static bool misses_declare(Claim claim, const Symbol *other)
{
    return other->kind == SYMBOL_VARIABLE && other->offload && !claim.symbol->offload &&
           other->type->kind != TYPE_ARRAY && set_has(claim.file->offloaded, claim.symbol);
}

/* What one file's `routine` or `declare` would change in the other file; NULL if nothing. */
static const char *fault_of_directives(Claim a, Claim b)
{
    if (!string_equal(bound_name(a.symbol), bound_name(b.symbol)) ||
        differ_in(a.symbol, b.symbol, CLAUSE_GANG) || differ_in(a.symbol, b.symbol, CLAUSE_WORKER) ||
        differ_in(a.symbol, b.symbol, CLAUSE_VECTOR))
        return "is another kind of routine in another file; give both the same 'routine' directive";
    if (misses_declare(a, b.symbol) || misses_declare(b, a.symbol) ||
        differ_in(a.symbol, b.symbol, CLAUSE_LINK) || differ_in(a.symbol, b.symbol, CLAUSE_DEVICEPTR))
        return "is not on the device in the same way in another file; give both the same 'declare' directive";
    return NULL;
}

/* On a declaration, these hold only for the uses in its own file. */
static bool is_one_files_view(const char *attribute)
{
    return strstr(" weak const pure noreturn malloc ", string_format(" %s ", attribute));
}

/* Takes over what the other declaration says about the entity, rather than about that file's view of it. */
static void absorb(Symbol *survivor, const Symbol *other)
{
    if (!survivor->offload)
        survivor->offload = other->offload;
    if (!survivor->is_defined && survivor->type->kind == TYPE_ARRAY &&
        survivor->type->length == LENGTH_UNKNOWN)
        survivor->type = other->type;
    if (other->alignment > survivor->alignment)
        survivor->alignment = other->alignment;
    AttributeList attributes = {0};
    list_each (attribute, survivor->attributes)
        if (!is_one_files_view(attribute.name) || survivor->is_defined ||
            has_attribute(other->attributes, attribute.name))
            list_add(&attributes, attribute);
    list_each (attribute, other->attributes)
        if ((string_equal(attribute.name, "returns_twice") || string_equal(attribute.name, "visibility")) &&
            !has_attribute(attributes, attribute.name))
            list_add(&attributes, attribute);
    survivor->attributes = attributes;
}

/* Returns false if the other keeps its symbol. */
static bool settle(Unit *unit, Identities *identities, Claim survivor, Claim other)
{
    Symbol *kept = survivor.symbol, *symbol = other.symbol;
    Rank rank = rank_of(other);
    if (rank == RANK_DEFINED) {
        refuse(unit, survivor, other, "is defined in two files");
        return false;
    }
    if ((rank_of(survivor) == RANK_OFFERED && !symbol->body) || (kept->is_implicit && !symbol->is_implicit))
        return false;
    if (unify_declared_types(identities, kept->type, symbol->type)) {
        const char *fault = rank == RANK_UNUSED ? NULL : fault_of_directives(survivor, other);
        if (fault)
            refuse(unit, survivor, other, fault);
        else if (rank != RANK_UNUSED)
            absorb(kept, symbol);
        identify(identities, symbol, kept);
        return true;
    }
    if (rank == RANK_UNUSED)
        return false;
    if (kept->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_VARIABLE || symbol->offload ||
        rank == RANK_REPLACEABLE)
        refuse(unit, survivor, other,
               string_format("has the type '%s' here, and another in another file",
                             type_spelling(symbol->type)));
    else if (rank_of(survivor) >= RANK_REPLACEABLE)
        unit_report(unit, symbol->location,
                    "several-files: calls of '%s' are not looked into, since it is defined as '%s'",
                    symbol->name, type_spelling(kept->type));
    return false;
}

static void settle_all(Unit *unit, Identities *identities, Claims claims)
{
    while (claims.count > 1) {
        Claim best = claims.items[0];
        list_each (claim, claims)
            if (rank_of(claim) > rank_of(best))
                best = claim;
        Claims apart = {0};
        list_each (claim, claims)
            if (claim.symbol != best.symbol && !settle(unit, identities, best, claim))
                list_add(&apart, claim);
        claims = apart;
    }
}

/* NULL for a symbol that is the file's own. The user's inline definition is, since each file may have
 * another. A header gives a function a second name in order to call it from its inline body, so those stay
 * apart. */
static const char *external_key(const Symbol *symbol)
{
    if (symbol->linkage != LINKAGE_EXTERNAL ||
        (symbol->is_inline_only && symbol->body && !symbol->location.file->is_system))
        return NULL;
    const char *label = symbol->assembler_name ? symbol->assembler_name : symbol->name;
    return symbol->kind == SYMBOL_VARIABLE || string_equal(label, symbol->name)
               ? label
               : string_format("%s as %s", label, symbol->name);
}

void unify_externals(Unit *unit, CensusList files, Identities *identities)
{
    NameMap by_key = {0};
    LIST(Claims *) externals = {0};
    list_each (file, files)
        list_each (symbol, file->linked.list) {
            const char *key = external_key(symbol);
            if (!key)
                continue;
            Claims *claims = names_get(&by_key, key, strlen(key));
            if (!claims) {
                names_put(&by_key, key, claims = NEW(Claims));
                list_add(&externals, claims);
            }
            list_add(claims, (Claim){symbol, file});
        }
    list_each (claims, externals)
        settle_all(unit, identities, *claims);
}
