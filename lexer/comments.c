/* Comments are matched to statements by line. Those that belong to preprocessor lines, or to code that a
 * conditional left out, are dropped with them. */
#include "lexer/comments.h"

#include "ast/walk.h"
#include "support/map.h"

#include <string.h>

typedef struct {
    const char *text; /* later lines lose the first one's indentation */
    int first_line, last_line;
    bool follows_code;
} Comment;

typedef struct {
    Stmt *starting; /* the outermost statement that starts here */
    Stmt *ending;   /* the last one that ends here */
    Member *member;
    bool has_code, is_preprocessed, is_skipped;
} Line;

typedef struct {
    SourceFile *file;
    LIST(Comment) comments;
    Line *lines; /* from 1 */
    int line_count;
} Source;

typedef struct {
    Map by_file;
    LIST(Source *) sources;
} Sources;

/* ---- Finding the comments */

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t\f\v");
}

static size_t utf8_length(const unsigned char *at)
{
    size_t length = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    return *at >= 0xc2 && *at <= 0xf4 ? length : 0;
}

/* The output is UTF-8, so a byte that is not is read as Latin-1. */
static void append_text(Text *text, const char *start, const char *end)
{
    for (const unsigned char *at = (const unsigned char *)start; at < (const unsigned char *)end;) {
        size_t length = *at < 0x80 ? 1 : utf8_length(at);
        if (!length)
            text_printf(text, "%c%c", 0xc0 | *at >> 6, 0x80 | (*at & 0x3f));
        else
            text_append_bytes(text, *at < ' ' && *at != '\t' ? " " : (const char *)at, length);
        at += length ? length : 1;
    }
}

static bool is_continued(const char *line)
{
    size_t length = strlen(line);
    while (length && strchr(" \t", line[length - 1]))
        length--;
    return length && line[length - 1] == '\\';
}

/* Reads the comment that starts at `at`. Returns where it ends, having moved `number` to that line. */
static const char *read_comment(Source *source, int *number, const char *at)
{
    const char *line = source_line(source->file, *number);
    size_t indentation = (size_t)(skip_blanks(line) - line);
    Comment comment = {.first_line = *number, .follows_code = source->lines[*number].has_code};
    bool is_block = at[1] == '*';
    bool is_spliced = false;
    Text text = {0};
    const char *end = is_block ? strstr(at + 2, "*/") : NULL;
    while (!end && (is_block || is_continued(at)) && *number < source->line_count) {
        is_spliced |= !is_block || string_ends_with(at, "*\\");
        append_text(&text, at, at + strlen(at));
        text_append(&text, "\n");
        at = source_line(source->file, ++*number);
        for (size_t i = 0; i < indentation && (*at == ' ' || *at == '\t'); i++)
            at++;
        end = is_block ? strstr(at, "*/") : NULL;
    }
    bool is_whole = !is_spliced && (is_block ? end != NULL : !is_continued(at));
    end = end ? end + 2 : at + strlen(at);
    append_text(&text, at, end);
    comment.text = text_string(&text);
    comment.last_line = *number;
    if (is_whole)
        list_add(&source->comments, comment);
    return end;
}

