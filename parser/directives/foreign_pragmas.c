/* Pragmas that are not ours: OpenMP's and gcc's. They stay text, with a note of the variables that they name.
 */
#include "parser/directives/directives.h"

#include "lexer/spelling.h"
#include "lexer/token_kinds.h"
#include "parser/c/expressions.h"

#include <string.h>

static const char *word_at(TokenList words, int index)
{
    return index < words.count ? words.items[index].text : "";
}

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && !string_equal(word, *words))
        words++;
    return *words != NULL;
}

bool foreign_pragma_takes_statement(const Token *pragma)
{
    static const char *const hints[] = {"ivdep", "unroll", "novector", NULL};
    static const char *const standalone[] = {"barrier",  "flush",   "taskwait", "taskyield", "threadprivate",
                                             "declare",  "begin",   "end",      "cancel",    "cancellation",
                                             "requires", "depobj",  "scan",     "nothing",   "error",
                                             "allocate", "assumes", "interop",  NULL};
    static const char *const standalone_variants[] = {"update", "enter", "exit", "depend", "doacross", NULL};
    TokenList words = *pragma->words;
    const char *name = word_at(words, 1);
    if (!string_equal(word_at(words, 0), "omp"))
        return string_equal(word_at(words, 0), "GCC") && is_one_of(name, hints);
    if (string_equal(name, "target") || string_equal(name, "ordered"))
        return !is_one_of(word_at(words, 2), standalone_variants);
    return !is_one_of(name, standalone);
}

static Stmt *check_weak(Parser *parser, const Token *pragma)
{
    if (pragma->words->count == 2)
        list_add(&parser->weak_names, &pragma->words->items[1]);
    else
        fault(parser, pragma->location,
              "'#pragma weak' with an alias is not supported; use the attributes 'weak' and 'alias'");
    return stmt_new(STMT_SEQUENCE, pragma->location);
}

/* Whether the word is one of OpenMP's own within parentheses, such as `max` in reduction(max : x). */
static bool is_openmp_word(const Token *word, const Token *end, const char *clause)
{
    static const char *const worded_clauses[] = {"schedule", "dist_schedule", "default", "proc_bind",
                                                 "critical", "order",         NULL};
    static const char *const labelled_clauses[] = {
        "reduction", "in_reduction", "task_reduction", "map", "depend", "if", NULL};
    return word[-1].kind == '(' &&
           (is_one_of(clause, worded_clauses) ||
            (is_one_of(clause, labelled_clauses) && word + 1 < end && word[1].kind == ':'));
}

Stmt *check_foreign_pragma(Parser *parser, const Token *pragma)
{
    TokenList words = *pragma->words;
    if (string_equal(word_at(words, 0), "weak"))
        return check_weak(parser, pragma);
    Stmt *stmt = stmt_new(STMT_PRAGMA, pragma->location);
    stmt->end = pragma->location;
    stmt->text = pragma->text;
    const char *clause = "";
    int depth = 0;
    for (const Token *word = words.items + 1, *end = words.items + words.count; word < end; word++) {
        if (depth == 0 && word->kind != '(')
            clause = word->text;
        depth += (word->kind == '(') - (word->kind == ')');
        Symbol *symbol =
            depth > 0 && word->kind == TOKEN_IDENTIFIER ? look_up(parser, NAMES_ORDINARY, word->text) : NULL;
        if (!symbol || word[-1].kind == '.' || word[-1].kind == TOKEN_ARROW ||
            is_openmp_word(word, end, clause))
            continue;
        Expr *mention = name_at(symbol, word->location);
        mention->text = word->text;
        mention->is_implicit =
            is_one_of(clause, (const char *const[]){"private", "lastprivate", "shared", NULL});
        list_add(&stmt->mentions, mention);
    }
    return stmt;
}

static bool declares_for_function(const Stmt *stmt)
{
    return stmt->kind == STMT_PRAGMA &&
           (strstr(stmt->text, "omp declare simd") || strstr(stmt->text, "omp declare variant"));
}

/* Returns the function that the pragmas before the statements speak of, given that of those after them. */
static Symbol *bind_pragmas(StmtList statements, Symbol *function)
{
    for (int i = statements.count - 1; i >= 0; i--) {
        Stmt *stmt = statements.items[i];
        if (stmt->kind == STMT_SEQUENCE)
            function = bind_pragmas(stmt->statements, function);
        else if (stmt->kind == STMT_DECLARATION)
            function = stmt->symbol->kind == SYMBOL_FUNCTION ? stmt->symbol : NULL;
        else if (declares_for_function(stmt))
            stmt->symbol = function;
    }
    return function;
}

void bind_pragmas_to_functions(Stmt *root)
{
    (void)bind_pragmas(root->statements, NULL);
}
