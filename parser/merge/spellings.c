/* Assembly, aliases, `bind` clauses and foreign pragmas name things by text. Everything else binds by Symbol,
 * and is renamed by the lowering to C++. */
#include "parser/merge/spellings.h"

#include "ast/query.h"
#include "lexer/spelling.h"
#include "support/names.h"

#include <ctype.h>
#include <string.h>

static const char *label_of(const Symbol *symbol)
{
    return symbol->assembler_name ? symbol->assembler_name : symbol->name;
}

static bool holds_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !isalnum((unsigned char)at[-1])) && !is_word_byte(at[strlen(word)]))
            return true;
    return false;
}

static bool is_spelled(const Census *file, const char *name)
{
    list_each (text, file->spelled)
        if (holds_word(text, name))
            return true;
    return false;
}

static bool has_namesake(CensusList files, const Identities *identities, Tag *tag)
{
    list_each (file, files)
        list_each (other, file->tags)
            if (string_equal(other->name, tag->name) &&
                survivor_of(identities, other) != survivor_of(identities, tag))
                return true;
    return false;
}

/* The variables in a pragma follow their symbols' names, but its tags do not. */
static void check_tags(Unit *unit, CensusList files, const Identities *identities, const Census *file)
{
    list_each (pragma, file->pragmas) {
        if (!strstr(pragma->text, "struct") && !strstr(pragma->text, "union"))
            continue;
        list_each (tag, file->tags)
            if (tag->name && holds_word(pragma->text, tag->name) && has_namesake(files, identities, tag))
                error_at(unit->diagnostics, pragma->location,
                         "this pragma names the tag '%s', which has another definition too; rename one",
                         tag->name);
    }
}

static void separate_static(Unit *unit, const Census *file, Symbol *symbol, int file_number)
{
    if (symbol->assembler_name || is_spelled(file, symbol->name))
        error_at(unit->diagnostics, symbol->location,
                 "the static '%s' is named in assembly or by an alias, and another file has that name too; "
                 "rename one",
                 symbol->name);
    else if (has_attribute(symbol->attributes, "used")) /* it would keep its C name */
        symbol->assembler_name = string_format("%s.%d", symbol->name, file_number);
}

/* A `bind` means the function that its own file declares, or if there is none, one written in CUDA. */
static void check_bind(Unit *unit, const Census *file, const Clause *bind, const Identities *identities,
                       const SymbolSet *namesakes)
{
    bool is_own = false;
    list_each (symbol, file->linked.list)
        is_own |= survivor_of(identities, symbol) == namesakes->list.items[0];
    if (!is_own || namesakes->list.count > 1)
        error_at(unit->diagnostics, bind->location,
                 "'bind' could mean another file's '%s'; rename one, or translate the files one by one",
                 bind->words.items[0]);
}

/* Label -> the SymbolSet of the merged unit that has it. */
static NameMap by_label(CensusList files, const Identities *identities)
{
    NameMap labels = {0};
    list_each (file, files)
        list_each (symbol, file->linked.list) {
            const char *label = label_of(symbol);
            SymbolSet *namesakes = names_get(&labels, label, strlen(label));
            if (!namesakes)
                names_put(&labels, label, namesakes = NEW(SymbolSet));
            set_add(namesakes, survivor_of(identities, symbol));
        }
    return labels;
}

void separate_spellings(Unit *unit, CensusList files, const Identities *identities)
{
    NameMap labels = by_label(files, identities);
    list_each (file, files)
        check_tags(unit, files, identities, file);
    list_each (file, files)
        list_each (symbol, file->linked.list) {
            const SymbolSet *namesakes = names_get(&labels, label_of(symbol), strlen(label_of(symbol)));
            if (symbol->linkage == LINKAGE_INTERNAL && namesakes->list.count > 1)
                separate_static(unit, file, symbol, file_index + 1);
            const Clause *bind = symbol->offload ? directive_clause(symbol->offload, CLAUSE_BIND) : NULL;
            namesakes = bind ? names_get(&labels, bind->words.items[0], strlen(bind->words.items[0])) : NULL;
            if (namesakes)
                check_bind(unit, file, bind, identities, namesakes);
        }
}
