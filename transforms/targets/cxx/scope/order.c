/* Puts a declaration of everything before its first use, and each only once. What comes from system headers
 * goes first, in one marked block: restoring their #include lines would break code that was expanded as C. */
#include <string.h>

#include "ast/edit/build.h"
#include "ast/library.h"
#include "ast/query.h"
#include "transforms/targets/cxx/support/lowering.h"

typedef struct {
    Lowering *lowering;
    StmtList system, user;
    bool in_system;  /* what the system block needs must join it */
    Stmt *innermost; /* the statement whose needs are being met */
    Map declared;    /* symbols and tags */
    Map begun;       /* statements */
    Map pragmas;     /* a function -> the StmtList that must stand right before its first declaration */
    Mentions mentions;
} Order;

static void add(Order *order, Stmt *stmt)
{
    if (order->in_system || is_in_system_header(stmt->location))
        list_add(&order->system, stmt);
    else
        list_add(&order->user, stmt);
}

static bool is_new(Map *seen, void *entity)
{
    if (map_get(seen, entity))
        return false;
    map_put(seen, entity, entity);
    return true;
}

static Stmt *declaration_of(Symbol *symbol)
{
    Stmt *stmt =
        stmt_new(STMT_DECLARATION, is_in_system_header(symbol->location) ? symbol->location : (Location){0});
    stmt->symbol = symbol;
    return stmt;
}

/* A function definition cannot carry its own C name. */
static bool needs_prototype(const Symbol *function)
{
    return function->space == SPACE_HOST &&
           (function->linkage == LINKAGE_EXTERNAL || function->assembler_name);
}

static void add_pragmas_of(Order *order, const Symbol *symbol)
{
    const StmtList *pragmas = map_get(&order->pragmas, symbol);
    if (!pragmas)
        return;
    list_each (pragma, *pragmas)
        mention_stmt(pragma, &order->mentions);
    list_each (pragma, *pragmas)
        add(order, pragma);
}

static void place(Order *order, Stmt *stmt)
{
    if (!is_new(&order->begun, stmt))
        return;
    Stmt *outer = order->innermost;
    bool was_in_system = order->in_system;
    order->innermost = stmt;
    order->in_system |= is_in_system_header(stmt->location);
    mention_stmt(stmt, &order->mentions);
    bool is_first = stmt->kind == STMT_TAG
                        ? is_new(&order->declared, stmt->tag)
                        : stmt->kind != STMT_DECLARATION || is_new(&order->declared, stmt->symbol);
    if (is_first && stmt->kind == STMT_DECLARATION)
        add_pragmas_of(order, stmt->symbol);
    if (is_first && stmt_is_function_definition(stmt) && needs_prototype(stmt->symbol))
        add(order, declaration_of(stmt->symbol));
    if (!is_first && !stmt->is_definition)
        replace_stmt(&stmt, stmt_sequence(NO_STMTS));
    add(order, stmt);
    order->innermost = outer;
    order->in_system = was_in_system;
}

static void need_tag(Tag *tag, bool needs_members, void *context)
{
    Order *order = context;
    Stmt *home = map_get(&order->lowering->homes, tag);
    if (home && needs_members) {
        place(order, home);
    } else if (home != order->innermost && is_new(&order->declared, tag)) {
        Stmt *forward =
            stmt_new(STMT_TAG, is_in_system_header(tag->location) ? tag->location : (Location){0});
        forward->tag = tag;
        add(order, forward);
    }
}

static void need_symbol(Symbol *symbol, void *context)
{
    Order *order = context;
    Stmt *home = map_get(&order->lowering->homes, symbol);
    if ((!home && symbol->linkage == LINKAGE_NONE) || home == order->innermost ||
        map_get(&order->declared, symbol) || library_is_intrinsic(symbol) || typedef_is_standard(symbol))
        return;
    if (home && symbol->kind == SYMBOL_ENUMERATOR) {
        place(order, home);
        return;
    }
    /* A static variable has no plain declaration in C++, so its definition moves up. */
    bool moves = symbol->kind != SYMBOL_FUNCTION && symbol->linkage != LINKAGE_EXTERNAL;
    if (home && !map_get(&order->begun, home) && (moves || is_in_system_header(home->location)))
        place(order, home);
    else
        place(order, declaration_of(symbol));
}

