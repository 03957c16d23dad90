/* The preprocessor keeps lines but not columns: it squeezes blanks, drops comments and expands macros. This
 * matches a line's tokens with the real line, as `diff` would. What a macro made points at the macro's name.
 */
#include "lexer/lexer.h"

#include "lexer/spelling.h"

#include <string.h>

/* Lines with more tokens than this are matched only up to their first macro. */
enum { MOST_PIECES = 256, MOST_TOKENS = 256 };

/* A word, a quoted literal or one punctuation mark of the source. */
typedef struct {
    const char *text;
    Location location;
} Piece;

typedef struct {
    const char *line, *cursor;
    Location location;
    bool follows_continuations;
} Reader;

static bool next_piece(Reader *reader, Piece *piece)
{
    while (reader->line) {
        const char *text = skip_blanks(reader->cursor);
        if (string_starts_with(text, "/*")) {
            const char *end = strstr(text + 2, "*/");
            reader->cursor = end ? end + 2 : "";
        } else if (*text == '\\' && !*skip_blanks(text + 1) && reader->follows_continuations) {
            reader->cursor = reader->line = source_line(reader->location.file, ++reader->location.line);
        } else if (!*text || string_starts_with(text, "//")) {
            return false;
        } else {
            reader->location.column = (int)(text - reader->line) + 1;
            *piece = (Piece){text, reader->location};
            size_t length = word_length(text);
            reader->cursor = *text == '"' || *text == '\'' ? skip_quoted(text) : text + (length ? length : 1);
            return true;
        }
    }
    return false;
}

static bool matches(const Piece *piece, const Token *token)
{
    if (*piece->text != *token->text)
        return false;
    size_t length = strlen(token->text);
    return length > 0 && strncmp(piece->text, token->text, length) == 0 &&
           !(is_word_byte(token->text[length - 1]) && is_word_byte(piece->text[length]));
}

/* A longest common subsequence. The first piece is known not to match: it names a macro. */
static void align_rest(Token *tokens, int count, const Piece *pieces, int piece_count)
{
    static short common[MOST_TOKENS + 1][MOST_PIECES + 1];
    for (int t = count; t >= 0; t--)
        for (int p = piece_count; p >= 0; p--)
            if (t == count || p == piece_count)
                common[t][p] = 0;
            else if (matches(&pieces[p], &tokens[t]))
                common[t][p] = (short)(common[t + 1][p + 1] + 1);
            else
                common[t][p] =
                    (short)(common[t + 1][p] > common[t][p + 1] ? common[t + 1][p] : common[t][p + 1]);

    Location macro = pieces[0].location;
    for (int t = 0, p = 1; t < count;) {
        if (p < piece_count && matches(&pieces[p], &tokens[t])) {
            tokens[t++].location = pieces[p++].location;
        } else if (p < piece_count && common[t][p + 1] >= common[t + 1][p]) {
            if (is_word_byte(*pieces[p].text))
                macro = pieces[p].location;
            p++;
        } else {
            tokens[t++].location = macro;
        }
    }
}

void align_columns(Token *tokens, int count)
{
    Location start = tokens[0].location;
    const char *line = start.file->is_system ? NULL : source_line(start.file, start.line);
    if (!line)
        return;
    Reader reader = {line, line, start, *tokens[0].text == '#'};
    Piece pieces[MOST_PIECES];
    for (; count > 0; tokens++, count--) {
        if (!next_piece(&reader, &pieces[0]))
            return;
        if (!matches(&pieces[0], tokens))
            break;
        tokens->location = pieces[0].location;
        reader.cursor = pieces[0].text + strlen(tokens->text);
    }
    if (count == 0)
        return;
    int piece_count = 1;
    while (piece_count < MOST_PIECES && next_piece(&reader, &pieces[piece_count]))
        piece_count++;
    for (int i = 0; i < count; i++)
        tokens[i].location = pieces[0].location;
    if (count <= MOST_TOKENS)
        align_rest(tokens, count, pieces, piece_count);
}
