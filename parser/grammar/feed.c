/* Between the tokens and the grammar. A token's kind may depend on what is declared and on its neighbours,
 * which every stream has: it starts with a TOKEN_START_ kind and ends with TOKEN_END. */
#include "parser/grammar/feed.h"

#include "parser/directives/directives.h"
#include "parser/grammar/grammar.tab.h"

#include <string.h>

Fragment parse_fragment(Parser *parser, int start, const Token *tokens, int count)
{
    Token *stream = NEW_ARRAY(Token, count + 2);
    memcpy(stream + 1, tokens, (size_t)count * sizeof *tokens);
    stream[0] = (Token){.kind = (short)start, .text = "", .location = tokens[0].location};
    stream[count + 1] = (Token){.kind = TOKEN_END, .text = "", .location = tokens[count - 1].location};
    stream[count + 1].location.column += (int)strlen(tokens[count - 1].text);
    Feed feed = {.parser = parser, .next = stream, .end = stream + count + 1};
    feed.fragment.is_right = grammar_parse(&feed, parser) == 0 && !feed.offender;
    return feed.fragment;
}

static bool names_type(const Parser *parser, const Token *token)
{
    const Symbol *symbol =
        token->kind == TOKEN_IDENTIFIER ? look_up(parser, NAMES_ORDINARY, token->text) : NULL;
    return symbol && symbol->kind == SYMBOL_TYPEDEF;
}

/* An undeclared name where only a type makes sense: `real x`, or `real *x` at the start of a declaration. */
static bool is_unknown_type(const Parser *parser, const Token *name)
{
    int before = name[-1].kind;
    bool in_list = before == '(' || before == ',';
    bool may_start = in_list || before == ';' || before == '{' || before == '}' || before == TOKEN_STORAGE ||
                     before == TOKEN_QUALIFIER || before == TOKEN_START_UNIT;
    bool is_pointer = name[1].kind == '*' && (name[2].kind == TOKEN_IDENTIFIER || name[2].kind == '*' ||
                                              name[2].kind == TOKEN_QUALIFIER);
    if (is_pointer && in_list) /* it may be a product, unless these are a function's parameters */
        is_pointer = !parser->scope->function && (before == ',' || name[-2].kind == TOKEN_IDENTIFIER);
    return may_start && (name[1].kind == TOKEN_IDENTIFIER || is_pointer) && !parser->directive &&
           !look_up(parser, NAMES_ORDINARY, name->text);
}

int classify_name(const Parser *parser, const Token *name)
{
    return names_type(parser, name) || is_unknown_type(parser, name) ? TOKEN_TYPE_NAME : TOKEN_IDENTIFIER;
}

static bool starts_declaration(const Parser *parser, const Token *token)
{
    switch (token->kind) {
    case TOKEN_STORAGE:
    case TOKEN_QUALIFIER:
    case TOKEN_TYPE_WORD:
    case TOKEN_RECORD:
    case TOKEN_ENUM:
    case TOKEN_TYPEOF:
    case TOKEN_ATOMIC:
    case TOKEN_ALIGNAS:
    case TOKEN_STATIC_ASSERT:
        return true;
    default:
        return names_type(parser, token) && token[1].kind != ':';
    }
}

static int classify(const Parser *parser, const Token *token)
{
    if (token->kind == TOKEN_IDENTIFIER)
        return classify_name(parser, token);
    if (token->kind == TOKEN_PRAGMA && pragma_takes_statement(token))
        return TOKEN_CONSTRUCT;
    if (token->kind == ':' && starts_declaration(parser, token + 1) &&
        (token[-1].kind == TOKEN_ENUM ||
         (token[-1].kind == TOKEN_IDENTIFIER && token[-2].kind == TOKEN_ENUM)))
        return TOKEN_ENUM_COLON;
    return token->kind;
}

int feed_token(Feed *feed, Span *span)
{
    const Token *token = feed->next;
    bool wanted_statement = feed->wants_statement;
    feed->wants_statement = false;
    if (wanted_statement && (token->kind == '}' || starts_declaration(feed->parser, token))) {
        *span = (Span){token, token - 1, 0};
        return ';';
    }
    *span = (Span){token, token, 0};
    if (token != feed->end)
        feed->next++;
    return classify(feed->parser, token);
}

static bool expects(StringList expected, const char *name)
{
    list_each (candidate, expected)
        if (string_equal(candidate, name))
            return true;
    return false;
}

/* The likeliest of the things that could have come next. */
static const char *describe_expected(const Feed *feed, StringList expected)
{
    static const char *const likeliest[] = {"';'",    "')'",    "']'",      "':'", "'}'", "'while'",
                                            "a name", "a word", "a string", "'('", "','", "'{'"};
    if (feed->offender->kind == TOKEN_END && expects(expected, "'}'"))
        return "'}'";
    if (expects(expected, "IF"))
        return "a statement";
    if (expects(expected, "a number"))
        return "an expression";
    if (expects(expected, "STATIC_ASSERT") ||
        (expects(expected, "STORAGE") && !expects(expected, "a name") && !expects(expected, "';'")))
        return "a declaration";
    if (expects(expected, "PLAIN_CLAUSE"))
        return "a clause";
    for (int i = 0; i < COUNT_OF(likeliest); i++)
        if (expects(expected, likeliest[i]))
            return likeliest[i];
    return "something else";
}

void feed_report(Feed *feed, const Token *offender, StringList expected)
{
    Parser *parser = feed->parser;
    bool is_cascade = feed->offender && offender == feed->resumed;
    feed->offender = offender;
    const char *wanted = describe_expected(feed, expected);
    Location after = offender[-1].location;
    after.column += (int)strlen(offender[-1].text);
    feed->lacks_semicolon =
        string_equal(wanted, "';'") && (offender->location.line != after.line || offender->kind == '}');
    if (is_cascade)
        return;
    if (offender->kind == TOKEN_END)
        fault(parser, offender->location, "expected %s at the end of the %s", wanted,
              parser->directive ? "directive" : "input");
    else if (offender->kind == TOKEN_PRAGMA && !feed->lacks_semicolon)
        fault(parser, offender->location,
              "a pragma cannot stand here, in the middle of a declaration or statement");
    else
        fault(parser, feed->lacks_semicolon ? after : offender->location, "expected %s before '%.40s'",
              wanted, offender->kind == TOKEN_PRAGMA ? "#pragma" : offender->text);
}

static const Token *end_of_item(const Token *first, const Token *offender)
{
    int braces = 0;
    int parentheses = 0;
    bool in_for_header = false;
    for (const Token *token = first;; token++) {
        int kind = token->kind;
        parentheses += (kind == '(') - (kind == ')');
        braces += (kind == '{') - (kind == '}');
        in_for_header = kind == TOKEN_FOR || (in_for_header && parentheses > 0 && kind != '{');
        if (kind == TOKEN_END || (braces < 0 && token >= offender))
            return token;
        bool ends = (kind == ';' && !in_for_header) || (kind == '}' && token[1].kind != ';');
        if (ends && braces <= 0 && token >= offender && token[1].kind != TOKEN_ELSE)
            return token + 1;
    }
}

bool feed_recover(Feed *feed, const Token *first)
{
    const Token *offender = feed->offender;
    if (offender->kind == TOKEN_END || diagnostics_are_full(feed->parser->diagnostics))
        return false;
    const Token *next = feed->lacks_semicolon ? offender : end_of_item(first, offender);
    feed->resumed = feed->next = next == feed->resumed ? next + 1 : next;
    return true;
}
