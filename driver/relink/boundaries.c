/* Programs rely on a call into another file being a call: to keep a benchmark's work, to read a flag again,
 * or to round a product. Those built without -O rely on that too, as for a local that is read after longjmp.
 * The planner heeds neither attribute, so the regions gain all the same. */
#include "driver/relink/boundaries.h"

#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "support/names.h"

#include <string.h>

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

static bool is_among(const NameMap *names, const Symbol *function)
{
    const char *label = function->assembler_name ? function->assembler_name : function->name;
    return function->linkage == LINKAGE_EXTERNAL && !function->is_inline_only &&
           names_get(names, label, strlen(label));
}

void keep_boundaries(Objects objects, UnitList files)
{
    NameMap imported = {0};
    list_each (object, objects)
        list_each (symbol, object->symbols)
            if (!symbol.is_defined)
                names_put(&imported, symbol.name, object);
    bool is_level_given = has_level(objects.items[0]->carried->settings);
    list_each (file, files)
        list_each (stmt, file->root->statements) {
            if (!stmt_is_function_definition(stmt) || stmt->location.file->is_system)
                continue;
            if (is_among(&imported, stmt->symbol))
                add_attribute(stmt->symbol, (Attribute){.name = "noipa"});
            if (!file->has_directives && !is_level_given)
                add_attribute(stmt->symbol, (Attribute){"optimize", EXPRS(expr_string("O0"))});
        }
}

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
