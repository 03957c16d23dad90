/* Prints diagnostics. Nothing that reaches the terminal holds a control character from the input. */
#include "support/diagnostics.h"

#include "support/names.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ERRORS = 50,
    TAB_WIDTH = 8,
    EXCERPT_REACH = 120, /* bytes shown on each side of the caret */
    EXIT_INTERNAL_ERROR = 70,
};

struct Diagnostics {
    FILE *stream;
    int error_count;
    bool dropping_notes;
    NameMap given;
};

Diagnostics *diagnostics_new(FILE *stream)
{
    Diagnostics *diagnostics = NEW(Diagnostics);
    diagnostics->stream = stream;
    return diagnostics;
}

int diagnostics_error_count(const Diagnostics *diagnostics)
{
    return diagnostics->error_count;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void append_printable(Text *text, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        text_append_bytes(text, (unsigned char)bytes[i] < ' ' || bytes[i] == 0x7F ? "?" : &bytes[i], 1);
}

static void append_excerpt(Text *text, Location location)
{
    const char *line =
        location.file && location.column > 0 ? source_line(location.file, location.line) : NULL;
    if (!line || strnlen(line, (size_t)location.column) < (size_t)location.column - 1)
        return;
    int caret_byte = location.column - 1;
    int first = caret_byte > EXCERPT_REACH ? caret_byte - EXCERPT_REACH : 0;
    int width = 0;
    int caret = 0;
    text_printf(text, "%5d | ", location.line);
    for (int i = first; line[i] && i < caret_byte + EXCERPT_REACH; i++) {
        int step = line[i] == '\t' ? TAB_WIDTH - (width % TAB_WIDTH) : !continues_character(line[i]);
        if (line[i] == '\t')
            text_printf(text, "%*s", step, "");
        else
            append_printable(text, &line[i], 1);
        width += step;
        if (i < caret_byte)
            caret = width;
    }
    text_printf(text, "\n%*s | %*s^\n", (int)strlen(string_format("%5d", location.line)), "", caret, "");
}

static Text headline(Location location, const char *severity, const char *format, va_list arguments)
{
    Text raw = {0};
    if (!location.file)
        text_append(&raw, "acc2cuda");
    else if (location.line <= 0)
        text_append(&raw, location.file->name);
    else
        text_printf(&raw, "%s:%d", location.file->name, location.line);
    if (location.file && location.column > 0)
        text_printf(&raw, ":%d", location.column);
    text_printf(&raw, ": %s: ", severity);
    text_vprintf(&raw, format, arguments);

    Text text = {0};
    append_printable(&text, raw.bytes, raw.length);
    text_append(&text, "\n");
    return text;
}

static void print(const Diagnostics *diagnostics, Text text, Location location)
{
    append_excerpt(&text, location);
    (void)fputs(text_string(&text), diagnostics->stream);
}

/* Returns whether the message is new. */
static bool print_once(Diagnostics *diagnostics, Text text, Location location)
{
    diagnostics->dropping_notes =
        diagnostics->error_count >= MOST_ERRORS || names_get(&diagnostics->given, text.bytes, text.length);
    if (diagnostics->dropping_notes)
        return false;
    names_put(&diagnostics->given, string_copy(text.bytes, text.length), diagnostics);
    print(diagnostics, text, location);
    return true;
}

void error_at(Diagnostics *diagnostics, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Text text = headline(location, "error", format, arguments);
    va_end(arguments);
    if (print_once(diagnostics, text, location) && ++diagnostics->error_count == MOST_ERRORS) {
        (void)fprintf(diagnostics->stream, "acc2cuda: stopping after %d errors\n", MOST_ERRORS);
        diagnostics->dropping_notes = true;
    }
}

bool diagnostics_are_full(const Diagnostics *diagnostics)
{
    return diagnostics->error_count >= MOST_ERRORS;
}

void warning_at(Diagnostics *diagnostics, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_once(diagnostics, headline(location, "warning", format, arguments), location);
    va_end(arguments);
}

void note_at(Diagnostics *diagnostics, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!diagnostics->dropping_notes)
        print(diagnostics, headline(location, "note", format, arguments), location);
    va_end(arguments);
}

void internal_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Text text = headline((Location){0}, "internal error", format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%sThis is a bug in acc2cuda; please report it with the input.\n",
                  text_string(&text));
    exit(EXIT_INTERNAL_ERROR);
}

bool location_equal(Location a, Location b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}
