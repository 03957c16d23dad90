/* This lists the types, attributes and builtins that are understood, and takes any other to be dangerous. */
#include "driver/relink/differences.h"

#include "ast/inspect/spell.h"
#include "ast/library.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "driver/options/arguments.h"

static const char known_attributes[] =
    /* The translation keeps these. */
    "noreturn noinline always_inline used visibility returns_twice const pure malloc noclone noipa cold hot "
    "flatten no_instrument_function tls_model aligned packed may_alias "
    /* These only steer warnings or make promises. */
    "unused maybe_unused deprecated unavailable nodiscard warn_unused_result format format_arg sentinel "
    "nonstring nonnull returns_nonnull nothrow leaf alloc_size alloc_align access artificial warning";

static const char known_builtins[] =
    "__builtin_va_* __builtin_expect __builtin_unreachable __builtin_trap __builtin_prefetch "
    "__builtin_alloca "
    "__builtin_assume_aligned __builtin_constant_p __builtin_*_overflow __builtin_inf* __builtin_huge_val* "
    "__builtin_nan __builtin_nan[fl] __builtin_str[nl]* __builtin_mem* __builtin_return_address";

typedef struct {
    bool is_optimised, has_fast_math;
    SymbolSet addressed, mentioned;
    Map dormant; /* the statics of system headers that nothing has mentioned yet -> their definitions */
    const char *difference;
} Search;

static bool is_understood(const Type *type)
{
    switch (type->kind) {
    case TYPE_VOID:
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
    case TYPE_LONG_DOUBLE:
    case TYPE_POINTER:
    case TYPE_ARRAY:
    case TYPE_FUNCTION:
    case TYPE_STRUCT:
    case TYPE_UNION:
    case TYPE_VA_LIST:
        return true;
    default:
        return type_is_integer(type);
    }
}

/* A part that has no size, such as an empty struct, makes C++ choose other registers. */
static bool is_passed_alike(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length > 0 && is_passed_alike(type->base);
    if (!type_is_record(type))
        return is_understood(type);
    list_each (member, type->tag->members)
        if ((member->is_bit_field && !member->bit_width) || !is_passed_alike(member->type))
            return false;
    return type->tag->members.count > 0;
}

static void check_passing(Search *search, const Type *type)
{
    if (!is_passed_alike(type))
        search->difference = string_format("it passes '%s' by value", type_spelling(type));
}

/* ---- Library calls. A compiler's own answer may differ from the library's, so both must fold the same ones.
 */

static bool is_variable(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE;
}

static bool is_unknown_to_compiler(Expr *expr, void *unused)
{
    return is_variable(expr, unused) && !(type_is_const(expr->symbol->type) && expr->symbol->initializer);
}

static bool is_exact(const char *name)
{
    return matches_any(name, "sqrt* fabs* floor* ceil* trunc* round* fmin* fmax* fmod* ldexp* frexp* modf* "
                             "copysign* strto* __builtin_inf* __builtin_huge_val* __builtin_nan*");
}

static bool may_be_folded_differently(const Search *search, Expr *call, const Symbol *function)
{
    bool is_constant = !expr_any(call, is_unknown_to_compiler, NULL);
    /* Only gcc's C knows these, and the library gives another number of the same sign. */
    if (matches_any(function->name, "*strcmp *strncmp *memcmp *strcasecmp *strncasecmp"))
        return is_constant;
    if (string_equal(function->name, "isdigit"))
        return true;
    if (!type_is_floating(call->type) || is_exact(function->name))
        return false;
    /* Under fast math, C's headers offer vector versions. */
    if (call->type->kind == TYPE_LONG_DOUBLE || (search->has_fast_math && library_is_pure(function)))
        return true;
    /* C++ knows the value of a `const` variable at any level. */
    return !search->is_optimised && library_is_pure(function) && is_constant &&
           expr_any(call, is_variable, NULL);
}

static const char *difference_in_call(const Search *search, Expr *call)
{
    const Symbol *function = expr_callee(call);
    if (!function || !(function->is_builtin || function->is_implicit ||
                       (function->location.file && function->location.file->is_system)))
        return NULL;
    const char *name = function->name;
    if (string_starts_with(name, "__builtin_") && !matches_any(name, known_builtins) &&
        !library_is_pure(function))
        return string_format("it uses '%s'", name);
    if (matches_any(name, "fetestexcept fegetexceptflag"))
        return "it reads the floating-point flags";
    if (may_be_folded_differently(search, call, function))
        return string_format("the compilers may differ on its call of '%s'", name);
    return NULL;
}

/* ---- Assignments. C++ evaluates the right side first, and gcc's C mostly the left. */

typedef struct {
    const Search *search;
    const Expr *assignment;
} Sides;

static bool note_address(Expr *expr, void *addressed)
{
    if (expr->kind == EXPR_UNARY && expr->op == OP_ADDRESS && expr->left->kind == EXPR_NAME)
        set_add((SymbolSet *)addressed, expr->left->symbol);
    return false;
}

