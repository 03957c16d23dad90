/* A file without directives was compiled by cc, so it is also tied by all that the translation to C++ is
 * known to do in another way. A file with directives was translated before. */
#include "driver/relink/ties.h"

#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "driver/options/arguments.h"

#include <string.h>

static const char *tie_by_attribute(const Stmt *stmt, const char *attributes)
{
    bool is_system = stmt->location.file && stmt->location.file->is_system;
    if (stmt->kind == STMT_DECLARATION && (!is_system || stmt->is_definition))
        list_each (attribute, stmt->symbol->attributes)
            if (matches_any(attribute.name, attributes))
                return string_format("'%s' has the attribute '%s'", stmt->symbol->name, attribute.name);
    return NULL;
}

static bool find_tie(Stmt *stmt, void *context)
{
    /* The first ones tell the linker something; the translator drops the others. */
    static const char attributes[] =
        "weak weakref alias ifunc section constructor destructor common symver retain target_clones naked "
        "interrupt copy force_align_arg_pointer no_sanitize* no_address_safety_analysis *stack_protect* "
        "no_split_stack noinit persistent zero_call_used_regs no_caller_saved_registers "
        "patchable_function_entry no_icf no_reorder simd";
    const char **tie = context;
    if (stmt->kind == STMT_ASM && strstr(stmt->assembly->code, ".inc"))
        *tie = "its 'asm' reads a file";
    else
        *tie = tie_by_attribute(stmt, attributes);
    return *tie != NULL;
}

/* ---- Files without directives */

static bool find_tie_to_cc(Stmt *stmt, void *context)
{
    const char **tie = context;
    if (stmt->location.file && stmt->location.file->is_system)
        return false;
    if (stmt->kind == STMT_ASM && *stmt->assembly->code)
        *tie = "it has 'asm', which may rely on how it was compiled";
    else if (stmt->kind == STMT_PRAGMA && matches_any(stmt->text, "GCC*optimize* GCC*target*"))
        *tie = "a pragma sets its options";
    else if (stmt_is_function_definition(stmt) && stmt->symbol->is_inline_only)
        *tie = string_format("the inline '%s' stands for another file's function", stmt->symbol->name);
    else /* C++ would also run a cleanup when a thread ends or an exception passes. */
        *tie = tie_by_attribute(stmt, "cleanup optimize");
    return *tie != NULL;
}

static bool scales_complex(Expr *expr, void *unused)
{
    (void)unused;
    return (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) &&
           (expr->op == OP_MULTIPLY || expr->op == OP_DIVIDE) &&
           (expr->type->kind == TYPE_COMPLEX || expr->right->type->kind == TYPE_COMPLEX);
}

static const char *tie_to_cc(Unit *file, GlobalSymbols symbols)
{
    list_each (symbol, symbols)
        if (matches_any(symbol.name, "__*_chk") &&
            !matches_any(symbol.name, "__printf_chk __fprintf_chk __vprintf_chk __vfprintf_chk"))
            return string_format("it would lose the check in '%s'", symbol.name);
    if (stmt_any_expr(file->root, scales_complex, NULL))
        return "its complex arithmetic would round differently";
    /* The tree keeps no attribute of a pointer's target. */
    if (strstr(file->preprocessed, "ms_abi"))
        return "it uses another calling convention";
    const char *tie = NULL;
    stmt_any(file->root, find_tie_to_cc, &tie);
    return tie;
}

const char *tie_to_its_object(Unit *file, GlobalSymbols symbols)
{
    list_each (stmt, file->root->statements)
        if (stmt->kind == STMT_ASM)
            return "it has 'asm' at file scope";
    /* Another file's constants would be folded, and rounded to nearest. */
    list_each (symbol, symbols)
        if (matches_any(symbol.name, "fesetround fesetenv fesetmode"))
            return "it changes the rounding";
    const char *tie = NULL;
    if (stmt_any(file->root, find_tie, &tie))
        return tie;
    return file->has_directives ? NULL : tie_to_cc(file, symbols);
}

bool is_known_to_translator(const char *name)
{
    return library_runs_on_device(
        &(Symbol){.kind = SYMBOL_FUNCTION, .name = name, .linkage = LINKAGE_EXTERNAL, .is_builtin = true});
}
