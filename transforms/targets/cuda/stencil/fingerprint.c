/* Spells a tree out, with its local variables numbered in the order of their appearance. */
#include "transforms/targets/cuda/stencil/fingerprint.h"

#include "ast/walk.h"

typedef struct {
    Text text;
    SymbolList locals;
} Printer;

static Visitor visitor_of(Printer *printer);

static void print_symbol(Printer *printer, Symbol *symbol)
{
    if (!symbol || symbol->kind != SYMBOL_VARIABLE || symbol->storage != STORAGE_AUTOMATIC) {
        text_printf(&printer->text, "%p ", (void *)symbol);
        return;
    }
    list_add_once(&printer->locals, symbol);
    text_printf(&printer->text, "v%d ", list_index(printer->locals, symbol));
}

static void print_arguments(Printer *printer, ExprList arguments)
{
    Visitor visitor = visitor_of(printer);
    list_each (argument, arguments)
        walk_expr(&argument, &visitor);
}

static void print_type(Printer *printer, const Type *type)
{
    for (; type; type = type->base) {
        text_printf(&printer->text, "t%d %ld %p %s ", type->kind, (long)type->length, (void *)type->tag,
                    type->name ? type->name : "");
        print_symbol(printer, type->extent);
        print_arguments(printer, type->template_arguments);
    }
}

/* Its values follow, when the walk comes to them. */
static void print_initializer(Printer *printer, const Initializer *initializer)
{
    if (!initializer)
        return;
    text_append(&printer->text, "{");
    list_each (entry, initializer->entries) {
        text_printf(&printer->text, "%p %ld %ld ", (void *)entry.member, (long)entry.first, (long)entry.last);
        print_initializer(printer, entry.value);
    }
    text_append(&printer->text, "}");
}

static void print_variables(Printer *printer, SymbolList variables)
{
    list_each (variable, variables) {
        print_symbol(printer, variable);
        print_type(printer, variable->type);
    }
}

static bool open_expr(Expr **slot, void *context)
{
    Printer *printer = context;
    const Expr *expr = *slot;
    text_printf(&printer->text, "(e%d %d %d %lu %La %p ", expr->kind, expr->op, expr->left != NULL,
                (unsigned long)expr->integer, expr->floating, (void *)expr->member);
    if (expr->kind == EXPR_FOREIGN)
        text_append(&printer->text, expr->text);
    else if (expr->kind == EXPR_STRING)
        text_printf(&printer->text, "%p", (const void *)expr->text);
    if (expr->kind == EXPR_LAMBDA)
        print_variables(printer, expr->symbol->parameters);
    else
        print_symbol(printer, expr->symbol);
    print_type(printer, expr->type);
    print_type(printer, expr->operand_type);
    print_initializer(printer, expr->initializer);
    print_arguments(printer, expr->template_arguments);
    return true;
}

static bool open_stmt(Stmt **slot, void *context)
{
    Printer *printer = context;
    const Stmt *stmt = *slot;
    /* Braces matter only to names. */
    if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_SEQUENCE)
        return true;
    text_printf(&printer->text, "(s%d %d%d%d%d ", stmt->kind, stmt->init != NULL, stmt->value != NULL,
                stmt->step != NULL, stmt->otherwise != NULL);
    print_symbol(printer, stmt->symbol);
    if (stmt->symbol) {
        print_type(printer, stmt->symbol->type);
        print_initializer(printer, stmt->symbol->initializer);
    }
    if (stmt->otherwise) {
        Visitor visitor = visitor_of(printer);
        walk_stmt(&(*slot)->otherwise, &visitor);
        text_append(&printer->text, "else ");
    }
    return true;
}

static void close_expr(Expr **slot, void *printer)
{
    (void)slot;
    text_append(&((Printer *)printer)->text, ")");
}

static void close_stmt(Stmt **slot, void *printer)
{
    if ((*slot)->kind != STMT_BLOCK && (*slot)->kind != STMT_SEQUENCE)
        text_append(&((Printer *)printer)->text, ")");
}

static Visitor visitor_of(Printer *printer)
{
    return (Visitor){open_stmt, open_expr, close_stmt, close_expr, printer};
}

const char *fingerprint(SymbolList parameters, Stmt *body)
{
    Printer printer = {0};
    print_variables(&printer, parameters);
    Visitor visitor = visitor_of(&printer);
    walk_stmt(&body, &visitor);
    return text_string(&printer.text);
}
