#include "testsuite/generator/source.h"

#include <ctype.h>
#include <string.h>

static struct Source {
    const char *tag;
    int names;
    LIST(Declaration *) declarations;
} source;

void source_begin(const char *tag)
{
    source = (struct Source){.tag = tag};
}

const char *new_name(const char *stem, bool is_global)
{
    return string_format("%s%d%s", stem, ++source.names, is_global ? source.tag : "");
}

Declaration *declare(Declaration declaration)
{
    list_add(&source.declarations, arena_copy(&declaration, sizeof declaration));
    return list_last(source.declarations);
}

const char *declare_function(const char *stem, const char *start, const char *rest)
{
    const char *name = new_name(stem, true);
    declare((Declaration){name, string_format("%s %s%s", start, name, rest), NULL, true, true});
    return name;
}

int declaration_count(void)
{
    return source.declarations.count;
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

bool mentions(const char *text, const char *name)
{
    for (const char *at = strstr(text, name); at; at = strstr(at + 1, name))
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)]))
            return true;
    return false;
}

const char *joined(const char *first, const char *second)
{
    return string_format("%s%s", first, second);
}

static const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

static const char *indented(const char *lines)
{
    Text text = {0};
    for (const char *line = lines; *line; line = next_line(line))
        text_printf(&text, "%s%.*s", *line == '#' ? "" : "    ", (int)(next_line(line) - line), line);
    return text_string(&text);
}

bool is_one_statement(const char *statements)
{
    int count = 0;
    for (const char *line = statements; *line; line = next_line(line))
        count += !strchr("# }", *line) && !string_starts_with(line, "else");
    return count == 1;
}

const char *braced(const char *header, const char *statements)
{
    return string_format("%s%s{\n%s}\n", header, *header ? " " : "", indented(statements));
}

const char *headed(const char *header, const char *statements)
{
    if (!is_one_statement(statements))
        return braced(header, statements);
    return *header ? string_format("%s\n%s", header, indented(statements)) : statements;
}

const char *outlined(const char *statements, int mark, const char *directive)
{
    Text parameters = {0}, arguments = {0};
    list_each (declaration, source.declarations) {
        bool is_inside = declaration_index >= mark && !declaration->text;
        bool is_visible = directive ? declaration->is_on_device : declaration->is_global;
        if (is_inside || is_visible || !mentions(statements, declaration->name))
            continue;
        if (!declaration->parameter)
            return statements;
        text_printf(&parameters, "%s%s", parameters.length ? ", " : "", declaration->parameter);
        text_printf(&arguments, "%s%s", arguments.length ? ", " : "", declaration->name);
    }
    const char *header = string_format("(%s)", parameters.length ? text_string(&parameters) : "void");
    const char *name =
        declare_function(directive ? "routine" : "step", joined(directive ? directive : "", "static void"),
                         braced(header, statements));
    return string_format("%s(%s);\n", name, text_string(&arguments));
}

const char *source_finish(const char *name, const char *body)
{
    /* A declaration mentions only earlier ones. */
    const char *globals = "";
    for (int i = source.declarations.count - 1; i >= 0; i--) {
        const Declaration *declaration = source.declarations.items[i];
        bool is_needed = mentions(body, declaration->name) ||
                         (declaration->is_global && mentions(globals, declaration->name));
        if (declaration->text && is_needed && declaration->is_global)
            globals = joined(declaration->text, globals);
        else if (declaration->text && is_needed)
            body = joined(declaration->text, body);
    }
    return joined(globals, braced(name, body));
}