/* What a C compiler knows of these by their names, g++ does not within a namespace. */
static void add_known_attribute(Symbol *function)
{
    static const struct {
        const char *function, *attribute;
    } known[] = {{"setjmp", "returns_twice"},    {"_setjmp", "returns_twice"},
                 {"sigsetjmp", "returns_twice"}, {"__sigsetjmp", "returns_twice"},
                 {"vfork", "returns_twice"},     {"getcontext", "returns_twice"},
                 {"abort", "noreturn"},          {"exit", "noreturn"}};
    for (int i = 0; i < COUNT_OF(known); i++)
        if (string_equal(function->name, known[i].function) &&
            !has_attribute(function->attributes, known[i].attribute))
            list_add(&function->attributes, (Attribute){.name = known[i].attribute});
}

/* Gives the symbol the linkage that it is printed with. */
static void settle_linkage(Symbol *symbol)
{
    if (!symbol->body)
        symbol->parameters = (SymbolList){0};
    if (symbol->kind == SYMBOL_FUNCTION && symbol->is_inline_only && symbol->body)
        symbol->linkage = LINKAGE_INTERNAL;
    if (symbol->linkage != LINKAGE_EXTERNAL || symbol->space != SPACE_HOST) {
        if (symbol->space == SPACE_HOST && has_attribute(symbol->attributes, "used") &&
            !symbol->assembler_name)
            symbol->assembler_name = symbol->name;
        symbol->is_inline &= symbol->linkage != LINKAGE_EXTERNAL;
        return;
    }
    symbol->is_inline = false;
    if (!symbol->assembler_name)
        symbol->assembler_name = symbol->name;
    if (symbol->kind == SYMBOL_FUNCTION && !symbol->body)
        add_known_attribute(symbol);
}

static Stmt *marker(const char *comment)
{
    Stmt *stmt = stmt_sequence(NO_STMTS);
    list_add(&stmt->comments, comment);
    return stmt;
}

static bool is_static_declaration(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARATION && !stmt->is_definition && stmt->symbol->kind == SYMBOL_VARIABLE &&
           stmt->symbol->linkage == LINKAGE_INTERNAL;
}

/* Kernels and types may have come between such a pragma and its function. `declare simd` is a mere hint,
 * unless other files may call the vector versions of a function that is defined here. */
static void set_aside_pragma(Order *order, Stmt **slot)
{
    Stmt *pragma = NEW(Stmt);
    *pragma = **slot;
    pragma->comments = (StringList){0};
    replace_stmt(slot, stmt_sequence(NO_STMTS));
    const Symbol *function = pragma->symbol;
    if (strstr(pragma->text, "declare simd") && !(function->body && function->linkage == LINKAGE_EXTERNAL))
        return;
    if (!map_get(&order->pragmas, function))
        map_put(&order->pragmas, function, NEW(StmtList));
    list_add((StmtList *)map_get(&order->pragmas, function), pragma);
}

void order_declarations(Lowering *lowering)
{
    Order order = {.lowering = lowering};
    order.mentions = (Mentions){.symbol = need_symbol, .tag = need_tag, .context = &order};
    Stmt *root = lowering->unit->root;
    list_each (stmt, root->statements)
        if (stmt_is_function_definition(stmt))
            settle_linkage(stmt->symbol);
    list_each (stmt, root->statements)
        if (stmt->kind == STMT_PRAGMA && stmt->symbol)
            set_aside_pragma(&order, &root->statements.items[stmt_index]);
    list_each (stmt, root->statements) {
        if (is_static_declaration(stmt))
            replace_stmt(&stmt, stmt_sequence(NO_STMTS));
        place(&order, stmt);
    }

    root->statements = STMTS(marker("// ---- system declarations: begin"));
    list_each (stmt, order.system)
        list_add(&root->statements, stmt);
    list_add(&root->statements, marker("// ---- system declarations: end\n"));
    list_each (stmt, order.user)
        list_add(&root->statements, stmt);
    list_each (stmt, root->statements)
        if (stmt->kind == STMT_DECLARATION)
            settle_linkage(stmt->symbol);
}