static bool is_local(const Expr *expr)
{
    return expr->kind == EXPR_NAME && expr->symbol->linkage == LINKAGE_NONE &&
           expr->symbol->storage == STORAGE_AUTOMATIC;
}

/* No call can reach it. */
static bool is_private(const Search *search, const Expr *expr)
{
    return is_local(expr) && type_is_scalar(expr->type) && !set_has(search->addressed, expr->symbol);
}

static bool is_impure_call(Expr *expr, void *unused)
{
    (void)unused;
    return expr->kind == EXPR_CALL && !(expr_callee(expr) && library_is_pure(expr_callee(expr)));
}

static bool could_meet_a_call(Expr *expr, void *search)
{
    if (is_variable(expr, NULL))
        return !is_private(search, expr);
    return is_impure_call(expr, NULL) || expr->kind == EXPR_INDEX ||
           (expr->kind == EXPR_UNARY && expr->op == OP_DEREFERENCE);
}

static bool is_same(Expr *expr, void *other)
{
    return expr_equal(expr, other);
}

/* Whether the right side could tell if this part of the left has run. */
static bool races(Expr *part, void *context)
{
    const Sides *sides = context;
    Expr *right = sides->assignment->right, *changed = expr_modified(part);
    if (changed ? expr_any(right, is_same, changed) : !is_impure_call(part, NULL))
        return changed != NULL;
    if (changed && is_private(sides->search, changed))
        return false;
    bool (*test)(Expr *, void *) = changed ? is_impure_call : could_meet_a_call;
    /* The lowering makes a direct call last, unless the left side changes only locals. */
    if (sides->assignment->op != OP_NONE || !expr_callee(right) || (changed && is_local(changed)) ||
        (!changed && !expr_callee(part)))
        return expr_any(right, test, (void *)sides->search);
    list_each (argument, right->arguments)
        if (expr_any(argument, test, (void *)sides->search))
            return true;
    return false;
}

/* ---- The walk */

static void check(Search *search, Stmt *stmt);

static void note_mention(Search *search, Symbol *symbol)
{
    if (set_has(search->mentioned, symbol))
        return;
    set_add(&search->mentioned, symbol);
    Stmt *definition = map_get(&search->dormant, symbol);
    if (definition)
        check(search, definition);
}

/* A library that -isystem names may have its code in headers. */
static bool is_compiled_from_header(Search *search, Stmt *stmt)
{
    if (!stmt->is_definition || stmt->symbol->is_inline_only)
        return false;
    if (stmt->symbol->linkage == LINKAGE_EXTERNAL || set_has(search->mentioned, stmt->symbol))
        return true;
    map_put(&search->dormant, stmt->symbol, stmt);
    return false;
}

static bool check_expr(Expr **slot, void *context)
{
    Search *search = context;
    Expr *expr = *slot;
    if (expr->kind == EXPR_NAME && expr->symbol->linkage == LINKAGE_INTERNAL)
        note_mention(search, expr->symbol);
    if (!search->difference && !is_understood(expr->type))
        search->difference = string_format("it computes with '%s'", type_spelling(expr->type));
    if (!search->difference && expr->kind == EXPR_CALL)
        search->difference = difference_in_call(search, expr);
    if (expr->kind == EXPR_ASSIGN && expr_any(expr->left, races, &(Sides){search, expr}))
        search->difference =
            string_format("its assignment at line %d depends on the order of its sides", expr->location.line);
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_VA_ARG)
        check_passing(search, expr->type);
    list_each (argument, expr->arguments)
        if (type_is_record(argument->type))
            check_passing(search, argument->type);
    return !search->difference;
}

static bool check_stmt(Stmt **slot, void *context)
{
    Search *search = context;
    Stmt *stmt = *slot;
    if (stmt->kind != STMT_DECLARATION)
        return true;
    if (stmt->symbol->linkage != LINKAGE_NONE && stmt->location.file && stmt->location.file->is_system &&
        !is_compiled_from_header(search, stmt))
        return false;
    if (stmt_is_function_definition(stmt)) {
        check_passing(search, stmt->symbol->type->base);
        list_each (parameter, stmt->symbol->parameters)
            if (type_is_record(parameter->type))
                check_passing(search, parameter->type);
    }
    list_each (attribute, stmt->symbol->attributes)
        if (stmt->symbol->kind != SYMBOL_TYPEDEF && !matches_any(attribute.name, known_attributes))
            search->difference =
                string_format("'%s' has the attribute '%s'", stmt->symbol->name, attribute.name);
    return !search->difference;
}

static void check(Search *search, Stmt *stmt)
{
    walk_stmt(&stmt, &(Visitor){.stmt = check_stmt, .expr = check_expr, .context = search});
}

const char *difference_as_cxx(Unit *file, StringList settings)
{
    Search search = {0};
    list_each (word, settings) {
        if (string_starts_with(word, "-O"))
            search.is_optimised = !string_equal(word, "-O0");
        search.has_fast_math |= matches_any(word, "-Ofast -ffast-math");
    }
    stmt_any_expr(file->root, note_address, &search.addressed);
    check(&search, file->root);
    return search.difference;
}
