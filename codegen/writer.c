/* The output follows the source's line breaks where it can, since every line that it gains or loses costs a
 * #line directive. */
#include "codegen/writer.h"

#include <string.h>

enum { INDENTATION = 4, WIDTH = 110, MOST_INDENTATION = 64, SHORTEST_PIECE = 24, MOST_PADDING = 1 };

void write_text(Writer *writer, const char *text)
{
    if (writer->is_sealed)
        write_line_end(writer);
    if (!writer->line.length)
        writer->line_level = writer->level;
    text_append(&writer->line, text);
}

void write_format(Writer *writer, const char *format, ...)
{
    write_text(writer, "");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&writer->line, format, arguments);
    va_end(arguments);
}

void write_break(Writer *writer, Location next)
{
    bool is_forced = next.file && next.file == writer->written.file && next.line > writer->written.line &&
                     next.line <= writer->last_line;
    if (is_forced)
        writer->written.line = next.line;
    list_add(&writer->breaks, (LineBreak){writer->line.length, writer->depth, is_forced});
    write_text(writer, " ");
}

static void put_line(Writer *writer, int indentation, const char *bytes, size_t length)
{
    text_printf(writer->out, "%*s", length ? indentation : 0, "");
    text_append_bytes(writer->out, bytes, length);
    text_append(writer->out, "\n");
    writer->presumed.line++;
    writer->wants_gap = length && bytes[length - 1] != '{';
}

/* The break, from `first` on, that ends the piece beginning at `start`; -1 if the rest stays whole. */
static int choose_break(const Writer *writer, int first, size_t start, size_t room)
{
    int best = -1;
    for (int i = first; i < writer->breaks.count; i++) {
        const LineBreak *candidate = &writer->breaks.items[i];
        size_t length = candidate->position - start;
        if (length > room)
            return best >= 0 ? best : i;
        if (candidate->is_forced)
            return i;
        if (length >= SHORTEST_PIECE && (best < 0 || candidate->depth <= writer->breaks.items[best].depth))
            best = i;
    }
    return writer->line.length - start > room ? best : -1;
}

static int indentation_of(int level)
{
    return level * INDENTATION < MOST_INDENTATION ? level * INDENTATION : MOST_INDENTATION;
}

void write_line_end(Writer *writer)
{
    if (!writer->line.length)
        return;
    int indentation = indentation_of(writer->line_level);
    int continuation =
        indentation + (writer->line.bytes[writer->line.length - 1] == '{' ? 2 : 1) * INDENTATION;
    size_t start = 0;
    for (int next = 0; (next = choose_break(writer, next, start, (size_t)(WIDTH - indentation))) >= 0;
         next++) {
        size_t end = writer->breaks.items[next].position;
        put_line(writer, indentation, writer->line.bytes + start, end - start);
        start = end + 1;
        indentation = continuation;
    }
    put_line(writer, indentation, writer->line.bytes + start, writer->line.length - start);
    writer->line.length = 0;
    writer->breaks.count = 0;
    writer->is_sealed = false;
}

void write_gap(Writer *writer)
{
    write_line_end(writer);
    if (writer->wants_gap)
        put_line(writer, 0, "", 0);
}

void write_margin_line(Writer *writer, const char *text)
{
    write_line_end(writer);
    put_line(writer, 0, text, strlen(text));
}

/* Breaks a block comment of one line at its spaces. */
static const char *wrapped_comment(const char *comment, size_t room)
{
    if (strlen(comment) <= room || strchr(comment, '\n') || !string_starts_with(comment, "/*"))
        return comment;
    Text text = {0};
    size_t line_start = 0;
    for (const char *word = comment; *word;) {
        size_t length = 1 + strcspn(word + 1, " ");
        length += string_equal(word + length, " */") ? strlen(" */") : 0;
        if (word != comment && text.length - line_start + length > room) {
            text_append(&text, "\n *");
            line_start = text.length - strlen(" *");
        }
        text_append_bytes(&text, word, length);
        word += length;
    }
    return text_string(&text);
}

static void put_comment_lines(Writer *writer, const char *comment)
{
    for (;;) {
        size_t length = strcspn(comment, "\n");
        put_line(writer, indentation_of(writer->level), comment, length);
        if (!comment[length])
            return;
        comment += length + 1;
    }
}

