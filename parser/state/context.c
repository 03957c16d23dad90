/* Scopes (C17 6.2.1). Each name leads straight to its innermost binding, which remembers the one it hides. */
#include "parser/state/context.h"

#include "lexer/spelling.h"

#include <string.h>

enum { MOST_SUGGESTIONS = 50 };

Scope *scope_open(Parser *parser)
{
    Scope *parent = parser->scope;
    Scope *scope = NEW(Scope);
    if (parent)
        *scope = (Scope){.parent = parent,
                         .block = parent->block,
                         .function = parent->function,
                         .selection = parent->selection,
                         .fence = parent->fence,
                         .in_loop = parent->in_loop};
    return parser->scope = scope;
}

Scope *scope_open_block(Parser *parser)
{
    Scope *scope = scope_open(parser);
    scope->block = scope;
    return scope;
}

void scope_close(Parser *parser, Scope *scope)
{
    while (!scope->is_closed) {
        Scope *inner = parser->scope;
        for (int i = inner->bindings.count - 1; i >= 0; i--) {
            const Binding *binding = inner->bindings.items[i];
            names_put(&parser->visible[binding->space], binding->name, binding->hidden);
        }
        inner->is_closed = true;
        parser->scope = inner->parent;
    }
}

bool at_file_scope(const Parser *parser)
{
    return parser->scope == parser->file_scope;
}

static Binding *binding_of(const Parser *parser, NameSpace space, const char *name)
{
    return names_get(&parser->visible[space], name, strlen(name));
}

void bind_name(Parser *parser, NameSpace space, const char *name, void *meaning)
{
    Binding *binding = NEW(Binding);
    *binding = (Binding){name, space, meaning, parser->scope, binding_of(parser, space, name)};
    names_put(&parser->visible[space], name, binding);
    list_add(&parser->scope->bindings, binding);
}

void *look_up(const Parser *parser, NameSpace space, const char *name)
{
    const Binding *binding = binding_of(parser, space, name);
    return binding ? binding->meaning : NULL;
}

void *look_up_here(const Parser *parser, NameSpace space, const char *name)
{
    const Binding *binding = binding_of(parser, space, name);
    return binding && binding->scope == parser->scope ? binding->meaning : NULL;
}

const char *suggest_name(Parser *parser, const char *name, bool wants_type)
{
    static const char *const type_words[] = {"void",   "char",     "short",  "int",   "long",   "float",
                                             "double", "unsigned", "struct", "const", "static", "return"};
    Suggestion suggestion = {.word = name};
    if (++parser->suggestions > MOST_SUGGESTIONS) /* each one looks at every name */
        return "";
    for (int i = 0; wants_type && i < COUNT_OF(type_words); i++)
        suggestion_consider(&suggestion, type_words[i]);
    for (const Scope *scope = parser->scope; scope; scope = scope->parent)
        list_each (binding, scope->bindings) {
            const Symbol *symbol = binding->space == NAMES_ORDINARY ? binding->meaning : NULL;
            if (symbol && (symbol->kind == SYMBOL_TYPEDEF) == wants_type && symbol->type->kind != TYPE_ERROR)
                suggestion_consider(&suggestion, binding->name);
        }
    return suggestion_text(&suggestion);
}

void emit(Parser *parser, Stmt *stmt)
{
    Scope *block = parser->scope->block;
    list_each (extent, block->loose_extents)
        list_add(&block->statements, stmt_define(extent, NULL));
    block->loose_extents.count = 0;
    list_add(&block->statements, stmt);
}

void emit_declaration(Parser *parser, Stmt *stmt)
{
    if (parser->scope->takes_declarations)
        list_add(&parser->scope->statements, stmt);
    else
        emit(parser, stmt);
}

Expr *faulty_expr(Location location)
{
    return expr_new(EXPR_INTEGER, type_basic(TYPE_ERROR), location);
}

Expr *fault(Parser *parser, Location location, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    error_at(parser->diagnostics, location, "%s", text_string(&message));
    return faulty_expr(location);
}

void caution(Parser *parser, Location location, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    if (!location.file || !location.file->is_system)
        warning_at(parser->diagnostics, location, "%s", text_string(&message));
}

void refuse_nesting(Parser *parser, Location location)
{
    fault(parser, location,
          "this is nested or chained beyond the limit of %d levels; split it into several statements",
          MOST_NESTING);
}