static const char *skip_literal(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

static bool is_preprocessor_line(const char *line, const char *word)
{
    line = skip_blanks(line);
    return *line == '#' && string_starts_with(skip_blanks(line + 1), word);
}

static void find_comments(Source *source)
{
    bool in_directive = false;
    for (int number = 1; number <= source->line_count; number++) {
        const char *at = source_line(source->file, number);
        in_directive |= is_preprocessor_line(at, "") && !is_preprocessor_line(at, "pragma");
        source->lines[number].is_preprocessed = in_directive;
        while (*(at = skip_blanks(at))) {
            if (at[0] == '/' && (at[1] == '*' || at[1] == '/')) {
                at = read_comment(source, &number, at);
                continue;
            }
            source->lines[number].has_code = true;
            at = *at == '"' || *at == '\'' ? skip_literal(at) : at + 1;
        }
        in_directive &= is_continued(source_line(source->file, number));
    }
}

/* A branch of a conditional in which no statement starts was most likely left out. */
static void find_skipped_lines(Source *source)
{
    LIST(int) branches = {0};
    int last_statement = 0;
    for (int number = 1; number <= source->line_count; number++) {
        const char *line = source_line(source->file, number);
        if (source->lines[number].starting)
            last_statement = number;
        if (!source->lines[number].is_preprocessed)
            continue;
        bool is_else = is_preprocessor_line(line, "el");
        if ((is_else || is_preprocessor_line(line, "endif")) && branches.count) {
            int start = branches.items[--branches.count];
            for (int inside = start; last_statement < start && inside < number; inside++)
                source->lines[inside].is_skipped = true;
        }
        if (is_else || is_preprocessor_line(line, "if"))
            list_add(&branches, number);
    }
}

/* ---- Finding the statements */

static Line *line_at(Sources *sources, Location location)
{
    if (!location.file || location.file->is_system)
        return NULL;
    Source *source = map_get(&sources->by_file, location.file);
    if (!source) {
        source = NEW(Source);
        source->file = location.file;
        while (source_line(source->file, source->line_count + 1))
            source->line_count++;
        source->lines = NEW_ARRAY(Line, source->line_count + 2);
        map_put(&sources->by_file, location.file, source);
        list_add(&sources->sources, source);
    }
    return location.line >= 1 && location.line <= source->line_count ? &source->lines[location.line] : NULL;
}

static bool note_start(Stmt **slot, void *sources)
{
    Stmt *stmt = *slot;
    Line *line = line_at(sources, stmt->location);
    if (line && !line->starting && stmt->kind != STMT_SEQUENCE && stmt->kind != STMT_BLOCK)
        line->starting = stmt;
    if (stmt->kind == STMT_TAG)
        list_each (member, stmt->tag->members)
            if ((line = line_at(sources, member->location)))
                line->member = member;
    return true;
}

static void note_end(Stmt **slot, void *sources)
{
    Line *line = line_at(sources, (*slot)->end);
    if (line && (*slot)->kind != STMT_SEQUENCE)
        line->ending = *slot;
}

/* ---- Matching them */

static const char *joined(const char *first, const char *second)
{
    if (!first)
        return second;
    return string_format("%s%s%s", first, string_starts_with(first, "//") ? "\n" : " ", second);
}

static void attach_trailing(Line *line, const Comment *comment)
{
    Stmt *ending = line->ending;
    if (line->member)
        line->member->comment = joined(line->member->comment, comment->text);
    else if (ending && (!line->starting || line->starting->end.line == comment->first_line))
        ending->trailing_comment = joined(ending->trailing_comment, comment->text);
    else if (line->starting)
        list_add(&line->starting->comments, comment->text);
}

/* `next` is the first line after the comment that holds code. */
static void attach_leading(Source *source, const Comment *comment, int next, Stmt *previous)
{
    const char *code = source_line(source->file, next);
    if (code && next <= comment->last_line + 1 && comment->first_line > 1 &&
        is_preprocessor_line(code, "define"))
        return;
    while (next <= source->line_count && !source->lines[next].starting && !source->lines[next].ending &&
           !source->lines[next].member)
        next++;
    Line *line = &source->lines[next];
    if (line->starting)
        list_add(&line->starting->comments, comment->text);
    else if (line->member)
        line->member->comment = joined(line->member->comment, comment->text);
    else if (previous)
        previous->trailing_comment = string_format(
            "%s\n%s", previous->trailing_comment ? previous->trailing_comment : "", comment->text);
}

/* `root` is NULL for a header. The main file's opening comment stays at the top. */
static void attach(Source *source, Stmt *root)
{
    find_comments(source);
    find_skipped_lines(source);
    Stmt *previous = NULL;
    int passed = 1;
    int first_code = 1;
    while (first_code <= source->line_count && !source->lines[first_code].has_code)
        first_code++;
    int next = first_code;
    list_each (comment, source->comments) {
        Line *line = &source->lines[comment.first_line];
        for (; passed < comment.first_line; passed++)
            if (source->lines[passed].ending || source->lines[passed].starting)
                previous = source->lines[passed].ending;
        while (next <= source->line_count && (next < comment.last_line || !source->lines[next].has_code))
            next++;
        if (line->is_preprocessed || line->is_skipped)
            continue;
        if (root && next == first_code && source->lines[next].is_preprocessed)
            list_add(&root->comments, comment.text);
        else if (comment.follows_code)
            attach_trailing(line, &comment);
        else
            attach_leading(source, &comment, next, previous);
    }
}

void attach_comments(Unit *unit)
{
    list_each (file, unit->files)
        attach_comments(file);
    Sources sources = {0};
    walk_stmt(&unit->root, &(Visitor){.stmt = note_start, .after_stmt = note_end, .context = &sources});
    list_each (source, sources.sources)
        attach(source, string_equal(source->file->name, unit->options.input) ? unit->root : NULL);
}