void write_trailing_comment(Writer *writer, const char *comment)
{
    if (!comment)
        return;
    int length = (int)strcspn(comment, "\n");
    /* A comment that overflows is no reason to wrap the code. */
    if (indentation_of(writer->line_level) + writer->line.length <= WIDTH)
        while (writer->breaks.count && !list_last(writer->breaks).is_forced)
            writer->breaks.count--;
    if (length)
        write_format(writer, "%s%.*s", writer->line.length && !writer->is_sealed ? " " : "", length, comment);
    writer->is_sealed = writer->line.length > 0;
    if (comment[length]) {
        write_line_end(writer);
        put_comment_lines(writer, comment + length + 1);
    }
}

static int count_comment_lines(StringList comments)
{
    int count = comments.count;
    list_each (comment, comments)
        for (const char *at = comment; (at = strchr(at, '\n')); at++)
            count++;
    return count;
}

static void write_line_directive(Writer *writer, Location location)
{
    if (location.file == writer->presumed.file)
        text_printf(writer->out, "#line %d\n", location.line);
    else
        text_printf(writer->out, "#line %d %s\n", location.line,
                    quoted_bytes(location.file->name, strlen(location.file->name)));
    writer->presumed = location;
}

void write_statement_start(Writer *writer, const Stmt *stmt, bool runs)
{
    write_line_end(writer);
    Location location = stmt->location;
    bool is_users = location.file && !location.file->is_system && location.line > 0;
    /* A macro or a directive turns one line into many statements: only the first is tied to it. */
    bool is_tied =
        runs && is_users && (location.file != writer->tied.file || location.line != writer->tied.line);
    int first_line = location.line - count_comment_lines(stmt->comments);
    if (is_users && location.file == writer->written.file && first_line > writer->written.line + 1)
        write_gap(writer);
    if (is_tied && location.file == writer->presumed.file && first_line > writer->presumed.line &&
        first_line - writer->presumed.line <= MOST_PADDING && writer->wants_gap)
        put_line(writer, 0, "", 0);
    list_each (comment, stmt->comments)
        put_comment_lines(writer, wrapped_comment(comment, (size_t)(WIDTH - indentation_of(writer->level))));
    if (is_tied && (location.file != writer->presumed.file || location.line != writer->presumed.line))
        write_line_directive(writer, location);
    if (is_tied)
        writer->tied = location;
    if (is_users)
        writer->written = location;
    writer->last_line = is_users && stmt->end.file == location.file ? stmt->end.line : 0;
}

bool writer_can_continue(const Writer *writer, const Stmt *stmt)
{
    return writer->line.length && writer->line.length < WIDTH / 2 && !writer->is_sealed &&
           !stmt->comments.count && stmt->location.file && stmt->location.file == writer->written.file &&
           stmt->location.line == writer->written.line && stmt->location.column > writer->written.column;
}

/* The length of the UTF-8 sequence for a printable character beyond ASCII, or 0. */
static size_t printable_sequence(const unsigned char *bytes, size_t available)
{
    size_t length = bytes[0] >= 0xe1 && bytes[0] <= 0xec ? 3 : bytes[0] >= 0xc3 && bytes[0] <= 0xdf ? 2 : 0;
    if (length > available || (length == 3 && bytes[0] == 0xe2 && bytes[1] <= 0x81))
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

const char *quoted_bytes(const char *bytes, size_t length)
{
    static const char special[] = "\n\t\r\a\b\f\v\\\"";
    static const char escapes[] = "ntrabfv\\\"";
    Text text = {0};
    text_append(&text, "\"");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        const char *found = byte ? strchr(special, byte) : NULL;
        size_t sequence = printable_sequence((const unsigned char *)bytes + i, length - i);
        if (found) {
            text_printf(&text, "\\%c", escapes[found - special]);
        } else if (byte == '?' && i && bytes[i - 1] == '?') {
            text_append(&text, "\\?");
        } else if (sequence) {
            text_append_bytes(&text, bytes + i, sequence);
            i += sequence - 1;
        } else {
            text_printf(&text, byte >= ' ' && byte <= '~' ? "%c" : "\\%03o", byte);
        }
    }
    text_append(&text, "\"");
    return text_string(&text);
}
