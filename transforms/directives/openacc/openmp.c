#include "transforms/directives/openacc/openmp.h"

#include <string.h>

#include "ast/edit/build.h"
#include "ast/query.h"
#include "ast/walk.h"
#include "lexer/spelling.h"
#include "transforms/analysis/memory/effects.h"
#include "transforms/analysis/syntax/loop_plans.h"
#include "transforms/analysis/syntax/omp_words.h"
#include "transforms/analysis/values/atomic.h"
#include "transforms/directives/sections.h"

typedef struct {
    Unit *unit;
    const Directive *before; /* of the `loop` whose statement is being entered */
} Adopter;

static bool is_among(const char *word, const char *spaced_words)
{
    return strstr(spaced_words, string_format(" %s ", word)) != NULL;
}

static Stmt *as_atomic(Unit *unit, const Stmt *pragma)
{
    Directive origin = {.location = pragma->location, .name = "omp atomic", .text = pragma->text};
    Directive *directive = directive_derived(&origin, DIRECTIVE_ATOMIC);
    for (ClauseKind kind = CLAUSE_READ; kind <= CLAUSE_CAPTURE; kind++)
        if (directive_has_openmp_clause(directive, clause_name(kind)))
            directive_add_clause(directive, kind, NO_EXPRS);
    Stmt *construct = stmt_directive(directive, pragma->body);
    construct->comments = pragma->comments;
    check_atomic(unit->diagnostics, construct);
    return construct;
}

static bool is_loop_over(Stmt *stmt, void *variable)
{
    return stmt->kind == STMT_FOR && loop_initialised_variable(stmt) == variable;
}

/* Whether each variable that the pragma names and its loop changes is an index, or is named by OpenACC too.
 */
static bool repeats_openacc(const Adopter *adopter, const Stmt *pragma)
{
    if (!pragma->body)
        return false;
    const Directive *after = pragma->body->plan ? pragma->body->plan->directive : pragma->body->directive;
    Effects effects = effects_of_stmt(pragma->body);
    list_each (mention, pragma->mentions) {
        Symbol *variable = mention->symbol;
        if (variable->kind == SYMBOL_VARIABLE && !stmt_any(pragma->body, is_loop_over, variable) &&
            !(adopter->before && directive_names_variable(adopter->before, variable)) &&
            !(after && directive_names_variable(after, variable)) &&
            (type_is_scalar(variable->type)
                 ? list_has(effects.written, variable) || list_has(effects.escaping, variable)
                 : stmt_may_write_through(pragma->body, variable)))
            return false;
    }
    return true;
}

/* The first word without which the code may mean something else; else NULL. */
static const char *word_that_matters(const Adopter *adopter, const Stmt *pragma)
{
    static const char loops[] = " for simd loop taskloop ";
    static const char hints[] =
        " parallel unroll tile nothing assume schedule collapse num_threads default shared "
        "simdlen safelen aligned nontemporal nowait proc_bind if order bind grainsize "
        "num_tasks full partial sizes ";
    static const char data[] = " private firstprivate lastprivate reduction linear ";
    StringList words = openmp_words(pragma->text);
    /* `target` has had its warning, wherever it stands. */
    if (!words.count || is_among(words.items[0], " target declare begin end "))
        return NULL;
    if (string_equal(words.items[0], "parallel") && (words.count == 1 || !is_among(words.items[1], loops)))
        return words.items[0];
    list_each (word, words)
        if (is_among(word, data) ? !repeats_openacc(adopter, pragma)
                                 : !is_among(word, loops) && !is_among(word, hints))
            return word;
    return NULL;
}

static bool adopt(Stmt **slot, void *context)
{
    Adopter *adopter = context;
    Stmt *stmt = *slot;
    if (stmt->kind != STMT_PRAGMA) {
        adopter->before = stmt->directive;
        return !stmt_is_directive(stmt, DIRECTIVE_ATOMIC);
    }
    const char *rest = after_word(stmt->text, "omp");
    if (rest && after_word(rest, "atomic") && stmt->body) {
        if (!stmt_is_directive(stmt->body, DIRECTIVE_ATOMIC))
            *slot = as_atomic(adopter->unit, stmt);
        return false;
    }
    const char *word = word_that_matters(adopter, stmt);
    if (word)
        warning_at(adopter->unit->diagnostics, stmt->location,
                   "OpenMP's '%s' has no effect in device code; of OpenMP, only 'atomic' is translated",
                   word);
    return true;
}

static void leave(Stmt **slot, void *adopter)
{
    (void)slot;
    ((Adopter *)adopter)->before = NULL;
}

void adopt_openmp(Unit *unit, Stmt **body)
{
    walk_stmt(body, &(Visitor){.stmt = adopt, .after_stmt = leave, .context = &(Adopter){unit, NULL}});
}
