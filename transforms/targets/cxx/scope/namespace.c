/* Encloses the unit in a namespace, where its names cannot collide with those of CUDA and the C library.
 * Host symbols keep their C names through assembler labels. The namespace's name differs between the units of
 * a program, so that the linker never merges templates over two structs that only share a name. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "ast/edit/build.h"
#include "transforms/targets/cxx/support/lowering.h"

static Stmt *namespace_of(const char *heading, StmtList statements)
{
    Stmt *stmt = stmt_block(statements);
    stmt->text = heading;
    return stmt;
}

/* No other unit defines the same external symbols. The one with `main` needs no mark. */
static const char *distinguishing_mark(StmtList statements)
{
    uint32_t hash = 2166136261U;
    list_each (stmt, statements) {
        const char *name =
            stmt->kind == STMT_DECLARATION && stmt->is_definition ? stmt->symbol->assembler_name : NULL;
        if (name && string_equal(name, "main"))
            return "";
        for (; name && *name; name++)
            hash = (hash ^ (unsigned char)*name) * 16777619U;
    }
    return string_format("_%08x", hash);
}

static bool declares_name(StmtList statements, const char *name)
{
    list_each (stmt, statements) {
        const char *declared = stmt->kind == STMT_DECLARATION ? stmt->symbol->name
                               : stmt->kind == STMT_TAG       ? stmt->tag->name
                                                              : NULL;
        if (declared && string_equal(declared, name))
            return true;
    }
    return false;
}

static const char *namespace_name(const Unit *unit)
{
    const char *slash = strrchr(unit->options.input, '/');
    Text name = {0};
    text_append(&name, "file_");
    for (const char *at = slash ? slash + 1 : unit->options.input; *at && *at != '.'; at++)
        text_append_bytes(&name, isalnum((unsigned char)*at) ? at : "_", 1);
    text_append(&name, distinguishing_mark(unit->root->statements));
    /* The members of an inline namespace are found beside its own name. */
    while (declares_name(unit->root->statements, text_string(&name)))
        text_append(&name, "_unit");
    return text_string(&name);
}

static bool is_variable(const Stmt *stmt, Linkage linkage)
{
    return stmt->kind == STMT_DECLARATION && stmt->symbol->kind == SYMBOL_VARIABLE &&
           stmt->symbol->linkage == linkage;
}

/* Static variables whose initializers name each other: C++ can declare one ahead only in this way. */
static void enclose_circular_statics(StmtList statements)
{
    SymbolList circular = {0};
    list_each (stmt, statements) {
        if (is_variable(stmt, LINKAGE_INTERNAL) && !stmt->is_definition)
            list_add(&circular, stmt->symbol);
        if (is_variable(stmt, LINKAGE_INTERNAL) && list_has(circular, stmt->symbol))
            statements.items[stmt_index] = namespace_of("namespace", STMTS(stmt));
    }
    list_each (symbol, circular)
        symbol->linkage = LINKAGE_EXTERNAL;
}

/* nvcc ignores assembler labels on the device, and fails on extern "C" variables within a namespace. So a
 * device variable that other units use stands in a namespace that all units share, around their own. */
static Stmt *around_shared_variables(const char *name, StmtList statements)
{
    StmtList shared = {0};
    StmtList own = {0};
    const char *heading = string_format("inline namespace %s", name);
    list_each (stmt, statements) {
        if (!is_variable(stmt, LINKAGE_EXTERNAL) || stmt->symbol->space != SPACE_DEVICE) {
            list_add(&own, stmt);
            continue;
        }
        if (own.count)
            list_add(&shared, namespace_of(heading, own));
        list_add(&shared, stmt);
        own = NO_STMTS;
    }
    if (!shared.count)
        return NULL;
    if (own.count)
        list_add(&shared, namespace_of(heading, own));
    return namespace_of("namespace program", shared);
}

static bool is_x86_register(const char *name)
{
    static const char *const patterns[] = {
        "[a-d][hlx]", "[er][a-d]x", "[sd]i",   "[bs]p", "[er][sd]i", "[er][bs]p",    "[sd]il",  "[bs]pl",
        "r[89]",      "r[89][bwd]", "r1[0-5]", "st",    "st[0-7]",   "r1[0-5][bwd]", "mm[0-7]", "xmm[0-9]",
        "xmm1[0-5]",  "cc",         "flags",   "fpsr",  "dirflag",   "memory"};
    for (int i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

void enclose_in_namespace(Lowering *lowering)
{
    Unit *unit = lowering->unit;
    const char *name = namespace_name(unit);
    StmtList statements = unit->root->statements;
    list_each (stmt, statements)
        if (is_variable(stmt, LINKAGE_EXTERNAL) && stmt->symbol->assembler_name &&
            is_x86_register(stmt->symbol->assembler_name))
            stmt->symbol->label_macro = "ACC2CUDA_NO_REGISTER";
    enclose_circular_statics(statements);
    Stmt *whole = around_shared_variables(name, statements);
    unit->root->statements =
        STMTS(whole ? whole : namespace_of(string_format("namespace %s", name), statements));
}
