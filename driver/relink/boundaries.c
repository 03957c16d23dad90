/* Programs rely on a call into another file being a call: to keep a benchmark's work, to read a flag again,
 * or to round a product. Those built without -O rely on that too, as for a local that is read after longjmp.
 * The planner sees neither the levels nor the stand-ins, so the regions gain all the same. */
#include "driver/relink/boundaries.h"

#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "driver/options/arguments.h"

/* ---- Levels */

static bool has_level(StringList settings)
{
    list_each (word, settings)
        if (string_starts_with(word, "-O"))
            return true;
    return false;
}

/* Declarations may share one list. */
static void add_attribute(Symbol *function, Attribute added)
{
    AttributeList attributes = {0};
    list_each (attribute, function->attributes)
        list_add(&attributes, attribute);
    list_add(&attributes, added);
    function->attributes = attributes;
}

void keep_levels(UnitList files, StringList settings)
{
    if (has_level(settings))
        return;
    list_each (file, files)
        list_each (stmt, file->root->statements)
            if (!file->has_directives && stmt_is_function_definition(stmt) && !stmt->symbol->is_inline_only)
                add_attribute(stmt->symbol, (Attribute){"optimize", EXPRS(expr_string("O0"))});
}

/* ---- Stand-ins. gcc sees no definition behind a declaration that only shares its assembler name. */

typedef struct {
    Unit *merged;
    Map owners;    /* the functions and constants that the files define -> Unit */
    Map stand_ins; /* the same -> Symbol */
    Unit *file;    /* that is being walked */
} Separation;

static bool note_owner(Stmt **slot, void *context)
{
    Separation *separation = context;
    if ((*slot)->kind != STMT_DECLARATION)
        return true;
    Symbol *symbol = (*slot)->symbol;
    if ((*slot)->is_definition && symbol->linkage == LINKAGE_EXTERNAL && !symbol->is_inline_only &&
        (symbol->kind == SYMBOL_FUNCTION || type_is_const(symbol->type)))
        map_put(&separation->owners, symbol, separation->file);
    return false;
}

static Symbol *stand_in_for(Separation *separation, Symbol *defined)
{
    Symbol *symbol = map_get(&separation->stand_ins, defined);
    if (symbol)
        return symbol;
    symbol = NEW(Symbol);
    *symbol = (Symbol){.kind = defined->kind,
                       .name = defined->name,
                       .type = defined->type,
                       .linkage = LINKAGE_EXTERNAL,
                       .storage = defined->storage,
                       .space = defined->space,
                       .is_generated = true,
                       .assembler_name = defined->assembler_name ? defined->assembler_name : defined->name,
                       .alignment = defined->alignment};
    list_each (attribute, defined->attributes)
        if (matches_any(attribute.name, "noreturn returns_twice ms_abi sysv_abi"))
            list_add(&symbol->attributes, attribute);
    map_put(&separation->stand_ins, defined, symbol);
    Stmt *declaration = stmt_new(STMT_DECLARATION, (Location){0});
    declaration->symbol = symbol;
    list_add(&separation->merged->root->statements, declaration);
    return symbol;
}

static bool use_stand_in(Expr **slot, void *context)
{
    Separation *separation = context;
    Expr *expr = *slot;
    const Unit *owner = expr->kind == EXPR_NAME ? map_get(&separation->owners, expr->symbol) : NULL;
    if (owner && owner != separation->file) {
        *slot = arena_copy(expr, sizeof *expr);
        (*slot)->symbol = stand_in_for(separation, expr->symbol);
    }
    return true;
}

void keep_boundaries(Unit *merged)
{
    Separation separation = {.merged = merged};
    list_each (file, merged->files) {
        separation.file = file;
        walk_stmt(&file->root, &(Visitor){.stmt = note_owner, .context = &separation});
    }
    list_each (file, merged->files) {
        separation.file = file;
        walk_stmt(&file->root, &(Visitor){.expr = use_stand_in, .context = &separation});
    }
}

/* ---- Initializers */

static bool note_initialised(Stmt *stmt, void *variables)
{
    Symbol *symbol = stmt->kind == STMT_DECLARATION && stmt->is_definition ? stmt->symbol : NULL;
    if (symbol && symbol->initializer &&
        (symbol->linkage != LINKAGE_NONE || symbol->storage != STORAGE_AUTOMATIC))
        list_add((SymbolList *)variables, symbol);
    return false;
}

SymbolList initialised_by_cc(UnitList files)
{
    SymbolList variables = {0};
    list_each (file, files)
        if (!file->has_directives)
            stmt_any(file->root, note_initialised, &variables);
    return variables;
}
