/* Words, escapes, UTF-8, and near misses. */
#include "lexer/spelling.h"

#include "support/arena.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_COMPARED = 48, ESCAPE = 27 };

bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_byte(text[length]))
        length++;
    return length;
}

const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\f\v\r");
}

const char *after_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && !is_word_byte(text[length]) ? skip_blanks(text + length)
                                                                           : NULL;
}

const char *skip_quoted(const char *text)
{
    char quote = *text++;
    while (*text && *text != quote)
        text += *text == '\\' && text[1] ? 2 : 1;
    return *text ? text + 1 : text;
}

static uint32_t read_digits(const char **cursor, uint32_t base, size_t most)
{
    static const char digits[] = "0123456789abcdef";
    uint32_t value = 0;
    for (const char *digit = NULL;
         most > 0 && (digit = memchr(digits, tolower((unsigned char)**cursor), base)); most--, ++*cursor)
        value = (value * base) + (uint32_t)(digit - digits);
    return value;
}

Character read_escape(const char **cursor)
{
    static const char letters[] = "abfnrtveE";
    static const char meanings[] = {'\a', '\b', '\f', '\n', '\r', '\t', '\v', ESCAPE, ESCAPE};
    char letter = *++*cursor;
    if (!letter)
        return (Character){'\\', false};
    if (letter >= '0' && letter <= '7')
        return (Character){read_digits(cursor, 8, 3), false};
    ++*cursor;
    if (letter == 'x')
        return (Character){read_digits(cursor, 16, SIZE_MAX), false};
    if (letter == 'u' || letter == 'U')
        return (Character){read_digits(cursor, 16, letter == 'u' ? 4 : 8), true};
    const char *known = strchr(letters, letter);
    return (Character){(unsigned char)(known ? meanings[known - letters] : letter), false};
}

const char *unquoted(const char *text)
{
    Text bytes = {0};
    for (text++; *text && *text != '"';) {
        char byte = (char)(*text == '\\' ? read_escape(&text).value : (uint32_t)*text++);
        text_append_bytes(&bytes, &byte, 1);
    }
    return text_string(&bytes);
}

Character read_utf8(const char **cursor)
{
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    int followers = (bytes[0] >= 0xC2) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (followers == 0 || bytes[0] > 0xF4)
        return (Character){bytes[0], false};
    uint32_t value = bytes[0] & (0x3FU >> followers);
    for (int i = 1; i <= followers; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return (Character){bytes[0], false};
        value = value << 6 | (bytes[i] & 0x3F);
    }
    *cursor += followers;
    return (Character){value, true};
}

void append_utf8(Text *text, uint32_t code_point)
{
    static const unsigned char leaders[] = {0, 0xC0, 0xE0, 0xF0};
    int followers = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    char bytes[4];
    for (int i = followers; i > 0; i--, code_point >>= 6)
        bytes[i] = (char)(0x80 | (code_point & 0x3F));
    bytes[0] = (char)(leaders[followers] | code_point);
    text_append_bytes(text, bytes, (size_t)followers + 1);
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, with no regard to case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = least(cost[i - 1][j - 1] + differs, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    int length = (int)strnlen(suggestion->word, LONGEST_COMPARED + 1);
    int candidate_length = (int)strnlen(candidate, LONGEST_COMPARED + 1);
    if (length > LONGEST_COMPARED || candidate_length > LONGEST_COMPARED)
        return;
    int distance = edit_distance(suggestion->word, length, candidate, candidate_length);
    int longer = length > candidate_length ? length : candidate_length;
    if (distance <= longer / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(const Suggestion *suggestion)
{
    return suggestion->best ? string_format("; did you mean '%s'?", suggestion->best) : "";
}

bool resembles_directive(const char *pragma)
{
    static const char *const spellings[] = {"acc", "openacc", "oacc", "ac",  "accc",
                                            "aac", "cac",     "mint", "mnit"};
    size_t length = word_length(pragma);
    for (int i = 0; i < COUNT_OF(spellings); i++)
        if (length == strlen(spellings[i]) && strncasecmp(pragma, spellings[i], length) == 0)
            return true;
    return false;
}
